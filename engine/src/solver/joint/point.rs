//! Joints that hold two anchors together: revolute joints, welds and motor joints.
//!
//! With m and i a body's inverse mass and inverse inertia, r its arm, and velocities (vA, wA, vB, wB):
//!
//! ```text
//! point:  C = anchor B - anchor A     J = [-I, -perp(rA), I, perp(rB)]
//! angle:  C = angle B - angle A       J = [0, -1, 0, 1]
//! K = (mA + mB) I + iA perp(rA) perp(rA)' + iB perp(rB) perp(rB)'
//! ```
//!
//! A unit angular impulse also moves the anchors apart, at b = iA perp(rA) + iB perp(rB). The angle is solved along
//! with the point impulse -K^-1 b that undoes this. A spring, motor or limit then feels the true inertia about the
//! anchor, which for a small weight on a long arm is hundreds of times the weight's own.

use super::anchors::{Anchors, update_anchors};
use super::batch::{JointBatch, JointConstraints, JointExtras, WideSoftness, flags_of};
use super::curvature::Arc;
use super::main_coordinate::{CoordinateState, MainCoordinate};
use super::release::{Recoil, compliance_factor, share_of_correction};
use crate::simd::{Lanes, Pack, Vector};
use crate::solver::access::{BoundBatches, ResponseLanes};
use crate::solver::constants::{BIASED, Constants, Pass, RELAX, SPRINGS, WARM_START};
use crate::solver::softness::Softness;
use crate::solver::spatial::Spatial;
use crate::storage::{JointFlags, MotorJointParameters};

/// Anchors that are apart by this share of their arms get half of the correction in [`levers`], and wider ones less.
const MAX_SHARED_GAP: f32 = 0.05;

/// The arms at which the impulse acts on A and on B.
///
/// An impulse p on two anchors that are C apart adds the angular momentum C x p, which brakes or drives a mechanism that
/// turns fast. So both arms reach to one point. The gap is added to the arm of the body whose turning opened it, as
/// weighed by i r^2. A wheel's arm stays zero, or the gap would go round with it. The correction is of first order in
/// the gap, and fades out for a joint that is torn wide open.
#[inline(always)]
fn levers<P: Pack>(anchors: &Anchors<P>, [inverse_inertia_a, inverse_inertia_b]: [P; 2]) -> [Vector<P>; 2] {
    let Anchors { arms: [a, b], offset, .. } = *anchors;
    let (on_a, on_b) = (inverse_inertia_a * a.dot(a), inverse_inertia_b * b.dot(b));
    let fade = (inverse_inertia_a + inverse_inertia_b) * offset.dot(offset);
    let scale = (on_a + on_b + fade * P::splat(1.0 / (MAX_SHARED_GAP * MAX_SHARED_GAP))).inverse();
    [a + offset * (on_a * scale), b - offset * (on_b * scale)]
}

/// [`PointConstraint::held_inverse_inertia`] when the step begins.
#[inline(always)]
pub(super) fn held_inverse_inertia<P: Pack>(batches: &[JointBatch]) -> P {
    let ResponseLanes { inverse_mass, inverse_inertia } = ResponseLanes::<P>::of(batches);
    let [a, b] = Anchors::<P>::of(batches).arms;
    let reduced_mass = (inverse_mass[0] + inverse_mass[1]).inverse();
    let (i, j) = (inverse_inertia[0] * reduced_mass, inverse_inertia[1] * reduced_mass);
    let determinant = P::splat(1.0) + (i * a.dot(a) + j * b.dot(b)) + (i * a.cross(b)) * (j * a.cross(b));
    (inverse_inertia[0] + inverse_inertia[1] + inverse_inertia[0] * (j * (a - b).dot(a - b))) / determinant
}

/// A bound on the inverse mass of each of a motor joint's three rows. They share one spring, and a row that is solved
/// with less than its own mass still converges to that spring's force.
#[inline(always)]
pub(super) fn greatest_inverse_mass<P: Pack>(batches: &[JointBatch]) -> P {
    let ResponseLanes { inverse_mass, inverse_inertia: [i, j] } = ResponseLanes::<P>::of(batches);
    let [a, b] = Anchors::<P>::of(batches).arms;
    (inverse_mass[0] + inverse_mass[1] + i * a.dot(a) + j * b.dot(b)).max(i + j)
}

