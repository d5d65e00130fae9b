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

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex};
use std::time::Duration;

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

// Loom runs all the threads of a model on one thread of the system.
std::thread_local! {
    static HELPERS: RefCell<Vec<JoinHandle<()>>> = RefCell::default();
}

/// Starts a helper, unless its index is above `LAST`.
fn start_helper<const LAST: usize>(pool: Arc<WorkerPool>, worker: usize) {
    if worker <= LAST {
        let helper = thread::spawn(move || pool.help(worker));
        HELPERS.with_borrow_mut(|helpers| helpers.push(helper));
    }
}

/// Ends a step, waits for all helpers so far, and returns how many there were.
fn close_and_join(pool: &WorkerPool) -> usize {
    // The ways in which helpers can leave multiply the schedules. The models of reopening and idling explore them.
    loom::stop_exploring();
    pool.close();
    HELPERS.take().into_iter().map(|helper| helper.join().unwrap()).count()
}

/// Runs `lead` as one step of a new pool, in which only so many helpers ever come.
fn step<T>(workers: usize, helpers: usize, lead: impl FnOnce(Team) -> T) -> T {
    let start = [start_helper::<0>, start_helper::<1>, start_helper::<2>][helpers];
    let pool = Arc::new(WorkerPool::new(workers, start, Duration::MAX));
    pool.open();
    let result = lead(Team::new(&pool));
    close_and_join(&pool);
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

/// Runs a loop whose tasks each let another thread run, and returns who ran each task.
fn yielding_loop<const TASKS: usize>(team: Team) -> [usize; TASKS] {
    let runners = [(); TASKS].map(|()| Checked::default());
    team.run(TASKS, |task, worker| {
        assert_eq!(runners[task].get(), None);
        runners[task].set(Some(worker));
        thread::yield_now();
    });
    runners.map(|runner| runner.get().expect("a task did not run"))
}

#[test]
fn every_task_runs_once_and_the_leader_sees_its_writes() {
    let runners = explore(3, || step(2, 1, |team| checked_loop::<1>(team, 2, &[])));
    assert!(runners.contains(&vec![LEADER, 1]));
}

#[test]
fn workers_steal_from_the_back_of_each_other_s_queues() {
    let runners = explore(2, || step(2, 1, |team| checked_loop::<1>(team, 4, &[])));
    assert!(runners.contains(&vec![LEADER, LEADER, 1, LEADER]), "the leader never stole");
    assert!(runners.contains(&vec![LEADER, 1, 1, 1]), "the helper never stole");
}

#[test]
fn loops_that_run_back_to_back_keep_their_own_closures() {
    // Both loops put the same bits in the queues, so a claim that stalls in the first can succeed in the second.
    let model = || step(2, 1, |team| [checked_loop::<1>(team, 2, &[]), checked_loop::<2>(team, 2, &[])]);
    assert!(explore(2, model).contains(&[vec![LEADER, 1], vec![LEADER, 1]]));
}

#[test]
fn the_leader_runs_every_task_if_no_helper_comes() {
    let runners = explore(2, || step(3, 0, |team| checked_loop::<1>(team, 5, &[])));
    assert_eq!(runners, BTreeSet::from([vec![LEADER; 5]]));
}

#[test]
fn a_helper_can_steal_from_one_that_never_comes() {
    let runners = explore(2, || step(3, 1, |team| checked_loop::<1>(team, 3, &[])));
    assert!(runners.contains(&vec![LEADER, 1, 1]));
}

#[test]
fn two_helpers_share_a_loop() {
    // Three threads have too many schedules for two preemptions, and one lets only one of the helpers in.
    let runners = explore(1, || step(3, 2, |team| checked_loop::<1>(team, 3, &[])));
    assert!(runners.contains(&vec![LEADER, 1, LEADER]) && runners.contains(&vec![LEADER, LEADER, 2]));

    // Tasks that yield get all three threads involved with no preemption.
    assert!(explore(0, || step(3, 2, yielding_loop::<3>)).contains(&[LEADER, 1, 2]));
}

#[test]
fn a_late_helper_joins_the_loop_that_is_running() {
    let model = || step(2, 1, |team| [checked_loop::<1>(team, 3, &[]), checked_loop::<2>(team, 2, &[])]);
    let runners = explore(2, model);
    assert!(runners.contains(&[vec![LEADER; 3], vec![LEADER, 1]]));
    assert!(runners.contains(&[vec![LEADER; 3], vec![LEADER; 2]]), "the helper never came after the step");
}

#[test]
fn a_pool_can_reopen_before_its_last_helper_has_left() {
    let results = explore(2, || {
        let pool = Arc::new(WorkerPool::new(2, start_helper::<1>, Duration::MAX));
        pool.open();
        checked_loop::<1>(Team::new(&pool), 2, &[]);
        pool.close();
        pool.open();
        let runners = checked_loop::<2>(Team::new(&pool), 2, &[]);
        let helper_count = close_and_join(&pool);
        assert!(pool.try_reserve(1), "a helper kept its index");
        (helper_count, runners)
    });
    assert!(results.contains(&(1, vec![LEADER, 1])), "the first helper never stayed for the second step");
    assert!(results.contains(&(2, vec![LEADER, 1])), "a second helper never took over");
}

#[test]
fn an_idle_helper_leaves_and_the_next_loop_calls_another() {
    let results = explore(2, || {
        let pool = Arc::new(WorkerPool::new(2, start_helper::<1>, Duration::ZERO));
        pool.open();
        // This is a hook that waits for the helper's thread.
        HELPERS.take().into_iter().for_each(|helper| helper.join().unwrap());
        let runners = yielding_loop::<2>(Team::new(&pool));
        (close_and_join(&pool), runners)
    });
    assert!(results.contains(&(1, [LEADER, 1])), "no helper came back");
}

#[test]
fn a_panic_reaches_the_leader_after_every_task_has_finished() {
    for failing in [&[0][..], &[1], &[0, 1]] {
        let model = || step(2, 1, |team| [checked_loop::<1>(team, 2, failing), checked_loop::<2>(team, 2, &[])]);
        assert!(explore(2, model).contains(&[vec![LEADER, 1], vec![LEADER, 1]]));
    }
}

/// Runs two phases on two workers, in which each part reads what both wrote in the phase before. Returns which parts
/// the leader ran.
fn checked_phases(team: Team) -> [[bool; 2]; 2] {
    let leader = thread::current().id();
    let by_leader: [[Checked<Option<bool>>; 2]; 2] = Default::default();
    team.phases(2, |phase, part| {
        assert!(by_leader[..phase].iter().flatten().all(|earlier| earlier.get().is_some()));
        assert_eq!(by_leader[phase][part].get(), None);
        by_leader[phase][part].set(Some(thread::current().id() == leader));
    });
    by_leader.map(|parts| parts.map(|part| part.get().expect("a part did not run")))
}

#[test]
fn a_phase_sees_the_writes_of_the_one_before_whoever_runs_its_parts() {
    let by_leader = explore(2, || step(2, 1, checked_phases));
    assert!(by_leader.contains(&[[true, false]; 2]), "the helper never ran its parts");
    assert!(by_leader.contains(&[[true, true], [true, false]]), "the helper never came late");
    assert_eq!(explore(2, || step(2, 0, checked_phases)), BTreeSet::from([[[true; 2]; 2]]));
}
