//! Measures a value's heap by counting the bytes that dropping it frees.
//!
//! Nothing is counted at other times, so an engine that allocates often is not slowed by the count.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    /// The net bytes freed by this thread, while it is inside [`freed_by`].
    static FREED: Cell<Option<isize>> = const { Cell::new(None) };
}

/// The system's allocator, watched by [`freed_by`]. A runner makes it the global one.
pub struct Counting;

fn count(freed: isize) {
    if let Some(total) = FREED.get() {
        FREED.set(Some(total + freed));
    }
}

// SAFETY: every call goes to `System` unchanged, and counting neither allocates nor unwinds.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(-layout.size().cast_signed());
        // SAFETY: the caller's promises are those that `System` asks for.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(-layout.size().cast_signed());
        // SAFETY: as in `alloc`.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(layout.size().cast_signed() - size.cast_signed());
        // SAFETY: as in `alloc`.
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(layout.size().cast_signed());
        // SAFETY: as in `alloc`.
        unsafe { System.dealloc(block, layout) }
    }
}

/// Drops `value` and returns how many bytes of heap that freed, spare capacity included.
pub fn freed_by<T>(value: T) -> usize {
    FREED.set(Some(0));
    drop(value);
    FREED.take().and_then(|bytes| bytes.try_into().ok()).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::{hint::black_box, sync::Arc};

    #[global_allocator]
    static HEAP: Counting = Counting;

    #[test]
    fn a_value_counts_its_capacity_and_nothing_that_it_shares() {
        let shared = Arc::new([0u8; 4096]);
        assert_eq!(freed_by(black_box((Vec::<u32>::with_capacity(100), shared.clone()))), 400);
    }
}
