//! Binds each batch to its solver bodies. See [`BodyLayout`] for the rows that it chooses from.
#![expect(unsafe_code, reason = "tasks write disjoint rows")]

use std::hint::select_unpredictable;
use std::ops::{BitOrAssign, Deref};
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::batch::{Batch, ConstraintCounts, gather};
use super::shared_bodies::SharedBodies;
use super::world::{ConstraintRows, WorldColumns};
use crate::parallel::{Offsets, UnsafeColumn};
use crate::simd::{Float4, Lanes, Pack, Vector, WIDTH, Wide};
use crate::solver::bodies::{BodyLayout, SolverBodies, SolverBody};
use crate::solver::caps::Caps;
use crate::solver::spatial::Spatial;
use crate::storage::{BodyFlags, ContactFlags, ContactHeader, JointFlags, JointForces, JointHeader, NONE};

/// What all tasks share while they bind a group's batches.
pub(crate) struct BindingContext<'a> {
    pub world: &'a WorldColumns<'a>,
    pub bodies: SharedBodies<'a>,
    pub layout: BodyLayout,
    /// The next free row for a copy of a kinematic body.
    pub next_copy: &'a AtomicU32,
    pub velocity_caps: Caps,
}

/// Binds one task's batches. `T` is a manifold for contacts and [`JointForces`] for joints.
pub(crate) struct Binder<'a, C, T> {
    context: &'a BindingContext<'a>,
    rows: &'a ConstraintRows<'a, T>,
    batches: &'a mut [Batch<C>],
}

/// Batches that have just been bound, and whose constraints are yet to be filled in. It dereferences to them, for reading.
///
/// The methods that take a [`Pack`] act on as many of the first batches as it has.
pub(crate) struct NewBatches<'a, C> {
    batches: &'a mut [Batch<C>],
    bodies: &'a SharedBodies<'a>,
}

impl<'a, C, T> Binder<'a, C, T> {
    /// # Safety
    ///
    /// `context` must describe the group that `rows` is from, with the next copy at or after the members' rows. While
    /// the binder is in use, only binders with that context and with other batches may reach the solver bodies.
    #[inline(always)]
    pub unsafe fn new(
        context: &'a BindingContext<'a>,
        rows: &'a ConstraintRows<'a, T>,
        batches: &'a mut [Batch<C>],
    ) -> Self {
        Self { context, rows, batches }
    }

    /// Gives each side of these constraints that is a moving kinematic body a copy of that body.
    #[inline(never)]
    fn copy_kinematic_sides<'b, H: Header + 'b>(
        BindingContext { world, bodies, layout, next_copy, velocity_caps }: &BindingContext,
        headers: impl Iterator<Item = &'b H>,
        sides: &mut [[u32; WIDTH]; 2],
    ) {
        for (lane, header) in headers.enumerate().filter(|(_, header)| H::any_infinite_mass(header.flags())) {
            for (side, body) in sides.iter_mut().zip(header.bodies()) {
                if body == NONE || world.flags[body as usize].contains(BodyFlags::DYNAMIC) {
                    continue;
                }
                let velocity = velocity_caps.apply(world.kinematic_velocity(body as usize).into()).value;
                side[lane] = next_copy.fetch_add(1, Relaxed);
                assert!((side[lane] as usize) < layout.moving);
                // SAFETY: the counter gives out each row once, and this one is neither a member nor a dummy.
                unsafe { bodies.only(side[lane]) }.set(0, SolverBody::kinematic(velocity));
            }
        }
    }

    /// Binds all the batches, given the column of their constraints' headers. Calls `note` with each batch, its first
    /// header, and the union of its flags.
    ///
    /// This is a loop of its own since it is a chain of loads that wait for each other. In a short loop, the processor
    /// overlaps the chains of several batches.
    #[inline(always)]
    pub fn bind<L: Lanes, H: Header>(self, headers: &[H], note: impl Fn(&mut C, &H, H::Flags)) -> NewBatches<'a, C> {
        let BindingContext { world, layout, bodies, .. } = self.context;
        let local = world.plan.local.as_slice();
        for (index, batch) in self.batches.iter_mut().enumerate() {
            self.rows.prefetch_upcoming_in::<L, _>(index, headers);
            let (rows, dummy) =
                (self.rows.rows(index), (H::first_dummy(layout) + self.rows.index_in_group(index)) as u32);
            // A spare lane has the dummy on both sides, so its constraint does nothing.
            let (mut sides, mut flags) = ([[dummy; WIDTH]; 2], H::Flags::default());
            for (lane, &row) in rows.iter().enumerate().take(WIDTH) {
                let header = &headers[row as usize];
                flags |= header.flags();
                for (side, body) in sides.iter_mut().zip(header.bodies()) {
                    // A fixed body has no row. Which bodies are fixed is unpredictable, so this takes no branch.
                    let member = local.as_ptr().wrapping_add(body as usize);
                    // SAFETY: the pointer into `local` is chosen only if it is in bounds.
                    side[lane] =
                        unsafe { *select_unpredictable((body as usize) < local.len(), member, &raw const dummy) };
                }
            }
            if H::may_be_kinematic(flags) {
                Self::copy_kinematic_sides(self.context, rows.iter().map(|&row| &headers[row as usize]), &mut sides);
            }
            if rows.len() < WIDTH || H::any_infinite_mass(flags) {
                // SAFETY: each batch has a dummy of its own, and is bound once.
                unsafe { bodies.only(dummy) }.set(0, SolverBody::DUMMY);
            }
            batch.rows = [Offsets::new(&sides[0], layout.len as u32), Offsets::new(&sides[1], layout.len as u32)];
            note(&mut batch.constraints, &headers[rows[0] as usize], flags);
        }
        NewBatches { batches: self.batches, bodies }
    }
}

