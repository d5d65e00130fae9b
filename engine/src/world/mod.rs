//! The public face of the engine: [`World`], references to what is in it, checkpoints, snapshots and replays.

mod body;
mod bulk;
mod checkpoint;
mod contact_index;
mod contacts;
mod core;
mod debug;
mod hashes;
mod hooks;
mod joint;
mod query;
mod replay;
mod saving;
mod shape;
mod stepping;

pub use core::World;

pub use body::{BodyMut, BodyRef, BodyState};
pub use bulk::{Batch, Selection};
pub use checkpoint::Checkpoint;
pub use contacts::Contact;
pub use hashes::Verdict;
pub use joint::{JointMut, JointRef};
pub use replay::{Replay, ReplayError};
pub use saving::Snapshot;
pub use shape::{ShapeMut, ShapeRef};
