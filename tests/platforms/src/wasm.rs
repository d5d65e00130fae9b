//! The probe as a WebAssembly module, for `probe.mjs`. Bytes pass one at a time, which needs no pointers.
#![allow(unsafe_code, reason = "an export needs `no_mangle`, and no other symbol has these names")]

use std::cell::RefCell;

thread_local! {
    /// The command and its input, until `probe_run` replaces them with the output.
    static BYTES: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

#[unsafe(no_mangle)]
extern "C" fn probe_push(byte: u8) {
    BYTES.with_borrow_mut(|bytes| bytes.push(byte));
}

/// Runs the command in the first `length` bytes, with the rest as its input. Returns the output's length.
#[unsafe(no_mangle)]
extern "C" fn probe_run(length: usize) -> usize {
    BYTES.with_borrow_mut(|bytes| {
        let (command, input) = bytes.split_at(length);
        *bytes = crate::run_command(&String::from_utf8_lossy(command), input).unwrap_or_else(String::into_bytes);
        bytes.len()
    })
}

#[unsafe(no_mangle)]
extern "C" fn probe_byte(index: usize) -> u8 {
    BYTES.with_borrow(|bytes| bytes[index])
}
