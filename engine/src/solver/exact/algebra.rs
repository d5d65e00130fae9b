//! Small vectors in double precision.

use std::ops::{Add, Mul, Neg, Sub};

use crate::math::{Position, Vec2};
use crate::solver::caps::OVERFLOWED;

#[derive(Clone, Copy, Default)]
pub(super) struct Vector {
    pub x: f64,
    pub y: f64,
}

impl Vector {
    pub const ZERO: Self = Self::new(0.0, 0.0);
    pub const X: Self = Self::new(1.0, 0.0);
    pub const Y: Self = Self::new(0.0, 1.0);

    #[inline(always)]
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    #[inline(always)]
    pub fn between(from: Position, to: Position) -> Self {
        Self::new(to.x - from.x, to.y - from.y)
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    #[inline(always)]
    pub fn perp(self) -> Self {
        Self::new(-self.y, self.x)
    }

    #[inline(always)]
    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// The unit vector along this one, or `fallback` if this one is too short to have a direction.
    #[inline(always)]
    pub fn direction_or(self, fallback: Self) -> Self {
        let length = self.length();
        if length > 1e-12 { self * (1.0 / length) } else { fallback }
    }

    /// Turned by the angle that has `rotation` as its cosine and sine.
    #[inline(always)]
    pub fn rotated(self, rotation: Self) -> Self {
        self * rotation.x + self.perp() * rotation.y
    }
}

impl From<Vec2> for Vector {
    #[inline(always)]
    fn from(v: Vec2) -> Self {
        Self::new(v.x.into(), v.y.into())
    }
}

impl Add for Vector {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vector {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Neg for Vector {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl Mul<f64> for Vector {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: f64) -> Self {
        Self::new(self.x * scale, self.y * scale)
    }
}

/// A number for each of a body's degrees of freedom: x, y and angle.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Triple(pub [f64; 3]);

impl Triple {
    pub const ZERO: Self = Self([0.0; 3]);

    #[inline(always)]
    pub fn new(linear: Vector, angular: f64) -> Self {
        Self([linear.x, linear.y, angular])
    }

    #[inline(always)]
    pub fn linear(self) -> Vector {
        Vector::new(self.0[0], self.0[1])
    }

    #[inline(always)]
    pub fn angular(self) -> f64 {
        self.0[2]
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f64 {
        self.0[0] * other.0[0] + self.0[1] * other.0[1] + self.0[2] * other.0[2]
    }

    /// The product of each component with its like.
    #[inline(always)]
    pub fn times(self, other: Self) -> Self {
        Self([self.0[0] * other.0[0], self.0[1] * other.0[1], self.0[2] * other.0[2]])
    }
}

impl Add for Triple {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self([self.0[0] + other.0[0], self.0[1] + other.0[1], self.0[2] + other.0[2]])
    }
}

impl Sub for Triple {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self([self.0[0] - other.0[0], self.0[1] - other.0[1], self.0[2] - other.0[2]])
    }
}

impl Mul<f64> for Triple {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: f64) -> Self {
        Self([self.0[0] * scale, self.0[1] * scale, self.0[2] * scale])
    }
}

/// One row of a Jacobian: the entries for body A and for body B.
#[derive(Clone, Copy, Default)]
pub(super) struct Jacobian(pub [Triple; 2]);

impl Jacobian {
    /// A push on B along `direction`, and its opposite on A, each at the end of its arm.
    #[inline(always)]
    pub fn push(direction: Vector, [a, b]: [Vector; 2]) -> Self {
        Self([Triple::new(-direction, -a.cross(direction)), Triple::new(direction, b.cross(direction))])
    }

    /// The angle of B plus `ratio` times the angle of A.
    #[inline(always)]
    pub fn turn(ratio: f64) -> Self {
        Self([Triple([0.0, 0.0, ratio]), Triple([0.0, 0.0, 1.0])])
    }

    /// J v.
    #[inline(always)]
    pub fn speed(&self, [a, b]: [Triple; 2]) -> f64 {
        self.0[0].dot(a) + self.0[1].dot(b)
    }

    /// J M^-1 K', given the bodies' inverse masses. With itself, it is the speed that a unit impulse gives the row.
    #[inline(always)]
    pub fn coupling(&self, other: &Self, [a, b]: [Triple; 2]) -> f64 {
        self.speed([other.0[0].times(a), other.0[1].times(b)])
    }

    #[inline(always)]
    pub fn scaled(self, scale: f64) -> Self {
        Self([self.0[0] * scale, self.0[1] * scale])
    }

    #[inline(always)]
    pub fn plus(self, other: Self, scale: f64) -> Self {
        Self([self.0[0] + other.0[0] * scale, self.0[1] + other.0[1] * scale])
    }
}

/// The items of a constraint's two bodies.
#[inline(always)]
pub(super) fn pair<T: Copy>(column: &[T], [a, b]: [u32; 2]) -> [T; 2] {
    [column[a as usize], column[b as usize]]
}

/// Rounds for storing. What has overflowed or is NaN becomes zero, so that one bad step does not warm start the next.
#[inline(always)]
pub(super) fn stored(value: f64) -> f32 {
    if value.abs() < OVERFLOWED.into() { value as f32 } else { 0.0 }
}
