//! The race between sweep2d and its peers, Box2D and Rapier.
//!
//! Each engine needs compiler flags of its own, so each gets a runner program, and `race` starts the runners in turn.
//! Every runner builds its world from the same `sweep2d_scenes::Scene`, and takes its measurements with the same code,
//! in `measure`. `race` itself needs only [`protocol`], so it builds without the `runner` feature and without any engine.

#[cfg(feature = "runner")]
pub mod engines;
#[cfg(feature = "runner")]
mod games;
pub mod heap;
#[cfg(feature = "runner")]
mod loads;
#[cfg(feature = "runner")]
mod machine;
#[cfg(feature = "runner")]
pub mod math;
#[cfg(feature = "runner")]
pub mod measure;
pub mod protocol;
#[cfg(feature = "runner")]
mod quality;
#[cfg(feature = "runner")]
pub mod runner;
#[cfg(feature = "runner")]
mod supported;
#[cfg(feature = "runner")]
pub mod timeline;
#[cfg(feature = "runner")]
pub mod workloads;
