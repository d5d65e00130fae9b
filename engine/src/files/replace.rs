//! Replaces a file atomically.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

/// Writes a file so that a reader, even after a crash, finds either the old contents or all of `bytes`.
///
/// A symbolic link is followed, even to a file that does not exist yet, and an old file's permissions are kept. A pipe
/// or a device is simply written to.
///
/// This is exported for the `sweep2d` command, and is not part of the stable API.
///
/// # Errors
/// If the file is read-only, or if it or a temporary file in its folder cannot be written.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let (target, old) = match fs::metadata(path) {
        Ok(old) if !old.is_file() => return fs::write(path, bytes),
        Ok(old) if old.permissions().readonly() => {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        Ok(old) => {
            // Renaming asks only for the right to write to the folder, so ask for the right to write to the file too.
            File::options().write(true).open(path)?;
            (fs::canonicalize(path).unwrap_or_else(|_| path.into()), Some(old))
        }
        // A cycle of links is an error of another kind, so this recursion ends.
        Err(error) if error.kind() == io::ErrorKind::NotFound => match fs::read_link(path) {
            Ok(link) => return replace_file(&path.with_file_name(link), bytes),
            Err(_) => (path.into(), None),
        },
        Err(error) => return Err(error),
    };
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
