//! Scalar maths that gives the same bits on every platform.
//!
//! One rule holds throughout the engine: the sign of a zero never matters. Nothing divides by zero or reads a sign
//! bit, and hashes and files write -0 as 0. Kernels may therefore skip work whose result is zero.

mod bounds;
mod box_space;
mod float_mode;
mod foreign;
mod position;
mod rotation;
mod scalar;
mod sort;
mod vec2;

pub(crate) use bounds::Bounds;
pub(crate) use box_space::BoxSpace;
pub(crate) use float_mode::has_default_float_mode;
pub use position::{Pose, Position};
pub(crate) use rotation::{Rotation, Transform};
pub(crate) use scalar::{clamp, inverse, max, min, mix, nearest_index};
pub(crate) use sort::CompactSort;
pub use vec2::Vec2;
