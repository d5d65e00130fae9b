//! Borrows a worker pool's helpers from the caller's rayon pool. Without the `parallel` feature there are none.
//!
//! Helpers are spawned, and never joined. `rayon::join` would have the leader wait for a helper that has lost its core,
//! and run other people's jobs meanwhile.

use std::sync::Arc;
use std::time::Duration;

use super::team::Team;
use super::worker_pool::WorkerPool;

/// A helper that has had no task for this long gives its thread back. Calling it again takes tens of microseconds.
const MAX_IDLE: Duration = Duration::from_micros(250);

/// Runs `lead` on the calling thread, with up to `workers - 1` helpers. The worker pool is left in `cached`, so
/// that the next step need not allocate one.
pub(crate) fn with_team(cached: &mut Option<Arc<WorkerPool>>, workers: usize, lead: &mut dyn FnMut(Team)) {
    if workers < 2 {
        return lead(Team::SOLO);
    }
    cached.take_if(|pool| pool.workers() != workers);
    let pool = &*cached.get_or_insert_with(|| Arc::new(WorkerPool::new(workers, start_helper, MAX_IDLE)));
    pool.open();
    let _close = CloseOnDrop(pool);
    lead(Team::new(pool));
}

/// Closes the pool, so that the helpers leave even when the leader unwinds.
struct CloseOnDrop<'a>(&'a WorkerPool);

impl Drop for CloseOnDrop<'_> {
    fn drop(&mut self) {
        self.0.close();
    }
}

/// How many threads the process can run at once, as far as it can tell.
pub(crate) fn cores() -> usize {
    // A thread that is pinned to its core sees just that one, which says nothing of the others.
    static CORES: std::sync::LazyLock<usize> = std::sync::LazyLock::new(|| {
        std::thread::available_parallelism().map(usize::from).ok().filter(|&cores| cores > 1).unwrap_or(usize::MAX)
    });
    *CORES
}

#[cfg(feature = "parallel")]
fn start_helper(pool: Arc<WorkerPool>, worker: usize) {
    rayon::spawn(move || pool.help(worker));
}

/// Threads in the caller's rayon pool, or 1 if that is the global pool and its threads cannot start.
#[cfg(feature = "parallel")]
pub(crate) fn threads() -> usize {
    // A process gets only one attempt at starting the global pool.
    static HAS_GLOBAL_POOL: std::sync::LazyLock<bool> = std::sync::LazyLock::new(start_global_pool);
    if rayon::current_thread_index().is_some() || *HAS_GLOBAL_POOL { rayon::current_num_threads() } else { 1 }
}

/// Starts the global pool as its first use would, but without the panic if that fails. Returns whether it runs.
#[cfg(feature = "parallel")]
fn start_global_pool() -> bool {
    use std::error::Error;
    // On WebAssembly, first use falls back to the calling thread, which a failed build would rule out.
    let build = || rayon::ThreadPoolBuilder::new().build_global();
    let threads_failed = !cfg!(target_family = "wasm") && build().is_err_and(|error| error.source().is_some());
    // Only a panic tells a pool that the program has started from one that it has failed to start.
    !threads_failed && std::panic::catch_unwind(rayon::current_num_threads).is_ok()
}

#[cfg(not(feature = "parallel"))]
fn start_helper(_: Arc<WorkerPool>, _: usize) {}

#[cfg(not(feature = "parallel"))]
pub(crate) fn threads() -> usize {
    1
}
