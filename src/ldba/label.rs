use serde::{Deserialize, Serialize};

/// The propositions that hold in a state, by their place in the list of names.
///
/// ```
/// use tiloil::Label;
///
/// // For the names ["desk", "door", "stairs"]: at the door, and nowhere else.
/// let label = Label::from([false, true, false]);
/// assert!(label.holds(1) && !label.holds(2));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Label(u64);

impl Label {
    /// The most propositions that a label can speak of.
    pub const CAPACITY: usize = 64;

    /// The label in which nothing holds.
    pub const EMPTY: Self = Self(0);

    /// The label in which proposition `i` holds when bit `i` is set.
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// Bit `i` is set when proposition `i` holds.
    pub const fn bits(self) -> u64 {
        self.0
    }

    /// Whether the proposition at this place in the list of names holds.
    pub const fn holds(self, proposition: usize) -> bool {
        proposition < Self::CAPACITY && self.0 >> proposition & 1 == 1
    }
}

/// One truth value per proposition, in the order of their names.
impl FromIterator<bool> for Label {
    fn from_iter<I: IntoIterator<Item = bool>>(truths: I) -> Self {
        let places = (0..Self::CAPACITY).zip(truths);
        Self(places.map(|(place, holds)| u64::from(holds) << place).sum())
    }
}

impl<const N: usize> From<[bool; N]> for Label {
    fn from(truths: [bool; N]) -> Self {
        truths.into_iter().collect()
    }
}
