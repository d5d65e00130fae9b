//! The signed distance between two solids.

use super::{Convex, ConvexClass, Placed};
use crate::math::{Position, Transform, Vec2, clamp};

/// How two solids lie to each other.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Separation {
    /// The gap between their surfaces, or minus the least move that would part them.
    pub distance: f32,
    /// The unit direction, in the world, in which the second must move to widen it.
    pub normal: Vec2,
    /// The point of the second's surface that is nearest to the first, or deepest in it.
    pub point: Position,
}

/// The exact separation of two placed solids.
pub(crate) fn separation(a: &Placed, b: &Placed) -> Separation {
    let b_in_a = a.relative(b);
    let a_in_b = b_in_a.inverse();
    let (mut from_a, mut from_b) = (best_face(a.convex, b.convex, b_in_a), best_face(b.convex, a.convex, a_in_b));
    let best = if from_b.distance > from_a.distance { &from_b } else { &from_a };
    // The best face gives the answer when the cores overlap, or when the nearest corner lies over it.
    let both_round = a.convex.class == ConvexClass::Circle && b.convex.class == ConvexClass::Circle;
    if both_round || (best.distance > 0.0 && !best.over_face) {
        from_a = nearest_corner(a.convex, b.convex, b_in_a, from_a);
        from_b = nearest_corner(b.convex, a.convex, a_in_b, from_b);
        (if from_b.distance < from_a.distance { &mut from_a } else { &mut from_b }).distance = f32::MIN;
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
    over_face: bool,
}

/// The face of `own` that `other` lies farthest in front of.
fn best_face(own: &Convex, other: &Convex, frame: Transform) -> Witness {
    let from_face = |face: usize| {
        let normal = own.normal(face);
        let deepest = frame.apply(other.support(-frame.rotation.apply_inverse(normal)));
        (normal.dot(deepest - own.point(face)), face, deepest)
    };
    let better = |a: (f32, usize, Vec2), b: (f32, usize, Vec2)| std::hint::select_unpredictable(b.0 > a.0, b, a);
    let (distance, face, corner) = if own.class == ConvexClass::Rectangle && other.class != ConvexClass::Hull {
        // Both are symmetric, so of two opposite faces the one towards the other's centre is the better.
        better(from_face(2 * usize::from(frame.offset.y > 0.0)), from_face(3 - 2 * usize::from(frame.offset.x > 0.0)))
    } else {
        (1..own.corners.len()).map(from_face).fold(from_face(0), better)
    };
    let (normal, [from, to]) = (own.normal(face), own.edge(face));
    // Of two parallel edges that overlap, the deepest corner can lie far past the face. Slide it back over it.
    let along = normal.cross(corner - from);
    let beyond = along - clamp(along, 0.0, normal.cross(to - from));
    let (corner, over_face) = (corner - normal.perp() * beyond, beyond == 0.0);
    Witness { distance, normal, corner, over_face }
}

/// The corner of `other` that is nearest to an edge of `own`. The cores must not overlap.
fn nearest_corner(own: &Convex, other: &Convex, frame: Transform, fallback: Witness) -> Witness {
    let (mut least, mut best, mut apart) = (f32::MAX, fallback, Vec2::ZERO);
    for corner in (0..other.corners.len()).map(|index| frame.apply(other.point(index))) {
        for index in 0..own.corners.len() {
            let (normal, [from, to]) = (own.normal(index), own.edge(index));
            // In the edge's own axes, so that a long edge costs no precision.
            let along = normal.cross(corner - from);
            let beyond = along - clamp(along, 0.0, normal.cross(to - from));
            let height = normal.dot(corner - from);
            if beyond * beyond + height * height < least {
                least = beyond * beyond + height * height;
                (best.corner, apart) = (corner, normal * height + normal.perp() * beyond);
            }
        }
    }
    Witness { distance: least.sqrt(), normal: apart.normalized().unwrap_or(fallback.normal), ..best }
}
