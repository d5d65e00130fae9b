//! The collision kernels, which compute the manifolds of a register of pairs at once.
//!
//! Everything is computed from `offset`, the vector from A's centre to B's, so no precision is lost far from the
//! origin. Two cores with faces go through the separating axis test, and the incident edge is clipped to the reference
//! face.

use super::clip::{ClipInput, ContactPoints, clip};
use super::input::Tolerance;
use crate::definition::limits::MAX_VERTICES;
use crate::geometry::{Corner, MIN_NORMALIZABLE};
use crate::parallel::pick_lanes;
use crate::simd::{Lanes, Pack, PerLane, Vector};
use crate::storage::{CollisionKernel, CornerLanes, Manifold, ManifoldLanes, Outlines, PlacementLanes, Proxies};

/// B has the reference face only if its separation is greater than A's by this much, in slops. Otherwise flush faces
/// would take turns from step to step.
const FLIP_SLOPS: f32 = 0.1;

/// Memory for the turned corners of small hulls, which one block of pairs clears once at most.
pub(super) type HullScratch<P> = Option<[CornerLanes<P>; 2 * (CollisionKernel::SMALL_HULL + 1)]>;

/// A face in each lane.
#[derive(Clone, Copy)]
struct FaceLanes<P> {
    normal: Vector<P>,
    start: Vector<P>,
    end: Vector<P>,
}

impl<P: Pack> FaceLanes<P> {
    #[inline(always)]
    fn select(mask: P, yes: Self, no: Self) -> Self {
        Self {
            normal: Vector::select(mask, yes.normal, no.normal),
            start: Vector::select(mask, yes.start, no.start),
            end: Vector::select(mask, yes.end, no.end),
        }
    }
}

/// The manifolds of some pairs of proxies that all need `kernel`. They have no material and no forces.
#[inline(always)]
pub(super) fn collide<P: Pack>(
    kernel: CollisionKernel,
    proxies: &Proxies,
    pairs: &PerLane<[u32; 2]>,
    tolerance: Tolerance,
    scratch: &mut HullScratch<P>,
) -> ManifoldLanes<P> {
    // Rectangles are the commonest pair, so they are compiled as a function of their own, without the other kernels.
    match kernel {
        CollisionKernel::Rectangles => P::Lanes::out_of_line(
            #[inline(always)]
            || run_kernel(CollisionKernel::Rectangles, proxies, pairs, tolerance, scratch),
        ),
        _ => P::Lanes::out_of_line(
            #[inline(always)]
            || run_kernel(kernel, proxies, pairs, tolerance, scratch),
        ),
    }
}

/// A bit for each lane whose shapes are within the margin.
#[inline(always)]
pub(super) fn within_margin<P: Pack>(manifolds: &ManifoldLanes<P>, margin: f32) -> u32 {
    manifolds.separation[0].min(manifolds.separation[1]).le(P::splat(margin)).bits()
}

