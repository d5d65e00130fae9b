//! The threads that share one step, and the queues through which they share a loop.
//!
//! A step has hundreds of short parallel loops, too short to wake threads for. So helpers spin between loops. One
//! that stays idle, as in a serial stage or a hook, leaves, and the next loop calls for another. The leader waits for
//! tasks to finish, never for helpers to arrive or leave: if none comes, it runs every task.
//!
//! Two release-acquire pairs order a loop:
//!
//! 1. The leader fills a queue (release), and a worker claims a task from it (acquire). The task then sees the loop's
//!    closure, and all that was written before the loop.
//! 2. A worker adds its tasks to `tasks_finished` (release), and the leader sees the full count (acquire). The leader
//!    then sees all that the tasks wrote, and no worker can still be using the closure.
#![expect(unsafe_code, reason = "workers call a closure that the leader has borrowed")]

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::{Arc, PoisonError};
use std::time::{Duration, Instant};

use crossbeam_utils::CachePadded;

use super::backoff::Backoff;
use super::phases::Phases;
use super::sync::{AtomicBool, AtomicU32, AtomicU64, Mutex};
use super::task_fn::{TaskFn, TaskFnPointer};
use crate::math::has_default_float_mode;

/// The leader's index among the workers.
pub(super) const LEADER: usize = 0;

/// One worker's part of the current loop. A worker gets the same part of every loop, which keeps its rows in its cache.
#[derive(Default)]
struct Queue {
    /// The unclaimed tasks `next..end`, packed as `end << 32 | next`.
    tasks: AtomicU64,
    /// Every queue has a copy, so that a worker finds the closure in the same cache line as its tasks.
    work: TaskFnPointer,
    /// Whether the owner has joined the step and is keeping up. If not, the leader steals its tasks without waiting.
    /// This is only a hint: a stale value costs time, and nothing else.
    owner_is_active: AtomicBool,
}

impl Queue {
    fn has_tasks(&self) -> bool {
        is_nonempty(self.tasks.load(Relaxed))
    }

    /// Takes one task out of the queue. The owner takes from the front, and a thief from the back.
    fn claim(&self, is_owner: bool) -> Option<usize> {
        let change = if is_owner { 1 } else { (1u64 << 32).wrapping_neg() };
        let shorten = |tasks: u64| is_nonempty(tasks).then(|| tasks.wrapping_add(change));
        let (next, end) = unpack(self.tasks.fetch_update(AcqRel, Relaxed, shorten).ok()?);
        Some(if is_owner { next } else { end - 1 } as usize)
    }
}

/// The `next` and `end` of [`Queue::tasks`].
fn unpack(tasks: u64) -> (u32, u32) {
    (tasks as u32, (tasks >> 32) as u32)
}

fn is_nonempty(tasks: u64) -> bool {
    let (next, end) = unpack(tasks);
    next < end
}

/// What only the leader touches, kept off the cache lines that helpers poll.
#[derive(Default)]
struct LeaderState {
    /// Locks out a second loop, which would overwrite the queues of the first.
    loop_is_running: AtomicBool,
    /// The tasks of all loops so far. It wraps around.
    tasks_posted: AtomicU32,
    /// The fields of the next [`TeamStats`], with times in nanoseconds.
    barriers: AtomicU64,
    in_loops: AtomicU64,
    alone: AtomicU64,
    stalled: AtomicU64,
}

/// What a team did since it was last asked.
#[derive(Clone, Copy, Default)]
pub(crate) struct TeamStats {
    /// The loops and phases that were shared.
    pub barriers: usize,
    /// How long those took.
    pub shared: Duration,
    /// For how long the leader had to give up its core to wait for a helper.
    pub stalled: Duration,
}

fn add_time(sum: &AtomicU64, time: Duration) {
    if !time.is_zero() {
        sum.fetch_add(time.as_nanos() as u64, Relaxed);
    }
}

/// Arranges for another thread to call [`WorkerPool::help`] with this worker index, and returns at once.
pub(super) type StartHelper = fn(Arc<WorkerPool>, usize);

/// What the leader and its helpers share. It owns no threads: a thread becomes a helper by calling `help`.
pub(crate) struct WorkerPool {
    queues: Box<[CachePadded<Queue>]>,
    /// The finished tasks of all loops so far. A loop is over when this equals [`LeaderState::tasks_posted`].
    tasks_finished: CachePadded<AtomicU32>,
    leader: CachePadded<LeaderState>,
    phases: Phases,
    /// Whether a step is under way. Helpers leave when it is not.
    is_open: AtomicBool,
    /// The payloads of the current loop's panics. Dropping one can itself panic, so all are kept until the loop ends.
    panics: Mutex<Vec<Box<dyn Any + Send>>>,
    /// Whether `panics` has any, which saves the leader from locking it after every loop.
    has_panics: AtomicBool,
    /// For each worker index, whether a helper has it. That helper may still be waiting for a thread.
    is_reserved: Box<[AtomicBool]>,
    start_helper: StartHelper,
    /// How long a helper waits for a task before it leaves.
    max_idle: Duration,
}

