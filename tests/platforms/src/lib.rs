//! Scenes whose hashes must be the same on every platform. `.ci/platforms` runs them, and the tests use them too.

mod checksums;
mod cuts;
pub mod fixture;
mod forces;
pub mod reference;
mod rng;
pub mod shared_island;
#[cfg(target_arch = "wasm32")]
mod wasm;

use std::fmt::Write;

pub use checksums::fix_checksums;
pub use rng::Rng;
use sweep2d::{Body, Shape, Simd, Snapshot, Solver, World};

const SEED: u64 = 1;
const FIXTURE_STEPS: u64 = 360;
const PILE_STEPS: u64 = 30;
const EXACT_STEPS: u64 = 120;
const FORCES_STEPS: u64 = 120;
const CUTS_STEPS: u64 = 90;
const COUPLED_STEPS: u64 = 6;

/// The fixture's name in the lines of hashes. It cannot change: released reference files hold it, and `.ci/platforms`
/// searches for it.
const FIXTURE_LABEL: &str = "yard";

/// The step count at which one platform takes a snapshot of the fixture for the next to resume.
const SNAPSHOT_STEP: u64 = 175;

/// A pyramid of 820 boxes far from the origin, and a bullet. It is large enough for a step to use several threads,
/// but one of them solves its island. [`shared_island`] has an island that all threads solve together.
fn pile() -> sweep2d::Result<World> {
    let mut world = World::new();
    let centre = 100_000.0;
    world.insert(Body::fixed().at([centre, -0.5]).shape(Shape::rectangle(100.0, 1.0)))?;
    for row in 0..40 {
        for column in row..40 {
            let position = [centre + f64::from(column) - 0.5 * f64::from(row) - 20.0, f64::from(row) + 0.5];
            world.insert(Body::dynamic().at(position).shape(Shape::rectangle(1.0, 1.0)))?;
        }
    }
    let bullet = Body::dynamic().at([centre - 30.0, 10.0]).velocity([200.0, 0.0]).bullet(true);
    world.insert(bullet.shape(Shape::circle(0.4).density(20.0)))?;
    Ok(world)
}

/// Advances a world to `last_step`, and returns a line for each step: the label, the step and the hash.
fn hash_lines(label: &str, mut world: World, last_step: u64, mut advance: impl FnMut(&mut World)) -> String {
    let mut lines = String::new();
    while world.step_count() < last_step {
        advance(&mut world);
        let _ = writeln!(lines, "{label} {} {:016x}", world.step_count(), world.hash());
    }
    lines
}

/// The lines of hashes of the exact solver: with the whole fixture, and with one mechanism that lies on a large wall.
fn exact_hashes() -> sweep2d::Result<String> {
    let mut whole = fixture::new(SEED);
    whole.set_settings(whole.settings().solver(Solver::Exact))?;
    let mut coupled = shared_island::new();
    let plank = coupled.find_body(shared_island::PLANK).expect("the wall has a plank");
    coupled.body_mut(plank)?.set_solver(Some(Solver::Exact))?;
    Ok(hash_lines("exact", whole, EXACT_STEPS, |world| fixture::advance(world, SEED))
        + &hash_lines("coupled", coupled, COUPLED_STEPS, World::step))
}

/// The lines of hashes of the pile, of the exact solver, of the forces, of the cuts, and last of the fixture.
///
/// # Panics
/// If the engine refuses a scene.
pub fn hashes() -> String {
    let (world, rope) = forces::new().expect("the world is valid");
    let (carved, level) = cuts::new().expect("the world is valid");
    hash_lines("pile", pile().expect("the pile is valid"), PILE_STEPS, World::step)
        + &exact_hashes().expect("the settings are valid")
        + &hash_lines("forces", world, FORCES_STEPS, |world| forces::advance(world, &rope))
        + &hash_lines("cuts", carved, CUTS_STEPS, |world| cuts::advance(world, level).expect("the cuts are valid"))
        + &hash_lines(FIXTURE_LABEL, fixture::new(SEED), FIXTURE_STEPS, |world| fixture::advance(world, SEED))
}

/// The fixture in mid-run, after some edits and before the step that follows them.
pub fn mid_run_fixture() -> World {
    let mut world = fixture::new(SEED);
    for _ in 0..SNAPSHOT_STEP {
        fixture::advance(&mut world, SEED);
    }
    fixture::apply_due_edits(&mut world, SEED);
    world
}

/// Goes on from a snapshot of [`mid_run_fixture`], which should give the last lines of [`hashes`].
pub fn resume(snapshot: Snapshot) -> String {
    hash_lines(FIXTURE_LABEL, snapshot.into_world(), FIXTURE_STEPS, |world| match world.step_count() {
        // The snapshot already holds this step's edits.
        SNAPSHOT_STEP => fixture::step(world),
        _ => fixture::advance(world, SEED),
    })
}

/// Returns what the probe prints for `hashes`, `snapshot` or `resume`. Only `resume` reads `input`, as a snapshot.
///
/// # Errors
/// If the command is unknown or the snapshot is refused.
pub fn run_command(command: &str, input: &[u8]) -> Result<Vec<u8>, String> {
    match command {
        // The fixture comes last, since `.ci/platforms` compares a resumed run with the last lines.
        "hashes" => Ok((shared_island::hashes(Simd::Auto) + &hashes()).into()),
        "snapshot" => Ok(mid_run_fixture().snapshot().to_bytes()),
        "resume" => Ok(resume(Snapshot::from_bytes(input).map_err(|error| error.to_string())?).into()),
        _ => Err("usage: probe hashes | snapshot | resume < SNAPSHOT | reference [--unreleased | --path]".into()),
    }
}
