//! How a worker waits.

use std::time::{Duration, Instant};

use super::sync::{Yielder, spin_loop};

/// How many times a worker spins before it steals tasks from an active worker. They take several microseconds. A stolen
/// task drags its rows to another core's cache, and that costs more than a short wait. Loom explores every spin, so its
/// models spin once.
const SPINS_BEFORE_STEALING: u32 = if cfg!(all(test, sweep2d_loom)) { 1 } else { 400 };

/// How many times a worker spins before it starts to yield its core to other threads. Most waits are shorter.
const SPINS_BEFORE_YIELDING: u32 = 4 * SPINS_BEFORE_STEALING;

/// One wait. It spins for some microseconds, and then lets other threads have the core.
#[derive(Default)]
pub(super) struct Backoff {
    spins: u32,
    yielder: Yielder,
    yielding_since: Option<Instant>,
}

impl Backoff {
    /// Waits a moment.
    #[inline]
    pub fn wait(&mut self) {
        self.spins = self.spins.saturating_add(1);
        if self.spins < SPINS_BEFORE_YIELDING {
            spin_loop();
        } else {
            self.yielder.snooze();
        }
    }

    /// Whether the worker has been yielding for this long. The time counts from the first call that finds it yielding.
    #[inline]
    pub fn has_yielded_for(&mut self, time: Duration) -> bool {
        self.spins >= SPINS_BEFORE_YIELDING && self.yielding_since.get_or_insert_with(Instant::now).elapsed() >= time
    }

    /// Whether the last call of [`Backoff::wait`] was the one after which the worker should steal tasks.
    #[inline]
    pub fn is_time_to_steal(&self) -> bool {
        self.spins == SPINS_BEFORE_STEALING
    }
}
