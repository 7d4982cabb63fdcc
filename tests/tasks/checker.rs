//! The checker, on a walk along a line with one flaw at a time.

use std::cell::Cell;

use tiloil::check::{Fault, Options, Report, check};
use tiloil::env::Numbers;
use tiloil::{ActionSpace, Demonstrations, EnvError, Environment, Label, Spec, Step};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Flaw {
    #[default]
    None,
    CrossedBounds,
    WrongStateWidth,
    WrongActionWidth,
    Fails,
    NanAtABound,
    UnnamedProposition,
    LabelReadsTheEnvironment,
    LabelWavers,
    UnseededNoise,
    ResetForgets,
    Truncates,
    TerminatesOnTime,
    ClaimsFewStates,
    GoalOutOfReach,
    GoalEverywhere,
}

#[derive(Default)]
struct Walk {
    flaw: Flaw,
    at: f32,
    steps: usize,
    calls: Cell<usize>,
}

impl Walk {
    /// 0 and 1 in a pattern that no seed controls.
    fn noise(&self) -> f32 {
        self.calls.set(self.calls.get() + 1);
        (self.calls.get().count_ones() % 2) as f32
    }
}

impl Environment for Walk {
    type State = f32;
    type Action = f32;

    fn spec(&self) -> Spec {
        let bounds = match self.flaw {
            Flaw::CrossedBounds => vec![(3.0, -3.0)],
            Flaw::WrongActionWidth => vec![(-3.0, 3.0); 2],
            _ => vec![(-3.0, 3.0)],
        };
        let actions = ActionSpace::continuous(bounds.into_iter().map(|(low, high)| low..=high));
        let spec = Spec::new(1 + usize::from(self.flaw == Flaw::WrongStateWidth), actions, ["goal"], 20);
        if self.flaw == Flaw::ClaimsFewStates { spec.with_finite_states() } else { spec }
    }

    fn reset(&mut self, _seed: u64) -> Result<f32, EnvError> {
        self.steps = 0;
        if self.flaw != Flaw::ResetForgets {
            self.at = 0.0;
        }
        Ok(self.at)
    }

    fn step(&mut self, action: &f32) -> Result<Step<f32>, EnvError> {
        assert!(action.abs() <= 3.0);
        self.steps += 1;
        self.at += match self.flaw {
            Flaw::Fails if self.steps == 7 => return Err("the motor is hot".into()),
            Flaw::NanAtABound => 0.0 / (3.0 - action),
            Flaw::UnseededNoise => action + self.noise() - 0.5,
            _ => *action,
        };
        let out_of_time = |flaw| self.flaw == flaw && self.steps == 20;
        let step = Step::to(self.at).truncated_if(out_of_time(Flaw::Truncates));
        Ok(step.terminated_if(out_of_time(Flaw::TerminatesOnTime)))
    }

    fn label(&self, &at: &f32) -> Result<Label, EnvError> {
        Ok(Label::from([
            match self.flaw {
                Flaw::LabelReadsTheEnvironment => self.at > 2.0,
                Flaw::LabelWavers => self.noise() > 0.5,
                Flaw::GoalOutOfReach => at > 1e4,
                Flaw::GoalEverywhere => true,
                _ => at > 2.0,
            },
            self.flaw == Flaw::UnnamedProposition,
        ]))
    }
}

fn checked(flaw: Flaw, demonstrations: &Demonstrations) -> Report {
    check(Walk { flaw, ..Walk::default() }, demonstrations, Options::default())
}

#[test]
fn a_sound_environment_gets_a_clean_report() {
    let report = checked(Flaw::None, &Demonstrations::default());
    assert!(report.passed() && report.warnings.is_empty(), "{report}");
    assert!(report.to_string().contains("0 errors and 0 warnings in 20000 random steps"), "{report}");
}

