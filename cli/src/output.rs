//! Checks on the paths of output files, so that a bad one is refused before a long run.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

/// The canonical path of a file to be written. The file need not exist, but its folder must.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    let target = path.canonicalize().or_else(|error| {
        let path = std::path::absolute(path)?;
        let (folder, name) = path.parent().zip(path.file_name()).ok_or(error)?;
        Ok::<_, io::Error>(folder.canonicalize()?.join(name))
    })?;
    if target.is_dir() { Err(io::ErrorKind::IsADirectory.into()) } else { Ok(target) }
}

/// Checks that [`sweep2d::replace_file`] will be allowed to make its temporary file. The check leaves nothing behind.
pub fn check_replaceable(path: &Path) -> io::Result<()> {
    let target = resolve(path)?;
    let is_pipe_or_device = fs::metadata(path).is_ok_and(|old| !old.is_file());
    match target.parent() {
        Some(folder) if !is_pipe_or_device => tempfile::tempfile_in(folder).map(drop),
        _ => Ok(()),
    }
}
