//! The Jacobians of a contact: reading its velocities, and applying impulses.
//!
//! With n the normal, t = (n.y, -n.x), r a point's arm from a centre of mass, and velocities (vA, wA, vB, wB):
//!
//! ```text
//! normal:   J = [-n, -(rA x n), n, rB x n]
//! tangent:  J = [-t, rA . n, t, -(rB . n)]
//! rolling:  J = [0, -1, 0, 1]
//! ```

use super::batch::ContactConstraints;
use crate::simd::{Pack, Vector};
use crate::solver::access::{BoundBatches, ResponseLanes};
use crate::solver::spatial::Spatial;

/// The velocities of some contacts' bodies while impulses are applied to them.
///
/// An impulse changes the angular velocities at once. Its linear part is summed, and applied by [`Self::scatter`].
pub(super) struct ContactVelocities<P> {
    bodies: [Spatial<P>; 2],
    pub response: ResponseLanes<P>,
    normal: Vector<P>,
    /// The relative velocity of the centres of mass along the normal, before any impulse.
    center_normal_velocity: P,
    /// Their relative velocity along the tangent, before any impulse.
    pub center_tangent_velocity: P,
    /// The impulses whose linear part is yet to be applied.
    normal_impulse: P,
    tangent_impulse: P,
}

impl<P: Pack> ContactVelocities<P> {
    /// The contacts' velocities are measured against those of bodies that turn together, at `time` on their arc.
    #[inline(always)]
    pub fn gather(batches: &BoundBatches<ContactConstraints>, time: f32) -> Self {
        let bodies = batches.velocities::<P>();
        let normal = Vector::read(batches, |batch| &batch.normal);
        let response = ResponseLanes::of(batches);
        let relative = bodies[1].linear - bodies[0].linear;
        let on_arc = Vector::<P>::read(batches, |batch| &batch.centripetal) * P::splat(time);
        Self {
            bodies,
            response,
            normal,
            center_normal_velocity: relative.dot(normal) + on_arc.x,
            center_tangent_velocity: relative.cross(normal) + on_arc.y,
            normal_impulse: P::zero(),
            tangent_impulse: P::zero(),
        }
    }

    /// The normal velocity, positive if separating, at a point with these levers for A and B. Call it before any
    /// impulse.
    #[inline(always)]
    pub fn normal_velocity(&self, levers: [P; 2]) -> P {
        self.center_normal_velocity + (self.bodies[1].angular * levers[1] - self.bodies[0].angular * levers[0])
    }

    /// The tangent velocity. Normal impulses do not change its linear part, so this may be called after them.
    #[inline(always)]
    pub fn tangent_velocity(&self, levers: [P; 2]) -> P {
        let [a, b] = self.bodies;
        self.center_tangent_velocity + (a.angular * levers[0] - b.angular * levers[1])
    }

    #[inline(always)]
    pub fn rolling_velocity(&self) -> P {
        self.bodies[1].angular - self.bodies[0].angular
    }

    #[inline(always)]
    pub fn apply_normal_impulse(&mut self, levers: [P; 2], impulse: P) {
        self.normal_impulse = self.normal_impulse + impulse;
        self.apply_angular(levers, impulse);
    }

    /// Call this once at most, since it replaces the tangent impulse that is yet to be applied.
    #[inline(always)]
    pub fn apply_tangent_impulse(&mut self, levers: [P; 2], impulse: P) {
        self.tangent_impulse = impulse;
        self.apply_angular(levers, -impulse);
    }

    #[inline(always)]
    pub fn apply_rolling_impulse(&mut self, impulse: P) {
        self.apply_angular([P::splat(1.0); 2], impulse);
    }

    #[inline(always)]
    fn apply_angular(&mut self, levers: [P; 2], impulse: P) {
        let [a, b] = &mut self.bodies;
        a.angular = a.angular - self.response.inverse_inertia[0] * levers[0] * impulse;
        b.angular = b.angular + self.response.inverse_inertia[1] * levers[1] * impulse;
    }

    /// Applies the linear impulses and writes the velocities back. `TANGENT` says whether there is a tangent impulse.
    #[inline(always)]
    pub fn scatter<const TANGENT: bool>(self, batches: &mut BoundBatches<ContactConstraints>) {
        let Self { bodies: [mut a, mut b], normal, response, normal_impulse, tangent_impulse, .. } = self;
        let mut impulse = normal * normal_impulse;
        if TANGENT {
            impulse = Vector::new(impulse.x + normal.y * tangent_impulse, impulse.y - normal.x * tangent_impulse);
        }
        a.linear = a.linear - impulse * response.inverse_mass[0];
        b.linear = b.linear + impulse * response.inverse_mass[1];
        if P::BATCHES == 1 && batches[0].shares_hub != 0 {
            return batches.accumulate_velocities([a, b]);
        }
        batches.set_velocities([a, b]);
    }
}
