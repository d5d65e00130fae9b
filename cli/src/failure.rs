//! Why the command stops.

use std::io;
use std::path::Path;

use sweep2d::{FileError, ReplayError};

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("{name}: {source}")]
    Scene { name: String, source: sweep2d_scenes::Error },
    #[error("cannot read {name}: {source}")]
    Unreadable { name: String, source: io::Error },
    #[error("{name}: {source}")]
    File { name: String, source: FileError },
    #[error("cannot write {name}: {source}")]
    Unwritable { name: String, source: FileError },
    #[error("cannot write {0}: it is also another file of this run")]
    SameFile(String),
    #[error("{name} is already at step {step}, and the run ends at step {last}; give a higher --steps")]
    AlreadyPast { name: String, step: u64, last: u64 },
    #[error("{name}: {source}")]
    Replay { name: String, source: ReplayError },
    #[error("{0} is neither a snapshot nor a recording")]
    NotSnapshotOrRecording(String),
    #[error("diff compares two snapshots or two recordings, not one of each")]
    MixedKinds,
    #[error("the files are from simulation versions {} and {}, whose results differ", .0[0], .0[1])]
    MixedVersions([u32; 2]),
    #[error("there is no {what} called \"{name}\"; {}", advice(*.nearest))]
    NoSuchScene { what: &'static str, name: String, nearest: Option<&'static str> },
    #[error("{option} is only for {format} files")]
    OnlyFor { option: &'static str, format: &'static str },
    #[error("cannot start the threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
}

impl Failure {
    /// Wraps an error from loading or running the scene that this argument names.
    pub fn scene(argument: &Path) -> impl Fn(sweep2d_scenes::Error) -> Self {
        move |source| Self::Scene { name: argument.display().to_string(), source }
    }

    /// Wraps an error from reading the snapshot or recording at this path.
    pub fn file(path: &Path) -> impl Fn(FileError) -> Self {
        move |source| Self::File { name: path.display().to_string(), source }
    }

    /// Wraps an error from writing the file at this path.
    pub fn unwritable<E: Into<FileError>>(path: &Path) -> impl Fn(E) -> Self {
        move |source| Self::Unwritable { name: path.display().to_string(), source: source.into() }
    }
}

fn advice(nearest: Option<&str>) -> String {
    nearest.map_or("`sweep2d scenes` lists the built-in ones".into(), |name| format!("did you mean \"{name}\"?"))
}
