//! A user's spring, or the rigid lock that takes its place.
//!
//! Implicit Euler takes a spring's force at the next position, which drains it. Here the force is taken at
//! (last + 2 this + next) / 4, which is Newmark's rule and keeps its energy. With u the velocity of the last substep,
//! u' that of this one, and k and r as in `stability.rs`:
//!
//! ```text
//! (last + 2 this + next) / 4 = (this - h u / 4) + h u' / 4
//! ```
//!
//! So it is a [`Softness`] of resistance r = k / 4 + 2 z w h, whose error is measured a quarter of a substep back.
//!
//! That rule has no damping to spare, and a sweep does not quite converge. Among n rows, what it leaves unsolved acts
//! as a negative resistance of up to (n - 1)^2 k^3 / 16. So the share q = ((n - 1) k / 2)^2 of a spring is integrated by
//! implicit Euler, which adds the resistance q k. For a chain of 8 Hz springs, q is 0.0005.
//!
//! An *absolute* spring has a stiffness K and a viscosity c. With m its coordinate's effective mass when the step begins,
//! it is the spring of w^2 = K / m and 2 z w = c / m. It is solved with that same m throughout the step, so its force
//! stays right however the true effective mass changes.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};

use super::batch::WideSoftness;
use super::stability::Crowding;
use crate::simd::{Pack, Wide};
use crate::solver::constants::{Pass, RELAX};
use crate::solver::softness::Softness;
use crate::storage::CoordinateParameterLanes;

/// The highest frequency of a spring, as a share of the substep rate. Unlike a lock, a spring also pulls while relaxing,
/// and so has a lower bound.
const MAX_SPRING_RATE: f32 = 0.25;

/// A spring that is solved after a rigid joint moves their body before that joint can resist, and so lags. The lag acts
/// as a negative resistance of up to this many times k^2. A spring with less damping is solved once ahead of all joints.
const LAG_RESISTANCE: f32 = 4.5;

/// The greatest resistance that a viscosity gives. It is as good as rigid, and keeps the sums finite.
const MAX_VISCOUS_RESISTANCE: f32 = 1e7;

/// Some springs, for each unit of the mass that they move.
#[derive(Clone, Copy)]
pub(super) struct SpringRates<P> {
    /// Negative for a lock.
    hertz: P,
    damping_ratio: P,
    /// c h / m of an absolute spring.
    viscous_resistance: P,
    /// m of an absolute spring, and zero for any other.
    mass: P,
}

impl<P: Pack> SpringRates<P> {
    /// Takes every spring to be in hertz.
    #[inline(always)]
    pub fn of(parameters: &CoordinateParameterLanes<P>) -> Self {
        let (hertz, damping_ratio) = (parameters.hertz, parameters.damping_ratio);
        Self { hertz, damping_ratio, viscous_resistance: P::zero(), mass: P::zero() }
    }

    /// Converts the lanes of a mask, whose two numbers are a stiffness and a viscosity.
    #[inline(always)]
    pub fn with_absolute(self, mask: P, inverse_mass: P, h: f32) -> Self {
        let (stiffness, viscosity) = (self.hertz & mask, self.damping_ratio & mask);
        Self {
            hertz: mask.select((stiffness * inverse_mass).sqrt() * P::splat(1.0 / TAU), self.hertz),
            damping_ratio: self.damping_ratio.and_not(mask),
            viscous_resistance: (viscosity * P::splat(h) * inverse_mass).min(P::splat(MAX_VISCOUS_RESISTANCE)) & mask,
            mass: inverse_mass.inverse() & mask,
        }
    }
}

/// The springs or locks of eight joints.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct SpringLaw {
    biased: WideSoftness,
    relax: WideSoftness,
    /// How far back the error is measured, in seconds.
    pub look_back: Wide,
    /// A mask of the springs that are solved ahead. See [`LAG_RESISTANCE`].
    pub goes_ahead: Wide,
    /// A mask of the locks.
    pub is_lock: Wide,
    /// The mass with which an absolute spring is solved, and zero for any other.
    pub mass: Wide,
}

impl SpringLaw {
    /// A lane whose `hertz` is negative is a lock. It has the two given softnesses, in the biased and the relaxing pass.
    #[inline(always)]
    pub fn write<P: Pack, T>(
        batches: &mut [T],
        field: impl Fn(&mut T) -> &mut Self,
        SpringRates { hertz, damping_ratio, viscous_resistance, mass }: SpringRates<P>,
        [lock, relaxing_lock]: [Softness<P>; 2],
        crowding: Crowding<P>,
        h: f32,
    ) {
        let one = P::splat(1.0);
        let is_lock = hertz.lt(P::zero());
        let phase = (P::splat(TAU * h) * hertz).min(P::splat(TAU * MAX_SPRING_RATE));
        let max_resistance = one / crowding.least_inverse_resistance();
        let stiffness = (phase * phase).min(max_resistance);

        // From k = 1 on, a spring rings too fast for a step to show, and even one by itself is damped.
        let excess = (crowding.others * stiffness + (stiffness - one).max(P::zero())) * P::splat(0.5);
        let implicit_share = (excess * excess).min(one);
        let newmark_share = (one - implicit_share) * P::splat(0.25);
        let damping = P::splat(2.0) * damping_ratio * phase + viscous_resistance + implicit_share * stiffness;
        let resistance = (damping + newmark_share * stiffness).min(max_resistance);

        let mass_scale = resistance / (one + resistance);
        let bias_rate = stiffness / (P::splat(h) * (one + resistance));
        let lags = damping.lt(P::splat(LAG_RESISTANCE) * stiffness * stiffness) & crowding.shares_a_body;
        let biased = Softness {
            mass_scale: is_lock.select(lock.mass_scale, mass_scale),
            bias_rate: is_lock.select(lock.bias_rate, bias_rate),
        };
        let relax = Softness {
            mass_scale: is_lock.select(relaxing_lock.mass_scale, mass_scale),
            bias_rate: bias_rate.and_not(is_lock),
        };
        WideSoftness::write(biased, batches, |batch| &mut field(batch).biased);
        WideSoftness::write(relax, batches, |batch| &mut field(batch).relax);
        (newmark_share * P::splat(h)).and_not(is_lock).write(batches, |batch| &mut field(batch).look_back);
        is_lock.write(batches, |batch| &mut field(batch).is_lock);
        mass.write(batches, |batch| &mut field(batch).mass);
        lags.and_not(is_lock).write(batches, |batch| &mut field(batch).goes_ahead);
    }

    #[inline(always)]
    pub fn in_pass<const PASS: Pass>(&self) -> &WideSoftness {
        if PASS == RELAX { &self.relax } else { &self.biased }
    }
}
