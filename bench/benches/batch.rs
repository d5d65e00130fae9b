//! 10,000 worlds of ten bodies in a turning drum, as a batch and as a list that `par_iter_mut` steps.
//!
//! It takes the number of threads, which is 1 by default. `bench/batch-against-release-1` runs it beside release 1.

use std::time::Instant;

use rand::{Rng, SeedableRng};
use rayon::prelude::*;
use sweep2d::{Batch, BodyId, World};
use sweep2d_bench::heap::{Counting, freed_by};
use sweep2d_scenes::{Run, builtin};

#[global_allocator]
static HEAP: Counting = Counting;

const WORLDS: usize = 10_000;
const STEPS: u32 = 120;

fn new_world() -> World {
    Run::new(&builtin::busy(10, 1)).expect("the engine takes the scene").into_world()
}

/// Clones of one world, whose bodies are given velocities of their own so that no two worlds run alike.
fn varied_clones() -> Batch {
    let (template, mut random) = (new_world(), rand_pcg::Pcg32::seed_from_u64(1));
    let bodies: Vec<BodyId> = template.bodies().skip(1).map(|body| body.id()).collect();
    let velocity = |_| [(); 2].map(|()| random.random_range(-2.0..2.0f32));
    let velocities: Vec<_> = (0..WORLDS * bodies.len()).map(velocity).collect();
    let mut batch = Batch::new(&template, WORLDS).expect("the count is in range");
    batch.set_velocities(&bodies, &velocities).expect("the velocities are finite");
    batch
}

/// Prints the time of a step of all worlds, and the memory of each.
fn measure<W>(name: &str, mut worlds: W, step: impl Fn(&mut W)) {
    let start = Instant::now();
    (0..STEPS).for_each(|_| step(&mut worlds));
    let milliseconds = 1e3 * start.elapsed().as_secs_f64() / f64::from(STEPS);
    println!("| {name} | {milliseconds:.1} | {:.2} |", freed_by(worlds) as f64 / WORLDS as f64 / 1024.0);
}

fn main() {
    let threads = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(1);
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("the threads can be started").install(|| {
        println!("| Worlds | Mean step of all (ms) | Heap (KiB a world) |\n|---|--:|--:|");
        let built_apart = || (0..WORLDS).map(|_| new_world());
        measure("batch of clones", varied_clones(), |batch| batch.step(1));
        measure("batch, built apart", built_apart().collect(), |batch: &mut Batch| batch.step(1));
        measure("list, built apart", built_apart().collect(), |list: &mut Vec<_>| {
            list.par_iter_mut().for_each(World::step)
        });
    });
}
