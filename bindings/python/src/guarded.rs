//! The lock that lets several Python threads use one object.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;

use crate::errors::Result;

pub struct Guarded<T> {
    value: Mutex<T>,
    /// The [`thread_mark`] of the thread that has the lock, or 0.
    holder: AtomicUsize,
}

/// A number that no other running thread has, and that is never 0.
fn thread_mark() -> usize {
    thread_local!(static MARK: u8 = const { 0 });
    MARK.with(|mark| std::ptr::from_ref(mark).addr())
}

impl<T> Guarded<T> {
    pub fn new(value: T) -> Self {
        Self { value: Mutex::new(value), holder: AtomicUsize::new(0) }
    }

    /// Waits for the value with the interpreter's lock released. A callback that asks for it again gets an error in place
    /// of a deadlock, and a panic becomes an error too.
    pub fn with<R>(&self, py: Python, work: impl FnOnce(&mut T) -> Result<R>) -> Result<R> {
        if self.holder.load(Relaxed) == thread_mark() {
            return Err(PyRuntimeError::new_err("a callback cannot use the world that called it").into());
        }
        let mut value = self.value.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner);
        self.holder.store(thread_mark(), Relaxed);
        let result = catch_unwind(AssertUnwindSafe(|| work(&mut value)));
        self.holder.store(0, Relaxed);
        result.unwrap_or_else(|_| Err(PyRuntimeError::new_err("a bug in sweep2d stopped the call").into()))
    }
}
