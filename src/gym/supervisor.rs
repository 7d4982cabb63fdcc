//! The child's life: started, timed, ended and reaped on one thread.
//!
//! A request only counts itself in and out, so the timeout costs a step nothing. When the time is
//! up the child is killed, which breaks the pipe that the caller is waiting on.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::process::{Child, Command, ExitStatus};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::{GymError, Python};

const TICK: Duration = Duration::from_millis(100);

/// The time that the child gets to leave by itself: to close its simulator, or to say where it hangs.
const GRACE: Duration = Duration::from_secs(3);

/// The status with which `lifeline.py` leaves when a request is overdue.
const OVERDUE: i32 = 124;

/// How many bytes of the child's output an error quotes.
const LAST_WORDS: usize = 4000;

pub(super) struct Supervisor {
    python: Python,
    /// Odd during a request.
    counter: Arc<AtomicU64>,
    /// Dropping the sender tells the thread to end the child.
    thread: Option<(Sender<()>, JoinHandle<io::Result<Exit>>)>,
    output: Output,
}

struct Exit {
    status: ExitStatus,
    was_overdue: bool,
}

impl Supervisor {
    pub(super) fn start(python: &Python, mut command: Command) -> io::Result<Self> {
        let (printed, errors) = io::pipe()?;
        if python.echoes {
            drop(errors);
        } else {
            command.stderr(errors);
        }
        // Ctrl-C goes to a whole group, and the parent needs the child to finish its episode.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);

        let output = Output::collect(printed)?;
        let counter = Arc::new(AtomicU64::new(0));
        let (release, released) = mpsc::channel();
        let (watched, limit) = (Arc::clone(&counter), python.timeout.saturating_add(GRACE));
        // On Linux the child dies with the thread that started it, so that has to be this one.
        let thread = thread::Builder::new().spawn(move || {
            let child = command.spawn();
            // It holds the child's ends of the pipes, which must close when the child does.
            drop(command);
            let child = child?;
            end(child, becomes_overdue(&watched, limit, &released))
        })?;
        Ok(Self { python: python.clone(), counter, thread: Some((release, thread)), output })
    }

    /// Runs `request`, and kills the child if that takes too long.
    pub(super) fn timed<T>(&self, request: impl FnOnce() -> T) -> T {
        self.counter.fetch_add(1, Ordering::Relaxed);
        let answer = request();
        self.counter.fetch_add(1, Ordering::Relaxed);
        answer
    }

    /// Reaps a child that stopped answering, and says what became of it.
    pub(super) fn post_mortem(&mut self) -> GymError {
        match self.finish() {
            Some(Ok(Exit { was_overdue: true, .. })) => {
                GymError::Unresponsive { timeout: self.python.timeout, output: self.output.last_words() }
            }
            Some(Ok(Exit { status, .. })) => GymError::Ended { status, output: self.output.last_words() },
            Some(Err(cause)) => GymError::Start { interpreter: self.python.interpreter.clone(), cause },
            None => GymError::Closed,
        }
    }

    fn finish(&mut self) -> Option<io::Result<Exit>> {
        let (release, thread) = self.thread.take()?;
        drop(release);
        thread.join().ok()
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        self.finish();
    }
}

/// Waits until a request has lasted `limit`, or until the child is released.
///
/// It counts ticks and reads no clock, so that time in which the process was suspended does not count.
fn becomes_overdue(counter: &AtomicU64, limit: Duration, released: &Receiver<()>) -> bool {
    let (mut seen, mut waited) = (0, Duration::ZERO);
    while waited < limit && released.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
        let count = counter.load(Ordering::Relaxed);
        waited = if count == seen && count % 2 == 1 { waited + TICK } else { Duration::ZERO };
        seen = count;
    }
    waited >= limit
}

fn end(mut child: Child, is_overdue: bool) -> io::Result<Exit> {
    let start = Instant::now();
    while !is_overdue && start.elapsed() < GRACE && child.try_wait()?.is_none() {
        thread::sleep(TICK / 20);
    }
    child.kill()?;
    let status = child.wait()?;
    Ok(Exit { status, was_overdue: is_overdue || status.code() == Some(OVERDUE) })
}

/// The end of what the child has printed. Reading all the time keeps a full pipe from blocking it.
struct Output {
    tail: Arc<Mutex<VecDeque<u8>>>,
    closed: Receiver<()>,
}

impl Output {
    fn collect(mut pipe: io::PipeReader) -> io::Result<Self> {
        let tail = Arc::new(Mutex::new(VecDeque::new()));
        let (shared, (open, closed)) = (Arc::clone(&tail), mpsc::channel());
        thread::Builder::new().spawn(move || {
            let (_open, mut chunk) = (open, [0; LAST_WORDS]);
            while let (Ok(length @ 1..), Ok(mut tail)) = (pipe.read(&mut chunk), shared.lock()) {
                let excess = (tail.len() + length).saturating_sub(LAST_WORDS);
                tail.drain(..excess);
                tail.extend(&chunk[..length]);
            }
        })?;
        Ok(Self { tail, closed })
    }

    fn last_words(&self) -> String {
        // A process that the child started may keep the pipe open, so the wait has a limit.
        let _ = self.closed.recv_timeout(GRACE);
        let text = self.tail.lock().map(|mut tail| String::from_utf8_lossy(tail.make_contiguous()).into());
        text.unwrap_or_default()
    }
}
