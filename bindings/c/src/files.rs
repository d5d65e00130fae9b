//! Snapshots, differences and recording.

use std::ffi::c_void;

use sweep2d::{Difference, FileError, Snapshot};

use crate::boundary::{Output, create, edit, get, read, slice, sw2_bytes, sw2_status, value};
use crate::world::{Instance, Script, sw2_world};

/// The world as portable bytes, to keep or to send. Equal worlds give equal bytes on every platform, unless they are written
/// `with_handles`, so that every handle holds in the world that is read back. The note is any bytes of yours, or none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_write_snapshot(
    world: *const sw2_world,
    with_handles: bool,
    note: *const c_void,
    note_length: usize,
    out: *mut sw2_bytes,
) -> sw2_status {
    get(world, out, |world| {
        let snapshot = world.snapshot().with_note(slice(note.cast::<u8>(), note_length, "note")?);
        Ok(if with_handles { snapshot.to_bytes_with_handles() } else { snapshot.to_bytes() })
    })
}

/// Makes a world from a snapshot of this release or an earlier one. `note` may be null, and so may `simulation_version`,
/// which gets that of the library that wrote it. Under the same version, the world goes on bit for bit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_world_from_snapshot(
    data: *const c_void,
    length: usize,
    out: *mut *mut sw2_world,
    note: *mut sw2_bytes,
    simulation_version: *mut u32,
) -> sw2_status {
    create(out, || {
        let (note, simulation_version) = (Output::optional(note)?, Output::optional(simulation_version)?);
        let snapshot = Snapshot::from_bytes(slice(data.cast(), length, "data")?)?;
        note.set(|| snapshot.note().to_vec().into());
        simulation_version.set(|| snapshot.simulation_version());
        Ok(Instance::new(snapshot.into_world(), Script::default()))
    })
}

pub fn describe(difference: Option<Difference>) -> String {
    difference.map(|difference| difference.to_string()).unwrap_or_default()
}

/// A sentence on the first thing in which two worlds differ. It is empty if their snapshots are equal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_difference(
    world: *const sw2_world,
    other: *const sw2_world,
    out: *mut sw2_bytes,
) -> sw2_status {
    get(world, out, |world| Ok(describe(world.difference(&read(other)?.world))))
}

/// Starts to record every edit, step, result of a hook and restore, for an `sw2_replay`. It does nothing if the world is
/// recording already.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_start_recording(world: *mut sw2_world) -> sw2_status {
    edit(world, |world| {
        world.start_recording();
        Ok(())
    })
}

/// Whether it is recording.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_is_recording(world: *const sw2_world) -> bool {
    value(world, |world| world.is_recording())
}

/// Adds bytes of yours to the recording, if there is one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_record_note(world: *mut sw2_world, note: *const c_void, length: usize) -> sw2_status {
    edit(world, |world| slice(note.cast(), length, "note").map(|note| world.record_note(note)))
}

/// Takes the bytes that have been recorded so far. Append them to a file after each step, and a crash loses no step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_flush_recording(world: *mut sw2_world, out: *mut sw2_bytes) -> sw2_status {
    edit(world, |world| {
        let (out, mut bytes) = (Output::required(out)?, Vec::new());
        world.flush_recording(&mut bytes).map_err(FileError::from)?;
        out.set(|| bytes.into());
        Ok(())
    })
}

/// Ends the recording, and takes the bytes that have not been flushed. There are none if it was not recording.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_stop_recording(world: *mut sw2_world, out: *mut sw2_bytes) -> sw2_status {
    edit(world, |world| Output::required(out).map(|out| out.set(|| world.stop_recording().unwrap_or_default().into())))
}
