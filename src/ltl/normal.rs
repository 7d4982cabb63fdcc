//! Formulas in negation normal form, each stored once.
//!
//! `F`, `U` and `M` are the μ-operators, which promise that something comes. `G`, `W` and `R` are the
//! ν-operators, which may hold for ever.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Binary, Formula, Unary};
use crate::ldba::{
    limits::{Bounded, Budget},
    numbering::Numbering,
};

/// A formula in some [`Formulas`].
pub(super) type Id = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Op {
    Constant(bool),
    /// A proposition and the value that it must have.
    Literal(usize, bool),
    And,
    Or,
    X,
    F,
    G,
    U,
    W,
    R,
    M,
}

impl Op {
    pub fn is_mu(self) -> bool {
        matches!(self, Self::F | Self::U | Self::M)
    }

    pub fn is_nu(self) -> bool {
        matches!(self, Self::G | Self::W | Self::R)
    }

    /// The operator that a negation turns this one into on its way inwards.
    pub fn dual(self) -> Self {
        match self {
            Self::Constant(value) => Self::Constant(!value),
            Self::Literal(proposition, value) => Self::Literal(proposition, !value),
            Self::And => Self::Or,
            Self::Or => Self::And,
            Self::X => Self::X,
            Self::F => Self::G,
            Self::G => Self::F,
            Self::U => Self::R,
            Self::R => Self::U,
            Self::W => Self::M,
            Self::M => Self::W,
        }
    }
}

/// The fragments of the logic that a formula lies in.
#[derive(Clone, Copy)]
pub(super) struct Fragments {
    /// It has no ν-operator.
    pub co_safety: bool,
    /// It has no μ-operator.
    pub safety: bool,
    /// It has no ν-operator below a μ-operator.
    pub recurrence: bool,
    /// It is `GF ψ` or `FG ψ`.
    pub suspended: bool,
    /// It joins suspended formulas with `&` and `|`, so no finite prefix changes its truth.
    pub limit: bool,
}

pub(super) struct Formulas {
    nodes: Numbering<(Op, Vec<Id>)>,
    fragments: Vec<Fragments>,
    pub budget: Budget,
}

impl Formulas {
    pub fn new(budget: &Budget) -> Self {
        Self { nodes: Numbering::default(), fragments: Vec::new(), budget: budget.clone() }
    }

    pub fn op(&self, formula: Id) -> Op {
        self.nodes.values[formula].0
    }

    pub fn operands(&self, formula: Id) -> &[Id] {
        &self.nodes.values[formula].1
    }

    pub fn is(&self, formula: Id) -> Fragments {
        self.fragments[formula]
    }

    pub fn constant(&mut self, value: bool) -> Id {
        self.verbatim(Op::Constant(value), &[])
    }

    /// The formula just as given. [`Self::make`] simplifies it first.
    pub fn verbatim(&mut self, op: Op, operands: &[Id]) -> Id {
        let formula = self.nodes.number((op, operands.to_vec()));
        if formula == self.fragments.len() {
            let all = |test: fn(Fragments) -> bool| operands.iter().all(|&operand| test(self.is(operand)));
            let co_safety = !op.is_nu() && all(|is| is.co_safety);
            let suspended = matches!(op, Op::F | Op::G) && self.op(operands[0]) == op.dual();
            self.fragments.push(Fragments {
                co_safety,
                safety: !op.is_mu() && all(|is| is.safety),
                recurrence: if op.is_mu() { co_safety } else { all(|is| is.recurrence) },
                suspended,
                limit: suspended || matches!(op, Op::And | Op::Or) && all(|is| is.limit),
            });
        }
        formula
    }

    /// The distinct subformulas of `roots`, themselves included, in the order in which they are read.
    pub fn subformulas(&self, roots: &[Id]) -> Bounded<Vec<Id>> {
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        let mut pending: Vec<_> = roots.iter().rev().copied().collect();
        while let Some(formula) = pending.pop() {
            self.budget.spend(1)?;
            if seen.insert(formula) {
                found.push(formula);
                pending.extend(self.operands(formula).iter().rev());
            }
        }
        Ok(found)
    }

