//! The files in `tests/platforms/reference`, and how they are made.

use std::error::Error;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use sweep2d::{Replay, SIMULATION_VERSION, World};

use crate::{SEED, handover, hashes, yard};

/// The path of a reference file.
pub fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("reference").join(name)
}

/// The name of the file of hashes for this [`SIMULATION_VERSION`].
pub fn hashes_name() -> String {
    format!("simulation-{SIMULATION_VERSION}.txt")
}

/// What a world holds, in words, as its public interface shows it. It names no result of a later step.
pub fn inventory(world: &World) -> String {
    let mut text = format!("step {} gravity {}\n", world.step_count(), world.gravity());
    for body in world.bodies() {
        let (key, data, kind, asleep) = (body.key(), body.user_data(), body.kind(), body.is_asleep());
        let (position, angle, velocity, spin) = (body.position(), body.angle(), body.velocity(), body.spin());
        let numbers =
            [position.x, position.y, angle, velocity.x.into(), velocity.y.into(), spin.into()].map(|n| n + 0.0);
        let _ = writeln!(text, "body {key} data {data} {kind:?} asleep {asleep} motion {numbers:?}");
        for shape in body.shapes().filter_map(|shape| world.shape(shape).ok()) {
            let (tag, given) = (shape.tag(), shape.definition());
            let _ = writeln!(
                text,
                "  shape {} data {} {:?} at {}",
                tag.number, tag.user_data, given.geometry, given.offset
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

/// A recording of the yard with edits, hooks, a rollback and a note.
fn recording() -> Vec<u8> {
    let mut world = yard::new(SEED);
    world.start_recording();
    world.record_note(b"the yard");
    (0..50).for_each(|_| yard::advance(&mut world, SEED));
    let checkpoint = world.checkpoint();
    (0..5).for_each(|_| yard::advance(&mut world, SEED));
    world.restore(&checkpoint);
    (0..65).for_each(|_| yard::advance(&mut world, SEED));
    world.stop_recording().unwrap_or_default()
}

/// Writes the reference files that are missing. With `unreleased` it replaces those that are there too.
///
/// # Errors
/// If a file cannot be written, or the hashes have changed and [`SIMULATION_VERSION`] has not.
pub fn write(unreleased: bool) -> Result<(), Box<dyn Error>> {
    let (hashes, world, recording) = (hashes(), handover(), recording());
    if !unreleased && fs::read_to_string(path(&hashes_name())).is_ok_and(|old| old != hashes) {
        return Err(
            "the hashes have changed: raise SIMULATION_VERSION, or pass --unreleased if no release has it".into()
        );
    }
    let start = inventory(Replay::from_bytes(&recording[..])?.world());
    let first_format = [
        ("format-1.snapshot", world.snapshot().with_note("the yard").to_bytes()),
        ("format-1.snapshot.txt", inventory(&world).into()),
        ("format-1.recording", recording),
        ("format-1.recording.txt", start.into()),
    ];
    for (name, bytes) in first_format {
        // Once the first version is released, its files stay as they are.
        if !path(name).exists() || (unreleased && SIMULATION_VERSION == 1) {
            fs::write(path(name), bytes)?;
        }
    }
    Ok(fs::write(path(&hashes_name()), hashes)?)
}
