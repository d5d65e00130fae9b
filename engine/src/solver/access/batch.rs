//! A batch of constraints with the rows of its bodies, and the gathers and scatters of a sweep.
#![expect(unsafe_code, reason = "a sweep gathers and scatters without bounds checks")]

use std::ops::{Deref, Range};

use bytemuck::Zeroable;

use super::shared_bodies::{SharedBodies, SweptBodies};
use crate::parallel::{Offsets, UnsafeColumn};
use crate::simd::{Float4, Lanes, Pack, Vector, Wide, own_frame};
use crate::solver::spatial::Spatial;

/// How many batches ahead a sweep prefetches.
const PREFETCH_BATCHES: usize = 4;

/// Eight contacts or joints that share no dynamic body, unless it is a hub. `C` holds the constraints' own numbers.
///
/// A kernel gets `&Batch<C>` and `&mut C` but never `&mut Batch<C>`, so it cannot change the batch's rows.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Batch<C> {
    /// The rows of the solver bodies on side A, and on side B.
    pub(super) rows: [Offsets; 2],
    inverse_mass: [Wide; 2],
    inverse_inertia: [Wide; 2],
    pub(super) constraints: C,
}

impl<C> Deref for Batch<C> {
    type Target = C;

    #[inline(always)]
    fn deref(&self) -> &C {
        &self.constraints
    }
}

impl<C> Batch<C> {
    /// The size of the fields that come before the constraints.
    pub const HEADER_SIZE: usize = size_of::<[Offsets; 2]>() + 2 * size_of::<[Wide; 2]>();

    /// Copies the inverse masses and inertias of a pack's bodies into its batches, and counts those bodies' constraints.
    ///
    /// # Safety
    ///
    /// A [`Binder`](super::Binder) must have bound the batches to `bodies`, and nothing may be writing those rows.
    #[inline(always)]
    pub unsafe fn load_responses<P: Pack>(batches: &mut [Self], bodies: &SharedBodies) -> ConstraintCounts<P> {
        let column = &bodies.response;
        // SAFETY: binding checked the rows' bounds, and the caller rules out writes.
        let [[mass_a, inertia_a, all_a, joints_a], [mass_b, inertia_b, all_b, joints_b]] = unsafe {
            [column.gather::<P>(|batch| &batches[batch].rows[0]), column.gather::<P>(|batch| &batches[batch].rows[1])]
        };
        Vector::new(mass_a, mass_b).write(batches, |batch| &mut batch.inverse_mass);
        Vector::new(inertia_a, inertia_b).write(batches, |batch| &mut batch.inverse_inertia);
        ConstraintCounts { all: [all_a, all_b], joints: [joints_a, joints_b] }
    }

    /// The rows of the solver bodies on both sides.
    #[cfg(debug_assertions)]
    pub fn body_rows(&self) -> impl Iterator<Item = usize> {
        self.rows.iter().flat_map(Offsets::rows).map(|row| row as usize)
    }
}

/// How many constraints the bodies on side A and on side B have.
#[derive(Clone, Copy)]
pub(crate) struct ConstraintCounts<P> {
    pub all: [P; 2],
    pub joints: [P; 2],
}

/// The inverse masses and inverse inertias of the bodies on side A and on side B.
#[derive(Clone, Copy)]
pub(crate) struct ResponseLanes<P> {
    pub inverse_mass: [P; 2],
    pub inverse_inertia: [P; 2],
}

impl<P: Pack> ResponseLanes<P> {
    #[inline(always)]
    pub fn of<C>(batches: &[Batch<C>]) -> Self {
        let mass = Vector::read(batches, |batch| &batch.inverse_mass);
        let inertia = Vector::read(batches, |batch| &batch.inverse_inertia);
        Self { inverse_mass: [mass.x, mass.y], inverse_inertia: [inertia.x, inertia.y] }
    }
}

/// Some batches, with the sole right to the velocities of their bodies. It dereferences to the batches, for reading.
///
/// The methods that take a [`Pack`] act on as many of the first batches as it has.
pub(crate) struct BoundBatches<'a, C> {
    batches: &'a mut [Batch<C>],
    velocity: UnsafeColumn<'a, Float4>,
    travel: UnsafeColumn<'a, Float4>,
    damping_factor: UnsafeColumn<'a, Float4>,
    /// The end of the task's own batches, or null if it does not prefetch. Those past it may be in another core's use.
    prefetch_end: *const Batch<C>,
}

impl<C> Deref for BoundBatches<'_, C> {
    type Target = [Batch<C>];

    #[inline(always)]
    fn deref(&self) -> &[Batch<C>] {
        self.batches
    }
}

impl<'a, C> BoundBatches<'a, C> {
    /// # Safety
    ///
    /// A [`Binder`](super::Binder) must have bound every batch to `bodies`. While the result is in use, nothing else
    /// may read or write the rows that the batches name.
    #[inline(always)]
    pub unsafe fn new(batches: &'a mut [Batch<C>], bodies: &SweptBodies<'a>) -> Self {
        let SweptBodies { velocity, travel, damping_factor, prefetches } = *bodies;
        let prefetch_end = if prefetches { batches.as_ptr_range().end } else { std::ptr::null() };
        Self { batches, velocity, travel, damping_factor, prefetch_end }
    }

