//! A fixed series of short loops, which the workers go through together.
//!
//! Posting a loop costs about ten transfers of a cache line between cores. Here every worker knows the whole series, and
//! owns one *part* of each *phase*. It only has to say that its part is done and see that the others are, which is two.
//!
//! No worker waits for another to arrive. A part must be claimed before it is run, and one that its owner does not claim
//! is run by whoever waits for it. A late worker passes over the phases that are done.
//!
//! A part's `done` is stored with release and loaded with acquire, and a worker loads all of them before it goes on. So a
//! phase sees all that the earlier ones wrote.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::time::Duration;

use crossbeam_utils::CachePadded;

use super::backoff::Backoff;
use super::sync::{AtomicBool, AtomicU32};

/// Each count has a cache line of its own. The others poll `done`, and the owner keeps the line of `claimed`.
#[derive(Default)]
struct Part {
    /// In how many phases the part has been claimed.
    claimed: CachePadded<AtomicU32>,
    /// In how many it is done.
    done: CachePadded<AtomicU32>,
}

/// How far the workers have come in the current series.
pub(super) struct Phases {
    parts: Box<[Part]>,
    /// Whether a part has panicked, and so will never be done.
    has_failed: AtomicBool,
}

impl Phases {
    pub fn new(workers: usize) -> Self {
        Self { parts: (0..workers).map(|_| Part::default()).collect(), has_failed: AtomicBool::new(false) }
    }

    /// Call it before each series, while no worker is in one.
    pub fn reset(&self) {
        for part in &self.parts {
            part.claimed.store(0, Relaxed);
            part.done.store(0, Relaxed);
        }
        self.has_failed.store(false, Relaxed);
    }

    /// Takes the owner of one part through a series. Returns for how long it gave up its core to wait.
    pub fn run(&self, own: usize, count: u32, work: impl Fn(usize, usize)) -> Duration {
        let try_part = |phase: u32, index: usize| {
            let part = &self.parts[index];
            let is_claimed = part.claimed.compare_exchange(phase, phase + 1, Relaxed, Relaxed).is_ok();
            if is_claimed {
                let guard = FailOnUnwind(&self.has_failed);
                work(phase as usize, index);
                std::mem::forget(guard);
                part.done.store(phase + 1, Release);
            }
            is_claimed
        };
        // Whether an owner was absent in the last phase, in which case this one does not wait before it looks.
        let (mut any_absent, mut stalled) = (false, Duration::ZERO);
        for phase in 0..count {
            try_part(phase, own);
            let expects_absence = std::mem::take(&mut any_absent);
            for (index, part) in self.parts.iter().enumerate() {
                let mut backoff = Backoff::default();
                while part.done.load(Acquire) <= phase {
                    if self.has_failed.load(Relaxed) {
                        return stalled;
                    }
                    if (expects_absence && backoff.is_new() || backoff.is_time_to_steal()) && try_part(phase, index) {
                        any_absent = true;
                    } else {
                        backoff.wait();
                    }
                }
                stalled += backoff.time_yielded();
            }
        }
        stalled
    }
}

struct FailOnUnwind<'a>(&'a AtomicBool);

impl Drop for FailOnUnwind<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}
