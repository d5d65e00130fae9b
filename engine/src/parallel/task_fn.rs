//! Hands a borrowed closure to threads that outlive it.
#![expect(unsafe_code, reason = "the closure's lifetime is erased")]

use std::sync::atomic::Ordering::Relaxed;

use super::sync::AtomicPtr;

/// What a parallel loop calls for each task, with the index of the task and that of the worker.
pub(super) type TaskFn<'a> = &'a (dyn Fn(usize, usize) + Sync);

/// The address of a [`TaskFn`]. Like any raw pointer, it is safe to set and `unsafe` to follow.
#[derive(Default)]
pub(super) struct TaskFnPointer(AtomicPtr<()>);

impl TaskFnPointer {
    /// Points at `work`. The store is relaxed, so the caller must publish it to other threads.
    #[inline]
    pub fn set(&self, work: &TaskFn) {
        self.0.store(std::ptr::from_ref(work).cast_mut().cast(), Relaxed);
    }

    /// Calls the closure that was last set.
    ///
    /// # Safety
    ///
    /// A call of [`TaskFnPointer::set`] must happen before this call. Until this call returns, the reference that `set`
    /// was given must stay valid, and `set` must not be called again.
    #[inline]
    pub unsafe fn call(&self, task: usize, worker: usize) {
        let work = self.0.load(Relaxed).cast::<TaskFn>();
        debug_assert!(!work.is_null());
        // SAFETY: by the contract, the load sees the last `set`, whose reference is still valid. The closure is `Sync`.
        unsafe { (*work)(task, worker) }
    }
}
