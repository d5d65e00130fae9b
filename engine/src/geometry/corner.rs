//! A corner of a convex core.

use bytemuck::{Pod, Zeroable};

use crate::math::Vec2;

/// A corner of a convex core, and the edge that starts there and runs counter-clockwise.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Corner {
    pub point: Vec2,
    /// The edge's outward unit normal.
    pub normal: Vec2,
}
