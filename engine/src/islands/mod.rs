//! The constraint graph: which bodies form islands, and which constraints can be solved at the same time.
//!
//! Islands are a disjoint-set forest over the awake bodies. A new constraint merges two islands at once. A lost one only
//! marks its island as needing a split, which happens some steps later, or before the island sleeps.
//!
//! Constraints of one colour share no dynamic body. Contacts and joints are coloured separately.

mod batches;
mod forest;
mod graph;
mod plan;
mod scan;
mod sleep;

pub(crate) use batches::Batches;
pub(crate) use graph::{ConstraintKind, add_constraint, colour_bit, mark_for_split, remove_constraint};
pub(crate) use plan::{Group, Plan};
pub(crate) use scan::{ContactScan, EventContact};
pub(crate) use sleep::{SleepCandidate, SleepPass, keep_driven_awake};
