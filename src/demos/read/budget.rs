use super::FileError;

/// The most numbers read from one file.
const MOST_NUMBERS: u64 = 200_000_000;
/// Any file may hold this many, however well they compress.
const ALWAYS_ALLOWED: u64 = 16_000_000;
/// Recorded states come nowhere near this, and a zip bomb goes far beyond it.
const NUMBERS_PER_BYTE: u64 = 32;

/// How many numbers a binary file may still claim. Readers spend before they allocate.
#[derive(Clone, Debug)]
pub(super) struct Budget {
    limit: u64,
    spent: u64,
}

impl Budget {
    pub fn for_file(bytes: u64) -> Self {
        Self { limit: bytes.saturating_mul(NUMBERS_PER_BYTE).clamp(ALWAYS_ALLOWED, MOST_NUMBERS), spent: 0 }
    }

    /// Pays for an array, and returns how many numbers it has.
    pub fn spend(&mut self, shape: &[u64]) -> Result<usize, FileError> {
        // An array with no numbers can still claim any number of rows.
        let cost = shape.iter().fold(1, |cost: u64, &size| cost.saturating_mul(size.max(1)));
        self.spent = self.spent.saturating_add(cost);
        if self.spent > self.limit {
            return Err(FileError::TooLarge { limit: self.limit, unit: "numbers" });
        }
        Ok(shape.iter().product::<u64>() as usize)
    }
}
