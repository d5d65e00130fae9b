//! What WebAssembly has no use for: threads, the choice of SIMD, files, and the validator.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use sweep2d::{FileError, Sharing, Simd, Snapshot, replace_file};

use crate::boundary::{
    Failure, Mirror, call, create, edit, enumeration, get, inspect, slice, sw2_bytes, sw2_status, text,
};
use crate::world::{Instance, Script, sw2_world};

/// Which instructions a world uses. The choice changes its speed, never its results.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum sw2_simd {
    /// The fastest for this processor.
    SW2_SIMD_AUTO = 0,
    /// SSE2 or NEON.
    SW2_SIMD_PORTABLE = 1,
    /// AVX2, if the processor has it.
    SW2_SIMD_AVX2 = 2,
    /// AVX-512, if the processor has it.
    SW2_SIMD_AVX512 = 3,
}
enumeration!(sw2_simd: Simd { SW2_SIMD_AUTO = Auto, SW2_SIMD_PORTABLE = Portable, SW2_SIMD_AVX2 = Avx2, SW2_SIMD_AVX512 = Avx512 });

/// When a large step uses other threads. The choice changes its speed, never its results.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum sw2_sharing {
    /// While that measures faster.
    SW2_SHARING_AUTO = 0,
    /// In every step.
    SW2_SHARING_ALWAYS = 1,
}
enumeration!(sw2_sharing: Sharing { SW2_SHARING_AUTO = Auto, SW2_SHARING_ALWAYS = Always });

/// Caps the threads that a step uses, the calling thread among them. With 1 it starts none, and `SIZE_MAX` lifts the cap.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_set_max_threads(world: *mut sw2_world, threads: usize) -> sw2_status {
    edit(world, |world| Ok(world.set_max_threads(threads)?))
}

/// Chooses when a large step uses other threads.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_set_sharing(world: *mut sw2_world, sharing: MaybeUninit<sw2_sharing>) -> sw2_status {
    edit(world, |world| sharing.to_engine().map(|sharing| world.set_sharing(sharing)))
}

/// Chooses the SIMD instructions that steps use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_set_simd(world: *mut sw2_world, simd: MaybeUninit<sw2_simd>) -> sw2_status {
    edit(world, |world| simd.to_engine().map(|simd| world.set_simd(simd)))
}

/// The instructions that steps use: "avx512", "avx2" or "portable".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_get_simd_name(world: *const sw2_world, out: *mut sw2_bytes) -> sw2_status {
    get(world, out, |world| Ok(world.simd_name().to_owned()))
}

/// Writes bytes, such as a snapshot's, to a file atomically: a failure or a crash leaves what was there before.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_save_file(path: *const c_char, data: *const c_void, length: usize) -> sw2_status {
    call(|| {
        let path = text(path, "path")?;
        replace_file(path.as_ref(), slice(data.cast(), length, "data")?).map_err(|error| at_path(path, &error.into()))
    })
}

/// Makes a world from a file that holds a snapshot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_world_load(path: *const c_char, out: *mut *mut sw2_world) -> sw2_status {
    create(out, || {
        let path = text(path, "path")?;
        let snapshot = Snapshot::load(path).map_err(|error| at_path(path, &error))?;
        Ok(Instance::new(snapshot.into_world(), Script::default()))
    })
}

fn at_path(path: &str, error: &FileError) -> Failure {
    Failure::file(format_args!("{path}: "), error)
}

/// Checks the engine's own bookkeeping against brute force. It is slow, and for tests. A fault is `SW2_INTERNAL_ERROR`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_validate(world: *const sw2_world) -> sw2_status {
    inspect(world, |world| world.validate().map_err(|fault| Failure::new(sw2_status::SW2_INTERNAL_ERROR, &fault)))
}
