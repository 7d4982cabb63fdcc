use crate::nn::{Matrix, math};

/// The softmax of each column of a matrix of logits.
#[derive(Clone, Debug, Default)]
pub(crate) struct Softmax {
    pub(crate) probability: Matrix,
    pub(crate) log_probability: Matrix,
    shift: Vec<f32>,
}

impl Softmax {
    pub(crate) fn set(&mut self, logits: &Matrix) {
        self.log_probability.clone_from(logits);
        self.shift.clear();
        self.shift.resize(logits.batch(), f32::MIN);
        for row in logits.rows() {
            self.shift.iter_mut().zip(row).for_each(|(largest, logit)| *largest = largest.max(*logit));
        }
        self.subtract_shift();

        self.shift.fill(0.0);
        for row in self.probability.rows() {
            self.shift.iter_mut().zip(row).for_each(|(total, weight)| *total += weight);
        }
        math::ln(&mut self.shift);
        self.subtract_shift();
    }

    fn subtract_shift(&mut self) {
        for row in self.log_probability.rows_mut() {
            row.iter_mut().zip(&self.shift).for_each(|(log, shift)| *log -= shift);
        }
        self.probability.clone_from(&self.log_probability);
        self.probability.rows_mut().for_each(math::exp);
    }
}
