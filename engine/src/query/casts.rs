//! The exact tests, and the choice among their results.

use super::box_test::{BoxCast, BoxTest, GrowingCircle, InBoxSpace};
use super::filter::QueryFilter;
use super::outlines::with_box;
use super::search::{Candidate, QueryView, STOP, Searched};
use crate::definition::{BodyKind, ShapeTag};
use crate::geometry::{Line, Placed, RayEntry, first_touch};
use crate::math::{Bounds, BoxSpace, CompactSort, Position, Rotation, Vec2, clamp, min};

/// A place on a shape that a query found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
    fn box_test(&self, space: &BoxSpace) -> (impl BoxTest, f32);

    /// The exact test against one shape.
    fn hit(&self, shape: &Placed, skip_inside: bool) -> Option<RawHit>;
}

/// A ray.
impl Caster for Line {
    #[inline(always)]
    fn box_test(&self, space: &BoxSpace) -> (impl BoxTest, f32) {
        (
            InBoxSpace::new(space, self.from, [Vec2::ZERO; 2], |start| BoxCast::new(start, self.direction())),
            self.length as f32,
        )
    }

    #[inline]
    fn hit(&self, shape: &Placed, skip_inside: bool) -> Option<RawHit> {
        match shape.first_touch_of_ray(self)? {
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
    fn box_test(&self, space: &BoxSpace) -> (impl BoxTest, f32) {
        let cast = |start| BoxCast::new(start, self.path.direction());
        (InBoxSpace::new(space, self.shape.center, self.shape.box_corners(0.0), cast), self.path.length as f32)
    }

    fn hit(&self, shape: &Placed, skip_inside: bool) -> Option<RawHit> {
        let (distance, contact) = first_touch(shape, &self.shape, &self.path)?;
        let point = contact.point - contact.normal * contact.distance;
        (distance > 0.0 || !skip_inside).then_some(RawHit { distance, point, normal: contact.normal })
    }
}

/// Looks for the shapes that touch an axis-aligned box.
pub(crate) struct BoxOverlap {
    pub low: Position,
    pub high: Position,
}

impl Caster for BoxOverlap {
    fn box_test(&self, space: &BoxSpace) -> (impl BoxTest, f32) {
        (BoxCast::still(space.bounds_between(self.low, self.high)), 0.0)
    }

    /// The box can be far larger than the shape, so only its part around the shape is tested, which keeps the precision.
    fn hit(&self, shape: &Placed, _: bool) -> Option<RawHit> {
        let (low, high) = (self.low - shape.center, self.high - shape.center);
        let hit = RawHit { distance: 0.0, point: shape.center, normal: Vec2::ZERO };
        if (Bounds { low, high }).contains(&Bounds { low: Vec2::ZERO, high: Vec2::ZERO }) {
            return Some(hit);
        }
        let [around_low, around_high] = shape.box_corners(shape.convex.min_extent + 0.01 * shape.convex.max_extent());
        let clip = |corner: Vec2| {
            Vec2::new(clamp(corner.x, around_low.x, around_high.x), clamp(corner.y, around_low.y, around_high.y))
        };
        let (low, high) = (clip(low), clip(high));
        with_box((high - low) * 0.5, |convex| {
            let part = Placed { convex, center: shape.center + (low + high) * 0.5, rotation: Rotation::IDENTITY };
            ShapeCast::still(part).hit(shape, false).map(|_| hit)
        })
    }
}

/// Looks for the nearest place on each shape around a point.
pub(crate) struct PointProximity {
    pub point: Position,
    pub max_distance: f32,
}

impl Caster for PointProximity {
    fn box_test(&self, space: &BoxSpace) -> (impl BoxTest, f32) {
        (InBoxSpace::new(space, self.point, [Vec2::ZERO; 2], GrowingCircle), self.max_distance)
    }

    fn hit(&self, shape: &Placed, skip_inside: bool) -> Option<RawHit> {
        let (signed_distance, normal) = shape.distance_to(self.point);
        let is_inside = shape.is_touch(signed_distance, normal);
        let is_hit = if is_inside { !skip_inside } else { shape.is_touch(signed_distance - self.max_distance, normal) };
        let distance = if is_inside { 0.0 } else { min(signed_distance, self.max_distance) };
        is_hit.then(|| RawHit { distance, point: self.point - normal * distance, normal })
    }
}

impl QueryView<'_> {
    /// Hands each hit and its shape's slot to `take`, which returns the distance beyond which no more are wanted.
    #[inline(always)]
    fn for_each_hit(&self, caster: &impl Caster, filter: &QueryFilter, mut take: impl FnMut(u32, RawHit) -> f32) {
        let (box_test, mut limit) = caster.box_test(&self.registry.box_space);
        let awake = filter.kinds != Some(&[BodyKind::Static]);
        self.search(&box_test, limit, Searched { sensors: filter.sensors, awake }, |candidate: Candidate| {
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

    /// Replaces `tags` with the shapes that a cast of no length hits, in key order.
    pub fn overlaps(&self, caster: &impl Caster, filter: QueryFilter, tags: &mut Vec<ShapeTag>) {
        let (_, limit) = caster.box_test(&self.registry.box_space);
        tags.clear();
        self.for_each_hit(caster, &filter.skip_inside(false), |slot, _| {
            tags.push(self.registry.tag(slot));
            limit
        });
        tags.compact_sort_by_key(ShapeTag::sort_key);
    }

    /// Replaces `hits` with all hits, nearest first, and then in key order.
    pub fn all(&self, caster: &impl Caster, filter: &QueryFilter, hits: &mut Vec<QueryHit>) {
        let (_, limit) = caster.box_test(&self.registry.box_space);
        hits.clear();
        self.for_each_hit(caster, filter, |slot, hit| {
            hits.push(self.tagged(slot, hit));
            limit
        });
        // Adding zero turns -0 into 0.
        hits.compact_sort_by(|a, b| {
            (a.distance + 0.0).total_cmp(&(b.distance + 0.0)).then(a.target.sort_key().cmp(&b.target.sort_key()))
        });
    }
}
