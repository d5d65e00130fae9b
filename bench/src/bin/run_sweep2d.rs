//! sweep2d's runner in the race.

use sweep2d_bench::engines::sweep2d::Sweep2d;
use sweep2d_bench::{heap::Counting, measure, runner};

#[global_allocator]
static HEAP: Counting = Counting;

fn main() -> std::process::ExitCode {
    runner::serve(|round, timeline| measure::run(round, timeline, || Sweep2d::new(timeline.scene, round)))
}
