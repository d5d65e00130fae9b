//! What the rest of the machine does to a step: how far apart its cores are, a game's drawing, and other programs.

use std::hint::{black_box, spin_loop};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::thread;
use std::time::{Duration, Instant};

/// The time that a cache line takes from one core to another, in seconds, if there are two.
///
/// Two threads pass a counter to and fro. The quickest of several bursts counts, since in the others the threads may
/// have shared a core. On a virtual machine the answer can change within seconds.
pub fn core_latency() -> Option<f64> {
    const BURSTS: u32 = 20;
    const ROUND_TRIPS: u32 = 500;
    if thread::available_parallelism().map_or(true, |cores| cores.get() < 2) {
        return None;
    }
    let counter = AtomicU32::new(0);
    let answer = |count: u32| {
        while counter.load(Acquire) != count {}
        counter.store(count + 1, Release);
    };
    thread::scope(|scope| {
        scope.spawn(|| (0..BURSTS * ROUND_TRIPS).for_each(|trip| answer(2 * trip + 1)));
        let burst = |burst: u32| {
            let start = Instant::now();
            (0..ROUND_TRIPS).for_each(|trip| answer(2 * (burst * ROUND_TRIPS + trip)));
            start.elapsed()
        };
        (0..BURSTS).map(burst).min().map(|time| time.as_secs_f64() / f64::from(2 * ROUND_TRIPS))
    })
}

/// Stands in for a game's drawing, which pushes the world out of the caches and lets the workers fall asleep.
pub struct Drawing(Vec<u8>);

impl Default for Drawing {
    /// Twice the largest cache of a desktop processor's group of cores.
    fn default() -> Self {
        Self(vec![0; 64 << 20])
    }
}

impl Drawing {
    /// Writes to memory for 10 ms.
    pub fn draw(&mut self) {
        let start = Instant::now();
        while start.elapsed() < Duration::from_millis(10) {
            self.0.iter_mut().step_by(64).for_each(|byte| *byte = byte.wrapping_add(1));
            black_box(&mut self.0);
        }
    }
}

/// Runs `work` while another thread keeps one core busy.
pub fn beside_busy_thread<T>(work: impl FnOnce() -> T) -> T {
    /// Stops the thread, also when `work` panics.
    struct Stop<'a>(&'a AtomicBool);
    impl Drop for Stop<'_> {
        fn drop(&mut self) {
            self.0.store(true, Relaxed);
        }
    }
    let stopped = AtomicBool::new(false);
    thread::scope(|scope| {
        let _stop = Stop(&stopped);
        scope.spawn(|| {
            while !stopped.load(Relaxed) {
                spin_loop();
            }
        });
        work()
    })
}
