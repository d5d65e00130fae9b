//! Parallel loops over indices, and how they are cut into tasks.
//!
//! A loop's `grain` is the fewest items that are worth a task. A task that needs a loop of its own must use
//! [`Team::SOLO`]: the worker pool panics if it is given one loop inside another.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use super::worker_pool::{LEADER, WorkerPool};

/// The most tasks that a loop has for each worker. With several tasks each, part of a slow worker's share can be
/// stolen.
const TASKS_PER_WORKER: usize = 4;

/// A loop over ranges is short if each worker gets fewer grains than this. Stealing part of so little gains nothing.
const SHORT_LOOP_GRAINS: usize = 32;

/// Runs loops on a worker pool, or on the calling thread alone.
#[derive(Clone, Copy)]
pub(crate) struct Team<'a>(Option<&'a Arc<WorkerPool>>);

impl<'a> Team<'a> {
    /// The calling thread alone.
    pub const SOLO: Self = Self(None);

    pub(super) fn new(pool: &'a Arc<WorkerPool>) -> Self {
        Self(Some(pool))
    }

    pub fn workers(self) -> usize {
        self.0.map_or(1, |pool| pool.workers())
    }

    /// How many loops were shared among threads since the last call, and how long they took.
    pub fn take_stats(self) -> (usize, Duration) {
        self.0.map_or((0, Duration::ZERO), |pool| pool.take_stats())
    }

    /// Calls `work(task, worker)` exactly once for each task in `0..tasks`, and returns when all have finished.
    #[inline]
    pub fn run(self, tasks: usize, work: impl Fn(usize, usize) + Sync) {
        match self.0 {
            Some(pool) if tasks > 1 => pool.run(tasks, &work),
            _ => (0..tasks).for_each(|task| work(task, LEADER)),
        }
    }

    /// How many tasks to cut `len` items into.
    #[inline]
    pub fn tasks(self, len: usize, grain: usize) -> usize {
        let workers = self.workers();
        match (len / grain).min(workers * TASKS_PER_WORKER) {
            _ if len == 0 => 0,
            tasks if workers == 1 || tasks < 2 => 1,
            // Every worker gets the same number of tasks.
            tasks if tasks > workers => tasks - tasks % workers,
            tasks => tasks,
        }
    }

    /// Calls `work` once on each of some disjoint ranges that cover `range`.
    #[inline]
    pub fn ranges(self, range: Range<usize>, grain: usize, work: impl Fn(Range<usize>) + Sync) {
        let tasks = self.range_tasks(range.len(), grain);
        self.run(tasks, move |task, _| work(subrange(&range, task, tasks)));
    }

    /// Does in one loop what [`Team::ranges`] would do for each of several ranges, and gives each worker the same
    /// subranges as those loops would. There is no barrier between the ranges, so they must not depend on each other.
    pub fn across<I: Iterator<Item = Range<usize>>>(
        self,
        ranges: impl Fn() -> I + Sync,
        grain: usize,
        work: impl Fn(Range<usize>) + Sync,
    ) {
        let workers = self.workers();
        self.run(workers, |worker, _| {
            for range in ranges() {
                let tasks = self.range_tasks(range.len(), grain);
                let own_tasks = (worker * tasks).div_ceil(workers)..((worker + 1) * tasks).div_ceil(workers);
                own_tasks.for_each(|task| work(subrange(&range, task, tasks)));
            }
        });
    }

    /// [`Team::tasks`], but at most one for each worker if the loop is short.
    #[inline]
    fn range_tasks(self, len: usize, grain: usize) -> usize {
        let tasks = self.tasks(len, grain);
        let is_short = len < SHORT_LOOP_GRAINS * grain * self.workers();
        if is_short { tasks.min(self.workers()) } else { tasks }
    }
}

/// One of `count` nearly equal parts of a range. The parts are disjoint, which the `unsafe` in `disjoint.rs` relies on.
#[inline]
pub(super) fn subrange(range: &Range<usize>, index: usize, count: usize) -> Range<usize> {
    if count == 1 {
        return range.clone();
    }
    let start_of = |index: usize| range.start + (range.len() as u64 * index as u64 / count as u64) as usize;
    start_of(index)..start_of(index + 1)
}
