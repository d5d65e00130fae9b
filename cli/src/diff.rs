//! `sweep2d diff`: names the first step, body and field in which two snapshots or two recordings differ.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use sweep2d::{Difference, FileError, Replay, Snapshot};
use sweep2d_scenes::Note;

use crate::failure::Failure;
use crate::messages;
use crate::notes;
use crate::status::DIFFERENT;

#[derive(clap::Args)]
pub struct Options {
    /// A snapshot or a recording
    first: PathBuf,
    /// Another of the same kind
    second: PathBuf,
}

enum LoadedFile {
    Snapshot(Snapshot),
    Recording(Replay),
}

impl LoadedFile {
    fn load(path: &Path) -> Result<Self, Failure> {
        let loaded = match Snapshot::load(path) {
            Err(FileError::WrongKind { .. }) => Replay::load(path).map(Self::Recording),
            snapshot => snapshot.map(Self::Snapshot),
        };
        loaded.map_err(|error| match error {
            FileError::WrongKind { .. } => Failure::NotSnapshotOrRecording(path.display().to_string()),
            error => Failure::file(path)(error),
        })
    }

    fn simulation_version(&self) -> u32 {
        match self {
            Self::Snapshot(snapshot) => snapshot.simulation_version(),
            Self::Recording(replay) => replay.simulation_version(),
        }
    }

    fn notes(&self) -> Vec<Note> {
        match self {
            Self::Snapshot(snapshot) => Note::read_all(snapshot.world(), [snapshot.note()]),
            Self::Recording(replay) => Note::read_all(replay.world(), replay.notes()),
        }
    }
}

pub fn execute(options: &Options, out: &mut impl Write) -> Result<ExitCode, Failure> {
    let files = [LoadedFile::load(&options.first)?, LoadedFile::load(&options.second)?];
    let [first, second] = [&options.first, &options.second].map(|path| path.display().to_string());
    let versions = files.each_ref().map(LoadedFile::simulation_version);
    // The last note that names a key counts, so the first file's notes go last.
    let notes: Vec<Note> = files.iter().rev().flat_map(LoadedFile::notes).collect();
    let difference = match files {
        [LoadedFile::Snapshot(a), LoadedFile::Snapshot(b)] => a.world().difference(b.world()),
        [LoadedFile::Recording(mut a), LoadedFile::Recording(mut b)] => {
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
    let subject = notes::describe(subject, step, &notes);
    let line = format!("step {step}, {subject}: {field} is {a} in {first} and {b} in {second}");
    writeln!(out, "{}", messages::escape(&line))?;
    Ok(ExitCode::from(DIFFERENT))
}
