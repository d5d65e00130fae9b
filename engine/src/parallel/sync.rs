//! The synchronisation primitives of the worker pool: the standard library's, or loom's for the tests in `models.rs`.

#[cfg(not(all(test, sweep2d_loom)))]
pub(super) use std::{
    hint::spin_loop,
    sync::Mutex,
    sync::atomic::{AtomicBool, AtomicPtr, AtomicU32, AtomicU64},
};

#[cfg(all(test, sweep2d_loom))]
pub(super) use loom::{
    hint::spin_loop,
    sync::Mutex,
    sync::atomic::{AtomicBool, AtomicPtr, AtomicU32, AtomicU64},
};

/// Gives up the core during a long wait.
#[cfg(not(all(test, sweep2d_loom)))]
pub(super) type Yielder = crossbeam_utils::Backoff;

/// Gives up the core during a long wait, and has loom schedule the rest of the execution fairly. Loom would otherwise
/// let two waiting threads take turns for ever, and never run the third, which both are waiting for.
#[cfg(all(test, sweep2d_loom))]
#[derive(Default)]
pub(super) struct Yielder;

#[cfg(all(test, sweep2d_loom))]
impl Yielder {
    pub fn snooze(&self) {
        loom::skip_branch();
        loom::thread::yield_now();
    }
}
