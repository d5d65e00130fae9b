//! Replaces a file in one move.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Whoever reads `path`, even after a crash, finds either what it held before or all of `bytes`.
pub(crate) fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A pipe or a device is written to, not replaced.
        return fs::write(path, bytes);
    }
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let (draft, mut file) = draft_beside(&path)?;
    let permit = old.map_or(Ok(()), |old| file.set_permissions(old.permissions()));
    let written = permit.and_then(|()| file.write_all(bytes)).and_then(|()| file.sync_all());
    drop(file);
    written.and_then(|()| fs::rename(&draft, &path)).inspect_err(|_| drop(fs::remove_file(&draft)))
}

fn draft_beside(path: &Path) -> io::Result<(PathBuf, File)> {
    let mut attempt = 0u64;
    loop {
        let draft = path.with_file_name(format!(".sweep2d-{attempt}.draft"));
        match File::create_new(&draft) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => attempt += 1,
            file => return file.map(|file| (draft, file)),
        }
    }
}
