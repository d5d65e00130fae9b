//! Scalar maths that gives the same bits on every platform.
//!
//! One rule holds throughout the engine: the sign of a zero never matters. Nothing divides by zero or reads a sign
//! bit, and hashes and files write -0 as 0. Kernels may therefore skip work whose result is zero.

mod bounds;
mod position;
mod rotation;
mod vec2;

pub(crate) use bounds::Bounds;
pub use position::{Pose, Position};
pub(crate) use rotation::{Rotation, Transform};
pub use vec2::Vec2;

/// The smaller of two numbers, as the SIMD back ends define it.
#[inline(always)]
pub(crate) fn min<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

/// The larger of two numbers, as the SIMD back ends define it.
#[inline(always)]
pub(crate) fn max<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

/// `value` brought between `low` and `high`.
#[inline(always)]
pub(crate) fn clamp<T: PartialOrd>(value: T, low: T, high: T) -> T {
    max(min(value, high), low)
}

/// One over a positive number, or zero.
#[inline(always)]
pub(crate) fn inverse(value: f32) -> f32 {
    if value > 0.0 { 1.0 / value } else { 0.0 }
}

/// Folds a word into a hash with one wide multiplication, as wyhash does.
#[inline(always)]
pub(crate) fn mix(hash: u64, word: u64) -> u64 {
    let wide = u128::from(hash ^ word ^ 0xa076_1d64_78bd_642f) * 0xe703_7ed1_a0b4_28db;
    (wide >> 64) as u64 ^ wide as u64
}
