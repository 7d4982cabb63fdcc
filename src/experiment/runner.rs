//! Working through a sweep on one machine.

use std::cmp::Reverse;
use std::fmt;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;

use serde::Serialize;

use super::folder::{self, Record};
use super::run::{End, Run, Stop};
use super::{Sweep, SweepError};

/// Takes a sweep's runs to their ends, in one folder.
///
/// It skips runs that are complete, resumes those that were cut, and tries failed ones again. The
/// scores depend on none of this, nor on the number of jobs.
pub struct Runner<'a> {
    pub(super) sweep: &'a Sweep,
    pub(super) folder: PathBuf,
    jobs: Option<NonZeroUsize>,
    stop: Stop,
}

/// How many runs ended in each way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// Complete now.
    pub finished: usize,
    /// Complete before.
    pub skipped: usize,
    /// Ended by an error.
    pub failed: usize,
    /// Stopped on request, or left to another process.
    pub unfinished: usize,
}

impl<'a> Runner<'a> {
    /// A runner that fills `folder`, with as many runs at once as the cores allow.
    pub fn new(sweep: &'a Sweep, folder: impl Into<PathBuf>) -> Self {
        Self { sweep, folder: folder.into(), jobs: None, stop: Arc::new(|| false) }
    }

    /// Sets how many runs train at once.
    pub fn with_jobs(self, jobs: NonZeroUsize) -> Self {
        Self { jobs: Some(jobs), ..self }
    }

    /// Once `stop` returns true, runs save a checkpoint after their episode and no others begin.
    pub fn with_stop(self, stop: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { stop: Arc::new(stop), ..self }
    }

    /// The copy of the sweep's file in the folder, which later edits of the original do not touch.
    pub fn sweep_file(&self) -> PathBuf {
        self.folder.join(folder::COPY)
    }

    /// Works through every run, and tells `watch` of each as it ends.
    ///
    /// # Errors
    /// Before any training, if the folder cannot be written or holds a run with other settings,
    /// formula, demonstrations or version of this crate. Adding and removing runs is no error.
    pub fn run(&self, watch: impl FnMut(&Run, &End)) -> Result<Tally, SweepError> {
        folder::prepare(&self.folder, self.sweep)?;
        Ok(self.work_through(self.sweep.runs().iter().collect(), watch))
    }

    /// [`run`](Self::run) for the runs of these names. It writes only in their folders.
    pub fn run_only(&self, names: &[String], watch: impl FnMut(&Run, &End)) -> Result<Tally, SweepError> {
        let find = |name: &String| {
            let run = self.sweep.runs().iter().find(|run| run.name() == name);
            let run = run.ok_or_else(|| SweepError::UnknownRun { name: name.clone() })?;
            Record::new(&self.folder, name).check(&run.definition()).map(|()| run)
        };
        Ok(self.work_through(names.iter().map(find).collect::<Result<_, _>>()?, watch))
    }

    pub(super) fn threads_per_run(&self) -> usize {
        self.sweep.runs().iter().map(|run| run.arm.config.threads).max().unwrap_or(1)
    }

    fn work_through(&self, mut runs: Vec<&Run>, mut watch: impl FnMut(&Run, &End)) -> Tally {
        // Long runs go first, so that no core idles long at the end. Among equals, every arm gets
        // its first seed before any gets its second, so that an early report is a fair one.
        runs.sort_by_key(|run| (Reverse(run.arm.config.steps), run.seed));
        let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let jobs = self.jobs.map_or(cores / self.threads_per_run(), NonZeroUsize::get).max(1);
        let (runs, next, mut tally) = (&runs, &AtomicUsize::new(0), Tally::default());
        thread::scope(|scope| {
            let (sender, ends) = mpsc::channel();
            for sender in vec![sender; jobs.min(runs.len())] {
                scope.spawn(move || {
                    while let Some(run) = runs.get(next.fetch_add(1, Ordering::Relaxed))
                        && sender.send((run, run.advance(&self.folder, &self.stop))).is_ok()
                    {
                    }
                });
            }
            for (run, end) in ends {
                *match end {
                    End::Finished { .. } => &mut tally.finished,
                    End::Skipped => &mut tally.skipped,
                    End::Failed(_) => &mut tally.failed,
                    End::Cut | End::Busy => &mut tally.unfinished,
                } += 1;
                watch(run, &end);
            }
        });
        tally
    }
}

impl Tally {
    /// Whether every run has its score.
    pub fn is_complete(&self) -> bool {
        self.failed + self.unfinished == 0
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { finished, skipped, failed, unfinished } = self;
        write!(
            f,
            "Runs: {finished} finished, {skipped} done before, {failed} failed, {unfinished} unfinished."
        )
    }
}
