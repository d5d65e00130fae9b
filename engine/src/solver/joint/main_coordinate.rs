//! The spring, motor and limits that act on a joint's main coordinate.
//!
//! They share one Jacobian row, which the joint's kernel supplies. With x the coordinate and u its velocity:
//!
//! ```text
//! spring:       C = x - target           |impulse| <= max spring force * h
//! motor:        u = motor speed          |impulse| <= max motor force * h
//! lower limit:  C = x - lower >= 0       impulse >= 0
//! upper limit:  C = upper - x >= 0       impulse >= 0
//! ```

use bytemuck::{Pod, Zeroable};

use super::batch::WideSoftness;
use super::spring::{SpringLaw, SpringRates};
use super::stability::Crowding;
use crate::simd::{Pack, Wide};
use crate::solver::constants::{Constants, Pass, RELAX, SPRINGS};
use crate::solver::softness::Softness;
use crate::storage::{AxialForceLanes, CoordinateParameterLanes, JointFlags};

/// The main coordinate of eight joints.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct MainCoordinate {
    /// The spring's error in this substep.
    spring_error: Wide,
    /// The coordinate's velocity when the last substep ended.
    pub(super) last_velocity: Wide,
    /// The angle between the bodies when the step began, less the joint's reference angle. For a rack, its error then.
    pub(super) initial_angle: Wide,
    pub(super) spring_impulse: Wide,
    pub(super) motor_impulse: Wide,
    pub(super) lower_limit_impulse: Wide,
    pub(super) upper_limit_impulse: Wide,
    pub(super) spring: SpringLaw,
    spring_target: Wide,
    max_spring_impulse: Wide,
    motor_speed: Wide,
    /// The motor's mass scale in the relaxing pass.
    pub(super) motor_mass_scale: Wide,
    max_motor_impulse: Wide,
    lower_limit: Wide,
    upper_limit: Wide,
    /// The greatest squared length of the joint's whole linear impulse in any substep so far.
    pub(super) peak_impulse_squared: Wide,
    /// The greatest size of its angular impulse.
    pub(super) peak_angular_impulse: Wide,
}

/// The state of the main coordinate, as the joint's kernel sees it.
#[derive(Clone, Copy)]
pub(super) struct CoordinateState<P> {
    pub position: P,
    pub velocity: P,
    /// The velocity that a unit impulse adds.
    pub inverse_mass: P,
    /// The softness of the joint's rigid constraints in this pass.
    pub rigid: Softness<P>,
}

impl MainCoordinate {
    /// Fills in all but `last_velocity`.
    ///
    /// `forces` are those of the last step, and `lock` is the softness of a lock in the biased and the relaxing pass.
    #[inline(always)]
    pub(super) fn prepare<P: Pack>(
        coordinates: &mut [Self],
        parameters: &CoordinateParameterLanes<P>,
        forces: AxialForceLanes<P>,
        initial_angle: P,
        lock: [Softness<P>; 2],
        crowding: Crowding<P>,
        h: f32,
    ) {
        let (zero, seconds) = (P::zero(), P::splat(h));
        zero.write(coordinates, |main| &mut main.spring_error);
        initial_angle.write(coordinates, |main| &mut main.initial_angle);
        (forces.spring * seconds).write(coordinates, |main| &mut main.spring_impulse);
        (forces.motor * seconds).write(coordinates, |main| &mut main.motor_impulse);
        (forces.lower_limit * seconds).write(coordinates, |main| &mut main.lower_limit_impulse);
        (forces.upper_limit * seconds).write(coordinates, |main| &mut main.upper_limit_impulse);
        SpringLaw::write(coordinates, |main| &mut main.spring, SpringRates::of(parameters), lock, crowding, h);
        parameters.spring_target.write(coordinates, |main| &mut main.spring_target);
        (parameters.max_spring_force * seconds).write(coordinates, |main| &mut main.max_spring_impulse);
        crowding.greatest_mass_scale().write(coordinates, |main| &mut main.motor_mass_scale);
        parameters.motor_speed.write(coordinates, |main| &mut main.motor_speed);
        (parameters.max_motor_force * seconds).write(coordinates, |main| &mut main.max_motor_impulse);
        parameters.lower_limit.write(coordinates, |main| &mut main.lower_limit);
        parameters.upper_limit.write(coordinates, |main| &mut main.upper_limit);
        zero.write(coordinates, |main| &mut main.peak_impulse_squared);
        zero.write(coordinates, |main| &mut main.peak_angular_impulse);
    }

    /// Where a lock holds the coordinate, or else its upper limit.
    #[inline(always)]
    pub(super) fn greatest_position<P: Pack>(coordinates: &[Self]) -> P {
        let (target, limit) =
            (P::read(coordinates, |main| &main.spring_target), P::read(coordinates, |main| &main.upper_limit));
        P::read(coordinates, |main| &main.spring.is_lock).select(target, limit)
    }

    /// The impulse of the lock and the limits.
    #[inline(always)]
    pub(super) fn rigid_impulse<P: Pack>(coordinates: &[Self]) -> P {
        let lock =
            P::read(coordinates, |main| &main.spring_impulse) & P::read(coordinates, |main| &main.spring.is_lock);
        lock + (P::read(coordinates, |main| &main.lower_limit_impulse)
            - P::read(coordinates, |main| &main.upper_limit_impulse))
    }

    /// The impulse of the spring, the motor and the limits together.
    #[inline(always)]
    pub(super) fn impulse<P: Pack>(coordinates: &[Self]) -> P {
        let spring = P::read(coordinates, |main| &main.spring_impulse);
        let motor = P::read(coordinates, |main| &main.motor_impulse);
        let lower = P::read(coordinates, |main| &main.lower_limit_impulse);
        let upper = P::read(coordinates, |main| &main.upper_limit_impulse);
        (spring + motor) + (lower - upper)
    }

