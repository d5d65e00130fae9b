//! Turns the frames of a game into fixed steps.

mod frames;
mod held;

pub use frames::{Clock, Frame, Smoothing};