/// Some point constraints while they are solved.
struct PointConstraint<P> {
    velocities: [Spatial<P>; 2],
    response: ResponseLanes<P>,
    arms: [Vector<P>; 2],
    /// The entries of the inverse of K, which is symmetric.
    mass_xx: P,
    mass_xy: P,
    mass_yy: P,
    /// The relative angular velocity that a unit angular impulse gives while the anchors are held together.
    held_inverse_inertia: P,
    /// The angle by which B has turned relative to A in this step.
    relative_angle: P,
}

impl<P: Pack> PointConstraint<P> {
    /// Gathers the velocities and inverts K. When relaxing, it first moves the anchors.
    #[inline(always)]
    fn begin<const PASS: Pass>(batches: &mut BoundBatches<JointConstraints>) -> Self {
        let response = ResponseLanes::<P>::of(batches);
        let ResponseLanes { inverse_mass, inverse_inertia } = response;
        let [old_a, old_b] =
            [Vector::read(batches, |batch| &batch.levers[0]), Vector::read(batches, |batch| &batch.levers[1])];
        if PASS == RELAX {
            update_anchors::<P>(batches);
        }
        let anchors = Anchors::<P>::of(batches);
        let mut velocities = batches.velocities::<P>();
        let [mut a, mut b] = [old_a, old_b];
        if PASS == WARM_START || PASS == RELAX {
            // A motor joint's anchors need not be together.
            [a, b] = if batches[0].is_point() { levers(&anchors, inverse_inertia) } else { anchors.arms };
            batches.write_vector(a, |batch| &mut batch.levers[0]);
            batches.write_vector(b, |batch| &mut batch.levers[1]);
        }
        if PASS == RELAX {
            let impulse = Vector::read(batches, |batch| &batch.off_axis_impulse);
            batches.write(inverse_inertia[0] * (old_a - a).cross(impulse), |batch| &mut batch.angular_correction[0]);
            batches.write(inverse_inertia[1] * (b - old_b).cross(impulse), |batch| &mut batch.angular_correction[1]);
        } else if PASS == BIASED {
            velocities[0].angular = velocities[0].angular + P::read(batches, |batch| &batch.angular_correction[0]);
            velocities[1].angular = velocities[1].angular + P::read(batches, |batch| &batch.angular_correction[1]);
        }

        // K is divided by mA + mB, and its determinant is written as a sum, so that no size of body makes the
        // determinant overflow or cancel. i and j are iA and iB, divided likewise.
        let one = P::splat(1.0);
        let reduced_mass = (inverse_mass[0] + inverse_mass[1]).inverse();
        let i = inverse_inertia[0] * reduced_mass;
        let j = inverse_inertia[1] * reduced_mass;
        let xx = i * a.x * a.x + j * b.x * b.x;
        let yy = i * a.y * a.y + j * b.y * b.y;
        let inverse_determinant = one / (one + (xx + yy) + (i * a.cross(b)) * (j * a.cross(b)));
        let scale = reduced_mass * inverse_determinant;
        let angular = inverse_inertia[0] + inverse_inertia[1] + inverse_inertia[0] * (j * (a - b).dot(a - b));
        Self {
            velocities,
            response,
            arms: [a, b],
            mass_xx: (one + xx) * scale,
            mass_xy: (i * a.x * a.y + j * b.x * b.y) * scale,
            mass_yy: (one + yy) * scale,
            held_inverse_inertia: angular * inverse_determinant,
            relative_angle: anchors.relative_angle(),
        }
    }

    /// The velocity of anchor B relative to anchor A.
    #[inline(always)]
    fn anchor_velocity(&self) -> Vector<P> {
        let [a, b] = self.velocities;
        (b.linear - a.linear) + (self.arms[1] * b.angular - self.arms[0] * a.angular).perp()
    }

    /// The angular velocity of B relative to A.
    #[inline(always)]
    fn angular_velocity(&self) -> P {
        self.velocities[1].angular - self.velocities[0].angular
    }

