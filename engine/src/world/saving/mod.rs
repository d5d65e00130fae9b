//! Ways to write a world down and get it back: snapshots, recordings and definitions.

mod rebuild;
mod recording;
#[cfg(feature = "serde")]
mod serialization;
mod snapshot;

pub use snapshot::Snapshot;
