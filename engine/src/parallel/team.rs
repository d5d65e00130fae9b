//! Parallel loops over indices, and how they are cut into tasks.
//!
//! A loop's `grain` is the fewest items that are worth a task. A task that needs a loop of its own must use
//! [`Team::SOLO`]: the worker pool panics if it is given one loop inside another.

use std::ops::Range;
use std::sync::Arc;

use super::worker_pool::{LEADER, TeamStats, WorkerPool};

/// The most tasks that a loop has for each worker. With several tasks each, part of a slow worker's share can be
/// stolen.
const TASKS_PER_WORKER: usize = 8;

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

    pub fn take_stats(self) -> TeamStats {
        self.0.map(|pool| pool.take_stats()).unwrap_or_default()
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

    /// Calls `work(phase, part)` once for each phase in `0..count` and each part in `0..workers`. A phase ends before the
    /// next begins, at far less cost than a loop for each.
    pub fn phases(self, count: usize, work: impl Fn(usize, usize) + Sync) {
        match self.0 {
            Some(pool) => pool.run_phases(count, work),
            None => (0..count).for_each(|phase| work(phase, LEADER)),
        }
    }

    /// Runs the only part of a phase that has work, so that its time does not count as shared.
    pub fn alone(self, work: impl FnOnce()) {
        match self.0 {
            Some(pool) => pool.run_alone(work),
            None => work(),
        }
    }

    /// Into how many parts a range of this length is cut, when each worker gets one at most.
    #[inline]
    pub fn parts(self, len: usize, grain: usize) -> usize {
        (len / grain).clamp(1, self.workers())
    }

    /// One of those parts, which is empty if there are fewer.
    #[inline]
    pub fn part(self, range: &Range<usize>, grain: usize, part: usize) -> Range<usize> {
        let parts = self.parts(range.len(), grain);
        if part < parts { subrange(range, part, parts) } else { range.end..range.end }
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
