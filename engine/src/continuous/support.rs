//! Tells more of the ground that a fast shape is already on from a wall.

use crate::geometry::Placed;
use crate::math::Vec2;
use crate::narrowphase::SupportingContact;

/// A shape is on top of an obstacle when its centre clears the obstacle's top by this share of its least extent. A wall
/// reaches higher than that.
pub(super) const ON_TOP_SHARE: f32 = 0.5;

/// The obstacle's own normal that is nearest to that of the ground. On a curve the two differ.
pub(super) fn top_normal(support: SupportingContact, obstacle: &Placed) -> Option<Vec2> {
    obstacle.edge_facing(support.normal.into()).map(|edge| obstacle.rotation.apply(obstacle.convex.normal(edge)))
}

/// Whether an obstacle that the mover has come to touch is more of the same ground, with the mover on top of it.
pub(super) fn continues_onto(support: SupportingContact, obstacle: &Placed, mover: &Placed) -> bool {
    let is_on_top = |up: Vec2| (mover.center - obstacle.support(up)).dot(up) > ON_TOP_SHARE * mover.convex.min_extent;
    is_on_top(support.normal.into()) || top_normal(support, obstacle).is_some_and(is_on_top)
}