#[cfg_attr(not(feature = "parallel"), allow(dead_code, reason = "no helper comes without threads"))]
impl WorkerPool {
    /// A closed pool for this many workers, of which one is the leader.
    pub(super) fn new(workers: usize, start_helper: StartHelper, max_idle: Duration) -> Self {
        Self {
            queues: (0..workers).map(|_| CachePadded::default()).collect(),
            tasks_finished: CachePadded::default(),
            leader: CachePadded::default(),
            phases: Phases::new(workers),
            is_open: AtomicBool::new(false),
            panics: Mutex::new(Vec::new()),
            has_panics: AtomicBool::new(false),
            is_reserved: (0..workers).map(|_| AtomicBool::new(false)).collect(),
            start_helper,
            max_idle,
        }
    }

    #[inline]
    pub(super) fn workers(&self) -> usize {
        self.queues.len()
    }

    /// Starts a step, and calls for helpers.
    pub(super) fn open(self: &Arc<Self>) {
        self.is_open.store(true, Release);
        self.call_helpers();
    }

    /// Starts a helper for each worker index that has none.
    fn call_helpers(self: &Arc<Self>) {
        for worker in (1..self.workers()).filter(|&worker| self.try_reserve(worker)) {
            (self.start_helper)(Arc::clone(self), worker);
        }
    }

    /// Ends a step, and tells the helpers to leave. It does not wait for them.
    pub(super) fn close(&self) {
        self.is_open.store(false, Release);
    }

    /// Reserves a worker index for one call of [`WorkerPool::help`]. It fails while an earlier helper has that index.
    pub(super) fn try_reserve(&self, worker: usize) -> bool {
        self.is_reserved[worker].compare_exchange(false, true, Acquire, Relaxed).is_ok()
    }

    /// Works on the leader's loops until the pool is closed or idle, and then gives up the reserved index `worker`.
    pub(super) fn help(&self, worker: usize) {
        // A thread in another mode would compute other bits.
        if self.is_open.load(Acquire) && has_default_float_mode() {
            self.work_until_idle(worker);
        }
        self.is_reserved[worker].store(false, Release);
    }

    fn work_until_idle(&self, worker: usize) {
        sweep2d_profiling::thread!(worker);
        let queue = &self.queues[worker];
        let mut backoff = Backoff::default();
        queue.owner_is_active.store(true, Relaxed);
        while self.is_open.load(Acquire) && !backoff.has_yielded_for(self.max_idle) {
            if queue.has_tasks() {
                queue.owner_is_active.store(true, Relaxed);
                self.drain(worker, worker);
                backoff = Backoff::default();
                continue;
            }
            backoff.wait();
            if backoff.is_time_to_steal() {
                for owner in 0..self.workers() {
                    self.drain(worker, owner);
                }
            }
        }
        queue.owner_is_active.store(false, Relaxed);
    }

    /// Calls `work` exactly once for each task, and returns when all have finished.
    ///
    /// If a task panics, the others still run, and then the first panic resumes on this thread. Starting a loop from a
    /// task of the same pool panics.
    pub(super) fn run(self: &Arc<Self>, tasks: usize, work: TaskFn) {
        let start = Instant::now();
        let leader = &*self.leader;
        assert!(u32::try_from(tasks).is_ok(), "too many tasks for one loop");
        assert!(!leader.loop_is_running.swap(true, Acquire), "a parallel loop was started inside another");
        let tasks_posted = leader.tasks_posted.load(Relaxed).wrapping_add(tasks as u32);
        leader.tasks_posted.store(tasks_posted, Relaxed);

        // Other threads use `work` from here until `wait_for` returns, so this frame must not unwind in between.
        let guard = AbortOnUnwind;
        let any_inactive = self.post(tasks, &work);
        if any_inactive {
            self.call_helpers();
        }
        self.drain(LEADER, LEADER);
        if any_inactive {
            self.steal_from_inactive_helpers();
        }
        self.wait_for(tasks_posted);
        std::mem::forget(guard);

        leader.barriers.fetch_add(1, Relaxed);
        add_time(&leader.in_loops, start.elapsed());
        let panics = if self.has_panics.load(Relaxed) { self.take_panics() } else { Vec::new() };
        leader.loop_is_running.store(false, Release);
        resume_first(panics);
    }

