//! Sharing independent jobs among threads.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use rayon_core::{ThreadPool, ThreadPoolBuilder, Yield};

/// How long a thread without work stays awake. Waking one takes as long as a small job does.
const PATIENCE: Duration = Duration::from_micros(200);
/// After waiting for a helper that had no core, a thread works alone for this many times as long.
const BACK_OFF: u32 = 16;

thread_local! {
    /// The networks that one thread trains take turns, so they share helpers, which then stay awake.
    static HELPERS: RefCell<Option<Rc<ThreadPool>>> = const { RefCell::new(None) };
    /// The most threads that the job running on this thread may use for jobs of its own.
    static ALLOWANCE: Cell<usize> = const { Cell::new(usize::MAX) };
    static ALONE_UNTIL: Cell<Option<Instant>> = const { Cell::new(None) };
}

/// The calling thread, and perhaps some helpers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Team {
    threads: usize,
}

impl Team {
    /// The calling thread alone.
    pub const ALONE: Self = Self { threads: 1 };

    /// A team of at most `threads`, and no more than there are cores.
    pub fn new(threads: usize) -> Self {
        Self { threads: threads.clamp(1, thread::available_parallelism().map_or(1, usize::from)) }
    }

    /// Calls `work` on each job, in no fixed order, and returns when all are done.
    ///
    /// Calls may nest: jobs that run at once divide the threads among them.
    pub fn for_each<Jobs>(self, jobs: Jobs, work: impl Fn(Jobs::Item) + Sync)
    where
        Jobs: DoubleEndedIterator + ExactSizeIterator + Send,
    {
        let threads = self.threads.min(ALLOWANCE.get());
        let members = threads.min(jobs.len());
        if members < 2 || ALONE_UNTIL.get().is_some_and(|until| Instant::now() < until) {
            return jobs.for_each(work);
        }
        let jobs = Mutex::new(jobs);
        share(threads, members, &|is_helper| {
            // Taking from opposite ends tends to leave each job with the core that has it in cache.
            let take = if is_helper { Jobs::next_back } else { Jobs::next };
            std::iter::from_fn(|| take(&mut jobs.lock().unwrap_or_else(PoisonError::into_inner)))
                .for_each(&work);
        });
    }
}

/// Runs `work(false)` here and `work(true)` on `members - 1` helpers, if the system grants them.
fn share(threads: usize, members: usize, work: &(dyn Fn(bool) + Sync)) {
    let Some(pool) = helpers(threads - 1) else { return work(false) };
    let work_within_allowance = |is_helper| {
        let before = ALLOWANCE.replace(threads / members);
        work(is_helper);
        ALLOWANCE.set(before);
    };
    let busy = AtomicUsize::new(members - 1);
    let start = Instant::now();
    let worked = pool.in_place_scope(|scope| {
        for _ in 1..members {
            scope.spawn(|_| {
                work_within_allowance(true);
                rayon_core::spawn(|| stay_awake_until(|| rayon_core::yield_now() == Some(Yield::Executed)));
                busy.fetch_sub(1, Ordering::Relaxed);
            });
        }
        work_within_allowance(false);
        let worked = start.elapsed();
        stay_awake_until(|| busy.load(Ordering::Relaxed) == 0);
        worked
    });
    let waited = start.elapsed().saturating_sub(worked);
    if waited > worked + PATIENCE {
        ALONE_UNTIL.set(Some(Instant::now() + waited * BACK_OFF));
    }
}

fn helpers(count: usize) -> Option<Rc<ThreadPool>> {
    HELPERS.with_borrow_mut(|pool| {
        if pool.as_ref().is_none_or(|pool| pool.current_num_threads() < count) {
            *pool = ThreadPoolBuilder::new().num_threads(count).build().ok().map(Rc::new);
        }
        pool.clone()
    })
}

/// Polls for a short while, offering the core to any other thread that wants it.
fn stay_awake_until(done: impl Fn() -> bool) {
    let start = Instant::now();
    while !done() && start.elapsed() < PATIENCE {
        thread::yield_now();
    }
}
