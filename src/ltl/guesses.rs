//! The jumps: guesses that turn any formula into a recurrence formula.
//!
//! By the Master Theorem of Esparza, Křetínský and Sickert, it is enough to guess which
//! μ-subformulas hold infinitely often and which ν-subformulas hold from now on. On a satisfying
//! word one guess succeeds at *every* late enough step, so a policy is free to wait until it knows.
//! That is what makes the automaton good for MDPs.

use rustc_hash::FxHashMap;

use super::{
    classes::{Class, Classes},
    normal::{Formulas, Id, Op},
    rewrite::Rewrite,
};
use crate::ldba::{LimitExceeded, limits::Bounded};

/// What is left of `class` to verify after each guess that is not plainly wrong.
pub(super) fn guesses(classes: &mut Classes, class: Class, limit: usize) -> Bounded<Vec<Class>> {
    let (mut found, mut tried) = (Vec::new(), 0);
    for recurring in subsets(candidates(classes, class)?, limit)? {
        let weaken = |formulas: &Formulas, formula| weakened(formulas, formula, &recurring);
        let remainder = classes.rewritten(class, &weaken)?;
        if remainder == Class::FALSE {
            continue;
        }
        let mut inner = classes.formulas.subformulas(&recurring)?;
        inner.retain(|&formula| classes.formulas.op(formula).is_nu());
        for lasting in subsets(inner, limit)? {
            tried += 1;
            if tried > limit {
                return Err(LimitExceeded::Guesses(limit));
            }
            let strengthen = |formulas: &Formulas, formula| strengthened(formulas, formula, &lasting);
            let recur = each_holds(classes, &[Op::F, Op::G], &recurring, &strengthen)?;
            let last = each_holds(classes, &[Op::G], &lasting, &weaken)?;
            let promises = classes.diagrams.and(recur, last)?;
            found.push(classes.diagrams.and(remainder, promises)?);
        }
    }
    found.retain(|&guess| guess != Class::FALSE);
    Ok(found)
}

/// The μ-subformulas below a ν-operator that the recurrence construction cannot follow by itself.
fn candidates(classes: &Classes, class: Class) -> Bounded<Vec<Id>> {
    let formulas = &classes.formulas;
    let mut lasting = formulas.subformulas(&classes.atoms_of(class)?)?;
    lasting.retain(|&formula| formulas.op(formula).is_nu());
    let mut below = formulas.subformulas(&lasting)?;
    below.retain(|&part| {
        formulas.op(part).is_mu() && !formulas.is(part).co_safety && !formulas.is(part).suspended
    });
    Ok(below)
}

fn subsets(members: Vec<Id>, limit: usize) -> Bounded<impl Iterator<Item = Vec<Id>>> {
    let count = 1_usize.checked_shl(members.len() as u32).filter(|&count| count <= limit);
    let subset = move |bits: usize| {
        members
            .iter()
            .enumerate()
            .filter(|(place, _)| bits >> place & 1 == 1)
            .map(|(_, &member)| member)
            .collect()
    };
    Ok((0..count.ok_or(LimitExceeded::Guesses(limit))?).map(subset))
}

/// The class in which each of `members`, rewritten and wrapped in `operators` (innermost first), holds.
fn each_holds(
    classes: &mut Classes,
    operators: &[Op],
    members: &[Id],
    rule: &impl Fn(&Formulas, Id) -> Rewrite,
) -> Bounded<Class> {
    let mut done = FxHashMap::default();
    members.iter().try_fold(Class::TRUE, |so_far, &member| {
        let rewritten = classes.formulas.rewritten(member, &mut done, rule)?;
        let wrapped =
            operators.iter().try_fold(rewritten, |inner, &op| classes.formulas.make(op, &[inner]))?;
        let class = classes.now(wrapped)?;
        classes.diagrams.and(so_far, class)
    })
}

/// Towards a recurrence formula, given that just the `recurring` candidates hold again and again.
fn weakened(formulas: &Formulas, formula: Id, recurring: &[Id]) -> Rewrite {
    match formulas.op(formula) {
        _ if formulas.is(formula).recurrence => Rewrite::Keep,
        Op::F if formulas.is(formula).suspended => Rewrite::Operand,
        op if op.is_mu() && !recurring.contains(&formula) => Rewrite::Constant(false),
        Op::F => Rewrite::Constant(true),
        Op::U => Rewrite::Operator(Op::W),
        Op::M => Rewrite::Operator(Op::R),
        op => Rewrite::Operator(op),
    }
}

/// Towards a co-safety formula, given that just the `lasting` ν-subformulas hold from now on.
fn strengthened(formulas: &Formulas, formula: Id, lasting: &[Id]) -> Rewrite {
    match formulas.op(formula) {
        _ if formulas.is(formula).co_safety => Rewrite::Keep,
        _ if lasting.contains(&formula) => Rewrite::Constant(true),
        Op::G => Rewrite::Constant(false),
        Op::W => Rewrite::Operator(Op::U),
        Op::R => Rewrite::Operator(Op::M),
        op => Rewrite::Operator(op),
    }
}