    #[inline(always)]
    pub fn slice(&mut self, range: Range<usize>) -> BoundBatches<'_, C> {
        BoundBatches { batches: &mut self.batches[range], ..*self }
    }

    /// Prefetches the first `bytes` of the batches that will be solved shortly after these. A kernel reads a batch's
    /// fields out of order, which the processor's own prefetcher follows badly.
    #[inline(always)]
    pub fn prefetch_ahead<P: Pack>(&self, bytes: usize) {
        if self.batches.as_ptr().wrapping_add(PREFETCH_BATCHES + P::BATCHES) <= self.prefetch_end {
            for batch in PREFETCH_BATCHES..PREFETCH_BATCHES + P::BATCHES {
                let first = self.batches.as_ptr().wrapping_add(batch);
                for line in 0..bytes.div_ceil(align_of::<Batch<C>>()) {
                    P::Lanes::prefetch(first.wrapping_byte_add(line * align_of::<Batch<C>>()));
                }
            }
        }
    }

    #[inline(always)]
    pub fn first_mut(&mut self) -> &mut C {
        &mut self.batches[0].constraints
    }

    #[inline(always)]
    pub fn write<P: Pack>(&mut self, value: P, field: impl Fn(&mut C) -> &mut Wide) {
        value.write(self.batches, |batch| field(&mut batch.constraints));
    }

    #[inline(always)]
    pub fn write_vector<P: Pack>(&mut self, value: Vector<P>, field: impl Fn(&mut C) -> &mut [Wide; 2]) {
        value.write(self.batches, |batch| field(&mut batch.constraints));
    }

    /// The velocities of the bodies on side A and on side B.
    #[inline(always)]
    pub fn velocities<P: Pack>(&self) -> [Spatial<P>; 2] {
        // SAFETY: by the contract of `new`. A write through this view would need it exclusively.
        unsafe { [gather(&self.velocity, self.batches, 0), gather(&self.velocity, self.batches, 1)] }
    }

    /// How far the bodies on side A and on side B have moved in this step.
    #[inline(always)]
    pub fn travels<P: Pack>(&self) -> [Spatial<P>; 2] {
        // SAFETY: by the contract of `new`.
        unsafe { [gather(&self.travel, self.batches, 0), gather(&self.travel, self.batches, 1)] }
    }

    /// The damping factors of the bodies on side A and on side B.
    #[inline(always)]
    pub fn damping_factors<P: Pack>(&self) -> [Spatial<P>; 2] {
        // SAFETY: by the contract of `new`.
        unsafe { [gather(&self.damping_factor, self.batches, 0), gather(&self.damping_factor, self.batches, 1)] }
    }

    #[inline(always)]
    pub fn set_velocities<P: Pack>(&mut self, [a, b]: [Spatial<P>; 2]) {
        self.scatter(0, a);
        self.scatter(1, b);
    }

    /// [`Self::set_velocities`] for one batch whose lanes may name the same body. That body gets all their changes.
    #[inline(always)]
    pub fn accumulate_velocities<P: Pack>(&mut self, new: [Spatial<P>; 2]) {
        let old = self.velocities::<P>();
        for side in 0..2 {
            let (linear, angular) = (new[side].linear - old[side].linear, new[side].angular - old[side].angular);
            let changes = P::rows_of([linear.x, linear.y, angular, P::zero()], 0);
            for (row, change) in self.batches[0].rows[side].rows().into_iter().zip(changes) {
                // SAFETY: by the contract of `new`, only this view reaches the row.
                let velocity = unsafe { self.velocity.get_mut(row as usize) };
                velocity.iter_mut().zip(change).for_each(|(sum, term)| *sum += term);
            }
        }
    }

    #[inline(always)]
    fn scatter<P: Pack>(&mut self, side: usize, Spatial { linear: Vector { x, y }, angular }: Spatial<P>) {
        let columns = [x, y, angular, P::zero()];
        P::each_batch(
            #[inline(always)]
            // SAFETY: by the contract of `new`, the rows are in bounds and only this view reaches them.
            |batch| unsafe { self.velocity.scatter(&self.batches[batch].rows[side], P::rows_of(columns, batch)) },
        );
    }
}

/// Reads one side's rows of a column of [`SpatialRow`](crate::solver::spatial::SpatialRow)s.
///
/// # Safety
///
/// The batches must be bound to the solver bodies that `column` belongs to, and nothing may be writing their rows.
#[inline(always)]
pub(super) unsafe fn gather<P: Pack, C>(
    column: &UnsafeColumn<Float4>,
    batches: &[Batch<C>],
    side: usize,
) -> Spatial<P> {
    // SAFETY: binding checked the rows' bounds, and the caller rules out writes.
    let [x, y, angular, _] = own_frame!(P => unsafe { column.gather::<P>(|batch| &batches[batch].rows[side]) });
    Spatial { linear: Vector::new(x, y), angular }
}
