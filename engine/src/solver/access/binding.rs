//! Binds each batch to its solver bodies. See [`BodyLayout`] for the rows that it chooses from.
#![expect(unsafe_code, reason = "tasks write disjoint rows")]

use std::ops::Deref;
use std::slice::from_ref;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::batch::{Batch, gather};
use super::shared_bodies::SharedBodies;
use super::world::{ConstraintRows, WorldColumns};
use crate::parallel::{Offsets, pick};
use crate::simd::{Lanes, WIDTH, each};
use crate::solver::bodies::{BodyLayout, SolverBodies, SolverBody};
use crate::solver::caps::Caps;
use crate::solver::spatial::Spatial;
use crate::storage::{ContactFlags, ContactHeader, JointFlags, JointForces, JointHeader, Manifold, NONE};

/// What all tasks share while they bind a group's batches.
pub(crate) struct BindingContext<'a> {
    pub world: &'a WorldColumns<'a>,
    pub bodies: SharedBodies<'a>,
    pub layout: BodyLayout,
    /// The next free row for a copy of a kinematic body.
    pub next_copy: &'a AtomicU32,
    pub velocity_caps: Caps,
}

/// Binds one task's batches, in order. `T` is [`Manifold`] for contacts and [`JointForces`] for joints.
pub(crate) struct Binder<'a, C, T> {
    context: &'a BindingContext<'a>,
    rows: &'a ConstraintRows<'a, T>,
    batches: &'a mut [Batch<C>],
    /// How many batches have been bound.
    bound: usize,
}

/// A batch that has just been bound, and whose constraints are yet to be filled in.
pub(crate) struct NewBatch<'a, C> {
    batch: &'a mut Batch<C>,
    bodies: &'a SharedBodies<'a>,
}

/// What binding a contact batch looked up. Spare lanes repeat the last contact.
pub(crate) struct BoundContacts<'a> {
    pub headers: [&'a ContactHeader; WIDTH],
    pub manifolds: [&'a Manifold; WIDTH],
    /// The union of the contacts' flags.
    pub flags: ContactFlags,
}

/// The same for a joint batch.
pub(crate) struct BoundJoints<'a> {
    pub headers: [&'a JointHeader; WIDTH],
    pub flags: JointFlags,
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
        Self { context, rows, batches, bound: 0 }
    }

    /// Panics unless every batch has been bound. An unbound batch may still name the rows of another group.
    #[inline(always)]
    pub fn finish(self) {
        assert!(self.bound == self.batches.len());
    }

    /// Sets up the dummy body of the batch that is being bound.
    #[inline(always)]
    fn reset_dummy(&self, dummy: u32) {
        // SAFETY: each batch has a dummy of its own, and is bound once.
        unsafe { self.context.bodies.only(dummy) }.set(0, SolverBody::DUMMY);
    }

    /// The solver body for one side of a constraint, whose body is in the world's row `body`.
    #[inline(always)]
    fn solver_row(&self, body: u32, infinite_mass: bool, dummy: u32) -> u32 {
        match (infinite_mass, body) {
            (false, _) => self.context.world.plan.local[body as usize],
            (true, NONE) => dummy,
            (true, _) => Self::copy_kinematic(self.context, body),
        }
    }

    #[inline(never)]
    fn copy_kinematic(context: &BindingContext, body: u32) -> u32 {
        let velocity = context.velocity_caps.apply(context.world.kinematic_velocity(body as usize).into()).value;
        let copy = context.next_copy.fetch_add(1, Relaxed);
        assert!((copy as usize) < context.layout.moving);
        // SAFETY: the counter gives out each row once, and this one is neither a member nor a dummy.
        unsafe { context.bodies.only(copy) }.set(0, SolverBody::kinematic(velocity));
        copy
    }

    /// Binds the next batch. `body(lane, side)` gives a body's row in the world, and whether its mass is infinite.
    #[inline(always)]
    fn bind<L: Lanes>(
        &mut self,
        dummy: u32,
        any_infinite_mass: [bool; 2],
        body: impl Fn(usize, usize) -> (u32, bool),
    ) -> NewBatch<'_, C> {
        let BindingContext { world, bodies, layout, .. } = self.context;
        let count = self.rows.rows(self.bound).len();
        if count < WIDTH || any_infinite_mass != [false; 2] {
            self.reset_dummy(dummy);
        }
        // A spare lane has the dummy on both sides, so its constraint does nothing.
        let mut solver_rows = [[dummy; WIDTH]; 2];
        for (side, rows) in solver_rows.iter_mut().enumerate() {
            if count == WIDTH && !any_infinite_mass[side] {
                let members = pick(&world.plan.local, &each(|lane| body(lane, side).0));
                *rows = each(|lane| *members[lane]);
                continue;
            }
            for (lane, row) in rows[..count].iter_mut().enumerate() {
                let (body, infinite_mass) = body(lane, side);
                *row = self.solver_row(body, infinite_mass, dummy);
            }
        }
        let [a, b] = &solver_rows;
        let batch = &mut self.batches[self.bound];
        self.bound += 1;
        batch.rows = [Offsets::new(a, layout.len as u32), Offsets::new(b, layout.len as u32)];
        // SAFETY: the batch is now bound. Other binders write only their own dummies and copies.
        unsafe { batch.load_responses::<L>(bodies) };
        NewBatch { batch, bodies }
    }
}

