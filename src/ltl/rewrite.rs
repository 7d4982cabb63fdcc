//! The simplifications that every formula passes as it is made.
//!
//! They move formulas towards the recurrence fragment, which needs no jump. None of them reorders
//! goals: the written order is the order of the stages that rewards follow.

use rustc_hash::{FxHashMap, FxHashSet};

use super::normal::{Formulas, Id, Op};
use crate::ldba::limits::Bounded;

impl Formulas {
    /// A formula that means `op` applied to `operands`.
    pub fn make(&mut self, op: Op, operands: &[Id]) -> Bounded<Id> {
        self.budget.spend(1 + operands.len())?;
        match (op, operands) {
            (Op::And | Op::Or, _) => self.junction(op, operands),
            (_, &[operand]) if self.is(operand).limit || self.value(operand).is_some() => Ok(operand),
            (Op::F | Op::G, &[operand]) => self.eventually_or_always(op, operand),
            (_, &[left, right]) => self.until_like(op, left, right),
            _ => Ok(self.verbatim(op, operands)),
        }
    }

    fn value(&self, formula: Id) -> Option<bool> {
        if let Op::Constant(value) = self.op(formula) { Some(value) } else { None }
    }

    /// `outer(inner(operands))`
    fn nested(&mut self, outer: Op, inner: Op, operands: &[Id]) -> Bounded<Id> {
        let inner = self.make(inner, operands)?;
        self.make(outer, &[inner])
    }

    /// A flat `&` or `|`, without constants and repetitions.
    fn junction(&mut self, op: Op, operands: &[Id]) -> Bounded<Id> {
        let neutral = op == Op::And;
        let (mut kept, mut seen) = (Vec::new(), FxHashSet::default());
        for operand in operands {
            let parts =
                if self.op(*operand) == op { self.operands(*operand) } else { std::slice::from_ref(operand) };
            self.budget.spend(parts.len())?;
            kept.extend(parts.iter().filter(|&&part| self.value(part) != Some(neutral) && seen.insert(part)));
        }
        let literals: FxHashSet<_> =
            kept.iter().map(|&part| self.op(part)).filter(|op| matches!(op, Op::Literal(..))).collect();
        let decides = |&part: &Id| self.value(part).is_some() || literals.contains(&self.op(part).dual());
        Ok(match kept[..] {
            _ if kept.iter().any(decides) => self.constant(!neutral),
            [] => self.constant(neutral),
            [only] => only,
            _ => self.verbatim(op, &kept),
        })
    }

    /// The comments give the rules for `F`; those for `G` are their duals.
    fn eventually_or_always(&mut self, op: Op, operand: Id) -> Bounded<Id> {
        let mirrored = |other: Op| if op == Op::F { other } else { other.dual() };
        let (and, or) = (mirrored(Op::And), mirrored(Op::Or));
        let parts = self.operands(operand).to_vec();
        let is_simple = if op == Op::F { self.is(operand).co_safety } else { self.is(operand).safety };
        match mirrored(self.op(operand)) {
            Op::F => Ok(operand),
            // F X a = X F a
            Op::X => self.nested(Op::X, op, &parts),
            // F(a U b) = F b
            Op::U => self.make(op, &parts[1..]),
            // F(a M b) = F(a & b)
            Op::M => self.nested(op, and, &parts),
            // F(a W b) = FG a | F b
            Op::W if op == Op::F => {
                let cases = [self.nested(op, Op::G, &parts[..1])?, self.make(op, &parts[1..])?];
                self.make(or, &cases)
            }
            // F(a R b) = FG b | F(a & b)
            Op::R if op == Op::F => {
                let cases = [self.nested(op, Op::G, &parts[1..])?, self.nested(op, and, &parts)?];
                self.make(or, &cases)
            }
            // F(a & GF b) = F a & GF b
            Op::And if parts.iter().any(|&part| self.is(part).limit) => {
                let (mut limits, rest): (Vec<_>, Vec<_>) =
                    parts.iter().partition(|&&part| self.is(part).limit);
                limits.insert(0, self.nested(op, and, &rest)?);
                self.make(and, &limits)
            }
            // F(a | G b) = F a | FG b
            Op::Or if !is_simple => {
                let cases = parts.iter().map(|&part| self.make(op, &[part])).collect::<Bounded<Vec<_>>>()?;
                self.make(or, &cases)
            }
            _ => Ok(self.verbatim(op, &[operand])),
        }
    }

    fn until_like(&mut self, op: Op, left: Id, right: Id) -> Bounded<Id> {
        match (op, self.value(left), self.value(right)) {
            _ if left == right => Ok(left),
            (Op::U | Op::R, _, Some(_))
            | (Op::W, _, Some(true))
            | (Op::M, _, Some(false))
            | (Op::U | Op::W, Some(false), _)
            | (Op::R | Op::M, Some(true), _) => Ok(right),
            (Op::W | Op::M, Some(_), _) => Ok(left),
            (Op::U | Op::R, ..) if self.is(right).limit => Ok(right),
            (Op::U, Some(_), _) => self.make(Op::F, &[right]),
            (Op::R, Some(_), _) => self.make(Op::G, &[right]),
            (Op::W, _, Some(_)) => self.make(Op::G, &[left]),
            (Op::M, _, Some(_)) => self.make(Op::F, &[left]),
            (Op::U, ..) if self.is(right).co_safety && !self.is(left).co_safety => {
                self.weak_and_eventually(Op::W, [left, right], right)
            }
            (Op::M, ..) if self.is(left).co_safety && !self.is(right).co_safety => {
                self.weak_and_eventually(Op::R, [left, right], left)
            }
            _ => Ok(self.verbatim(op, &[left, right])),
        }
    }

    /// `a U b = (a W b) & F b`, and likewise for `M`, which takes `a` out from under the μ-operator.
    fn weak_and_eventually(&mut self, weak: Op, operands: [Id; 2], goal: Id) -> Bounded<Id> {
        let both = [self.make(weak, &operands)?, self.make(Op::F, &[goal])?];
        self.make(Op::And, &both)
    }

    /// Rebuilds `formula` from the outside in. `rule` says what becomes of each subformula.
    pub fn rewritten(
        &mut self,
        formula: Id,
        done: &mut FxHashMap<Id, Id>,
        rule: &impl Fn(&Self, Id) -> Rewrite,
    ) -> Bounded<Id> {
        if let Some(&known) = done.get(&formula) {
            return Ok(known);
        }
        let result = match rule(self, formula) {
            Rewrite::Keep => formula,
            Rewrite::Constant(value) => self.constant(value),
            Rewrite::Operand => self.rewritten(self.operands(formula)[0], done, rule)?,
            Rewrite::Operator(op) => {
                let mut operands = self.operands(formula).to_vec();
                for operand in &mut operands {
                    *operand = self.rewritten(*operand, done, rule)?;
                }
                self.make(op, &operands)?
            }
        };
        done.insert(formula, result);
        Ok(result)
    }
}

/// What becomes of one subformula.
pub(super) enum Rewrite {
    Keep,
    Constant(bool),
    /// Its only operand, rewritten.
    Operand,
    /// This operator over its rewritten operands.
    Operator(Op),
}
