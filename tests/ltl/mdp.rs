//! Good for MDPs: choosing the jumps loses a policy no probability of satisfying the formula.

use petgraph::{algo::tarjan_scc, graph::DiGraph};
use rand::RngExt;
use tiloil::{ldba::Ldba, ltl};

use crate::support::{hoa_path, random_formula, seeded, word};

/// Successors with their probabilities.
type Action = Vec<(usize, f64)>;

/// Each state's label, as in [`word`], and its actions. It starts in state 0.
type Mdp = [(&'static str, Vec<Action>)];

/// The actions of the product, whose state `s * n + b` pairs the MDP's `s` with the automaton's `b`.
fn product(mdp: &Mdp, ldba: &Ldba) -> (Vec<Vec<Action>>, usize) {
    let n = ldba.state_count();
    let enter = |s: usize, b: usize| s * n + ldba.next(b, word(ldba, mdp[s].0)[0]);
    let actions = |pair: usize| {
        let (s, b) = (pair / n, pair % n);
        let moves =
            mdp[s].1.iter().map(|action| action.iter().map(|&(next, p)| (enter(next, b), p)).collect());
        moves.chain(ldba.jumps(b).iter().map(|&target| vec![(s * n + target, 1.0)])).collect()
    };
    ((0..mdp.len() * n).map(actions).collect(), enter(0, 0))
}

/// For each state, whether it has an action that stays inside its maximal end component.
fn in_end_component(mut actions: Vec<Vec<Action>>) -> Vec<bool> {
    loop {
        let targets = |state: usize| actions[state].iter().flatten().map(move |&(next, _)| (state, next));
        let graph = DiGraph::<(), (), usize>::from_edges((0..actions.len()).flat_map(targets));
        let mut component = vec![0; actions.len()];
        for (number, members) in tarjan_scc(&graph).into_iter().enumerate() {
            members.into_iter().for_each(|state| component[state.index()] = number);
        }
        let before = actions.clone();
        for (state, actions) in actions.iter_mut().enumerate() {
            actions.retain(|action| action.iter().all(|&(next, _)| component[next] == component[state]));
        }
        if actions == before {
            return actions.iter().map(|actions| !actions.is_empty()).collect();
        }
    }
}

/// The greatest probability of reaching an accepting state that can be visited again and again.
fn best_probability(mdp: &Mdp, ldba: &Ldba) -> f64 {
    let (actions, start) = product(mdp, ldba);
    let wins =
        |(pair, recurs): (usize, bool)| f64::from(recurs && ldba.is_accepting(pair % ldba.state_count()));
    let mut values: Vec<_> = in_end_component(actions.clone()).into_iter().enumerate().map(wins).collect();
    loop {
        let mut gain = 0.0;
        for (pair, actions) in actions.iter().enumerate() {
            let expected = |action: &Action| action.iter().map(|&(next, p)| p * values[next]).sum();
            let best = actions.iter().map(expected).fold(values[pair], f64::max);
            gain += best - std::mem::replace(&mut values[pair], best);
        }
        if gain < 1e-12 {
            return values[start];
        }
    }
}

fn value(mdp: &Mdp, formula: &str) -> f64 {
    best_probability(mdp, &ltl::translate(formula, &["a", "b", "c"]).unwrap())
}

fn assert_values(mdp: &Mdp, expected: &[(&str, f64)]) {
    for &(formula, expected) in expected {
        assert!((value(mdp, formula) - expected).abs() < 1e-6, "{formula}: {}", value(mdp, formula));
    }
}

fn to(state: usize) -> Vec<Action> {
    vec![vec![(state, 1.0)]]
}

#[test]
fn coin_flips() {
    let flip = vec![vec![(0, 0.5), (1, 0.5)]];
    let mdp = [("a", flip.clone()), ("-", flip)];
    assert_values(
        &mdp,
        &[("GF a", 1.0), ("FG a", 0.0), ("X a", 0.5), ("GF(a <-> X a)", 1.0), ("FG a | GF!a", 1.0)],
    );
    let repaired = Ldba::read_hoa(hoa_path("early-guess")).unwrap();
    assert!((best_probability(&mdp, &repaired) - 1.0).abs() < 1e-6);

    // The same language with a jump that cannot wait, which shows that this test can fail.
    let guessing = Ldba::builder(&["a"]).edge(0, &[], 1).jump(1, 2).jump(1, 3).edge(2, &[("a", true)], 4);
    let guessing = guessing.edge(3, &[("a", false)], 4).edge(4, &[], 4).accepting(4).build().unwrap();
    assert!((best_probability(&mdp, &guessing) - 0.5).abs() < 1e-6);
}

#[test]
fn the_jump_can_wait_out_a_detour() {
    let mdp = [("a", vec![vec![(1, 0.5), (2, 0.5)]]), ("a", to(1)), ("-", to(1))];
    assert_values(&mdp, &[("FG a", 1.0), ("G a", 0.5)]);
}

#[test]
fn the_jump_can_wait_to_see_which_goal_lasts() {
    let mdp = [("a,b", vec![vec![(0, 0.5), (1, 0.25), (2, 0.25)]]), ("a", to(1)), ("b", to(2))];
    assert_values(&mdp, &[("FG a | FG b", 1.0), ("FG a", 0.5), ("FG a & FG b", 0.0)]);
}

#[test]
fn the_best_action_depends_on_the_formula() {
    let choice = vec![vec![(1, 0.3), (2, 0.7)], vec![(3, 0.6), (2, 0.4)]];
    let mdp = [("-", choice), ("a", to(1)), ("-", to(2)), ("a", to(4)), ("-", to(3))];
    assert_values(&mdp, &[("FG a", 0.3), ("GF a", 0.6), ("FG a | FG!a", 1.0)]);
}

/// Neither value can exceed the true probability, so they add up to 1 only if both are exact.
#[test]
fn on_a_markov_chain_a_formula_and_its_negation_add_up_to_one() {
    let (mut random, mut uncertain) = (seeded(9), 0);
    for _ in 0..1_000 {
        let state = |number: usize| {
            let label = ["-", "a", "b", "c", "a,b", "a,c", "b,c", "a,b,c"][random.random_range(0..8)];
            // States 2 to 5 form two separate closed parts, so that the long run is uncertain too.
            let range = [0..6, 0..6, 2..4, 2..4, 4..6, 4..6][number].clone();
            (label, vec![[0.25, 0.75].map(|p| (random.random_range(range.clone()), p)).to_vec()])
        };
        let chain: Vec<_> = (0..6).map(state).collect();
        let formula = random_formula(&mut random, 10);
        let (holds, fails) = (value(&chain, &formula), value(&chain, &format!("!{formula}")));
        assert!((holds + fails - 1.0).abs() < 1e-6, "{formula}: {holds} and {fails} on {chain:?}");
        uncertain += usize::from(holds.min(fails) > 0.01);
    }
    assert!(uncertain > 100, "only {uncertain} cases were uncertain");
}
