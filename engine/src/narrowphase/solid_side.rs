//! Which side of a one-way shape is solid. Contacts, continuous collision and characters all ask here.
//!
//! There are two kinds of one-way shape, and a shape can be both. A *one-sided segment*, such as a piece of a one-sided
//! chain, is solid on its right. A *platform* is any shape with a `one_way` direction, and is solid from that
//! direction.

use crate::math::{Rotation, Vec2};
use crate::storage::ShapeRecord;

/// A platform blocks while the cosine between its direction and the contact normal is above this, which is 60 degrees.
const PLATFORM_COSINE: f32 = 0.5;

/// The least cosine for a one-sided segment. It is just below zero, so that rounding cannot let a body through the
/// segment's ends.
const SEGMENT_COSINE: f32 = -0.01;

/// The contact normals along which a one-way shape can push.
#[derive(Clone, Copy)]
pub(crate) struct SolidSide {
    /// The unit vector, in the world, that points out of the solid side.
    pub direction: Vec2,
    min_cosine: f32,
}

impl SolidSide {
    /// Whether the shape can push along a unit normal that points out of it.
    pub fn blocks(&self, normal: Vec2) -> bool {
        self.direction.dot(normal) > self.min_cosine
    }

    /// Whether a point at this offset from the shape's centre is on the solid side.
    pub fn faces(&self, offset: Vec2) -> bool {
        self.direction.dot(offset) >= 0.0
    }
}

/// The solid side that a shape has as each kind of one-way shape. An ordinary shape has neither.
#[derive(Clone, Copy)]
pub(crate) struct SolidSides {
    pub segment: Option<SolidSide>,
    pub platform: Option<SolidSide>,
}

impl SolidSides {
    /// `rotation` is that of the shape's core in the world.
    #[inline]
    pub fn of(shape: &ShapeRecord, rotation: Rotation) -> Self {
        let shared = shape.shared();
        // A segment runs along its core's x axis, so its right is -y.
        let segment = shared
            .is_one_sided()
            .then(|| SolidSide { direction: rotation.apply(-Vec2::Y), min_cosine: SEGMENT_COSINE });
        let platform = shared.def.one_way.and_then(Vec2::normalized).map(|in_body_frame| SolidSide {
            direction: rotation.apply(shape.local.rotation.apply_inverse(in_body_frame)),
            min_cosine: PLATFORM_COSINE,
        });
        Self { segment, platform }
    }

    /// Whether the shape is solid to another that it would push along `normal`, and whose centre is at `offset` from
    /// its own.
    #[inline]
    pub fn block(&self, normal: Vec2, offset: Vec2) -> bool {
        self.segment.is_none_or(|side| side.faces(offset) && side.blocks(normal))
            && self.platform.is_none_or(|side| side.blocks(normal))
    }
}
