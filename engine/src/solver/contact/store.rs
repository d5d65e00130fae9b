//! Writes the impulses of contact batches back to their manifolds, as forces.

use super::batch::{ContactBatch, ContactExtras};
use crate::simd::Lanes;
use crate::solver::access::ConstraintRows;
use crate::solver::caps::finite_or_zero;
use crate::storage::{ContactFlags, ContactForces, Manifold};

#[inline(always)]
pub(crate) fn store<L: Lanes>(
    mut manifolds: ConstraintRows<Manifold>,
    batches: &[ContactBatch],
    extras: &[ContactExtras],
    inverse_h: f32,
) {
    let inverse_h = L::splat(inverse_h);
    for (index, batch) in batches.iter().enumerate() {
        manifolds.prefetch_upcoming::<L>(index);
        let rolling = if batch.has(ContactFlags::SURFACE) { extras[index].rolling_impulse.get() } else { L::zero() };
        let forces = L::to_rows([
            finite_or_zero(batch.points[0].normal_impulse.get::<L>() * inverse_h),
            finite_or_zero(batch.points[1].normal_impulse.get::<L>() * inverse_h),
            finite_or_zero(batch.tangent_impulse.get::<L>() * inverse_h),
            finite_or_zero(rolling * inverse_h),
        ]);
        let total_impulses = finite_or_zero(batch.total_impulse.get::<L>()).wide().0;
        manifolds.write(
            index,
            #[inline(always)]
            |lane, manifold| {
                let [first, second, tangent, rolling] = forces[lane];
                manifold.forces = ContactForces { normal: [first, second], tangent, rolling };
                manifold.total_impulse = total_impulses[lane];
            },
        );
    }
}
