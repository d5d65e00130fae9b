//! Jobs that are easily made quadratic, each at two sizes. Arguments choose among them by name.

use std::f64::consts::TAU;
use std::hint::black_box;
use std::time::{Duration, Instant};

use sweep2d::{Body, BodyId, Character, Filter, Fluid, Ray, Replay, Settings, Shape, World};

/// Builds a world of a size, and returns the time of the part that is measured.
type Job = fn(u32) -> Duration;

const JOBS: [(&str, Job); 14] = [
    ("add shapes to a body", |size| edit_shapes(size, false)),
    ("add shapes and set their density", |size| edit_shapes(size, true)),
    ("shapes by index", shapes_by_index),
    ("replay edits to shapes", replay_shape_edits),
    ("contacts of sleepers", |size| contacts(size, false)),
    ("contacts after a wake", |size| contacts(size, true)),
    ("wake a row inserted asleep", wake_row),
    ("ring of bullets", ring_of_bullets),
    ("plank on tiles", plank_on_tiles),
    ("characters on one spot", |size| characters(size, Filter::default())),
    ("characters on one spot, filtered", |size| characters(size, Filter::default().group(-1))),
    ("fluids on balls", fluids_on_balls),
    ("block at 1e9", |size| far_blocks(size, &[1e9 - 1e4])),
    ("blocks at 0 and 1e9", |size| far_blocks(size, &[0.0, 1e9 - 1e4])),
];

const SIZES: [u32; 2] = [1000, 10_000];
const ROUNDS: usize = 5;

fn timed(job: impl FnOnce()) -> Duration {
    let start = Instant::now();
    job();
    start.elapsed()
}

fn new_world(sleep: bool) -> World {
    let mut world = World::with_settings(Settings::default().sleep(sleep)).unwrap();
    world.set_max_threads(1).unwrap();
    world
}

fn steps(world: &mut World, count: u32) {
    (0..count).for_each(|_| world.step());
}

fn tile(index: u32) -> Shape {
    Shape::rectangle(1.0, 1.0).offset([(index % 100) as f32, (index / 100) as f32])
}

fn edit_shapes(size: u32, set_density: bool) -> Duration {
    let mut world = new_world(true);
    let ship = world.insert(Body::dynamic()).unwrap();
    timed(|| {
        let shapes: Vec<_> = (0..size).map(|index| world.insert_shape(ship, tile(index)).unwrap()).collect();
        world.step();
        for shape in shapes.into_iter().filter(|_| set_density) {
            world.shape_mut(shape).unwrap().set_density(2.0).unwrap();
        }
        world.step();
    })
}

fn disable_by_index(world: &mut World, size: u32) {
    let map = world.insert(Body::fixed().shapes((0..size).map(tile))).unwrap();
    for index in 0..size as usize {
        let shape = world.body(map).unwrap().shapes().nth(index).unwrap();
        world.shape_mut(shape).unwrap().set_enabled(false).unwrap();
    }
    world.step();
}

fn shapes_by_index(size: u32) -> Duration {
    timed(|| disable_by_index(&mut new_world(true), size))
}

fn replay_shape_edits(size: u32) -> Duration {
    let mut world = new_world(true);
    world.start_recording();
    disable_by_index(&mut world, size);
    let mut replay = Replay::from_bytes(world.stop_recording().unwrap()).unwrap();
    timed(|| while replay.step().unwrap() {})
}

/// A row of boxes that touch, on a ground.
fn row(size: u32, asleep: bool) -> (World, Vec<BodyId>) {
    let mut world = new_world(true);
    world.insert(Body::fixed().at([0.0, -0.5]).shape(Shape::rectangle(size as f32, 1.0))).unwrap();
    let cube = |x: u32| Body::dynamic().at([0.25 * f64::from(x), 0.125]).shape(Shape::rectangle(0.25, 0.25));
    let cubes = (0..size).map(|x| world.insert(cube(x).asleep(asleep)).unwrap()).collect();
    world.step();
    (world, cubes)
}

fn contacts(size: u32, wake: bool) -> Duration {
    let (mut world, cubes) = row(size, false);
    while world.stats().awake_bodies > 0 {
        world.step();
    }
    if wake {
        world.body_mut(cubes[0]).unwrap().wake().unwrap();
    }
    timed(|| world.bodies().for_each(|body| _ = black_box(body.contacts().count())))
}

