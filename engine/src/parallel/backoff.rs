//! How a worker waits.

use std::time::{Duration, Instant};

use super::sync::{Yielder, spin_loop};

/// How many times a worker spins before it steals tasks from an active worker. They take a few microseconds. A stolen
/// task drags its rows to another core's cache, and that costs more than a short wait. Loom explores every spin, so its
/// models spin once.
const SPINS_BEFORE_STEALING: u32 = if cfg!(all(test, sweep2d_loom)) { 1 } else { 128 };

/// How many times a worker spins before it starts to yield its core to other threads. Most waits are shorter.
const SPINS_BEFORE_YIELDING: u32 = if cfg!(all(test, sweep2d_loom)) { 4 } else { 1600 };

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
            self.yielding_since.get_or_insert_with(Instant::now);
            self.yielder.snooze();
        }
    }

    /// Whether the worker has yet to wait at all.
    #[inline]
    pub fn is_new(&self) -> bool {
        self.spins == 0
    }

    /// How long ago the worker began to yield, or zero.
    #[inline]
    pub fn time_yielded(&self) -> Duration {
        self.yielding_since.map_or(Duration::ZERO, |start| start.elapsed())
    }

    /// Whether the worker has been yielding for this long.
    #[inline]
    pub fn has_yielded_for(&self, time: Duration) -> bool {
        self.yielding_since.is_some_and(|start| start.elapsed() >= time)
    }

    /// Whether the last call of [`Backoff::wait`] was the one after which the worker should steal tasks.
    #[inline]
    pub fn is_time_to_steal(&self) -> bool {
        self.spins == SPINS_BEFORE_STEALING
    }
}
