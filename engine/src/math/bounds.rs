//! Axis-aligned bounding boxes.

use bytemuck::{Pod, Zeroable};

use super::position::Position;
use super::scalar::{max, min};
use super::vec2::Vec2;

/// An axis-aligned box in a world's box space, which is the world itself unless shapes lie far out. It is single
/// precision and rounded outwards, so it can be too large but never too small.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Bounds {
    pub low: Vec2,
    pub high: Vec2,
}

impl Default for Bounds {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Bounds {
    /// Overlaps nothing, and adds nothing to a union.
    pub const EMPTY: Self = Self { low: Vec2::new(1e30, 1e30), high: Vec2::new(-1e30, -1e30) };

    /// The box from `center + low` to `center + high`.
    #[inline(always)]
    pub fn around(center: Position, low: Vec2, high: Vec2) -> Self {
        let c = center.to_vec2();
        let rounding = Vec2::new(c.x.abs() + (high.x - low.x), c.y.abs() + (high.y - low.y)) * (2.0 * f32::EPSILON);
        Self { low: c + (low - rounding), high: c + (high + rounding) }
    }

    #[inline(always)]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.low.x <= other.high.x)
            & (self.low.y <= other.high.y)
            & (other.low.x <= self.high.x)
            & (other.low.y <= self.high.y)
    }

    #[inline(always)]
    pub fn contains(&self, other: &Self) -> bool {
        (self.low.x <= other.low.x)
            & (self.low.y <= other.low.y)
            & (other.high.x <= self.high.x)
            & (other.high.y <= self.high.y)
    }

    #[inline(always)]
    pub fn union(&self, other: &Self) -> Self {
        Self {
            low: Vec2::new(min(self.low.x, other.low.x), min(self.low.y, other.low.y)),
            high: Vec2::new(max(self.high.x, other.high.x), max(self.high.y, other.high.y)),
        }
    }

    #[inline(always)]
    pub fn grown(&self, by: f32) -> Self {
        Self { low: self.low - Vec2::new(by, by), high: self.high + Vec2::new(by, by) }
    }

    #[inline(always)]
    pub fn size(&self) -> Vec2 {
        self.high - self.low
    }

    #[inline(always)]
    pub fn center(&self) -> Vec2 {
        (self.low + self.high) * 0.5
    }

    /// Low x, low y, high x, high y.
    #[inline(always)]
    pub fn sides(&self) -> &[f32; 4] {
        bytemuck::cast_ref(self)
    }
}
