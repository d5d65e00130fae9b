//! The time of each stage of a step, on one thread, by the engine's own timers.
//!
//! Benchmarks are called `STAGE/SCENE`, so `cargo bench -p sweep2d-bench -- solver/` runs one stage on every scene.

use criterion::{Criterion, SamplingMode};
use std::cell::LazyCell;
use std::time::Duration;
use sweep2d::World;
use sweep2d_scenes::{Run, builtin};

/// Each scene, with the number of steps after which it is under its typical load.
const SCENES: [(&str, u64); 7] = [
    ("large_pyramid", 30),
    ("many_pyramids", 30),
    ("joint_grid", 100),
    ("smash", 120),
    ("washer", 150),
    ("rain", 400),
    ("elastic", 60),
];

/// The number of steps that an iteration times. Each starts from a copy of one world, so all do the same work.
const WINDOW: u32 = 8;

fn warmed_up(scene: &str, steps: u64) -> Run {
    let mut run = Run::new(&builtin::find(scene).expect("the scene is built in")).expect("the engine takes the scene");
    run.run_to(steps).expect("the engine takes the scene's actions");
    run
}

/// The mean time of one stage over the window that follows `start`.
fn stage_time(start: &Run, stage: &str) -> Duration {
    let mut run = start.clone();
    let mut step = || {
        run.step().expect("the engine takes the scene's actions");
        run.world().stats().stages().filter(|&(name, _)| name == stage).map(|(_, time)| time).sum::<Duration>()
    };
    // A copy's first step refills its scratch buffers.
    step();
    (0..WINDOW).map(|_| step()).sum::<Duration>() / WINDOW
}

fn stages() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();
    let starts = SCENES.map(|(scene, steps)| (scene, LazyCell::new(move || warmed_up(scene, steps))));
    for (stage, _) in World::new().stats().stages() {
        let mut group = criterion.benchmark_group(stage);
        group.sampling_mode(SamplingMode::Flat);
        for (scene, start) in &starts {
            group.bench_function(*scene, |bencher| {
                let start = LazyCell::force(start);
                bencher.iter_custom(|iterations| (0..iterations).map(|_| stage_time(start, stage)).sum());
            });
        }
        group.finish();
    }
    criterion.final_summary();
}

fn main() {
    rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread can be started").install(stages);
}
