//! Keeps a face that rests on a fixed circle from rocking ever harder.
//!
//! As the body rocks through an angle a, the contact point runs R a along its face, for a circle of radius R. So the
//! normal force N acts as a spring of N R on that angle. A contact's lever is fixed for a step, which delays that spring,
//! and a delayed spring feeds its oscillation. There are two cures:
//!
//! - A face so short that the circle is flat under it rests on its two corners, as on a plane. The spring would be too
//!   stiff for the step there.
//! - A longer face takes its lever at the end of the step, as implicit Euler does, which damps the rocking a little.

use crate::geometry::Placed;
use crate::math::{Vec2, clamp};
use crate::narrowphase::input::NarrowphaseInput;
use crate::storage::{ContactFlags, ContactHeader, Manifold, Velocity};

/// A circle is flat under a face only if it also turns by less than this on the way to either corner, in radians.
const MAX_FLAT_ANGLE: f32 = 0.1;

/// Corrects a contact of a dynamic shape A with a circle B of infinite mass. `old` is its manifold of the last step.
#[inline(never)]
pub(crate) fn rest_on_circle(
    input: NarrowphaseInput,
    velocities: &[Velocity],
    header: &mut ContactHeader,
    (old, manifold): (&Manifold, &mut Manifold),
) {
    let [shape, circle] = header.proxies.map(|row| input.placed(row));
    let Some(face) = shape.edge_facing(manifold.normal).filter(|_| manifold.forces.normal[0] > 0.0) else { return };
    let corners = shape.convex.edge(face).map(|corner| shape.rotation.apply(corner));
    let (half_length, radius) = (0.5 * (corners[1] - corners[0]).length(), circle.convex.radius);
    if half_length * half_length > 2.0 * radius * input.params.slop || half_length > MAX_FLAT_ANGLE * radius {
        lead_lever(input, velocities, header, manifold, corners);
    } else if half_length > 0.0 {
        rest_on_corners(input, header, manifold, [shape, circle], corners);
        if old.has_two_points() {
            manifold.forces.normal = old.forces.normal;
        }
    }
}

/// `corners` are seen from the shape's centre.
fn rest_on_corners(
    input: NarrowphaseInput,
    header: &mut ContactHeader,
    manifold: &mut Manifold,
    [shape, circle]: [Placed; 2],
    corners: [Vec2; 2],
) {
    let (to_shape, radii) = (shape.center - circle.center, shape.convex.radius + circle.convex.radius);
    let arm = input.proxies.placement[header.proxies[0] as usize].arm;
    // The face runs counter-clockwise, so its end has the lower lever.
    let corners = [corners[1], corners[0]];
    manifold.separation = corners.map(|corner| (to_shape + corner).length() - radii);
    manifold.normal_lever = corners.map(|corner| (arm + corner).cross(manifold.normal) - manifold.lever_shift);
    if manifold.deeper_point() == 1 {
        manifold.forces.normal.reverse();
    }
    header.flags |= ContactFlags::TWO_POINTS;
}

/// With d from A's centre of mass to the circle's centre, A's lever is d x n, and n turns with A. So the lever changes at
/// the rate d' x n + w (d . n), where w is A's spin.
fn lead_lever(
    input: NarrowphaseInput,
    velocities: &[Velocity],
    header: &ContactHeader,
    manifold: &mut Manifold,
    corners: [Vec2; 2],
) {
    let [a, b] = header.bodies.map(|row| velocities.get(row as usize).copied().unwrap_or_default());
    let [shape, circle] = header.proxies.map(|row| &input.proxies.placement[row as usize]);
    let (normal, dt) = (manifold.normal, input.params.dt);
    let reach = ((circle.center() - shape.center()) + shape.arm).dot(normal);
    let rate = (b.linear + circle.arm.perp() * b.angular - a.linear).cross(normal) + a.angular * reach;

    // The shift's own torque slows the spin that causes it. Allowing for that keeps a heavy load from overshooting.
    let inverse_inertia = input.registry.bodies[input.shape(header.proxies[0]).body].inverse_inertia();
    let shift = rate * dt / (1.0 + manifold.forces.normal[0] * reach.abs() * inverse_inertia * dt * dt);
    let lever = manifold.normal_lever[0] + manifold.lever_shift;
    let [high, low] = corners.map(|corner| (shape.arm + corner).cross(normal));
    // At a corner the point does not run along the face.
    if low < lever - input.params.slop && lever + input.params.slop < high {
        manifold.lever_shift += clamp(lever + shift, low, high) - lever;
    }
}
