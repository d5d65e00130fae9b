//! Takes one group through all its substeps. The same code serves a lone task and a whole crew.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use super::bench::{Bench, row_counts};
use super::bodies::Rows;
use super::contacts::{ContactBatch, ContactExtras};
use super::drive::Drive;
use super::joints::JointBatch;
use super::slide::Slide;
use super::{BIASED, Constants, Pass, RELAX, WARM, bounce, contacts, joints, taut, touch};
use crate::islands::{Batches, Group, Plan};
use crate::math::{Pose, Rotation, Vec2};
use crate::parallel::{Shared, Team};
use crate::simd::{Path, kernel};
use crate::storage::{
    Awake, BodyFlags, ContactHeader, JointForces, JointHeader, JointParameters, Load, Manifold, Registry, Response,
    Travel, Velocity,
};

/// Batches, and bodies, that are worth a task.
const BATCH_GRAIN: usize = 24;
const BODY_GRAIN: usize = 256;

/// The columns that the solver reads and writes. Each group has rows of its own, and only reads kinematic bodies.
pub(super) struct Columns<'a> {
    pub plan: &'a Plan,
    pub registry: &'a Registry,
    pub pose: &'a [Pose],
    pub rotation: &'a [Rotation],
    pub center: &'a [Vec2],
    pub flags: &'a [BodyFlags],
    pub colours: &'a [[u32; 2]],
    pub response: &'a [Response],
    pub load: &'a [Load],
    pub velocity: Shared<'a, Velocity>,
    pub travel: Shared<'a, Travel>,
    pub headers: &'a [ContactHeader],
    pub manifolds: Shared<'a, Manifold>,
    pub joint_headers: &'a [JointHeader],
    pub joint_parameters: &'a [JointParameters],
    pub joint_forces: Shared<'a, JointForces>,
}

impl<'a> Columns<'a> {
    pub fn new(Awake { bodies, contacts, joints, .. }: &'a mut Awake, plan: &'a Plan, registry: &'a Registry) -> Self {
        Self {
            plan,
            registry,
            pose: &bodies.pose,
            rotation: &bodies.rotation,
            center: &bodies.local_center,
            flags: &bodies.flags,
            colours: &bodies.colours,
            response: &bodies.response,
            load: &bodies.load,
            velocity: Shared::new(&mut bodies.velocity),
            travel: Shared::new(&mut bodies.travel),
            headers: &contacts.header,
            manifolds: Shared::new(&mut contacts.manifold),
            joint_headers: &joints.header,
            joint_parameters: &joints.parameters,
            joint_forces: Shared::new(&mut joints.forces),
        }
    }
}

impl Bench<'_> {
    pub fn solve(self, team: Team, path: Path, constants: &Constants, group: &Group, columns: &Columns) {
        sweep2d_profiling::zone!("group");
        let (members, (moving, all)) = (&columns.plan.members[group.members.clone()], row_counts(group));
        let job = Job {
            team,
            path,
            constants,
            columns,
            group,
            rows: Rows::new(self.rows, all),
            next_copy: AtomicU32::new(members.len() as u32),
            first_still: moving,
            contacts: Shared::new(self.contacts),
            extras: Shared::new(self.extras),
            joints: Shared::new(self.joints),
            drives: Shared::new(self.drives),
            slides: Shared::new(self.slides),
        };
        team.ranges(0..members.len(), BODY_GRAIN, |range| kernel!(path, L => job.load_bodies::<L>(members, range)));
        let (bounce_rounds, any_taut) = (AtomicU32::new(0), AtomicBool::new(false));
        job.all_batches(&group.joints, |spans| {
            if kernel!(path, L => joints::prepare::<L>(&job, spans)) {
                any_taut.store(true, Relaxed);
            }
        });
        if any_taut.into_inner() {
            job.by_colour(&group.joints, |spans| kernel!(path, L => taut::steady::<L>(&job, spans)));
            job.all_batches(&group.joints, |spans| kernel!(path, L => taut::reweigh::<L>(&job, spans)));
        }
        job.all_batches(&group.contacts, |spans| {
            let rounds = kernel!(path, L => contacts::prepare::<L>(&job, spans));
            if rounds > bounce_rounds.load(Relaxed) {
                bounce_rounds.fetch_max(rounds, Relaxed);
            }
        });
        #[cfg(debug_assertions)]
        job.check_colours();
        job.substeps(moving, bounce_rounds.into_inner());
        job.all_batches(&group.joints, |spans| kernel!(path, L => joints::store::<L>(&job, spans)));
        job.all_batches(&group.contacts, |spans| kernel!(path, L => contacts::store::<L>(&job, spans)));
        team.ranges(0..members.len(), BODY_GRAIN, |range| kernel!(path, _L => job.store_bodies(members, range)));
    }
}

