//! The serialised form of an [`Ldba`]. Saved policies hold it, so its fields never change.

use serde::{Deserialize, Serialize};

use super::{
    Ldba, LdbaError,
    automaton::MAX_BRANCHES,
    diagram::{Diagram, Diagrams, Root},
    draft::{Draft, State},
    limits::Budget,
    names,
};

#[derive(Serialize, Deserialize)]
pub(super) struct Stored {
    /// What the bits of a label stand for.
    propositions: Vec<String>,
    /// The propositions that matter, in the order in which branches test them.
    tested: Vec<String>,
    branches: Vec<Branch>,
    states: Vec<StoredState>,
}

#[derive(Serialize, Deserialize)]
struct Branch {
    /// A place in `tested`.
    test: u32,
    if_false: Target,
    if_true: Target,
}

#[derive(Serialize, Deserialize)]
struct StoredState {
    accepting: bool,
    next: Target,
    jumps: Vec<usize>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Target {
    State(usize),
    /// From a branch, always an earlier one with a later test.
    Branch(usize),
}

impl From<Diagram> for Target {
    fn from(diagram: Diagram) -> Self {
        match diagram.root() {
            Root::Leaf(state) => Self::State(state),
            Root::Node(index) => Self::Branch(index),
        }
    }
}

impl From<Ldba> for Stored {
    fn from(ldba: Ldba) -> Self {
        let branches = ldba.nodes.iter().map(|node| {
            let [if_false, if_true] = node.children.map(Target::from);
            Branch { test: node.variable, if_false, if_true }
        });
        let store = |State { accepting, edges, jumps }| StoredState { accepting, next: edges.into(), jumps };
        Self {
            tested: ldba.tested.iter().map(|&place| ldba.propositions[place].clone()).collect(),
            propositions: ldba.propositions,
            branches: branches.collect(),
            states: ldba.states.into_iter().map(store).collect(),
        }
    }
}

impl TryFrom<Stored> for Ldba {
    type Error = LdbaError;

    fn try_from(stored: Stored) -> Result<Self, LdbaError> {
        let tested = names::checked(&stored.tested)?;
        let missing = |kind: &str, index: usize| LdbaError::Damaged(format!("{kind} {index} is missing"));
        let count = stored.states.len();
        let state = |state: usize| if state < count { Ok(state) } else { Err(missing("state", state)) };
        let resolve = |target: Target, branches: &[Diagram]| match target {
            Target::State(target) => state(target).map(Diagram::leaf),
            Target::Branch(index) => branches.get(index).copied().ok_or_else(|| missing("branch", index)),
        };
        state(0)?;

        let (mut diagrams, mut branches) = (Diagrams::new(&Budget::new(MAX_BRANCHES)), Vec::new());
        for Branch { test, if_false, if_true } in stored.branches {
            let children = [resolve(if_false, &branches)?, resolve(if_true, &branches)?];
            if test as usize >= tested.len() || children.iter().any(|&child| diagrams.top(child) <= test) {
                return Err(LdbaError::Damaged(format!(
                    "branch {} has its test out of order",
                    branches.len()
                )));
            }
            branches.push(diagrams.node(test, children));
        }
        let restore = |StoredState { accepting, next, jumps }| {
            let jumps = jumps.into_iter().map(state).collect::<Result<_, _>>()?;
            Ok(State { accepting, edges: resolve(next, &branches)?, jumps })
        };
        let states = stored.states.into_iter().map(restore).collect::<Result<_, LdbaError>>()?;
        Self::new(Draft { diagrams, states }, tested)?.with_propositions(&stored.propositions)
    }
}
