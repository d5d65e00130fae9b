//! The engine behind the playground, as a WebAssembly module with a plain C interface.
//!
//! The page writes bytes to [`reserve`], then calls [`open`] or [`execute`], and reads JSON from [`reply`].
// The `no_mangle` exports and the imported clock count as unsafe code. Nothing here dereferences a pointer.
#![allow(unsafe_code)]

mod draw_list;
mod history;
mod protocol;

use std::cell::RefCell;
use std::time::Duration;

use protocol::Server;
use serde_json::{Value, json};

/// All the module's state: the server, and the buffers through which the page talks to it.
#[derive(Default)]
struct Module {
    server: Server,
    request: Vec<u8>,
    reply: String,
}

thread_local! {
    static MODULE: RefCell<Module> = RefCell::default();
}

fn serve(handler: fn(&mut Server, &[u8]) -> history::Result<Value>) -> usize {
    MODULE.with_borrow_mut(|Module { server, request, reply }| {
        *reply = handler(server, request).unwrap_or_else(|error| json!({"error": error.to_string()})).to_string();
        reply.len()
    })
}

/// Makes room for a request of this many bytes, and returns its address.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    MODULE.with_borrow_mut(|module| {
        module.request = vec![0; length];
        module.request.as_mut_ptr()
    })
}

/// Opens the scene file in the request. Returns the length of the reply in bytes.
#[unsafe(no_mangle)]
pub extern "C" fn open() -> usize {
    serve(Server::open)
}

/// Carries out the JSON command in the request. Returns the length of the reply in bytes.
#[unsafe(no_mangle)]
pub extern "C" fn execute() -> usize {
    serve(Server::execute)
}

/// The address of the last reply.
#[unsafe(no_mangle)]
pub extern "C" fn reply() -> *const u8 {
    MODULE.with_borrow(|module| module.reply.as_ptr())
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
