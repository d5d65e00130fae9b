//! Calls that take many bodies, joints, rays or worlds at once, as slices.

mod batch;
mod length;
mod read;
mod selection;
mod tasks;
mod write;

pub use batch::Batch;
pub use selection::Selection;
