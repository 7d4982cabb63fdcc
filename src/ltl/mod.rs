//! Formulas of linear temporal logic, and their translation to automata.
//!
//! ```
//! use tiloil::{Label, ltl};
//!
//! let ldba = ltl::translate("GF(desk & XF door) & G!stairs", &["desk", "door", "stairs"])?;
//! let at_desk = ldba.next(0, Label::from([true, false, false]));
//! assert_eq!(ldba.describe(at_desk), "waiting for door");
//! # Ok::<(), ltl::LtlError>(())
//! ```
//!
//! Any formula is taken, and the automaton is *good for MDPs*: a policy that also chooses the jumps
//! can be accepted as often as any policy can satisfy the formula.

mod classes;
mod error;
mod formula;
mod guesses;
mod lexer;
mod normal;
mod parser;
mod rewrite;
mod translation;

pub use error::LtlError;
pub use formula::{Binary, Formula, Unary};

use crate::ldba::{Ldba, Limits, names};

/// The automaton of a formula, reading labels over exactly these `propositions`.
///
/// # Errors
/// If the text is not a formula over these names, or passes the default [`Limits`]. An unsatisfiable
/// formula is not an error; see [`Ldba::is_unsatisfiable`].
pub fn translate(text: &str, propositions: &[impl AsRef<str>]) -> Result<Ldba, LtlError> {
    Translator::new().with_propositions(propositions).translate(text)
}

/// A translation without a list of names, or with other [`Limits`].
///
/// ```
/// use tiloil::{ldba::Limits, ltl::Translator};
///
/// let limits = Limits { states: 100, ..Limits::default() };
/// let ldba = Translator::new().with_limits(limits).translate("FG y & G!b")?;
/// assert_eq!(ldba.propositions(), ["y", "b"]);
/// # Ok::<(), tiloil::ltl::LtlError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Translator {
    propositions: Option<Vec<String>>,
    limits: Limits,
}

impl Translator {
    /// A translator that takes the propositions from the formula, in the order of their first use.
    ///
    /// Without a list of names, leading `F`, `G` and `X` letters are always operators: `Goal` reads
    /// as `G oal`, and the name has to be written `"Goal"`.
    pub fn new() -> Self {
        Self::default()
    }

    /// Allows only these names, and makes automata read labels over them.
    pub fn with_propositions(self, propositions: &[impl AsRef<str>]) -> Self {
        Self {
            propositions: Some(propositions.iter().map(|name| name.as_ref().to_owned()).collect()),
            ..self
        }
    }

    /// Replaces the default limits.
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// The formula as it is understood. Printing it shows how the operators bind.
    ///
    /// # Errors
    /// If the text is not a formula, or uses an unknown name.
    pub fn parse(&self, text: &str) -> Result<Formula, LtlError> {
        self.parse_with_names(text).map(|(formula, _)| formula)
    }

    /// The automaton of a formula.
    ///
    /// # Errors
    /// As for [`Self::parse`], and if the work passes a limit.
    pub fn translate(&self, text: &str) -> Result<Ldba, LtlError> {
        let (formula, used) = self.parse_with_names(text)?;
        // Variables in the formula's own order keep the numbering independent of the list's order.
        let ldba = Ldba::new(translation::draft(&formula, &used, self.limits)?, used)?;
        match &self.propositions {
            Some(propositions) => Ok(ldba.with_propositions(propositions)?),
            None => Ok(ldba),
        }
    }

    fn parse_with_names(&self, text: &str) -> Result<(Formula, Vec<String>), LtlError> {
        let known = self.propositions.as_deref().map(names::checked).transpose().map_err(LtlError::Names)?;
        parser::parse(text, known.as_deref())
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/formulas.md")]
#[doc = include_str!("../../docs/automata.md")]
struct Manual;
