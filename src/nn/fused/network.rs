//! The fused engine's [`Network`].

use std::ops::Range;

use super::gradient::sum_block;
use super::inference::Sample;
use super::optimizer::{BlockState, Update};
use super::parameters::Parameters;
use super::row::{WIDTH, spans};
use super::strip::Strip;
use super::turned::Turned;
use crate::nn::{
    Engine, EngineKind, InstructionSet, Matrix, Network, NetworkError, NetworkState, Team, Weights,
};

/// Below this many multiply-adds in a pass, handing work to another core costs more than it saves.
const MIN_SHARED_WORK: usize = 1 << 22;

/// A network on the fused engine. On one thread, it allocates only when a batch is its largest yet.
///
/// [`Engine::build`] makes one on the best instruction set.
#[derive(Clone, Debug)]
pub struct FusedNetwork {
    instructions: InstructionSet,
    threads: usize,
    team: Team,
    weights: Parameters,
    /// One for each block of the weights.
    turned: Vec<Turned>,
    target: Parameters,
    gradient: Parameters,
    first_moment: Parameters,
    second_moment: Parameters,
    steps: u64,
    /// As many as the largest batch has needed.
    strips: Vec<Strip>,
    sample: Sample,
    output: Matrix,
    target_output: Matrix,
    input_gradient: Matrix,
}

impl FusedNetwork {
    /// Goes on from `state` with the given instructions, for example to match another machine's rounding.
    pub fn new(state: &NetworkState, instructions: InstructionSet) -> Result<Self, NetworkError> {
        state.validate()?;
        let architecture = state.weights.architecture();
        let weights = Parameters::new(&state.weights);
        Ok(Self {
            instructions,
            threads: state.engine.threads,
            team: Team::new(state.engine.threads),
            turned: weights
                .blocks
                .iter()
                .map(|block| Turned::new(instructions, architecture, block))
                .collect(),
            weights,
            target: Parameters::new(&state.target),
            gradient: Parameters::new(&Weights::zeros(architecture.clone())),
            first_moment: Parameters::new(&state.first_moment),
            second_moment: Parameters::new(&state.second_moment),
            steps: state.steps,
            strips: Vec::new(),
            sample: Sample::new(architecture),
            output: Matrix::default(),
            target_output: Matrix::default(),
            input_gradient: Matrix::default(),
        })
    }

    /// A batch of one strip stays on one core, so its weights had better stay there too.
    fn team_for(&self, batch: usize) -> Team {
        if batch > WIDTH { self.team(batch) } else { Team::ALONE }
    }

    /// Makes sure that there are enough strips for `input`.
    fn make_room(&mut self, input: &Matrix) {
        let architecture = &self.weights.architecture;
        input.assert_shape("input", architecture.inputs, input.batch());
        while self.strips.len() < spans(input.batch()).len() {
            self.strips.push(Strip::new(self.instructions, architecture));
        }
    }

    /// How many strips the last `forward` used. `output_gradient` must match its output.
    fn strips_for(&self, output_gradient: &Matrix) -> usize {
        output_gradient.assert_shape("output's gradient", self.output.features(), self.output.batch());
        spans(self.output.batch()).len()
    }
}

/// Gathers the outputs of the batch that `strips` have just run.
fn gather<'a>(strips: &[Strip], (features, batch): (usize, usize), output: &'a mut Matrix) -> &'a Matrix {
    output.resize(features, batch);
    strips.iter().zip(spans(batch)).for_each(|(strip, samples)| strip.write_output(samples, output));
    output
}

impl Network for FusedNetwork {
    fn forward(&mut self, input: &Matrix) -> &Matrix {
        self.make_room(input);
        let (team, jobs) = (self.team_for(input.batch()), self.strips.iter_mut().zip(spans(input.batch())));
        team.for_each(jobs, |(strip, samples)| strip.forward(&self.weights, input, samples));
        gather(&self.strips, (self.weights.architecture.outputs, input.batch()), &mut self.output)
    }

    fn forward_target(&mut self, input: &Matrix) -> &Matrix {
        self.make_room(input);
        let (team, jobs) = (self.team_for(input.batch()), self.strips.iter_mut().zip(spans(input.batch())));
        team.for_each(jobs, |(strip, samples)| strip.forward_aside(&self.target, input, samples));
        gather(&self.strips, (self.target.architecture.outputs, input.batch()), &mut self.target_output)
    }

    fn forward_one(&mut self, input: &[f32]) -> &[f32] {
        self.sample.forward(self.instructions, &self.weights, input)
    }

    fn output(&self) -> &Matrix {
        &self.output
    }

    fn backward(&mut self, input: &Matrix, output_gradient: &Matrix) {
        input.assert_shape("input", self.weights.architecture.inputs, self.output.batch());
        let team = self.team_for(input.batch());
        let used = self.strips_for(output_gradient);
        let strips = &mut self.strips[..used];
        team.for_each(strips.iter_mut(), |strip| {
            strip.backward(&self.weights, &self.turned, output_gradient)
        });
        team.for_each(self.gradient.blocks.iter_mut(), |block| sum_block(self.instructions, strips, block));
    }

    fn input_gradient(&mut self, output_gradient: &Matrix, features: Range<usize>) -> &Matrix {
        let team = self.team_for(output_gradient.batch());
        let used = self.strips_for(output_gradient);
        let strips = &mut self.strips[..used];
        team.for_each(strips.iter_mut(), |strip| {
            strip.backward(&self.weights, &self.turned, output_gradient);
            strip.backward_to_inputs(&self.weights, features.clone());
        });
        self.input_gradient.resize(features.len(), output_gradient.batch());
        for strip in strips {
            strip.write_input_gradient(features.clone(), &mut self.input_gradient);
        }
        &self.input_gradient
    }

    fn step(&mut self, learning_rate: f32, target_rate: f32) {
        self.steps = self.steps.saturating_add(1);
        let update = Update::new(self.steps, learning_rate, target_rate);
        let team = self.team_for(self.output.batch());
        let copies = self.weights.blocks.iter_mut().zip(&mut self.target.blocks).zip(&mut self.turned);
        let moments = self.first_moment.blocks.iter_mut().zip(&mut self.second_moment.blocks);
        let jobs = self.gradient.blocks.iter().zip(copies).zip(moments);
        team.for_each(jobs, |((gradient, ((weights, target), turned)), (first_moment, second_moment))| {
            BlockState { gradient, weights, target, first_moment, second_moment }
                .step(self.instructions, update);
            turned.follow(self.instructions, weights);
        });
    }

    fn weights(&self) -> Weights {
        self.weights.to_weights()
    }

    fn gradient(&self) -> Weights {
        self.gradient.to_weights()
    }

    fn state(&self) -> NetworkState {
        NetworkState {
            engine: Engine { kind: EngineKind::Fused, threads: self.threads },
            weights: self.weights.to_weights(),
            target: self.target.to_weights(),
            first_moment: self.first_moment.to_weights(),
            second_moment: self.second_moment.to_weights(),
            steps: self.steps,
        }
    }

    fn team(&self, batch: usize) -> Team {
        let multiply_adds = self.weights.architecture.parameter_count().saturating_mul(batch);
        if multiply_adds < MIN_SHARED_WORK { Team::ALONE } else { self.team }
    }
}