#[test]
fn each_error_is_reported_alone_with_its_cause_and_place() {
    for (flaw, fault, words) in [
        (Flaw::CrossedBounds, Fault::Spec, "bounds [3, -3]"),
        (Flaw::WrongStateWidth, Fault::Width, "episode 0, step 0 has 1 numbers"),
        (Flaw::WrongActionWidth, Fault::Conversion, "do not make a `f32`"),
        (Flaw::Fails, Fault::Failed, "episode 0, step 7: the motor is hot"),
        (Flaw::NanAtABound, Fault::NotFinite, "element 0 of the state is NaN"),
        (Flaw::UnnamedProposition, Fault::LabelRange, "sets proposition 1"),
        (Flaw::LabelReadsTheEnvironment, Fault::HiddenLabel, "\"goal\" changed"),
        (Flaw::LabelWavers, Fault::HiddenLabel, "\"goal\" changed"),
        (Flaw::UnseededNoise, Fault::NotReproducible, "the same seed and actions"),
        (Flaw::ResetForgets, Fault::NotReproducible, "step 0"),
    ] {
        let report = checked(flaw, &Demonstrations::default());
        let [error] = &report.errors[..] else { panic!("{flaw:?}: {report}") };
        assert!(
            !report.passed() && error.fault == fault && error.message.contains(words),
            "{flaw:?}: {report}"
        );
    }
}

#[test]
fn each_warning_is_reported_alone_and_the_check_still_passes() {
    for (flaw, fault, words) in [
        (Flaw::Truncates, Fault::TimeLimit, "truncated an episode at step 20"),
        (Flaw::TerminatesOnTime, Fault::TimeLimit, "reached step 20 terminated"),
        (Flaw::ClaimsFewStates, Fault::ManyStates, "seen only once"),
        (Flaw::GoalOutOfReach, Fault::NeverHolds, "\"goal\" held in none"),
        (Flaw::GoalEverywhere, Fault::AlwaysHolds, "\"goal\" held in all"),
    ] {
        let report = checked(flaw, &Demonstrations::default());
        let [warning] = &report.warnings[..] else { panic!("{flaw:?}: {report}") };
        assert!(
            report.passed() && warning.fault == fault && warning.message.contains(words),
            "{flaw:?}: {report}"
        );
    }
}

#[test]
fn demonstrations_vouch_for_a_distant_goal_and_must_fit_the_environment() {
    let report = checked(Flaw::GoalOutOfReach, &Demonstrations::new([[0.0, 2e4]]).unwrap());
    assert!(report.warnings.is_empty(), "{report}");
    assert_eq!((report.propositions[0].explored, report.propositions[0].demonstrated), (0, 1));

    let report = checked(Flaw::None, &Demonstrations::new([[[0.0, 1.0]]]).unwrap());
    assert!(report.has(Fault::Width) && report.to_string().contains("demonstration episode 0"), "{report}");
}

#[test]
fn a_report_is_plain_json() {
    let json = serde_json::to_value(checked(Flaw::Truncates, &Demonstrations::default())).unwrap();
    assert_eq!(json["errors"], serde_json::json!([]));
    assert_eq!(json["warnings"][0]["fault"], "time_limit");
    assert_eq!(json["propositions"][0]["name"], "goal");
}

/// A state that is stored badly: it loses its key, or else is read back in another unit.
#[derive(Clone, Copy, Default)]
struct Keeper<const LOSES_KEY: bool> {
    at: f32,
    has_key: bool,
}

impl<const LOSES_KEY: bool> Numbers for Keeper<LOSES_KEY> {
    fn write(&self, out: &mut Vec<f32>) {
        out.push(self.at);
    }

    fn read(numbers: &[f32]) -> Option<Self> {
        Some(Self { at: f32::read(numbers)? * if LOSES_KEY { 1.0 } else { 100.0 }, has_key: false })
    }
}

impl<const LOSES_KEY: bool> Environment for Keeper<LOSES_KEY> {
    type State = Self;
    type Action = usize;

    fn spec(&self) -> Spec {
        Spec::new(1, ActionSpace::Discrete(2), ["key"], 10)
    }

    fn reset(&mut self, _seed: u64) -> Result<Self, EnvError> {
        *self = Self::default();
        Ok(*self)
    }

    fn step(&mut self, action: &usize) -> Result<Step<Self>, EnvError> {
        self.at += *action as f32;
        self.has_key |= LOSES_KEY && self.at > 2.0;
        Ok(Step::to(*self))
    }

    fn label(&self, state: &Self) -> Result<Label, EnvError> {
        Ok([state.has_key].into())
    }
}

#[test]
fn a_state_must_survive_being_written_and_read() {
    let (none, options) = (Demonstrations::default(), Options::default());
    for (report, words) in [
        (check(Keeper::<true>::default(), &none, options), "\"key\" changed"),
        (check(Keeper::<false>::default(), &none, options), "became [100.0]"),
    ] {
        let [error] = &report.errors[..] else { panic!("{report}") };
        assert!(error.fault == Fault::RoundTrip && error.message.contains(words), "{report}");
    }
}