    /// The normal form of a parsed formula, all of whose propositions are in `names`.
    pub fn normalised(&mut self, formula: &Formula, names: &[String]) -> Bounded<Id> {
        Normaliser { formulas: self, names, done: FxHashMap::default() }.convert(formula, true)
    }
}

struct Normaliser<'a> {
    formulas: &'a mut Formulas,
    names: &'a [String],
    /// `<->` needs its operands in both polarities, which would double the work at each level.
    done: FxHashMap<(*const Formula, bool), Id>,
}

impl Normaliser<'_> {
    /// The formula if `positive`, and else its negation.
    fn convert(&mut self, formula: &Formula, positive: bool) -> Bounded<Id> {
        if let Some(&known) = self.done.get(&(formula, positive)) {
            return Ok(known);
        }
        let converted = match formula {
            Formula::Constant(value) => self.apply(Op::Constant(*value), &[], positive),
            Formula::Proposition(name) => {
                let place = self.names.iter().take_while(|other| *other != name).count();
                self.apply(Op::Literal(place, true), &[], positive)
            }
            Formula::And(operands) => self.apply(Op::And, operands, positive),
            Formula::Or(operands) => self.apply(Op::Or, operands, positive),
            Formula::Unary(operator, operand) => self.unary(operator, operand, positive),
            Formula::Binary(operator, operands) => self.binary(*operator, operands, positive),
        }?;
        self.done.insert((formula, positive), converted);
        Ok(converted)
    }

    fn make(&mut self, op: Op, operands: &[Id], positive: bool) -> Bounded<Id> {
        self.formulas.make(if positive { op } else { op.dual() }, operands)
    }

    fn apply(&mut self, op: Op, operands: &[Formula], positive: bool) -> Bounded<Id> {
        let mut converted = Vec::with_capacity(operands.len());
        for operand in operands {
            converted.push(self.convert(operand, positive)?);
        }
        self.make(op, &converted, positive)
    }

    fn unary(&mut self, operator: &Unary, operand: &Formula, positive: bool) -> Bounded<Id> {
        let (join, steps) = match operator {
            Unary::Not => return self.convert(operand, !positive),
            Unary::Eventually => return self.apply(Op::F, std::slice::from_ref(operand), positive),
            Unary::Always => return self.apply(Op::G, std::slice::from_ref(operand), positive),
            Unary::Next(steps) => (Op::And, *steps..=*steps),
            Unary::EventuallyWithin(steps) => (Op::Or, steps.clone()),
            Unary::AlwaysWithin(steps) => (Op::And, steps.clone()),
        };
        // Flat, as in `a | X a | X X a`, so that a nearer deadline absorbs a later one by plain Boolean
        // reasoning. Nested, `G(a -> F[0:n] b)` would pass through 2^n states on its way to n + 1.
        let mut delayed = vec![self.convert(operand, positive)?];
        for step in 0..*steps.end() {
            delayed.push(self.formulas.make(Op::X, &[delayed[step]])?);
        }
        self.make(join, &delayed[steps], positive)
    }

    fn binary(&mut self, operator: Binary, operands: &[Formula; 2], positive: bool) -> Bounded<Id> {
        let mut join = |op: Op, [left, right]: [bool; 2]| {
            let operands = [self.convert(&operands[0], left)?, self.convert(&operands[1], right)?];
            self.formulas.make(op, &operands)
        };
        let op = match operator {
            Binary::Implies => return join(if positive { Op::Or } else { Op::And }, [!positive, positive]),
            Binary::Equivalent | Binary::Xor => {
                let alike = positive == (operator == Binary::Equivalent);
                let cases = [join(Op::And, [true, alike])?, join(Op::And, [false, !alike])?];
                return self.formulas.make(Op::Or, &cases);
            }
            Binary::Until => Op::U,
            Binary::WeakUntil => Op::W,
            Binary::Release => Op::R,
            Binary::StrongRelease => Op::M,
        };
        self.apply(op, operands, positive)
    }
}
