//! Playing recordings.

use std::ffi::c_void;
use std::sync::RwLock;

use sweep2d::Replay;

use crate::boundary::{Failure, Output, create, edit, free, get, inspect, object, slice, sw2_bytes, sw2_status, write};
use crate::files::describe;
use crate::world::sw2_world;

/// A recording, and a world that plays it. A frame is one recorded step, with the edits and restores before it.
pub struct sw2_replay(RwLock<Replay>);
object!(sw2_replay(Replay), "replay");

/// Where a replay is.
#[repr(C)]
pub struct sw2_replay_state {
    /// How many frames have been played.
    pub frame: u64,
    /// How many there are.
    pub frames: u64,
    /// The edits so far that no longer applied. Only a recording of another simulation version has any.
    pub skipped_edits: u64,
    pub note_count: usize,
    /// That of the library that made the recording.
    pub simulation_version: u32,
    /// Whether the recording was stopped, and not cut off.
    pub complete: bool,
}

/// Opens a copy of a recording at frame 0. One that was cut off plays up to its last whole step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_replay_new(data: *const c_void, length: usize, out: *mut *mut sw2_replay) -> sw2_status {
    create(out, || Ok(Replay::from_bytes(slice(data.cast::<u8>(), length, "data")?)?))
}

/// Frees a replay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_replay_free(replay: *mut sw2_replay) -> sw2_status {
    free(replay)
}

/// How far it has played, and what it holds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_replay_get_state(replay: *const sw2_replay, out: *mut sw2_replay_state) -> sw2_status {
    get(replay, out, |replay| {
        Ok(sw2_replay_state {
            frame: replay.frame(),
            frames: replay.frames(),
            skipped_edits: replay.skipped_edits(),
            note_count: replay.notes().count(),
            simulation_version: replay.simulation_version(),
            complete: replay.is_complete(),
        })
    })
}

/// Plays the next frame and checks its hash. With none left, it plays the edits after the last step and `out` gets false.
/// `out` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_replay_step(replay: *mut sw2_replay, out: *mut bool) -> sw2_status {
    edit(replay, |replay| {
        let (out, stepped) = (Output::optional(out)?, replay.step()?);
        out.set(|| stepped);
        Ok(())
    })
}

/// Goes to just after this many frames, or after the last if there are fewer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_replay_seek(replay: *mut sw2_replay, frame: u64) -> sw2_status {
    edit(replay, |replay| Ok(replay.seek(frame)?))
}

/// Makes `world` equal to the replay's as far as that has been played, to draw it or to go on in another way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_replay_get_world(replay: *const sw2_replay, world: *mut sw2_world) -> sw2_status {
    inspect(replay, |replay| write(world).map(|mut world| world.follow(replay.world())))
}

/// A copy of one of the notes that `sw2_record_note` added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_replay_get_note(
    replay: *const sw2_replay,
    index: usize,
    out: *mut sw2_bytes,
) -> sw2_status {
    get(replay, out, |replay| {
        let note = replay.notes().nth(index).map(<[u8]>::to_vec);
        note.ok_or_else(|| Failure::bad_value(format_args!("the recording has no note at index {index}")))
    })
}

/// Plays two recordings side by side until their worlds differ, and says how. The text is empty if they never do.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_replay_difference(
    replay: *mut sw2_replay,
    other: *mut sw2_replay,
    out: *mut sw2_bytes,
) -> sw2_status {
    edit(replay, |replay| {
        let (out, difference) = (Output::required(out)?, replay.difference(&mut *write(other)?)?);
        out.set(|| describe(difference).into());
        Ok(())
    })
}
