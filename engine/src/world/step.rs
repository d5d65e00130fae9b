//! One step, stage by stage.

use std::sync::Arc;

use sweep2d_profiling::{frame, plot, zone};

use super::collide::Survey;
use super::state::State;
use super::stats::{Stats, Stopwatch};
use crate::broadphase::{Broadphase, ReboundPairs};
use crate::continuous::{Continuous, ContinuousInput};
use crate::definition::{Hooks, StepParams};
use crate::islands::{Plan, SleepPass};
use crate::narrowphase::{ContactFilter, Narrowphase, Seams};
use crate::parallel::{Crew, Team, threads, with_team};
use crate::sensors::{Buoyancy, SensorPass};
use crate::simd::Path;
use crate::solver::{Advanced, Solver};
use crate::storage::CompactionScratch;

/// Awake bodies, contacts and joints that are worth a thread.
const WORK_PER_THREAD: usize = 400;

/// The memory that the stages keep from step to step. None of it is state.
#[derive(Default)]
pub(super) struct Scratch {
    pub rebound_pairs: ReboundPairs,
    pub broadphase: Broadphase,
    pub narrowphase: Narrowphase,
    pub seams: Seams,
    pub surveys: Vec<Survey>,
    pub plan: Plan,
    pub solver: Solver,
    pub continuous: Continuous,
    pub advanced: Vec<Advanced>,
    pub sleep_pass: SleepPass,
    crew: Option<Arc<Crew>>,
    pub rare: Option<Box<Rare>>,
}

/// The memory for what many worlds never do. It is made on first use, so that a small world stays small.
#[derive(Default)]
pub(super) struct Rare {
    pub compaction: CompactionScratch,
    /// The shapes that are crowded in this step.
    pub crowded: Vec<u32>,
    pub rules: ContactFilter,
    pub buoyancy: Buoyancy,
    pub watch: SensorPass,
}

impl Scratch {
    pub fn rare(&mut self) -> &mut Rare {
        self.rare.get_or_insert_default()
    }
}

/// What the stages of one step share.
pub(super) struct Step<'a> {
    pub team: Team<'a>,
    pub path: Path,
    pub params: &'a StepParams,
    pub scratch: &'a mut Scratch,
    pub hooks: &'a mut dyn Hooks,
}

/// Runs a stage in a profiler zone, and keeps its time.
macro_rules! stage {
    ($watch:ident, $time:expr, $name:literal, $body:expr) => {{
        {
            zone!($name);
            $body;
        }
        $time = $watch.lap();
    }};
}

impl State {
    /// Moves the world on by `dt` seconds.
    pub(super) fn step(
        &mut self,
        dt: f64,
        path: Path,
        scratch: &mut Scratch,
        hooks: &mut dyn Hooks,
        mut watch: Stopwatch,
    ) -> Stats {
        let (awake, params, mut stats) = (&self.awake, &StepParams::new(&self.settings, dt), Stats::default());
        let work = awake.bodies.len() - awake.bodies.dead + awake.contacts.len() + awake.joints.len();
        // A small world does not so much as start the thread pool.
        let workers = if work < 2 * WORK_PER_THREAD { 1 } else { threads().min(work / WORK_PER_THREAD) };
        let mut crew = scratch.crew.take();
        with_team(&mut crew, workers, &mut |team| {
            stats = self.stages(&mut Step { team, path, params, scratch, hooks }, &mut watch);
        });
        scratch.crew = crew;
        plot!("awake bodies", stats.awake_bodies);
        plot!("pairs", stats.pairs);
        plot!("contacts", stats.contacts);
        plot!("islands", stats.islands);
        frame!("sweep2d");
        stats
    }

    fn stages(&mut self, step: &mut Step, watch: &mut Stopwatch) -> Stats {
        zone!("step");
        let mut stats = Stats { threads: step.team.workers(), ..Stats::default() };
        stage!(watch, stats.edits, "edits", self.settle_edits(step));
        stage!(watch, stats.broadphase, "broadphase", self.find_pairs(step));
        stage!(watch, stats.narrowphase, "narrowphase", self.find_contacts(step));
        stage!(watch, stats.graph, "islands", self.build_islands(step, &mut stats));
        stage!(watch, stats.solver, "solver", self.solve(step));
        stage!(watch, stats.continuous, "continuous", self.stop_fast_bodies(step));
        stage!(watch, stats.finish, "finish", self.finish(step));
        (stats.barriers, stats.shared) = step.team.take_tally();
        stats
    }

    pub(super) fn settle_edits(&mut self, step: &mut Step) {
        self.events.clear();
        self.settle(step.params, &mut step.scratch.rebound_pairs);
        if self.awake.is_sparse() {
            self.awake.compact(&mut self.registry, &mut step.scratch.rare().compaction);
        }
    }

    fn build_islands(&mut self, step: &mut Step, stats: &mut Stats) {
        self.link_contacts(step);
        step.scratch.plan.update(step.team, &mut self.awake, &self.registry);
        let awake = &self.awake;
        stats.shared_islands = step.scratch.plan.groups().iter().filter(|group| group.shared).count();
        (stats.awake_bodies, stats.islands) = (awake.bodies.len() - awake.bodies.dead, step.scratch.plan.islands);
        (stats.pairs, stats.contacts, stats.joints) =
            (awake.pairs.len() + awake.contacts.len(), awake.contacts.len(), awake.joints.len());
    }

    fn solve(&mut self, step: &mut Step) {
        self.float_bodies(step);
        let Scratch { solver, plan, .. } = step.scratch;
        self.tempering_forces(step.params, |state| {
            solver.solve(step.team, step.path, step.params, plan, &mut state.awake, &state.registry);
        });
        self.report_contacts(step);
    }

    fn stop_fast_bodies(&mut self, step: &mut Step) {
        if self.settings.continuous {
            let obstacles = ContinuousInput { registry: &self.registry, resting: &self.resting, params: step.params };
            step.scratch.continuous.stop_fast_bodies(step.team, obstacles, &mut self.awake, step.hooks);
        }
    }

    fn finish(&mut self, step: &mut Step) {
        let drowsy = self.advance(step);
        self.sense(step);
        self.break_joints();
        self.sleep(step, drowsy);
        self.release_crowds(step);
        self.events.sort();
        self.steps += 1;
    }
}
