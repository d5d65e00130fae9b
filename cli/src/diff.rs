//! `sweep2d diff`: names the first step, body and field in which two snapshots or two recordings differ.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use sweep2d::{Difference, FileError, Replay, Snapshot};
use sweep2d_scenes::Roster;

use crate::{DIFFERENT, Failure, roster};

#[derive(clap::Args)]
pub struct Options {
    /// A snapshot or a recording
    first: PathBuf,
    /// Another of the same kind
    second: PathBuf,
}

enum Saved {
    Snapshot(Snapshot),
    Recording(Replay),
}

impl Saved {
    fn load(path: &Path) -> Result<Self, Failure> {
        let saved = match Snapshot::load(path) {
            Err(FileError::WrongKind { .. }) => Replay::load(path).map(Self::Recording),
            snapshot => snapshot.map(Self::Snapshot),
        };
        saved.map_err(|error| match error {
            FileError::WrongKind { .. } => Failure::NotSaved(path.display().to_string()),
            error => Failure::file(path)(error),
        })
    }

    fn simulation_version(&self) -> u32 {
        match self {
            Self::Snapshot(snapshot) => snapshot.simulation_version(),
            Self::Recording(replay) => replay.simulation_version(),
        }
    }

    fn rosters(&self) -> Vec<(u64, Roster)> {
        match self {
            Self::Snapshot(snapshot) => roster::from_notes(snapshot.world(), [snapshot.note()]),
            Self::Recording(replay) => roster::from_notes(replay.world(), replay.notes()),
        }
    }
}

pub fn execute(options: &Options, out: &mut impl Write) -> Result<ExitCode, Failure> {
    let files = [Saved::load(&options.first)?, Saved::load(&options.second)?];
    let [first, second] = [&options.first, &options.second].map(|path| path.display().to_string());
    let versions = files.each_ref().map(Saved::simulation_version);
    // Where both name a key, the later roster counts, and that should be the first file's.
    let rosters: Vec<_> = files.iter().rev().flat_map(Saved::rosters).collect();
    let difference = match files {
        [Saved::Snapshot(a), Saved::Snapshot(b)] => a.world().difference(b.world()),
        [Saved::Recording(mut a), Saved::Recording(mut b)] => {
            a.difference(&mut b).map_err(|source| Failure::File { name: format!("{first} or {second}"), source })?
        }
        _ => return Err(Failure::MixedKinds),
    };
    let Some(Difference { step, subject, field, values: [a, b], .. }) = difference else {
        writeln!(out, "no difference")?;
        return Ok(ExitCode::SUCCESS);
    };
    if versions[0] != versions[1] {
        return Err(Failure::MixedVersions(versions));
    }
    let subject = roster::describe(subject, step, &rosters);
    writeln!(out, "step {step}, {subject}: {field} is {a} in {first} and {b} in {second}")?;
    Ok(ExitCode::from(DIFFERENT))
}
