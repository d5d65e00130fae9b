//! The signed distance between two convex shapes.

use std::hint::select_unpredictable;

use super::convex::{Convex, ConvexClass};
use super::distance::overhang;
use super::placed::Placed;
use crate::math::{Position, Transform, Vec2};

/// The signed distance between two shapes, A and B, with its direction and a witness point.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Separation {
    /// The distance between their surfaces, or minus the depth of their overlap.
    pub distance: f32,
    /// The unit direction, in the world, in which B must move to increase the distance.
    pub normal: Vec2,
    /// The point of B's surface that is closest to A, or deepest in A.
    pub point: Position,
}

/// The exact separation of two shapes.
pub(crate) fn separation(a: &Placed, b: &Placed) -> Separation {
    let b_in_a = a.relative(b);
    let a_in_b = b_in_a.inverse();
    let mut from_a = max_face_separation(a.convex, b.convex, b_in_a);
    let mut from_b = max_face_separation(b.convex, a.convex, a_in_b);
    let best = if from_b.distance > from_a.distance { &from_b } else { &from_a };

    // The best face gives the answer when the cores overlap, or when the closest corner lies over that face.
    let both_circles = a.convex.class == ConvexClass::Circle && b.convex.class == ConvexClass::Circle;
    if both_circles || (best.distance > 0.0 && !best.over_face) {
        from_a = closest_corner(a.convex, b.convex, b_in_a, from_a);
        from_b = closest_corner(b.convex, a.convex, a_in_b, from_b);
        // Here the smaller distance is the answer. The code below takes the greater, so rule the other out.
        let farther = if from_b.distance < from_a.distance { &mut from_a } else { &mut from_b };
        farther.distance = f32::MIN;
    }

    let radii = a.convex.radius + b.convex.radius;
    if from_b.distance > from_a.distance {
        let on_b = from_b.corner - from_b.normal * (from_b.distance - b.convex.radius);
        let normal = -b.rotation.apply(from_b.normal);
        Separation { distance: from_b.distance - radii, normal, point: b.center + b.rotation.apply(on_b) }
    } else {
        let on_b = from_a.corner - from_a.normal * b.convex.radius;
        let normal = a.rotation.apply(from_a.normal);
        Separation { distance: from_a.distance - radii, normal, point: a.center + a.rotation.apply(on_b) }
    }
}

/// A corner of the other core, and its distance along a normal from this core, all in this core's frame.
#[derive(Clone, Copy)]
struct Witness {
    distance: f32,
    normal: Vec2,
    corner: Vec2,
    /// Whether the corner lies between the ends of the face that has this normal.
    over_face: bool,
}

/// The face of `own` that `other` lies farthest in front of. `transform` is the frame of `other` in that of `own`.
fn max_face_separation(own: &Convex, other: &Convex, transform: Transform) -> Witness {
    // The separation along a face's normal, the face, and the deepest corner of `other`.
    let test_face = |face: usize| {
        let normal = own.normal(face);
        let deepest = transform.apply(other.support(-transform.rotation.apply_inverse(normal)));
        (normal.dot(deepest - own.point(face)), face, deepest)
    };
    let better = |a: (f32, usize, Vec2), b: (f32, usize, Vec2)| select_unpredictable(b.0 > a.0, b, a);
    let (distance, face, corner) = if own.class == ConvexClass::Rectangle && other.class != ConvexClass::Hull {
        // Both cores are symmetric, so of two opposite faces the one towards the other's centre is the better.
        let bottom_or_top = 2 * usize::from(transform.offset.y > 0.0);
        let left_or_right = 3 - 2 * usize::from(transform.offset.x > 0.0);
        better(test_face(bottom_or_top), test_face(left_or_right))
    } else {
        (1..own.corners.len()).map(test_face).fold(test_face(0), better)
    };
    // When two parallel edges overlap, the deepest corner can lie far past the face. Slide it back over the face.
    let normal = own.normal(face);
    let overhang = overhang(corner, normal, own.edge(face));
    Witness { distance, normal, corner: corner - normal.perp() * overhang, over_face: overhang == 0.0 }
}

/// The corner of `other` that is closest to an edge of `own`. The cores must not overlap.
fn closest_corner(own: &Convex, other: &Convex, transform: Transform, fallback: Witness) -> Witness {
    let mut best = (f32::MAX, fallback.corner, Vec2::ZERO);
    for corner in (0..other.corners.len()).map(|index| transform.apply(other.point(index))) {
        for index in 0..own.corners.len() {
            // Work in the edge's own axes, so that a long edge costs no precision.
            let (normal, edge) = (own.normal(index), own.edge(index));
            let overhang = overhang(corner, normal, edge);
            let height = normal.dot(corner - edge[0]);
            let squared = overhang * overhang + height * height;
            let candidate = (squared, corner, normal * height + normal.perp() * overhang);
            best = select_unpredictable(squared < best.0, candidate, best);
        }
    }
    let (least_squared, closest, to_closest) = best;
    let normal = to_closest.normalized().unwrap_or(fallback.normal);
    Witness { distance: least_squared.sqrt(), normal, corner: closest, ..fallback }
}
