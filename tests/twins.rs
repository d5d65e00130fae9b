//! What the tests of determinism share.

use sweep2d::{Ray, ShapePair, ShapeTag, Snapshot, World};
pub use sweep2d_probe::reseal;

/// How many seeds a test tries. `SWEEP2D_SEEDS` asks for a longer search.
pub fn seeds(usual: u64) -> u64 {
    std::env::var("SWEEP2D_SEEDS").ok().and_then(|count| count.parse().ok()).unwrap_or(usual)
}

pub fn reloaded(world: &World) -> World {
    Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap().into_world()
}

/// What a game can see of the last step, by key, without the help of the snapshot code.
fn story(world: &World) -> impl PartialEq + std::fmt::Debug {
    let events = world.events();
    let name = |tag: ShapeTag| (tag.key, tag.number, tag.user_data, tag.body_data);
    let pairs = |pairs: &[ShapePair]| pairs.iter().map(|pair| [pair.a, pair.b].map(name)).collect::<Vec<_>>();
    let ray = |x: i32| world.cast_ray(Ray::new([x as f32, 9.0], [x as f32, -1.0])).unwrap();
    (
        [events.contact_begins(), events.contact_ends(), events.sensor_begins(), events.sensor_ends()].map(pairs),
        events.hits().iter().map(|hit| ([hit.a, hit.b].map(name), hit.point, hit.impulse)).collect::<Vec<_>>(),
        [events.slept(), events.woke()].map(|bodies| bodies.iter().map(|body| body.key).collect::<Vec<_>>()),
        events.broken_joints().iter().map(|joint| (joint.key, joint.force)).collect::<Vec<_>>(),
        (-14..=14).map(|x| ray(x).map(|hit| (name(hit.target), hit.distance))).collect::<Vec<_>>(),
    )
}

#[track_caller]
pub fn assert_alike(a: &World, b: &World, seed: u64) {
    if let Some(difference) = a.difference(b) {
        panic!("seed {seed}: {difference}");
    }
    assert_eq!(a.hash(), b.hash(), "seed {seed}, step {}", a.step_count());
    assert_eq!(story(a), story(b), "seed {seed}, step {}", a.step_count());
}
