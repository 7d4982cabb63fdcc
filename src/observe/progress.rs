use std::io::{self, Write};
use std::ops::ControlFlow;
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use crate::agent::{Event, Observer, ObserverError, TiLoIL};

/// Where no bar can be drawn, a whole run prints this many lines.
const PLAIN_LINES: u64 = 5;

/// Shows the stage reached, the latest score and the time left, on standard error.
///
/// A terminal gets a bar. A file or a pipe gets a line for each fifth of the run.
#[derive(Default)]
pub struct Progress {
    shown: Option<Shown>,
}

struct Shown {
    bar: ProgressBar,
    /// The steps and seconds from which speed is measured.
    start: (u64, f64),
    last_stage: usize,
    lines: u64,
}

impl Progress {
    /// It shows nothing until the first episode has ended.
    pub fn new() -> Self {
        Self::default()
    }
}

impl Observer for Progress {
    fn observe(&mut self, event: Event<'_>, agent: &TiLoIL) -> Result<ControlFlow<()>, ObserverError> {
        match (event, &self.shown) {
            (Event::EpisodeEnded, _) => self.shown.get_or_insert_with(|| Shown::new(agent)).update(agent),
            (Event::Stopped, Some(shown)) => {
                shown.bar.set_message(format!("{}, judging", shown.state(agent)));
                shown.bar.force_draw();
            }
            (Event::Finished(_), Some(shown)) => {
                shown.bar.abandon_with_message(shown.state(agent));
                if !shown.bar.is_hidden() {
                    // The bar leaves the cursor at the end of its line.
                    say("");
                }
                self.shown = None;
            }
            _ => {}
        }
        Ok(ControlFlow::Continue(()))
    }
}

impl Shown {
    fn new(agent: &TiLoIL) -> Self {
        let style = ProgressStyle::with_template("{bar:16} {pos}/{len} {wide_msg}");
        let ldba = agent.product().ldba();
        Self {
            bar: ProgressBar::new(agent.budget()).with_style(style.expect("the template is valid")),
            start: (agent.steps(), agent.seconds()),
            last_stage: (0..ldba.state_count()).map(|state| ldba.stage(state).total).max().unwrap_or(1),
            lines: lines_due(agent),
        }
    }

    fn update(&mut self, agent: &TiLoIL) {
        if !self.bar.is_hidden() {
            self.bar.set_message(self.state(agent));
            self.bar.set_position(agent.steps().min(agent.budget()));
        } else if lines_due(agent) > self.lines {
            self.lines = lines_due(agent);
            say(&format!("step {}/{}: {}", agent.steps(), agent.budget(), self.state(agent)));
        }
    }

    fn state(&self, agent: &TiLoIL) -> String {
        let mut text = format!("stage {}/{}", agent.furthest_stage(), self.last_stage);
        if let Some(point) = agent.curve().last() {
            text += &format!(", {:.1} visits, {:.0}% violate", point.visits, 100.0 * point.violation_rate);
        }
        if let Some(left) = self.time_left(agent) {
            text += &format!(", {:#} left", HumanDuration(left));
        }
        text
    }

    fn time_left(&self, agent: &TiLoIL) -> Option<Duration> {
        let steps_left = agent.budget().checked_sub(agent.steps()).filter(|&steps| steps > 0)?;
        let seconds_per_step = (agent.seconds() - self.start.1) / (agent.steps() - self.start.0) as f64;
        Duration::try_from_secs_f64(seconds_per_step * steps_left as f64).ok()
    }
}

fn lines_due(agent: &TiLoIL) -> u64 {
    PLAIN_LINES * agent.steps().min(agent.budget()) / agent.budget()
}

/// A reader that has gone away is no reason to stop training.
fn say(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}
