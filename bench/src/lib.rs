//! The race between sweep2d, Box2D and Rapier.
//!
//! Each engine needs compiler flags of its own, so each gets a runner program, and `race` starts the runners in turn.
//! All of them take their measurements with the same code, in [`measure`]. Only sweep2d's runner links the scenes:
//! it writes each one out as a [`plan::Plan`] for the peers, which therefore need no rebuild when the engine changes.

pub mod engines;
pub mod heap;
pub mod measure;
pub mod plan;
pub mod protocol;
mod quality;
#[cfg(feature = "engine")]
pub mod workloads;