/// One group while it is being solved.
pub(super) struct Job<'a> {
    team: Team<'a>,
    path: Path,
    pub constants: &'a Constants<'a>,
    pub columns: &'a Columns<'a>,
    pub group: &'a Group,
    pub rows: Rows<'a>,
    /// The next free row for a copy of a kinematic body.
    pub next_copy: AtomicU32,
    /// The still row of the first contact batch. Those of the joint batches follow the contacts'.
    pub first_still: usize,
    pub contacts: Shared<'a, ContactBatch>,
    pub extras: Shared<'a, ContactExtras>,
    pub joints: Shared<'a, JointBatch>,
    pub drives: Shared<'a, Drive>,
    pub slides: Shared<'a, Slide>,
}

impl Job<'_> {
    fn substeps(&self, moving: usize, bounce_rounds: u32) {
        let Self { team, path, ref rows, .. } = *self;
        for substep in 0..self.constants.params.settings.substeps {
            if bounce_rounds > 0 {
                team.ranges(0..moving, BODY_GRAIN, |range| kernel!(path, _L => rows.take_carry(range)));
                self.bounce(bounce_rounds);
                team.ranges(0..moving, BODY_GRAIN, |range| kernel!(path, _L => rows.accelerate::<true>(range)));
            } else {
                team.ranges(0..moving, BODY_GRAIN, |range| kernel!(path, _L => rows.accelerate::<false>(range)));
            }
            if substep == 0 {
                self.sweep::<WARM>();
            }
            self.sweep::<BIASED>();
            team.ranges(0..moving, BODY_GRAIN, |range| kernel!(path, _L => rows.travel(range, self.constants.h)));
            self.sweep::<RELAX>();
        }
    }

    fn bounce(&self, rounds: u32) {
        for round in 0..rounds {
            let any = AtomicBool::new(false);
            self.by_colour(&self.group.contacts, |spans| {
                if kernel!(self.path, L => bounce::sweep::<L>(self, spans, round == 0)) {
                    any.store(true, Relaxed);
                }
            });
            if !any.into_inner() {
                break;
            }
        }
    }

    fn sweep<const PASS: Pass>(&self) {
        self.by_colour(&self.group.joints, |spans| kernel!(self.path, L => joints::sweep::<L, PASS>(self, spans)));
        self.by_colour(&self.group.contacts, |spans| kernel!(self.path, L => touch::sweep::<L, PASS>(self, spans)));
    }

    /// Runs `job` over all batches in any order, each on the worker that sweeps it.
    #[inline(always)]
    fn all_batches(&self, batches: &Batches, job: impl Fn(Range<usize>) + Sync) {
        if self.team.workers() == 1 || batches.spans.len() < BATCH_GRAIN {
            return Team::SOLO.ranges(0..batches.spans.len(), BATCH_GRAIN, job);
        }
        self.team.across(|| batches.stages().map(|stage| stage.0), BATCH_GRAIN, job);
    }

    /// Runs `job` over all batches, finishing each colour before the next.
    #[inline(always)]
    fn by_colour(&self, batches: &Batches, job: impl Fn(Range<usize>) + Sync) {
        if self.team.workers() == 1 {
            return self.team.ranges(0..batches.spans.len(), BATCH_GRAIN, job);
        }
        for (spans, shareable) in batches.stages() {
            (if shareable { self.team } else { Team::SOLO }).ranges(spans, BATCH_GRAIN, &job);
        }
    }

    /// Checks what `Shared` relies on: no two batches of a colour name one row.
    #[cfg(debug_assertions)]
    fn check_colours(&self) {
        let contacts = (
            &self.group.contacts,
            &(|span| self.contacts.read(span).sides.rows) as &dyn Fn(usize) -> [crate::parallel::Offsets; 2],
        );
        let joints = (
            &self.group.joints,
            &(|span| self.joints.read(span).sides.rows) as &dyn Fn(usize) -> [crate::parallel::Offsets; 2],
        );
        // The last number of a `before` row is otherwise unused, and zero.
        let mark = |row: u32| &mut self.rows.before.row(row as usize)[3];
        for (batches, bodies) in [contacts, joints] {
            for (spans, _) in batches.stages().filter(|stage| stage.1) {
                let rows = || spans.clone().flat_map(|span| bodies(span).into_iter().flat_map(|side| side.rows()));
                for row in rows().filter(|&row| (row as usize) < self.first_still) {
                    assert_eq!(std::mem::replace(mark(row), 1.0), 0.0, "a colour names a body twice");
                }
                rows().for_each(|row| *mark(row) = 0.0);
            }
        }
    }
}
