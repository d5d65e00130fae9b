//! Box2D's runner in the race.

use sweep2d_bench::engines::{adapter, box2d::Box2d};

fn main() -> std::process::ExitCode {
    adapter::serve::<Box2d>()
}