fn wake_row(size: u32) -> Duration {
    let (mut world, cubes) = row(size, true);
    world.body_mut(cubes[0]).unwrap().wake().unwrap();
    timed(|| world.step())
}

fn ring_of_bullets(size: u32) -> Duration {
    let mut world = new_world(true);
    for index in 0..size {
        let (y, x) = (TAU * f64::from(index) / f64::from(size)).sin_cos();
        let bullet = Body::dynamic().at([20.0 * x, 20.0 * y]).velocity([100.0 * x as f32, 100.0 * y as f32]);
        world.insert(bullet.bullet(true).shape(Shape::circle(0.05).filter(Filter::default().group(-1)))).unwrap();
    }
    timed(|| steps(&mut world, 20))
}

fn plank_on_tiles(size: u32) -> Duration {
    let mut world = new_world(false);
    for x in 0..size {
        world.insert(Body::fixed().at([f64::from(x), -0.5]).shape(Shape::rectangle(1.0, 1.0))).unwrap();
    }
    let plank = Shape::rectangle(0.9 * size as f32, 1.0);
    world.insert(Body::dynamic().at([0.5 * f64::from(size), 0.5]).shape(plank)).unwrap();
    timed(|| steps(&mut world, 10))
}

/// These sizes are a tenth of the others: 100 and 1,000.
fn characters(size: u32, filter: Filter) -> Duration {
    let mut world = new_world(true);
    world.insert(Body::fixed().at([0.0, -0.5]).shape(Shape::rectangle(100.0, 1.0))).unwrap();
    let player = Body::kinematic().at([0.0, 0.9]).shape(Shape::capsule([0.0, -0.6], [0.0, 0.6], 0.3).filter(filter));
    let players: Vec<_> = (0..size / 10).map(|_| world.insert(player.clone()).unwrap()).collect();
    timed(|| {
        for _ in 0..10 {
            for &player in &players {
                world.move_character(player, &Character::new([0.0, 1.0]), [0.05, -0.01]).unwrap();
            }
            world.step();
        }
    })
}

fn fluids_on_balls(size: u32) -> Duration {
    let mut world = new_world(true);
    for _ in 0..size {
        world.insert(Body::fixed().shape(Shape::circle(3.0).sensor(true).fluid(Fluid::new(1.0)))).unwrap();
        world.insert(Body::dynamic().shape(Shape::circle(0.5))).unwrap();
    }
    timed(|| world.step())
}

/// Inserts blocks of boxes, steps them, and casts a ray at each column.
fn far_blocks(size: u32, places: &[f64]) -> Duration {
    let (mut world, columns) = (new_world(false), size / 10);
    timed(|| {
        for &at in places {
            world.insert(Body::fixed().at([at, at - 0.5]).shape(Shape::rectangle(2.0 * columns as f32, 1.0))).unwrap();
            for index in 0..size {
                let (x, y) = (0.6 * f64::from(index % columns), 0.25 + 0.5 * f64::from(index / columns));
                world.insert(Body::dynamic().at([at + x, at + y]).shape(Shape::rectangle(0.5, 0.5))).unwrap();
            }
        }
        steps(&mut world, 20);
        for x in (0..columns).map(|column| places[0] + 0.6 * f64::from(column)) {
            black_box(world.cast_ray(Ray::new([x, places[0] + 9.0], [x, places[0]])).unwrap());
        }
    })
}

fn main() {
    let names: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    println!("| Job | Small, ms | Ten times the size, ms | Ratio |\n|---|--:|--:|--:|");
    for (name, job) in JOBS.iter().filter(|(name, _)| names.is_empty() || names.iter().any(|part| name.contains(part)))
    {
        let rounds = [(); ROUNDS].map(|()| SIZES.map(job));
        let [small, large] = [0, 1].map(|size| {
            let mut times = rounds.map(|round| round[size]);
            times.sort_unstable();
            times[ROUNDS / 2].as_secs_f64() * 1e3
        });
        println!("| {name} | {small:.2} | {large:.1} | {:.1} |", large / small);
    }
}
