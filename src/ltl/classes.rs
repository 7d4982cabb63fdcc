//! Formulas up to propositional equivalence, and what reading a label leaves of them.
//!
//! A class is a Boolean diagram. Its first variables are the propositions, and speak of the label
//! about to be read. Each later one is an *atom* ⟨ψ⟩: "ψ holds from the following step on".

use rustc_hash::FxHashMap;

use super::{
    normal::{Formulas, Id, Op},
    rewrite::Rewrite,
};
use crate::ldba::{
    Label, LimitExceeded,
    diagram::{Diagram, Diagrams, Memo},
    limits::Bounded,
    numbering::Numbering,
};

/// Walks over a class recurse once per variable, so this bounds the stack.
const MAX_ATOMS: usize = 1_024;

pub(super) type Class = Diagram;

/// The step from which a formula is to hold.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Start {
    Now,
    Next,
}

pub(super) struct Classes {
    pub formulas: Formulas,
    pub diagrams: Diagrams,
    atoms: Numbering<Id>,
    of_formula: Memo<(Id, Start)>,
    advanced: Memo,
}

impl Classes {
    /// The atoms of `root` come first and in written order, which is the order of its goals.
    pub fn new(formulas: Formulas, root: Id) -> Bounded<Self> {
        let mut atoms = Numbering::default();
        for formula in formulas.subformulas(&[root])? {
            if formulas.op(formula).is_mu() || formulas.op(formula).is_nu() || formulas.op(formula) == Op::X {
                atoms.number(formula);
            }
        }
        let diagrams = Diagrams::new(&formulas.budget);
        Ok(Self { formulas, diagrams, atoms, of_formula: Memo::default(), advanced: Memo::default() })
    }

    /// The class of "`formula` holds from this step on".
    pub fn now(&mut self, formula: Id) -> Bounded<Class> {
        self.class(formula, Start::Now)
    }

    pub fn atom(&mut self, formula: Id) -> Bounded<Class> {
        match self.atoms.number(formula) {
            MAX_ATOMS.. => Err(LimitExceeded::Subformulas(MAX_ATOMS)),
            number => Ok(self.diagrams.literal(Label::CAPACITY + number, true)),
        }
    }

    fn class(&mut self, formula: Id, start: Start) -> Bounded<Class> {
        if let Some(&known) = self.of_formula.get(&(formula, start)) {
            return Ok(known);
        }
        let class = match (self.formulas.op(formula), start) {
            (Op::Constant(value), _) => Class::leaf(value.into()),
            (op @ (Op::And | Op::Or), _) => {
                let mut joined = Class::leaf((op == Op::And).into());
                for place in 0..self.formulas.operands(formula).len() {
                    let part = self.class(self.formulas.operands(formula)[place], start)?;
                    joined = self.join(op, joined, part)?;
                }
                joined
            }
            (Op::Literal(proposition, value), Start::Now) => self.diagrams.literal(proposition, value),
            (literal @ Op::Literal(_, false), Start::Next) => {
                let positive = self.formulas.verbatim(literal.dual(), &[]);
                let positive = self.atom(positive)?;
                self.diagrams.and_not(Class::TRUE, positive)?
            }
            (Op::X, Start::Now) => self.class(self.formulas.operands(formula)[0], Start::Next)?,
            (op, Start::Now) if !self.formulas.is(formula).suspended => self.unfolded(op, formula)?,
            _ => self.atom(formula)?,
        };
        self.of_formula.insert((formula, start), class);
        Ok(class)
    }

    fn join(&mut self, op: Op, left: Class, right: Class) -> Bounded<Class> {
        if op == Op::And { self.diagrams.and(left, right) } else { self.diagrams.or(left, right) }
    }

    /// `F b = b | ⟨F b⟩`, `a U b = b | a & ⟨a U b⟩` (and `W`), and their duals.
    fn unfolded(&mut self, op: Op, formula: Id) -> Bounded<Class> {
        let outer = if matches!(op, Op::F | Op::U | Op::W) { Op::Or } else { Op::And };
        let mut later = self.atom(formula)?;
        let operands = self.formulas.operands(formula);
        let goal = operands[operands.len() - 1];
        if let [meanwhile, _] = *operands {
            let meanwhile = self.now(meanwhile)?;
            later = self.join(outer.dual(), meanwhile, later)?;
        }
        let goal = self.now(goal)?;
        self.join(outer, goal, later)
    }

    /// The formulas of the atoms that `class` depends on, in the atoms' order.
    pub fn atoms_of(&self, class: Class) -> Bounded<Vec<Id>> {
        let parts = self.diagrams.parts(class)?;
        let mut variables: Vec<_> = parts.into_iter().map(|part| self.diagrams.top(part)).collect();
        variables.sort_unstable();
        variables.dedup();
        Ok(variables.into_iter().filter_map(|variable| self.formula_of(variable)).collect())
    }

    fn formula_of(&self, variable: u32) -> Option<Id> {
        self.atoms.values.get((variable as usize).checked_sub(Label::CAPACITY)?).copied()
    }

    /// A class without propositions, seen from the following step: each ⟨ψ⟩ becomes "ψ, now".
    pub fn advance(&mut self, class: Class) -> Bounded<Class> {
        let mut memo = std::mem::take(&mut self.advanced);
        let advanced = self.substituted(class, &mut memo, &mut Self::now);
        self.advanced = memo;
        advanced
    }

    /// `class` with the formula of each atom rewritten.
    pub fn rewritten(&mut self, class: Class, rule: &impl Fn(&Formulas, Id) -> Rewrite) -> Bounded<Class> {
        let mut done = FxHashMap::default();
        self.substituted(class, &mut Memo::default(), &mut |classes, formula| {
            // A suspended formula holds from the next step on exactly if it holds from this one.
            let start = if classes.formulas.is(formula).suspended { Start::Now } else { Start::Next };
            let rewritten = classes.formulas.rewritten(formula, &mut done, rule)?;
            classes.class(rewritten, start)
        })
    }

    /// `class` with the atoms of these formulas set to true.
    pub fn assuming(&mut self, class: Class, formulas: &[Id]) -> Bounded<Class> {
        self.substituted(class, &mut Memo::default(), &mut |classes, formula| {
            if formulas.contains(&formula) { Ok(Class::TRUE) } else { classes.atom(formula) }
        })
    }

    /// Replaces all atoms at once, since a replacement may hold atoms itself.
    fn substituted(
        &mut self,
        class: Class,
        memo: &mut Memo,
        replace: &mut impl FnMut(&mut Self, Id) -> Bounded<Class>,
    ) -> Bounded<Class> {
        if matches!(class, Class::TRUE | Class::FALSE) {
            return Ok(class);
        }
        if let Some(&known) = memo.get(&class) {
            return Ok(known);
        }
        self.diagrams.budget.spend(1)?;
        let variable = self.diagrams.top(class);
        let condition = match self.formula_of(variable) {
            Some(formula) => replace(self, formula)?,
            None => self.diagrams.literal(variable as usize, true),
        };
        let [low, high] = self.diagrams.split(class, variable);
        let (low, high) = (self.substituted(low, memo, replace)?, self.substituted(high, memo, replace)?);
        let result = self.diagrams.choose(condition, high, low)?;
        memo.insert(class, result);
        Ok(result)
    }
}
