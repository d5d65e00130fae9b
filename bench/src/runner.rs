//! The `main` that the engines' runners share.

use crate::protocol::{Measurement, Request, Round};
use crate::timeline::Timeline;
use crate::workloads;
use anyhow::{Context, Result};
use serde_json::{Value, to_value};
use std::hash::{DefaultHasher, Hasher};
use std::process::ExitCode;

/// Prints the answer to the request in the program's first argument as JSON, or why there is none.
/// `measure` runs one round on the runner's own engine.
pub fn serve(measure: impl FnOnce(&Round, &Timeline) -> Result<Measurement>) -> ExitCode {
    match answer(measure) {
        Ok(reply) => {
            println!("{reply}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("{error:#}");
            ExitCode::from(2)
        }
    }
}

fn answer(measure: impl FnOnce(&Round, &Timeline) -> Result<Measurement>) -> Result<Value> {
    let request = std::env::args().nth(1).and_then(|text| serde_json::from_str(&text).ok());
    match request.context("this program expects a request from `cargo race`")? {
        Request::Groups => Ok(to_value(workloads::groups())?),
        Request::Digest(name) => {
            let scene = workloads::find(&name)?;
            Timeline::new(&scene)?;
            let mut digest = DefaultHasher::new();
            digest.write(format!("{scene:?}").as_bytes());
            Ok(digest.finish().into())
        }
        Request::Measure(round) => {
            let scene = workloads::find(&round.scene)?;
            Ok(to_value(measure(&round, &Timeline::new(&scene)?)?)?)
        }
    }
}