    /// See [`Team::phases`](super::Team::phases).
    pub(super) fn run_phases(self: &Arc<Self>, count: usize, work: impl Fn(usize, usize) + Sync) {
        assert!(!self.leader.loop_is_running.load(Acquire), "a parallel loop was started inside another");
        let count = u32::try_from(count).expect("a series has few phases");
        self.phases.reset();
        self.run(self.workers(), &|part, worker| {
            let stalled = self.phases.run(part, count, &work);
            if worker == LEADER {
                add_time(&self.leader.stalled, stalled);
            }
        });
        self.leader.barriers.fetch_add(count.saturating_sub(1).into(), Relaxed);
    }

    /// See [`Team::alone`](super::Team::alone).
    pub(super) fn run_alone(&self, work: impl FnOnce()) {
        let start = Instant::now();
        work();
        add_time(&self.leader.alone, start.elapsed());
    }

    pub(super) fn take_stats(&self) -> TeamStats {
        let leader = &*self.leader;
        let [in_loops, alone, stalled] =
            [&leader.in_loops, &leader.alone, &leader.stalled].map(|sum| Duration::from_nanos(sum.swap(0, Relaxed)));
        TeamStats {
            barriers: leader.barriers.swap(0, Relaxed) as usize,
            shared: in_loops.saturating_sub(alone),
            stalled,
        }
    }

    /// Deals the tasks out to the queues, the helpers' first. Returns whether any helper is inactive.
    #[inline]
    fn post(&self, tasks: usize, work: &TaskFn) -> bool {
        let first_task = |worker: usize| (worker as u64 * tasks as u64).div_ceil(self.workers() as u64);
        let mut any_inactive = false;
        for (worker, queue) in self.queues.iter().enumerate().rev() {
            let (next, end) = (first_task(worker), first_task(worker + 1));
            any_inactive |= worker != LEADER && !queue.owner_is_active.load(Relaxed);
            queue.work.set(work);
            queue.tasks.store(end << 32 | next, Release);
        }
        any_inactive
    }

    /// Has `worker` run tasks from the queue of `owner` until that queue is empty.
    fn drain(&self, worker: usize, owner: usize) {
        let queue = &self.queues[owner];
        let mut finished = 0;
        while let Some(task) = queue.claim(owner == worker) {
            sweep2d_profiling::zone!("task");
            // SAFETY: `post` set the closure before it released the task that `claim` has just acquired. Until this
            // task is added to `tasks_finished`, `run` neither returns nor unwinds, and lets no other loop start.
            let call = || unsafe { queue.work.call(task, worker) };
            if let Err(panic) = catch_unwind(AssertUnwindSafe(call)) {
                self.panics.lock().unwrap_or_else(PoisonError::into_inner).push(panic);
                self.has_panics.store(true, Relaxed);
            }
            finished += 1;
        }
        if finished > 0 {
            self.tasks_finished.fetch_add(finished, Release);
        }
    }

    #[inline]
    fn steal_from_inactive_helpers(&self) {
        for owner in 1..self.workers() {
            if !self.queues[owner].owner_is_active.load(Relaxed) {
                self.drain(LEADER, owner);
            }
        }
    }

    /// Has the leader wait until every task has finished. A helper that is slow to claim its tasks loses them, and is
    /// marked inactive so that the next loop does not wait for it.
    #[inline]
    fn wait_for(&self, tasks_posted: u32) {
        let mut backoff = Backoff::default();
        while self.tasks_finished.load(Acquire) != tasks_posted {
            backoff.wait();
            if !backoff.is_time_to_steal() {
                continue;
            }
            for (owner, queue) in self.queues.iter().enumerate().skip(1) {
                if queue.has_tasks() {
                    queue.owner_is_active.store(false, Relaxed);
                    self.drain(LEADER, owner);
                }
            }
        }
        add_time(&self.leader.stalled, backoff.time_yielded());
    }

    #[cold]
    fn take_panics(&self) -> Vec<Box<dyn Any + Send>> {
        self.has_panics.store(false, Relaxed);
        std::mem::take(&mut *self.panics.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// Resumes the first of these panics, if there are any, after dropping the others.
#[inline]
fn resume_first(mut panics: Vec<Box<dyn Any + Send>>) {
    panics.truncate(1);
    if let Some(panic) = panics.pop() {
        resume_unwind(panic);
    }
}

/// Aborts the process when dropped. The panics of tasks are caught, so only a fault in the pool itself or in the
/// profiler can unwind past one of these.
struct AbortOnUnwind;

impl Drop for AbortOnUnwind {
    fn drop(&mut self) {
        std::process::abort();
    }
}
