//! Assertions and helpers that several test modules use.

use std::fmt::Debug;

use sweep2d::{Ray, ShapePair, ShapeTag, Snapshot, World};

#[track_caller]
pub fn assert_near(what: &str, actual: impl Into<f64>, expected: f64, tolerance: f64) {
    let actual = actual.into();
    assert!((actual - expected).abs() <= tolerance, "{what} is {actual}, want {expected} +- {tolerance}");
}

pub fn run(world: &mut World, steps: u32) {
    for _ in 0..steps {
        world.step();
    }
}

/// Runs `job` in a pool of this many threads.
pub fn on_threads<T: Send>(threads: usize, job: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(job)
}

/// How many seeds a test tries: `default`, unless `SWEEP2D_SEEDS` asks for a longer search.
pub fn seed_count(default: u64) -> u64 {
    std::env::var("SWEEP2D_SEEDS").ok().and_then(|count| count.parse().ok()).unwrap_or(default)
}

/// A copy of the world, made by writing a snapshot's bytes and reading them back.
pub fn reloaded(world: &World) -> World {
    Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap().into_world()
}

/// Asserts that two worlds have the same state, hash, events and query results. `seed` is for the failure message.
#[track_caller]
pub fn assert_same_state(a: &World, b: &World, seed: u64) {
    if let Some(difference) = a.difference(b) {
        panic!("seed {seed}: {difference}");
    }
    assert_eq!(a.hash(), b.hash(), "seed {seed}, step {}", a.step_count());
    assert_eq!(observations(a), observations(b), "seed {seed}, step {}", a.step_count());
}

/// The last step's events and the hits of a row of rays, with keys in place of handles.
///
/// `World::difference` is built on the snapshot code, so it cannot see what snapshots leave out. These can.
fn observations(world: &World) -> impl PartialEq + Debug {
    let events = world.events();
    let identity = |tag: ShapeTag| (tag.key, tag.number, tag.user_data, tag.body_data);
    let pairs = |pairs: &[ShapePair]| pairs.iter().map(|pair| [pair.a, pair.b].map(identity)).collect::<Vec<_>>();
    let ray = |x: i32| world.cast_ray(Ray::new([x as f32, 9.0], [x as f32, -1.0])).unwrap();
    (
        [events.contact_begins(), events.contact_ends(), events.sensor_begins(), events.sensor_ends()].map(pairs),
        events.hits().iter().map(|hit| ([hit.a, hit.b].map(identity), hit.point, hit.impulse)).collect::<Vec<_>>(),
        [events.slept(), events.woke()].map(|bodies| bodies.iter().map(|body| body.key).collect::<Vec<_>>()),
        events.broken_joints().iter().map(|joint| (joint.key, joint.force)).collect::<Vec<_>>(),
        (-14..=14).map(|x| ray(x).map(|hit| (identity(hit.target), hit.distance))).collect::<Vec<_>>(),
    )
}
