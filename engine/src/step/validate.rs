//! Runs the validator's checks on a world, and on a copy of it between the stages of a step.

use super::context::{Scratch, Step};
use crate::definition::StepParams;
use crate::parallel::Team;
use crate::simd::Backend;
use crate::state::{Fault, State, validate as check};

pub(crate) fn validate(state: &State, backend: Backend) -> Result<(), Fault> {
    check::structure(state)?;
    check::events(state)?;

    // What edits have left pending is only settled by a step, so a copy is taken as far as the solver.
    let params = &StepParams::new(&state.settings, state.settings.dt);
    let (state, scratch) = (&mut state.clone(), &mut Scratch::default());
    let mut step = Step { state, scratch, params, team: Team::SOLO, backend, hooks: &mut () };
    step.settle_edits();
    step.find_pairs();
    let pairs = check::pairs(step.state)?;
    step.find_contacts();
    step.build_islands();
    check::contacts(step.state, &pairs)?;
    check::structure(step.state)?;
    check::settled_graph(step.state)
}
