//! The kinematic character controller. It is a function of the shapes around the character, and keeps no state.

mod api;
mod controller;
mod gather;
mod obstacles;
mod prediction;
mod settings;

pub use settings::{Character, Movement};
