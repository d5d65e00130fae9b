//! Clips an incident edge to a reference face, which gives one or two contact points.

use super::input::Tolerance;
use crate::geometry::MIN_NORMALIZABLE;
use crate::simd::{Pack, Vector};
use crate::storage::Manifold;

/// A second point is kept up to this far away, in contact margins, so that a rocking body lands on it.
const SECOND_POINT_MARGINS: f32 = 4.0;

/// The least width of the incident edge along the face, in slops. It keeps the slope finite for an edge that is
/// perpendicular to the face.
const MIN_EDGE_WIDTH_SLOPS: f32 = 1e-3;

/// Two points that are closer than this along the face, in slops, are merged. They would be the same constraint twice.
const MERGE_SLOPS: f32 = 0.2;

/// Sharp cores must overlap by this much along the face, in slops. With less they meet only corner to corner, and a
/// contact would stop them from sliding past each other.
const MIN_OVERLAP_SLOPS: f32 = 0.05;

/// Rounded cores meet corner to corner when the sine between the face's normal and the line through their closest
/// points is above this.
const CORNER_SINE: f32 = 0.05;

/// Rounded cores also meet corner to corner when the clipped points are farther apart than the closest points by this
/// much, in slops. Clipping a steep edge can cut off its nearest end, however little that end lies beside the face.
const CLIPPED_OFF_SLOPS: f32 = 0.1;

/// The closest points are used only if the cores are this far apart, in slops. Nearer, their direction is mostly
/// rounding.
const MIN_CORE_SEPARATION_SLOPS: f32 = 0.01;

/// Contact points, each with its arm r from the centre of shape B. See [`Manifold`].
pub(super) struct ContactPoints<P> {
    /// The unit normal n, from A to B.
    pub normal: Vector<P>,
    /// r . n, which both points share.
    pub tangent_lever: P,
    /// r x n.
    pub normal_lever: [P; 2],
    pub separation: [P; 2],
}

/// The reference face of one core, and the incident edge of the other.
///
/// The origin is the centre of the incident core. x runs along the face, and y along its normal.
pub(super) struct ClipInput<P> {
    /// The lanes in which the reference face is B's.
    pub flip: P,
    /// The separation of the cores along the normal.
    pub separation: P,
    /// The face's normal in the world.
    pub normal: Vector<P>,
    /// The face's y.
    pub face_y: P,
    /// The face's lowest and highest x.
    pub face_x: [P; 2],
    /// The incident edge's ends, by rising x.
    pub edge: [Vector<P>; 2],
}

/// `offset` is from A's centre to B's, and `radii` are the rounding radii of A and B.
#[inline(always)]
pub(super) fn clip<P: Pack>(
    input: ClipInput<P>,
    offset: Vector<P>,
    radii: [P; 2],
    tolerance: Tolerance,
) -> ContactPoints<P> {
    let ClipInput { flip, separation: core_separation, mut normal, face_y, face_x: [start, end], edge: [low, high] } =
        input;
    let slop = tolerance.slop;
    let absent = P::splat(Manifold::ABSENT);
    let half = P::splat(0.5);
    let total_radius = radii[0] + radii[1];
    let incident_radius = flip.select(radii[0], radii[1]);

    let edge = high - low;
    let slope = edge.y / edge.x.max(P::splat(MIN_EDGE_WIDTH_SLOPS * slop));
    let (low_x, high_x) = (low.x.clamp(start, end), high.x.clamp(start, end));
    let low_separation = low.y + (low_x - low.x) * slope - face_y - total_radius;
    let high_separation = high.y + (high_x - high.x) * slope - face_y - total_radius;
    let low_is_deeper = low_separation.lt(high_separation);
    let mut min_separation = low_separation.min(high_separation).max(core_separation - total_radius);
    let mut deepest_x = low_is_deeper.select(low_x, high_x);
    // Midway between the two surfaces.
    let mut point_y = face_y + (total_radius - incident_radius) + half * min_separation;
    let merged = (high_x - low_x).lt(P::splat(MERGE_SLOPS * slop));
    let second_is_far = low_separation.max(high_separation).gt(P::splat(SECOND_POINT_MARGINS * tolerance.margin));
    let mut one_point = merged | second_is_far;

    let min_overlap = P::splat(MIN_OVERLAP_SLOPS * slop);
    let rounded = total_radius.gt(P::zero());
    let overlaps_face = high.x.gt(start + min_overlap) & low.x.lt(end - min_overlap);
    let has_points = overlaps_face | core_separation.lt(P::splat(-slop)) | rounded;

    // Rounded cores that meet corner to corner get one point, on the line through their closest points.
    if rounded.any() {
        let on_face = Vector::new(low.y.lt(high.y).select(low.x, high.x).clamp(start, end), face_y);
        let fraction = ((on_face - low).dot(edge) * edge.dot(edge).inverse()).clamp(P::zero(), P::splat(1.0));
        let on_edge = low + edge * fraction;
        let between = Vector::new(on_edge.x - on_edge.x.clamp(start, end), on_edge.y - face_y);
        let distance = between.length();
        let direction = between * distance.inverse();
        let corner_separation = distance - total_radius;

        let clipped_off = min_separation.gt(corner_separation + P::splat(CLIPPED_OFF_SLOPS * slop));
        let oblique = between.x.abs().gt(P::splat(CORNER_SINE) * distance);
        let cores_apart =
            core_separation.gt(P::splat(MIN_CORE_SEPARATION_SLOPS * slop)) & distance.gt(P::splat(MIN_NORMALIZABLE));
        let at_corner = rounded & cores_apart & (merged | oblique | clipped_off);

        normal = Vector::select(at_corner, normal * direction.y + normal.perp() * direction.x, normal);
        min_separation = at_corner.select(corner_separation, min_separation);
        deepest_x = at_corner.select(on_edge.cross(direction), deepest_x);
        point_y = at_corner.select(on_edge.dot(direction) - incident_radius - half * corner_separation, point_y);
        one_point = one_point | at_corner;
    }

    // Measure the points from B's centre, and order them by r x n.
    let shift = offset.cross(normal);
    let first_x = one_point.select(deepest_x, flip.select(low_x, high_x));
    let second_x = one_point.select(deepest_x, flip.select(high_x, low_x));
    let first = one_point.select(min_separation, flip.select(low_separation, high_separation).max(min_separation));
    let second = flip.select(high_separation, low_separation).max(min_separation).min(absent);
    ContactPoints {
        normal: Vector::select(flip, -normal, normal),
        tangent_lever: flip.select(offset.dot(normal) - point_y, point_y),
        normal_lever: [flip.select(shift + first_x, -first_x), flip.select(shift + second_x, -second_x)],
        separation: [has_points.select(first, absent), has_points.and_not(one_point).select(second, absent)],
    }
}
