//! Loom models of the worker pool. Each runs the real pool under every thread schedule with a bounded number of
//! preemptions, and with the stale values that its memory orderings allow.
//!
//! ```text
//! RUSTFLAGS="--cfg sweep2d_loom" cargo test -p sweep2d --lib --target-dir target/loom \
//!     --no-default-features --config profile.dev.package.loom.opt-level=2 parallel::models
//! ```
//!
//! A failure inside a loop can abort the process. Add `-- --nocapture` to see its message.
//! `LOOM_MAX_PREEMPTIONS=3` searches deeper, and takes far longer.
#![expect(unsafe_code, reason = "loom's cells, which check every access for a race")]

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex};

use loom::cell::UnsafeCell;
use loom::thread::{self, JoinHandle};

use super::team::Team;
use super::worker_pool::{LEADER, WorkerPool};

/// Plain memory. Loom fails the model if two accesses, one of them a write, are not ordered.
#[derive(Default)]
struct Checked<T>(UnsafeCell<T>);

// SAFETY: loom runs one thread at a time, and panics before an access that races.
unsafe impl<T: Send> Sync for Checked<T> {}

impl<T: Copy> Checked<T> {
    fn get(&self) -> T {
        // SAFETY: see the `Sync` impl.
        self.0.with(|value| unsafe { *value })
    }

    fn set(&self, new: T) {
        // SAFETY: see the `Sync` impl.
        self.0.with_mut(|value| unsafe { *value = new });
    }
}

/// What a task leaves behind.
#[derive(Clone, Copy, Default)]
struct Trace {
    runs: usize,
    input: usize,
    worker: usize,
}

/// The payload of a task's deliberate panic.
struct TaskFailed;

/// Runs a model under every schedule with at most this many preemptions. Returns its distinct results, so that a test
/// can assert that the case it is about really came up.
fn explore<T: Ord + Send + 'static>(preemptions: usize, model: impl Fn() -> T + Send + Sync + 'static) -> BTreeSet<T> {
    let results = Arc::new(Mutex::new(BTreeSet::new()));
    let sink = Arc::clone(&results);
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound.get_or_insert(preemptions);
    builder.check(move || {
        let result = model();
        sink.lock().unwrap().insert(result);
    });
    std::mem::take(&mut *results.lock().unwrap())
}

/// Opens the pool and starts a helper for each of these indices that is free, as `with_team` does.
fn open_with_helpers(pool: &Arc<WorkerPool>, workers: &[usize]) -> Vec<JoinHandle<()>> {
    pool.open();
    let mut helpers = Vec::new();
    for &worker in workers {
        if pool.try_reserve(worker) {
            let pool = Arc::clone(pool);
            helpers.push(thread::spawn(move || pool.help(worker)));
        }
    }
    helpers
}

fn join(helpers: Vec<JoinHandle<()>>) {
    for helper in helpers {
        helper.join().unwrap();
    }
}

/// Runs `lead` as one step of a new pool, in which only the given helpers ever come.
fn step<T>(workers: usize, helpers: &[usize], lead: impl FnOnce(Team) -> T) -> T {
    let pool = Arc::new(WorkerPool::new(workers));
    let helpers = open_with_helpers(&pool, helpers);
    let result = lead(Team::new(&pool));
    // The ways in which helpers can leave multiply the schedules. The model of reopening explores them.
    loom::stop_exploring();
    pool.close();
    join(helpers);
    result
}

/// Runs a loop in which the tasks in `failing` panic, checks all that a loop promises, and returns who ran each task.
///
/// Each value of `INPUT` makes a closure of a different type.
fn checked_loop<const INPUT: usize>(team: Team, tasks: usize, failing: &[usize]) -> Vec<usize> {
    let input = Checked::default();
    input.set(INPUT);
    let traces: Vec<Checked<Trace>> = (0..tasks).map(|_| Checked::default()).collect();
    let work = |task: usize, worker: usize| {
        assert_eq!(input.get(), INPUT);
        traces[task].set(Trace { runs: traces[task].get().runs + 1, input: INPUT, worker });
        if failing.contains(&task) {
            resume_unwind(Box::new(TaskFailed));
        }
    };
    match catch_unwind(AssertUnwindSafe(|| team.run(tasks, work))) {
        Ok(()) => assert!(failing.is_empty(), "a task's panic was lost"),
        Err(panic) if panic.is::<TaskFailed>() => assert!(!failing.is_empty(), "an earlier loop's panic came back"),
        Err(panic) => resume_unwind(panic),
    }
    // This stands for freeing the closure. It races with any task that has not finished.
    input.set(0);
    for trace in &traces {
        assert_eq!((trace.get().runs, trace.get().input), (1, INPUT));
    }
    traces.iter().map(|trace| trace.get().worker).collect()
}

