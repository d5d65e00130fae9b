//! The part of one convex shape that lies within another, for buoyancy.

use super::convex::{Convex, ConvexClass};
use super::corner::Corner;
use super::mass::Moments;
use super::placed::Placed;
use crate::math::{Rotation, Vec2};

/// An arc is halved until the cosine of each piece's angle is above this, which makes 64 pieces of a circle.
const ARC_PIECE_COSINE: f32 = 0.995;

/// The moments of the part of `shape` within `region`, about the centre of `shape` and in the world's axes.
///
/// They are exact for polygons and for a shape wholly within. A curve that is cut counts as a polygon of equal area.
pub(crate) fn intersection_moments(shape: &Placed, region: &Placed) -> Moments {
    let max_extent = shape.convex.max_extent();
    let (center_distance, _) = region.distance_to(shape.center);
    if center_distance >= max_extent {
        return Moments::default();
    }
    if center_distance <= -max_extent {
        return shape.convex.moments().rotated(shape.rotation.cos, shape.rotation.sin);
    }
    let mut kept = outline(shape.convex, shape.rotation);
    let mut spare = Vec::new();
    let offset = region.center - shape.center;
    let mut clip_by_edge = |point: Vec2, normal: Vec2| {
        let level = normal.dot(point + offset);
        if level < max_extent {
            clip(&kept, normal, level, &mut spare);
            std::mem::swap(&mut kept, &mut spare);
        }
    };
    if region.convex.radius == 0.0 {
        for index in 0..region.convex.corners.len() {
            clip_by_edge(
                region.rotation.apply(region.convex.point(index)),
                region.rotation.apply(region.convex.normal(index)),
            );
        }
    } else {
        let polygon = outline(region.convex, region.rotation);
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            if let Some(along) = (to - from).normalized() {
                clip_by_edge(from, -along.perp());
            }
        }
    }
    Moments::of(&kept.iter().map(|&point| Corner { point, normal: Vec2::ZERO }).collect::<Vec<_>>(), 0.0)
}

/// The surface as a convex polygon about the shape's centre, in the world's axes.
pub(crate) fn outline(convex: &Convex, rotation: Rotation) -> Vec<Vec2> {
    let count = convex.corners.len();
    if convex.radius == 0.0 {
        return (0..count).map(|index| rotation.apply(convex.point(index))).collect();
    }
    let mut polygon = Vec::with_capacity(96);
    if convex.class == ConvexClass::Circle {
        // A circle's polygon is not turned with it, so that the facets put no torque on a floating ball.
        for from in [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y] {
            add_arc(Vec2::ZERO, convex.radius, from, from.perp(), &mut polygon);
        }
        return polygon;
    }
    for index in 0..count {
        let [from, to] = [(index + count - 1) % count, index].map(|face| rotation.apply(convex.normal(face)));
        add_arc(rotation.apply(convex.point(index)), convex.radius, from, to, &mut polygon);
    }
    polygon
}

/// Adds a point for the middle of each piece of an arc between two unit normals.
fn add_arc(center: Vec2, radius: f32, from: Vec2, to: Vec2, polygon: &mut Vec<Vec2>) {
    let cos = from.dot(to);
    let middle = if cos > 0.0 { from + to } else { (from - to).perp() }.normalized().unwrap_or(from);
    if cos > ARC_PIECE_COSINE {
        // Chords of angle t lose t^2 / 6 of the area, and 1 - cos t is t^2 / 2. The larger radius makes up for that.
        polygon.push(center + middle * (radius * (1.0 + (1.0 - cos) / 6.0)));
    } else {
        add_arc(center, radius, from, middle, polygon);
        add_arc(center, radius, middle, to, polygon);
    }
}

/// The part of a convex polygon that lies no higher than `level` along `normal`, by Sutherland and Hodgman's method.
fn clip(polygon: &[Vec2], normal: Vec2, level: f32, kept: &mut Vec<Vec2>) {
    kept.clear();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (from_height, to_height) = (normal.dot(from) - level, normal.dot(to) - level);
        if from_height <= 0.0 {
            kept.push(from);
        }
        if (from_height <= 0.0) != (to_height <= 0.0) {
            kept.push(from + (to - from) * (from_height / (from_height - to_height)));
        }
    }
}
