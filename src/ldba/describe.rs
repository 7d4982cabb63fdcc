//! States in plain words.

use std::fmt;

use super::{Ldba, guard::Term};

/// The most propositions that a description mentions.
const MAX_LITERALS: usize = 12;

impl Ldba {
    /// A short phrase for `state`, such as `waiting for door`, `accepting` or `violated`.
    pub fn describe(&self, state: usize) -> String {
        if self.is_sink(state) {
            return "violated".to_owned();
        }
        if self.is_accepting(state) {
            return "accepting".to_owned();
        }
        let jump = match self.jumps(state) {
            [] => None,
            [target] => Some(format!("a jump to state {target}")),
            several => Some(format!("one of {} jumps", several.len())),
        };
        let awaited: Vec<_> = self.awaited_label(state).into_iter().chain(jump).collect();
        if awaited.is_empty() {
            return "waiting to return to an earlier stage".to_owned();
        }
        format!("waiting for {}", awaited.join(", or "))
    }

    /// What makes progress from `state`, if any label does.
    fn awaited_label(&self, state: usize) -> Option<String> {
        let progress = |target: usize| self.leads_to(state, target);
        self.successors(state).find(|&target| progress(target))?;
        let is_trivial = |terms: &Vec<Term>| terms.iter().any(Vec::is_empty);
        // What must be avoided anyway goes unsaid, unless avoiding it is all there is to do.
        let brief =
            self.cover(state, progress, |target| self.is_sink(target)).filter(|terms| !is_trivial(terms));
        Some(match brief.or_else(|| self.cover(state, progress, |_| false)) {
            Some(terms) if is_trivial(&terms) => "the next step".to_owned(),
            Some(terms) if terms.iter().map(Vec::len).sum::<usize>() <= MAX_LITERALS => self.spell(&terms),
            _ => "one of many labels".to_owned(),
        })
    }
}

/// A table of the states, with their stages and what each waits for.
impl fmt::Display for Ldba {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "state  stage  meaning")?;
        for state in 0..self.state_count() {
            let stage = if self.is_sink(state) { "-".to_owned() } else { self.stage(state).to_string() };
            write!(f, "\n{state:>5}  {stage:>5}  {}", self.describe(state))?;
        }
        if !self.has_exact_stages() {
            write!(f, "\nThe stages are approximate: there are too many paths to try.")?;
        }
        Ok(())
    }
}
