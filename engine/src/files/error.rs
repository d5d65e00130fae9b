//! The errors of reading and writing files.

use std::io;

use crate::definition::Error;

/// Why a snapshot or a recording could not be read, written or played.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// The file does not start with the signature of this kind of file.
    #[error("this is not a sweep2d {expected}")]
    #[non_exhaustive]
    WrongKind {
        /// `"snapshot"` or `"recording"`.
        expected: &'static str,
    },
    /// A later release wrote the file, in a form that this one cannot read.
    #[error("it was written by a newer release: this one does not know {what}")]
    #[non_exhaustive]
    Newer {
        /// The format version, section, variant or field.
        what: String,
    },
    /// The file ends too early.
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
    /// The checksums are right, but no release writes what the file holds.
    #[error("it is malformed: {0}")]
    Malformed(&'static str),
    /// The file holds something that a world refuses.
    #[error("it holds what a world refuses: {0}")]
    Refused(#[from] Error),
    /// The operating system could not read or write the file.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Why a file is malformed if one of its keys finds nothing.
pub(super) const UNKNOWN_KEY: &str = "it names a body, shape or joint that it does not hold";

impl FileError {
    /// Whether a recorded edit is well formed, but does not apply to the world as it is now.
    pub(crate) fn is_inapplicable_edit(&self) -> bool {
        matches!(self, Self::Refused(_) | Self::Malformed(UNKNOWN_KEY))
    }
}

pub(super) type Result<T> = std::result::Result<T, FileError>;

/// Refuses the file as malformed, for the given reason, unless the condition is true.
pub(super) fn require(condition: bool, reason: &'static str) -> Result<()> {
    if condition { Ok(()) } else { Err(FileError::Malformed(reason)) }
}
