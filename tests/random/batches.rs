//! The worlds that random calls make, stepped in one batch.

use sweep2d::{Batch, Settings, Simd, World};

use super::driver::{Driver, Size};
use crate::support::{assert_same_state, on_threads, run, seed_count};

#[test]
fn random_worlds_get_the_same_bits_in_a_batch_as_alone() {
    let mut drivers: Vec<_> = (0..seed_count(70)).map(|seed| Driver::new(seed, Size::Small, Simd::Auto, 0)).collect();
    // One batch serves every round, so its scratch memory meets many worlds.
    let mut batch = Batch::new(&World::new(), drivers.len()).unwrap();
    for round in 0..12 {
        let mut alone = Vec::new();
        for (driver, world) in drivers.iter_mut().zip(batch.worlds_mut()) {
            for _ in 0..20 {
                driver.call();
                for body in driver.world.bodies() {
                    assert_eq!(body.is_touching(), body.contacts().len() > 0);
                }
            }
            world.restore(&driver.world.checkpoint());
            // Only worlds with equal settings share lanes.
            if round % 3 > 0 {
                world.set_settings(Settings::default()).unwrap();
            }
            alone.push(world.clone());
        }
        // A world's own caches must notice the steps that it took in the batch.
        on_threads(1 + round % 2, || batch.step(5));
        batch.worlds_mut().iter_mut().for_each(World::step);
        batch.step(5);
        batch.worlds_mut().iter_mut().for_each(World::step);
        for (seed, (world, alone)) in (0..).zip(batch.worlds().iter().zip(&mut alone)) {
            run(alone, 12);
            assert_same_state(world, alone, seed);
            world.validate().unwrap();
        }
    }
}
