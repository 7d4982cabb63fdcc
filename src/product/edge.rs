use crate::ldba::{Label, Ldba};

/// One step of the automaton, and what it means for the task.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    /// The state that read the label, after any jump.
    pub from: usize,
    /// The state after it.
    pub to: usize,
    /// Whether `from` is accepting.
    pub from_accepting: bool,
    /// What reaching `to` means.
    pub arrival: Arrival,
}

/// What a step means for the task.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrival {
    /// On the way to an accepting state.
    Ordinary,
    /// An accepting visit that holding still would not repeat, such as the end of a lap.
    Visit,
    /// An accepting visit that repeats while the label holds, such as resting in a goal.
    Stay,
    /// The formula holds, whatever follows.
    Satisfied,
    /// The formula fails, whatever follows.
    Violated,
}

impl Edge {
    /// Reads `label` in state `from`. If the environment `terminated`, the label repeats for ever.
    #[inline]
    pub fn new(ldba: &Ldba, from: usize, label: Label, terminated: bool) -> Self {
        let to = ldba.next(from, label);
        let arrival = if ldba.is_sink(to) || terminated && !ldba.accepts_forever(to, label) {
            Arrival::Violated
        } else if terminated || ldba.is_universal(to) {
            Arrival::Satisfied
        } else if !ldba.is_accepting(to) {
            Arrival::Ordinary
        } else if ldba.is_accepting(ldba.next(to, label)) {
            Arrival::Stay
        } else {
            Arrival::Visit
        };
        Self { from, to, from_accepting: ldba.is_accepting(from), arrival }
    }
}

impl Arrival {
    /// Whether the step counts as an accepting visit.
    pub fn is_accepting(self) -> bool {
        matches!(self, Self::Visit | Self::Stay | Self::Satisfied)
    }

    /// Whether the formula is decided, so that nothing after this step counts.
    pub fn is_final(self) -> bool {
        matches!(self, Self::Satisfied | Self::Violated)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The arrivals along a word over `a`, `b` and `z`; a final `!` terminates the environment.
    fn arrivals(formula: &str, word: &str) -> Vec<Arrival> {
        let ldba = crate::ltl::translate(formula, &["a", "b", "z"]).unwrap();
        let mut state = 0;
        let read = |letter: &str| {
            let label = Label::from(['a', 'b', 'z'].map(|name| letter.contains(name)));
            let edge = Edge::new(&ldba, state, label, letter.ends_with('!'));
            state = edge.to;
            edge.arrival
        };
        word.split(' ').map(read).collect()
    }

    #[test]
    fn a_lap_is_a_visit_and_resting_in_a_goal_is_a_stay() {
        use Arrival::*;
        assert_eq!(arrivals("GF(a & XF b) & G!z", "a b b z"), [Ordinary, Visit, Ordinary, Violated]);
        assert_eq!(arrivals("GF a & G!z", "- a a -"), [Ordinary, Stay, Stay, Ordinary]);
        assert_eq!(arrivals("F a & G!z", "a - z"), [Stay, Stay, Violated]);
        assert_eq!(arrivals("F a", "- a"), [Ordinary, Satisfied]);
    }

    #[test]
    fn the_last_label_of_a_terminated_episode_repeats() {
        assert_eq!(arrivals("FG a", "a!"), [Arrival::Satisfied]);
        assert_eq!(arrivals("GF(a & XF b)", "a b!")[1], Arrival::Violated);
    }
}
