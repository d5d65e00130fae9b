//! Snapshots and recordings as bytes. `docs/file-formats.md` describes them.

mod atomic;
mod codec;
mod definitions;
mod difference;
mod entries;
mod error;
mod image;
mod load;
mod names;
mod recorder;
mod sections;
mod snapshot;

pub(crate) use atomic::replace_file;
pub(crate) use codec::{Codec, Reader};
pub(crate) use difference::difference;
pub use difference::{Difference, Subject};
pub(crate) use entries::{EDIT, Echo, RECORDING, REWIND, STATE, STEP, Stride};
pub use error::FileError;
pub(crate) use error::require;
pub(crate) use recorder::{Mark, Recorder};
pub(crate) use sections::{Input, NOTE, Tag};
pub use snapshot::SIMULATION_VERSION;
pub(crate) use snapshot::{Decoded, SNAPSHOT, decode, encode};
