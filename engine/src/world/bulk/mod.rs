//! Calls that take many bodies or rays at once, as slices.

mod length;
mod read;
mod write;
