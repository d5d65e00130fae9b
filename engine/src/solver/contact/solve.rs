//! The sweep over contacts.
//!
//! With n the normal, t = (n.y, -n.x), and r a point's arm from a centre of mass:
//!
//! ```text
//! normal velocity  = (vB - vA) . n + wB (rB x n) - wA (rA x n)    impulse >= 0
//! tangent velocity = (vB - vA) . t - wB (rB . n) + wA (rA . n)    |impulse| <= friction * normal impulses
//! rolling velocity = wB - wA                                      |impulse| <= rolling lever * normal impulses
//! separation       = initial separation + the formula for the normal velocity, applied to the travels
//! ```

use super::batch::{ContactBatch, ContactConstraints, ContactExtras};
use super::curvature::ArcTime;
use super::restitution::PROPAGATED_RESTITUTION;
use super::velocities::ContactVelocities;
use crate::simd::{Lanes, Pack, Twin, Vector, own_frame};
use crate::solver::access::BoundBatches;
use crate::solver::constants::{BIASED, Constants, Pass, RELAX, WARM_START};
use crate::storage::ContactFlags;

/// At a point that is separating, the impulse is reduced by this share more than would just stop the separation.
///
/// After an impact, the warm start applies the impact's impulse again. One pass takes that back from a lone contact,
/// but only part of it from a chain of contacts, which would fly apart as if it were elastic. This is successive
/// over-relaxation, used only to reduce impulses. With a share k, a point of mass m that separates at u loses the
/// energy (1 - k^2) m u^2 / 2, so any share below 1 is stable. The test
/// `a_dropped_stack_with_no_restitution_does_not_rebound` needs nearly all of that range.
const OVER_RELEASE: f32 = 0.95;

/// [`OVER_RELEASE`] applies to the normal velocity that exceeds the speed of being pushed out of an overlap by more
/// than this, in metres a second. It therefore leaves a resting pile alone.
const RELEASE_SPEED: f32 = 0.05;

/// This share of two bodies' relative speed along the tangent is added to the cap on the speed of pushing them apart.
///
/// A body that slides round a curve at a speed v, turning by an angle a in each step, sinks into it at v a / 2. So this
/// keeps up with 0.3 radians a step. The test `a_fast_sled_is_not_held_back_by_a_tight_loop` needs it.
pub(crate) const SLIDING_PUSH_SHARE: f32 = 0.15;

/// For how many steps two dynamic bodies may have been sinking into each other before their contact acts. This is more
/// than one step because continuous collision stops ordinary bodies only at fixed shapes.
pub(crate) const UNSWEPT_STEPS: f32 = 8.0;

/// One pass over one task's batches.
#[inline(always)]
pub(crate) fn sweep<L: Lanes, const PASS: Pass>(
    mut batches: BoundBatches<ContactConstraints>,
    extras: &mut [ContactExtras],
    constants: &Constants,
    time: ArcTime,
) {
    // Each kind of batch has a loop of its own. The simpler loops skip only work whose result is zero, so the grouping
    // into batches affects no result.
    let count = batches.len();
    let mut done = 0;
    while done < count {
        let kind = (batches[done].has_extras(), batches[done].has_second_points());
        let batches = batches.slice(done..count);
        let extras = &mut extras[done..];
        done += match kind {
            (false, true) => solve_run::<L, PASS, 2, false>(batches, extras, constants, time),
            (false, false) => solve_run::<L, PASS, 1, false>(batches, extras, constants, time),
            (true, true) => solve_run::<L, PASS, 2, true>(batches, extras, constants, time),
            (true, false) => solve_run::<L, PASS, 1, true>(batches, extras, constants, time),
        };
    }
}

