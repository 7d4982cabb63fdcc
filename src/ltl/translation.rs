//! The states of a formula's automaton.
//!
//! A recurrence formula is followed deterministically, by a breakpoint construction: beside what
//! remains to be satisfied, a state holds a queue of co-safety classes that must all be finished
//! before the next accepting visit. Any other formula waits, with jumps to recurrence formulas.

use rustc_hash::FxHashMap;

use super::{
    Formula,
    classes::{Class, Classes},
    guesses::guesses,
    normal::{Formulas, Id, Op},
    rewrite::Rewrite,
};
use crate::ldba::{
    Label, Limits,
    cleanup::{Jumps, clean},
    diagram::{Diagram, Diagrams, Memo, memo},
    draft::{Draft, State},
    limits::{Bounded, Budget},
    numbering::Numbering,
};

/// The cleaned automaton of `formula`, with variable `i` for `names[i]`.
pub(super) fn draft(formula: &Formula, names: &[String], limits: Limits) -> Bounded<Draft> {
    let budget = Budget::new(limits.steps);
    let mut formulas = Formulas::new(&budget);
    let root = formulas.normalised(formula, names)?;
    let mut space = StateSpace::new(Classes::new(formulas, root)?, limits);
    let initial = space.classes.now(root)?;
    space.enter(initial)?;

    let mut edges =
        Edges { diagrams: Diagrams::new(&budget), of_class: Memo::default(), of_queue: Memo::default() };
    let mut states = Vec::new();
    while let Some(&meaning) = space.meanings.values.get(states.len()) {
        states.push(edges.state(&mut space, meaning, states.len())?);
    }
    drop(space);
    clean(Draft { diagrams: edges.diagrams, states }, Jumps::CanWait)
}

/// A queue of classes, by its number.
type Queue = usize;
const EMPTY: Queue = 0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Meaning {
    Sink,
    /// The class is not a recurrence formula, and no guess has been made.
    Waiting(Class),
    /// Accepting when the queue is empty.
    Checking(Class, Queue),
}

/// Numbers the states, and the classes and queues that they are made of.
struct StateSpace {
    classes: Classes,
    limits: Limits,
    meanings: Numbering<Meaning>,
    remainders: Numbering<Class>,
    /// Each queue as its first class and the rest.
    queues: Numbering<Option<(Class, Queue)>>,
    checks: FxHashMap<Class, Queue>,
    entered: FxHashMap<Class, usize>,
}

impl StateSpace {
    fn new(classes: Classes, limits: Limits) -> Self {
        let mut queues = Numbering::default();
        queues.number(None);
        let (meanings, remainders, checks, entered) = Default::default();
        Self { classes, limits, meanings, remainders, queues, checks, entered }
    }

    fn state(&mut self, meaning: Meaning) -> Bounded<usize> {
        self.meanings.state(meaning, self.limits.states)
    }

    /// The state that starts to follow `class`.
    fn enter(&mut self, class: Class) -> Bounded<usize> {
        if let Some(&known) = self.entered.get(&class) {
            return Ok(known);
        }
        let meaning = if class == Class::FALSE {
            Meaning::Sink
        } else if self.classes.atoms_of(class)?.iter().all(|&atom| self.classes.formulas.is(atom).recurrence)
        {
            Meaning::Checking(class, self.checks(class)?)
        } else {
            Meaning::Waiting(class)
        };
        let state = self.state(meaning)?;
        self.entered.insert(class, state);
        Ok(state)
    }

    /// The state in which a label has left this much of a recurrence class and of its queue.
    fn carry_on(&mut self, class: Class, queue: Queue) -> Bounded<usize> {
        if class == Class::FALSE || matches!(self.queues.values[queue], Some((Class::FALSE, _))) {
            return self.state(Meaning::Sink);
        }
        let queue = if self.checks(class)? == EMPTY { EMPTY } else { queue };
        self.state(Meaning::Checking(class, queue))
    }