#[inline(always)]
fn run_kernel<P: Pack>(
    kernel: CollisionKernel,
    proxies: &Proxies,
    pairs: &PerLane<[u32; 2]>,
    tolerance: Tolerance,
    scratch: &mut HullScratch<P>,
) -> ManifoldLanes<P> {
    let a = PlacementLanes::<P>::gather(pick_lanes::<P, _>(&proxies.placement, |lane| pairs[lane][0]));
    let b = PlacementLanes::<P>::gather(pick_lanes::<P, _>(&proxies.placement, |lane| pairs[lane][1]));
    let offset = a.offset_to(&b);
    let pool = &proxies.corners;
    let points = match kernel {
        CollisionKernel::RectangleCircle => rectangle_circle(&a, &b, offset),
        CollisionKernel::HullCircle => hull_circle(&a, &b, offset, pool),
        _ => {
            let features = match kernel {
                CollisionKernel::SmallHulls => {
                    let scratch = match scratch {
                        Some(scratch) => scratch,
                        None => scratch.insert([CornerLanes::zero(); _]),
                    };
                    hulls(&a, &b, offset, pool, tolerance, scratch)
                }
                CollisionKernel::LargeHulls => {
                    let scratch = &mut [CornerLanes::zero(); 2 * (MAX_VERTICES + 1)];
                    hulls(&a, &b, offset, pool, tolerance, scratch)
                }
                _ => rectangles(&a, &b, offset, tolerance),
            };
            clip(features, offset, [a.radius, b.radius], tolerance)
        }
    };

    // The points' arms start at the centre of B's core, and a manifold's start at the centres of mass.
    let normal = points.normal;
    let between_mass_centers = offset + (a.arm - b.arm);
    let core_lever = b.arm.cross(normal);
    let tangent_lever_b = points.tangent_lever + b.arm.dot(normal);
    let zero = P::zero();
    ManifoldLanes {
        normal,
        tangent_lever: [tangent_lever_b + between_mass_centers.dot(normal), tangent_lever_b],
        normal_lever: [points.normal_lever[0] + core_lever, points.normal_lever[1] + core_lever],
        lever_shift: between_mass_centers.cross(normal),
        total_impulse: zero,
        separation: points.separation,
        friction: zero,
        restitution: zero,
        normal_force: [zero; 2],
        tangent_force: zero,
        rolling_torque: zero,
    }
}

/// The one contact point of circle B. Both vectors are in A's frame.
///
/// If the circle's centre is outside A's core, `from_closest` leads to it from the closest point of that core.
/// Otherwise the contact is with the face of least penetration, which has `face_normal` and `face_separation`.
#[inline(always)]
fn circle_point<P: Pack>(
    a: &PlacementLanes<P>,
    b: &PlacementLanes<P>,
    from_closest: Vector<P>,
    face_normal: Vector<P>,
    face_separation: P,
) -> ContactPoints<P> {
    let distance = from_closest.length();
    let outside = face_separation.gt(P::zero()) & distance.gt(P::splat(MIN_NORMALIZABLE));
    let normal = a.rotation.apply(Vector::select(outside, from_closest * distance.inverse(), face_normal));
    let separation = outside.select(distance, face_separation) - (a.radius + b.radius);
    ContactPoints {
        normal,
        tangent_lever: -(b.radius + P::splat(0.5) * separation),
        normal_lever: [P::zero(); 2],
        separation: [separation, P::splat(Manifold::ABSENT)],
    }
}

#[inline(always)]
fn rectangle_circle<P: Pack>(a: &PlacementLanes<P>, b: &PlacementLanes<P>, offset: Vector<P>) -> ContactPoints<P> {
    let center = a.rotation.apply_inverse(offset);
    let (separation_x, separation_y) = (center.x.abs() - a.scale.x, center.y.abs() - a.scale.y);
    let (sign_x, sign_y) = (center.x.sign(), center.y.sign());
    let from_closest = Vector::new(sign_x * separation_x.max(P::zero()), sign_y * separation_y.max(P::zero()));
    let along_x = separation_x.gt(separation_y);
    let face_normal = Vector::new(sign_x & along_x, sign_y.and_not(along_x));
    circle_point(a, b, from_closest, face_normal, separation_x.max(separation_y))
}