/// What binding reads of a contact or a joint.
pub(crate) trait Header {
    type Flags: Copy + Default + BitOrAssign;

    /// The row of the dummy of a group's first batch.
    fn first_dummy(layout: &BodyLayout) -> usize;
    /// The bodies' rows in the world, or [`NONE`] for a fixed body.
    fn bodies(&self) -> [u32; 2];
    fn flags(&self) -> Self::Flags;
    fn any_infinite_mass(flags: Self::Flags) -> bool;
    /// False only if neither side is a moving kinematic body.
    fn may_be_kinematic(flags: Self::Flags) -> bool;
}

macro_rules! header {
    ($header:ty, $flags:ident, $first_dummy:ident, $kinematic:ident) => {
        impl Header for $header {
            type Flags = $flags;

            #[inline(always)]
            fn first_dummy(layout: &BodyLayout) -> usize {
                layout.$first_dummy
            }

            #[inline(always)]
            fn bodies(&self) -> [u32; 2] {
                self.bodies
            }

            #[inline(always)]
            fn flags(&self) -> $flags {
                self.flags
            }

            #[inline(always)]
            fn any_infinite_mass(flags: $flags) -> bool {
                flags.intersects($flags::INFINITE_MASS_A | $flags::INFINITE_MASS_B)
            }

            #[inline(always)]
            fn may_be_kinematic(flags: $flags) -> bool {
                flags.contains($flags::$kinematic)
            }
        }
    };
}
header!(ContactHeader, ContactFlags, moving, KINEMATIC);
header!(JointHeader, JointFlags, first_joint_dummy, KEEPS_AWAKE);

impl<C> Deref for NewBatches<'_, C> {
    type Target = [Batch<C>];

    #[inline(always)]
    fn deref(&self) -> &[Batch<C>] {
        self.batches
    }
}

impl<C> NewBatches<'_, C> {
    /// The batches of the pack that starts at `first`.
    #[inline(always)]
    pub fn pack<P: Pack>(&mut self, first: usize) -> NewBatches<'_, C> {
        NewBatches { batches: &mut self.batches[first..][..P::BATCHES], bodies: self.bodies }
    }

    #[inline(always)]
    pub fn constraints_mut(&mut self, batch: usize) -> &mut C {
        &mut self.batches[batch].constraints
    }

    #[inline(always)]
    pub fn write<P: Pack>(&mut self, value: P, field: impl Fn(&mut C) -> &mut Wide) {
        value.write(self.batches, |batch| field(&mut batch.constraints));
    }

    #[inline(always)]
    pub fn write_vector<P: Pack>(&mut self, value: Vector<P>, field: impl Fn(&mut C) -> &mut [Wide; 2]) {
        value.write(self.batches, |batch| field(&mut batch.constraints));
    }

    /// See [`Batch::load_responses`].
    #[inline(always)]
    pub fn load_responses<P: Pack>(&mut self) -> ConstraintCounts<P> {
        // SAFETY: the batches are bound to these bodies. Other binders write only their own dummies and copies.
        unsafe { Batch::load_responses(self.batches, self.bodies) }
    }

    /// The velocities of the bodies on side A and on side B when the step began.
    #[inline(always)]
    pub fn velocities<P: Pack>(&self) -> [Spatial<P>; 2] {
        self.both_sides(&self.bodies.velocity)
    }

    /// The damping factors of the bodies on side A and on side B.
    #[inline(always)]
    pub fn damping_factors<P: Pack>(&self) -> [Spatial<P>; 2] {
        self.both_sides(&self.bodies.damping_factor)
    }

    /// What gravity and forces add in a substep to the velocities of the bodies on side A and on side B.
    #[inline(always)]
    pub fn velocity_increments<P: Pack>(&self) -> [Spatial<P>; 2] {
        self.both_sides(&self.bodies.velocity_increment)
    }

    #[inline(always)]
    fn both_sides<P: Pack>(&self, column: &UnsafeColumn<Float4>) -> [Spatial<P>; 2] {
        // SAFETY: the batches are bound to the column's bodies. Other binders write only their own dummies and copies.
        unsafe { [gather(column, self.batches, 0), gather(column, self.batches, 1)] }
    }
}

/// The sole right to the dynamic solver bodies of one task's joints.
pub(crate) struct JointedBodies<'a> {
    world: &'a WorldColumns<'a>,
    bodies: &'a SharedBodies<'a>,
    joints: &'a ConstraintRows<'a, JointForces>,
}

impl<'a> JointedBodies<'a> {
    /// # Safety
    ///
    /// `bodies` must belong to the group that `joints` is from. While the result is in use, nothing else may read or
    /// write the solver bodies of these joints.
    #[inline(always)]
    pub unsafe fn new(
        world: &'a WorldColumns<'a>,
        bodies: &'a SharedBodies<'a>,
        joints: &'a ConstraintRows<'a, JointForces>,
    ) -> Self {
        Self { world, bodies, joints }
    }

    /// The body on one side of one joint, if it is dynamic: its row in the world, and its solver body as row 0.
    #[inline(always)]
    pub fn get_mut(&mut self, index: usize, lane: usize, side: usize) -> Option<(usize, SolverBodies<'_>)> {
        let joint = self.joints.rows(index)[lane] as usize;
        let body = self.world.joint_headers[joint].dynamic_bodies()[side]? as usize;
        // SAFETY: by the contract of `new`, only this view reaches the body, and the result borrows the view.
        Some((body, unsafe { self.bodies.only(self.world.plan.local[body]) }))
    }
}
