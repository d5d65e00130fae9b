//! Replaces a contact's points with one point on a chosen edge of its shape of infinite mass.
//!
//! The kernels take the axis of least penetration. At a seam or behind a one-sided segment, that axis does not lead out
//! through the surface, and the caller knows which edge does.

use crate::math::Position;
use crate::narrowphase::input::NarrowphaseInput;
use crate::storage::{ContactFlags, ContactHeader, Manifold};

/// The point of the dynamic shape that must lie over the edge, between its two ends.
#[derive(Clone, Copy)]
pub(crate) enum OverEdge {
    DeepestPoint,
    Center,
}

/// Collides the dynamic shape with the edge that its centre is over, even if its deepest point lies beside that edge.
/// Returns false, and changes nothing, if there is no such edge.
pub(super) fn collide_with_edge_under_center(
    input: NarrowphaseInput,
    header: &mut ContactHeader,
    manifold: &mut Manifold,
) -> bool {
    let ground = input.placed(header.proxies[header.infinite_mass_side()]);
    let center = input.proxies.placement[header.proxies[header.dynamic_side()] as usize].center();
    let (distance, normal) = ground.distance_to(center);
    distance > 0.0
        && ground
            .edge_facing(normal)
            .is_some_and(|edge| collide_with_edge(input, header, manifold, edge, OverEdge::Center))
}

/// Gives a contact the edge's normal and one point, the dynamic shape's deepest along that normal. Returns false, and
/// changes nothing, if that point is beyond the margin or if `over_edge` does not hold.
pub(crate) fn collide_with_edge(
    input: NarrowphaseInput,
    header: &mut ContactHeader,
    manifold: &mut Manifold,
    edge: usize,
    over_edge: OverEdge,
) -> bool {
    let ground = input.placed(header.proxies[header.infinite_mass_side()]);
    let dynamic = input.placed(header.proxies[header.dynamic_side()]);
    let local_normal = ground.convex.normal(edge);
    let outward = ground.rotation.apply(local_normal);
    let deepest = dynamic.support(-outward);

    let [start, end] = ground.convex.edge(edge);
    let along = end - start;
    let from_start = |point: Position| ground.rotation.apply_inverse(point - ground.center) - start;
    let separation = from_start(deepest).dot(local_normal) - ground.convex.radius;
    let tested_point = match over_edge {
        OverEdge::DeepestPoint => deepest,
        OverEdge::Center => dynamic.center,
    };
    if separation > input.params.margin || !(0.0..along.dot(along)).contains(&from_start(tested_point).dot(along)) {
        return false;
    }

    // From each centre of mass to the point midway between the surfaces.
    let [arm_a, arm_b] = header.proxies.map(|row| {
        let placement = &input.proxies.placement[row as usize];
        (deepest - placement.center()) + placement.arm - outward * (0.5 * separation)
    });
    let normal = if header.infinite_mass_side() == 0 { outward } else { -outward };
    manifold.normal = normal;
    manifold.tangent_lever = [arm_a.dot(normal), arm_b.dot(normal)];
    manifold.normal_lever = [arm_b.cross(normal); 2];
    manifold.lever_shift = (arm_a - arm_b).cross(normal);
    manifold.total_impulse = 0.0;
    manifold.separation = [separation, Manifold::ABSENT];
    manifold.forces.normal = [manifold.forces.normal[0] + manifold.forces.normal[1], 0.0];
    header.flags -= ContactFlags::TWO_POINTS;
    true
}
