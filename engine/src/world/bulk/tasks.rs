//! Shares a batch's worlds among threads.

use std::sync::Arc;

use crate::definition::Result;
use crate::parallel::{Spares, WorkerPool, threads, with_team};

/// The most tasks for each thread. With several, part of a slow thread's share can be stolen.
const TASKS_PER_THREAD: usize = 8;

/// The fewest worlds that are worth a task in a read or an edit.
const CALL_GRAIN: usize = 64;

/// A task is a run of worlds. Every call gives a thread about the same worlds, which therefore stay in its cache.
#[derive(Clone)]
pub(super) struct Tasks {
    pub max_threads: usize,
    pools: Spares<Option<Arc<WorkerPool>>>,
}

impl Default for Tasks {
    fn default() -> Self {
        Self { max_threads: usize::MAX, pools: Spares::default() }
    }
}

impl Tasks {
    fn threads(&self) -> usize {
        if self.max_threads == 1 { 1 } else { threads().min(self.max_threads) }
    }

    /// How many worlds a task gets, if `grain` are the fewest that are worth one.
    pub fn length(&self, worlds: usize, grain: usize) -> usize {
        // Asking for the number of threads would start the pool, which a small batch does not need.
        match if worlds < 2 * grain { 1 } else { self.threads() } {
            1 => worlds.max(1),
            threads => worlds.div_ceil((worlds / grain).min(threads * TASKS_PER_THREAD)),
        }
    }

    /// [`Self::length`] for a read or an edit.
    pub fn length_for_calls(&self, worlds: usize) -> usize {
        self.length(worlds, CALL_GRAIN)
    }

    /// Calls `work` once with each task.
    pub fn run<T: Send + Sync>(&self, tasks: impl Iterator<Item = T>, work: impl Fn(&mut T) + Sync) {
        self.run_all(&mut tasks.collect::<Vec<_>>(), work);
    }

    /// Does [`Self::run`], and returns the error of the first task that has one.
    pub fn try_run<T: Send + Sync>(
        &self,
        tasks: impl Iterator<Item = T>,
        work: impl Fn(&mut T) -> Result<()> + Sync,
    ) -> Result<()> {
        let mut tasks: Vec<_> = tasks.map(|task| (task, Ok(()))).collect();
        self.run_all(&mut tasks, |(task, result)| *result = work(task));
        tasks.into_iter().try_for_each(|(_, result)| result)
    }

    fn run_all<T: Send + Sync>(&self, tasks: &mut [T], work: impl Fn(&mut T) + Sync) {
        let workers = if tasks.len() < 2 { 1 } else { self.threads() };
        self.pools.with(|pool| with_team(pool, workers, &mut |team| team.each_mut(tasks, |_, task| work(task))));
    }
}
