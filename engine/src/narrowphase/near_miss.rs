//! Keeps a contact that is still open from deflecting a round shape that will pass by.
//!
//! The solver sees an open contact as an endless plane between the two shapes, which it stops them from crossing. Near
//! a corner, a path that clears the corner can cross that plane. But any plane that separates two convex shapes keeps
//! them apart. So if the plane along their relative motion separates them too, the contact uses that one.
//!
//! Two sharp shapes are left alone. `clip.rs` gives them no points unless one lies over the other's face.

use super::input::NarrowphaseInput;
use crate::simd::Pack;
use crate::storage::{ContactFlags, ContactHeader, Manifold, ManifoldLanes, Velocity};

/// How many steps ahead a crossing of the plane is looked for. The solver looks a substep past the end of this step,
/// and gravity and forces may add to the speed.
const LOOKAHEAD_STEPS: f32 = 2.0;

/// A bit for each lane whose shapes are apart, and were not pushing each other when the last step ended.
#[inline(always)]
pub(super) fn open_lanes<P: Pack>(manifolds: &ManifoldLanes<P>) -> u32 {
    let is_apart = manifolds.separation[0].min(manifolds.separation[1]).gt(P::zero());
    (is_apart & (manifolds.normal_force[0] + manifolds.normal_force[1]).le(P::zero())).bits()
}

/// Turns the plane of an open contact along the shapes' path, if they would cross the plane and yet miss each other.
/// `velocities` are those of the awake bodies.
#[inline(always)]
pub(super) fn let_pass(
    input: NarrowphaseInput,
    velocities: &[Velocity],
    header: &mut ContactHeader,
    manifold: &mut Manifold,
) {
    if header.proxies.iter().all(|&row| input.proxies.placement[row as usize].radius == 0.0) {
        return;
    }
    let [a, b] = header.bodies.map(|row| velocities.get(row as usize).copied().unwrap_or_default());
    let point = manifold.deeper_point();
    let lever = manifold.normal_lever[point];
    let normal_velocity =
        (b.linear - a.linear).dot(manifold.normal) + b.angular * lever - a.angular * (lever + manifold.lever_shift);
    if manifold.separation[point] + normal_velocity * (LOOKAHEAD_STEPS * input.params.dt) < 0.0 {
        turn_plane(input, [a, b], header, manifold);
    }
}

#[inline(never)]
fn turn_plane(input: NarrowphaseInput, [a, b]: [Velocity; 2], header: &mut ContactHeader, manifold: &mut Manifold) {
    let point = manifold.deeper_point();
    let [radius_a, radius_b] = header.proxies.map(|row| input.proxies.placement[row as usize].radius);

    // The path is that of the cores' closest points, since a round shape's spin does not move its outline.
    let half_separation = 0.5 * manifold.separation[point];
    let core_a = manifold.arm(0, point) - manifold.normal * (radius_a + half_separation);
    let core_b = manifold.arm(1, point) + manifold.normal * (radius_b + half_separation);
    let path = (b.linear + core_b.perp() * b.angular) - (a.linear + core_a.perp() * a.angular);
    let Some(across) = path.perp().normalized() else { return };
    let normal = if across.dot(manifold.normal) < 0.0 { -across } else { across };

    let [shape_a, shape_b] = header.proxies.map(|row| input.placed(row));
    let clearance = (shape_b.support(-normal) - shape_a.support(normal)).dot(normal);
    if clearance <= 0.0 {
        return;
    }

    let arm_a = core_a + normal * (radius_a + 0.5 * clearance);
    let arm_b = core_b - normal * (radius_b + 0.5 * clearance);
    manifold.normal = normal;
    manifold.tangent_lever = [arm_a.dot(normal), arm_b.dot(normal)];
    manifold.normal_lever = [arm_b.cross(normal); 2];
    manifold.lever_shift = (arm_a - arm_b).cross(normal);
    manifold.separation = [clearance, Manifold::ABSENT];
    header.flags -= ContactFlags::TWO_POINTS | ContactFlags::MOVING;
}
