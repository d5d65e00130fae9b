//! How much memory rollback and clones allocate. The allocator counts for the whole process, so this is a binary of
//! its own, whose tests run one after another.

use std::alloc::System;

use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};
use sweep2d::{Body, Checkpoint, Shape, Snapshot, World};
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

fn main() {
    saving_and_restoring_allocate_nothing_once_warm();
    a_checkpoint_and_a_clone_are_no_larger_on_a_larger_level();
    breaking_a_tile_copies_a_small_part_of_a_shared_level();
    a_forged_count_in_a_snapshot_takes_no_memory();
}
