//! Places and poses in the world, in double precision.

use std::fmt;
use std::ops::{Add, AddAssign, Sub, SubAssign};

use bytemuck::{Pod, Zeroable};

use super::rotation::Rotation;
use super::scalar::{max, min};
use super::vec2::{Vec2, conversions, write_pair};

/// A place in the world, in world units and double precision, so that far places behave like near ones.
///
/// It converts from [`Vec2`], and from arrays and tuples of either precision. The difference of two is a `Vec2`.
/// With their features, it converts to and from the vectors and points of glam and nalgebra.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[repr(C)]
pub struct Position {
    /// The first coordinate.
    pub x: f64,
    /// The second coordinate.
    pub y: f64,
}

impl Position {
    /// (0, 0).
    pub const ORIGIN: Self = Self::new(0.0, 0.0);

    /// A position from its coordinates.
    #[inline(always)]
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// The low and the high corner of the box around this position and another.
    pub(crate) fn sorted_with(self, other: Self) -> [Self; 2] {
        [Self::new(min(self.x, other.x), min(self.y, other.y)), Self::new(max(self.x, other.x), max(self.y, other.y))]
    }

    /// The nearest single-precision vector, for drawing.
    #[inline(always)]
    pub fn to_vec2(self) -> Vec2 {
        Vec2::new(self.x as f32, self.y as f32)
    }
}

conversions!(Position, f64);

impl From<Vec2> for Position {
    fn from(v: Vec2) -> Self {
        Self::new(v.x.into(), v.y.into())
    }
}

impl From<[f32; 2]> for Position {
    fn from(v: [f32; 2]) -> Self {
        Vec2::from(v).into()
    }
}

impl From<(f32, f32)> for Position {
    fn from(v: (f32, f32)) -> Self {
        Vec2::from(v).into()
    }
}

impl Add<Vec2> for Position {
    type Output = Self;
    #[inline(always)]
    fn add(self, v: Vec2) -> Self {
        Self::new(self.x + f64::from(v.x), self.y + f64::from(v.y))
    }
}

impl Sub<Vec2> for Position {
    type Output = Self;
    #[inline(always)]
    fn sub(self, v: Vec2) -> Self {
        self + -v
    }
}

impl AddAssign<Vec2> for Position {
    #[inline(always)]
    fn add_assign(&mut self, v: Vec2) {
        *self = *self + v;
    }
}

impl SubAssign<Vec2> for Position {
    #[inline(always)]
    fn sub_assign(&mut self, v: Vec2) {
        *self = *self - v;
    }
}

impl Sub for Position {
    type Output = Vec2;
    #[inline(always)]
    fn sub(self, other: Self) -> Vec2 {
        Vec2::new((self.x - other.x) as f32, (self.y - other.y) as f32)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_pair(f, self.x, self.y)
    }
}

/// Where a body's origin is and how far the body has turned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[repr(C)]
pub struct Pose {
    /// The origin.
    pub position: Position,
    /// Radians from x towards y, counted through full turns.
    pub angle: f64,
}

impl Pose {
    /// A pose from a position and an angle in radians.
    pub fn new(position: impl Into<Position>, angle: f64) -> Self {
        Self { position: position.into(), angle }
    }

    /// The place in the world of a point given in this frame.
    pub fn to_world(self, point: impl Into<Vec2>) -> Position {
        self.position + self.rotation().apply(point.into())
    }

    /// A place in the world, seen from this frame.
    pub fn to_local(self, point: impl Into<Position>) -> Vec2 {
        self.rotation().apply_inverse(point.into() - self.position)
    }

    #[inline(always)]
    pub(crate) fn rotation(self) -> Rotation {
        Rotation::new(self.angle)
    }
}
