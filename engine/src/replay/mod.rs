//! Recordings: everything that changed a world, with a hash a step. `docs/file-formats.md` describes their bytes.

mod compare;
mod entries;
mod player;
mod recorder;

pub use player::{Replay, ReplayError};
pub(crate) use recorder::{Mark, Recorder};
