//! Takes one group through all its substeps. The same code serves one worker and a whole team.
//!
//! This file runs the parallel loops, and gives each task its slices and views. Its `unsafe` rests on three facts:
//!
//! - *Own batches.* A loop gives each task a range of batches that no other task has. By the contract of
//!   [`solve_group`], the constraints in those batches are then the task's own too, and likewise for members.
//! - *Bound.* The prepare loops bind every batch before any other loop reads it.
//! - *Own bodies.* In a [`by_colour`] loop, tasks that run at the same time have batches of one colour, which share no
//!   dynamic body. Each batch has its own rows for the bodies of infinite mass. Debug builds check this.
#![expect(unsafe_code, reason = "graph colouring keeps the tasks apart")]

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

#[cfg(debug_assertions)]
use super::access::Batch;
use super::access::{Binder, BindingContext, BoundBatches, JointedBodies, SharedBodies, SweptBodies, WorldColumns};
use super::bodies::{BODY_GRAIN, BodyLayout, SolverBodies, integrate_positions, integrate_velocities, save_warm_start};
use super::caps::Caps;
use super::constants::{BIASED, Constants, Pass, RELAX, SPRINGS, WARM_START};
use super::contact::{self, ArcTime, ContactBatch, ContactExtras, axis_locks};
use super::exact::System;
use super::exact_systems::CoupledSystems;
use super::joint::{self, JointBatch, JointExtras, JointNeeds, MainCoordinate};
use super::members;
#[cfg(debug_assertions)]
use super::spatial::SpatialRow;
use super::workspace::Workspace;
use crate::islands::{Batches, Group};
use crate::parallel::{Team, UnsafeColumn};
use crate::simd::{Backend, kernel, twin_kernel};

/// The fewest batches that are worth a task.
const BATCH_GRAIN: usize = 24;

/// Sets the velocity and travel of a group's members, and the forces of its constraints.
///
/// # Safety
///
/// - `group` must be from `world`'s plan, and name each of its members and constraints once.
/// - No other group that is being solved may name any of them.
/// - The constraints' dynamic bodies must be members, and those of one colour must all differ.
pub(super) unsafe fn solve_group(
    team: Team,
    backend: Backend,
    constants: &Constants,
    world: &WorldColumns,
    group: &Group,
    coupled: CoupledSystems,
    workspace: Workspace,
) {
    sweep2d_profiling::zone!("group");
    let layout = BodyLayout::of(group);
    assert!(workspace.bodies.len() >= SolverBodies::COLUMNS * layout.len);
    let mut solver = GroupSolver {
        team,
        backend,
        constants,
        world,
        group,
        coupled,
        layout,
        bodies: SolverBodies::new(workspace.bodies, layout.len),
        contacts: ContactColumns {
            batches: UnsafeColumn::new(workspace.contacts),
            extras: UnsafeColumn::new(workspace.contact_extras),
        },
        joints: JointColumns {
            batches: UnsafeColumn::new(workspace.joints),
            coordinates: workspace.main_coordinates.get_mut(..group.joints.count()).map(UnsafeColumn::new),
            extras: workspace.joint_extras.get_mut(..group.joints.count()).map(UnsafeColumn::new),
        },
        has_springs_pass: false,
        has_locks: false,
    };
    solver.load_members();
    solver.count_overflow_contacts();
    let next_copy = AtomicU32::new(layout.members as u32);
    let needs = solver.prepare_joints(&next_copy);
    solver.has_springs_pass = needs.springs_pass;
    if needs.damping {
        solver.damp_jointed_bodies();
    }
    let bounce_rounds = solver.prepare_contacts(&next_copy);
    #[cfg(debug_assertions)]
    solver.check_colours();
    for substep in 0..constants.params.settings.substeps {
        solver.substep(substep, bounce_rounds);
    }
    solver.store_constraints();
    solver.store_members();
}

