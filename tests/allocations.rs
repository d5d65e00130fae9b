//! How much memory rollback, clones and queries allocate. The allocator counts for the whole process, so this is a
//! binary of its own, whose tests run one after another.

use std::alloc::System;

use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};
use sweep2d::{Body, Checkpoint, Pose, QueryFilter, Ray, Shape, Snapshot, Vec2, World};
use sweep2d_probe::{fix_checksums, fixture};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// The bytes that a job allocates.
fn allocated(job: impl FnOnce()) -> usize {
    let region = Region::new(ALLOCATOR);
    job();
    region.change().bytes_allocated
}

fn saving_and_restoring_allocate_nothing_once_warm() {
    let (mut world, mut checkpoint) = (fixture::new(1), Checkpoint::default());
    world.keep_hashes(16);
    let start = world.checkpoint();
    let mut run_with_rollbacks = || {
        world.restore(&start);
        let mut bytes = 0;
        for _ in 0..180 {
            fixture::apply_due_edits(&mut world, 1);
            bytes += allocated(|| world.save_into(&mut checkpoint));
            fixture::apply_due_edits(&mut world, 2);
            world.step();
            bytes += allocated(|| world.restore(&checkpoint));
            fixture::step(&mut world);
        }
        bytes
    };
    assert!(run_with_rollbacks() > 0);
    assert_eq!(run_with_rollbacks(), 0);
}

fn level(tiles: u32) -> World {
    let mut world = World::new();
    for tile in 0..tiles {
        let at = [(tile % 200) as f32, -((tile / 200) as f32)];
        world.insert(Body::fixed().key(tile.into()).at(at).shape(Shape::rectangle(1.0, 1.0))).unwrap();
    }
    for ball in 0..20 {
        world.insert(Body::dynamic().at([5.0 * ball as f32, 1.0]).shape(Shape::circle(0.5))).unwrap();
    }
    world.step();
    world
}

fn a_checkpoint_and_a_clone_are_no_larger_on_a_larger_level() {
    let size = |world: World| [allocated(|| drop(world.checkpoint())), allocated(|| drop(world.clone()))];
    assert_eq!(size(level(1_000)), size(level(30_000)));
}

fn breaking_a_tile_copies_a_small_part_of_a_shared_level() {
    let mut world = World::new();
    let whole = allocated(|| world = level(30_000));
    let clones: Vec<World> = (0..500).map(|_| world.clone()).collect();
    let copied = allocated(|| world.remove(world.find_body(12_345).unwrap()).unwrap());
    assert!(copied < whole / 50, "{copied} of {whole} bytes");
    assert!(clones.iter().all(|clone| clone.find_body(12_345).is_some()));
}

fn a_forged_count_in_a_snapshot_takes_no_memory() {
    let mut bytes = World::new().snapshot().to_bytes();
    let count = bytes.windows(4).position(|tag| tag == b"BODY").unwrap() + 16;
    bytes[count..count + 4].fill(0xff);
    fix_checksums(&mut bytes);
    assert!(allocated(|| assert!(Snapshot::from_bytes(&bytes).is_err())) < 10_000);
}

/// There are enough queries and awake shapes for a tree of them to be built after every step.
fn queries_and_bulk_calls_allocate_nothing_once_warm() {
    let mut world = level(1_000);
    let ball = |i: u32| Body::dynamic().at([(i % 100) as f32 * 1.1, 3.0 + (i / 100) as f32]).shape(Shape::circle(0.4));
    let bodies: Vec<_> = (0..500).map(|i| world.insert(ball(i)).unwrap()).collect();
    let zone = world.insert_shape(world.find_body(0).unwrap(), Shape::circle(9.0).sensor(true)).unwrap();
    let probes = [Shape::circle(1.0), Shape::rectangle(1.0, 2.0), Shape::polygon([Vec2::ZERO, Vec2::X, Vec2::Y])];
    let rays: Vec<_> = (0..100).map(|x| Ray::new([x as f32, 20.0], [x as f32 + 3.0, -9.0])).collect();
    let (mut first_hits, mut hits, mut tags) = (vec![None; rays.len()], Vec::new(), Vec::new());
    let (mut poses, forces) = (vec![Pose::default(); bodies.len()], vec![Vec2::Y; bodies.len()]);
    let filter = QueryFilter::new();
    let mut frame = |world: &mut World| -> sweep2d::Result<usize> {
        world.cast_rays(&rays, &mut first_hits)?;
        let mut found = first_hits.iter().flatten().count();
        for (&ray, probe) in rays.iter().zip(probes.iter().cycle()) {
            let pose = Pose::new([ray.from.x, 0.7], 0.3);
            found += usize::from(world.cast_ray_any(ray)? && world.cast_ray(ray)?.is_some());
            found += usize::from(world.cast_shape(probe, pose, [2.0, 5.0], filter)?.is_some());
            found += usize::from(world.closest_point(ray.from, f32::INFINITY, filter)?.is_some());
            found += world.cast_ray_all_into(ray, &mut hits).map(|()| hits.len().min(1))?;
            found += world.overlap_point_into(ray.to + Vec2::Y * 8.0, filter, &mut tags).map(|()| tags.len().min(1))?;
            found += world.overlap_box_into(ray.from, ray.to, filter, &mut tags).map(|()| tags.len().min(1))?;
            found += world.overlap_shape_into(probe, pose, filter, &mut tags).map(|()| tags.len().min(1))?;
            found += world.sensor_overlaps_into(zone, &mut tags).map(|()| tags.len().min(1))?;
        }
        world.read_poses(&bodies, &mut poses)?;
        world.apply_forces(&bodies, &forces)?;
        Ok(found)
    };
    let start = world.checkpoint();
    let mut run = || {
        world.restore(&start);
        let step_and_ask = |_| {
            world.step();
            allocated(|| assert!(frame(&mut world).unwrap() > 8 * rays.len()))
        };
        (0..30).map(step_and_ask).sum::<usize>()
    };
    assert!(run() > 0);
    assert_eq!(run(), 0);
}

fn main() {
    queries_and_bulk_calls_allocate_nothing_once_warm();
    saving_and_restoring_allocate_nothing_once_warm();
    a_checkpoint_and_a_clone_are_no_larger_on_a_larger_level();
    breaking_a_tile_copies_a_small_part_of_a_shared_level();
    a_forged_count_in_a_snapshot_takes_no_memory();
}
