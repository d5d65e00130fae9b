//! The world's columns, which all groups read and write at the same time.
#![expect(unsafe_code, reason = "groups write disjoint rows")]

use std::ops::Range;

use crate::islands::{Batches, Plan};
use crate::math::{Pose, Rotation, Vec2};
use crate::parallel::{UnsafeColumn, pick};
use crate::simd::{Lanes, Pack, PerLane, WIDTH, each};
use crate::solver::spatial::Spatial;
use crate::storage::{
    Awake, BodyFlags, ContactHeader, JointForces, JointHeader, JointParameters, Load, Manifold, Registry, Response,
    Travel, Velocity,
};

/// The most contacts or joints, and the most bodies, whose rows stay in a core's second-level cache through a step. They
/// need no prefetching.
const CACHED_CONSTRAINTS: usize = 4096;
const CACHED_BODIES: usize = 8192;

/// All that the solver reads and writes. The public columns are only read, and the others are reached through views.
pub(crate) struct WorldColumns<'a> {
    pub plan: &'a Plan,
    /// By [`JointHeader::world`].
    pub registries: &'a [&'a Registry],
    pub pose: &'a [Pose],
    pub rotation: &'a [Rotation],
    pub local_center: &'a [Vec2],
    pub colours: &'a [[u32; 2]],
    pub slot: &'a [u32],
    pub response: &'a [Response],
    pub load: &'a [Load],
    pub contact_headers: &'a [ContactHeader],
    pub joint_headers: &'a [JointHeader],
    pub joint_parameters: &'a [JointParameters],
    pub flags: &'a [BodyFlags],
    /// Whether any body has a locked axis.
    pub any_locks: bool,
    velocity: UnsafeColumn<'a, Velocity>,
    travel: UnsafeColumn<'a, Travel>,
    manifolds: UnsafeColumn<'a, Manifold>,
    joint_forces: UnsafeColumn<'a, JointForces>,
}

impl<'a> WorldColumns<'a> {
    pub fn new(awake: &'a mut Awake, plan: &'a Plan, registries: &'a [&'a Registry]) -> Self {
        let Awake { bodies, contacts, joints, .. } = awake;
        Self {
            any_locks: bodies.any_has(BodyFlags::LOCKS),
            plan,
            registries,
            pose: &bodies.pose,
            rotation: &bodies.rotation,
            local_center: &bodies.local_center,
            colours: &bodies.colours,
            slot: &bodies.slot,
            response: &bodies.response,
            load: &bodies.load,
            contact_headers: &contacts.header,
            joint_headers: &joints.header,
            joint_parameters: &joints.parameters,
            flags: &bodies.flags,
            velocity: UnsafeColumn::new(&mut bodies.velocity),
            travel: UnsafeColumn::new(&mut bodies.travel),
            manifolds: UnsafeColumn::new(&mut contacts.manifold),
            joint_forces: UnsafeColumn::new(&mut joints.forces),
        }
    }

    #[inline(always)]
    pub fn prefetch_bodies<L: Lanes>(&self, rows: &[u32]) {
        for &row in if self.response.len() > CACHED_BODIES { rows } else { &[] } {
            L::prefetch(self.response.as_ptr().wrapping_add(row as usize));
            L::prefetch(self.load.as_ptr().wrapping_add(row as usize));
            L::prefetch(self.velocity.address(row));
            L::prefetch(self.travel.address(row));
        }
    }

    /// Any group may read this, since none writes the velocity of a body that is not dynamic. Panics for one that is.
    #[inline(always)]
    pub(super) fn kinematic_velocity(&self, row: usize) -> Velocity {
        assert!(!self.flags[row].contains(BodyFlags::DYNAMIC));
        // SAFETY: the only write to the column is in `Members::set`, which skips this row.
        unsafe { *self.velocity.get(row) }
    }

    /// A view of these bodies.
    ///
    /// # Safety
    ///
    /// No body may be in two views at the same time.
    #[inline(always)]
    pub unsafe fn members(&'a self, rows: &'a [u32]) -> Members<'a> {
        Members { world: self, rows }
    }

    /// A view of the manifolds of some of a group's contact batches.
    ///
    /// # Safety
    ///
    /// No contact may be in two views at the same time.
    #[inline(always)]
    pub unsafe fn manifolds(&self, batches: &'a Batches, indices: Range<usize>) -> ConstraintRows<'a, Manifold> {
        ConstraintRows { batches, first: indices.start, count: indices.len(), column: self.manifolds }
    }

    /// A view of the forces of some of a group's joint batches.
    ///
    /// # Safety
    ///
    /// No joint may be in two views at the same time.
    #[inline(always)]
    pub unsafe fn joint_forces(&self, batches: &'a Batches, indices: Range<usize>) -> ConstraintRows<'a, JointForces> {
        ConstraintRows { batches, first: indices.start, count: indices.len(), column: self.joint_forces }
    }
}

/// Some bodies of a group, with the sole right to write their velocities and travels. An `index` is into its rows.
pub(crate) struct Members<'a> {
    world: &'a WorldColumns<'a>,
    rows: &'a [u32],
}