/// One group while it is being solved.
struct GroupSolver<'a> {
    team: Team<'a>,
    backend: Backend,
    constants: &'a Constants<'a>,
    world: &'a WorldColumns<'a>,
    group: &'a Group,
    coupled: CoupledSystems<'a>,
    layout: BodyLayout,
    bodies: SolverBodies<'a>,
    contacts: ContactColumns<'a>,
    joints: JointColumns<'a>,
    has_springs_pass: bool,
    /// Whether a member is locked along an axis.
    has_locks: bool,
}

impl GroupSolver<'_> {
    fn load_members(&mut self) {
        let Self { team, backend, constants, world, group, .. } = *self;
        let rows = &world.plan.members[group.members.clone()];
        self.bodies.for_ranges(team, rows.len(), |range, bodies| {
            let rows_onward = &rows[range.start..];
            // SAFETY: the members in this range are the task's own.
            let members = unsafe { world.members(&rows[range]) };
            kernel!(backend, L => members::load::<L>(bodies, &members, rows_onward, world, constants.params));
        });
        self.has_locks = world.any_locks && axis_locks::mark(&mut self.bodies, rows, world.flags);
    }

    /// Adds the contacts that have no colour to their bodies' counts of constraints.
    fn count_overflow_contacts(&mut self) {
        let Self { world, group, .. } = *self;
        for &row in group.contacts.overflow().flat_map(|batch| group.contacts.rows(batch)) {
            for body in world.contact_headers[row as usize].dynamic_bodies().into_iter().flatten() {
                self.bodies.response[world.plan.local[body as usize] as usize].constraint_count += 1.0;
            }
        }
    }

    fn prepare_joints(&mut self, next_copy: &AtomicU32) -> JointNeeds {
        let Self { team, backend, constants, world, group, layout, .. } = *self;
        let bodies = SharedBodies::new(&mut self.bodies);
        let velocity_caps = Caps::of_velocity(constants.params);
        let context = BindingContext { world, bodies, layout, next_copy, velocity_caps };
        let (damping, springs_pass) = (AtomicBool::new(false), AtomicBool::new(false));
        in_any_order(team, &group.joints, |range| {
            // SAFETY: own batches.
            let (batches, coordinates, extras) = unsafe { self.joints.part(range.clone()) };
            // SAFETY: own batches.
            let forces = unsafe { world.joint_forces(&group.joints, range) };
            let found = kernel!(backend, L => {
                // SAFETY: the context is this group's, and the tasks of this loop only bind their own batches.
                let mut binder = unsafe { Binder::new(&context, &forces, batches) };
                let found = joint::prepare::<L>(&mut binder, coordinates, extras, &forces, world, constants);
                binder.finish();
                found
            });
            if found.damping {
                damping.store(true, Relaxed);
            }
            if found.springs_pass {
                springs_pass.store(true, Relaxed);
            }
        });
        JointNeeds { damping: damping.into_inner(), springs_pass: springs_pass.into_inner() }
    }

    /// Damps the bodies that need it, and then gives the joint batches their bodies' new inertias.
    fn damp_jointed_bodies(&mut self) {
        let Self { team, backend, constants, world, group, .. } = *self;
        let bodies = SharedBodies::new(&mut self.bodies);
        by_colour(team, &group.joints, |range| {
            // SAFETY: own batches.
            let (batches, ..) = unsafe { self.joints.part(range.clone()) };
            // SAFETY: own batches.
            let forces = unsafe { world.joint_forces(&group.joints, range) };
            // SAFETY: own bodies.
            let jointed = unsafe { JointedBodies::new(world, &bodies, &forces) };
            kernel!(backend, L => joint::damp_light_bodies::<L>(jointed, batches, &forces, world.colours, constants));
        });
        in_any_order(team, &group.joints, |range| {
            // SAFETY: own batches.
            let (batches, ..) = unsafe { self.joints.part(range) };
            kernel!(backend, L => for batch in batches {
                // SAFETY: the batch is bound, and this loop writes no body.
                unsafe { batch.load_responses::<L>(&bodies) };
            });
        });
    }

    /// Returns how many rounds of bounces a substep can need.
    fn prepare_contacts(&mut self, next_copy: &AtomicU32) -> u32 {
        let Self { team, backend, constants, world, group, layout, .. } = *self;
        let bodies = SharedBodies::new(&mut self.bodies);
        let velocity_caps = Caps::of_velocity(constants.params);
        let context = BindingContext { world, bodies, layout, next_copy, velocity_caps };
        let bounce_rounds = AtomicU32::new(0);
        in_any_order(team, &group.contacts, |range| {
            // SAFETY: own batches.
            let (batches, extras) = unsafe { self.contacts.part(range.clone()) };
            // SAFETY: own batches.
            let manifolds = unsafe { world.manifolds(&group.contacts, range) };
            let rounds = kernel!(backend, L => {
                // SAFETY: the context is this group's, and the tasks of this loop only bind their own batches.
                let mut binder = unsafe { Binder::new(&context, &manifolds, batches) };
                let rounds = contact::prepare::<L>(&mut binder, extras, &manifolds, world.contact_headers, constants, self.has_locks);
                binder.finish();
                rounds
            });
            if rounds > bounce_rounds.load(Relaxed) {
                bounce_rounds.fetch_max(rounds, Relaxed);
            }
        });
        bounce_rounds.into_inner()
    }

    fn substep(&mut self, substep: u32, bounce_rounds: u32) {
        let time = ArcTime::of_substep(self.constants, substep);
        let Self { team, backend, coupled, layout: BodyLayout { moving, .. }, .. } = *self;
        if bounce_rounds > 0 || !coupled.is_empty() {
            save_warm_start(team, backend, &mut self.bodies, moving);
            self.bounce(bounce_rounds, time);
            coupled.run(team, self.bodies.velocity, System::bounce);
            integrate_velocities::<true>(team, backend, &mut self.bodies, moving);
        } else {
            integrate_velocities::<false>(team, backend, &mut self.bodies, moving);
        }
        if substep == 0 {
            self.sweep::<WARM_START>(time);
        }
        if self.has_springs_pass {
            self.sweep::<SPRINGS>(time);
        }
        // The exact systems come first, so that the sweep has the last word on what the ground holds up.
        coupled.run(team, self.bodies.velocity, System::solve_biased);
        self.sweep::<BIASED>(time);
        integrate_positions(team, backend, &mut self.bodies, moving, self.constants.h);
        coupled.run(team, self.bodies.velocity, System::move_and_relax);
        self.sweep::<RELAX>(time);
    }

    /// Sweeps the bouncy contacts until nothing bounces, and at most `rounds` times.
    fn bounce(&mut self, rounds: u32, time: ArcTime) {
        let Self { team, backend, constants, group, has_locks, .. } = *self;
        let bodies = SweptBodies::new(&mut self.bodies, group, backend);
        for round in 0..rounds {
            let any_bounced = AtomicBool::new(false);
            by_colour(team, &group.contacts, |range| {
                // SAFETY: own batches.
                let (batches, extras) = unsafe { self.contacts.part(range) };
                // SAFETY: bound, and own bodies.
                let batches = unsafe { BoundBatches::new(batches, &bodies) };
                if kernel!(backend, L => contact::bounce::<L>(batches, extras, constants, time, round == 0, has_locks))
                {
                    any_bounced.store(true, Relaxed);
                }
            });
            if !any_bounced.into_inner() {
                break;
            }
        }
    }

    fn sweep<const PASS: Pass>(&mut self, time: ArcTime) {
        let Self { team, backend, constants, group, has_locks, .. } = *self;
        let bodies = SweptBodies::new(&mut self.bodies, group, backend);
        let joint_locks = |range| {
            // SAFETY: own batches, which are bound, and own bodies.
            let mut batch = unsafe { BoundBatches::new(self.joints.part(range).0, &bodies) };
            kernel!(backend, L => axis_locks::solve::<L, _>(&mut batch));
        };
        // The views are made inside the kernels, which keeps the fixed cost of a pass low in a tiny world.
        by_colour_with_locks(team, &group.joints, has_locks.then_some(joint_locks), |range| {
            twin_kernel!(backend, L => {
                // SAFETY: own batches.
                let (batches, coordinates, extras) = unsafe { self.joints.part(range) };
                // SAFETY: bound, and own bodies.
                let batches = unsafe { BoundBatches::new(batches, &bodies) };
                joint::sweep::<L, PASS>(batches, coordinates, extras, constants);
            });
        });
        if PASS == SPRINGS {
            return;
        }
        let contact_locks = |range| {
            // SAFETY: own batches, which are bound, and own bodies.
            let mut batch = unsafe { BoundBatches::new(self.contacts.part(range).0, &bodies) };
            kernel!(backend, L => axis_locks::solve::<L, _>(&mut batch));
        };
        by_colour_with_locks(team, &group.contacts, has_locks.then_some(contact_locks), |range| {
            twin_kernel!(backend, L => {
                // SAFETY: own batches.
                let (batches, extras) = unsafe { self.contacts.part(range) };
                // SAFETY: bound, and own bodies.
                let batches = unsafe { BoundBatches::new(batches, &bodies) };
                contact::sweep::<L, PASS>(batches, extras, constants, time);
            });
        });
    }

    fn store_constraints(&mut self) {
        let Self { team, backend, constants, world, group, .. } = *self;
        in_any_order(team, &group.joints, |range| {
            // SAFETY: own batches.
            let (batches, coordinates, extras) = unsafe { self.joints.part(range.clone()) };
            // SAFETY: own batches.
            let forces = unsafe { world.joint_forces(&group.joints, range) };
            kernel!(backend, L => joint::store::<L>(forces, batches, coordinates, extras, constants));
        });
        in_any_order(team, &group.contacts, |range| {
            // SAFETY: own batches.
            let (batches, extras) = unsafe { self.contacts.part(range.clone()) };
            // SAFETY: own batches.
            let manifolds = unsafe { world.manifolds(&group.contacts, range) };
            kernel!(backend, L => contact::store::<L>(manifolds, batches, extras, constants.inverse_h));
        });
    }

    fn store_members(&mut self) {
        let Self { team, backend, constants, world, group, .. } = *self;
        let rows = &world.plan.members[group.members.clone()];
        team.ranges(0..rows.len(), BODY_GRAIN, |range| {
            let velocities = &self.bodies.velocity[range.clone()];
            let travels = &self.bodies.travel[range.clone()];
            // SAFETY: the members in this range are the task's own.
            let mut members = unsafe { world.members(&rows[range]) };
            kernel!(backend, L => members::store::<L>(&mut members, velocities, travels, constants.params));
        });
    }

    #[cfg(debug_assertions)]
    fn check_colours(&mut self) {
        // SAFETY: no loop is running.
        let (contacts, _) = unsafe { self.contacts.part(0..self.group.contacts.count()) };
        // SAFETY: no loop is running.
        let (joints, ..) = unsafe { self.joints.part(0..self.group.joints.count()) };
        let moving = &mut self.bodies.unconstrained[..self.layout.moving];
        check_colours(&self.group.contacts, contacts, moving);
        check_colours(&self.group.joints, joints, moving);
    }
}

