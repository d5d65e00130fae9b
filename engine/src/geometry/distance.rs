//! The signed distance of a point from a convex shape.

use super::convex::{Convex, ConvexClass};
use crate::math::{Vec2, clamp};

/// A vector must be longer than this, in world units, to be made a normal. Its square is then far from underflow.
pub(crate) const MIN_NORMALIZABLE: f32 = 1e-12;

/// How far a point lies past the nearer end of an edge, along that edge. It is negative before the start, and zero if
/// the point is over the edge.
#[inline(always)]
pub(super) fn overhang(point: Vec2, normal: Vec2, [start, end]: [Vec2; 2]) -> f32 {
    let along = normal.cross(point - start);
    along - clamp(along, 0.0, normal.cross(end - start))
}

/// The signed distance of a point from the surface, and the outward normal at the closest point, in the core's frame.
pub(super) fn point_distance(convex: &Convex, point: Vec2) -> (f32, Vec2) {
    // Outside a rectangular core, the closest point is the clamped one.
    let half = convex.half_size;
    let outside = point - Vec2::new(clamp(point.x, -half.x, half.x), clamp(point.y, -half.y, half.y));
    if convex.class != ConvexClass::Hull && outside.length() > MIN_NORMALIZABLE {
        return (outside.length() - convex.radius, outside / outside.length());
    }

    // Inside any core, it is on the face of least penetration.
    let mut face = 0;
    let mut face_separation = f32::MIN;
    for index in 0..convex.corners.len() {
        let separation = convex.normal(index).dot(point - convex.point(index));
        if separation > face_separation {
            (face_separation, face) = (separation, index);
        }
    }
    if face_separation <= 0.0 && convex.class != ConvexClass::Circle {
        return (face_separation - convex.radius, convex.normal(face));
    }

    let from_edges = (0..convex.corners.len()).map(|index| {
        let (normal, edge) = (convex.normal(index), convex.edge(index));
        normal * normal.dot(point - edge[0]) + normal.perp() * overhang(point, normal, edge)
    });
    let shortest = from_edges.reduce(|a, b| if b.dot(b) < a.dot(a) { b } else { a }).unwrap_or_default();
    (shortest.length() - convex.radius, shortest.normalized().unwrap_or(convex.normal(face)))
}
