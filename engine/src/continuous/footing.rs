//! The ground that a fast shape is already on.

use super::ContinuousInput;
use crate::geometry::{Placed, Separation, separation};
use crate::math::{Vec2, max};

/// The fixed surface that a shape is deepest in, or touches, as a step begins.
#[derive(Clone, Copy)]
pub(super) struct Footing {
    up: Vec2,
    pub sunk: f32,
}

impl Footing {
    pub fn of(
        ContinuousInput { registry, resting, params }: &ContinuousInput,
        shape: u32,
        placed: &Placed,
    ) -> Option<Self> {
        let mut deepest = None;
        resting.fixed.overlapping(&placed.bounds(params.margin), |node, lane| {
            let ground = node.item(lane);
            let Separation { distance: gap, normal, .. } = separation(&registry.placed_at_rest(ground), placed);
            // The tag settles ties, since the tree's order must not reach a result.
            let own = (gap, registry.tag(ground).sort_key());
            if gap <= params.margin && deepest.is_none_or(|(best, _)| own < best) && registry.may_collide(shape, ground)
            {
                deepest = Some((own, normal));
            }
        });
        deepest.map(|((gap, _), up)| Self { up, sunk: max(-gap, 0.0) })
    }

    /// Whether an obstacle that the shape has come to touch is more of the same ground, with the shape on top of it.
    pub fn goes_on_to(&self, obstacle: &Placed, shape: &Placed) -> bool {
        let top = obstacle.edge_facing(self.up).map(|edge| obstacle.rotation.apply(obstacle.convex.normal(edge)));
        let is_below = |up: Vec2| (shape.center - obstacle.support(up)).dot(up) > 0.5 * shape.convex.min_extent;
        is_below(self.up) || top.is_some_and(is_below)
    }
}
