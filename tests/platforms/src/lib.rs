//! Scenes whose hashes must be the same on every platform. `.ci/platforms` runs them, and the tests use them too.

mod dice;
pub mod reference;
mod seal;
#[cfg(target_arch = "wasm32")]
mod wasm;
pub mod yard;

use std::fmt::Write;

pub use dice::Dice;
pub use seal::reseal;
use sweep2d::{Body, Shape, Snapshot, World};

const SEED: u64 = 1;
const YARD_STEPS: u64 = 360;
const PILE_STEPS: u64 = 30;

/// The step before which the yard is handed from one platform to another. It has edits waiting.
const HANDOVER: u64 = 175;

/// A pyramid of 820 boxes, far from the origin: one island, large enough to be shared among threads.
fn pile() -> sweep2d::Result<World> {
    let (mut world, far) = (World::new(), 100_000.0);
    world.insert(Body::fixed().at([far, -0.5]).shape(Shape::rectangle(100.0, 1.0)))?;
    for (row, column) in (0..40).flat_map(|row| (row..40).map(move |column| (f64::from(row), f64::from(column)))) {
        world.insert(
            Body::dynamic().at([far + column - 0.5 * row - 20.0, row + 0.5]).shape(Shape::rectangle(1.0, 1.0)),
        )?;
    }
    let shot = Body::dynamic().at([far - 30.0, 10.0]).velocity([200.0, 0.0]).bullet(true);
    world.insert(shot.shape(Shape::circle(0.4).density(20.0)))?;
    Ok(world)
}

fn trace(name: &str, mut world: World, last: u64, mut advance: impl FnMut(&mut World)) -> String {
    let mut lines = String::new();
    while world.step_count() < last {
        advance(&mut world);
        let _ = writeln!(lines, "{name} {} {:016x}", world.step_count(), world.hash());
    }
    lines
}

/// A line for each step of each scene: the scene, the step and the hash. The yard comes last.
///
/// # Panics
/// If the engine refuses a scene.
pub fn hashes() -> String {
    trace("pile", pile().expect("the pile is valid"), PILE_STEPS, World::step)
        + &trace("yard", yard::new(SEED), YARD_STEPS, |world| yard::advance(world, SEED))
}

/// The yard in mid-run, between some edits and their step.
pub fn handover() -> World {
    let mut world = yard::new(SEED);
    (0..HANDOVER).for_each(|_| yard::advance(&mut world, SEED));
    yard::meddle(&mut world, SEED);
    world
}

/// Goes on from a snapshot of [`handover`], which should give the last lines of [`hashes`].
pub fn resume(snapshot: Snapshot) -> String {
    trace("yard", snapshot.into_world(), YARD_STEPS, |world| match world.step_count() {
        HANDOVER => yard::step(world),
        _ => yard::advance(world, SEED),
    })
}

/// What the probe prints for `hashes`, `snapshot` or `resume`, of which the last reads a snapshot.
///
/// # Errors
/// If the command is unknown or the snapshot is refused.
pub fn answer(command: &str, input: &[u8]) -> Result<Vec<u8>, String> {
    match command {
        "hashes" => Ok(hashes().into()),
        "snapshot" => Ok(handover().snapshot().to_bytes()),
        "resume" => Ok(resume(Snapshot::from_bytes(input).map_err(|error| error.to_string())?).into()),
        _ => Err("usage: probe hashes | snapshot | resume < SNAPSHOT | reference [--unreleased]".into()),
    }
}
