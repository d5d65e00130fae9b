//! Replaces a file atomically.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

/// Writes a file so that a reader, even after a crash, finds either the old contents or all of `bytes`.
///
/// A symbolic link is followed, and an old file's permissions are kept. A pipe or a device is simply written to.
///
/// This is exported for the `sweep2d` command, and is not part of the stable API.
///
/// # Errors
/// If the file, or a temporary file in its folder, cannot be written.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, bytes);
    }
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let folder = target.parent().unwrap_or(Path::new("."));
    // `tempfile_in` would make a file that only its owner can read. `File::create_new` gives the usual permissions.
    let temporary = tempfile::Builder::new().prefix(".sweep2d-").make_in(folder, |path| File::create_new(path))?;
    let (mut file, temporary_path) = temporary.into_parts();
    if let Some(old) = old {
        file.set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    file.sync_all()?;
    drop(file);
    Ok(temporary_path.persist(&target)?)
}