impl<'a> Members<'a> {
    #[inline(always)]
    pub fn rows(&self) -> &'a [u32] {
        self.rows
    }

    #[inline(always)]
    pub fn velocity(&self, index: usize) -> Velocity {
        // SAFETY: only this view writes the row, and it would need to be borrowed exclusively.
        unsafe { *self.world.velocity.get(self.rows[index] as usize) }
    }

    /// The velocities of the eight members from `first` on. Panics if there are fewer.
    #[inline(always)]
    pub fn velocities<L: Lanes>(&self, first: usize) -> Spatial<L> {
        let rows = self.rows[first..].first_chunk().expect("a whole batch");
        // SAFETY: as in `velocity`.
        let velocities = unsafe { self.world.velocity.pick(rows) };
        Spatial::transposed(&each(|lane| (*velocities[lane]).into()))
    }

    /// The velocity of a kinematic body is left as it is, since other groups may be reading it.
    #[inline(always)]
    pub fn set(&mut self, index: usize, velocity: Velocity, travel: Travel) {
        let row = self.rows[index] as usize;
        // SAFETY: only this view reaches the body's travel.
        unsafe { *self.world.travel.get_mut(row) = travel };
        if self.world.flags[row].contains(BodyFlags::DYNAMIC) {
            // SAFETY: only this view reaches the velocity of a dynamic body.
            unsafe { *self.world.velocity.get_mut(row) = velocity };
        }
    }
}

/// The constraints of one task's batches, with the sole right to their rows of the column that outlasts the step:
/// the manifolds of contacts, or the forces of joints.
///
/// An `index` counts from the task's first batch. A method panics if the task has no such batch.
pub(crate) struct ConstraintRows<'a, T> {
    batches: &'a Batches,
    /// The index in the group of the task's first batch.
    first: usize,
    count: usize,
    column: UnsafeColumn<'a, T>,
}

impl<'a, T> ConstraintRows<'a, T> {
    #[inline(always)]
    pub(super) fn index_in_group(&self, index: usize) -> usize {
        assert!(index < self.count);
        self.first + index
    }

    /// The rows of a batch's constraints: from one to eight.
    #[inline(always)]
    pub fn rows(&self, index: usize) -> &'a [u32] {
        self.batches.rows(self.index_in_group(index))
    }

    /// A row for each lane. Spare lanes repeat the last constraint.
    #[inline(always)]
    pub fn lane_rows(&self, index: usize) -> [u32; WIDTH] {
        let rows = self.rows(index);
        match rows.first_chunk() {
            Some(&full) => full,
            None => each(|lane| rows[lane.min(rows.len() - 1)]),
        }
    }

    /// See [`Batches::continues_colour`].
    #[inline(always)]
    pub fn continues_colour(&self, index: usize) -> bool {
        self.batches.continues_colour(self.index_in_group(index))
    }

    /// See [`Batches::shares_hub`].
    #[inline(always)]
    pub fn shares_hub(&self, index: usize) -> bool {
        self.batches.shares_hub(self.index_in_group(index))
    }

    /// Prefetches the column's rows for a later batch.
    #[inline(always)]
    pub fn prefetch_upcoming<L: Lanes>(&self, index: usize) {
        self.prefetch_upcoming_from::<L, T>(index, self.column.address(0));
    }

    /// The same for another column of the constraints.
    #[inline(always)]
    pub fn prefetch_upcoming_in<L: Lanes, U>(&self, index: usize, column: &[U]) {
        self.prefetch_upcoming_from::<L, U>(index, column.as_ptr());
    }

    #[inline(always)]
    fn prefetch_upcoming_from<L: Lanes, U>(&self, index: usize, first: *const U) {
        if self.column.len() > CACHED_CONSTRAINTS
            && let Some(rows) = self.batches.upcoming(self.index_in_group(index))
        {
            for &row in rows {
                L::prefetch(first.wrapping_add(row as usize));
            }
        }
    }

    /// The column's item for each lane. Spare lanes repeat the last constraint.
    #[inline(always)]
    pub fn lanes(&self, index: usize) -> [&T; WIDTH] {
        // SAFETY: only this view reaches these rows, and it cannot write while it is borrowed.
        unsafe { self.column.pick(&self.lane_rows(index)) }
    }

    /// [`Self::lanes`] for the pack that starts with this batch.
    #[inline(always)]
    pub fn pack<P: Pack>(&self, first: usize) -> PerLane<&T> {
        P::per_lane(
            #[inline(always)]
            |batch| self.lanes(first + batch),
        )
    }

    /// The same from another column of the constraints.
    #[inline(always)]
    pub fn pack_in<'b, P: Pack, U>(&self, first: usize, column: &'b [U]) -> PerLane<&'b U> {
        P::per_lane(
            #[inline(always)]
            |batch| pick(column, &self.lane_rows(first + batch)),
        )
    }

    /// Calls `write(lane, item)` for each constraint of a batch.
    #[inline(always)]
    pub fn write(&mut self, index: usize, write: impl Fn(usize, &mut T)) {
        for (lane, &row) in self.rows(index).iter().enumerate().take(WIDTH) {
            // SAFETY: only this view reaches the row, and the reference ends with the call.
            write(lane, unsafe { self.column.get_mut(row as usize) });
        }
    }
}
