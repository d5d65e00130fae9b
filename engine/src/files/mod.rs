//! Snapshots and recordings as bytes. `docs/file-formats.md` describes the formats.
//!
//! `codec` turns values into bytes, and `sections` frames those bytes as a file. `snapshot` and `recording` say which
//! sections each kind of file has.

mod codec;
mod difference;
mod error;
mod recording;
mod replace;
mod sections;
mod snapshot;
#[cfg(test)]
mod tests;

pub(crate) use difference::difference;
pub use difference::{Difference, Subject};
pub use error::FileError;
pub(crate) use recording::{
    RECORDING, RecordedHooks, RecordedStep, Recorder, Recording, RecordingEntry, RecordingPosition,
};
pub use replace::replace_file;
pub use snapshot::SIMULATION_VERSION;
pub(crate) use snapshot::{DecodedSnapshot, SNAPSHOT, decode_snapshot, encode_snapshot, encode_snapshot_with_handles};
