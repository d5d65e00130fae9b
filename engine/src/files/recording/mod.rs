//! A recording is a snapshot, and then an *entry* for each edit, step and restored checkpoint.

mod entries;
mod hooks;
mod parsed;
mod recorder;

pub(crate) use entries::{RECORDING, RecordedStep};
pub(crate) use hooks::RecordedHooks;
pub(crate) use parsed::{Recording, RecordingEntry};
pub(crate) use recorder::{Recorder, RecordingPosition};
