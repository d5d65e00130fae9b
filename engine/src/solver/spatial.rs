//! Spatial vectors, which have a number for each of a body's three degrees of freedom.

use std::ops::{Add, Mul};

use bytemuck::{Pod, Zeroable};

use crate::math::Vec2;
use crate::simd::{Arithmetic, Lanes, Vector, WIDTH};
use crate::storage::Velocity;

/// One body's velocity, travel or the like, padded to the size of a [`Float4`](crate::simd::Float4).
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct SpatialRow {
    pub linear: Vec2,
    pub angular: f32,
    /// Its value affects no result.
    pub padding: f32,
}

impl SpatialRow {
    pub const ZERO: Self = Self::new(Vec2::ZERO, 0.0);
    pub const ONES: Self = Self { linear: Vec2::new(1.0, 1.0), angular: 1.0, padding: 1.0 };

    #[inline(always)]
    pub const fn new(linear: Vec2, angular: f32) -> Self {
        Self { linear, angular, padding: 0.0 }
    }
}

impl From<Velocity> for SpatialRow {
    #[inline(always)]
    fn from(velocity: Velocity) -> Self {
        Self::new(velocity.linear, velocity.angular)
    }
}

/// A spatial vector in each lane: the velocities, travels or Jacobian entries of one side of a batch.
#[derive(Clone, Copy)]
pub(crate) struct Spatial<L> {
    pub linear: Vector<L>,
    pub angular: L,
}

impl<L: Arithmetic> Spatial<L> {
    #[inline(always)]
    pub fn zero() -> Self {
        Self { linear: Vector::zero(), angular: L::zero() }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> L {
        self.linear.dot(other.linear) + self.angular * other.angular
    }
}

impl<L: Lanes> Spatial<L> {
    #[inline(always)]
    pub fn transposed(rows: &[SpatialRow; WIDTH]) -> Self {
        let [x, y, angular, _padding] = L::gather(|lane| bytemuck::cast_ref(&rows[lane]));
        Self { linear: Vector::new(x, y), angular }
    }
}

impl<L: Arithmetic> Add for Spatial<L> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { linear: self.linear + other.linear, angular: self.angular + other.angular }
    }
}

impl<L: Arithmetic> Mul<L> for Spatial<L> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: L) -> Self {
        Self { linear: self.linear * scale, angular: self.angular * scale }
    }
}