#[inline(always)]
fn hull_circle<P: Pack>(
    a: &PlacementLanes<P>,
    b: &PlacementLanes<P>,
    offset: Vector<P>,
    pool: &[Corner],
) -> ContactPoints<P> {
    let center = a.rotation.apply_inverse(offset);
    let outline = Outlines::of(a, pool);
    let mut face_separation = P::splat(f32::MIN);
    let mut face_normal = Vector::zero();
    // How far the centre lies past an end of the best face, along that face.
    let mut overhang = P::zero();
    let mut corner = outline.corner(0);
    for index in 1..=outline.max_count {
        let next = outline.corner(index);
        let CornerLanes { point: start, normal } = corner;
        let separation = normal.dot(center - start);
        let along = normal.cross(center - start);
        let better = separation.gt(face_separation);
        face_separation = better.select(separation, face_separation);
        face_normal = Vector::select(better, normal, face_normal);
        overhang = better.select(along - along.clamp(P::zero(), normal.cross(next.point - start)), overhang);
        corner = next;
    }
    let from_closest = face_normal * face_separation + face_normal.perp() * overhang;
    circle_point(a, b, from_closest, face_normal, face_separation)
}

/// The lanes in which B has the reference face, given the greatest separation along each shape's normals.
#[inline(always)]
fn should_flip<P: Pack>(separation_a: P, separation_b: P, tolerance: Tolerance) -> P {
    separation_b.gt(separation_a + P::splat(FLIP_SLOPS * tolerance.slop))
}

/// The separating axis test for two rectangles, whose `scale` is their half size.
#[inline(always)]
fn rectangles<P: Pack>(
    a: &PlacementLanes<P>,
    b: &PlacementLanes<P>,
    offset: Vector<P>,
    tolerance: Tolerance,
) -> ClipInput<P> {
    let b_in_a = a.rotation.apply_inverse(offset);
    let a_in_b = -b.rotation.apply_inverse(offset);
    let relative_rotation = a.rotation.apply_inverse(b.rotation);
    let (cos, sin) = (relative_rotation.x.abs(), relative_rotation.y.abs());

    // The separation along each of the four axes.
    let a_x = b_in_a.x.abs() - a.scale.x - (cos * b.scale.x + sin * b.scale.y);
    let a_y = b_in_a.y.abs() - a.scale.y - (sin * b.scale.x + cos * b.scale.y);
    let b_x = a_in_b.x.abs() - b.scale.x - (cos * a.scale.x + sin * a.scale.y);
    let b_y = a_in_b.y.abs() - b.scale.y - (sin * a.scale.x + cos * a.scale.y);
    let flip = should_flip(a_x.max(a_y), b_x.max(b_y), tolerance);
    let (separation_x, separation_y) = (flip.select(b_x, a_x), flip.select(b_y, a_y));
    let along_x = separation_x.gt(separation_y);

    // The reference face, in its own rectangle's frame.
    let incident_center = Vector::select(flip, a_in_b, b_in_a);
    let half_size = Vector::select(flip, b.scale, a.scale);
    let local_normal = Vector::new(incident_center.x.sign() & along_x, incident_center.y.sign().and_not(along_x));
    let normal = Vector::select(flip, b.rotation, a.rotation).apply(local_normal);
    let half_width = along_x.select(half_size.y, half_size.x);
    let center_along_face = local_normal.cross(incident_center);

    // The incident rectangle's half axes, in the face's axes. The one that is nearer to the normal picks the edge.
    let axis = normal.apply_inverse(Vector::select(flip, a.rotation, b.rotation));
    let incident_half_size = Vector::select(flip, a.scale, b.scale);
    let half_x = Vector::new(axis.y, axis.x) * incident_half_size.x;
    let half_y = Vector::new(axis.x, -axis.y) * incident_half_size.y;
    let x_is_nearer = axis.x.abs().gt(axis.y.abs());
    let sign = x_is_nearer.select(axis.x, axis.y).sign();
    let edge_middle = Vector::select(x_is_nearer, -half_x, half_y) * sign;
    let half_edge = Vector::select(x_is_nearer, half_y, half_x) * sign;
    ClipInput {
        flip,
        separation: separation_x.max(separation_y),
        normal,
        face_y: along_x.select(half_size.x, half_size.y) - local_normal.dot(incident_center),
        face_x: [-half_width - center_along_face, half_width - center_along_face],
        edge: [edge_middle - half_edge, edge_middle + half_edge],
    }
}