/// Panics if a colour names one of the `moving` bodies twice. Bodies are marked in their padding, which is otherwise
/// zero, so that a debug build allocates no more than a release build.
#[cfg(debug_assertions)]
fn check_colours<C>(plan: &Batches, batches: &[Batch<C>], moving: &mut [SpatialRow]) {
    let count = moving.len();
    for colour in plan.colours() {
        let rows = || batches[colour.clone()].iter().flat_map(|batch| batch.body_rows()).filter(|&row| row < count);
        for row in rows() {
            assert_eq!(moving[row].padding, 0.0, "a colour names a body twice");
            moving[row].padding = 1.0;
        }
        for row in rows() {
            moving[row].padding = 0.0;
        }
    }
}

/// Runs `work` on disjoint ranges that cover all batches, with no barrier between colours. Each batch goes to the
/// worker that sweeps it, and so stays in that worker's cache.
#[inline(always)]
fn in_any_order(team: Team, batches: &Batches, work: impl Fn(Range<usize>) + Sync) {
    if team.workers() == 1 || batches.count() < BATCH_GRAIN {
        return Team::SOLO.ranges(0..batches.count(), BATCH_GRAIN, work);
    }
    team.across(|| batches.colours().chain([batches.overflow()]), BATCH_GRAIN, work);
}

