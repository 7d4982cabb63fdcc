//! An automaton on a given word: a recorded one, or one that ends in a cycle.

use std::cmp::Reverse;

use super::{Label, Ldba, graph::Graph, numbering::Numbering};

/// What an automaton makes of a recorded trajectory. See [`Ldba::run`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    states: Vec<usize>,
    jump: Option<Jump>,
    visits: usize,
    furthest: usize,
    violated_at: Option<usize>,
}

/// The one jump that a [`Run`] can make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Jump {
    /// The place of the label that is read right after the jump.
    pub before: usize,
    /// The state that reads it.
    pub target: usize,
}

impl Run {
    /// The state after each label.
    pub fn states(&self) -> &[usize] {
        &self.states
    }

    /// Where the run jumped, if it did.
    pub fn jump(&self) -> Option<Jump> {
        self.jump
    }

    /// How many of [`Self::states`] are accepting.
    pub fn visits(&self) -> usize {
        self.visits
    }

    /// The furthest of [`Self::states`] short of the sink: an accepting one if there is any, and then
    /// the first with the highest [`Ldba::stage`]. It is 0 if the first label was a violation.
    pub fn furthest(&self) -> usize {
        self.furthest
    }

    /// The place of the first label after which nothing can satisfy the task any more.
    pub fn violated_at(&self) -> Option<usize> {
        self.violated_at
    }
}

/// A run so far. Its jump decides all of it, so the states need not be remembered.
#[derive(Clone, Copy)]
struct Candidate {
    state: usize,
    visits: usize,
    jump: Option<Jump>,
}

impl Candidate {
    /// Lower is better: most visits, then the earliest jump.
    fn rank(&self) -> impl Ord + use<> {
        (Reverse(self.visits), self.jump.is_none(), self.jump)
    }
}

impl Ldba {
    /// Reads the labels of a trajectory, that of its first state included.
    ///
    /// Where jumps leave a choice, this is the run that avoids the sink for longest; among those, the
    /// one with most accepting visits; and then the one that jumps first. Time is linear in the length.
    pub fn run(&self, labels: &[Label]) -> Run {
        let jump = self.has_jumps().then(|| self.best_jump(labels)).flatten();
        let read = |state: &mut usize, (step, &label): (usize, &Label)| {
            *state =
                self.next(jump.filter(|jump| jump.before == step).map_or(*state, |jump| jump.target), label);
            Some(*state)
        };
        let states: Vec<_> = labels.iter().enumerate().scan(0, read).collect();
        let live = states.iter().copied().filter(|&state| !self.is_sink(state));
        Run {
            jump,
            visits: states.iter().filter(|&&state| self.is_accepting(state)).count(),
            furthest: live
                .min_by_key(|&state| Reverse((self.is_accepting(state), self.stage(state).index)))
                .unwrap_or(0),
            violated_at: states.iter().position(|&state| self.is_sink(state)),
            states,
        }
    }

    /// [`Self::run`] on any recorded states. `holds(state, name)` says whether a proposition holds.
    pub fn monitor<S>(
        &self,
        trajectory: impl IntoIterator<Item = S>,
        mut holds: impl FnMut(&S, &str) -> bool,
    ) -> Run {
        let label = |state: S| self.propositions().iter().map(|name| holds(&state, name)).collect();
        self.run(&trajectory.into_iter().map(label).collect::<Vec<Label>>())
    }

    fn best_jump(&self, labels: &[Label]) -> Option<Jump> {
        let (mut alive, mut after) = (vec![Candidate { state: 0, visits: 0, jump: None }], Vec::new());
        for (before, &label) in labels.iter().enumerate() {
            for &Candidate { state, visits, jump } in &alive {
                let jumps = self.jumps(state).iter().map(|&target| (target, Some(Jump { before, target })));
                for (from, jump) in jumps.chain([(state, jump)]) {
                    let state = self.next(from, label);
                    if !self.is_sink(state) {
                        after.push(Candidate {
                            state,
                            visits: visits + usize::from(self.is_accepting(state)),
                            jump,
                        });
                    }
                }
            }
            if after.is_empty() {
                break;
            }
            after.sort_unstable_by_key(|candidate| (candidate.state, candidate.rank()));
            after.dedup_by_key(|candidate| candidate.state);
            alive.clear();
            alive.append(&mut after);
        }
        alive.into_iter().min_by_key(Candidate::rank)?.jump
    }

    /// Whether the infinite word of `prefix` and then `cycle`, again and again, is accepted.
    /// An empty cycle makes no infinite word, and is not.
    pub fn accepts(&self, prefix: &[Label], cycle: &[Label]) -> bool {
        !cycle.is_empty() && self.accepts_from(0, prefix, cycle)
    }

    /// Whether reading `label` for ever from `state`, with a jump if that helps, is accepted.
    pub fn accepts_forever(&self, state: usize, label: Label) -> bool {
        self.accepts_from(state, &[], &[label])
    }

    fn accepts_from(&self, start: usize, prefix: &[Label], cycle: &[Label]) -> bool {
        let word = [prefix, cycle].concat();
        let (mut pairs, mut product) = (Numbering::default(), Graph::default());
        pairs.number((start, 0));
        while let Some(&(state, place)) = pairs.values.get(product.0.len()) {
            let following = if place + 1 < word.len() { place + 1 } else { prefix.len() };
            let jumps = self.jumps(state).iter().map(|&target| (target, place));
            let moves = jumps.chain([(self.next(state, word[place]), following)]);
            product.0.push(moves.map(|pair| pairs.number(pair)).collect());
        }
        product.live(|pair| self.is_accepting(pairs.values[pair].0))[0]
    }
}
