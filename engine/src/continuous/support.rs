//! The supporting contact of a fast shape: the ground that it is already on.

use super::input::ContinuousInput;
use crate::geometry::{Placed, Separation, separation};
use crate::math::{Vec2, max};

/// A shape is on top of an obstacle when its centre clears the obstacle's top by this share of its least extent. A wall
/// reaches higher than that.
const ON_TOP_SHARE: f32 = 0.5;

/// Of the fixed surfaces within the margin of a shape when the step begins, the one that it is deepest in.
#[derive(Clone, Copy)]
pub(super) struct SupportingContact {
    /// Points out of the ground.
    normal: Vec2,
    /// The penetration, or zero.
    pub depth: f32,
}

impl SupportingContact {
    /// `shape` is the slot of the shape that is at `placed`.
    pub fn find(input: &ContinuousInput, shape: u32, placed: &Placed) -> Option<Self> {
        let ContinuousInput { registry, resting, params } = input;
        let mut deepest = None;
        resting.fixed.overlapping(&placed.bounds(&registry.box_space, params.margin), |node, lane| {
            let ground = node.item(lane);
            let Separation { distance, normal, .. } = separation(&registry.placed_at_rest(ground), placed);
            // Keys break ties, since the tree's order must not affect a result.
            let order = (distance, registry.tag(ground).sort_key());
            if distance <= params.margin
                && deepest.is_none_or(|(least, _)| order < least)
                && registry.may_collide(shape, ground)
            {
                deepest = Some((order, normal));
            }
        });
        deepest.map(|((distance, _), normal)| Self { normal, depth: max(-distance, 0.0) })
    }

    /// Whether an obstacle that the mover has come to touch is more of the same ground, with the mover on top of it.
    /// "Up" is this contact's normal or, for a curve, the obstacle's own normal that is nearest to it.
    pub fn continues_onto(&self, obstacle: &Placed, mover: &Placed) -> bool {
        let top_normal =
            obstacle.edge_facing(self.normal).map(|edge| obstacle.rotation.apply(obstacle.convex.normal(edge)));
        let is_on_top =
            |up: Vec2| (mover.center - obstacle.support(up)).dot(up) > ON_TOP_SHARE * mover.convex.min_extent;
        is_on_top(self.normal) || top_normal.is_some_and(is_on_top)
    }
}
