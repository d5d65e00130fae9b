//! Borrows a crew's helpers from the caller's rayon pool.

pub(crate) use implementation::{threads, with_team};

#[cfg(feature = "parallel")]
mod implementation {
    use std::sync::Arc;
    use std::sync::atomic::Ordering::{AcqRel, Release};

    use crate::parallel::{Crew, Team};

    /// Threads in the caller's pool.
    pub(crate) fn threads() -> usize {
        rayon::current_num_threads()
    }

    /// Runs `lead` on the calling thread, with up to `workers - 1` helpers. `kept` saves the crew for the next step.
    pub(crate) fn with_team(kept: &mut Option<Arc<Crew>>, workers: usize, lead: &mut (dyn FnMut(Team) + Send)) {
        if workers < 2 {
            return lead(Team::SOLO);
        }
        kept.take_if(|crew| crew.hired.len() != workers);
        let crew = &*kept.get_or_insert_with(|| Arc::new(Crew::new(workers)));
        crew.set_open(true);
        let mut lead = || {
            let _close = Close(crew);
            lead(Team(Some(crew)));
        };
        if rayon::current_thread_index().is_some() {
            return join(crew, workers - 1, &mut lead);
        }
        // From outside the pool a join would wait for a free thread, so the helpers are sent off on their own.
        for worker in (1..workers).filter(|&worker| !crew.hired[worker].swap(true, AcqRel)) {
            let crew = Arc::clone(crew);
            rayon::spawn(move || {
                crew.help(worker);
                crew.hired[worker].store(false, Release);
            });
        }
        lead();
    }

    /// Offers each helper's place to the pool. One that nobody takes comes back after the step, and ends at once.
    fn join(crew: &Crew, worker: usize, lead: &mut (dyn FnMut() + Send)) {
        if worker == 0 {
            return lead();
        }
        let help = || {
            if !crew.hired[worker].swap(true, AcqRel) {
                crew.help(worker);
                crew.hired[worker].store(false, Release);
            }
        };
        rayon::join(|| join(crew, worker - 1, lead), help);
    }

    /// Sends the helpers home, even when the leader unwinds.
    struct Close<'a>(&'a Crew);

    impl Drop for Close<'_> {
        fn drop(&mut self) {
            self.0.set_open(false);
        }
    }
}

#[cfg(not(feature = "parallel"))]
mod implementation {
    use std::sync::Arc;

    use crate::parallel::{Crew, Team};

    pub(crate) fn threads() -> usize {
        1
    }

    pub(crate) fn with_team(_: &mut Option<Arc<Crew>>, _: usize, lead: &mut (dyn FnMut(Team) + Send)) {
        lead(Team::SOLO);
    }
}