/// Solves batches for as long as they match `POINTS` and `EXTRAS`, and returns how many did.
#[inline(always)]
fn solve_run<L: Lanes, const PASS: Pass, const POINTS: usize, const EXTRAS: bool>(
    batches: BoundBatches<ContactConstraints>,
    extras: &mut [ContactExtras],
    constants: &Constants,
    time: ArcTime,
) -> usize {
    L::out_of_line(
        #[inline(always)]
        || {
            // The compiler knows that a scatter cannot change a local, and so need not read these again.
            let (count, mut batches) = (batches.len(), batches);
            let constants = *constants;
            let matches =
                |batch: &ContactBatch| (batch.has_extras(), batch.has_second_points()) == (EXTRAS, POINTS == 2);
            let mut done = 0;
            // How many batches from `done` on are known to match and to share no body.
            let mut ready = 0;
            while batches.get(done).is_some_and(matches) {
                ready = usize::max(ready, 1);
                while ready < const { if L::TWINS { Twin::<L::Widest>::BATCHES } else { 1 } }
                    && batches.get(done + ready).is_some_and(|next| next.continues_colour != 0 && matches(next))
                {
                    ready += 1;
                }
                let (batches, extras) = (batches.slice(done..count), &mut extras[done..]);
                let solved = if const { L::TWINS && PASS != WARM_START } && ready >= Twin::<L::Widest>::BATCHES {
                    own_frame!(Twin<L::Widest> => solve::<Twin<L::Widest>, PASS, POINTS, EXTRAS>(batches, extras, &constants, time))
                } else if const { L::Widest::BATCHES > 1 } && ready >= L::Widest::BATCHES {
                    own_frame!(L::Widest => solve::<L::Widest, PASS, POINTS, EXTRAS>(batches, extras, &constants, time))
                } else {
                    own_frame!(L => solve::<L, PASS, POINTS, EXTRAS>(batches, extras, &constants, time))
                };
                (done, ready) = (done + solved, ready - solved);
            }
            done
        },
    )
}

/// Solves the first pack of the batches, which must be of one colour. Returns how many batches that was.
#[inline(always)]
fn solve<P: Pack, const PASS: Pass, const POINTS: usize, const EXTRAS: bool>(
    mut batches: BoundBatches<ContactConstraints>,
    extras: &mut [ContactExtras],
    constants: &Constants,
    time: ArcTime,
) -> usize {
    let (batches, extras) = (&mut batches.slice(0..P::BATCHES), &mut extras[..P::BATCHES]);
    batches.prefetch_ahead::<P>(if PASS == BIASED {
        ContactConstraints::BIASED_SIZE
    } else {
        size_of::<ContactBatch>()
    });
    if PASS == RELAX {
        update_separations::<P, POINTS>(batches, time);
    }
    let mut velocities = ContactVelocities::<P>::gather(batches, time.velocity);
    let normal_impulse = solve_normal::<P, PASS, POINTS, EXTRAS>(&mut velocities, batches, extras, constants);
    if PASS == BIASED {
        velocities.scatter::<false>(batches);
        return P::BATCHES;
    }
    if EXTRAS && batches.iter().any(|batch| batch.has(ContactFlags::SURFACE)) {
        solve_rolling::<P, PASS>(&mut velocities, extras, normal_impulse);
    }
    solve_friction::<P, PASS, EXTRAS>(&mut velocities, batches, extras, normal_impulse);
    velocities.scatter::<true>(batches);
    P::BATCHES
}

/// Brings the separations up to date with the bodies' travels.
#[inline(always)]
fn update_separations<P: Pack, const POINTS: usize>(batches: &mut BoundBatches<ContactConstraints>, time: ArcTime) {
    let [a, b] = batches.travels::<P>();
    let shift = P::read(batches, |batch| &batch.lever_shift);
    let at_both_points = (b.linear - a.linear).dot(Vector::read(batches, |batch| &batch.normal)) - a.angular * shift
        + P::read(batches, |batch| &batch.centripetal[0]) * P::splat(time.travel);
    for point in 0..POINTS {
        let lever = P::read(batches, |batch| &batch.points[point].normal_lever);
        let change = at_both_points + (b.angular - a.angular) * lever;
        let separation = P::read(batches, |batch| &batch.initial_separation[point]) + change;
        batches.write(separation, |batch| &mut batch.points[point].separation);
    }
}

