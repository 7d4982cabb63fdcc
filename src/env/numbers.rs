/// A state or an action, as the flat list of numbers that the learner works on.
pub trait Numbers: Sized {
    /// Appends the numbers to `out`.
    fn write(&self, out: &mut Vec<f32>);

    /// The inverse of [`write`](Self::write); `None` if the numbers do not make a `Self`.
    fn read(numbers: &[f32]) -> Option<Self>;
}

impl<const N: usize> Numbers for [f32; N] {
    fn write(&self, out: &mut Vec<f32>) {
        out.extend_from_slice(self);
    }

    fn read(numbers: &[f32]) -> Option<Self> {
        numbers.try_into().ok()
    }
}

impl Numbers for Vec<f32> {
    fn write(&self, out: &mut Vec<f32>) {
        out.extend_from_slice(self);
    }

    fn read(numbers: &[f32]) -> Option<Self> {
        Some(numbers.to_vec())
    }
}

impl Numbers for f32 {
    fn write(&self, out: &mut Vec<f32>) {
        out.push(*self);
    }

    fn read(numbers: &[f32]) -> Option<Self> {
        <[f32; 1]>::read(numbers).map(|[number]| number)
    }
}

/// One of a few choices, such as a discrete action. It is exact up to 2^24.
impl Numbers for usize {
    fn write(&self, out: &mut Vec<f32>) {
        out.push(*self as f32);
    }

    fn read(numbers: &[f32]) -> Option<Self> {
        let number = f32::read(numbers)?;
        (number as usize as f32 == number).then_some(number as usize)
    }
}
