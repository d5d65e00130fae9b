//! A convex shape at a place in the world.

use std::f32::consts::FRAC_1_SQRT_2;

use super::convex::Convex;
use super::corner::rotated_bounds;
use super::distance::point_distance;
use super::line::Line;
use super::ray::{RayEntry, cast_ray};
use crate::math::{Bounds, BoxSpace, Position, Rotation, Transform, Vec2, max};

/// A convex shape, with the position and rotation of its core. Its methods take and give values in the world's frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placed<'a> {
    pub convex: &'a Convex,
    pub center: Position,
    pub rotation: Rotation,
}

impl<'a> Placed<'a> {
    /// A shape whose core has the frame `local` on a body at `origin`, turned by `rotation`.
    #[inline(always)]
    pub fn on_body(convex: &'a Convex, local: Transform, origin: Position, rotation: Rotation) -> Self {
        Self { convex, center: origin + rotation.apply(local.offset), rotation: rotation.compose(local.rotation) }
    }

    /// The point of the surface that lies farthest along a unit vector.
    #[inline]
    pub fn support(&self, direction: Vec2) -> Position {
        let local = self.rotation.apply_inverse(direction);
        self.center + self.rotation.apply(self.convex.support(local) + local * self.convex.radius)
    }

    /// The edge whose normal is nearest to a unit vector, if that normal is within 45 degrees of it.
    pub fn edge_facing(&self, direction: Vec2) -> Option<usize> {
        let local = self.rotation.apply_inverse(direction);
        let cosines = (0..self.convex.corners.len()).map(|edge| (self.convex.normal(edge).dot(local), edge));
        cosines.filter(|&(cosine, _)| cosine > FRAC_1_SQRT_2).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, edge)| edge)
    }

    /// The frame of `other` as seen from this one.
    #[inline(always)]
    pub fn relative(&self, other: &Placed) -> Transform {
        Transform {
            offset: self.rotation.apply_inverse(other.center - self.center),
            rotation: self.rotation.relative(other.rotation),
        }
    }

    /// The low and the high corner of the shape's box, grown by `padding`, as offsets from its centre.
    #[inline]
    pub fn box_corners(&self, padding: f32) -> [Vec2; 2] {
        let (low, high) = rotated_bounds(&self.convex.corners, self.rotation);
        let grow = Vec2::new(self.convex.radius + padding, self.convex.radius + padding);
        [low - grow, high + grow]
    }

    /// The shape's box, grown by `padding`.
    pub fn bounds(&self, space: &BoxSpace, padding: f32) -> Bounds {
        let [low, high] = self.box_corners(padding);
        space.bounds(self.center, low, high)
    }

    /// Whether two shapes' boxes are within a distance of each other. Unlike a test of their [`bounds`](Self::bounds),
    /// this depends on no cache, and so may decide a result.
    pub fn is_box_within(&self, distance: f32, other: &Placed) -> bool {
        let [low, high] = self.box_corners(distance);
        Bounds { low, high }.overlaps(&other.box_seen_from(self.center))
    }

    /// The shape's box, as offsets from a place near it.
    pub fn box_seen_from(&self, origin: Position) -> Bounds {
        let [low, high] = self.box_corners(0.0).map(|corner| corner + (self.center - origin));
        Bounds { low, high }
    }

    /// The size of the terms that are summed to find where the shape's surface lies along a unit vector. The rounding
    /// error of a distance is in proportion to it. It is small for the face of a long shape that lies along an axis.
    pub fn scale_along(&self, normal: Vec2) -> f32 {
        let [low, high] = self.box_corners(0.0);
        normal.x.abs() * max(-low.x, high.x) + normal.y.abs() * max(-low.y, high.y)
    }

    /// The signed distance of a point from the surface, and the outward normal at the closest point.
    pub fn distance_to(&self, point: Position) -> (f32, Vec2) {
        let (distance, normal) = point_distance(self.convex, self.rotation.apply_inverse(point - self.center));
        (distance, self.rotation.apply(normal))
    }

    /// Where a ray first meets the shape.
    #[inline]
    pub fn ray(&self, line: &Line) -> Option<RayEntry> {
        let skipped = line.clear_distance(self.center, self.convex.max_extent());
        let origin = self.rotation.apply_inverse(line.at(skipped) - self.center);
        match cast_ray(self.convex, origin, self.rotation.apply_inverse(line.direction()))? {
            RayEntry::Inside => Some(RayEntry::Inside),
            RayEntry::At(distance, normal) => {
                let distance = skipped + distance;
                (distance as f32 <= line.length as f32).then(|| RayEntry::At(distance, self.rotation.apply(normal)))
            }
        }
    }
}
