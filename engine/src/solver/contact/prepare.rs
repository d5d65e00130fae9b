//! Fills contact batches from their manifolds.
//!
//! With m and i a body's inverse mass and inverse inertia, and p and q the normal levers of the two points:
//!
//! ```text
//! 1 / normal mass  = mA + mB + iA pA^2 + iB pB^2
//! coupling         = mA + mB + iA pA qA + iB pB qB
//! 1 / tangent mass = mA + mB + iA (rA . n)^2 + iB (rB . n)^2
//! ```
//!
//! All three are then multiplied by the factor of mass splitting, which is 1 unless a body has many constraints.

use super::axis_locks::{FreeAxes, LinearResponse};
use super::batch::{ContactConstraints, ContactExtras};
use super::curvature::follow_arc;
use super::restitution::bounce_rounds;
use super::stability::{PointResponses, Springs, stable_springs};
use crate::simd::{Lanes, Pack, Vector};
use crate::solver::access::{Binder, ConstraintRows, NewBatches, ResponseLanes};
use crate::solver::constants::Constants;
use crate::storage::{ContactFlags, ContactHeader, Manifold, ManifoldLanes};

/// The floor on the determinant of a contact's two equations. Points that nearly coincide have a determinant near
/// zero. With the floor they are solved together only in part, which is stable.
const MIN_DETERMINANT: f32 = 0.25;

/// Binds and fills one task's batches. Returns how many rounds of bounces they can need.
#[inline(always)]
pub(crate) fn prepare<L: Lanes>(
    binder: Binder<ContactConstraints, Manifold>,
    extras: &mut [ContactExtras],
    input: PrepareInput,
) -> u32 {
    let mut batches = binder.bind::<L, _>(input.headers, |batch, _, flags| batch.flags = flags.bits());
    let (mut first, mut rounds) = (0, 0);
    while first + L::Widest::BATCHES <= batches.len() {
        rounds = rounds.max(prepare_pack::<L::Widest>(&mut batches, extras, first, input));
        first += L::Widest::BATCHES;
    }
    if const { L::Widest::BATCHES > 1 } && first < batches.len() {
        rounds = rounds.max(prepare_pack::<L>(&mut batches, extras, first, input));
    }
    rounds
}

/// What one task's batches are filled from.
#[derive(Clone, Copy)]
pub(crate) struct PrepareInput<'a> {
    pub manifolds: &'a ConstraintRows<'a, Manifold>,
    pub headers: &'a [ContactHeader],
    pub constants: &'a Constants<'a>,
    /// Whether a body of the group is locked along an axis.
    pub has_locks: bool,
}

#[inline(always)]
fn prepare_pack<P: Pack>(
    batches: &mut NewBatches<ContactConstraints>,
    extras: &mut [ContactExtras],
    first: usize,
    PrepareInput { manifolds, headers, constants, has_locks }: PrepareInput,
) -> u32 {
    let batches = &mut batches.pack::<P>(first);
    for batch in 0..P::BATCHES {
        manifolds.prefetch_upcoming::<P::Lanes>(first + batch);
        let constraints = batches.constraints_mut(batch);
        constraints.continues_colour = manifolds.continues_colour(first + batch).into();
        constraints.shares_hub = manifolds.shares_hub(first + batch).into();
    }
    let counts = batches.load_responses::<P>().all;
    let response = ResponseLanes::of(batches);
    let mut manifold = ManifoldLanes::<P>::gather(manifolds.pack::<P>(first));
    let [along_normal, along_tangent] = follow_arc(&mut manifold, batches.velocities::<P>(), constants);
    batches.write_vector(Vector::new(along_normal, along_tangent), |batch| &mut batch.centripetal);
    let mut linear = [response.inverse_mass[0] + response.inverse_mass[1]; 2];
    if has_locks {
        linear = with_locks(FreeAxes::new(batches.damping_factors()), response.inverse_mass, manifold.normal);
    }
    let split = fill(batches, &manifold, response, linear, counts, constants);
    if !batches.iter().any(|batch| batch.has_extras()) {
        return 0;
    }

    let extras = &mut extras[first..][..P::BATCHES];
    let [a, b] = batches.velocity_increments::<P>();
    let (mut surface_speed, mut rolling_lever) = (P::zero(), P::zero());
    if batches.iter().any(|batch| batch.has(ContactFlags::SURFACE)) {
        let headers = manifolds.pack_in::<P, _>(first, headers);
        surface_speed = P::from_lanes(|lane| headers[lane].surface_speed);
        rolling_lever = P::from_lanes(|lane| headers[lane].rolling_lever);
    }
    let rolling_impulse = (manifold.rolling_torque * P::splat(constants.h)) & rolling_lever.gt(P::zero());
    split.write(extras, |extras| &mut extras.split);
    manifold.restitution.write(extras, |extras| &mut extras.restitution);
    (P::splat(0.5) * (b.linear - a.linear).dot(manifold.normal)).write(extras, |extras| &mut extras.half_increment);
    surface_speed.write(extras, |extras| &mut extras.surface_speed);
    rolling_lever.write(extras, |extras| &mut extras.rolling_lever);
    rolling_impulse.write(extras, |extras| &mut extras.rolling_impulse);
    if batches.iter().any(|batch| batch.has(ContactFlags::BOUNCY)) { bounce_rounds(manifold.restitution) } else { 0 }
}

