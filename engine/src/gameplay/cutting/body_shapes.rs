//! A body's shapes as a cut sees them.

use std::ops::ControlFlow;

use super::outline::corners;
use crate::definition::ShapeId;
use crate::geometry::{Convex, Placed, separation};
use crate::math::{Position, Rotation, Vec2, max};
use crate::query::Candidate;
use crate::storage::{BodySet, Classes, ShapeRecord};
use crate::world::World;

/// Shapes of one body hang together if they are within this many slops of each other.
const JOINED_SLOPS: f32 = 0.1;

/// The shapes of one body, by slot, as they lie in that body's frame.
#[derive(Clone, Copy)]
pub(super) struct BodyShapes<'a> {
    pub world: &'a World,
    pub body: u32,
}

impl<'a> BodyShapes<'a> {
    pub fn record(self, shape: u32) -> &'a ShapeRecord {
        &self.world.state().registry.shapes[shape]
    }

    pub fn placed(self, shape: u32) -> Placed<'a> {
        self.record(shape).placed(Position::ORIGIN, Rotation::IDENTITY)
    }

    /// In the order of their numbers.
    pub fn all(self) -> impl Iterator<Item = u32> + Clone + use<'a> {
        self.world.state().registry.shapes_of(self.body)
    }

    /// Whether a shape is solid and is not a segment. Only such shapes hold a body together.
    pub fn is_bulk(self, shape: u32) -> bool {
        self.record(shape).is_solid() && self.record(shape).convex().min_extent > 0.0
    }

    /// Whether a shape adds to its body's mass.
    pub fn has_weight(self, shape: u32) -> bool {
        let record = self.record(shape);
        record.def().enabled && record.def().density > 0.0 && record.convex().min_extent > 0.0
    }

    pub fn id(self, shape: u32) -> ShapeId {
        ShapeId(self.world.state().registry.shapes.handle(shape))
    }

    pub fn slop(self) -> f32 {
        self.world.state().settings.slop()
    }

    /// How near two shapes must be to hang together.
    pub fn joining_distance(self) -> f32 {
        JOINED_SLOPS * self.slop()
    }

    /// Visits the solid shapes within a distance of something in the body's frame, and some others, in an order that
    /// must not affect a result.
    pub fn try_near(
        self,
        placed: &Placed,
        distance: f32,
        mut visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let state = self.world.state();
        let mut visit = |shape| if self.record(shape).is_solid() { visit(shape) } else { ControlFlow::Continue(()) };
        if state.registry.bodies[self.body].set == BodySet::Disabled {
            return self.all().try_for_each(visit);
        }
        let (pose, center) = (state.motion(self.body).pose, placed.center.to_vec2());
        let in_world =
            Placed { center: pose.to_world(center), rotation: pose.rotation().compose(placed.rotation), ..*placed };
        // This covers the rounding of the change of frame.
        let slack = self.slop() + 8.0 * f32::EPSILON * center.length();
        let of_body = |found: Candidate| {
            if found.record.body == self.body { visit(found.slot) } else { ControlFlow::Continue(()) }
        };
        self.world.view().try_near(in_world.bounds(&state.registry.box_space, distance + slack), Classes::MAX, of_body)
    }

    /// Visits the shapes that hang together with one, in an order that must not affect a result.
    pub fn neighbours(self, shape: u32, mut wanted: impl FnMut(u32) -> bool, mut visit: impl FnMut(u32)) {
        _ = self.try_near(&self.placed(shape), self.joining_distance(), |other| {
            if other != shape
                && self.is_bulk(other)
                && wanted(other)
                && self.gap(shape, other) <= self.joining_distance()
            {
                visit(other);
            }
            ControlFlow::Continue(())
        });
    }

    /// The distance between two shapes, which is the same whichever is given first.
    pub fn gap(self, a: u32, b: u32) -> f32 {
        let [a, b] = if self.record(a).number < self.record(b).number { [a, b] } else { [b, a] };
        separation(&self.placed(a), &self.placed(b)).distance
    }

    /// Whether a solid shape is within a distance of a point.
    pub fn any_within(self, point: Vec2, distance: f32, wanted: impl Fn(u32) -> bool) -> bool {
        let dot = Convex::rectangle(Default::default(), Vec2::ZERO, 0.0);
        let placed = Placed { convex: &dot, center: point.into(), rotation: Rotation::IDENTITY };
        let stop_if_within = |shape| {
            let is_within = wanted(shape) && self.placed(shape).distance_to(point.into()).0 <= distance;
            if is_within { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        self.try_near(&placed, max(distance, 0.0), stop_if_within).is_break()
    }

    /// A shape's outline, with its round parts as straight edges.
    pub fn corners(self, shape: u32) -> Vec<Vec2> {
        corners(&self.record(shape).def().geometry, self.record(shape).convex(), self.slop())
    }

    pub fn area(self, shape: u32) -> f64 {
        self.record(shape).convex().moments().area
    }
}
