//! What a search measures boxes with, eight at a time.

use crate::geometry::Line;
use crate::math::{Bounds, Position, Vec2};
use crate::simd::Lanes;

/// Shrinks a distance by more than its rounding error, so that no box is passed over wrongly.
const SHY: f32 = 1.0 - 16.0 * f32::EPSILON;

pub(crate) trait Probe {
    /// For boxes given as low x, low y, high x and high y: the least distance at which something in each could be
    /// found, and the most.
    fn range<L: Lanes>(&self, sides: [L; 4]) -> (L, L);
}

/// A box that moves along a line, or stands still.
pub(crate) struct Beam {
    /// Per axis, the side of the box that leads, and the side that trails.
    front: Vec2,
    back: Vec2,
    /// One over each part of the heading.
    slowness: Vec2,
}

impl Beam {
    #[inline(always)]
    pub fn new(start: Bounds, heading: Vec2) -> Self {
        let slowness = |part: f32| if part.abs() > 1e-20 { 1.0 / part } else { 1e20 };
        let (slowness, Bounds { low, high }) = (Vec2::new(slowness(heading.x), slowness(heading.y)), start);
        let (front_x, back_x) = if slowness.x > 0.0 { (high.x, low.x) } else { (low.x, high.x) };
        let (front_y, back_y) = if slowness.y > 0.0 { (high.y, low.y) } else { (low.y, high.y) };
        Self { front: Vec2::new(front_x, front_y), back: Vec2::new(back_x, back_y), slowness }
    }

    #[inline(always)]
    pub fn ray(line: &Line) -> Self {
        Self::new(Bounds::around(line.from, Vec2::ZERO, Vec2::ZERO), line.direction())
    }

    #[inline(always)]
    pub fn still(bounds: Bounds) -> Self {
        Self::new(bounds, Vec2::ZERO)
    }
}

impl Probe for Beam {
    #[inline(always)]
    fn range<L: Lanes>(&self, [low_x, low_y, high_x, high_y]: [L; 4]) -> (L, L) {
        let Self { front, back, slowness } = *self;
        let (near_x, far_x) = if slowness.x > 0.0 { (low_x, high_x) } else { (high_x, low_x) };
        let (near_y, far_y) = if slowness.y > 0.0 { (low_y, high_y) } else { (high_y, low_y) };
        let enter_x = (near_x - L::splat(front.x)) * L::splat(slowness.x * SHY);
        let enter_y = (near_y - L::splat(front.y)) * L::splat(slowness.y * SHY);
        let leave_x = (far_x - L::splat(back.x)) * L::splat(slowness.x);
        let leave_y = (far_y - L::splat(back.y)) * L::splat(slowness.y);
        (enter_x.max(enter_y).max(L::zero()), leave_x.min(leave_y))
    }
}

/// A circle that grows from a point.
pub(crate) struct Ripple(Bounds);

impl Ripple {
    pub fn new(center: Position) -> Self {
        Self(Bounds::around(center, Vec2::ZERO, Vec2::ZERO))
    }
}

impl Probe for Ripple {
    #[inline(always)]
    fn range<L: Lanes>(&self, [low_x, low_y, high_x, high_y]: [L; 4]) -> (L, L) {
        let Bounds { low, high } = self.0;
        let x = (low_x - L::splat(high.x)).max(L::splat(low.x) - high_x).max(L::zero());
        let y = (low_y - L::splat(high.y)).max(L::splat(low.y) - high_y).max(L::zero());
        ((x * x + y * y).sqrt() * L::splat(SHY), L::splat(f32::MAX))
    }
}
