//! A point on a line, in units of the test's choosing.

use std::ops::RangeInclusive;

use tiloil::{
    ActionSpace, Config, Demonstrations, EnvError, Environment, Label, ProductMdp, Spec, Step, TiLoIL,
};

/// At 0.25 a step, the best policy laps at steps 9, 21, 33, 45 and 57.
pub const PATROL: &str = "GF(left & XF right) & G!edge";

pub struct Line {
    pub at: f32,
    pub bounds: RangeInclusive<f32>,
    /// The state is `at * scale + shift`.
    pub scale: f32,
    pub shift: f32,
    /// The steps, over all episodes, until one gives a NaN.
    pub steps_to_nan: Option<usize>,
}

impl Default for Line {
    fn default() -> Self {
        Self { at: 0.0, bounds: -1.0..=1.0, scale: 1.0, shift: 0.0, steps_to_nan: None }
    }
}

impl Line {
    fn state(&self, at: f32) -> [f32; 2] {
        [self.shift, at * self.scale + self.shift]
    }

    /// One slow lap of 26 states, which is less than a batch.
    pub fn demonstration(&self) -> Demonstrations {
        let tenths = (0..=8_i8).map(|step| -step).chain(-7..=9);
        Demonstrations::new([tenths.map(|tenths| self.state(f32::from(tenths) / 10.0))]).unwrap()
    }

    pub fn agent(self, config: Config) -> TiLoIL {
        let demonstration = self.demonstration();
        TiLoIL::new(ProductMdp::new(self, PATROL).unwrap(), &demonstration, config).unwrap()
    }
}

impl Environment for Line {
    type State = [f32; 2];
    type Action = f32;

    fn spec(&self) -> Spec {
        Spec::new(2, ActionSpace::continuous([self.bounds.clone()]), ["left", "right", "edge"], 60)
    }

    fn reset(&mut self, _seed: u64) -> Result<[f32; 2], EnvError> {
        self.at = 0.0;
        Ok(self.state(self.at))
    }

    fn step(&mut self, action: &f32) -> Result<Step<[f32; 2]>, EnvError> {
        assert!(self.bounds.contains(action), "{action} is out of bounds");
        let (low, high) = (self.bounds.start(), self.bounds.end());
        self.at += 0.5 * (action - low) / (high - low) - 0.25;
        self.steps_to_nan = self.steps_to_nan.and_then(|steps| steps.checked_sub(1));
        Ok(Step::to(self.state(if self.steps_to_nan == Some(0) { f32::NAN } else { self.at })))
    }

    fn label(&self, [_, x]: &[f32; 2]) -> Result<Label, EnvError> {
        let at = (x - self.shift) / self.scale;
        Ok(Label::from([at < -0.6, at > 0.6, at.abs() > 1.2]))
    }
}
