//! The straight path of a ray or a shape cast.

use crate::math::{Position, Vec2, max};

/// A path is parallel to a surface when the cosine between its direction and the surface's normal is within this of
/// zero.
pub(super) const PARALLEL_COSINE: f32 = 1e-6;

/// A path is skipped up to this many radii before a circle's centre. It is over one, so that rounding cannot skip a
/// hit.
const CLEAR_RADII: f64 = 1.25;

/// A straight path, in double precision so that its far end is as exact as its start.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line {
    pub from: Position,
    /// A unit vector, or zero if the length is.
    pub unit: [f64; 2],
    pub length: f64,
}

impl Line {
    #[inline]
    pub fn between(from: Position, to: Position) -> Self {
        let (x, y) = (to.x - from.x, to.y - from.y);
        let length = (x * x + y * y).sqrt();
        let unit = if length as f32 > 0.0 { [x / length, y / length] } else { [0.0; 2] };
        Self { from, unit, length }
    }

    #[inline(always)]
    pub fn direction(&self) -> Vec2 {
        Vec2::new(self.unit[0] as f32, self.unit[1] as f32)
    }

    #[inline(always)]
    pub fn at(&self, distance: f64) -> Position {
        Position::new(self.from.x + self.unit[0] * distance, self.from.y + self.unit[1] * distance)
    }

    /// How far the path certainly goes before it enters a circle. A test that starts from there is near enough to the
    /// circle to work in single precision.
    #[inline(always)]
    pub(super) fn clear_distance(&self, center: Position, radius: f32) -> f64 {
        max(self.along(center) - CLEAR_RADII * f64::from(radius), 0.0)
    }

    /// How far along the endless line it is nearest to a point.
    #[inline(always)]
    pub(super) fn along(&self, point: Position) -> f64 {
        (point.x - self.from.x) * self.unit[0] + (point.y - self.from.y) * self.unit[1]
    }
}
