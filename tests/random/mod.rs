//! Long seeded sequences of every public call. Each is played twice: on one thread with the validator after every call,
//! and on several threads and the portable SIMD path, in a world whose slots and caches differ. Both must agree.
//!
//! `SWEEP2D_OPERATIONS` sets how many calls a test makes, and `SWEEP2D_SEED` the seed of its first sequence.

mod calls;
mod copies;
mod dice;
mod ledger;

use calls::{Game, Size};
use sweep2d::Simd;

use crate::support::on_threads;

fn setting(name: &str, or_else: u64) -> u64 {
    std::env::var(name).map_or(or_else, |text| text.parse().unwrap_or_else(|_| panic!("{name} is not a whole number")))
}

/// Returns whether any step shared an island among threads.
fn play_twice(seed: u64, size: Size, calls: u64) -> bool {
    println!("SWEEP2D_SEED={seed}");
    let trace: Vec<_> = on_threads(1, || {
        let mut game = Game::new(seed, size, Simd::Auto, 0);
        let play = |index| {
            let call = game.call();
            if let Err(fault) = game.world.validate() {
                panic!("seed {seed}, call {index} ({call}): {fault}");
            }
            game.digest()
        };
        let trace = (0..calls).map(play).collect();
        game.finish();
        trace
    });
    on_threads([2, 3, 8][seed as usize % 3], || {
        let mut game = Game::new(seed, size, Simd::Portable, 40);
        let mut shared_an_island = false;
        for (index, wanted) in trace.into_iter().enumerate() {
            if index % 37 == 0 {
                game.world = game.world.clone();
            }
            let call = game.call();
            assert_eq!(game.digest(), wanted, "seed {seed}, call {index} ({call}): the twins differ");
            shared_an_island |= game.world.stats().shared_islands > 0;
        }
        shared_an_island
    })
}

/// Returns how many of the sequences shared an island among threads.
fn play(size: Size, total: u64, each: u64) -> usize {
    let first = setting("SWEEP2D_SEED", 0);
    (first..first + total.div_ceil(each)).filter(|&seed| play_twice(seed, size, each)).count()
}

#[test]
fn random_calls_keep_a_small_world_valid_and_the_same_everywhere() {
    play(Size::Small, setting("SWEEP2D_OPERATIONS", 10_000), 1000);
}

/// A call costs far more here, so it makes a fiftieth as many.
#[test]
fn random_calls_keep_a_large_world_valid_and_the_same_everywhere() {
    assert!(play(Size::Large, setting("SWEEP2D_OPERATIONS", 10_000) / 50, 200) > 0, "no step shared an island");
}