/// Solves non-penetration. Returns the sum of the points' new impulses, or zero when warm starting.
#[inline(always)]
fn solve_normal<P: Pack, const PASS: Pass, const POINTS: usize, const EXTRAS: bool>(
    velocities: &mut ContactVelocities<P>,
    batches: &mut BoundBatches<ContactConstraints>,
    extras: &[ContactExtras],
    constants: &Constants,
) -> P {
    let zero = P::zero();
    let tilt = if PASS == BIASED && POINTS == 2 { tilt_spring(batches) } else { zero };
    let first = NormalEquation::new::<PASS, EXTRAS>(batches, extras, constants, velocities, 0, tilt);
    let second = NormalEquation::new::<PASS, EXTRAS>(batches, extras, constants, velocities, POINTS - 1, -tilt);

    if PASS == WARM_START {
        velocities.apply_normal_impulse(first.levers, first.old);
        if POINTS == 2 {
            velocities.apply_normal_impulse(second.levers, second.old);
        }
        return zero;
    }
    if POINTS == 1 {
        let impulse = first.alone.max(zero);
        batches.write(impulse, |batch| &mut batch.points[0].normal_impulse);
        velocities.apply_normal_impulse(first.levers, impulse - first.old);
        return impulse;
    }

    // The 2 x 2 system predicts the change in the second point's impulse. The first point is solved with that
    // prediction, and then the second with the first's result, so that neither point is favoured.
    let coupling = P::read(batches, |batch| &batch.coupling);
    let inverse_determinant = P::read(batches, |batch| &batch.inverse_determinant);
    let on_first = first.soft_mass * coupling;
    let on_second = second.soft_mass * coupling;
    let predicted = (second.alone - second.old - on_second * (first.alone - first.old)) * inverse_determinant;
    let first_impulse = (first.alone - on_first * predicted.max(-second.old)).max(zero);
    let second_impulse = (second.alone - on_second * (first_impulse - first.old)).max(zero);
    batches.write(first_impulse, |batch| &mut batch.points[0].normal_impulse);
    batches.write(second_impulse, |batch| &mut batch.points[1].normal_impulse);
    velocities.apply_normal_impulse(first.levers, first_impulse - first.old);
    velocities.apply_normal_impulse(second.levers, second_impulse - second.old);
    first_impulse + second_impulse
}

/// What the spring against tilting adds to the first point's mass times separation, and takes from the second's. It
/// never takes more load from a point than that point's own spring gives it, so it ends as the point opens.
#[inline(always)]
fn tilt_spring<P: Pack>(batches: &[ContactBatch]) -> P {
    let first = P::read(batches, |batch| &batch.points[0].separation);
    let second = P::read(batches, |batch| &batch.points[1].separation);
    let first_spring = P::read(batches, |batch| &batch.points[0].normal_mass) * first;
    let second_spring = P::read(batches, |batch| &batch.points[1].normal_mass) * second;
    let zero = P::zero();
    let tilt = P::read(batches, |batch| &batch.tilt_mass) * (first - second);
    let limit = (-first_spring.max(second_spring)).max(zero);
    tilt.clamp(-limit, limit)
}

/// One point's non-penetration equation in one pass.
#[derive(Clone, Copy)]
struct NormalEquation<P> {
    /// r x n for A and for B.
    levers: [P; 2],
    /// The accumulated impulse before this pass.
    old: P,
    /// The new impulse, before clamping, if the other point's impulse does not change.
    alone: P,
    /// By how much `alone` falls for each unit of normal velocity.
    soft_mass: P,
}

