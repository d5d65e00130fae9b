//! A joint that springs back sheds its load, so that it does not return the energy of its stretch.
//!
//! The warm start makes a joint's impulse p a running sum of its past errors in velocity. A load that the sweep cannot
//! stop in one substep therefore stretches the joint like a spring, and is thrown back. The joint's own damping barely
//! touches that, since it is in proportion to the mass of the joint's bodies and not to that of the load. Nor is that
//! spring quite conservative: damping against geometric stiffness makes it stiffer on the way back than on the way out.
//!
//! So the relaxing pass keeps only a share of p while the joint is closing, as the contact law of Hunt and Crossley
//! (1975) does. That damps in proportion to the load, only ever takes energy, and leaves a joint at rest as it was:
//!
//! ```text
//! closing speed  c = p . dC / (h |p|)             dC is the change in the errors over the last move
//! mass scale     s = 1 - MAX_RELEASE * clamp((c - c0) / (c1 - c0), 0, 1)
//! ```
//!
//! Without it, jointed bodies rebound from the ground and overloaded mechanisms gain energy. The tests for those are
//! `a_jointed_body_with_no_restitution_does_not_rebound` and `overloaded_mechanisms_gain_no_energy_on_the_sweep`.

use super::batch::JointBatch;
use super::stability::Crowding;
use crate::simd::{Lanes, Pack};
use crate::solver::constants::Constants;
use crate::solver::softness::Softness;

/// c0 and c1, in metres a second. Swinging and whirling close a joint more slowly than the first.
const CLOSING_SPEEDS: [f32; 2] = [0.1, 0.4];

/// The greatest share of its impulse that a joint sheds in a substep. By default a joint leaks 0.054 of it in the biased
/// pass, so this makes a closing joint about four times as soft.
const MAX_RELEASE: f32 = 0.15;

/// [`MAX_RELEASE`], faded out between three and five rows on a body. From there on the bound on a joint's resistance
/// makes it leak half of its impulse anyway, and what a release leaves unsolved would pile up on that body.
#[inline(always)]
pub(super) fn max_release<L: Lanes>(crowding: Crowding<L>) -> L {
    (L::splat(2.0) - crowding.others * L::splat(0.5)).clamp(L::zero(), L::splat(1.0)) * L::splat(MAX_RELEASE)
}

/// What the rigid constraints of some joints did in the last move.
pub(super) struct Recoil<P> {
    /// p . dC, over all their rows.
    pub work: P,
    /// The squared length of the linear impulse.
    pub linear_squared: P,
    /// The angular impulse, which counts as a linear one on an arm of a metre.
    pub angular: P,
}

impl<P: Pack> Recoil<P> {
    /// The softness of the rigid constraints in the relaxing pass.
    #[inline(always)]
    pub fn softness(self, batches: &[JointBatch], constants: &Constants) -> Softness<P> {
        let metres = 1.0 / constants.params.settings.length_unit;
        let angular = self.angular * P::splat(metres);
        let impulse = (self.linear_squared + angular * angular).sqrt();
        let speed = self.work * impulse.inverse() * P::splat(constants.inverse_h * metres);
        let [slow, fast] = CLOSING_SPEEDS;
        let ramp = ((speed - P::splat(slow)) * P::splat(1.0 / (fast - slow))).clamp(P::zero(), P::splat(1.0));
        let release = ramp * P::read(batches, |batch| &batch.max_release);
        Softness { mass_scale: P::splat(1.0) - release, bias_rate: P::zero() }
    }
}
