//! Checks every invariant of a world against brute force. Nothing here runs in a step.

/// Returns a [`Fault`] with the given message unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err(super::Fault(format!($($message)*)));
        }
    };
}

mod awake;
mod graph;
mod pairs;
mod records;
mod reports;

use super::World;
use super::state::State;
use super::step::{Scratch, Step};
use crate::definition::StepParams;
use crate::parallel::Team;
use crate::storage::Planned;

/// A broken invariant that [`World::validate`] found. It is a bug in the engine, whatever the calls that led to it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the world is inconsistent: {0}")]
pub struct Fault(String);

type Verdict = Result<(), Fault>;

impl World {
    /// Checks the engine's own bookkeeping against brute force: handles, keys, trees, pairs, contacts, colours, islands,
    /// sleep, the hash and the pairing of events. It is for tests and bug reports, and costs as much as many steps.
    ///
    /// # Errors
    /// With the first fault that it finds.
    pub fn validate(&self) -> Result<(), Fault> {
        let state = self.state();
        structure(state)?;
        reports::check(state)?;

        // What edits have left is only settled by a step, so a copy is taken as far as the solver.
        let (mut next, params) = (state.clone(), &StepParams::new(&state.settings, state.settings.dt));
        next.awake.planned = Planned::Nothing;
        let (path, scratch) = (self.path, &mut Scratch::default());
        let step = &mut Step { team: Team::SOLO, path, params, scratch, hooks: &mut () };
        next.settle_edits(step);
        next.find_pairs(step);
        let near = pairs::check_pairs(&next)?;
        next.find_contacts(step);
        next.link_contacts(step);
        pairs::check_contacts(&next, &near)?;
        structure(&next)?;
        graph::check_settled(&next)
    }
}

/// What holds between any two calls.
fn structure(state: &State) -> Verdict {
    records::check(state)?;
    awake::check(state)?;
    graph::check(state)
}

impl State {
    /// The shape slots of two proxies, the lower first.
    fn shapes_named(&self, proxies: [u32; 2]) -> [u32; 2] {
        sorted(proxies.map(|row| self.awake.proxies.header[row as usize].shape))
    }

    /// Two shapes as a fault names them: by their bodies' keys and their numbers.
    fn names(&self, shapes: [u32; 2]) -> [(u64, u32); 2] {
        shapes.map(|shape| self.registry.tag(shape).sort_key())
    }
}

fn sorted([a, b]: [u32; 2]) -> [u32; 2] {
    [a.min(b), a.max(b)]
}

/// Sorts a list, and returns an item that is in it twice.
fn repeated<T: Ord + Copy>(items: &mut [T]) -> Option<T> {
    items.sort_unstable();
    items.windows(2).find(|two| two[0] == two[1]).map(|two| two[0])
}

#[cfg(test)]
mod tests;
