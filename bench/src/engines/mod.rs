//! The three engines, each behind a Cargo feature.

pub mod adapter;
#[cfg(feature = "box2d")]
pub mod box2d;
#[cfg(feature = "rapier")]
pub mod rapier;
#[cfg(feature = "engine")]
pub mod sweep2d;
