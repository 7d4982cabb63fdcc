//! The meaning of formulas on words that end in a cycle, worked out without any automaton.

use rand::RngExt;
use tiloil::{
    ldba::{Label, Ldba},
    ltl::{Binary, Formula, Translator, Unary},
};

use crate::support::{Random, automaton, both_lists, random_formula, seeded};

struct Lasso<'a> {
    names: &'a [String],
    labels: Vec<Label>,
    cycle_start: usize,
}

impl Lasso<'_> {
    fn after(&self, place: usize, steps: usize) -> usize {
        (0..steps)
            .fold(place, |place, _| if place + 1 < self.labels.len() { place + 1 } else { self.cycle_start })
    }

    fn each(&self, truth: impl Fn(usize) -> bool) -> Vec<bool> {
        (0..self.labels.len()).map(truth).collect()
    }

    /// The least fixpoint from `false` and the greatest from `true`.
    fn fixpoint(&self, start: bool, step: impl Fn(usize, bool) -> bool) -> Vec<bool> {
        let refine = |truth: Vec<bool>, _| self.each(|at| step(at, truth[self.after(at, 1)]));
        self.labels.iter().fold(self.each(|_| start), refine)
    }

    /// Whether the formula holds at each place.
    fn truth(&self, formula: &Formula) -> Vec<bool> {
        match formula {
            Formula::Constant(value) => self.each(|_| *value),
            Formula::Proposition(name) => self
                .each(|at| self.labels[at].holds(self.names.iter().position(|other| other == name).unwrap())),
            Formula::And(parts) | Formula::Or(parts) => {
                let parts: Vec<_> = parts.iter().map(|part| self.truth(part)).collect();
                let decisive = matches!(formula, Formula::Or(_));
                self.each(|at| parts.iter().any(|part| part[at] == decisive) == decisive)
            }
            Formula::Unary(operator, operand) => {
                let a = self.truth(operand);
                match operator {
                    Unary::Not => self.each(|at| !a[at]),
                    Unary::Next(steps) => self.each(|at| a[self.after(at, *steps)]),
                    Unary::Eventually => self.fixpoint(false, |at, later| a[at] || later),
                    Unary::Always => self.fixpoint(true, |at, later| a[at] && later),
                    Unary::EventuallyWithin(steps) => {
                        self.each(|at| steps.clone().any(|n| a[self.after(at, n)]))
                    }
                    Unary::AlwaysWithin(steps) => self.each(|at| steps.clone().all(|n| a[self.after(at, n)])),
                }
            }
            Formula::Binary(operator, operands) => {
                let [a, b] = [self.truth(&operands[0]), self.truth(&operands[1])];
                let weak = matches!(operator, Binary::WeakUntil | Binary::Release);
                match operator {
                    Binary::Implies => self.each(|at| !a[at] || b[at]),
                    Binary::Equivalent => self.each(|at| a[at] == b[at]),
                    Binary::Xor => self.each(|at| a[at] != b[at]),
                    Binary::Until | Binary::WeakUntil => {
                        self.fixpoint(weak, |at, later| b[at] || a[at] && later)
                    }
                    _ => self.fixpoint(weak, |at, later| b[at] && (a[at] || later)),
                }
            }
        }
    }
}

/// Checks the automaton against the formula on random words, and returns how many were accepted.
pub fn assert_language(ldba: &Ldba, text: &str, random: &mut Random, words: usize) -> usize {
    let names = ldba.propositions();
    let formula = Translator::new().with_propositions(names).parse(text).unwrap();
    let is_accepted = |_: &usize| {
        // Each proposition has a rate of its own, or hardly any word would satisfy `G!b`.
        let rates: Vec<_> = names.iter().map(|_| [0.0, 0.2, 0.5, 0.9][random.random_range(0..4)]).collect();
        let cycle_start = random.random_range(0..5);
        let length = cycle_start + random.random_range(1..6);
        let labels =
            (0..length).map(|_| rates.iter().map(|&rate| random.random_bool(rate)).collect()).collect();
        let lasso = Lasso { names, labels, cycle_start };
        let (prefix, cycle) = lasso.labels.split_at(cycle_start);
        let expected = lasso.truth(&formula)[0];
        assert_eq!(ldba.accepts(prefix, cycle), expected, "{text} on {prefix:?} then {cycle:?}");
        expected
    };
    (0..words).filter(is_accepted).count()
}

#[test]
fn listed_formulas_have_their_language() {
    let mut random = seeded(1);
    for text in both_lists() {
        assert!(assert_language(&automaton(text), text, &mut random, 400) > 0, "no word satisfied {text}");
    }
}

#[test]
fn random_formulas_have_their_language() {
    let mut random = seeded(2);
    for round in 0..1_500 {
        let text = random_formula(&mut random, 3 + round % 12);
        assert_language(&automaton(&text), &text, &mut random, 40);
    }
}
