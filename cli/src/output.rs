//! The files that the command writes. A path is checked first, so that a bad one is refused before a long run.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::failure::Failure;
use crate::signals;

/// A file that an output must not overwrite.
#[derive(Clone, Copy)]
pub enum Protected<'a> {
    Path(&'a Path),
    Stdin,
    Stdout,
}

/// Refuses a path that cannot be written in place, or that is one of the `protected` files under any name.
pub fn check(path: &Path, protected: &[Option<Protected>]) -> Result<(), Failure> {
    let target = resolve(path).map_err(Failure::unwritable(path))?;
    if protected.iter().flatten().any(|&other| is_same(&target, other)) {
        return Err(Failure::SameFile(path.display().to_string()));
    }
    check_permissions(path).map_err(Failure::unwritable(path))
}

/// As [`check`], for a path that is given to [`replace`], which makes a temporary file beside it. The check leaves
/// nothing behind.
pub fn check_replaceable(path: &Path, protected: &[Option<Protected>]) -> Result<(), Failure> {
    check(path, protected)?;
    let target = resolve(path).map_err(Failure::unwritable(path))?;
    match target.parent() {
        Some(folder) if !is_pipe_or_device(path) => {
            tempfile::tempfile_in(folder).map(drop).map_err(Failure::unwritable(path))
        }
        _ => Ok(()),
    }
}

/// Replaces a file atomically. Ctrl-C waits for it, so that no temporary file is left behind.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    let write = || sweep2d::replace_file(path, bytes);
    // A pipe has no temporary file, and can block for good.
    if is_pipe_or_device(path) { write() } else { signals::deferred(write) }.map_err(Failure::unwritable(path))
}

fn is_pipe_or_device(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|old| !old.is_file())
}

/// The canonical path of a file to be written, with links followed. The file need not exist, but its folder must.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let error = match path.canonicalize() {
        Ok(target) if target.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        Ok(target) => return Ok(target),
        Err(error) => error,
    };
    if path.exists() {
        // An anonymous pipe has no canonical path.
        return Ok(path.into());
    }
    // A cycle of links is an error of another kind, so the recursion ends.
    if error.kind() != io::ErrorKind::NotFound {
        return Err(error);
    }
    if let Ok(link) = fs::read_link(path) {
        return resolve(&path.with_file_name(link));
    }
    // `file_name` overlooks a last `/`, with which a path can only be a folder's.
    let name = path.file_name().filter(|name| path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes()));
    Ok(path.with_file_name(".").canonicalize()?.join(name.ok_or(error)?))
}

/// Whether a resolved path and another file are one, as they can also be through a hard link or a redirection.
fn is_same(target: &Path, other: Protected) -> bool {
    // Only regular files are opened to compare them, since opening a named pipe blocks.
    let open = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let other = match other {
        Protected::Path(path) if resolve(path).is_ok_and(|other| other == target) => return true,
        Protected::Path(path) => open(path),
        Protected::Stdin => Handle::stdin().ok(),
        Protected::Stdout => Handle::stdout().ok(),
    };
    other.is_some() && other == open(target)
}

/// Refuses an old file that is read-only, even to a user who could write to it regardless, or that is someone else's.
fn check_permissions(path: &Path) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(old) if old.is_file() && old.permissions().readonly() => {
            Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"))
        }
        Ok(old) if old.is_file() => File::options().write(true).open(path).map(drop),
        _ => Ok(()),
    }
}
