//! The kinematic character controller. A move is a function of the shapes around the character, and of no earlier step.

mod api;
mod controller;
mod gather;
mod obstacles;
mod prediction;
mod settings;
mod touched;

pub use settings::{Character, Movement};
