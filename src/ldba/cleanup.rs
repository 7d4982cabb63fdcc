//! Makes an automaton small without changing its language.
//!
//! Every step also keeps it good for MDPs: a choice that is taken away is matched by one that stays
//! or that can be made later. States are not merged merely for having the same language, since the
//! stages of a cyclic task all do.

use super::{
    diagram::memo,
    draft::{Draft, State},
    graph::Graph,
    limits::{Bounded, Budget},
    numbering::Numbering,
};

/// The steps that one automaton may spend on comparing languages, which only saves states.
const COMPARISON_STEPS: usize = 500_000;

/// Whether a jump that is not taken can always be made up for by a later one.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Jumps {
    CanWait,
    AsGiven,
}

/// The cleaned automaton, numbered breadth first with the sink last.
pub(crate) fn clean(draft: Draft, jumps: Jumps) -> Bounded<Draft> {
    let size = |draft: &Draft| (draft.states.len(), draft.states.iter().map(|state| state.jumps.len()).sum());
    let comparisons = Budget::new(COMPARISON_STEPS);
    let mut draft = pruned(draft)?;
    loop {
        let before: (usize, usize) = size(&draft);
        settle_acceptance(&mut draft)?;
        draft = merge_bisimilar(&draft)?;
        let on_cycle = draft.graph()?.on_cycle();
        if jumps == Jumps::CanWait {
            let transient = draft.states.iter_mut().zip(&on_cycle).filter(|(_, on_cycle)| !**on_cycle);
            transient.for_each(|(state, _)| state.jumps.clear());
        }
        draft = merge_transient(&draft, &on_cycle)?;
        draft = pruned(drop_needless_choices(draft, &comparisons)?)?;
        if size(&draft) == before {
            return Ok(draft);
        }
    }
}

/// Sends the states that accept nothing to one sink, drops unreachable ones and numbers the rest.
fn pruned(mut draft: Draft) -> Bounded<Draft> {
    let mut graph = draft.graph()?;
    graph.0.iter_mut().for_each(|targets| targets.sort_unstable());
    let live = graph.live(|state| draft.states[state].accepting);
    draft.states.iter_mut().for_each(|state| state.jumps.retain(|&target| live[target]));
    let order = graph.filtered(|_, to| live[to]).breadth_first(live[0].then_some(0));
    let sink = order.len();
    let mut target = vec![sink; live.len()];
    order.iter().enumerate().for_each(|(new, &(old, _))| target[old] = new);

    let mut pruned = draft.rebuilt(order.iter().map(|&(old, _)| old), &target)?;
    if sink == 0 || pruned.letter_graph()?.0.iter().any(|successors| successors.contains(&sink)) {
        pruned.states.push(State::sink(sink));
    }
    Ok(pruned)
}

/// Fixes acceptance where the language leaves it free, so that more states become bisimilar.
fn settle_acceptance(draft: &mut Draft) -> Bounded<()> {
    let graph = draft.graph()?;
    let avoids_acceptance = graph.filtered(|from, _| !draft.states[from].accepting).on_cycle();
    let mut accepting = vec![false; draft.states.len()];
    for members in graph.cyclic_components() {
        let always = !members.iter().any(|&state| avoids_acceptance[state]);
        members.iter().for_each(|&state| accepting[state] = always || draft.states[state].accepting);
    }
    draft.states.iter_mut().zip(accepting).for_each(|(state, accepting)| state.accepting = accepting);
    Ok(())
}

fn merge_bisimilar(draft: &Draft) -> Bounded<Draft> {
    let mut block = vec![0; draft.states.len()];
    let mut count = 0;
    loop {
        let mut signatures = Numbering::default();
        let seen_by_block = draft.rebuilt(0..block.len(), &block)?;
        for (block, state) in block.iter_mut().zip(seen_by_block.states) {
            *block = signatures.number((*block, state.accepting, state.edges, state.jumps));
        }
        if std::mem::replace(&mut count, signatures.values.len()) == count {
            return merged(draft, &first_of_each(&block));
        }
    }
}

