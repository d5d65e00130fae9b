//! A ray against a convex shape, in the frame of the shape's core.

use super::convex::{Convex, ConvexClass};
use super::corner::Corner;
use super::distance::point_distance;
use super::line::PARALLEL_COSINE;
use crate::math::{Vec2, max, min};

/// Faces are moved out by this share of their distance from the shape's origin. That is a rounding error, and keeps a
/// ray from slipping through the join of two flush shapes.
const FACE_TOLERANCE_SHARE: f32 = 4.0 * f32::EPSILON;

/// How a ray meets a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum RayEntry {
    /// The ray starts inside, or on the surface.
    Inside,
    /// The distance at which the ray crosses the surface, and the outward normal there.
    At(f64, Vec2),
}

/// Clips an endless ray by each face. If the ray enters at a rounded corner, the corners are then tried as circles.
#[inline]
pub(super) fn cast_ray(convex: &Convex, origin: Vec2, direction: Vec2) -> Option<RayEntry> {
    let radius = convex.radius;
    let to_entry = |(distance, normal): (f32, Vec2)| RayEntry::At(distance.into(), normal);
    if convex.class == ConvexClass::Circle {
        if origin.length() <= radius {
            return Some(RayEntry::Inside);
        }
        return enter_circle(origin, direction, radius).map(to_entry);
    }

    let offset = convex.transform.offset;
    let tolerance = FACE_TOLERANCE_SHARE * (convex.core_extent + offset.x.abs() + offset.y.abs());
    // The part of the ray that is behind every face so far.
    let (mut enter, mut leave) = (f32::MIN, f32::MAX);
    // The face that gave `enter`, and the distance to that face without the tolerance.
    let mut entry_face = None;
    for (index, &Corner { point, normal }) in convex.corners.iter().enumerate() {
        let separation = normal.dot(origin - point) - radius;
        let closing = -normal.dot(direction);
        if closing.abs() <= PARALLEL_COSINE {
            if separation > tolerance {
                return None;
            }
        } else if closing < 0.0 {
            if separation > 0.0 {
                return None;
            }
            leave = min(leave, (separation - tolerance) / closing);
        } else if separation > 0.0 && (separation - tolerance) / closing > enter {
            enter = (separation - tolerance) / closing;
            entry_face = Some((index, separation / closing));
        }
    }
    if enter > leave {
        return None;
    }

    if let Some((face, distance)) = entry_face {
        let distance = min(distance, leave);
        let (normal, [start, end]) = (convex.normal(face), convex.edge(face));
        let point = origin + direction * distance;
        if radius == 0.0 || (normal.cross(point - start) >= 0.0 && normal.cross(point - end) <= 0.0) {
            return Some(to_entry((distance, normal)));
        }
    } else if radius == 0.0 || point_distance(convex, origin).0 <= tolerance {
        return Some(RayEntry::Inside);
    }
    let circles = convex.corners.iter().filter_map(|corner| enter_circle(origin - corner.point, direction, radius));
    circles.reduce(|a, b| if b.0 < a.0 { b } else { a }).map(to_entry)
}

/// The distance at which a ray from outside enters a circle about (0, 0), and the normal there.
#[inline(always)]
fn enter_circle(origin: Vec2, direction: Vec2, radius: f32) -> Option<(f32, Vec2)> {
    // Where the ray is closest to the centre: how far along, and how far to the side.
    let along = -origin.dot(direction);
    let aside = direction.cross(origin);
    let half_chord_squared = (radius - aside) * (radius + aside);
    (along > 0.0 && half_chord_squared >= 0.0 && radius > 0.0).then(|| {
        let half_chord = half_chord_squared.sqrt();
        (max(along - half_chord, 0.0), (direction.perp() * aside - direction * half_chord) / radius)
    })
}
