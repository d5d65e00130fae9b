//! Steps several small worlds side by side, so that their constraints fill the solver's lanes.
//!
//! Each world goes through the stages before and after the solver by itself. Between them, the rows that the solver needs
//! are joined into one set of columns and solved as one group. Every constraint keeps its colour, and no lane affects
//! another, so each world gets the bits that it would get alone.

use super::context::{Scratch, Step};
use super::prefetch::prefetch_for_steps;
use crate::definition::StepParams;
use crate::islands::Plan;
use crate::parallel::Team;
use crate::simd::Backend;
use crate::solver::{JoinedWorlds, SolverStage};
use crate::state::State;

/// The most worlds in a bundle. One constraint from each fills the widest pack that the solver has.
pub(crate) const BUNDLE_WORLDS: usize = 32;

/// The most proxies of a world in a bundle. A larger world fills its own lanes, and gains more from keeping its caches.
const MAX_PROXIES: usize = 64;

/// After this many steps a world frees the room that its contacts have needed at their most, since that adds up.
const SHRINK_INTERVAL: u64 = 16;

/// The states of a bundle's worlds. A place can be empty.
pub(crate) type BundleStates<'a> = [Option<&'a mut State>; BUNDLE_WORLDS];

/// The memory in which one thread steps bundle after bundle. The worlds need none of their own.
#[derive(Default)]
pub(crate) struct Bundle {
    /// One for each place.
    scratches: Vec<Scratch>,
    joined: JoinedWorlds,
    plan: Plan,
    solver: SolverStage,
}

impl Bundle {
    /// Whether a world is small enough.
    pub fn takes(state: &State) -> bool {
        state.awake.proxies.len() <= MAX_PROXIES && state.awake.bodies.len() <= MAX_PROXIES
    }

    /// Moves each world on by its own step.
    pub fn step(&mut self, backend: Backend, states: &mut BundleStates) {
        sweep2d_profiling::zone!("bundle");
        let used = states.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        if self.scratches.len() < used {
            self.scratches.resize_with(used, Scratch::default);
        }
        let mut unsolved = [false; BUNDLE_WORLDS];
        for (place, is_unsolved) in unsolved.iter_mut().enumerate().take(used) {
            prefetch_for_steps(|ahead| states.get(place + ahead)?.as_deref());
            self.run(backend, states, place, |step| {
                step.state.mark_caches_stale();
                step.settle_edits();
                step.find_pairs();
                step.find_contacts();
                step.update_graph();
                *is_unsolved = JoinedWorlds::can_join(&step.state.awake);
                if *is_unsolved {
                    step.before_solver();
                } else {
                    step.update_plan();
                    step.before_solver();
                    step.run_solver();
                }
            });
        }
        while unsolved.contains(&true) {
            self.solve_alike(backend, states, &mut unsolved);
        }
        for place in 0..used {
            self.run(backend, states, place, |step| {
                step.after_solver();
                step.stop_fast_bodies();
                step.finish();
                if step.state.steps.is_multiple_of(SHRINK_INTERVAL) {
                    step.state.awake.contacts.shrink_to_fit();
                }
                step.state.mark_caches_stale();
            });
        }
    }

    /// Runs some stages on the world in one place, if there is one.
    fn run(&mut self, backend: Backend, states: &mut BundleStates, place: usize, stages: impl FnOnce(&mut Step)) {
        if let Some(state) = &mut states[place] {
            let (scratch, params) = (&mut self.scratches[place], &StepParams::new(&state.settings, state.settings.dt));
            stages(&mut Step { state, scratch, params, team: Team::SOLO, backend, hooks: &mut () });
        }
    }

    /// Solves the first of the unsolved worlds, together with all that have the same settings.
    fn solve_alike(&mut self, backend: Backend, states: &mut BundleStates, unsolved: &mut [bool; BUNDLE_WORLDS]) {
        let (mut settings, mut chosen) = (None, [false; BUNDLE_WORLDS]);
        for (place, state) in states.iter().enumerate() {
            if let Some(state) = state.as_ref().filter(|_| unsolved[place]) {
                chosen[place] = *settings.get_or_insert(state.settings) == state.settings;
                unsolved[place] = !chosen[place];
            }
        }
        let worlds = || states.iter().zip(chosen).filter_map(|(state, chosen)| state.as_deref().filter(|_| chosen));
        let Some(first) = worlds().next() else { return };
        let mut registries = [&first.registry; BUNDLE_WORLDS];
        self.joined.clear();
        for (state, registry) in worlds().zip(&mut registries) {
            *registry = &state.registry;
            self.joined.add(&state.awake);
        }
        let (params, awake) = (StepParams::new(&first.settings, first.settings.dt), self.joined.columns());
        self.plan.update(Team::SOLO, awake, &first.registry);
        self.solver.solve(Team::SOLO, backend, &params, &self.plan, awake, &registries);
        let worlds = states.iter_mut().zip(chosen).filter_map(|(state, chosen)| state.as_mut().filter(|_| chosen));
        self.joined.hand_back(worlds.map(|state| &mut state.awake));
    }
}
