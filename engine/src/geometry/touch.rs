//! The one rule by which queries decide whether things touch.
//!
//! Shapes include their outlines. An outline is known only to within rounding, so a gap that is no wider than the
//! rounding error of its measurement is no gap.

use super::line::Line;
use super::placed::Placed;
use super::ray::RayEntry;
use super::separation::{Separation, separation};
use super::shape_cast::shape_cast;
use crate::math::{Position, Vec2};

/// The rounding error of a distance, as a share of the terms that it is summed from.
const ROUNDING: f32 = 4.0 * f32::EPSILON;

impl Placed<'_> {
    /// The rounding error of where the shape's surface lies along a unit vector.
    pub fn tolerance(&self, normal: Vec2) -> f32 {
        let along = |v: Vec2| (normal.x * v.x).abs() + (normal.y * v.y).abs();
        // The core's centre is itself rounded within the geometry, and its position is kept as two numbers.
        let in_geometry =
            self.rotation.apply(self.convex.transform.rotation.apply_inverse(self.convex.transform.offset));
        ROUNDING * (self.scale_along(normal) + along(in_geometry) + f32::EPSILON * along(self.center.to_vec2()))
    }

    /// No [`tolerance`](Self::tolerance) is greater than this, which is quicker to find.
    #[inline(always)]
    fn max_tolerance(&self) -> f32 {
        let (offset, center) = (self.convex.transform.offset, self.center.to_vec2());
        let size = self.convex.max_extent() + offset.x.abs() + offset.y.abs();
        2.0 * ROUNDING * (size + f32::EPSILON * (center.x.abs() + center.y.abs()))
    }

    /// Whether a gap to the shape, along this unit vector, counts as a touch.
    #[inline(always)]
    pub fn is_touch(&self, gap: f32, normal: Vec2) -> bool {
        gap <= self.max_tolerance() && (gap <= 0.0 || gap <= self.tolerance(normal))
    }

    /// The normal at a point that is in the shape or touches it.
    #[inline]
    fn normal_if_touched(&self, point: Position) -> Option<Vec2> {
        let (offset, reach) = (point - self.center, self.convex.max_extent() + 2.0 * self.max_tolerance());
        let (gap, normal) = (offset.dot(offset) <= reach * reach).then(|| self.distance_to(point))?;
        self.is_touch(gap, normal).then_some(normal)
    }

    /// Where a ray first touches the shape.
    #[inline]
    pub fn first_touch_of_ray(&self, line: &Line) -> Option<RayEntry> {
        if self.normal_if_touched(line.from).is_some() {
            return Some(RayEntry::Inside);
        }
        if line.length == 0.0 {
            return None;
        }
        match self.ray(line) {
            Some(entry @ RayEntry::At(..)) => Some(entry),
            _ => self.last_touch_of_ray(line),
        }
    }

    /// A ray that does not cross the outline can still end on it, or graze a corner.
    fn last_touch_of_ray(&self, line: &Line) -> Option<RayEntry> {
        let touch_at = |distance: f64| Some(RayEntry::At(distance, self.normal_if_touched(line.at(distance))?));
        let aside = line.direction().perp();
        let towards_ray = if aside.dot(line.from - self.center) > 0.0 { aside } else { -aside };
        let graze = line.along(self.support(towards_ray));
        (0.0..line.length).contains(&graze).then(|| touch_at(graze)).flatten().or_else(|| touch_at(line.length))
    }
}

/// How far `moving`, whose centre follows `line`, goes before it touches `fixed`, and their separation there.
pub(crate) fn first_touch(fixed: &Placed, moving: &Placed, line: &Line) -> Option<(f32, Separation)> {
    let touch_at = |distance: f64| {
        let moved = Placed { center: line.at(distance), ..*moving };
        let found = separation(fixed, &moved);
        let gap = if found.distance > 0.0 { found.distance - moved.tolerance(found.normal) } else { found.distance };
        fixed.is_touch(gap, found.normal).then_some((distance as f32, found))
    };
    let start = touch_at(0.0);
    if start.is_some() || line.length == 0.0 {
        return start;
    }
    shape_cast(fixed, moving, line, 0.0).or_else(|| {
        // A path that ends on the shape, or slides onto it, can miss by a rounding error.
        let (_, near) = shape_cast(fixed, moving, line, fixed.max_tolerance() + moving.max_tolerance())?;
        let tolerance = fixed.tolerance(near.normal) + moving.tolerance(near.normal);
        shape_cast(fixed, moving, line, tolerance).or_else(|| touch_at(line.length))
    })
}
