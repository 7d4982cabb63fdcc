use std::ops::ControlFlow;
use std::path::PathBuf;

use super::figures::FIGURES;
use super::journal::Journal;
use crate::agent::{CurvePoint, Event, Observer, ObserverError, TiLoIL};

/// Writes a row for each evaluation, as it happens. After a resume, it holds the whole run.
pub struct CsvLog(Journal);

impl CsvLog {
    /// A log that replaces the file at `path`.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self(Journal::new(path.into()))
    }
}

impl Observer for CsvLog {
    fn observe(&mut self, _: Event<'_>, agent: &TiLoIL) -> Result<ControlFlow<()>, ObserverError> {
        self.0.follow(agent.curve(), header, row)
    }
}

fn header() -> Vec<u8> {
    format!("step,seconds,{}\n", FIGURES.map(|figure| figure.name).join(",")).into()
}

fn row(point: &CurvePoint) -> Vec<u8> {
    let values = FIGURES.map(|figure| (figure.value)(point).to_string());
    format!("{},{:.3},{}\n", point.step, point.seconds, values.join(",")).into()
}
