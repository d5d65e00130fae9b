//! Why the command stops.

use std::io;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("{name}: {source}")]
    Scene { name: String, source: sweep2d_scenes::Error },
    #[error("cannot read {name}: {source}")]
    Unreadable { name: String, source: io::Error },
    #[error("there is no {what} called \"{name}\"; {}", advice(*.nearest))]
    NoSuchScene { what: &'static str, name: String, nearest: Option<&'static str> },
    #[error("{option} is only for {format} files")]
    OnlyFor { option: &'static str, format: &'static str },
    #[error("cannot write {name}: {source}")]
    Picture { name: String, source: io::Error },
    #[error("cannot start the threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
}

fn advice(nearest: Option<&str>) -> String {
    nearest.map_or("`sweep2d scenes` lists the built-in ones".into(), |name| format!("did you mean \"{name}\"?"))
}
