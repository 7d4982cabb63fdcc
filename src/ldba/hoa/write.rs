//! An automaton as HOA text.

use super::header::JUMPS;
use crate::ldba::{
    Ldba,
    diagram::{Diagram, Diagrams, Memo, Root},
    guard::write_terms,
    limits::Budget,
    names::quoted,
};

impl Ldba {
    /// The automaton in HOA, with state-based Büchi acceptance and the sink.
    ///
    /// HOA has no jumps, so a state also gets a copy of the edges of its jump targets, which gives the
    /// same language. A header that other tools skip lets [`Self::from_hoa`] restore the jumps.
    pub fn to_hoa(&self) -> String {
        let states = 0..self.state_count();
        let mut aliases = Diagrams::new(&Budget::new(usize::MAX));
        let edges: Vec<_> = states.clone().map(|state| self.hoa_edges(state, &mut aliases)).collect();
        let names: String = self.propositions.iter().map(|name| format!(" {}", quoted(name))).collect();
        let mut text = format!(
            "HOA: v1\ntool: \"tiloil\"\nStates: {}\nStart: 0\nAP: {}{names}\nacc-name: Buchi\n\
             Acceptance: 1 Inf(0)\nproperties: trans-labels explicit-labels state-acc complete",
            states.len(),
            self.propositions.len(),
        );
        if self.has_jumps() {
            let pairs = |from: usize| self.jumps(from).iter().map(move |to| format!(" {from} {to}"));
            text += &format!("\n{JUMPS}:{}\n", states.clone().flat_map(pairs).collect::<String>());
        } else {
            text += " deterministic\n";
        }
        for (index, node) in aliases.nodes().iter().enumerate() {
            let (test, [low, high]) = (self.tested[node.variable as usize], node.children.map(alias));
            text += &format!("Alias: @{index} {test}&{high} | !{test}&{low}\n");
        }
        text += "--BODY--\n";
        for state in states {
            let marks = if self.is_accepting(state) { " {0}" } else { "" };
            text += &format!("State: {state} {}{marks}\n", quoted(&self.describe(state)));
            text.extend([state].iter().chain(self.jumps(state)).map(|&source| edges[source].as_str()));
        }
        text + "--END--\n"
    }

    /// A guard without a short sum of products is written as its diagram, an alias for each node.
    fn hoa_edges(&self, state: usize, aliases: &mut Diagrams) -> String {
        let line = |target: usize| {
            let label = match self.cover(state, |other| other == target, |_| false) {
                Some(terms) => write_terms(&terms, "t", "&", |place| place.to_string()),
                None => {
                    let truth = &mut |other| Ok((other == target).into());
                    let guard =
                        aliases.import(&self.nodes, self.states[state].edges, &mut Memo::default(), truth);
                    alias(guard.expect("the budget has no limit"))
                }
            };
            format!("[{label}] {target}\n")
        };
        self.successors(state).map(line).collect()
    }
}

fn alias(guard: Diagram) -> String {
    match guard.root() {
        Root::Leaf(0) => "f".to_owned(),
        Root::Leaf(_) => "t".to_owned(),
        Root::Node(index) => format!("@{index}"),
    }
}
