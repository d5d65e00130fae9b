//! Checks every invariant of a state against brute force. Nothing here runs in a step.

mod awake;
mod events;
mod fault;
mod graph;
mod pairs;
mod records;

pub(crate) use events::check as events;
pub use fault::Fault;
pub(crate) use graph::check_settled as settled_graph;
pub(crate) use pairs::{check_contacts as contacts, check_pairs as pairs};

/// Checks what holds between any two calls.
pub(crate) fn structure(state: &super::data::State) -> Result<(), Fault> {
    records::check(state)?;
    awake::check(state)?;
    graph::check(state)
}
