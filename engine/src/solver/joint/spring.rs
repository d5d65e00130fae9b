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

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};

use super::batch::WideSoftness;
use super::stability::Crowding;
use crate::simd::{Lanes, Wide};
use crate::solver::constants::{Pass, RELAX};
use crate::solver::softness::Softness;

/// The highest frequency of a spring, as a share of the substep rate. Unlike a lock, a spring also pulls while relaxing,
/// and so has a lower bound.
const MAX_SPRING_RATE: f32 = 0.25;

/// A spring that is solved after a rigid joint moves their body before that joint can resist, and so lags. The lag acts
/// as a negative resistance of up to this many times k^2. A spring with less damping is solved once ahead of all joints.
const LAG_RESISTANCE: f32 = 4.5;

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
}

impl SpringLaw {
    /// A lane whose `hertz` is negative is a lock. It has the two given softnesses, in the biased and the relaxing pass.
    #[inline(always)]
    pub fn new<L: Lanes>(
        hertz: L,
        damping_ratio: L,
        [lock, relaxing_lock]: [Softness<L>; 2],
        crowding: Crowding<L>,
        h: f32,
    ) -> Self {
        let one = L::splat(1.0);
        let is_lock = hertz.lt(L::zero());
        let phase = (L::splat(TAU * h) * hertz).min(L::splat(TAU * MAX_SPRING_RATE));
        let max_resistance = one / crowding.least_inverse_resistance();
        let stiffness = (phase * phase).min(max_resistance);

        // From k = 1 on, a spring rings too fast for a step to show, and even one by itself is damped.
        let excess = (crowding.others * stiffness + (stiffness - one).max(L::zero())) * L::splat(0.5);
        let implicit_share = (excess * excess).min(one);
        let newmark_share = (one - implicit_share) * L::splat(0.25);
        let damping = L::splat(2.0) * damping_ratio * phase + implicit_share * stiffness;
        let resistance = (damping + newmark_share * stiffness).min(max_resistance);

        let mass_scale = resistance / (one + resistance);
        let bias_rate = stiffness / (L::splat(h) * (one + resistance));
        let lags = damping.lt(L::splat(LAG_RESISTANCE) * stiffness * stiffness) & crowding.shares_a_body;
        Self {
            biased: WideSoftness::new(Softness {
                mass_scale: is_lock.select(lock.mass_scale, mass_scale),
                bias_rate: is_lock.select(lock.bias_rate, bias_rate),
            }),
            relax: WideSoftness::new(Softness {
                mass_scale: is_lock.select(relaxing_lock.mass_scale, mass_scale),
                bias_rate: bias_rate.and_not(is_lock),
            }),
            look_back: (newmark_share * L::splat(h)).and_not(is_lock).wide(),
            is_lock: is_lock.wide(),
            goes_ahead: lags.and_not(is_lock).wide(),
        }
    }

    #[inline(always)]
    pub fn in_pass<const PASS: Pass>(&self) -> &WideSoftness {
        if PASS == RELAX { &self.relax } else { &self.biased }
    }
}
