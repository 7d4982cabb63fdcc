//! The automaton as a diagram for people, and that diagram in Graphviz's language.

use super::{Ldba, names::quoted};

/// The longest text on an arrow, in characters.
const MAX_CAPTION: usize = 120;

pub(super) struct Arrow {
    pub from: usize,
    pub to: usize,
    /// `None` for a jump.
    pub guard: Option<String>,
}

impl Arrow {
    pub fn caption(&self) -> &str {
        self.guard.as_deref().unwrap_or("ε")
    }
}

impl Ldba {
    /// The automaton in Graphviz's DOT language.
    ///
    /// Each state shows its number and its [`Stage`](super::Stage). Accepting states have two circles
    /// and jumps are dashed. The sink is left out: a label that fits no arrow leads there.
    pub fn to_dot(&self) -> String {
        // Graphviz reads HTML entities even in plain strings.
        let string = |text: &str| quoted(&text.replace('&', "&amp;")).replace('\n', "\\n");
        let mut text =
            "digraph ldba {\n  rankdir=LR\n  node [shape=circle]\n  start [shape=point]\n  start -> 0\n"
                .to_owned();
        for state in self.drawn_states() {
            let shape = if self.is_accepting(state) { ", shape=doublecircle" } else { "" };
            text += &format!("  {state} [label={}{shape}]\n", string(&self.caption(state)));
        }
        for arrow in self.arrows() {
            let style = if arrow.guard.is_none() { ", style=dashed" } else { "" };
            text += &format!("  {} -> {} [label={}{style}]\n", arrow.from, arrow.to, string(arrow.caption()));
        }
        text + "}\n"
    }

    /// All but the sink, unless that is all there is.
    pub(super) fn drawn_states(&self) -> impl Iterator<Item = usize> {
        (0..self.state_count()).filter(|&state| state == 0 || !self.is_sink(state))
    }

    pub(super) fn caption(&self, state: usize) -> String {
        if self.is_sink(state) { "sink".to_owned() } else { format!("{state}\n{}", self.stage(state)) }
    }

    pub(super) fn arrows(&self) -> impl Iterator<Item = Arrow> {
        self.drawn_states().flat_map(move |from| {
            let edges = self.successors(from).filter(|&to| !self.is_sink(to));
            let jumps = self.jumps(from).iter().map(move |&to| Arrow { from, to, guard: None });
            edges.map(move |to| Arrow { from, to, guard: Some(self.guard_caption(from, to)) }).chain(jumps)
        })
    }

    /// One line per term.
    fn guard_caption(&self, from: usize, to: usize) -> String {
        let Some(terms) = self.cover(from, |other| other == to, |_| false) else { return "…".to_owned() };
        // A name may hold characters that have no glyph, or that XML forbids.
        let visible = |letter: char| {
            if letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}') { '\u{fffd}' } else { letter }
        };
        let lines: Vec<String> =
            terms.chunks(1).map(|term| self.spell(term).chars().map(visible).collect()).collect();
        let caption = lines.join(" |\n");
        match caption.char_indices().nth(MAX_CAPTION) {
            Some((end, _)) => format!("{}…", &caption[..end]),
            None => caption,
        }
    }
}
