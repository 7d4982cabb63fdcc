//! The condition of an edge, as a short sum of products.

use super::{
    Ldba,
    diagram::{Diagram, Diagrams, memo},
    limits::{Bounded, Budget},
    names,
};

/// The steps spent on one guard. Some, such as the parity of many propositions, have no short form.
const COVER_STEPS: usize = 20_000;

/// A conjunction of propositions, by their place in the list of names, with their values.
pub(super) type Term = Vec<(usize, bool)>;

impl Ldba {
    /// Terms that cover every label that leads from `state` to a `wanted` state, and no label but
    /// those and some that lead to a `harmless` one. `None` if that takes too many.
    pub(super) fn cover(
        &self,
        state: usize,
        wanted: impl Fn(usize) -> bool,
        harmless: impl Fn(usize) -> bool,
    ) -> Option<Vec<Term>> {
        let mut diagrams = Diagrams::new(&Budget::new(COVER_STEPS));
        let mut guard = |leads_there: &dyn Fn(usize) -> bool| {
            let truth = &mut |target| Ok(leads_there(target).into());
            diagrams.import(&self.nodes, self.states[state].edges, &mut memo(), truth).ok()
        };
        let (lower, upper) = (guard(&wanted)?, guard(&|target| wanted(target) || harmless(target))?);
        let mut terms = Vec::new();
        irredundant_cover(&mut diagrams, lower, upper, &mut Term::new(), &mut terms).ok()?;
        terms.iter_mut().flatten().for_each(|(variable, _)| *variable = self.tested[*variable]);
        Some(terms)
    }

    /// The terms in the syntax of formulas.
    pub(super) fn spell(&self, terms: &[Term]) -> String {
        let name = |place: usize| names::spelled(&self.propositions[place]);
        write_terms(terms, "true", " & ", name)
    }
}

/// Joins the terms with `|`. There must be at least one.
pub(super) fn write_terms(terms: &[Term], truth: &str, and: &str, name: impl Fn(usize) -> String) -> String {
    let literal =
        |&(place, value): &(usize, bool)| format!("{}{}", if value { "" } else { "!" }, name(place));
    let product = |term: &Term| match term[..] {
        [] => truth.to_owned(),
        _ => term.iter().map(literal).collect::<Vec<_>>().join(and),
    };
    terms.iter().map(product).collect::<Vec<_>>().join(" | ")
}

/// Minato and Morreale's algorithm: adds to `terms`, each extending `prefix`, a cover of a function
/// between `lower` and `upper`, and returns that function.
fn irredundant_cover(
    diagrams: &mut Diagrams,
    lower: Diagram,
    upper: Diagram,
    prefix: &mut Term,
    terms: &mut Vec<Term>,
) -> Bounded<Diagram> {
    if lower == Diagram::FALSE {
        return Ok(lower);
    }
    diagrams.budget.spend(1)?;
    if upper == Diagram::TRUE {
        diagrams.budget.spend(prefix.len())?;
        terms.push(prefix.clone());
        return Ok(upper);
    }
    let variable = diagrams.top(lower).min(diagrams.top(upper));
    let [lower, upper] = [lower, upper].map(|bound| diagrams.split(bound, variable));
    let (mut covered, mut left_over) = ([Diagram::FALSE; 2], Diagram::FALSE);
    for value in [1, 0] {
        let only_here = diagrams.and_not(lower[value], upper[1 - value])?;
        prefix.push((variable as usize, value == 1));
        covered[value] = irredundant_cover(diagrams, only_here, upper[value], prefix, terms)?;
        prefix.pop();
        let missed = diagrams.and_not(lower[value], covered[value])?;
        left_over = diagrams.or(left_over, missed)?;
    }
    let either_way = diagrams.and(upper[0], upper[1])?;
    let shared = irredundant_cover(diagrams, left_over, either_way, prefix, terms)?;
    let tested = diagrams.node(variable, covered);
    diagrams.or(tested, shared)
}
