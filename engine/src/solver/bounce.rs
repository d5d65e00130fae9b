//! Bounces that keep energy.
//!
//! A point that will close within the substep gets the impulse -(1 + e) m u, which reflects its parting speed u. That
//! is taken half a substep ahead, where the integrator keeps energy. Two points are reflected together, so that a
//! flat landing stays flat. These impulses are never warm started.

use std::ops::Range;
use std::slice::from_ref;

use super::group::Job;
use super::touch::Speeds;
use crate::simd::Lanes;
use crate::storage::ContactFlags;

/// Above this restitution, a bounce is passed on to the next body within the substep. Below it there is so little
/// energy to keep that the contact solver may have what one round leaves.
pub(super) const LIVELY: f32 = 0.25;

/// The most times that bounces are passed on within a substep. The rest wait for the next.
const ROUNDS: u32 = 4;

/// The rounds that bouncy contacts of these restitutions can need.
#[inline(always)]
pub(super) fn rounds<L: Lanes>(restitution: L) -> u32 {
    if restitution.gt(L::splat(LIVELY)).any() { ROUNDS } else { 1 }
}

/// Returns whether anything bounced.
#[inline(always)]
pub(super) fn sweep<L: Lanes>(job: &Job, spans: Range<usize>, first_round: bool) -> bool {
    let least = L::splat(if first_round { 0.0 } else { LIVELY });
    let (zero, h, mut any) = (L::zero(), L::splat(job.constants.h), false);
    let threshold = L::splat(-job.constants.params.bounce_threshold);
    for span in spans {
        let batch = job.contacts.row(span);
        if !batch.has(ContactFlags::BOUNCY) || !job.extras.read(span).restitution.get::<L>().gt(least).any() {
            continue;
        }
        let (extras, mut speeds) = (job.extras.read(span), Speeds::<L>::gather(&job.rows, from_ref(batch)));
        let (restitution, lead, shift) =
            (extras.restitution.get::<L>(), extras.lead.get::<L>(), batch.shift.get::<L>());
        let [first, second] = &batch.points;
        let (p, q) = (first.cross.get::<L>(), second.cross.get::<L>());
        let (p, q) = ([p + shift, p], [q + shift, q]);
        let (u, v) = (speeds.parting(p) + lead, speeds.parting(q) + lead);
        let p_closes = restitution.gt(least) & u.lt(threshold) & (first.gap.get::<L>() + h * (u + lead)).le(zero);
        let q_closes = restitution.gt(least) & v.lt(threshold) & (second.gap.get::<L>() + h * (v + lead)).le(zero);
        if !(p_closes | q_closes).any() {
            continue;
        }
        any = true;

        let factor = -(L::splat(1.0) + restitution);
        let (p_alone, q_alone) = (factor * u * first.mass.get(), factor * v * second.mass.get());
        let coupling = batch.coupling.get::<L>();
        let (q_on_p, p_on_q) = (coupling * first.mass.get(), coupling * second.mass.get());
        let determinant = L::splat(1.0) - q_on_p * p_on_q;
        let p_joint = (p_alone - q_on_p * q_alone) * determinant.inverse();
        let q_joint = (q_alone - p_on_q * p_alone) * determinant.inverse();
        let both = p_closes & q_closes & determinant.gt(L::splat(1e-3)) & p_joint.ge(zero) & q_joint.ge(zero);
        let q_first = q_closes.unless(p_closes & u.le(v));
        let p_impulse = both.select(p_joint, p_alone & p_closes.unless(q_first));
        let q_impulse = both.select(q_joint, q_alone & q_first);
        speeds.push(p, p_impulse);
        speeds.push(q, q_impulse);

        let (dot, load) = ([batch.dot[0].get::<L>(), batch.dot[1].get()], p_impulse + q_impulse);
        let limit = batch.friction.get::<L>() * load;
        let sliding = speeds.sliding(dot) - extras.surface_speed.get();
        speeds.rub(dot, (-batch.sliding_mass.get::<L>() * sliding).clamp(-limit, limit));
        batch.total = (batch.total.get::<L>() + load).wide();
        speeds.scatter::<true>(&job.rows, from_ref(batch));
    }
    any
}
