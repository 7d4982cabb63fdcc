//! The Hanoi Omega-Automata format, version 1, which Spot, Owl and Rabinizer read and write.

mod body;
mod convert;
mod error;
mod header;
mod labels;
mod lexer;
mod write;

use std::{fs::File, io::Read, path::Path};

pub use error::HoaError;

use super::{Ldba, LimitExceeded, Limits, limits::Budget};

const MAX_BYTES: usize = 32 << 20;

impl Ldba {
    /// Reads a Büchi or generalised Büchi automaton that is deterministic or limit-deterministic.
    ///
    /// Its propositions are the file's; bind it to an environment's with [`Self::with_propositions`].
    /// Nondeterministic choices become jumps, and equivalent states are merged.
    ///
    /// # Errors
    /// If the text is not HOA, holds another kind of automaton or passes the default [`Limits`].
    pub fn from_hoa(text: &str) -> Result<Self, HoaError> {
        Self::from_hoa_within(text, Limits::default())
    }

    /// [`Self::from_hoa`] with other limits.
    ///
    /// # Errors
    /// As for [`Self::from_hoa`].
    pub fn from_hoa_within(text: &str, limits: Limits) -> Result<Self, HoaError> {
        check_size(text.len())?;
        let mut lexer = lexer::Lexer::new(text)?;
        let mut labels = labels::Labels::new(&Budget::new(limits.steps));
        let header = header::read(&mut lexer, &mut labels)?;
        let body = body::read(&mut lexer, &mut labels, &header, limits.states)?;
        let (diagrams, tested) = labels.finish(&header.propositions);
        let draft = convert::draft(body, diagrams, header.conjuncts.len(), limits.states)?;
        Ok(Self::new(draft, tested)?.with_propositions(&header.propositions)?)
    }

    /// [`Self::from_hoa`] on a file in UTF-8.
    ///
    /// # Errors
    /// [`HoaError::File`], which holds the path and the cause.
    pub fn read_hoa(path: impl AsRef<Path>) -> Result<Self, HoaError> {
        let read = |path: &Path| {
            let mut bytes = Vec::new();
            let file = File::open(path).map_err(HoaError::Io)?;
            file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(HoaError::Io)?;
            check_size(bytes.len())?;
            Self::from_hoa(str::from_utf8(&bytes).map_err(HoaError::Encoding)?)
        };
        let path = path.as_ref();
        read(path).map_err(|cause| HoaError::File { path: path.to_owned(), cause: Box::new(cause) })
    }
}

fn check_size(bytes: usize) -> Result<(), LimitExceeded> {
    if bytes > MAX_BYTES { Err(LimitExceeded::Size(MAX_BYTES, "bytes")) } else { Ok(()) }
}
