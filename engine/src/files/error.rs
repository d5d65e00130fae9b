use std::io;

use crate::definition::Error;

/// Why a snapshot or a recording could not be read, written or played.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// It does not start as this kind of file does.
    #[error("this is not a sweep2d {expected}")]
    #[non_exhaustive]
    WrongKind {
        /// `"snapshot"` or `"recording"`.
        expected: &'static str,
    },
    /// A later release wrote it, in a form that this one cannot read.
    #[error("it was written by a newer release: this one does not know {what}")]
    #[non_exhaustive]
    Newer {
        /// The format version or section.
        what: String,
    },
    /// It ends too early.
    #[error("it is cut off after {length} bytes")]
    #[non_exhaustive]
    CutOff {
        /// How many bytes there are.
        length: usize,
    },
    /// A checksum is wrong.
    #[error("it is damaged: the checksum at byte {offset} is wrong")]
    #[non_exhaustive]
    Damaged {
        /// Where the checksum is.
        offset: usize,
    },
    /// Its checksums are right, but no release writes what it holds.
    #[error("it is malformed: {0}")]
    Malformed(&'static str),
    /// It holds something that a world refuses.
    #[error("it holds what a world refuses: {0}")]
    Refused(#[from] Error),
    /// The operating system could not read or write it.
    #[error(transparent)]
    Io(#[from] io::Error),
}

pub(crate) type Result<T> = std::result::Result<T, FileError>;

pub(crate) fn require(holds: bool, or_else: &'static str) -> Result<()> {
    if holds { Ok(()) } else { Err(FileError::Malformed(or_else)) }
}