/// For each state, the lowest one in its group. Groups are numbered as they first turn up.
pub(super) fn first_of_each(groups: &[usize]) -> Vec<usize> {
    let mut firsts = Vec::new();
    let first = |(state, &group): (usize, &usize)| {
        if group == firsts.len() {
            firsts.push(state);
        }
        firsts[group]
    };
    groups.iter().enumerate().map(first).collect()
}

/// For each state, a number that it shares with those that have the same edges and jumps.
pub(super) fn behaviours(states: &[State]) -> Vec<usize> {
    let mut behaviours = Numbering::default();
    states.iter().map(|state| behaviours.number((state.edges, &state.jumps))).collect()
}

/// A state that is passed at most once can be any other that behaves the same, accepting or not.
fn merge_transient(draft: &Draft, on_cycle: &[bool]) -> Bounded<Draft> {
    let behaviours = behaviours(&draft.states);
    let mut stand_in = vec![None::<usize>; behaviours.len()];
    for state in (0..behaviours.len()).filter(|&state| on_cycle[state]) {
        let chosen = &mut stand_in[behaviours[state]];
        if chosen.is_none_or(|chosen| draft.states[chosen].accepting && !draft.states[state].accepting) {
            *chosen = Some(state);
        }
    }
    let replace = |state: usize| stand_in[behaviours[state]].filter(|_| !on_cycle[state]).unwrap_or(state);
    merged(draft, &(0..behaviours.len()).map(replace).collect::<Vec<_>>())
}

/// Replaces each state by `stand_in[state]`, which must stand for itself.
fn merged(draft: &Draft, stand_in: &[usize]) -> Bounded<Draft> {
    let mut kept = Numbering::default();
    let target: Vec<_> = stand_in.iter().map(|&state| kept.number(state)).collect();
    draft.rebuilt(kept.values, &target)
}

/// Drops each jump that another one covers, and a whole state if one of its jumps covers it.
fn drop_needless_choices(mut draft: Draft, budget: &Budget) -> Bounded<Draft> {
    if draft.states.iter().all(|state| state.jumps.is_empty()) {
        return Ok(draft);
    }
    let mut stand_in: Vec<_> = (0..draft.states.len()).collect();
    let mut scratch = draft.rebuilt(stand_in.iter().copied(), &stand_in)?;
    scratch.diagrams.budget = budget.clone();
    let mut covers = |large: usize, small: usize| includes(&mut scratch, large, small);
    // Once the budget is spent, the remaining choices simply stay.
    _ = draft.states.iter_mut().zip(&mut stand_in).try_for_each(|(state, stand_in)| -> Bounded<()> {
        for place in (0..state.jumps.len()).rev() {
            let target = state.jumps[place];
            for &other in &state.jumps {
                if other != target && covers(other, target)? {
                    state.jumps.remove(place);
                    break;
                }
            }
        }
        // A target that covers the state covers its other targets too, so it is the only one left.
        if let [target] = state.jumps[..]
            && covers(target, *stand_in)?
        {
            *stand_in = target;
        }
        Ok(())
    });
    merged(&draft, &stand_in)
}

/// Whether `large`, which reaches no jump, accepts every word that `small` does.
fn includes(draft: &mut Draft, large: usize, small: usize) -> Bounded<bool> {
    let Draft { diagrams, states } = draft;
    let (mut pairs, mut memo, mut product) = (Numbering::default(), memo(), Graph::default());
    pairs.number((large, small));
    while let Some(&(large, small)) = pairs.values.get(product.0.len()) {
        let edges = [states[large].edges, states[small].edges];
        let edges = diagrams.zip(edges, &mut memo, &mut |large, small| Ok(pairs.number((large, small))))?;
        let mut targets = diagrams.leaves(edges)?;
        diagrams.budget.spend(states[small].jumps.len())?;
        targets.extend(states[small].jumps.iter().map(|&target| pairs.number((large, target))));
        product.0.push(targets);
    }
    let rejected_for_ever = product.filtered(|from, _| !states[pairs.values[from].0].accepting).on_cycle();
    Ok(!pairs
        .values
        .iter()
        .zip(rejected_for_ever)
        .any(|(&(_, small), rejected)| rejected && states[small].accepting))
}
