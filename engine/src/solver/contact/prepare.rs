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

use std::slice::from_ref;

use super::axis_locks::{FreeAxes, LinearResponse};
use super::batch::{ContactConstraints, ContactExtras, ContactPoint};
use super::curvature::follow_arc;
use super::restitution::bounce_rounds;
use super::stability::{PointResponses, Springs, stable_springs};
use crate::simd::{Lanes, Vector, Wide, each};
use crate::solver::access::{Binder, ConstraintRows, ResponseLanes};
use crate::solver::constants::Constants;
use crate::storage::{ContactFlags, ContactHeader, Manifold, ManifoldLanes};

/// The floor on the determinant of a contact's two equations. Points that nearly coincide have a determinant near
/// zero. With the floor they are solved together only in part, which is stable.
const MIN_DETERMINANT: f32 = 0.25;

/// Binds and fills one task's batches. Returns how many rounds of bounces they can need.
#[inline(always)]
pub(crate) fn prepare<L: Lanes>(
    binder: &mut Binder<ContactConstraints, Manifold>,
    extras: &mut [ContactExtras],
    manifolds: &ConstraintRows<Manifold>,
    headers: &[ContactHeader],
    constants: &Constants,
    has_locks: bool,
) -> u32 {
    let h = L::splat(constants.h);
    let mut rounds = 0;
    for (index, extras) in extras.iter_mut().enumerate() {
        manifolds.prefetch_upcoming::<L>(
            index,
            #[inline(always)]
            |row| L::prefetch(headers.as_ptr().wrapping_add(row)),
        );
        let continues_colour = manifolds.continues_colour(index);
        let (mut batch, contacts) = binder.next_contacts::<L>();
        let mut manifold = ManifoldLanes::<L>::gather(contacts.manifolds);
        let [along_normal, along_tangent] = follow_arc(&mut manifold, batch.velocities::<L>(), constants);
        let response = ResponseLanes::of(from_ref(&*batch));
        let counts = batch.constraint_counts::<L>().all;
        let mut linear = [response.inverse_mass[0] + response.inverse_mass[1]; 2];
        if has_locks {
            linear = with_locks(FreeAxes::new(batch.damping_factors()), response.inverse_mass, manifold.normal);
        }
        let constraints = batch.constraints_mut();
        let split = fill(constraints, &manifold, response, linear, counts, constants);
        constraints.centripetal = [along_normal.wide(), along_tangent.wide()];
        constraints.flags = contacts.flags.bits();
        constraints.continues_colour = continues_colour.into();
        if !constraints.has_extras() {
            continue;
        }

        let [a, b] = batch.velocity_increments::<L>();
        let rolling_lever = Wide(each(|lane| contacts.headers[lane].rolling_lever));
        *extras = ContactExtras {
            split: split.wide(),
            restitution: manifold.restitution.wide(),
            half_increment: (L::splat(0.5) * (b.linear - a.linear).dot(manifold.normal)).wide(),
            surface_speed: Wide(each(|lane| contacts.headers[lane].surface_speed)),
            rolling_lever,
            rolling_impulse: ((manifold.rolling_torque * h) & rolling_lever.get::<L>().gt(L::zero())).wide(),
        };
        if contacts.flags.contains(ContactFlags::BOUNCY) {
            rounds = rounds.max(bounce_rounds(manifold.restitution));
        }
    }
    rounds
}

/// What takes the place of mA + mB along the normal and along the tangent, where a body may be locked.
///
/// The two rows are solved from the same velocities, so each also takes the size of their coupling. They then cannot
/// overshoot together. Neither is heavier than the heavier dynamic body, or a wall along a locked axis would jam it.
#[inline(always)]
fn with_locks<L: Lanes>(free: FreeAxes<L>, [a, b]: [L; 2], normal: Vector<L>) -> [L; 2] {
    let LinearResponse { normal, tangent, coupling, has_lock } = free.response([a, b], normal);
    let least = a.min(b).gt(L::zero()).select(a.min(b), a + b);
    [
        has_lock.select((normal + coupling.abs()).max(least), a + b),
        has_lock.select((tangent + coupling.abs()).max(least), a + b),
    ]
}

/// Copies the geometry, works out the effective masses and the springs, and turns the last step's forces into impulses.
/// Returns what the masses were divided by.
#[inline(always)]
fn fill<L: Lanes>(
    batch: &mut ContactConstraints,
    manifold: &ManifoldLanes<L>,
    response: ResponseLanes<L>,
    [linear, tangent_linear]: [L; 2],
    counts: [L; 2],
    constants: &Constants,
) -> L {
    let h = L::splat(constants.h);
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
    batch.bias_rate = bias_rate.wide();
    batch.tilt_mass = tilt_mass.wide();

    for (index, point) in batch.points.iter_mut().enumerate() {
        let separation = manifold.separation[index].wide();
        *point = ContactPoint {
            normal_lever: manifold.normal_lever[index].wide(),
            normal_mass: (own[index] * split).inverse().wide(),
            normal_impulse: (manifold.normal_force[index] * h).wide(),
            separation,
        };
        batch.initial_separation[index] = separation;
    }

    let coupling = coupling * split;
    let off_diagonals = (coupling * batch.points[0].normal_mass.get()) * (coupling * batch.points[1].normal_mass.get());
    let determinant = (L::splat(1.0) - off_diagonals).max(L::splat(MIN_DETERMINANT));
    batch.coupling = coupling.wide();
    batch.inverse_determinant = (L::splat(1.0) / determinant).wide();

    let [lever_a, lever_b] = manifold.tangent_lever;
    let inverse_tangent_mass = tangent_linear + inertia_a * lever_a * lever_a + inertia_b * lever_b * lever_b;
    batch.tangent_mass = (inverse_tangent_mass * split).inverse().wide();
    batch.normal = manifold.normal.wide();
    batch.tangent_lever = [lever_a.wide(), lever_b.wide()];
    batch.lever_shift = shift.wide();
    batch.friction = manifold.friction.wide();
    batch.tangent_impulse = (manifold.tangent_force * h).wide();
    batch.total_impulse = Wide::default();
    split
}
