//! The three engines, each behind a Cargo feature.

#[cfg(feature = "box2d")]
pub mod box2d;
pub mod peer;
#[cfg(feature = "rapier")]
pub mod rapier;
#[cfg(feature = "engine")]
pub mod sweep2d;
