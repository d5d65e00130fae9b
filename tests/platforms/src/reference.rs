//! The files in `tests/platforms/reference`, and how they are made.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use sweep2d::{Replay, SIMULATION_VERSION, Simd, Snapshot, World};

use crate::{SEED, fixture, hashes, mid_run_fixture, shared_island};

/// The highest [`SIMULATION_VERSION`] that a release has. Raise it when releasing another: the reference files of the
/// versions up to this one are never rewritten.
const LAST_RELEASED_VERSION: u32 = 2;

/// The note in the stored snapshot and recording. It cannot change, since those files are released.
const NOTE: &str = "the yard";

/// The path of a reference file.
pub fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("reference").join(name)
}

/// The name of the file that holds [`hashes`] for this [`SIMULATION_VERSION`].
pub fn hashes_name() -> String {
    format!("simulation-{SIMULATION_VERSION}.txt")
}

/// The name of the file that holds [`shared_island::hashes`] for this [`SIMULATION_VERSION`].
pub fn shared_hashes_name() -> String {
    format!("simulation-{SIMULATION_VERSION}-shared.txt")
}

/// All the stored hashes of this [`SIMULATION_VERSION`], in the order in which `probe hashes` prints them.
///
/// # Errors
/// If a file cannot be read.
pub fn stored_hashes() -> io::Result<String> {
    Ok(fs::read_to_string(path(&shared_hashes_name()))? + &fs::read_to_string(path(&hashes_name()))?)
}

/// A world's bodies, shapes and joints as text, read through the public API. It takes no step, so a stored world has
/// the same description under every simulation version.
pub fn describe(world: &World) -> String {
    let mut text = format!("step {} gravity {}\n", world.step_count(), world.gravity());
    for body in world.bodies() {
        let (key, data, kind, asleep) = (body.key(), body.user_data(), body.kind(), body.is_asleep());
        let (position, angle, velocity, spin) = (body.position(), body.angle(), body.velocity(), body.spin());
        // Adding zero turns -0 into 0.
        let numbers =
            [position.x, position.y, angle, velocity.x.into(), velocity.y.into(), spin.into()].map(|n| n + 0.0);
        let _ = writeln!(text, "body {key} data {data} {kind:?} asleep {asleep} motion {numbers:?}");
        for shape in body.shapes().filter_map(|shape| world.shape(shape).ok()) {
            let tag = shape.tag();
            let definition = shape.definition();
            let _ = writeln!(
                text,
                "  shape {} data {} {:?} at {}",
                tag.number, tag.user_data, definition.geometry, definition.offset
            );
        }
    }
    for joint in world.joints() {
        let keys = joint.bodies().map(|body| world.body(body).map_or(0, |body| body.key()));
        let _ = writeln!(
            text,
            "joint {} {:?} of {keys:?} torque {}",
            joint.key(),
            joint.definition().kind,
            joint.torque() + 0.0
        );
    }
    text
}

/// A recording of the fixture with edits, hooks, a rollback and a note.
fn recording() -> Vec<u8> {
    let advance = |world: &mut World, steps: u32| (0..steps).for_each(|_| fixture::advance(world, SEED));
    let mut world = fixture::new(SEED);
    world.start_recording();
    world.record_note(NOTE.as_bytes());
    advance(&mut world, 50);
    let checkpoint = world.checkpoint();
    advance(&mut world, 5);
    world.restore(&checkpoint);
    advance(&mut world, 65);
    world.stop_recording().unwrap_or_default()
}

/// Writes the reference files that are missing. With `unreleased` it also replaces the hashes of this
/// [`SIMULATION_VERSION`], unless a release has that version. No other file is ever replaced.
///
/// # Errors
/// If a file cannot be written, or stored hashes differ from the present ones and may not be replaced.
pub fn write(unreleased: bool) -> Result<(), Box<dyn Error>> {
    let hash_files = [(shared_hashes_name(), shared_island::hashes(Simd::Auto)), (hashes_name(), hashes())];
    let mut to_write = Vec::new();
    for (name, hashes) in hash_files {
        if path(&name).exists() {
            if fs::read_to_string(path(&name))? == hashes {
                continue;
            }
            check_replaceable(SIMULATION_VERSION, unreleased).map_err(|advice| format!("{name} differs: {advice}"))?;
        }
        to_write.push((name, hashes));
    }
    for (name, hashes) in to_write {
        fs::write(path(&name), hashes)?;
    }
    write_missing_format_samples()
}

/// Whether a version's stored hashes may be replaced. The error says what to do instead.
fn check_replaceable(version: u32, unreleased: bool) -> Result<(), &'static str> {
    if version <= LAST_RELEASED_VERSION {
        Err("a release has this version, so raise SIMULATION_VERSION")
    } else if !unreleased {
        Err("raise SIMULATION_VERSION, or pass --unreleased if no release has it")
    } else {
        Ok(())
    }
}

/// A snapshot and a recording, each with a description of its world. Every later release must open them.
fn write_missing_format_samples() -> Result<(), Box<dyn Error>> {
    let world = mid_run_fixture();
    let recording = recording();
    let recording_start = describe(Replay::from_bytes(&recording[..])?.world());
    let samples = [
        ("format-1.snapshot", world.snapshot().with_note(NOTE).to_bytes()),
        ("format-1.snapshot.txt", describe(&world).into()),
        ("format-1.recording", recording),
        ("format-1.recording.txt", recording_start.into()),
        // Release 2's files are of the program in `tests/languages`, which has every field that the release added.
        ("release-2.snapshot.txt", describe(Snapshot::load(path("release-2.snapshot"))?.world()).into()),
    ];
    for (name, bytes) in samples {
        if !path(name).exists() {
            fs::write(path(name), bytes)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_hashes_of_an_unreleased_version_are_replaced_and_only_on_request() {
        assert!(check_replaceable(LAST_RELEASED_VERSION, false).is_err());
        assert!(check_replaceable(LAST_RELEASED_VERSION, true).is_err());
        assert!(check_replaceable(LAST_RELEASED_VERSION + 1, false).is_err());
        assert!(check_replaceable(LAST_RELEASED_VERSION + 1, true).is_ok());
    }
}
