//! Whether two bodies move fast enough, relative to each other, to need a sweep.
//!
//! Shapes that have no contact are more than a margin apart. Two bodies therefore cannot sink in by more than a share
//! of their least extents if
//!
//! ```text
//! |translation A - translation B| <= allowance A + allowance B
//! allowance = margin / 2 + share * least extent - the most that rotation moves the outline
//! ```
//!
//! Rotation counts only for a long body. Any other has its outline near its centre whichever way it is turned.
//!
//! It follows that no pair needs a sweep if each body is within its own allowance of one common translation.

use bytemuck::{Pod, Zeroable};

use super::impact::{LONG_EXTENT_RATIO, UNSWEPT_DEPTH_SHARE};
use crate::math::{Bounds, Vec2, max, min};
use crate::storage::{Bodies, BodyFlags, Extent, Travel};

/// A shortcut counts on only this share of an allowance, so that rounding never lets it overrule the test of a pair.
const SURE_SHARE: f32 = 0.99;

/// The rows that take no part. Bullets have a sweep of their own.
const IGNORED_ROWS: BodyFlags = BodyFlags::DEAD.union(BodyFlags::BULLET);

/// A body's motion in a step.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Pace {
    pub translation: Vec2,
    /// It is negative if rotation alone makes the body fast.
    pub allowance: f32,
    /// The most that rotation moves the outline.
    pub rotation_bound: f32,
}

impl Pace {
    /// It is fast relative to nothing, and its swept box is empty.
    pub const IGNORED: Self = Self { translation: Vec2::ZERO, allowance: 1e30, rotation_bound: -1e30 };

    #[inline(always)]
    pub fn new(travel: Travel, extent: Extent, margin: f32) -> Self {
        let rotation_bound = travel.angular.abs() * extent.core_extent;
        let swing = if is_long(extent) { rotation_bound } else { 0.0 };
        // A body with no solid shape has a boundless least extent.
        let allowance = 0.5 * margin + UNSWEPT_DEPTH_SHARE * extent.min_extent - swing;
        Self { translation: travel.linear, allowance: min(allowance, Self::IGNORED.allowance), rotation_bound }
    }

    #[inline(always)]
    pub fn of_row(bodies: &Bodies, row: usize, margin: f32) -> Self {
        let is_ignored = bodies.flags[row].intersects(IGNORED_ROWS);
        if is_ignored { Self::IGNORED } else { Self::new(bodies.travel[row], bodies.extent[row], margin) }
    }

    #[inline(always)]
    pub fn is_fast_relative_to(&self, other: &Self) -> bool {
        exceeds(self.translation - other.translation, self.allowance + other.allowance)
    }

    /// Whether the body may be fast relative to another that is within its own allowance of this translation.
    #[inline(always)]
    pub fn strays_from(&self, translation: Vec2) -> bool {
        exceeds(self.translation - translation, SURE_SHARE * self.allowance)
    }

    /// A box that holds a shape throughout the step, given one that holds it at the start.
    #[inline(always)]
    pub fn swept(&self, bounds: &Bounds) -> Bounds {
        let Vec2 { x, y } = self.translation;
        let low = bounds.low + Vec2::new(min(x, 0.0), min(y, 0.0));
        Bounds { low, high: bounds.high + Vec2::new(max(x, 0.0), max(y, 0.0)) }.grown(self.rotation_bound)
    }
}

#[inline(always)]
pub(super) fn is_long(extent: Extent) -> bool {
    extent.max_extent > LONG_EXTENT_RATIO * extent.min_extent
}

/// Whether any body [strays](Pace::strays_from) from a translation.
#[inline(always)]
pub(super) fn any_strays_from(bodies: &Bodies, translation: Vec2, margin: f32) -> bool {
    /// Each block has no branch, so that it vectorises.
    const BLOCK: usize = 128;
    let mut blocks = bodies.travel.chunks(BLOCK).zip(bodies.extent.chunks(BLOCK)).zip(bodies.flags.chunks(BLOCK));
    blocks.any(
        #[inline(always)]
        |((travels, extents), flags)| {
            let mut any = false;
            for ((&travel, &extent), flags) in travels.iter().zip(extents).zip(flags) {
                any |= Pace::new(travel, extent, margin).strays_from(translation) & !flags.intersects(IGNORED_ROWS);
            }
            any
        },
    )
}

/// The translation of some body that takes part, which the others share if all move together.
pub(super) fn first_translation(bodies: &Bodies) -> Vec2 {
    let first = bodies.flags.iter().position(|flags| !flags.intersects(IGNORED_ROWS));
    first.map_or(Vec2::ZERO, |row| bodies.travel[row].linear)
}

/// Whether `|v| > limit`, without a square root.
#[inline(always)]
fn exceeds(v: Vec2, limit: f32) -> bool {
    v.dot(v) > limit * limit.abs()
}
