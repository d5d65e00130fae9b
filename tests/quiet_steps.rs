//! A step in which nothing new touches allocates nothing, but for the jobs with which rayon starts its helpers. The allocator counts for the whole process, so this is a
//! binary of its own with one test.

use std::alloc::System;

use stats_alloc::{INSTRUMENTED_SYSTEM, Region, Stats, StatsAlloc};
use sweep2d::{Body, Joint, Motor, Settings, Shape, Sharing, Solver, World};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// The steps in which a world's lists grow to fit what was inserted.
const WARM_UP_STEPS: u32 = 3;

fn world(gravity: f32, bodies: impl Iterator<Item = Body>) -> World {
    let mut world = World::with_settings(Settings::default().sleep(false).gravity([0.0, gravity])).unwrap();
    world.insert(Body::fixed().at([0.0, -0.5]).shape(Shape::rectangle(4000.0, 1.0))).unwrap();
    bodies.for_each(|body| _ = world.insert(body).unwrap());
    world
}

/// For the exact solver: swinging cranes, turning arms, and welded beams that each bear a stack of the sweep and a
/// bouncy ball.
fn machines() -> World {
    let cube = |x: f64, y: f64| Body::dynamic().at([x, y]).shape(Shape::rectangle(1.0, 1.0));
    let mut world = world(-10.0, [].into_iter());
    for index in 0..12 {
        let root = 50.0 * f64::from(index);
        let mut last = world.insert(Body::fixed().at([root, 30.0])).unwrap();
        for link in 1..=10u8 {
            let next = cube(root + f64::from(link), 30.0).mass(if link == 10 { 500.0 } else { 1.0 });
            // The cranes swing from the start, since a world's first fast bodies make room for their sweeps.
            let next =
                world.insert(next.velocity([0.0, if index % 3 == 0 { -2.0 * f32::from(link) } else { 0.0 }])).unwrap();
            let joint = match index % 3 {
                0 => Joint::distance(last, next),
                1 => Joint::revolute(last, next).anchors([0.5, 0.0], [-0.5, 0.0]).motor(Motor::new(0.02, 1e6)),
                _ => Joint::weld(last, next).anchors([0.5, 0.0], [-0.5, 0.0]),
            };
            world.insert_joint(joint).unwrap();
            last = next;
        }
        if index % 3 == 2 {
            (1..4).for_each(|level| _ = world.insert(cube(root + 8.0, 30.0 + f64::from(level))).unwrap());
            world.insert(Body::dynamic().at([root + 5.0, 31.0]).shape(Shape::circle(0.5).restitution(0.5))).unwrap();
        }
    }
    world
}

fn on_exact_solver(mut world: World) -> World {
    world.set_settings(world.settings().solver(Solver::Exact)).unwrap();
    world
}

fn scenes() -> [(&'static str, World); 8] {
    let cube = |x: f64, y: f64| Body::dynamic().at([x, y]).shape(Shape::rectangle(1.0, 1.0).events(true));
    let grid = || (0..1000).map(|index| (f64::from(index / 5), f64::from(index % 5)));
    let rng = &mut fastrand::Rng::with_seed(0);
    let mut asleep = world(-10.0, grid().map(|(x, y)| cube(2.0 * x, y + 0.5).asleep(true)));
    asleep.set_settings(asleep.settings().sleep(true)).unwrap();
    (0..120).for_each(|_| asleep.step());
    [
        ("resting piles", world(-10.0, grid().map(|(x, y)| cube(2.0 * x, y + 0.5)))),
        ("sleeping piles", asleep),
        ("machines", machines()),
        ("exact piles", on_exact_solver(world(-10.0, grid().take(100).map(|(x, y)| cube(2.0 * x, y + 0.5))))),
        ("a pile too large to be exact", on_exact_solver(world(-10.0, (0..1100).map(|x| cube(x.into(), 0.5))))),
        (
            "free flight",
            world(-10.0, grid().map(|(x, y)| cube(2.0 * x, 2.0 * y + 50.0).velocity([x as f32, 5.0 * y as f32]))),
        ),
        // Their corners sweep circles 1.414 across, so their bounding boxes overlap and separate, but the shapes
        // never touch.
        (
            "tumbling",
            world(0.0, grid().map(|(x, y)| cube(1.45 * x, 1.45 * y + 9.0).spin(3.0 * rng.f32()).velocity([1.0, 1.0]))),
        ),
        (
            "contacts ending",
            world(0.0, grid().map(|(x, y)| cube(2.0 * x, y + 0.5).velocity([0.0, 0.05 * (y as f32 + 1.0)]))),
        ),
    ]
}

/// What rayon allocates to spawn a job that holds two words, as a helper's does.
fn bytes_of_a_helper_job() -> usize {
    let (region, words) = (Region::new(ALLOCATOR), [0usize; 2]);
    rayon::spawn(move || _ = std::hint::black_box(words));
    region.change().bytes_allocated
}

#[test]
fn a_step_in_which_nothing_new_touches_allocates_nothing() {
    let mut failures = Vec::new();
    for threads in [1, 2] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        // A thread's first job allocates in the pool.
        pool.broadcast(|_| rayon::join(|| (), || ()));
        pool.install(|| {
            let job_bytes = bytes_of_a_helper_job();
            for (name, mut world) in scenes() {
                world.set_sharing(Sharing::Always);
                (0..WARM_UP_STEPS).for_each(|_| world.step());
                for step in WARM_UP_STEPS..90 {
                    let region = Region::new(ALLOCATOR);
                    world.step();
                    let Stats { allocations, reallocations, bytes_allocated, .. } = region.change();
                    let are_jobs = world.stats().threads > 1 && bytes_allocated == allocations * job_bytes;
                    let count = reallocations + if are_jobs { 0 } else { allocations };
                    assert_eq!(world.events().contact_begins(), [], "{name}: something new touched");
                    if count > 0 {
                        failures.push(format!("{name}, {threads} threads, step {step}: {count}"));
                    }
                }
            }
        });
    }
    assert!(failures.is_empty(), "{failures:#?}");
}
