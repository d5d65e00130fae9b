//! What the tests share.

use sweep2d::World;

#[track_caller]
pub fn near(what: &str, got: impl Into<f64>, want: f64, within: f64) {
    let got = got.into();
    assert!((got - want).abs() <= within, "{what} is {got}, want {want} +- {within}");
}

pub fn run(world: &mut World, steps: u32) {
    (0..steps).for_each(|_| world.step());
}

/// Runs `job` in a pool of this many threads.
pub fn on_threads<T: Send>(threads: usize, job: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(job)
}
