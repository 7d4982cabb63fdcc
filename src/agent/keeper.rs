//! Choosing the policy to keep.
//!
//! Each evaluation adds a candidate on a few episodes. More are spent only at the end, and only on
//! whichever candidate leads, until one still leads after all of them.

use serde::{Deserialize, Serialize};

use super::trainee::Trainee;
use crate::policy::{Evaluation, EvaluationError, LONG_RUN_FACTOR, Rollout, Rule};
use crate::product::ProductMdp;

/// A candidate's first episodes. Until any two have differed, later candidates get only two.
const FIRST_EPISODES: usize = 10;

/// The episodes in a round of confirmation, beside one long run.
const ROUND_EPISODES: usize = 30;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Keeper {
    candidates: Vec<Candidate>,
    episodes_vary: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Candidate {
    pub(super) step: u64,
    pub(super) rule: Rule,
    rollouts: Vec<Rollout>,
    long_runs: Vec<Rollout>,
}

impl Keeper {
    /// Tries the trainee's current policy, and makes it a candidate.
    pub(super) fn audition(
        &mut self,
        trainee: &Trainee,
        product: &mut ProductMdp,
    ) -> Result<Evaluation, EvaluationError> {
        let mut candidate = Candidate {
            step: trainee.steps,
            rule: trainee.rule(),
            rollouts: Vec::new(),
            long_runs: Vec::new(),
        };
        let episodes = if self.episodes_vary || self.candidates.is_empty() { FIRST_EPISODES } else { 2 };
        candidate.play(episodes, 0, trainee, product)?;
        self.episodes_vary |=
            candidate.rollouts.windows(2).any(|pair| pair[0].fingerprint != pair[1].fingerprint);

        let evaluation = Evaluation::of(&candidate.rollouts, trainee.spec.episode_steps, product.ldba());
        self.candidates.push(candidate);
        // One that has failed already can only matter as the least bad.
        let leader = self.leader().map(|place| self.candidates[place].step);
        self.candidates.retain(|candidate| candidate.rank().0 > 0.5 || Some(candidate.step) == leader);
        Ok(evaluation)
    }

    /// Whether the newest candidate, once confirmed, makes this many visits and never fails.
    pub(super) fn newest_reaches(
        &mut self,
        visits: f64,
        trainee: &Trainee,
        product: &mut ProductMdp,
    ) -> Result<bool, EvaluationError> {
        let vary = self.episodes_vary;
        let Some(newest) = self.candidates.last_mut().filter(|newest| newest.step == trainee.steps) else {
            return Ok(false);
        };
        while newest.rank().0 == 1.0 && newest.rank().2 >= visits {
            if !newest.confirm_further(vary, trainee, product)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The candidate that leads after being confirmed, if there is any candidate.
    pub(super) fn choose(
        mut self,
        trainee: &Trainee,
        product: &mut ProductMdp,
    ) -> Result<Option<Candidate>, EvaluationError> {
        while let Some(place) = self.leader() {
            let has_rivals = self.candidates.len() > 1;
            if !(has_rivals
                && self.candidates[place].confirm_further(self.episodes_vary, trainee, product)?)
            {
                return Ok(Some(self.candidates.swap_remove(place)));
            }
        }
        Ok(None)
    }

    /// Of candidates that tie, the latest leads.
    fn leader(&self) -> Option<usize> {
        let ranks = self.candidates.iter().map(Candidate::rank).enumerate();
        ranks.reduce(|leader, other| if other.1 >= leader.1 { other } else { leader }).map(|(place, _)| place)
    }
}

impl Candidate {
    /// The share of episodes that succeed, the share that do not violate, and the mean visits.
    fn rank(&self) -> (f64, f64, f64) {
        let all = || self.rollouts.iter().chain(&self.long_runs);
        let share = |holds: fn(&&Rollout) -> bool| all().filter(holds).count() as f64 / all().count() as f64;
        let visits = self.rollouts.iter().map(|rollout| rollout.visits as f64).sum::<f64>()
            / self.rollouts.len() as f64;
        (share(|rollout| rollout.succeeded), share(|rollout| !rollout.violated), visits)
    }

    /// Plays another round, unless the candidate has had all of them; says whether it did.
    fn confirm_further(
        &mut self,
        episodes_vary: bool,
        trainee: &Trainee,
        product: &mut ProductMdp,
    ) -> Result<bool, EvaluationError> {
        let wanted = if episodes_vary { trainee.derived.confirmation_episodes } else { 0 };
        let episodes = wanted.saturating_sub(self.rollouts.len()).min(ROUND_EPISODES);
        let is_due = episodes > 0 || self.long_runs.is_empty();
        if is_due {
            self.play(episodes, 1, trainee, product)?;
        }
        Ok(is_due)
    }

    /// All candidates meet the same episodes, so luck does not favour one of them.
    fn play(
        &mut self,
        episodes: usize,
        long_runs: usize,
        trainee: &Trainee,
        product: &mut ProductMdp,
    ) -> Result<(), EvaluationError> {
        let mut controller = trainee.policy(self.rule.clone()).start();
        let horizon = trainee.spec.episode_steps;
        for (played, count, purpose, horizon) in [
            (&mut self.rollouts, episodes, "selection", horizon),
            (&mut self.long_runs, long_runs, "long selection", LONG_RUN_FACTOR * horizon),
        ] {
            let (stream, numbers) = ((trainee.config.seed, purpose), played.len()..played.len() + count);
            played.extend(Rollout::play_all(&mut controller, product, stream, numbers, horizon, |_| ())?);
        }
        Ok(())
    }
}
