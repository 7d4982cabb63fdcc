//! A start for a task of your own: copy this file to `src/main.rs` and change it.
//!
//! A robot carries parts from a shelf to a bench, again and again, and keeps away from a pit.
//!
//! `cargo run --example custom_environment`

use tiloil::check::{Options, check};
use tiloil::observe::{Progress, RunFolder};
use tiloil::{
    ActionSpace, Config, Demonstrations, EnvError, Environment, Label, Policy, ProductMdp, Spec, Step, TiLoIL,
};

const FORMULA: &str = "GF(shelf & XF bench) & G!pit";
const SHELF: [f32; 2] = [1.0, 4.0];
const BENCH: [f32; 2] = [7.0, 4.0];
const PIT: [f32; 2] = [4.0, 4.0];

#[derive(Default)]
struct Workshop {
    robot: [f32; 2],
}

impl Environment for Workshop {
    type State = [f32; 2];
    type Action = [f32; 2];

    fn spec(&self) -> Spec {
        let strides = ActionSpace::continuous([-0.5..=0.5, -0.5..=0.5]);
        Spec::new(2, strides, ["shelf", "bench", "pit"], 80)
    }

    /// Whatever is random must follow from `seed`.
    fn reset(&mut self, seed: u64) -> Result<[f32; 2], EnvError> {
        self.robot = [1.0 + (seed % 100) as f32 / 50.0, 1.0];
        Ok(self.robot)
    }

    fn step(&mut self, stride: &[f32; 2]) -> Result<Step<[f32; 2]>, EnvError> {
        self.robot = [0, 1].map(|axis| (self.robot[axis] + stride[axis]).clamp(0.0, 8.0));
        Ok(Step::to(self.robot))
    }

    /// One truth value for each name in the spec, from the state alone.
    fn label(&self, &robot: &[f32; 2]) -> Result<Label, EnvError> {
        Ok(Label::from([
            distance(robot, SHELF) < 0.7,
            distance(robot, BENCH) < 0.7,
            distance(robot, PIT) < 1.2,
        ]))
    }
}

fn distance(from: [f32; 2], to: [f32; 2]) -> f32 {
    (to[0] - from[0]).hypot(to[1] - from[1])
}

/// Records a script that makes a wide detour. For your own files, use `Demonstrations::read`.
fn demonstrate() -> Result<Demonstrations, tiloil::demos::DemoError> {
    let route = [SHELF, [4.0, 7.0], BENCH, [4.0, 1.0]];
    let mut leg = 0;
    Demonstrations::record(&mut Workshop::default().into(), 5, 0, |&robot: &[f32; 2], moment| {
        if moment.step == 0 {
            leg = 0;
        } else if distance(robot, route[leg]) < 0.3 {
            leg = (leg + 1) % route.len();
        }
        [0, 1].map(|axis| 0.4 * (route[leg][axis] - robot[axis]) / distance(robot, route[leg]))
    })
}

fn main() -> Result<(), EnvError> {
    let demos = demonstrate()?;
    let product = ProductMdp::new(Workshop::default(), FORMULA)?;
    println!("{}\n", check(Workshop::default(), &demos, Options::default()));
    println!("{}\n", demos.coverage(&product)?);

    let folder = RunFolder::numbered("runs/workshop")?.with_note("objective", FORMULA);
    let agent = TiLoIL::new(product, &demos, Config::default())?;
    let outcome = folder.record(agent)?.with_observer(Progress::new()).train()?;
    println!("{}\nReport: {}\n", outcome.verdict, folder.page().display());

    // Deployment needs only the policy's file. The controller follows the automaton itself.
    let mut controller = Policy::load(folder.path().join("policy.safetensors"))?.start();
    let mut workshop = Workshop::default();
    let mut robot = workshop.reset(0)?;
    for _ in 0..5 {
        let stride = controller.act(&robot, workshop.label(&robot)?)?;
        println!("at {robot:.2?}, move by {stride:.2?}");
        robot = workshop.step(&stride)?.state;
    }
    Ok(())
}
