//! Counts a `cheetah-flip` policy's whole turns, since rocking to and fro satisfies the formula too.
//!
//! `cargo run --features gym --example net_turns -- POLICY_FILE...`

use std::f32::consts::TAU;

use tiloil::{Policy, ProductMdp};

const EPISODES: u64 = 20;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let task = tiloil::tasks::find("cheetah-flip")?;
    let mut product = ProductMdp::new(task.simulator()?, task.formula)?;
    let horizon = product.spec().episode_steps;
    for path in std::env::args().skip(1) {
        let (policy, mut turns) = (Policy::load(&path)?, 0.0);
        for seed in 0..EPISODES {
            let states = policy.trace(&mut product, horizon, seed)?;
            // Elements 1 and 2 of a state are the sine and the cosine of the pitch.
            let pitches: Vec<_> = states.iter().map(|state| state[1].atan2(state[2]) / TAU).collect();
            let changes = pitches.windows(2).map(|pair| pair[1] - pair[0]);
            turns += changes.map(|change| change - change.round()).sum::<f32>();
        }
        println!("{path}: {:.1} net turns forward in an episode", turns / EPISODES as f32);
    }
    Ok(())
}
