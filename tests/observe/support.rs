use std::ops::ControlFlow;

use tiloil::agent::{Event, Observer};
use tiloil::{
    ActionSpace, Config, Demonstrations, EnvError, Environment, Label, ProductMdp, Spec, Step, TiLoIL,
};

/// A name that would be markup if it were not escaped.
pub const GOAL: &str = r#"<b>"x"&"#;

/// Cells in a row, walked from cell 0 in episodes of ten steps.
pub struct Corridor {
    goal: usize,
    cell: usize,
    steps_until_nan: usize,
}

impl Corridor {
    pub fn with_goal_at(goal: usize) -> Self {
        Self { goal, cell: 0, steps_until_nan: usize::MAX }
    }

    pub fn failing_after(self, steps: usize) -> Self {
        Self { steps_until_nan: steps, ..self }
    }

    /// A run of 1,000 steps.
    pub fn agent(self) -> TiLoIL {
        let product = ProductMdp::new(self, r#"GF "<b>\"x\"&""#).unwrap();
        let config =
            Config::default().with_toml("steps = 1000\nwarm_up = 100\nevaluation.times = 10").unwrap();
        TiLoIL::new(product, &Demonstrations::default(), config).unwrap()
    }
}

impl Environment for Corridor {
    type State = [f32; 1];
    type Action = usize;

    fn spec(&self) -> Spec {
        Spec::new(1, ActionSpace::Discrete(2), [GOAL], 10).with_finite_states()
    }

    fn reset(&mut self, _: u64) -> Result<[f32; 1], EnvError> {
        self.cell = 0;
        Ok([0.0])
    }

    fn step(&mut self, &action: &usize) -> Result<Step<[f32; 1]>, EnvError> {
        self.cell = (self.cell + 2 * action).saturating_sub(1).min(4);
        self.steps_until_nan = self.steps_until_nan.saturating_sub(1);
        Ok(Step::to([if self.steps_until_nan == 0 { f32::NAN } else { self.cell as f32 }]))
    }

    fn label(&self, state: &[f32; 1]) -> Result<Label, EnvError> {
        Ok([state[0] == self.goal as f32].into())
    }
}

pub fn stop_at(steps: u64) -> impl Observer {
    move |_: Event<'_>, agent: &TiLoIL| match agent.steps() >= steps {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    }
}
