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
use crate::simd::Pack;
use crate::solver::access::ResponseLanes;
use crate::solver::constants::Constants;
use crate::solver::softness::Softness;

/// c0 and c1, in metres a second. Swinging and whirling close a joint more slowly than the first.
const CLOSING_SPEEDS: [f32; 2] = [0.01, 1.0];

/// The greatest share of its impulse that a joint sheds in a substep. By default a joint leaks 0.054 of it in the biased
/// pass, so this makes a closing joint about five times as soft.
const MAX_RELEASE: f32 = 0.25;

/// The impulse that a slowly closing joint sheds is at most this many times its bodies' momentum at that speed. The
/// release is explicit damping, and from about 4 on it makes the joints of a heavily loaded bridge chatter. The cap
/// lifts with the square of the speed, since a mechanism that is far overstretched needs the whole release.
const MAX_GAIN: f32 = 3.0;

/// [`MAX_RELEASE`], faded out between three and five rows on a body. From there on the bound on a joint's resistance
/// makes it leak half of its impulse anyway, and what a release leaves unsolved would pile up on that body.
#[inline(always)]
pub(super) fn max_release<P: Pack>(crowding: Crowding<P>) -> P {
    (P::splat(2.0) - crowding.others * P::splat(0.5)).clamp(P::zero(), P::splat(1.0)) * P::splat(MAX_RELEASE)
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
        let [mass_a, mass_b] = ResponseLanes::<P>::of(batches).inverse_mass;
        let impulse_speed = impulse * (mass_a + mass_b) * P::splat(metres);
        let stable = (speed - P::splat(slow)).max(P::zero()) * P::splat(MAX_GAIN) * impulse_speed.inverse()
            + ramp * ramp * P::splat(MAX_RELEASE);
        let release = (ramp * P::read(batches, |batch| &batch.max_release)).min(stable);
        Softness { mass_scale: P::splat(1.0) - release, bias_rate: P::zero() }
    }
}

/// The share of the next warm start's correction that the relaxing pass takes off the velocities while it solves.
///
/// The impulse p acted along the rows as they lay before the move, and that is what a release must take back. Taken back
/// along the turned rows, it would leave a torque that spins a small body on a long arm ever faster. With c the
/// correction, `M^-1 (J_new - J_old)' p`, the impulse that undoes p in the new rows is `p - K^-1 J c`. So the pass finds
///
/// ```text
/// p' = s (p - K^-1 J v) + (1 - s) K^-1 J c = s (p - K^-1 J (v - c (1 - s) / s))
/// ```
#[inline(always)]
pub(super) fn share_of_correction<P: Pack>(released: Softness<P>) -> P {
    P::splat(1.0) / released.mass_scale - P::splat(1.0)
}

/// A point constraint's compliance is lower by this share under a load far above its mean load, and higher by this
/// share under a load far below it. That damps the slow sway of a bridge, whose joints close too slowly for a release.
/// `a_bridge_carries_its_load` needs it.
const COMPLIANCE_VARIATION: f32 = 0.2;

/// The time constant of a joint's mean load, in seconds.
const MEAN_LOAD_SECONDS: f32 = 0.5;

/// The least factor on a point constraint's compliance. One that is at its bound of stability may soften, but not stiffen.
#[inline(always)]
pub(super) fn least_compliance<P: Pack>(crowding: Crowding<P>, wanted: Softness) -> P {
    let has_room = crowding.greatest_mass_scale().ge(P::splat(wanted.mass_scale));
    P::splat(1.0) - (P::splat(COMPLIANCE_VARIATION) & has_room)
}

/// The factor on the compliance of some point constraints under their present load.
#[inline(always)]
pub(super) fn compliance_factor<P: Pack>(batches: &[JointBatch], impulse_squared: P) -> P {
    let mean_squared = P::read(batches, |batch| &batch.mean_impulse_squared);
    let unloading = (mean_squared - impulse_squared) * (mean_squared + impulse_squared).inverse();
    let factor = P::splat(1.0) + P::splat(COMPLIANCE_VARIATION) * unloading.min(P::splat(1.0));
    factor.max(P::read(batches, |batch| &batch.least_compliance))
}

/// The exponential moving average of a joint's load, after `dt` more seconds under `load`.
#[inline(always)]
pub(super) fn updated_mean_load<P: Pack>(mean: P, load: P, dt: f32) -> P {
    mean + (load - mean) * P::splat(dt / (dt + MEAN_LOAD_SECONDS))
}
