//! The figures on large checkpoints in `docs/deployment.md`.

use std::io::Write;
use std::time::Instant;

use rand::{RngExt, SeedableRng};
use tiloil::agent::checkpoint::Checkpoint;
use tiloil::learner::Generator;
use tiloil::{
    ActionSpace, Config, Demonstrations, EnvError, Environment, Label, ProductMdp, Spec, Step, TiLoIL,
};

use crate::support::{advance, scratch};

struct Noise(Generator);

impl Environment for Noise {
    type State = [f32; 32];
    type Action = [f32; 8];

    fn spec(&self) -> Spec {
        Spec::new(32, ActionSpace::continuous(vec![-1.0..=1.0; 8]), ["high"], 200)
    }

    fn reset(&mut self, _: u64) -> Result<Self::State, EnvError> {
        Ok([0.0; 32])
    }

    fn step(&mut self, _: &Self::Action) -> Result<Step<Self::State>, EnvError> {
        Ok(Step::to(self.0.random()))
    }

    fn label(&self, state: &Self::State) -> Result<Label, EnvError> {
        Ok([state[0] > 0.99].into())
    }
}

/// The least time of five runs, and the most heap memory that one took.
fn report(what: &str, mut work: impl FnMut()) {
    let (mut least, mut bytes) = (f64::INFINITY, 0);
    for _ in 0..5 {
        let start = Instant::now();
        bytes = allocation_counter::measure(&mut work).bytes_max;
        least = least.min(start.elapsed().as_secs_f64());
    }
    println!("  {what}: {least:.3} s, {:.1} MB of memory", bytes as f64 / 1e6);
}

#[test]
#[ignore = "a measurement"]
fn large_checkpoints() {
    let (_folder, path) = scratch("checkpoint");
    let mut config = Config::default().with_steps(2_000_000);
    (config.warm_up, config.replay.capacity) = (config.steps, 1_000_000);
    let product = ProductMdp::new(Noise(Generator::seed_from_u64(0)), "GF high").unwrap();
    let mut agent = TiLoIL::new(product, &Demonstrations::default(), config).unwrap();
    for steps in [100_000, 1_000_000] {
        advance(&mut agent, steps);
        println!("{steps} steps");
        report("save", || agent.save_checkpoint(&path).unwrap());
        report("load", || assert_eq!(Checkpoint::load(&path).unwrap().steps(), steps));
        let bytes = std::fs::read(&path).unwrap();
        report(&format!("plain write of its {:.0} MB", bytes.len() as f64 / 1e6), || {
            let mut file = std::fs::File::create(&path).unwrap();
            file.write_all(&bytes).and_then(|()| file.sync_all()).unwrap();
        });
    }
}
