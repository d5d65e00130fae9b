//! What the JavaScript package needs besides the header: memory, a clock, and callbacks that call into JavaScript.

use std::ffi::c_void;
use std::time::Duration;

use crate::boundary::{edit, sw2_status};
use crate::world::sw2_world;

type Pointer = *const c_void;

// These have the signatures of the header's callbacks. `bindings/js/src/runtime/callbacks.ts` supplies them.
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    fn filter(a: Pointer, b: Pointer, context: Pointer) -> bool;
    #[link_name = "edit"]
    fn edit_contact(contact: Pointer, context: Pointer);
    fn predicate(shape: Pointer, context: Pointer) -> bool;
    fn step(world: Pointer, context: Pointer) -> bool;
    fn line(from: Pointer, to: Pointer, color: u32, context: Pointer);
    fn dot(at: Pointer, color: u32, context: Pointer);
    fn shape(shape: Pointer, context: Pointer);
    safe fn milliseconds() -> f64;
}

/// A pointer to one of the imported callbacks, by its place in the list above.
#[unsafe(no_mangle)]
pub extern "C" fn host_callback(index: usize) -> Pointer {
    let all = [filter as Pointer, edit_contact as _, predicate as _, step as _, line as _, dot as _, shape as _];
    all.get(index).copied().unwrap_or_default()
}

/// Allocates this many words of 8 bytes, for good.
#[unsafe(no_mangle)]
pub extern "C" fn host_allocate(words: usize) -> *mut u64 {
    Box::into_raw(vec![0_u64; words].into_boxed_slice()).cast()
}

/// Has a world time its stages. The standard library has no clock here.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn host_time_stages(world: *mut sw2_world) -> sw2_status {
    edit(world, |world| {
        world.set_stats_clock(|| Duration::from_secs_f64(milliseconds() / 1e3));
        Ok(())
    })
}
