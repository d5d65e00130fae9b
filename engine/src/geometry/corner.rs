//! A corner of a convex core.

use bytemuck::{Pod, Zeroable};

use crate::math::{Rotation, Vec2, max, min};

/// A corner of a convex core, and the edge that starts there and runs counter-clockwise.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Corner {
    pub point: Vec2,
    /// The edge's outward unit normal.
    pub normal: Vec2,
}

/// The lowest and highest coordinates of a core's corners, once turned about its centre.
#[inline(always)]
pub(crate) fn rotated_bounds(corners: &[Corner], rotation: Rotation) -> (Vec2, Vec2) {
    corners.iter().fold((Vec2::ZERO, Vec2::ZERO), |(low, high), corner| {
        let point = rotation.apply(corner.point);
        (Vec2::new(min(low.x, point.x), min(low.y, point.y)), Vec2::new(max(high.x, point.x), max(high.y, point.y)))
    })
}
