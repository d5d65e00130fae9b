//! A group's solver bodies, in the form that all tasks of a loop over batches hold at once.
#![expect(unsafe_code, reason = "tasks write disjoint rows")]

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};

use crate::islands::Group;
use crate::parallel::UnsafeColumn;
use crate::simd::{Backend, Float4};
use crate::solver::bodies::SolverBodies;
use crate::solver::spatial::SpatialRow;

/// How many batches, of a kilobyte each, stay in a core's second-level cache beside their bodies.
const CACHED_BATCHES: usize = 400;

/// The columns of [`SolverBodies`] that a sweep uses.
pub(crate) struct SweptBodies<'a> {
    pub(super) velocity: UnsafeColumn<'a, Float4>,
    pub(super) travel: UnsafeColumn<'a, Float4>,
    pub(super) damping_factor: UnsafeColumn<'a, Float4>,
    /// Whether a sweep prefetches the group's batches, which are then too many to stay in a core's own cache.
    pub(super) prefetches: bool,
}

impl<'a> SweptBodies<'a> {
    #[inline(always)]
    pub fn new(bodies: &SharedBodies<'a>, group: &Group, backend: Backend) -> Self {
        Self {
            velocity: bodies.velocity,
            travel: bodies.travel,
            damping_factor: bodies.damping_factor,
            prefetches: group.contacts.count() + group.joints.count() > CACHED_BATCHES && backend.prefetches_batches(),
        }
    }
}

/// All the columns of [`SolverBodies`].
pub(crate) struct SharedBodies<'a> {
    pub(super) velocity: UnsafeColumn<'a, Float4>,
    unconstrained: UnsafeColumn<'a, Float4>,
    travel: UnsafeColumn<'a, Float4>,
    pub(super) velocity_increment: UnsafeColumn<'a, Float4>,
    pub(super) damping_factor: UnsafeColumn<'a, Float4>,
    pub(super) response: UnsafeColumn<'a, Float4>,
}

impl<'a> SharedBodies<'a> {
    #[inline(always)]
    pub fn new(bodies: &'a mut SolverBodies) -> Self {
        Self {
            velocity: UnsafeColumn::new(cast_slice_mut(bodies.velocity)),
            unconstrained: UnsafeColumn::new(cast_slice_mut(bodies.unconstrained)),
            travel: UnsafeColumn::new(cast_slice_mut(bodies.travel)),
            velocity_increment: UnsafeColumn::new(cast_slice_mut(bodies.velocity_increment)),
            damping_factor: UnsafeColumn::new(cast_slice_mut(bodies.damping_factor)),
            response: UnsafeColumn::new(cast_slice_mut(bodies.response)),
        }
    }

    /// One body, as columns of length one. Panics if the row is out of bounds.
    ///
    /// # Safety
    ///
    /// Nothing else may read or write the row while the result is in use.
    #[inline(always)]
    pub(super) unsafe fn only(&self, row: u32) -> SolverBodies<'a> {
        // SAFETY: the contract is the same.
        unsafe { self.rows(row as usize..row as usize + 1) }
    }

    pub fn len(&self) -> usize {
        self.velocity.len()
    }

    /// # Safety
    ///
    /// Nothing may write a velocity while the result is in use.
    pub unsafe fn velocities(&self) -> &'a [SpatialRow] {
        // SAFETY: the caller rules out writes.
        cast_slice(unsafe { self.velocity.all() })
    }

    /// Some bodies. Panics if a row is out of bounds.
    ///
    /// # Safety
    ///
    /// Nothing else may read or write the rows while the result is in use.
    #[inline(always)]
    pub unsafe fn rows(&self, rows: Range<usize>) -> SolverBodies<'a> {
        // SAFETY: the caller rules out any other access to the rows.
        unsafe {
            SolverBodies {
                velocity: cast_slice_mut(self.velocity.slice_mut(rows.clone())),
                unconstrained: cast_slice_mut(self.unconstrained.slice_mut(rows.clone())),
                travel: cast_slice_mut(self.travel.slice_mut(rows.clone())),
                velocity_increment: cast_slice_mut(self.velocity_increment.slice_mut(rows.clone())),
                damping_factor: cast_slice_mut(self.damping_factor.slice_mut(rows.clone())),
                response: cast_slice_mut(self.response.slice_mut(rows)),
            }
        }
    }
}
