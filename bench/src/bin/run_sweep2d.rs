//! sweep2d's runner in the race. It also hands the scenes to the peers.

use anyhow::Context;
use serde_json::to_value;
use std::hash::{DefaultHasher, Hasher};
use sweep2d_bench::engines::sweep2d::Sweep2d;
use sweep2d_bench::protocol::{self, Request};
use sweep2d_bench::{heap::Counting, measure, workloads};

#[global_allocator]
static HEAP: Counting = Counting;

fn main() -> std::process::ExitCode {
    protocol::serve(|request| match request {
        Request::Groups => Ok(to_value(workloads::groups())?),
        Request::Export { scene, to } => {
            let text = serde_json::to_vec(&workloads::plan(&workloads::find(&scene)?)?)?;
            std::fs::write(&to, &text).with_context(|| format!("cannot write {}", to.display()))?;
            let mut digest = DefaultHasher::new();
            digest.write(&text);
            Ok(digest.finish().into())
        }
        Request::Measure(trial) => {
            let scene = workloads::find(&trial.scene)?;
            let start = || Sweep2d::new(&scene, trial.portable);
            Ok(to_value(measure::run(&trial, &workloads::plan(&scene)?, start)?)?)
        }
    })
}