#[test]
fn every_task_runs_once_and_the_leader_sees_its_writes() {
    let runners = explore(3, || step(2, &[1], |team| checked_loop::<1>(team, 2, &[])));
    assert!(runners.contains(&vec![LEADER, 1]));
}

#[test]
fn workers_steal_from_the_back_of_each_other_s_queues() {
    let runners = explore(2, || step(2, &[1], |team| checked_loop::<1>(team, 4, &[])));
    assert!(runners.contains(&vec![LEADER, LEADER, 1, LEADER]), "the leader never stole");
    assert!(runners.contains(&vec![LEADER, 1, 1, 1]), "the helper never stole");
}

#[test]
fn loops_that_run_back_to_back_keep_their_own_closures() {
    // Both loops put the same bits in the queues, so a claim that stalls in the first can succeed in the second.
    let model = || step(2, &[1], |team| [checked_loop::<1>(team, 2, &[]), checked_loop::<2>(team, 2, &[])]);
    assert!(explore(2, model).contains(&[vec![LEADER, 1], vec![LEADER, 1]]));
}

#[test]
fn the_leader_runs_every_task_if_no_helper_comes() {
    let runners = explore(2, || step(3, &[], |team| checked_loop::<1>(team, 5, &[])));
    assert_eq!(runners, BTreeSet::from([vec![LEADER; 5]]));
}

#[test]
fn a_helper_can_steal_from_one_that_never_comes() {
    let runners = explore(2, || step(3, &[1], |team| checked_loop::<1>(team, 3, &[])));
    assert!(runners.contains(&vec![LEADER, 1, 1]));
}

#[test]
fn two_helpers_share_a_loop() {
    // Three threads have too many schedules for two preemptions, and one lets only one of the helpers in.
    let runners = explore(1, || step(3, &[1, 2], |team| checked_loop::<1>(team, 3, &[])));
    assert!(runners.contains(&vec![LEADER, 1, LEADER]) && runners.contains(&vec![LEADER, LEADER, 2]));

    // Tasks that yield get all three threads involved with no preemption.
    let lead = |team: Team| {
        let runners: [Checked<Option<usize>>; 3] = Default::default();
        team.run(3, |task, worker| {
            assert_eq!(runners[task].get(), None);
            runners[task].set(Some(worker));
            thread::yield_now();
        });
        runners.map(|runner| runner.get().expect("a task did not run"))
    };
    assert!(explore(0, move || step(3, &[1, 2], lead)).contains(&[LEADER, 1, 2]));
}

#[test]
fn a_late_helper_joins_the_loop_that_is_running() {
    let model = || step(2, &[1], |team| [checked_loop::<1>(team, 3, &[]), checked_loop::<2>(team, 2, &[])]);
    let runners = explore(2, model);
    assert!(runners.contains(&[vec![LEADER; 3], vec![LEADER, 1]]));
    assert!(runners.contains(&[vec![LEADER; 3], vec![LEADER; 2]]), "the helper never came after the step");
}

#[test]
fn a_pool_can_reopen_before_its_last_helper_has_left() {
    let results = explore(2, || {
        let pool = Arc::new(WorkerPool::new(2));
        let mut helpers = open_with_helpers(&pool, &[1]);
        checked_loop::<1>(Team::new(&pool), 2, &[]);
        pool.close();
        helpers.extend(open_with_helpers(&pool, &[1]));
        let runners = checked_loop::<2>(Team::new(&pool), 2, &[]);
        loom::stop_exploring();
        pool.close();
        let helper_count = helpers.len();
        join(helpers);
        assert!(pool.try_reserve(1), "a helper kept its index");
        (helper_count, runners)
    });
    assert!(results.contains(&(1, vec![LEADER, 1])), "the first helper never stayed for the second step");
    assert!(results.contains(&(2, vec![LEADER, 1])), "a second helper never took over");
}

#[test]
fn a_panic_reaches_the_leader_after_every_task_has_finished() {
    for failing in [&[0][..], &[1], &[0, 1]] {
        let model = || step(2, &[1], |team| [checked_loop::<1>(team, 2, failing), checked_loop::<2>(team, 2, &[])]);
        assert!(explore(2, model).contains(&[vec![LEADER, 1], vec![LEADER, 1]]));
    }
}