    /// What a recurrence class must show before its next accepting visit: its open promises, and
    /// then each of its `GF` goals in turn. The class implies each of them.
    fn checks(&mut self, class: Class) -> Bounded<Queue> {
        if let Some(&known) = self.checks.get(&class) {
            return Ok(known);
        }
        let classes = &mut self.classes;
        let (mut goals, mut has_promises) = (Vec::new(), false);
        for formula in classes.atoms_of(class)? {
            let atom = classes.atom(formula)?;
            if classes.formulas.is(formula).suspended
                && classes.diagrams.and_not(class, atom)? == Class::FALSE
            {
                goals.push(formula);
            } else {
                has_promises |= !classes.formulas.is(formula).safety;
            }
        }
        let mut checks = Vec::new();
        if has_promises {
            let rest = classes.assuming(class, &goals)?;
            checks.push(classes.rewritten(rest, &open_promises)?);
        }
        for goal in goals {
            checks.push(classes.now(classes.formulas.operands(goal)[0])?);
        }
        checks.retain(|&check| check != Class::TRUE);
        let queue = checks.into_iter().rfold(EMPTY, |rest, first| self.queues.number(Some((first, rest))));
        self.checks.insert(class, queue);
        Ok(queue)
    }
}

/// The co-safety part of a recurrence formula.
fn open_promises(formulas: &Formulas, formula: Id) -> Rewrite {
    match formulas.op(formula) {
        _ if formulas.is(formula).co_safety => Rewrite::Keep,
        Op::G if formulas.is(formula).suspended => Rewrite::Operand,
        op if op.is_nu() => Rewrite::Constant(true),
        op => Rewrite::Operator(op),
    }
}

/// Diagrams over the propositions that say what each label leaves of something.
struct Edges {
    diagrams: Diagrams,
    /// With remainders for leaves.
    of_class: Memo<Class>,
    /// With queues for leaves.
    of_queue: Memo<Queue>,
}

impl Edges {
    fn state(&mut self, space: &mut StateSpace, meaning: Meaning, number: usize) -> Bounded<State> {
        match meaning {
            Meaning::Sink => Ok(State::sink(number)),
            Meaning::Waiting(class) => {
                let after = self.of_class(space, class)?;
                let enter = &mut |remainder, _| space.enter(space.remainders.values[remainder]);
                let edges = self.diagrams.zip([after; 2], &mut memo(), enter)?;
                let guesses = guesses(&mut space.classes, class, space.limits.guesses)?;
                let jumps = guesses.into_iter().map(|guess| space.enter(guess)).collect::<Bounded<_>>()?;
                Ok(State { accepting: false, edges, jumps })
            }
            Meaning::Checking(class, queue) => {
                let due = if queue == EMPTY { space.checks(class)? } else { queue };
                let after = [self.of_class(space, class)?, self.of_queue(space, due)?];
                let carry_on =
                    &mut |remainder, queue| space.carry_on(space.remainders.values[remainder], queue);
                let edges = self.diagrams.zip(after, &mut memo(), carry_on)?;
                Ok(State { accepting: queue == EMPTY, edges, jumps: Vec::new() })
            }
        }
    }

    fn of_class(&mut self, space: &mut StateSpace, class: Class) -> Bounded<Diagram> {
        if let Some(&known) = self.of_class.get(&class) {
            return Ok(known);
        }
        self.diagrams.budget.spend(1)?;
        let variable = space.classes.diagrams.top(class);
        let after = if (variable as usize) < Label::CAPACITY {
            let [low, high] = space.classes.diagrams.split(class, variable);
            let children = [self.of_class(space, low)?, self.of_class(space, high)?];
            self.diagrams.node(variable, children)
        } else {
            Diagram::leaf(space.remainders.number(space.classes.advance(class)?))
        };
        self.of_class.insert(class, after);
        Ok(after)
    }

    /// A label that finishes the first class is read by the next one too.
    fn of_queue(&mut self, space: &mut StateSpace, queue: Queue) -> Bounded<Diagram> {
        let Some((first, rest)) = space.queues.values[queue] else { return Ok(Diagram::leaf(EMPTY)) };
        if let Some(&known) = self.of_queue.get(&queue) {
            return Ok(known);
        }
        let pair = [self.of_class(space, first)?, self.of_queue(space, rest)?];
        let after = self.diagrams.zip(pair, &mut memo(), &mut |first, rest_after| {
            Ok(match space.remainders.values[first] {
                Class::TRUE => rest_after,
                unfinished => space.queues.number(Some((unfinished, rest))),
            })
        })?;
        self.of_queue.insert(queue, after);
        Ok(after)
    }
}
