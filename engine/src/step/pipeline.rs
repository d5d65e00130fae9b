//! One step, stage by stage.

use std::time::{Duration, Instant};

use sweep2d_profiling::{frame, plot, zone};

use super::context::{Hardware, Scratch, Step};
use super::stats::{Stats, Stopwatch};
use crate::definition::{Hooks, StepParams};
use crate::parallel::{Sharing, cores, threads, with_team};
use crate::state::State;
use crate::storage::BodyFlags;

/// A step uses one thread for each this many awake bodies, contacts and joints.
const WORK_PER_THREAD: usize = 400;

/// A constraint of the exact solver counts as this many more.
const EXACT_WORK: usize = 10;

/// Moves a world on by `dt` seconds, which is no more than its own step.
pub(super) fn step(
    state: &mut State,
    scratch: &mut Scratch,
    dt: f64,
    Hardware { backend, max_threads, sharing }: Hardware,
    hooks: &mut dyn Hooks,
    mut stopwatch: Stopwatch,
) -> Stats {
    let params = &StepParams::new(&state.settings, dt);
    let work = state.awake.bodies.live_count() + state.awake.contacts.len() + state.awake.joints.len();
    let work = work + EXACT_WORK * scratch.plan.exact_constraints();
    let wanted = max_threads.min(work / WORK_PER_THREAD);
    // Asking for the number of threads would start the pool, which a small world does not need.
    let mut worker_count = if wanted < 2 { 1 } else { threads().min(wanted) };
    let choice_start = (worker_count > 1 && sharing == Sharing::Auto).then(Instant::now);
    if choice_start.is_some() {
        worker_count = if scratch.sharing.shares() { worker_count.min(cores()) } else { 1 };
    }
    let (mut stats, mut stalled) = (Stats::default(), Duration::ZERO);
    let mut workers = scratch.workers.take();
    with_team(&mut workers, worker_count, &mut |team| {
        stats = Step { state, scratch, params, team, backend, hooks }.run(&mut stopwatch);
        let of_team = team.take_stats();
        (stats.barriers, stats.shared, stalled) = (of_team.barriers, of_team.shared, of_team.stalled);
    });
    scratch.workers = workers;
    if let Some(start) = choice_start {
        scratch.sharing.record(work, start.elapsed(), stalled);
    }
    plot!("awake bodies", stats.awake_bodies);
    plot!("pairs", stats.pairs);
    plot!("contacts", stats.contacts);
    plot!("islands", stats.islands);
    plot!("exact bodies", stats.exact_bodies);
    frame!("sweep2d");
    stats
}

impl Step<'_> {
    fn run(&mut self, stopwatch: &mut Stopwatch) -> Stats {
        /// Runs a stage in a profiler zone, and gives the time that it took.
        macro_rules! timed {
            ($name:literal, $stage:expr) => {{
                {
                    zone!($name);
                    $stage;
                }
                stopwatch.lap()
            }};
        }
        zone!("step");
        let mut stats = Stats { edits: timed!("edits", self.settle_edits()), ..Stats::default() };
        stats.broadphase = timed!("broadphase", self.find_pairs());
        stats.narrowphase = timed!("narrowphase", self.find_contacts());
        stats.graph = timed!("islands", self.build_islands());
        self.count_work(&mut stats);
        stats.solver = timed!("solver", self.solve());
        stats.continuous = timed!("continuous", self.stop_fast_bodies());
        stats.finish = timed!("finish", self.finish());
        stats
    }

    fn count_work(&self, stats: &mut Stats) {
        let (awake, plan) = (&self.state.awake, &self.scratch.plan);
        stats.awake_bodies = awake.bodies.live_count();
        stats.pairs = awake.pairs.len() + awake.contacts.len();
        stats.contacts = awake.contacts.len();
        stats.joints = awake.joints.len();
        stats.islands = plan.islands;
        stats.shared_islands = plan.groups().iter().filter(|group| group.shared).count();
        if plan.systems.is_some() {
            stats.exact_bodies = awake.bodies.flags.iter().filter(|flags| flags.contains(BodyFlags::EXACT)).count();
            stats.exact_constraints = plan.exact_constraints();
        }
        stats.threads = self.team.workers();
    }

    pub fn settle_edits(&mut self) {
        let state = &mut *self.state;
        state.events.clear();
        state.events_may_repeat = false;
        state.settle(self.params, &mut self.scratch.existing_contacts);
        if state.awake.is_sparse() {
            state.awake.compact(&mut state.registry, &mut self.scratch.optional().compaction);
        }
    }
}
