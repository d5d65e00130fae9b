//! Bounces that keep energy.
//!
//! A point that will touch within the substep gets an impulse that reflects its normal velocity u:
//!
//! ```text
//! impulse = -(1 + restitution) * normal mass * u
//! ```
//!
//! The velocity is taken half a substep ahead, since that is the one with which the integrator keeps energy. A
//! contact's two points are reflected together, so that a flat landing stays flat. These impulses are never warm
//! started.

use super::axis_locks::{self, FreeAxes};
use super::batch::{ContactConstraints, ContactExtras};
use super::curvature::ArcTime;
use super::velocities::ContactVelocities;
use crate::simd::{Lanes, Vector};
use crate::solver::access::{BoundBatches, ResponseLanes};
use crate::solver::constants::Constants;
use crate::storage::ContactFlags;

/// Above this restitution, a bounce is passed on to the next body within the substep. Below it there is little energy
/// to keep, so there is one round of bounces, and the contact solver stops whatever still approaches.
pub(crate) const PROPAGATED_RESTITUTION: f32 = 0.25;

/// The most times that bounces are passed on within a substep. Any that remain wait for the next substep.
pub(crate) const MAX_BOUNCE_ROUNDS: u32 = 4;

/// Two points whose equations have a smaller determinant than this nearly coincide, and only one of them bounces.
const MIN_BOUNCE_DETERMINANT: f32 = 1e-3;

/// How many rounds bouncy contacts of these restitutions can need.
#[inline(always)]
pub(super) fn bounce_rounds<L: Lanes>(restitution: L) -> u32 {
    if restitution.gt(L::splat(PROPAGATED_RESTITUTION)).any() { MAX_BOUNCE_ROUNDS } else { 1 }
}

/// One round of bounces over one task's batches. Returns whether anything bounced.
#[inline(always)]
pub(crate) fn bounce<L: Lanes>(
    mut batches: BoundBatches<ContactConstraints>,
    extras: &[ContactExtras],
    constants: &Constants,
    time: ArcTime,
    is_first_round: bool,
    has_locks: bool,
) -> bool {
    let min_restitution = L::splat(if is_first_round { 0.0 } else { PROPAGATED_RESTITUTION });
    let threshold = L::splat(-constants.params.bounce_threshold);
    let h = L::splat(constants.h);
    // The velocities are still those of the last substep.
    let last_time = time.velocity - constants.h;
    let mut any_bounced = false;
    for (index, extras) in extras[..batches.len()].iter().enumerate() {
        if !batches[index].has(ContactFlags::BOUNCY) {
            continue;
        }
        let is_bouncy = extras.restitution.get::<L>().gt(min_restitution);
        if is_bouncy.any() {
            batches.slice(index..index + 1).prefetch_ahead::<L>(ContactConstraints::BIASED_SIZE);
            let batch = &mut batches.slice(index..index + 1);
            any_bounced |= bounce_batch(batch, extras, is_bouncy, threshold, h, last_time, has_locks);
        }
    }
    any_bounced
}

/// Bounces the points of the `is_bouncy` lanes whose normal velocity is below `threshold`. Returns whether any did.
#[inline(always)]
fn bounce_batch<L: Lanes>(
    batches: &mut BoundBatches<ContactConstraints>,
    extras: &ContactExtras,
    is_bouncy: L,
    threshold: L,
    h: L,
    time: f32,
    has_locks: bool,
) -> bool {
    let zero = L::zero();
    let mut velocities = ContactVelocities::<L>::gather(batches, time);
    let batch = &batches[0];
    let half_increment = extras.half_increment.get::<L>();
    let shift = batch.lever_shift.get::<L>();

    // The two points are p and q.
    let [p, q] = &batch.points;
    let p_levers = [p.normal_lever.get::<L>() + shift, p.normal_lever.get()];
    let q_levers = [q.normal_lever.get::<L>() + shift, q.normal_lever.get()];
    let p_velocity = velocities.normal_velocity(p_levers) + half_increment;
    let q_velocity = velocities.normal_velocity(q_levers) + half_increment;
    let p_next_separation = p.separation.get::<L>() + h * (p_velocity + half_increment);
    let q_next_separation = q.separation.get::<L>() + h * (q_velocity + half_increment);
    let p_hits = is_bouncy & p_velocity.lt(threshold) & p_next_separation.le(zero);
    let q_hits = is_bouncy & q_velocity.lt(threshold) & q_next_separation.le(zero);
    if !(p_hits | q_hits).any() {
        return false;
    }

    // The impulse that each point needs if it bounces alone, and if both bounce together.
    // A bounce is not warm started, so it takes the whole mass and not the split one.
    let split = extras.split.get::<L>();
    let factor = -(L::splat(1.0) + extras.restitution.get()) * split;
    let (mut p_mass, mut q_mass, mut coupling) = (p.normal_mass.get::<L>(), q.normal_mass.get(), batch.coupling.get());
    let mut tangent_coupling = zero;
    // Where a body is locked, the batch has only bounds on the masses.
    if has_locks {
        let ResponseLanes { inverse_mass, inverse_inertia: [i, j] } = velocities.response;
        let linear = FreeAxes::new(batches.damping_factors()).response(inverse_mass, Vector::load(&batch.normal));
        let ([pa, pb], [qa, qb]) = (p_levers, q_levers);
        p_mass = linear.has_lock.select(((linear.normal + i * pa * pa + j * pb * pb) * split).inverse(), p_mass);
        q_mass = linear.has_lock.select(((linear.normal + i * qa * qa + j * qb * qb) * split).inverse(), q_mass);
        coupling = linear.has_lock.select((linear.normal + i * pa * qa + j * pb * qb) * split, coupling);
        tangent_coupling = linear.coupling & linear.has_lock;
    }
    let p_alone = factor * p_velocity * p_mass;
    let q_alone = factor * q_velocity * q_mass;
    let q_on_p = coupling * p_mass;
    let p_on_q = coupling * q_mass;
    let determinant = L::splat(1.0) - q_on_p * p_on_q;
    let p_together = (p_alone - q_on_p * q_alone) * determinant.inverse();
    let q_together = (q_alone - p_on_q * p_alone) * determinant.inverse();

    // Both bounce if neither impulse would pull. Otherwise the point that approaches faster bounces alone.
    let is_solvable = determinant.gt(L::splat(MIN_BOUNCE_DETERMINANT));
    let both = p_hits & q_hits & is_solvable & p_together.ge(zero) & q_together.ge(zero);
    let only_q = q_hits.and_not(p_hits & p_velocity.le(q_velocity));
    let p_impulse = both.select(p_together, p_alone & p_hits.and_not(only_q));
    let q_impulse = both.select(q_together, q_alone & only_q);
    velocities.apply_normal_impulse(p_levers, p_impulse);
    velocities.apply_normal_impulse(q_levers, q_impulse);

    let normal_impulse = p_impulse + q_impulse;
    let levers = [batch.tangent_lever[0].get::<L>(), batch.tangent_lever[1].get()];
    let limit = batch.friction.get::<L>() * normal_impulse;
    let slip = velocities.tangent_velocity(levers) - extras.surface_speed.get() + tangent_coupling * normal_impulse;
    velocities.apply_tangent_impulse(levers, (-batch.tangent_mass.get::<L>() * split * slip).clamp(-limit, limit));

    batches.first_mut().total_impulse = (batch.total_impulse.get::<L>() + normal_impulse).wide();
    velocities.scatter::<true>(batches);
    if has_locks {
        axis_locks::solve::<L, _>(batches);
    }
    true
}