    /// The impulse that changes the anchor velocity by this much.
    #[inline(always)]
    fn impulse_for(&self, Vector { x, y }: Vector<P>) -> Vector<P> {
        Vector::new(self.mass_xx * x + self.mass_xy * y, self.mass_xy * x + self.mass_yy * y)
    }

    #[inline(always)]
    fn apply_impulse(&mut self, impulse: Vector<P>) {
        let ResponseLanes { inverse_mass, inverse_inertia } = self.response;
        let [a, b] = &mut self.velocities;
        a.linear = a.linear - impulse * inverse_mass[0];
        b.linear = b.linear + impulse * inverse_mass[1];
        a.angular = a.angular - inverse_inertia[0] * self.arms[0].cross(impulse);
        b.angular = b.angular + inverse_inertia[1] * self.arms[1].cross(impulse);
    }

    #[inline(always)]
    fn add_spins(&mut self, spins: [P; 2]) {
        let [a, b] = &mut self.velocities;
        a.angular = a.angular + spins[0];
        b.angular = b.angular + spins[1];
    }

    #[inline(always)]
    fn apply_angular_impulse(&mut self, impulse: P) {
        let [a, b] = &mut self.velocities;
        a.angular = a.angular - self.response.inverse_inertia[0] * impulse;
        b.angular = b.angular + self.response.inverse_inertia[1] * impulse;
    }
}

/// Solves one pack of revolute joints and welds. Plain hinges have no `coordinates`.
#[inline(always)]
pub(super) fn solve_point<P: Pack, const PASS: Pass>(
    batches: &mut BoundBatches<JointConstraints>,
    coordinates: Option<&mut [MainCoordinate]>,
    constants: &Constants,
) {
    let before = Anchors::<P>::of(batches);
    let mut point = PointConstraint::<P>::begin::<PASS>(batches);
    let old = Vector::read(batches, |batch| &batch.off_axis_impulse);
    if PASS == WARM_START {
        point.apply_impulse(old);
        if let Some(coordinates) = coordinates {
            point.apply_angular_impulse(MainCoordinate::impulse(coordinates));
        }
        return batches.set_velocities(point.velocities);
    }

    // K^-1 b: what a unit angular impulse takes off the point impulse. With that taken out of the point impulse, the
    // point and the angle are independent.
    let [inverse_inertia_a, inverse_inertia_b] = point.response.inverse_inertia;
    let coupling = point.impulse_for((point.arms[0] * inverse_inertia_a + point.arms[1] * inverse_inertia_b).perp());
    let anchors = Anchors::of(batches);
    let error = anchors.offset;
    let (mut decoupled, mut angular) = (old, P::zero());
    if let Some(coordinates) = &coordinates {
        decoupled = old + coupling * MainCoordinate::impulse(coordinates);
        angular = MainCoordinate::rigid_impulse(coordinates);
    }
    let rigid = if PASS == RELAX {
        let work = old.dot(error - before.offset) + angular * (point.relative_angle - before.relative_angle());
        Recoil { work, linear_squared: old.dot(old), angular }.softness(batches, constants)
    } else {
        WideSoftness::read(batches, |batch| &batch.softness)
    };
    let mut hidden_spins = [P::zero(); 2];
    if PASS == RELAX {
        let Vector { x: a, y: b } =
            Vector::read(batches, |batch| &batch.angular_correction) * share_of_correction(rigid);
        hidden_spins = [a, b];
        point.add_spins([-a, -b]);
    }
    let mut velocity = point.anchor_velocity();
    let one = P::splat(1.0);
    let mut change = match PASS {
        BIASED => {
            velocity = velocity + Vector::read(batches, |batch| &batch.curvature);
            let leak = (rigid.mass_scale - one) * compliance_factor(batches, old.dot(old));
            decoupled * leak - point.impulse_for(velocity * (one + leak) + error * rigid.bias_rate)
        }
        RELAX => decoupled * (rigid.mass_scale - one) - point.impulse_for(velocity * rigid.mass_scale),
        _ => Vector::zero(),
    };

    if let Some(coordinates) = coordinates {
        let flags = flags_of(batches);
        let angle = CoordinateState {
            position: P::read(coordinates, |main| &main.initial_angle) + point.relative_angle - coupling.dot(error),
            velocity: point.angular_velocity() - coupling.dot(velocity),
            inverse_mass: point.held_inverse_inertia,
            rigid,
        };
        let angular_change = MainCoordinate::solve::<P, PASS>(coordinates, flags, constants, angle);
        change = change - coupling * angular_change;
        point.apply_angular_impulse(angular_change);
        if PASS == RELAX && flags.contains(JointFlags::BREAKS) {
            let angular_impulse = MainCoordinate::impulse(coordinates);
            MainCoordinate::record_peaks(coordinates, (old + change).dot(old + change), angular_impulse);
        }
    }
    point.apply_impulse(change);
    batches.write_vector(old + change, |batch| &mut batch.off_axis_impulse);
    if PASS == RELAX {
        point.add_spins(hidden_spins);
        batches
            .write_vector(Arc::between(anchors.arms, point.velocities, constants.h).bend, |batch| &mut batch.curvature);
    }
    batches.set_velocities(point.velocities);
}

