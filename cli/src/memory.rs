//! Ends the command with a message and its usual status when memory runs out, where Rust would abort.

#![expect(unsafe_code, reason = "an allocator has no safe interface")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};

use crate::status::BAD_INPUT;

#[global_allocator]
static ALLOCATOR: ExitOnFailure = ExitOnFailure;

struct ExitOnFailure;

// SAFETY: Every call goes to the system's allocator unchanged, and gives its result or ends the process. None unwinds.
unsafe impl GlobalAlloc for ExitOnFailure {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: The caller keeps the same contract.
        or_exit(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: The caller keeps the same contract.
        or_exit(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        // SAFETY: The caller keeps the same contract, and the block came from `System`.
        or_exit(unsafe { System.realloc(block, layout, new_size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: The caller keeps the same contract, and the block came from `System`.
        unsafe { System.dealloc(block, layout) }
    }
}

fn or_exit(block: *mut u8) -> *mut u8 {
    if block.is_null() { exit() } else { block }
}

/// Nothing here allocates. `process::exit` would run destructors and exit handlers, which may.
#[cold]
fn exit() -> ! {
    // The lock is held to the end, so only one thread prints.
    let mut stderr = io::stderr().lock();
    let _ = stderr.write_all(b"error: out of memory: the system or a limit on this process refused to give more\n");
    signal_hook::low_level::exit(BAD_INPUT.into())
}