impl<P: Pack> NormalEquation<P> {
    #[inline(always)]
    fn new<const PASS: Pass, const EXTRAS: bool>(
        batches: &[ContactBatch],
        extras: &[ContactExtras],
        constants: &Constants,
        velocities: &ContactVelocities<P>,
        point: usize,
        tilt: P,
    ) -> Self {
        let zero = P::zero();
        let Constants { params, contact_softness: dynamic, infinite_mass_softness: stiff, .. } = *constants;
        let separation = P::read(batches, |batch| &batch.points[point].separation);
        let lever = P::read(batches, |batch| &batch.points[point].normal_lever);
        let old = P::read(batches, |batch| &batch.points[point].normal_impulse);
        let mass = P::read(batches, |batch| &batch.points[point].normal_mass);
        let levers = [lever + P::read(batches, |batch| &batch.lever_shift), lever];
        let velocity = velocities.normal_velocity(levers);
        // A point that is still open is speculative: it may approach just fast enough to touch after this substep.
        let speculative_bias = separation * P::splat(constants.inverse_h);
        let [inverse_mass_a, inverse_mass_b] = velocities.response.inverse_mass;
        let has_infinite_mass = inverse_mass_a.min(inverse_mass_b).le(zero);

        let max_push_speed =
            P::splat(constants.push_speed) + P::splat(SLIDING_PUSH_SHARE) * velocities.center_tangent_velocity.abs();
        let push_speed = (P::splat(-dynamic.bias_rate) * separation).clamp(zero, max_push_speed);
        let excess = velocity - (push_speed + P::splat(RELEASE_SPEED * params.settings.length_unit));
        // Contacts with a body of infinite mass are solved last and must be met exactly, so they are not over-relaxed.
        let over_relaxed = velocity + P::splat(OVER_RELEASE).and_not(has_infinite_mass) * excess.max(zero);

        // An overlapping point is a spring in the biased pass, and rigid with no bias when relaxing.
        let (alone, soft_mass) = if PASS == BIASED {
            let is_open = separation.gt(zero);
            let mass_scale = has_infinite_mass.select(P::splat(stiff.mass_scale), P::splat(dynamic.mass_scale));
            let mass_scale = is_open.select(P::splat(1.0), mass_scale);
            let spring = P::read(batches, |batch| &batch.bias_rate) * (mass * separation + tilt);
            let at_rest = mass_scale * old - is_open.select(mass * speculative_bias, spring);
            // The cap is on the speed of the push and not on its force, so that a contact can bear any load.
            let at_rest = at_rest.min(old + mass * max_push_speed);
            (at_rest - mass_scale * mass * over_relaxed, mass_scale * mass)
        } else {
            (old - mass * (over_relaxed + speculative_bias.max(zero)), mass)
        };
        if !EXTRAS {
            return Self { levers, old, alone, soft_mass };
        }

        // An approaching bouncy point with no impulse is skipped. It will bounce at the start of the next substep, and
        // solving it now would take away the velocity to bounce with. But a point that is deeper than its velocity
        // explains is being crushed, and is solved.
        let sinking_time = has_infinite_mass.select(P::splat(params.dt), P::splat(UNSWEPT_STEPS * params.dt));
        let is_shallow = separation.gt(velocity * sinking_time - P::splat(params.margin));
        let min_restitution = P::splat(if PASS == BIASED { PROPAGATED_RESTITUTION } else { 0.0 });
        let will_bounce = P::read(extras, |extras| &extras.restitution).gt(min_restitution)
            & velocity.lt(P::splat(-params.bounce_threshold));
        let is_skipped = will_bounce & is_shallow & old.le(zero);
        Self { levers, old, alone: alone.and_not(is_skipped), soft_mass: soft_mass.and_not(is_skipped) }
    }
}

#[inline(always)]
fn solve_rolling<P: Pack, const PASS: Pass>(
    velocities: &mut ContactVelocities<P>,
    extras: &mut [ContactExtras],
    normal_impulse: P,
) {
    let old = P::read(extras, |extras| &extras.rolling_impulse);
    if PASS == WARM_START {
        return velocities.apply_rolling_impulse(old);
    }
    let limit = P::read(extras, |extras| &extras.rolling_lever) * normal_impulse;
    let [inertia_a, inertia_b] = velocities.response.inverse_inertia;
    let mass = ((inertia_a + inertia_b) * P::read(extras, |extras| &extras.split)).inverse();
    let new = (old - mass * velocities.rolling_velocity()).clamp(-limit, limit);
    new.write(extras, |extras| &mut extras.rolling_impulse);
    velocities.apply_rolling_impulse(new - old);
}

/// Solves friction. This is a contact's last work in a substep, so it also adds to the total impulse.
#[inline(always)]
fn solve_friction<P: Pack, const PASS: Pass, const EXTRAS: bool>(
    velocities: &mut ContactVelocities<P>,
    batches: &mut BoundBatches<ContactConstraints>,
    extras: &[ContactExtras],
    normal_impulse: P,
) {
    let levers = [P::read(batches, |batch| &batch.tangent_lever[0]), P::read(batches, |batch| &batch.tangent_lever[1])];
    let old = P::read(batches, |batch| &batch.tangent_impulse);
    if PASS == WARM_START {
        return velocities.apply_tangent_impulse(levers, old);
    }
    let mut slip = velocities.tangent_velocity(levers);
    if EXTRAS {
        slip = slip - P::read(extras, |extras| &extras.surface_speed);
    }
    let limit = P::read(batches, |batch| &batch.friction) * normal_impulse;
    let new = (old - P::read(batches, |batch| &batch.tangent_mass) * slip).clamp(-limit, limit);
    batches.write(new, |batch| &mut batch.tangent_impulse);
    let total_impulse = P::read(batches, |batch| &batch.total_impulse) + normal_impulse;
    batches.write(total_impulse, |batch| &mut batch.total_impulse);
    velocities.apply_tangent_impulse(levers, new - old);
}