/// Runs `work` on disjoint ranges that cover all batches, and finishes each colour before the next begins.
#[inline(always)]
fn by_colour(team: Team, batches: &Batches, work: impl Fn(Range<usize>) + Sync) {
    if team.workers() == 1 {
        return team.ranges(0..batches.count(), BATCH_GRAIN, work);
    }
    let colours = batches.colours().map(|colour| (team, colour));
    for (team, range) in colours.chain([(Team::SOLO, batches.overflow())]) {
        team.ranges(range, BATCH_GRAIN, &work);
    }
}

/// Like [`by_colour`]. If there are locks, the batches are taken one at a time, and each is then given to `solve_locks`.
#[inline(always)]
fn by_colour_with_locks(
    team: Team,
    batches: &Batches,
    solve_locks: Option<impl Fn(Range<usize>) + Sync>,
    work: impl Fn(Range<usize>) + Sync,
) {
    by_colour(team, batches, |range| {
        let Some(solve_locks) = &solve_locks else { return work(range) };
        for batch in range {
            work(batch..batch + 1);
            solve_locks(batch..batch + 1);
        }
    });
}

/// The columns that have a row for each contact batch.
struct ContactColumns<'a> {
    batches: UnsafeColumn<'a, ContactBatch>,
    extras: UnsafeColumn<'a, ContactExtras>,
}