/// The face of `own` that `other` lies farthest in front of, with that separation. Each list of corners ends with its
/// first again, and `offset` is from the centre of `own` to that of `other`.
#[inline(always)]
fn max_separation<P: Pack>(own: &[CornerLanes<P>], other: &[CornerLanes<P>], offset: Vector<P>) -> (P, FaceLanes<P>) {
    let mut best_separation = P::splat(f32::MIN);
    let mut best_face = FaceLanes { normal: Vector::zero(), start: Vector::zero(), end: Vector::zero() };
    for index in 1..own.len() {
        let face = FaceLanes { normal: own[index - 1].normal, start: own[index - 1].point, end: own[index].point };
        let mut lowest = P::splat(f32::MAX);
        for corner in &other[1..] {
            lowest = lowest.min(face.normal.dot(corner.point));
        }
        let separation = lowest + face.normal.dot(offset - face.start);
        let better = separation.gt(best_separation);
        best_separation = better.select(separation, best_separation);
        best_face = FaceLanes::select(better, face, best_face);
    }
    (best_separation, best_face)
}

/// The separating axis test for any two cores with faces. `scratch` has room for the corners of both, and one more
/// each.
#[inline(always)]
fn hulls<P: Pack>(
    a: &PlacementLanes<P>,
    b: &PlacementLanes<P>,
    offset: Vector<P>,
    pool: &[Corner],
    tolerance: Tolerance,
    scratch: &mut [CornerLanes<P>],
) -> ClipInput<P> {
    // Turn the corners into the world's axes, each about its own core's centre.
    let (outline_a, outline_b) = (Outlines::of(a, pool), Outlines::of(b, pool));
    let (count_a, count_b) = (outline_a.max_count, outline_b.max_count);
    let count = count_a.max(count_b);
    let (corners_a, corners_b) = scratch[..2 * count + 2].split_at_mut(count + 1);
    for index in 0..count {
        let (corner_a, corner_b) = (outline_a.corner(index), outline_b.corner(index));
        corners_a[index] = corner_a.rotated(a.rotation);
        corners_b[index] = corner_b.rotated(b.rotation);
    }
    (corners_a[count], corners_b[count]) = (corners_a[0], corners_b[0]);

    let (separation_a, face_a) = max_separation(&corners_a[..=count_a], &corners_b[..=count_b], offset);
    let (separation_b, face_b) = max_separation(&corners_b[..=count_b], &corners_a[..=count_a], -offset);
    let flip = should_flip(separation_a, separation_b, tolerance);
    let face = FaceLanes::select(flip, face_b, face_a);
    let normal = face.normal;

    // The incident edge is the one whose normal is most opposed to the face's. It runs the other way, so its ends swap.
    let mut min_cosine = P::splat(f32::MAX);
    let mut edge = [Vector::zero(); 2];
    let mut start = Vector::select(flip, corners_a[0].point, corners_b[0].point);
    for index in 0..count {
        let cosine = normal.dot(Vector::select(flip, corners_a[index].normal, corners_b[index].normal));
        let end = Vector::select(flip, corners_a[index + 1].point, corners_b[index + 1].point);
        let better = cosine.lt(min_cosine);
        min_cosine = better.select(cosine, min_cosine);
        edge = [Vector::select(better, end, edge[0]), Vector::select(better, start, edge[1])];
        start = end;
    }

    let incident_center = Vector::select(flip, -offset, offset);
    let (low, high) = (normal.apply_inverse(edge[0]), normal.apply_inverse(edge[1]));
    ClipInput {
        flip,
        separation: flip.select(separation_b, separation_a),
        normal,
        face_y: normal.dot(face.start - incident_center),
        face_x: [normal.cross(face.start - incident_center), normal.cross(face.end - incident_center)],
        edge: [Vector::new(low.y, low.x), Vector::new(high.y, high.x)],
    }
}