/// Solves one batch of motor joints. Their force and their torque are both capped, so neither constraint can assume
/// that the other is satisfied, and the point and the angle are solved one after the other.
#[inline(always)]
pub(super) fn solve_motor<L: Lanes, const PASS: Pass>(
    batch: &mut BoundBatches<JointConstraints>,
    coordinates: &mut [MainCoordinate],
    extras: &mut [JointExtras],
    constants: &Constants,
) {
    let old = Vector::load(&batch[0].off_axis_impulse);
    let flags = batch[0].flags();
    // This is read before the anchors move, so that both passes use the error at which the substep began.
    let error = Anchors::<L>::of(batch).offset;
    let mut point = PointConstraint::<L>::begin::<PASS>(batch);
    if PASS == WARM_START {
        point.apply_impulse(old);
        point.apply_angular_impulse(MainCoordinate::impulse(coordinates));
        return batch.set_velocities(point.velocities);
    }

    let MotorJointParameters { velocity_x, velocity_y, spin, max_force } =
        JointExtras::parameters::<L>(extras).motor_joint();
    let angle = CoordinateState {
        position: coordinates[0].initial_angle.get::<L>() + point.relative_angle,
        velocity: point.angular_velocity() - spin,
        inverse_mass: point.response.inverse_inertia[0] + point.response.inverse_inertia[1],
        rigid: Softness::RIGID.splat(),
    };
    point.apply_angular_impulse(MainCoordinate::solve::<L, PASS>(coordinates, flags, constants, angle));

    let Softness { mass_scale, bias_rate } = MainCoordinate::spring_softness::<L, PASS>(coordinates);
    let target_velocity = Vector::new(velocity_x, velocity_y);
    let velocity = point.anchor_velocity() - target_velocity;
    let error = error - Vector::load(&extras[0].last_anchor_velocity) * coordinates[0].spring.look_back.get();
    let (excess, spring_mass) = (velocity * mass_scale + error * bias_rate, coordinates[0].spring.mass.get::<L>());
    let unclamped =
        old * mass_scale - Vector::select(spring_mass.gt(L::zero()), excess * spring_mass, point.impulse_for(excess));
    let length = unclamped.length();
    let max_impulse = max_force * L::splat(constants.h);
    let mut new = unclamped * length.gt(max_impulse).select(max_impulse * length.inverse(), L::splat(1.0));
    if PASS == SPRINGS {
        new = Vector::select(coordinates[0].spring.goes_ahead.get(), new, old);
    }
    point.apply_impulse(new - old);
    batch.first_mut().off_axis_impulse = new.wide();
    if PASS == RELAX {
        extras[0].last_anchor_velocity = (point.anchor_velocity() - target_velocity).wide();
        let angular_impulse = MainCoordinate::impulse(coordinates);
        MainCoordinate::record_peaks(coordinates, new.dot(new), angular_impulse);
    }
    batch.set_velocities(point.velocities);
}
