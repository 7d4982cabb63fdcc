use std::io::{self, BufWriter, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

use super::{DemoError, Demonstrations};

impl Demonstrations {
    /// Writes one table with the columns `episode`, `step`, `state_0`, `state_1` and so on.
    ///
    /// [`read`](Self::read) gives back the same bits. The file is replaced whole or not at all.
    pub fn write_csv(&self, path: impl AsRef<Path>) -> Result<(), DemoError> {
        let path = path.as_ref();
        self.replace(path).map_err(|cause| DemoError::Write { path: path.to_owned(), cause })
    }

    fn replace(&self, path: &Path) -> io::Result<()> {
        let width = self.width().ok_or_else(|| io::Error::other("there are no demonstrations"))?;
        let mut out = BufWriter::new(AtomicWriteFile::open(path)?);
        write!(out, "episode,step")?;
        (0..width).try_for_each(|element| write!(out, ",state_{element}"))?;
        for (episode, states) in self.episodes.iter().enumerate() {
            for (step, state) in states.states().enumerate() {
                write!(out, "\n{episode},{step}")?;
                state.iter().try_for_each(|&number| write!(out, ",{}", spell(number)))?;
            }
        }
        writeln!(out)?;
        out.into_inner()?.commit()
    }
}

/// Readers, ours and NumPy's, round text to `f64` and then to `f32`. In rare cases the shortest
/// spelling does not survive both roundings.
fn spell(number: f32) -> String {
    let shortest = format!("{number:?}");
    let survives = shortest.parse().is_ok_and(|wide: f64| wide as f32 == number);
    if survives { shortest } else { format!("{:?}", f64::from(number)) }
}
