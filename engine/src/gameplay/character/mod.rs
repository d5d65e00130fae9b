//! The kinematic character controller. It is a function of the shapes around the character, and keeps no state.

mod api;
mod mover;
mod settings;
mod surroundings;

pub(crate) use mover::Mover;
pub(crate) use settings::CharacterParams;
pub use settings::{Character, Movement};
pub(crate) use surroundings::{Obstacle, Surroundings};
