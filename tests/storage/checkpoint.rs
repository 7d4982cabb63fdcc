//! Stopping a run and going on with it.

use std::assert_matches;
use std::ops::ControlFlow;

use rand::{RngExt, SeedableRng};
use tiloil::agent::checkpoint::{Checkpoint, ResumeError};
use tiloil::agent::{Event, Outcome, StopReason, TrainError};
use tiloil::learner::Generator;
use tiloil::storage::Fault;
use tiloil::{ActionSpace, Config, Spec, TiLoIL};

use crate::support::{Breakdown, Kind, STEPS, WITH_JUMPS, advance, agent, reseal, scratch};

/// All that a finished run shows, apart from its timings.
fn result(mut agent: TiLoIL) -> impl PartialEq + std::fmt::Debug {
    let Outcome { policy, verdict, kept_at, steps, mut curve, stop, .. } = agent.train().unwrap();
    curve.iter_mut().for_each(|point| point.seconds = 0.0);
    (agent.current_policy(), policy, verdict, kept_at, steps, curve, stop, agent.furthest_stage())
}

fn assert_resuming_changes_nothing(kind: Kind, config: Config) {
    let (_folder, path) = scratch("checkpoint");
    let start = || agent(kind.yard(), WITH_JUMPS, config.clone());
    let mut rng = Generator::seed_from_u64(1);
    let mut moments = [(); 20].map(|()| rng.random_range(0..STEPS));
    moments.sort_unstable();

    let mut agent = start();
    for moment in [0].into_iter().chain(moments).chain([STEPS]) {
        advance(&mut agent, moment);
        agent.save_checkpoint(&path).unwrap();
        agent = kind.resume(&path);
    }
    assert_ne!(agent.current_policy(), start().current_policy());
    assert_eq!(result(agent), result(start()), "{kind:?}");
}

#[test]
fn a_run_resumed_at_twenty_moments_ends_as_the_uninterrupted_one() {
    for kind in Kind::ALL {
        assert_resuming_changes_nothing(kind, kind.config());
    }
}

#[test]
#[cfg(feature = "flex")]
fn a_run_on_the_burn_engine_resumes_exactly_too() {
    let config = Config { engine: tiloil::nn::EngineKind::Burn, ..Kind::Continuous.config() };
    assert_resuming_changes_nothing(Kind::Continuous, config);
}

#[test]
fn a_checkpoint_describes_its_run_and_keeps_the_clock() {
    let ((_folder, path), agent) = (scratch("checkpoint"), Kind::Discrete.trained_for(200));
    let seconds = agent.seconds();
    agent.save_checkpoint(&path).unwrap();
    let checkpoint = Checkpoint::load(&path).unwrap();
    assert_eq!((checkpoint.steps(), checkpoint.config()), (agent.steps(), agent.config()));
    assert_eq!((checkpoint.spec(), checkpoint.ldba()), (agent.product().spec(), agent.product().ldba()));
    assert!(Kind::Discrete.resume(&path).seconds() >= seconds);
}

#[test]
fn saving_in_mid_episode_is_refused() {
    let ((_folder, path), mut agent) = (scratch("checkpoint"), Kind::Table.agent());
    agent.step().unwrap();
    assert!(!agent.is_between_episodes());
    assert_matches!(agent.save_checkpoint(&path).unwrap_err().fault, Fault::MidEpisode);
    assert!(!path.exists());
}

#[test]
fn a_finished_run_can_be_extended_but_not_shortened() {
    let ((_folder, path), kind) = (scratch("checkpoint"), Kind::Continuous);
    kind.trained_for(STEPS).save_checkpoint(&path).unwrap();
    let with_steps = |steps| Checkpoint::load(&path).unwrap().with_steps(steps);
    assert_matches!(with_steps(STEPS - 1).err(), Some(ResumeError::Budget { taken: STEPS, .. }));
    assert_matches!(with_steps(u64::MAX).err(), Some(ResumeError::Setting(_)));

    let mut agent = with_steps(2 * STEPS).unwrap().resume(kind.yard()).unwrap();
    assert_eq!((agent.budget(), agent.config().steps), (2 * STEPS, Some(2 * STEPS)));
    let outcome = agent.train().unwrap();
    assert_eq!((outcome.steps, outcome.curve.last().unwrap().step), (2 * STEPS, 2 * STEPS));
}

