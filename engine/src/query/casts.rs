//! The exact tests, and the choice among their results.

use super::search::STOP;
use super::{Beam, Probe, QueryFilter, QueryView, Ripple, ShapeEntry};
use crate::definition::ShapeTag;
use crate::geometry::{Entry, Line, Placed, sweep};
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

/// A distance, a point and a normal.
type Touch = (f32, Position, Vec2);

/// Something that looks for shapes within a distance.
pub(crate) trait Caster {
    /// What picks out boxes, and the greatest distance.
    fn probe(&self) -> (impl Probe, f32);

    fn touch(&self, shape: &Placed, skip_inside: bool) -> Option<Touch>;
}

/// A ray.
impl Caster for Line {
    #[inline(always)]
    fn probe(&self) -> (impl Probe, f32) {
        (Beam::ray(self), self.length)
    }

    #[inline]
    fn touch(&self, shape: &Placed, skip_inside: bool) -> Option<Touch> {
        match shape.ray(self)? {
            Entry::Inside => (!skip_inside).then(|| (0.0, self.from, shape.distance_to(self.from).1)),
            Entry::At(distance, normal) => Some((distance as f32, self.at(distance), normal)),
        }
    }
}

/// A solid whose centre follows a line.
impl Caster for (Placed<'_>, Line) {
    fn probe(&self) -> (impl Probe, f32) {
        (Beam::new(self.0.bounds(0.0), self.1.direction()), self.1.length)
    }

    fn touch(&self, shape: &Placed, skip_inside: bool) -> Option<Touch> {
        let (gone, apart) = sweep(shape, &self.0, &self.1, 0.0)?;
        (gone > 0.0 || !skip_inside).then(|| (gone, apart.point - apart.normal * apart.distance, apart.normal))
    }
}

/// A point, and how far around it to look.
impl Caster for (Position, f32) {
    fn probe(&self) -> (impl Probe, f32) {
        (Ripple::new(self.0), self.1)
    }

    fn touch(&self, shape: &Placed, skip_inside: bool) -> Option<Touch> {
        let (distance, normal) = shape.distance_to(self.0);
        let outside = max(distance, 0.0);
        (distance <= self.1 && (distance > 0.0 || !skip_inside)).then(|| (outside, self.0 - normal * outside, normal))
    }
}

impl QueryView<'_> {
    /// Hands each touch to `take`, which returns the distance beyond which no more are wanted.
    #[inline(always)]
    fn touches(&self, caster: &impl Caster, filter: &QueryFilter, mut take: impl FnMut(ShapeEntry, Touch) -> f32) {
        let (probe, mut limit) = caster.probe();
        self.search(&probe, limit, filter.sensors, |found| {
            if filter.sees(self.registry, found)
                && let Some(touch) = caster.touch(&self.placed(found), filter.skip_inside)
                && touch.0 <= limit
            {
                limit = take(found, touch);
            }
            limit
        });
    }

    #[inline(always)]
    fn hit(&self, slot: u32, (distance, point, normal): Touch) -> QueryHit {
        QueryHit { target: self.registry.tag(slot), point, normal, distance }
    }

    pub fn closest(&self, caster: &impl Caster, filter: &QueryFilter) -> Option<QueryHit> {
        let mut best: Option<(u32, Touch)> = None;
        let order = |slot| self.registry.tag(slot).sort_key();
        self.touches(caster, filter, |found, touch| {
            if best.is_none_or(|(slot, (least, ..))| touch.0 < least || order(found.slot) < order(slot)) {
                best = Some((found.slot, touch));
            }
            touch.0
        });
        best.map(|(slot, touch)| self.hit(slot, touch))
    }

    pub fn any(&self, caster: &impl Caster, filter: &QueryFilter) -> bool {
        let mut any = false;
        self.touches(caster, filter, |_, _| {
            any = true;
            STOP
        });
        any
    }

    /// Nearest first, and then in key order.
    pub fn all(&self, caster: &impl Caster, filter: &QueryFilter) -> Vec<QueryHit> {
        let (mut hits, limit) = (Vec::new(), caster.probe().1);
        self.touches(caster, filter, |found, touch| {
            hits.push(self.hit(found.slot, touch));
            limit
        });
        hits.sort_unstable_by(|a, b| {
            (a.distance + 0.0).total_cmp(&(b.distance + 0.0)).then(a.target.sort_key().cmp(&b.target.sort_key()))
        });
        hits
    }
}
