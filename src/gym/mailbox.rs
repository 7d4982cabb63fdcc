//! Steps that follow each other closely go through shared memory. `python/mailbox.py` is the other end.
//!
//! Waking a process through a pipe can take half as long as a quick simulator's step. So for a run of
//! such steps both ends stay awake and poll. To the pipes the whole run is one request, whose answer
//! brings any error. While a learner works between the steps, the child sleeps on its pipe instead.

use std::time::{Duration, Instant};
use std::{hint, thread};

use tempfile::TempPath;

use super::memory::SharedMemory;

/// Set by the parent when it has written an action, and cleared by the child when it has answered.
const ASKED: usize = 0;
/// Set by either end to close a run.
const OVER: usize = 1;
/// The action starts here, away from the cache line that is being polled, and the answer follows it.
const ACTION: usize = 128;

/// The longest pause between two steps of a run. The child polls for a few times as long.
const PAUSE: Duration = Duration::from_micros(40);
/// The longest that the parent polls for an answer. Beside a slower step, the pipes cost little.
const PATIENCE: Duration = Duration::from_millis(3);
/// The most steps that are left to the pipes after polling has failed, as it does on a busy machine.
const LONGEST_REST: u32 = 1023;

pub(super) struct Mailbox {
    memory: SharedMemory,
    action_bytes: usize,
    answer_bytes: usize,
    last_answer: Instant,
    rest: Rest,
}

impl Mailbox {
    /// With the path that the child is to map. `None` where memory cannot be shared or polling cannot pay.
    pub(super) fn new(action_bytes: usize, answer_bytes: usize) -> Option<(Self, TempPath)> {
        thread::available_parallelism().ok().filter(|cores| cores.get() > 1)?;
        let (memory, path) = SharedMemory::new(ACTION + action_bytes + answer_bytes)?;
        Some((
            Self { memory, action_bytes, answer_bytes, last_answer: Instant::now(), rest: Rest::default() },
            path,
        ))
    }

    /// Posts an action, unless this step is better left to the pipes.
    pub(super) fn post(&mut self, action: &[u8]) -> bool {
        let is_worth_it = self.rest.is_over() && self.last_answer.elapsed() < PAUSE;
        if is_worth_it {
            self.memory.write(ACTION, action);
            self.memory.set_flag(ASKED, true);
        }
        is_worth_it
    }

    /// Polls until the answer is in, and says whether it came in time.
    pub(super) fn wait(&mut self) -> bool {
        let start = Instant::now();
        while !self.is_answered_soon() {
            if self.memory.flag(OVER) || start.elapsed() > PATIENCE {
                self.rest.lengthen();
                return false;
            }
            thread::yield_now();
        }
        self.rest.shorten();
        true
    }

    /// Polls for some microseconds, since an answer that comes during a system call has to wait for it.
    fn is_answered_soon(&self) -> bool {
        (0..200).any(|_| {
            hint::spin_loop();
            self.is_answered()
        })
    }

    pub(super) fn is_answered(&self) -> bool {
        !self.memory.flag(ASKED)
    }

    pub(super) fn read_answer(&self, answer: &mut Vec<u8>) {
        answer.resize(self.answer_bytes, 0);
        self.memory.read(ACTION + self.action_bytes, answer);
    }

    pub(super) fn set_over(&self, is_over: bool) {
        self.memory.set_flag(OVER, is_over);
    }

    /// Notes that a request has been answered, by either way.
    pub(super) fn note_answer(&mut self) {
        self.last_answer = Instant::now();
    }
}

/// Steps without polling: none after a stray failure, and more with each that follows.
#[derive(Default)]
struct Rest {
    left: u32,
    next: u32,
}

impl Rest {
    /// Counts a step.
    fn is_over(&mut self) -> bool {
        let left = self.left;
        self.left = left.saturating_sub(1);
        left == 0
    }

    fn lengthen(&mut self) {
        (self.left, self.next) = (self.next, (2 * self.next + 3).min(LONGEST_REST));
    }

    fn shorten(&mut self) {
        self.next = self.next.saturating_sub(1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many of 100,000 steps poll, if every `period`th poll fails.
    fn polls(period: u32) -> u32 {
        let (mut rest, mut polls) = (Rest::default(), 0);
        for _ in 0..100_000 {
            if rest.is_over() {
                polls += 1;
                if polls % period == 0 { rest.lengthen() } else { rest.shorten() }
            }
        }
        polls
    }

    #[test]
    fn polling_that_often_fails_is_all_but_given_up_and_a_stray_failure_costs_nothing() {
        assert!(polls(1) < 120 && polls(2) < 240);
        assert_eq!(polls(10), 100_000);
    }
}