impl<'a, C> Binder<'a, C, Manifold> {
    /// Binds the next batch. Panics if there is none.
    #[inline(always)]
    pub fn next_contacts<L: Lanes>(&mut self) -> (NewBatch<'_, C>, BoundContacts<'a>) {
        let world = self.context.world;
        let dummy = (self.context.layout.moving + self.rows.index_in_group(self.bound)) as u32;
        let (manifolds, rows) = self.rows.lanes_and_rows(self.bound);
        let headers = pick(world.contact_headers, &rows);
        let flags = headers.iter().fold(ContactFlags::empty(), |flags, header| flags | header.flags);
        let infinite_mass = [ContactFlags::INFINITE_MASS_A, ContactFlags::INFINITE_MASS_B];
        let batch = self.bind::<L>(
            dummy,
            [flags.contains(infinite_mass[0]), flags.contains(infinite_mass[1])],
            #[inline(always)]
            |lane, side| (headers[lane].bodies[side], headers[lane].flags.contains(infinite_mass[side])),
        );
        (batch, BoundContacts { headers, manifolds, flags })
    }
}

impl<'a, C> Binder<'a, C, JointForces> {
    /// Binds the next batch. Panics if there is none.
    #[inline(always)]
    pub fn next_joints<L: Lanes>(&mut self) -> (NewBatch<'_, C>, BoundJoints<'a>) {
        let dummy = (self.context.layout.first_joint_dummy + self.rows.index_in_group(self.bound)) as u32;
        let headers = pick(self.context.world.joint_headers, &self.rows.lane_rows(self.bound));
        let flags = headers.iter().fold(JointFlags::empty(), |flags, header| flags | header.flags);
        let infinite_mass = [JointFlags::INFINITE_MASS_A, JointFlags::INFINITE_MASS_B];
        let batch = self.bind::<L>(
            dummy,
            [flags.contains(infinite_mass[0]), flags.contains(infinite_mass[1])],
            #[inline(always)]
            |lane, side| (headers[lane].bodies[side], headers[lane].flags.contains(infinite_mass[side])),
        );
        (batch, BoundJoints { headers, flags })
    }
}

impl<C> Deref for NewBatch<'_, C> {
    type Target = Batch<C>;

    #[inline(always)]
    fn deref(&self) -> &Batch<C> {
        self.batch
    }
}

/// How many constraints the bodies on side A and on side B of a batch have.
pub(crate) struct ConstraintCounts<L> {
    pub all: [L; 2],
    pub joints: [L; 2],
}

impl<C> NewBatch<'_, C> {
    #[inline(always)]
    pub fn constraints_mut(&mut self) -> &mut C {
        &mut self.batch.constraints
    }

    #[inline(always)]
    pub fn constraint_counts<L: Lanes>(&self) -> ConstraintCounts<L> {
        let (column, [a, b]) = (&self.bodies.response, &self.batch.rows);
        // SAFETY: the batch is bound to these bodies. Other binders write only their own dummies and copies.
        let [[_, _, all_a, joints_a], [_, _, all_b, joints_b]] = unsafe { [column.gather::<L>(a), column.gather(b)] };
        ConstraintCounts { all: [all_a, all_b], joints: [joints_a, joints_b] }
    }

    /// The velocities of the bodies on side A and on side B when the step began.
    #[inline(always)]
    pub fn velocities<L: Lanes>(&self) -> [Spatial<L>; 2] {
        let column = &self.bodies.velocity;
        // SAFETY: the batch is bound to these bodies. Other binders write only their own dummies and copies.
        unsafe { [gather(column, from_ref(self.batch), 0), gather(column, from_ref(self.batch), 1)] }
    }

    /// The damping factors of the bodies on side A and on side B.
    #[inline(always)]
    pub fn damping_factors<L: Lanes>(&self) -> [Spatial<L>; 2] {
        let column = &self.bodies.damping_factor;
        // SAFETY: the batch is bound to these bodies. Other binders write only their own dummies and copies.
        unsafe { [gather(column, from_ref(self.batch), 0), gather(column, from_ref(self.batch), 1)] }
    }

    /// What gravity and forces add in a substep to the velocities of the bodies on side A and on side B.
    #[inline(always)]
    pub fn velocity_increments<L: Lanes>(&self) -> [Spatial<L>; 2] {
        let column = &self.bodies.velocity_increment;
        // SAFETY: the batch is bound to these bodies. Other binders write only their own dummies and copies.
        unsafe { [gather(column, from_ref(self.batch), 0), gather(column, from_ref(self.batch), 1)] }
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