    #[inline(always)]
    pub(super) fn spring_softness<P: Pack, const PASS: Pass>(coordinates: &[Self]) -> Softness<P> {
        WideSoftness::read(coordinates, |main| main.spring.in_pass::<PASS>())
    }

    /// Solves those of the spring, motor and limits that `flags` name. Returns the change in their total impulse.
    #[inline(always)]
    pub(super) fn solve<P: Pack, const PASS: Pass>(
        coordinates: &mut [Self],
        flags: JointFlags,
        constants: &Constants,
        CoordinateState { position, mut velocity, inverse_mass, rigid }: CoordinateState<P>,
    ) -> P {
        let mass = inverse_mass.inverse();
        let mut total_change = P::zero();
        let initial_velocity = velocity;
        if flags.contains(JointFlags::SPRING) {
            // Relaxing keeps the error from before the move. A later one would damp the spring.
            if PASS != RELAX {
                let look_back = P::read(coordinates, |main| &main.spring.look_back);
                let error = position - P::read(coordinates, |main| &main.spring_target);
                let error = error - look_back * P::read(coordinates, |main| &main.last_velocity);
                error.write(coordinates, |main| &mut main.spring_error);
            }
            let error = P::read(coordinates, |main| &main.spring_error);
            let old = P::read(coordinates, |main| &main.spring_impulse);
            let max = P::read(coordinates, |main| &main.max_spring_impulse);
            let mut softness = Self::spring_softness::<P, PASS>(coordinates);
            if PASS == RELAX {
                let is_lock = P::read(coordinates, |main| &main.spring.is_lock);
                softness.mass_scale = is_lock.select(softness.mass_scale * rigid.mass_scale, softness.mass_scale);
            }
            let mut mass = mass;
            if flags.contains(JointFlags::ABSOLUTE_SPRING) {
                let own = P::read(coordinates, |main| &main.spring.mass);
                mass = own.gt(P::zero()).select(own, mass);
            }
            let mut new = softness.solve(old, mass, velocity, error).clamp(-max, max);
            if PASS == SPRINGS {
                new = P::read(coordinates, |main| &main.spring.goes_ahead).select(new, old);
            }
            new.write(coordinates, |main| &mut main.spring_impulse);
            velocity = velocity + inverse_mass * (new - old);
            total_change = new - old;
        }
        if PASS == SPRINGS {
            return total_change;
        }
        if flags.contains(JointFlags::MOTOR) {
            let old = P::read(coordinates, |main| &main.motor_impulse);
            let max = P::read(coordinates, |main| &main.max_motor_impulse);
            let scale = if PASS == RELAX { P::read(coordinates, |main| &main.motor_mass_scale) } else { P::splat(1.0) };
            let new =
                ((old - mass * (velocity - P::read(coordinates, |main| &main.motor_speed))) * scale).clamp(-max, max);
            new.write(coordinates, |main| &mut main.motor_impulse);
            velocity = velocity + inverse_mass * (new - old);
            total_change = total_change + (new - old);
        }
        if flags.contains(JointFlags::LIMITS) {
            let old = P::read(coordinates, |main| &main.lower_limit_impulse);
            let clearance = position - P::read(coordinates, |main| &main.lower_limit);
            let new = solve_limit(constants, rigid, old, mass, velocity, clearance);
            new.write(coordinates, |main| &mut main.lower_limit_impulse);
            velocity = velocity + inverse_mass * (new - old);
            total_change = total_change + (new - old);

            // The upper limit is a lower limit on the negated coordinate.
            let sign = P::splat(-1.0);
            let old = P::read(coordinates, |main| &main.upper_limit_impulse);
            let clearance = sign * (position - P::read(coordinates, |main| &main.upper_limit));
            let new = solve_limit(constants, rigid, old, mass, sign * velocity, clearance);
            new.write(coordinates, |main| &mut main.upper_limit_impulse);
            total_change = total_change + sign * (new - old);
        }
        if PASS == RELAX {
            (initial_velocity + inverse_mass * total_change).write(coordinates, |main| &mut main.last_velocity);
        }
        total_change
    }

    /// Keeps the greatest impulses of any substep so far, which decide whether a joint breaks.
    #[inline(always)]
    pub(super) fn record_peaks<P: Pack>(coordinates: &mut [Self], impulse_squared: P, angular_impulse: P) {
        let peak = impulse_squared.max(P::read(coordinates, |main| &main.peak_impulse_squared));
        peak.write(coordinates, |main| &mut main.peak_impulse_squared);
        let peak = angular_impulse.abs().max(P::read(coordinates, |main| &main.peak_angular_impulse));
        peak.write(coordinates, |main| &mut main.peak_angular_impulse);
    }
}

/// Returns a limit's new impulse. Like a contact, a limit that has not been reached is speculative: the coordinate may
/// approach just fast enough to reach it after this substep.
#[inline(always)]
fn solve_limit<P: Pack>(constants: &Constants, at_limit: Softness<P>, old: P, mass: P, velocity: P, clearance: P) -> P {
    let is_clear = clearance.gt(P::zero());
    let softness = Softness {
        mass_scale: is_clear.select(P::splat(1.0), at_limit.mass_scale),
        bias_rate: is_clear.select(P::splat(constants.inverse_h), at_limit.bias_rate),
    };
    softness.solve(old, mass, velocity, clearance).max(P::zero())
}
