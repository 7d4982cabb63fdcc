use serde::{Deserialize, Serialize};

use super::{Backup, Experience, Reward, Row, Target};

/// What moves are worth under a method.
#[derive(Serialize, Deserialize)]
pub(crate) struct Valuation {
    pub(crate) target: Target,
    pub(crate) reward: Reward,
    pub(crate) gamma: f32,
}

/// One or more consecutive moves, learned from as one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stretch {
    pub(crate) backup: Backup,
    pub(crate) end: Row,
}

impl Valuation {
    /// The least and the greatest value.
    pub(crate) fn range(&self) -> (f32, f32) {
        self.target.range(self.gamma, self.reward.range())
    }

    /// Up to `most_steps` moves from `start`, which must have one.
    ///
    /// It stops where the automaton moves on or may jump, so one `R(s, b)` serves all its steps.
    #[inline]
    pub(crate) fn stretch(&self, experience: &Experience, start: Row, most_steps: usize) -> Stretch {
        let ldba = &experience.ldba;
        let mut backup = Backup { paid: 0.0, reward_weight: 0.0, discount: 1.0 };
        let Row { demonstrated, mut id, mut automaton_state } = start;
        for edge in experience.edges(start).take(most_steps) {
            let mut step = self.target.backup(edge, self.gamma);
            step.paid +=
                self.reward.paid(Row { demonstrated, id, automaton_state }, edge, step.discount, ldba);
            (backup, id) = (backup.then(step), id + 1);
            // No critic knows the sink, so a target that looks past a violation stays where it was.
            automaton_state = if edge.arrival.is_final() { edge.from } else { edge.to };
            if edge.to != edge.from || edge.arrival.is_final() || !ldba.jumps(edge.to).is_empty() {
                break;
            }
        }
        Stretch { backup, end: Row { demonstrated, id, automaton_state } }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::method::reward::Signal;
    use crate::method::worked::{RUN_A, assert_all_near, experience, walk};

    fn lcer(target: Target) -> Valuation {
        Valuation { target, reward: Reward { per_visit: 1.0, signal: Signal::None }, gamma: 0.9 }
    }

    fn step(valuation: &Valuation, automaton_state: usize, letter: char) -> Stretch {
        let start = Row { demonstrated: false, id: 0, automaton_state };
        valuation.stretch(&experience(&letter.to_string()), start, 1)
    }

    #[test]
    fn one_move_is_replayed_from_every_automaton_state() {
        let replayed = |letter| {
            let stretches = [0, 1, 2, 3].map(|state| step(&lcer(Target::Plain), state, letter));
            stretches.map(|stretch| (stretch.end.automaton_state, stretch.backup.paid))
        };
        assert_eq!(replayed('r'), [(0, 0.0), (1, 0.0), (3, 1.0), (0, 0.0)]);
        assert_eq!(replayed('y'), [(1, 0.0), (1, 0.0), (2, 0.0), (1, 0.0)]);
    }

    #[test]
    fn the_eventual_target_discounts_only_at_visits() {
        for (target, onward, total) in [(Target::Plain, 1.8, 1.086_567_2), (Target::Eventual, 2.0, 1.9)] {
            let y = |state, letter| step(&lcer(target), state, letter).backup.value(0.0, 2.0);
            assert_all_near([y(1, 'g'), y(2, 'r')], [onward, 2.8]);

            let (run, mut row) = (experience(RUN_A), Row { demonstrated: false, id: 0, automaton_state: 0 });
            let mut whole = Backup { paid: 0.0, reward_weight: 0.0, discount: 1.0 };
            while row.id < 12 {
                let stretch = lcer(target).stretch(&run, row, 8);
                (whole, row) = (whole.then(stretch.backup), stretch.end);
            }
            assert_all_near([whole.paid, whole.discount], [total, 0.0]);
        }
    }

    #[test]
    fn on_a_ring_waiting_ties_with_progress_under_the_eventual_target() {
        for (target, expected) in [(Target::Plain, [2.988_93, 3.321_033]), (Target::Eventual, [10.0, 10.0])] {
            let stretches =
                [0, 1, 2, 3].map(|state| ['y', 'g', 'r'].map(|cell| step(&lcer(target), state, cell)));
            let mut values = [[0.0_f32; 3]; 4];
            let staying_and_moving = |values: &[[f32; 3]; 4], state: usize, cell: usize| {
                [cell, (cell + 1) % 3].map(|next| {
                    let Stretch { backup, end } = stretches[state][next];
                    backup.value(0.0, values[end.automaton_state][next])
                })
            };
            for (state, cell) in (0..12 * 500).map(|turn| (turn % 4, turn % 3)) {
                let [stay, onward] = staying_and_moving(&values, state, cell);
                values[state][cell] = stay.max(onward);
            }
            assert_all_near(staying_and_moving(&values, 1, 0), expected);
        }
    }

    #[test]
    fn sqil_pays_a_move_for_its_origin_alone() {
        let sqil = Valuation {
            target: Target::Blind,
            reward: Reward { per_visit: 0.0, signal: Signal::Origin },
            gamma: 0.9,
        };
        let experience = Experience { demonstrations: walk(&[&[0.0, 0.0]]), ..experience("-") };
        let y = |demonstrated| {
            sqil.stretch(&experience, Row { demonstrated, id: 0, automaton_state: 0 }, 1)
                .backup
                .value(0.0, 2.0)
        };
        assert_all_near([y(true), y(false), y(true).midpoint(y(false))], [2.8, 1.8, 2.3]);
    }
}
