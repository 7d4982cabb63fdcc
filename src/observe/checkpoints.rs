use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::agent::{Event, Observer, ObserverError, TiLoIL};

const SHORTEST_INTERVAL: Duration = Duration::from_secs(10);

/// Training goes on for this many times as long as the last save took.
const TRAINING_PER_SAVE: u32 = 50;

/// Saves the run now and then, and as soon as training stops.
///
/// Saves are 10 seconds apart, or further where that keeps them within 2% of the run's time.
pub struct Checkpoints {
    path: PathBuf,
    interval: Option<Duration>,
    last_save: Instant,
    last_cost: Duration,
}

impl Checkpoints {
    /// Each checkpoint replaces the file at `path`, whole or not at all.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), interval: None, last_save: Instant::now(), last_cost: Duration::ZERO }
    }

    /// Saves after this much training, whatever that costs. At zero, it saves after every episode.
    pub fn every(self, interval: Duration) -> Self {
        Self { interval: Some(interval), ..self }
    }

    fn interval(&self) -> Duration {
        self.interval.unwrap_or(SHORTEST_INTERVAL.max(TRAINING_PER_SAVE * self.last_cost))
    }
}

impl Observer for Checkpoints {
    fn observe(&mut self, event: Event<'_>, agent: &TiLoIL) -> Result<ControlFlow<()>, ObserverError> {
        let is_due = match event {
            Event::EpisodeEnded => self.last_save.elapsed() >= self.interval(),
            Event::Stopped => true,
            _ => false,
        };
        if is_due {
            let start = Instant::now();
            agent.save_checkpoint(&self.path)?;
            (self.last_save, self.last_cost) = (Instant::now(), start.elapsed());
        }
        Ok(ControlFlow::Continue(()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slow_saves_are_spaced_out_unless_an_interval_was_chosen() {
        let costing =
            |millis| Checkpoints { last_cost: Duration::from_millis(millis), ..Checkpoints::new("") };
        assert_eq!(costing(10).interval(), Duration::from_secs(10));
        assert_eq!(costing(2000).interval(), Duration::from_secs(100));
        assert_eq!(costing(2000).every(Duration::from_secs(1)).interval(), Duration::from_secs(1));
    }
}
