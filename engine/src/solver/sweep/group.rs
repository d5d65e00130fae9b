//! Takes one group through all its substeps. The same code serves one worker and a whole team.
//!
//! This file runs the parallel loops, and gives each task its slices and views. Its `unsafe` rests on three facts:
//!
//! - *Own batches.* A loop gives each task a range of batches that no other task has. By the contract of
//!   [`solve_group`], the constraints in those batches are then the task's own too, and likewise for members.
//! - *Bound.* The prepare loops bind every batch before any other loop reads it.
//! - *Own bodies.* In a [`by_colour`] loop and in a phase, tasks that run at the same time have batches of one colour, which share no
//!   dynamic body. Each batch has its own rows for the bodies of infinite mass. Debug builds check this.
#![expect(unsafe_code, reason = "graph colouring keeps the tasks apart")]

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use super::passes::{BATCH_GRAIN, Phase, Schedule};
use super::substeps::{ContactColumns, JointColumns, Substeps};
use super::workspace::Workspace;
use crate::islands::{Batches, Group};
use crate::parallel::{Team, UnsafeColumn};
use crate::simd::{Backend, kernel, wide_kernel};
use crate::solver::access::{Batch, Binder, BindingContext, JointedBodies, SharedBodies, SweptBodies, WorldColumns};
use crate::solver::bodies::{BODY_GRAIN, BodyLayout, SolverBodies};
use crate::solver::caps::Caps;
use crate::solver::constants::Constants;
use crate::solver::contact::{self, PrepareInput, axis_locks};
use crate::solver::exact_systems::CoupledSystems;
use crate::solver::joint::{self, JointNeeds};
use crate::solver::members;
#[cfg(debug_assertions)]
use crate::solver::spatial::SpatialRow;

/// Sets the velocity and travel of a group's members, and the forces of its constraints.
///
/// # Safety
///
/// - `group` must be from `world`'s plan, and name each of its members and constraints once.
/// - No other group that is being solved may name any of them.
/// - The constraints' dynamic bodies must be members, and those of one colour must all differ.
pub(crate) unsafe fn solve_group(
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
        has_locks: false,
    };
    solver.load_members();
    solver.count_overflow_contacts();
    let next_copy = AtomicU32::new(layout.members as u32);
    let needs = solver.prepare_joints(&next_copy);
    if needs.damping {
        solver.damp_jointed_bodies();
    }
    let bounce_rounds = solver.prepare_contacts(&next_copy);
    #[cfg(debug_assertions)]
    solver.check_colours();
    let (joints, contacts, has_springs_pass) = (&group.joints, &group.contacts, needs.springs_pass);
    let (moving_bodies, exact_systems) = (layout.moving, coupled.len());
    let schedule = Schedule { moving_bodies, joints, contacts, exact_systems, bounce_rounds, has_springs_pass };
    solver.take_substeps(schedule, workspace.phases);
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
            // SAFETY: the context is this group's, and the tasks of this loop only bind their own batches.
            let binder = unsafe { Binder::new(&context, &forces, batches) };
            let found =
                wide_kernel!(backend, L => joint::prepare::<L>(binder, coordinates, extras, &forces, world, constants));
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
            kernel!(backend, L => for batch in batches.chunks_mut(1) {
                // SAFETY: the batch is bound, and this loop writes no body.
                unsafe { Batch::load_responses::<L>(batch, &bodies) };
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
            // SAFETY: the context is this group's, and the tasks of this loop only bind their own batches.
            let binder = unsafe { Binder::new(&context, &manifolds, batches) };
            let input = PrepareInput {
                manifolds: &manifolds,
                headers: world.contact_headers,
                constants,
                has_locks: self.has_locks,
            };
            let rounds = wide_kernel!(backend, L => contact::prepare::<L>(binder, extras, input));
            if rounds > bounce_rounds.load(Relaxed) {
                bounce_rounds.fetch_max(rounds, Relaxed);
            }
        });
        bounce_rounds.into_inner()
    }

    fn take_substeps(&mut self, schedule: Schedule, phases: &mut Vec<Phase>) {
        let Self { team, backend, constants, group, coupled, contacts, joints, has_locks, .. } = *self;
        let bodies = SharedBodies::new(&mut self.bodies);
        let (swept, bounced_rounds) = (SweptBodies::new(&bodies, group, backend), AtomicU32::new(0));
        let substeps =
            Substeps { backend, constants, coupled, bodies, swept, contacts, joints, has_locks, bounced_rounds };
        let count = constants.params.settings.substeps;
        if team.workers() == 1 {
            return (0..count).for_each(|substep| {
                // SAFETY: the batches are bound, and one job runs at a time.
                schedule.jobs(substep, |job, items| unsafe { substeps.run(substep, job, 0..items) })
            });
        }
        schedule.list_phases(count, phases);
        let phases = phases.as_slice();
        team.phases(phases.len(), |phase, part| {
            let Phase { substep, job, ref items, grain } = phases[phase];
            // SAFETY: the batches are bound. The parts of a phase are disjoint, and if there are several they are of one
            // colour.
            let run = |items| unsafe { substeps.run(substep, job, items) };
            match grain {
                Some(grain) => run(team.part(items, grain, part)),
                None if part == 0 => team.alone(|| run(items.clone())),
                None => {}
            }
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
    let work = |range: Range<usize>| {
        if !range.is_empty() {
            work(range);
        }
    };
    if team.parts(batches.count(), 2 * BATCH_GRAIN) == 1 {
        return work(0..batches.count());
    }
    team.run(team.workers(), |part, _| {
        batches.colours().chain([batches.overflow()]).for_each(|range| work(team.part(&range, BATCH_GRAIN, part)));
    });
}

/// Runs `work` on disjoint ranges that cover all batches, and finishes each colour before the next begins.
#[inline(always)]
fn by_colour(team: Team, batches: &Batches, work: impl Fn(Range<usize>) + Sync) {
    if team.workers() == 1 {
        return work(0..batches.count());
    }
    batches.colours().for_each(|colour| team.ranges(colour, BATCH_GRAIN, &work));
    work(batches.overflow());
}
