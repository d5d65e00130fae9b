//! Playing recordings, and comparing two.

mod difference;
mod player;

pub use player::{Replay, ReplayError};
