//! Contacts between bodies that turn together.
//!
//! A contact's normal and levers are fixed for a step, so its equations alone would move a rider along a tangent, into
//! the body that carries it. With d the vector from A's centre of mass to B's, two bodies that turn as one at a spin w
//! have the relative velocity
//!
//! ```text
//! d'(t) = w perp(d) - w^2 t d - w^3 (t^2 / 2) perp(d) + ...
//! ```
//!
//! where d is taken at t = 0. The fixed equations give the first term. The second is the centripetal acceleration,
//! which each substep adds to its target velocity, with t the middle of the substep. The third is small, so its mean
//! over the step is taken off the levers.
//!
//! The contact is turned ahead to the mean time of the step's impulses, and that is t = 0. The torques that the fixed
//! levers get wrong before and after that time then cancel, so a free wheel and its rider keep their speed.

use crate::simd::{Pack, Vector};
use crate::solver::constants::Constants;
use crate::solver::spatial::Spatial;
use crate::storage::ManifoldLanes;

/// The most that a contact is taken to turn in a step, in radians. The series above is no good beyond it.
const MAX_TURN: f32 = 1.0;

/// Below this spin, in radians a second, a rider strays by under a ten-thousandth of its distance a minute. So a batch of
/// a pile at rest skips the work.
const MIN_SPIN: f32 = 0.01;

/// A bouncy contact follows an arc only if its three rates of turning agree to this share, and its centres keep their
/// distance as closely. Bodies that merely collide must bounce with their true velocities, or they would not keep their
/// energy. The less elastic they are, the less that matters, and the more a rider may hop.
const BOUNCY_SPREAD: f32 = 0.05;

/// What a contact's centripetal acceleration is multiplied by in one substep.
#[derive(Clone, Copy)]
pub(crate) struct ArcTime {
    /// For the velocity: t at the middle of the substep.
    pub(super) velocity: f32,
    /// For the separation: the integral of t from the start of the step to the end of the substep.
    pub(super) travel: f32,
}

impl ArcTime {
    pub fn of_substep(constants: &Constants, substep: u32) -> Self {
        let (h, lead) = (constants.h, lead(constants));
        let end = (substep + 1) as f32 * h;
        Self { velocity: end - 0.5 * h - lead, travel: end * (0.5 * end - lead) }
    }
}

/// The time from the start of the step to t = 0. Each substep's impulses act at its start.
#[inline(always)]
fn lead(constants: &Constants) -> f32 {
    0.5 * (constants.params.dt - constants.h)
}

/// Turns the manifolds ahead, and returns w^2 d along the normal and along the tangent.
#[inline(always)]
pub(super) fn follow_arc<P: Pack>(
    manifold: &mut ManifoldLanes<P>,
    velocities: [Spatial<P>; 2],
    constants: &Constants,
) -> [P; 2] {
    let (dt, h) = (constants.params.dt, constants.h);
    let [a, b] = [velocities[0].angular, velocities[1].angular];
    let both_turn = a.min(b).max(-a.max(b)).gt(P::splat(MIN_SPIN));
    if !both_turn.any() {
        return [P::zero(); 2];
    }
    let along_normal = manifold.tangent_lever[0] - manifold.tangent_lever[1];
    let along_tangent = manifold.lever_shift;
    let max_spin = P::splat(MAX_TURN / dt);
    let spin = shared_spin(manifold, velocities, along_normal, along_tangent, constants.params.slop)
        .clamp(-max_spin, max_spin)
        & both_turn;

    // The rotation whose half angle has this tangent is of unit length without a square root.
    let one = P::splat(1.0);
    let half_angle = spin * P::splat(0.5 * lead(constants));
    let tangent = half_angle + half_angle * half_angle * half_angle * P::splat(1.0 / 3.0);
    let scale = one / (one + tangent * tangent);
    manifold.normal =
        Vector::new((one - tangent * tangent) * scale, (tangent + tangent) * scale).apply(manifold.normal);

    // The mean of t^2 / 2 over the step.
    let shortening = spin * spin * P::splat(dt * dt / 24.0 + h * h / 8.0);
    manifold.tangent_lever[0] = manifold.tangent_lever[0] - shortening * along_normal;
    manifold.lever_shift = manifold.lever_shift - shortening * along_tangent;
    [spin * spin * along_normal, spin * spin * along_tangent]
}

/// The spin with which two bodies turn as one: the least of their own spins and of the rate at which their centres
/// circle each other. It is zero if those differ in sign, or if the bodies do not touch.
#[inline(always)]
fn shared_spin<P: Pack>(
    manifold: &ManifoldLanes<P>,
    [a, b]: [Spatial<P>; 2],
    along_normal: P,
    along_tangent: P,
    slop: f32,
) -> P {
    let zero = P::zero();
    let between = manifold.normal * along_normal - manifold.normal.perp() * along_tangent;
    let per_distance = between * between.dot(between).inverse();
    let (orbit, closing) = (per_distance.cross(b.linear - a.linear), per_distance.dot(b.linear - a.linear));
    let (lowest, highest) = (orbit.min(a.angular).min(b.angular), orbit.max(a.angular).max(b.angular));
    let spin = lowest.max(zero) + highest.min(zero);
    let is_touching = manifold.separation[0].min(manifold.separation[1]).le(P::splat(slop));
    let hopping = (P::splat(1.0) - manifold.restitution) * spin.abs();
    let is_rigid = (highest - lowest).max(closing.abs() - hopping).lt(P::splat(BOUNCY_SPREAD) * spin.abs());
    spin & is_touching & (is_rigid | manifold.restitution.le(zero))
}
