//! Scene files and built-in scenes for sweep2d.
//!
//! A [`Scene`] is plain data that mirrors a scene file key for key. Units are metres, kilograms, seconds and radians;
//! y is up and angles turn counter-clockwise.

pub mod build;
pub mod builtin;
mod model;

pub use model::*;
