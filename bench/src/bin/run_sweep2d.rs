//! sweep2d's runner in the race.

use sweep2d_bench::engines::{adapter, sweep2d::Sweep2d};
use sweep2d_bench::heap::Counting;

#[global_allocator]
static HEAP: Counting = Counting;

fn main() -> std::process::ExitCode {
    adapter::serve::<Sweep2d>()
}