/// What takes the place of mA + mB along the normal and along the tangent, where a body may be locked.
///
/// The two rows are solved from the same velocities, so each also takes the size of their coupling. They then cannot
/// overshoot together. Neither is heavier than the heavier dynamic body, or a wall along a locked axis would jam it.
#[inline(always)]
fn with_locks<P: Pack>(free: FreeAxes<P>, [a, b]: [P; 2], normal: Vector<P>) -> [P; 2] {
    let LinearResponse { normal, tangent, coupling, has_lock } = free.response([a, b], normal);
    let least = a.min(b).gt(P::zero()).select(a.min(b), a + b);
    [
        has_lock.select((normal + coupling.abs()).max(least), a + b),
        has_lock.select((tangent + coupling.abs()).max(least), a + b),
    ]
}

/// Copies the geometry, works out the effective masses and the springs, and turns the last step's forces into impulses.
/// Returns what the masses were divided by.
#[inline(always)]
fn fill<P: Pack>(
    batches: &mut NewBatches<ContactConstraints>,
    manifold: &ManifoldLanes<P>,
    response: ResponseLanes<P>,
    [linear, tangent_linear]: [P; 2],
    counts: [P; 2],
    constants: &Constants,
) -> P {
    let h = P::splat(constants.h);
    let [inertia_a, inertia_b] = response.inverse_inertia;
    let shift = manifold.lever_shift;
    let [p, q] = manifold.normal_lever;
    let own = [
        linear + inertia_a * (p + shift) * (p + shift) + inertia_b * p * p,
        linear + inertia_a * (q + shift) * (q + shift) + inertia_b * q * q,
    ];
    let coupling = linear + inertia_a * (p + shift) * (q + shift) + inertia_b * p * q;
    let Springs { split, bias_rate, tilt_mass } =
        stable_springs(manifold, response, counts, PointResponses { own, coupling }, constants);
    batches.write(bias_rate, |batch| &mut batch.bias_rate);
    batches.write(tilt_mass, |batch| &mut batch.tilt_mass);

    let masses = [(own[0] * split).inverse(), (own[1] * split).inverse()];
    for (point, mass) in masses.into_iter().enumerate() {
        batches.write(manifold.normal_lever[point], |batch| &mut batch.points[point].normal_lever);
        batches.write(mass, |batch| &mut batch.points[point].normal_mass);
        batches.write(manifold.normal_force[point] * h, |batch| &mut batch.points[point].normal_impulse);
        batches.write(manifold.separation[point], |batch| &mut batch.points[point].separation);
        batches.write(manifold.separation[point], |batch| &mut batch.initial_separation[point]);
    }

    let coupling = coupling * split;
    let off_diagonals = (coupling * masses[0]) * (coupling * masses[1]);
    let determinant = (P::splat(1.0) - off_diagonals).max(P::splat(MIN_DETERMINANT));
    batches.write(coupling, |batch| &mut batch.coupling);
    batches.write(P::splat(1.0) / determinant, |batch| &mut batch.inverse_determinant);

    let [lever_a, lever_b] = manifold.tangent_lever;
    let inverse_tangent_mass = tangent_linear + inertia_a * lever_a * lever_a + inertia_b * lever_b * lever_b;
    batches.write((inverse_tangent_mass * split).inverse(), |batch| &mut batch.tangent_mass);
    batches.write_vector(manifold.normal, |batch| &mut batch.normal);
    batches.write_vector(Vector::new(lever_a, lever_b), |batch| &mut batch.tangent_lever);
    batches.write(shift, |batch| &mut batch.lever_shift);
    batches.write(manifold.friction, |batch| &mut batch.friction);
    batches.write(manifold.tangent_force * h, |batch| &mut batch.tangent_impulse);
    batches.write(P::zero(), |batch| &mut batch.total_impulse);
    split
}
