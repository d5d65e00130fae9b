//! Box2D's runner in the race.

use sweep2d_bench::engines::{box2d::Box2d, peer};

fn main() -> std::process::ExitCode {
    peer::serve::<Box2d>()
}
