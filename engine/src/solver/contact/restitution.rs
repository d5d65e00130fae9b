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
use super::batch::{ContactBatch, ContactConstraints, ContactExtras};
use super::curvature::ArcTime;
use super::velocities::ContactVelocities;
use crate::simd::{Lanes, Pack, Vector};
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
pub(super) fn bounce_rounds<P: Pack>(restitution: P) -> u32 {
    if restitution.gt(P::splat(PROPAGATED_RESTITUTION)).any() { MAX_BOUNCE_ROUNDS } else { 1 }
}

/// One round of bounces in one substep.
#[derive(Clone, Copy)]
pub(crate) struct BounceRound<'a> {
    pub constants: &'a Constants<'a>,
    pub time: ArcTime,
    pub is_first: bool,
    /// Whether a body of the group is locked along an axis.
    pub has_locks: bool,
}

/// One round of bounces over one task's batches. Returns whether anything bounced.
#[inline(always)]
pub(crate) fn bounce<L: Lanes>(
    mut batches: BoundBatches<ContactConstraints>,
    extras: &[ContactExtras],
    round: BounceRound,
) -> bool {
    let (mut first, mut any_bounced) = (0, false);
    while first < batches.len() {
        let is_bouncy = |batch: &ContactBatch| batch.has(ContactFlags::BOUNCY);
        let wide = first..first + L::Widest::BATCHES;
        if !is_bouncy(&batches[first]) {
            first += 1;
        } else if const { L::Widest::BATCHES > 1 }
            && batches
                .get(first + 1..wide.end)
                .is_some_and(|later| later.iter().all(|batch| batch.continues_colour != 0 && is_bouncy(batch)))
        {
            any_bounced |= bounce_pack::<L::Widest>(&mut batches.slice(wide.clone()), &extras[wide.clone()], round);
            first = wide.end;
        } else {
            any_bounced |= bounce_pack::<L>(&mut batches.slice(first..first + 1), &extras[first..=first], round);
            first += 1;
        }
    }
    any_bounced
}

/// Bounces the points of one pack that are about to hit. Returns whether any did.
#[inline(always)]
fn bounce_pack<P: Pack>(
    batches: &mut BoundBatches<ContactConstraints>,
    extras: &[ContactExtras],
    BounceRound { constants, time, is_first, has_locks }: BounceRound,
) -> bool {
    let restitution = P::read(extras, |extras| &extras.restitution);
    let is_bouncy = restitution.gt(P::splat(if is_first { 0.0 } else { PROPAGATED_RESTITUTION }));
    if !is_bouncy.any() {
        return false;
    }
    batches.prefetch_ahead::<P>(ContactConstraints::BIASED_SIZE);
    let (zero, h, threshold) = (P::zero(), P::splat(constants.h), P::splat(-constants.params.bounce_threshold));
    // The velocities are still those of the last substep.
    let mut velocities = ContactVelocities::<P>::gather(batches, time.velocity - constants.h);
    let half_increment = P::read(extras, |extras| &extras.half_increment);
    let shift = P::read(batches, |batch| &batch.lever_shift);

    // The two points are p and q.
    let p_lever = P::read(batches, |batch| &batch.points[0].normal_lever);
    let q_lever = P::read(batches, |batch| &batch.points[1].normal_lever);
    let (p_levers, q_levers) = ([p_lever + shift, p_lever], [q_lever + shift, q_lever]);
    let p_velocity = velocities.normal_velocity(p_levers) + half_increment;
    let q_velocity = velocities.normal_velocity(q_levers) + half_increment;
    let p_next_separation = P::read(batches, |batch| &batch.points[0].separation) + h * (p_velocity + half_increment);
    let q_next_separation = P::read(batches, |batch| &batch.points[1].separation) + h * (q_velocity + half_increment);
    let p_hits = is_bouncy & p_velocity.lt(threshold) & p_next_separation.le(zero);
    let q_hits = is_bouncy & q_velocity.lt(threshold) & q_next_separation.le(zero);
    if !(p_hits | q_hits).any() {
        return false;
    }

    // The impulse that each point needs if it bounces alone, and if both bounce together.
    // A bounce is not warm started, so it takes the whole mass and not the split one.
    let split = P::read(extras, |extras| &extras.split);
    let factor = -(P::splat(1.0) + restitution) * split;
    let (mut p_mass, mut q_mass, mut coupling) = (
        P::read(batches, |batch| &batch.points[0].normal_mass),
        P::read(batches, |batch| &batch.points[1].normal_mass),
        P::read(batches, |batch| &batch.coupling),
    );
    let mut tangent_coupling = zero;
    // Where a body is locked, the batch has only bounds on the masses.
    if has_locks {
        let ResponseLanes { inverse_mass, inverse_inertia: [i, j] } = velocities.response;
        let linear = FreeAxes::new(batches.damping_factors())
            .response(inverse_mass, Vector::read(batches, |batch| &batch.normal));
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
    let determinant = P::splat(1.0) - q_on_p * p_on_q;
    let p_together = (p_alone - q_on_p * q_alone) * determinant.inverse();
    let q_together = (q_alone - p_on_q * p_alone) * determinant.inverse();

    // Both bounce if neither impulse would pull. Otherwise the point that approaches faster bounces alone.
    let is_solvable = determinant.gt(P::splat(MIN_BOUNCE_DETERMINANT));
    let both = p_hits & q_hits & is_solvable & p_together.ge(zero) & q_together.ge(zero);
    let only_q = q_hits.and_not(p_hits & p_velocity.le(q_velocity));
    let p_impulse = both.select(p_together, p_alone & p_hits.and_not(only_q));
    let q_impulse = both.select(q_together, q_alone & only_q);
    velocities.apply_normal_impulse(p_levers, p_impulse);
    velocities.apply_normal_impulse(q_levers, q_impulse);

    let normal_impulse = p_impulse + q_impulse;
    let levers = [P::read(batches, |batch| &batch.tangent_lever[0]), P::read(batches, |batch| &batch.tangent_lever[1])];
    let limit = P::read(batches, |batch| &batch.friction) * normal_impulse;
    let slip = velocities.tangent_velocity(levers) - P::read(extras, |extras| &extras.surface_speed)
        + tangent_coupling * normal_impulse;
    velocities.apply_tangent_impulse(
        levers,
        (-P::read(batches, |batch| &batch.tangent_mass) * split * slip).clamp(-limit, limit),
    );

    let total_impulse = P::read(batches, |batch| &batch.total_impulse) + normal_impulse;
    batches.write(total_impulse, |batch| &mut batch.total_impulse);
    velocities.scatter::<true>(batches);
    if has_locks {
        axis_locks::solve::<P, _>(batches);
    }
    true
}
