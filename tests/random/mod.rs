//! Long seeded sequences of every public call. Each is run twice: on one thread with the validator after every call,
//! and on several threads and the portable SIMD path, in a world whose slots and caches differ. Both must agree.
//!
//! `SWEEP2D_OPERATIONS` sets how many calls a test makes, and `SWEEP2D_SEED` the seed of its first sequence.

mod batches;
mod bodies;
mod bulk;
mod characters;
mod cuts;
mod driver;
mod event_tracker;
mod joints;
mod queries;
mod rng;
mod round_trips;
mod shapes;

use driver::{Driver, Size};
use sweep2d::Simd;

use crate::support::on_threads;

fn env_number(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("{name} is not a whole number")))
}

/// Returns whether any step shared an island among threads.
fn run_twice(seed: u64, size: Size, calls: u64) -> bool {
    println!("SWEEP2D_SEED={seed}");
    let trace: Vec<_> = on_threads(1, || {
        let mut driver = Driver::new(seed, size, Simd::Auto, 0);
        let checked_call = |index| {
            let call = driver.call();
            if let Err(fault) = driver.world.validate() {
                panic!("seed {seed}, call {index} ({call}): {fault}");
            }
            driver.digest()
        };
        let trace = (0..calls).map(checked_call).collect();
        driver.finish();
        trace
    });
    on_threads([2, 3, 8][seed as usize % 3], || {
        let mut driver = Driver::new(seed, size, Simd::Portable, 40);
        let mut shared_an_island = false;
        for (index, expected) in trace.into_iter().enumerate() {
            if index % 37 == 0 {
                driver.world = driver.world.clone();
            }
            let call = driver.call();
            assert_eq!(driver.digest(), expected, "seed {seed}, call {index} ({call}): the two runs differ");
            shared_an_island |= driver.world.stats().shared_islands > 0;
        }
        shared_an_island
    })
}

/// Returns how many of the sequences shared an island among threads.
fn run_sequences(size: Size, total_calls: u64, calls_per_sequence: u64) -> usize {
    let first = env_number("SWEEP2D_SEED", 0);
    (first..first + total_calls.div_ceil(calls_per_sequence))
        .filter(|&seed| run_twice(seed, size, calls_per_sequence))
        .count()
}

#[test]
fn random_calls_keep_a_small_world_valid_and_the_same_everywhere() {
    run_sequences(Size::Small, env_number("SWEEP2D_OPERATIONS", 10_000), 1000);
}

/// A call costs far more in a large world, so this test makes a fiftieth as many.
#[test]
fn random_calls_keep_a_large_world_valid_and_the_same_everywhere() {
    assert!(
        run_sequences(Size::Large, env_number("SWEEP2D_OPERATIONS", 10_000) / 50, 200) > 0,
        "no step shared an island"
    );
}

#[test]
fn random_calls_keep_a_crowded_world_valid_and_the_same_everywhere() {
    run_sequences(Size::Crowded, env_number("SWEEP2D_OPERATIONS", 10_000) / 40, 50);
}
