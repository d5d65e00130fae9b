//! Borrows a worker pool's helpers from the caller's rayon pool. Without the `parallel` feature there are none.

use std::sync::Arc;

use super::team::Team;
use super::worker_pool::WorkerPool;

/// Threads in the caller's rayon pool.
#[cfg(feature = "parallel")]
pub(crate) fn threads() -> usize {
    rayon::current_num_threads()
}

/// Runs `lead` on the calling thread, with up to `workers - 1` helpers. The worker pool is left in `cached`, so
/// that the next step need not allocate one.
#[cfg(feature = "parallel")]
pub(crate) fn with_team(cached: &mut Option<Arc<WorkerPool>>, workers: usize, lead: &mut (dyn FnMut(Team) + Send)) {
    if workers < 2 {
        return lead(Team::SOLO);
    }
    cached.take_if(|pool| pool.workers() != workers);
    let pool = &*cached.get_or_insert_with(|| Arc::new(WorkerPool::new(workers)));
    pool.open();
    let mut lead = || {
        let _close = CloseOnDrop(pool);
        lead(Team::new(pool));
    };
    if rayon::current_thread_index().is_some() {
        return join_helpers(pool, workers - 1, &mut lead);
    }
    // From outside the rayon pool, `rayon::join` would block until a thread is free, so the helpers are spawned.
    for worker in 1..workers {
        if pool.try_reserve(worker) {
            let pool = Arc::clone(pool);
            rayon::spawn(move || pool.help(worker));
        }
    }
    lead();
}

/// Runs `lead` while offering the helpers `1..=worker` to rayon's other threads. A helper that no thread picks up
/// runs on this thread after `lead`, finds the pool closed, and returns at once.
#[cfg(feature = "parallel")]
fn join_helpers(pool: &WorkerPool, worker: usize, lead: &mut (dyn FnMut() + Send)) {
    if worker == 0 {
        return lead();
    }
    let help = || {
        if pool.try_reserve(worker) {
            pool.help(worker);
        }
    };
    rayon::join(|| join_helpers(pool, worker - 1, lead), help);
}

/// Closes the pool, so that the helpers leave even when the leader unwinds.
#[cfg(feature = "parallel")]
struct CloseOnDrop<'a>(&'a WorkerPool);

#[cfg(feature = "parallel")]
impl Drop for CloseOnDrop<'_> {
    fn drop(&mut self) {
        self.0.close();
    }
}

#[cfg(not(feature = "parallel"))]
pub(crate) fn threads() -> usize {
    1
}

#[cfg(not(feature = "parallel"))]
pub(crate) fn with_team(_: &mut Option<Arc<WorkerPool>>, _: usize, lead: &mut (dyn FnMut(Team) + Send)) {
    lead(Team::SOLO);
}