#[test]
fn a_run_that_reached_its_score_stays_finished_until_it_is_extended() {
    let ((_folder, path), kind) = (scratch("checkpoint"), Kind::Table);
    let mut config = kind.config().with_steps(5000);
    config.stop.visits = Some(1.0);
    let mut agent = agent(kind.yard(), "GF left", config);
    assert_eq!(agent.train().unwrap().stop, StopReason::Score);
    agent.save_checkpoint(&path).unwrap();
    assert_eq!(result(kind.resume(&path)), result(agent));

    let extended = Checkpoint::load(&path).unwrap().with_steps(6000).unwrap();
    let outcome = extended.resume(kind.yard()).unwrap().train().unwrap();
    assert_eq!((outcome.stop, outcome.steps), (StopReason::Steps, 6000));
}

#[test]
fn another_environment_is_refused_with_the_difference() {
    let (_folder, path) = scratch("checkpoint");
    Kind::Table.agent().save_checkpoint(&path).unwrap();
    let refusal = |change: fn(&mut Spec)| {
        let mut yard = Kind::Table.yard();
        change(&mut yard.spec);
        Checkpoint::load(&path).unwrap().resume(yard).err().unwrap().to_string()
    };
    assert!(refusal(|spec| spec.state_width = 3).contains("2 numbers, but this environment's have 3"));
    assert!(refusal(|spec| spec.actions = ActionSpace::Discrete(5)).contains("Discrete(5)"));
    assert!(refusal(|spec| spec.propositions.swap(0, 1)).contains(r#"are ["right", "left", "#));
    assert!(refusal(|spec| spec.episode_steps = 11).contains("10 steps, but this environment's have 11"));
    assert!(refusal(|spec| spec.finite_states = false).contains("`finite_states` set to true"));
}

#[test]
fn the_last_checkpoint_outlives_a_broken_environment() {
    for (breakdown, cause) in [(Breakdown::Error, "the motor stalled"), (Breakdown::NotANumber, "is NaN")] {
        // The later breakdowns fall in training and in evaluation.
        for steps_left in [75, 150, 333, 500] {
            let ((_folder, path), kind) = (scratch("checkpoint"), Kind::Continuous);
            let (mut yard, file) = (kind.yard(), path.clone());
            yard.breakdown = Some((steps_left, breakdown));
            let save = move |_: Event<'_>, agent: &TiLoIL| {
                agent.save_checkpoint(&file).unwrap();
                ControlFlow::Continue(())
            };
            let mut broken = agent(yard, WITH_JUMPS, kind.config()).with_observer(save);
            assert!(broken.train().unwrap_err().to_string().contains(cause));
            assert_eq!(result(kind.resume(&path)), result(kind.agent()));

            broken.save_checkpoint(&path).unwrap();
            assert_eq!(kind.resume(&path).train().unwrap().steps, STEPS);
        }
    }
}

#[test]
fn a_diverged_run_does_not_replace_a_good_checkpoint() {
    let ((_folder, path), kind) = (scratch("checkpoint"), Kind::Continuous);
    let good = kind.trained_for(100);
    good.save_checkpoint(&path).unwrap();

    // No setting in range makes this yard diverge, so a copy's learning rate is made huge.
    let mut bytes = std::fs::read(&path).unwrap();
    let key = b"learning_rate\xca";
    for start in 0..bytes.len() - key.len() {
        if bytes[start..].starts_with(key) {
            bytes[start + key.len()..][..4].copy_from_slice(&1e30_f32.to_be_bytes());
        }
    }
    let copy = path.with_extension("reckless");
    std::fs::write(&copy, reseal(bytes)).unwrap();
    let mut reckless = kind.resume(&copy);
    assert_matches!(reckless.train(), Err(TrainError::Diverged(_)));

    assert!(reckless.save_checkpoint(&path).unwrap_err().to_string().contains("not finite"));
    assert_eq!(kind.resume(&path).current_policy(), good.current_policy());
}

#[test]
fn a_later_version_asks_for_an_upgrade() {
    let (_folder, path) = scratch("checkpoint");
    let bytes = [b"tiloil checkpoint\n", &99_u32.to_le_bytes()[..], b"anything", &[0; 4]].concat();
    std::fs::write(&path, reseal(bytes)).unwrap();
    assert_matches!(Checkpoint::load(&path).err().unwrap().fault, Fault::Newer { found: 99, .. });
}
