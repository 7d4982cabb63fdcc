//! A sweep's results as tables and curves.

mod curves;
mod results;
mod table;
mod tables;

use std::fmt::{self, Display, Formatter};
use std::fs;
use std::path::{Path, PathBuf};

use self::results::Results;
use self::table::Table;
use super::SweepError;
use crate::observe::file::{replace, unwritable};
use crate::observe::page::write_head;
use crate::plot::Picture;

const CURVES: &str = "The interquartile mean of the policy's visits during training, with its 95% interval.";

/// The tables and learning curves of a sweep, as far as it has come. It displays as Markdown tables.
pub struct Report {
    title: String,
    progress: Progress,
    /// The scores, the comparisons and the runs.
    tables: [Table; 3],
    charts: Vec<Picture>,
}

/// How far the sweep has come.
struct Progress {
    runs: usize,
    failed: usize,
    unfinished: usize,
}

impl Report {
    pub(super) const FILES: [&str; 6] =
        ["report.html", "report.md", "curves.svg", "scores.csv", "comparisons.csv", "runs.csv"];

    /// Works out the report of the sweep in `folder`. The same results give the same report.
    pub fn read(folder: impl AsRef<Path>) -> Result<Self, SweepError> {
        let results = Results::read(folder.as_ref())?;
        let whole = fs::canonicalize(folder).unwrap_or_default();
        Ok(Self {
            title: whole.file_name().map_or("Sweep".into(), |name| name.to_string_lossy().into_owned()),
            progress: results.progress(),
            tables: [tables::scores(&results), tables::comparisons(&results), tables::runs(&results)],
            charts: curves::charts(&results),
        })
    }

    /// Writes `report.html`, `report.md`, `curves.svg`, `scores.csv`, `comparisons.csv` and
    /// `runs.csv` into `folder`, and returns the path of the first.
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<PathBuf, SweepError> {
        let folder = folder.as_ref();
        fs::create_dir_all(folder).map_err(unwritable(folder))?;
        let grid = Picture::column(self.charts.chunks(2).map(|row| Picture::row(row.to_vec())));
        let pages = [
            fmt::from_fn(|f| self.write_html(f)).to_string(),
            fmt::from_fn(|f| self.write_markdown(f)).to_string(),
            grid.to_string(),
        ];
        let texts = pages.into_iter().chain(self.tables.iter().map(Table::csv));
        Self::FILES.iter().zip(texts).try_for_each(|(name, text)| replace(&folder.join(name), &text))?;
        Ok(folder.join(Self::FILES[0]))
    }

    /// The rows of the CSV files as objects, under `scores`, `comparisons` and `runs`.
    pub fn to_json(&self) -> serde_json::Value {
        let [scores, comparisons, runs] = self.tables.each_ref().map(Table::json);
        serde_json::json!({ "scores": scores, "comparisons": comparisons, "runs": runs })
    }

    fn write_html(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let [scores, comparisons, runs] = &self.tables;
        write_head(f, &self.title, include_str!("report.css"))?;
        let is_whole = self.progress.failed + self.progress.unfinished == 0;
        writeln!(f, "<p{}>{}</p>", if is_whole { "" } else { " class='verdict unreliable'" }, self.progress)?;
        scores.write_html(f)?;
        writeln!(f, "<h2>Learning</h2>\n<p>{CURVES}</p>\n<div class='charts'>")?;
        self.charts.iter().try_for_each(|chart| writeln!(f, "<figure>{chart}</figure>"))?;
        writeln!(f, "</div>")?;
        comparisons.write_html(f)?;
        runs.write_html(f)?;
        writeln!(f, "</body>\n</html>")
    }

    fn write_markdown(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "# {}\n\n{self}", table::markdown(&self.title))?;
        writeln!(f, "## Learning\n\n{CURVES}\n\n![Learning curves]({})", Self::FILES[2])?;
        self.tables[2].write_markdown(f)
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.progress)?;
        self.tables[..2].iter().try_for_each(|table| table.write_markdown(f))
    }
}

impl Display for Progress {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { runs, failed, unfinished } = *self;
        write!(f, "Complete runs: {} of {runs}.", runs - failed - unfinished)?;
        if failed > 0 {
            write!(f, " Failed, and counted as scoring 0: {failed}.")?;
        }
        if unfinished > 0 {
            write!(f, " Unfinished, and left out: {unfinished}.")?;
        }
        Ok(())
    }
}
