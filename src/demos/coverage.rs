use std::fmt;

use serde::Serialize;

use super::{DemoError, Demonstrations, Episode};
use crate::env::{Moment, SimulationError};
use crate::ldba::{Ldba, Run};
use crate::product::ProductMdp;

/// What demonstrations do against a formula. See [`Demonstrations::coverage`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Coverage {
    /// What each episode does.
    pub episodes: Vec<Conduct>,
    /// The stages that no episode gets past, in order. The learner has to find its own way through them.
    pub uncovered: Vec<Uncovered>,
}

/// What one episode does against a formula.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Conduct {
    /// How many states it has.
    pub length: usize,
    /// How many of them are accepting visits.
    pub visits: usize,
    /// The furthest that it gets.
    pub furthest: Milestone,
    /// The step at which it violates the formula, if it does.
    pub violated_at: Option<usize>,
}

/// A stage that no episode gets past.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Uncovered {
    /// The stage.
    #[serde(flatten)]
    pub milestone: Milestone,
    /// Whether any episode gets as far as this.
    pub reached: bool,
}

/// A state of the automaton, as a place on the way to acceptance.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Milestone {
    /// Its number in the automaton.
    pub state: usize,
    /// How many stages lie behind it.
    pub stage: usize,
    /// How many stages the whole way has.
    pub stages: usize,
    /// What it waits for, in words.
    pub meaning: String,
}

impl Demonstrations {
    /// Labels each episode with the product's environment, and follows it through the automaton.
    ///
    /// Incomplete and unsafe demonstrations are no error: training uses them too.
    pub fn coverage(&self, product: &ProductMdp) -> Result<Coverage, DemoError> {
        self.check_width(product.spec())?;
        let ldba = product.ldba();
        let (mut reached, mut passed) = (vec![false; ldba.state_count()], vec![false; ldba.state_count()]);
        let mut episodes = Vec::new();
        for (number, episode) in (0..).zip(&self.episodes) {
            let run = follow(product, number, episode)?;
            for (from, to) in moves(&run) {
                let from = ldba.representative(from);
                reached[from] = true;
                reached[ldba.representative(to)] = true;
                passed[from] |= ldba.leads_to(from, to);
            }
            episodes.push(Conduct {
                length: run.states().len(),
                visits: run.visits(),
                furthest: Milestone::new(ldba, run.furthest()),
                violated_at: run.violated_at(),
            });
        }
        let is_stage = |&state: &usize| ldba.is_waiting(state) && ldba.representative(state) == state;
        let open = (0..ldba.state_count()).filter(is_stage).filter(|&state| !passed[state]);
        let mut uncovered: Vec<_> = open
            .map(|state| Uncovered { milestone: Milestone::new(ldba, state), reached: reached[state] })
            .collect();
        uncovered.sort_by_key(|uncovered| uncovered.milestone.stage);
        Ok(Coverage { episodes, uncovered })
    }
}

fn follow(product: &ProductMdp, number: u64, episode: &Episode) -> Result<Run, SimulationError> {
    let start = Moment::start("demonstration", number);
    let label = |(step, state)| product.simulator().label_of(state, Moment { step, ..start });
    let labels: Vec<_> = episode.states().enumerate().map(label).collect::<Result<_, _>>()?;
    Ok(product.ldba().run(&labels))
}

/// Each edge that a run takes, its jump included.
fn moves(run: &Run) -> impl Iterator<Item = (usize, usize)> {
    let entered = run.states().iter().enumerate().flat_map(|(step, &state)| {
        let jump = run.jump().filter(|jump| jump.before == step);
        jump.map(|jump| jump.target).into_iter().chain([state])
    });
    entered.scan(0, |from, to| Some((std::mem::replace(from, to), to)))
}

impl Milestone {
    fn new(ldba: &Ldba, state: usize) -> Self {
        let stage = ldba.stage(state);
        Self { state, stage: stage.index, stages: stage.total, meaning: ldba.describe(state) }
    }
}

impl fmt::Display for Milestone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "stage {}/{}, {}", self.stage, self.stages, self.meaning)
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "episode  states  visits  furthest")?;
        for (number, Conduct { length, visits, furthest, violated_at }) in self.episodes.iter().enumerate() {
            write!(f, "\n{number:>7}  {length:>6}  {visits:>6}  {furthest}")?;
            if let Some(step) = violated_at {
                write!(f, "; violates the formula at step {step}")?;
            }
        }
        if self.uncovered.is_empty() {
            return write!(f, "\nEvery stage is covered.");
        }
        write!(f, "\nNo episode gets past:")?;
        self.uncovered.iter().try_for_each(|Uncovered { milestone, reached }| {
            let note = if *reached { "" } else { ", never reached" };
            write!(f, "\n  {milestone} (state {}{note})", milestone.state)
        })
    }
}
