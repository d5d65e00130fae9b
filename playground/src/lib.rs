//! The engine behind the playground, as a WebAssembly module with a plain C interface.
//!
//! The page writes bytes to [`reserve`], then calls [`open`] or [`ask`], and reads JSON from [`reply`].
// Naming an export or an import counts as unsafe. Nothing here dereferences a pointer.
#![allow(unsafe_code)]

mod frame;
mod protocol;
mod tape;

use std::cell::RefCell;
use std::time::Duration;

use protocol::Server;
use serde_json::{Value, json};

#[derive(Default)]
struct Mailbox {
    server: Server,
    request: Vec<u8>,
    reply: String,
}

thread_local! {
    static MAILBOX: RefCell<Mailbox> = RefCell::default();
}

fn serve(handle: fn(&mut Server, &[u8]) -> protocol::Outcome<Value>) -> usize {
    MAILBOX.with_borrow_mut(|Mailbox { server, request, reply }| {
        *reply = handle(server, request).unwrap_or_else(|error| json!({"error": error.to_string()})).to_string();
        reply.len()
    })
}

/// Makes room for a request of this many bytes, and returns its address.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    MAILBOX.with_borrow_mut(|mailbox| {
        mailbox.request = vec![0; length];
        mailbox.request.as_mut_ptr()
    })
}

/// Opens the scene file in the request. Returns the length of the reply in bytes.
#[unsafe(no_mangle)]
pub extern "C" fn open() -> usize {
    serve(Server::open)
}

/// Carries out the JSON command in the request. Returns the length of the reply in bytes.
#[unsafe(no_mangle)]
pub extern "C" fn ask() -> usize {
    serve(Server::ask)
}

/// The address of the last reply.
#[unsafe(no_mangle)]
pub extern "C" fn reply() -> *const u8 {
    MAILBOX.with_borrow(|mailbox| mailbox.reply.as_ptr())
}

#[cfg(target_family = "wasm")]
fn clock() -> Duration {
    #[link(wasm_import_module = "page")]
    unsafe extern "C" {
        safe fn milliseconds() -> f64;
    }
    Duration::from_secs_f64(milliseconds() / 1e3)
}

#[cfg(not(target_family = "wasm"))]
fn clock() -> Duration {
    static START: std::sync::LazyLock<std::time::Instant> = std::sync::LazyLock::new(std::time::Instant::now);
    START.elapsed()
}
