//! The part of one solid that lies within another.

use super::{Convex, ConvexClass, Corner, Moments, Placed};
use crate::math::{Rotation, Vec2};

/// An arc is halved until the cosine of each piece's angle is above this, which makes 64 pieces of a circle.
const FINE: f32 = 0.995;

/// The moments of the part of `solid` within `region`, about the centre of `solid` and in the world's axes.
///
/// They are exact for polygons and for a solid wholly within. A curve that is cut counts as a polygon of equal area.
pub(crate) fn overlap(solid: &Placed, region: &Placed) -> Moments {
    let reach = solid.convex.core_extent + solid.convex.radius;
    let (depth, _) = region.distance_to(solid.center);
    if depth >= reach {
        return Moments::default();
    }
    if depth <= -reach {
        return solid.convex.moments().rotated(solid.rotation.cos, solid.rotation.sin);
    }
    let (mut kept, mut spare) = (outline(solid.convex, solid.rotation), Vec::new());
    let offset = region.center - solid.center;
    let mut cut = |point: Vec2, normal: Vec2| {
        let level = normal.dot(point + offset);
        if level < reach {
            clip(&kept, normal, level, &mut spare);
            std::mem::swap(&mut kept, &mut spare);
        }
    };
    if region.convex.radius == 0.0 {
        for index in 0..region.convex.corners.len() {
            cut(region.rotation.apply(region.convex.point(index)), region.rotation.apply(region.convex.normal(index)));
        }
    } else {
        let ring = outline(region.convex, region.rotation);
        for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            if let Some(along) = (to - from).normalized() {
                cut(from, -along.perp());
            }
        }
    }
    Moments::of(&kept.iter().map(|&point| Corner { point, normal: Vec2::ZERO }).collect::<Vec<_>>(), 0.0)
}

/// The surface as a convex polygon about the solid's centre, turned.
fn outline(solid: &Convex, rotation: Rotation) -> Vec<Vec2> {
    let count = solid.corners.len();
    if solid.radius == 0.0 {
        return (0..count).map(|index| rotation.apply(solid.point(index))).collect();
    }
    let mut ring = Vec::with_capacity(96);
    if solid.class == ConvexClass::Circle {
        // Not turned, so that a floating ball's facets give it no side to prefer.
        for from in [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y] {
            arc(Vec2::ZERO, solid.radius, from, from.perp(), &mut ring);
        }
        return ring;
    }
    for index in 0..count {
        let [from, to] = [(index + count - 1) % count, index].map(|face| rotation.apply(solid.normal(face)));
        arc(rotation.apply(solid.point(index)), solid.radius, from, to, &mut ring);
    }
    ring
}

/// Adds a point for the middle of each piece of an arc between two unit normals.
fn arc(center: Vec2, radius: f32, from: Vec2, to: Vec2, ring: &mut Vec<Vec2>) {
    let cos = from.dot(to);
    let middle = if cos > 0.0 { from + to } else { (from - to).perp() }.normalized().unwrap_or(from);
    if cos > FINE {
        // Chords of angle t lose t^2 / 6 of the area, and 1 - cos t is t^2 / 2.
        ring.push(center + middle * (radius * (1.0 + (1.0 - cos) / 6.0)));
    } else {
        arc(center, radius, from, middle, ring);
        arc(center, radius, middle, to, ring);
    }
}

/// The part of a convex polygon that lies no higher than `level` along `normal`, by Sutherland and Hodgman's method.
fn clip(ring: &[Vec2], normal: Vec2, level: f32, kept: &mut Vec<Vec2>) {
    kept.clear();
    for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
        let (here, there) = (normal.dot(from) - level, normal.dot(to) - level);
        if here <= 0.0 {
            kept.push(from);
        }
        if (here <= 0.0) != (there <= 0.0) {
            kept.push(from + (to - from) * (here / (here - there)));
        }
    }
}
