//! A whole state as a file. Saving captures an image of the state and encodes it; loading does the reverse.

mod capture;
mod file;
mod handle_table;
mod image;
mod load;

pub(super) use capture::capture;
pub use file::SIMULATION_VERSION;
pub(crate) use file::{DecodedSnapshot, SNAPSHOT, decode_snapshot, encode_snapshot, encode_snapshot_with_handles};
pub(super) use image::{BodyImage, ContactImage, JointImage};
