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

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};

use crate::simd::{Lanes, Pack, Wide};
use crate::solver::constants::{BIASED, Constants, Pass};
use crate::solver::softness::Softness;
use crate::storage::{AxialForceLanes, CoordinateParameterLanes, JointFlags};

/// A spring of angular frequency w is integrated implicitly by the share min(1, this * (w h)^2). An implicit spring is
/// stable however stiff it is, but loses energy, so a slow spring is mostly explicit.
const IMPLICIT_RAMP: f32 = 4.0;

/// A [`Softness`] for each lane, in memory.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct WideSoftness {
    mass_scale: Wide,
    bias_rate: Wide,
}

/// The softness of a spring or a lock, in each of the two solving passes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SpringSoftness {
    biased: WideSoftness,
    relax: WideSoftness,
}

impl SpringSoftness {
    /// A lane whose `hertz` is negative is a lock. It is as soft as `lock` in the biased pass, and rigid when relaxing.
    #[inline(always)]
    fn new<L: Lanes>(hertz: L, damping_ratio: L, lock: Softness, h: f32) -> Self {
        let one = L::splat(1.0);
        let is_lock = hertz.lt(L::zero());
        let phase = L::splat(TAU * h) * hertz;
        let implicitness = (L::splat(IMPLICIT_RAMP) * phase * phase).min(one);
        let resistance = phase * (L::splat(2.0) * damping_ratio + implicitness * phase);
        let mass_scale = resistance / (one + resistance);
        let bias_rate = phase * phase / (L::splat(h) * (one + resistance));
        Self {
            biased: WideSoftness {
                mass_scale: is_lock.select(L::splat(lock.mass_scale), mass_scale).wide(),
                bias_rate: is_lock.select(L::splat(lock.bias_rate), bias_rate).wide(),
            },
            relax: WideSoftness {
                mass_scale: is_lock.select(one, mass_scale).wide(),
                bias_rate: bias_rate.and_not(is_lock).wide(),
            },
        }
    }

    #[inline(always)]
    fn in_pass<const PASS: Pass>(&self) -> &WideSoftness {
        if PASS == BIASED { &self.biased } else { &self.relax }
    }
}

/// The main coordinate of eight joints.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct MainCoordinate {
    /// The coordinate's value when the substep began.
    position: Wide,
    /// The angle between the bodies when the step began, less the joint's reference angle.
    pub(super) initial_angle: Wide,
    pub(super) spring_impulse: Wide,
    pub(super) motor_impulse: Wide,
    pub(super) lower_limit_impulse: Wide,
    pub(super) upper_limit_impulse: Wide,
    softness: SpringSoftness,
    spring_target: Wide,
    max_spring_impulse: Wide,
    motor_speed: Wide,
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
}

impl MainCoordinate {
    /// `forces` are those of the last step, and `lock` is the softness of a rigid lock in the biased pass.
    #[inline(always)]
    pub(super) fn new<L: Lanes>(
        parameters: CoordinateParameterLanes<L>,
        forces: AxialForceLanes<L>,
        initial_angle: L,
        lock: Softness,
        h: f32,
    ) -> Self {
        let seconds = L::splat(h);
        Self {
            position: Wide::default(),
            initial_angle: initial_angle.wide(),
            spring_impulse: (forces.spring * seconds).wide(),
            motor_impulse: (forces.motor * seconds).wide(),
            lower_limit_impulse: (forces.lower_limit * seconds).wide(),
            upper_limit_impulse: (forces.upper_limit * seconds).wide(),
            softness: SpringSoftness::new(parameters.hertz, parameters.damping_ratio, lock, h),
            spring_target: parameters.spring_target.wide(),
            max_spring_impulse: (parameters.max_spring_force * seconds).wide(),
            motor_speed: parameters.motor_speed.wide(),
            max_motor_impulse: (parameters.max_motor_force * seconds).wide(),
            lower_limit: parameters.lower_limit.wide(),
            upper_limit: parameters.upper_limit.wide(),
            peak_impulse_squared: Wide::default(),
            peak_angular_impulse: Wide::default(),
        }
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
        Softness {
            mass_scale: P::read(coordinates, |main| &main.softness.in_pass::<PASS>().mass_scale),
            bias_rate: P::read(coordinates, |main| &main.softness.in_pass::<PASS>().bias_rate),
        }
    }

    /// Solves those of the spring, motor and limits that `flags` name. Returns the change in their total impulse.
    #[inline(always)]
    pub(super) fn solve<P: Pack, const PASS: Pass>(
        coordinates: &mut [Self],
        flags: JointFlags,
        constants: &Constants,
        CoordinateState { position, mut velocity, inverse_mass }: CoordinateState<P>,
    ) -> P {
        let mass = inverse_mass.inverse();
        let mut total_change = P::zero();
        // In both passes the spring uses the position at which the substep began. A later position would damp the
        // spring.
        if PASS == BIASED {
            position.write(coordinates, |main| &mut main.position);
        }
        if flags.contains(JointFlags::SPRING) {
            let error = P::read(coordinates, |main| &main.position) - P::read(coordinates, |main| &main.spring_target);
            let old = P::read(coordinates, |main| &main.spring_impulse);
            let max = P::read(coordinates, |main| &main.max_spring_impulse);
            let new = Self::spring_softness::<P, PASS>(coordinates).solve(old, mass, velocity, error).clamp(-max, max);
            new.write(coordinates, |main| &mut main.spring_impulse);
            velocity = velocity + inverse_mass * (new - old);
            total_change = new - old;
        }
        if flags.contains(JointFlags::MOTOR) {
            let old = P::read(coordinates, |main| &main.motor_impulse);
            let max = P::read(coordinates, |main| &main.max_motor_impulse);
            let new = (old - mass * (velocity - P::read(coordinates, |main| &main.motor_speed))).clamp(-max, max);
            new.write(coordinates, |main| &mut main.motor_impulse);
            velocity = velocity + inverse_mass * (new - old);
            total_change = total_change + (new - old);
        }
        if flags.contains(JointFlags::LIMITS) {
            let old = P::read(coordinates, |main| &main.lower_limit_impulse);
            let clearance = position - P::read(coordinates, |main| &main.lower_limit);
            let new = solve_limit::<P, PASS>(constants, old, mass, velocity, clearance);
            new.write(coordinates, |main| &mut main.lower_limit_impulse);
            velocity = velocity + inverse_mass * (new - old);
            total_change = total_change + (new - old);

            // The upper limit is a lower limit on the negated coordinate.
            let sign = P::splat(-1.0);
            let old = P::read(coordinates, |main| &main.upper_limit_impulse);
            let clearance = sign * (position - P::read(coordinates, |main| &main.upper_limit));
            let new = solve_limit::<P, PASS>(constants, old, mass, sign * velocity, clearance);
            new.write(coordinates, |main| &mut main.upper_limit_impulse);
            total_change = total_change + sign * (new - old);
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
fn solve_limit<P: Pack, const PASS: Pass>(constants: &Constants, old: P, mass: P, velocity: P, clearance: P) -> P {
    let at_limit = constants.joint_softness_in::<PASS>().splat::<P>();
    let is_clear = clearance.gt(P::zero());
    let softness = Softness {
        mass_scale: is_clear.select(P::splat(1.0), at_limit.mass_scale),
        bias_rate: is_clear.select(P::splat(constants.inverse_h), at_limit.bias_rate),
    };
    softness.solve(old, mass, velocity, clearance).max(P::zero())
}