impl<'a> ContactColumns<'a> {
    /// # Safety
    ///
    /// Nothing else may read or write these rows while the slices are in use.
    #[inline(always)]
    unsafe fn part(&self, range: Range<usize>) -> (&'a mut [ContactBatch], &'a mut [ContactExtras]) {
        // SAFETY: the caller rules out any other access.
        unsafe { (self.batches.slice_mut(range.clone()), self.extras.slice_mut(range)) }
    }
}

/// The columns that have a row for each joint batch. One that no joint uses may be missing.
struct JointColumns<'a> {
    batches: UnsafeColumn<'a, JointBatch>,
    coordinates: Option<UnsafeColumn<'a, MainCoordinate>>,
    extras: Option<UnsafeColumn<'a, JointExtras>>,
}

impl<'a> JointColumns<'a> {
    /// The slice of a missing column is empty.
    ///
    /// # Safety
    ///
    /// Nothing else may read or write these rows while the slices are in use.
    #[inline(always)]
    unsafe fn part(
        &self,
        range: Range<usize>,
    ) -> (&'a mut [JointBatch], &'a mut [MainCoordinate], &'a mut [JointExtras]) {
        // SAFETY: the caller rules out any other access.
        unsafe {
            let coordinates = self.coordinates.map(|column| column.slice_mut(range.clone()));
            let extras = self.extras.map(|column| column.slice_mut(range.clone()));
            (self.batches.slice_mut(range), coordinates.unwrap_or_default(), extras.unwrap_or_default())
        }
    }
}
