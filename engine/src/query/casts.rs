//! The exact tests, and the choice among their results.

use super::box_test::{BoxCast, BoxTest, GrowingCircle};
use super::filter::QueryFilter;
use super::search::{Candidate, QueryView, STOP};
use crate::definition::ShapeTag;
use crate::geometry::{Line, Placed, RayEntry, shape_cast};
use crate::math::{Position, Vec2, max};

/// A place on a shape that a query found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct QueryHit {
    /// The shape and its body.
    pub target: ShapeTag,
    /// The place on its surface. For a ray or point that starts inside, it is that start.
    pub point: Position,
    /// The unit normal out of its surface there. For a ray or point inside, it is the shortest way out.
    pub normal: Vec2,
    /// How far the ray or the cast shape went, or how far off the point is, in world units.
    pub distance: f32,
}

/// A [`QueryHit`] without its tag, which is looked up only for the hits that are kept.
#[derive(Clone, Copy)]
pub(crate) struct RawHit {
    distance: f32,
    point: Position,
    normal: Vec2,
}

/// Something that looks for shapes within a distance.
pub(crate) trait Caster {
    /// The test that picks out bounding boxes, and the greatest distance of a hit.
    fn box_test(&self) -> (impl BoxTest, f32);

    /// The exact test against one shape.
    fn hit(&self, shape: &Placed, skip_inside: bool) -> Option<RawHit>;
}

/// A ray.
impl Caster for Line {
    #[inline(always)]
    fn box_test(&self) -> (impl BoxTest, f32) {
        (BoxCast::ray(self), self.length)
    }

    #[inline]
    fn hit(&self, shape: &Placed, skip_inside: bool) -> Option<RawHit> {
        match shape.ray(self)? {
            RayEntry::Inside if skip_inside => None,
            RayEntry::Inside => {
                Some(RawHit { distance: 0.0, point: self.from, normal: shape.distance_to(self.from).1 })
            }
            RayEntry::At(distance, normal) => {
                Some(RawHit { distance: distance as f32, point: self.at(distance), normal })
            }
        }
    }
}

/// A shape whose centre follows a line.
pub(crate) struct ShapeCast<'a> {
    pub shape: Placed<'a>,
    pub path: Line,
}

impl<'a> ShapeCast<'a> {
    /// A cast of no length, which finds overlaps.
    pub fn still(shape: Placed<'a>) -> Self {
        Self { shape, path: Line::between(shape.center, shape.center) }
    }
}

impl Caster for ShapeCast<'_> {
    fn box_test(&self) -> (impl BoxTest, f32) {
        (BoxCast::new(self.shape.bounds(0.0), self.path.direction()), self.path.length)
    }

    fn hit(&self, shape: &Placed, skip_inside: bool) -> Option<RawHit> {
        let (distance, contact) = shape_cast(shape, &self.shape, &self.path, 0.0)?;
        let point = contact.point - contact.normal * contact.distance;
        (distance > 0.0 || !skip_inside).then_some(RawHit { distance, point, normal: contact.normal })
    }
}

/// Looks for the nearest place on each shape around a point.
pub(crate) struct PointProximity {
    pub point: Position,
    pub max_distance: f32,
}

impl Caster for PointProximity {
    fn box_test(&self) -> (impl BoxTest, f32) {
        (GrowingCircle::new(self.point), self.max_distance)
    }

    fn hit(&self, shape: &Placed, skip_inside: bool) -> Option<RawHit> {
        let (signed_distance, normal) = shape.distance_to(self.point);
        let is_hit = signed_distance <= self.max_distance && (signed_distance > 0.0 || !skip_inside);
        let distance = max(signed_distance, 0.0);
        is_hit.then(|| RawHit { distance, point: self.point - normal * distance, normal })
    }
}

impl QueryView<'_> {
    /// Hands each hit and its shape's slot to `take`, which returns the distance beyond which no more are wanted.
    #[inline(always)]
    fn for_each_hit(&self, caster: &impl Caster, filter: &QueryFilter, mut take: impl FnMut(u32, RawHit) -> f32) {
        let (box_test, mut limit) = caster.box_test();
        self.search(&box_test, limit, filter.sensors, |candidate: Candidate| {
            if filter.accepts(self.registry, candidate)
                && let Some(hit) = caster.hit(&self.placed(candidate), filter.skip_inside)
                && hit.distance <= limit
            {
                limit = take(candidate.slot, hit);
            }
            limit
        });
    }

    #[inline(always)]
    fn tagged(&self, slot: u32, RawHit { distance, point, normal }: RawHit) -> QueryHit {
        QueryHit { target: self.registry.tag(slot), point, normal, distance }
    }

    pub fn closest(&self, caster: &impl Caster, filter: &QueryFilter) -> Option<QueryHit> {
        let mut best: Option<(u32, RawHit)> = None;
        let sort_key = |slot| self.registry.tag(slot).sort_key();
        self.for_each_hit(caster, filter, |slot, hit| {
            // No hit is farther than the best so far, so one that is not nearer is a tie.
            if best.is_none_or(|(best_slot, best)| hit.distance < best.distance || sort_key(slot) < sort_key(best_slot))
            {
                best = Some((slot, hit));
            }
            hit.distance
        });
        best.map(|(slot, hit)| self.tagged(slot, hit))
    }

    pub fn any(&self, caster: &impl Caster, filter: &QueryFilter) -> bool {
        let mut any = false;
        self.for_each_hit(caster, filter, |_, _| {
            any = true;
            STOP
        });
        any
    }

    /// All hits, nearest first, and then in key order.
    pub fn all(&self, caster: &impl Caster, filter: &QueryFilter) -> Vec<QueryHit> {
        let (_, limit) = caster.box_test();
        let mut hits = Vec::new();
        self.for_each_hit(caster, filter, |slot, hit| {
            hits.push(self.tagged(slot, hit));
            limit
        });
        // Adding zero turns -0 into 0.
        hits.sort_unstable_by(|a, b| {
            (a.distance + 0.0).total_cmp(&(b.distance + 0.0)).then(a.target.sort_key().cmp(&b.target.sort_key()))
        });
        hits
    }
}
