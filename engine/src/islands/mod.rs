//! The constraint graph: which bodies form islands, and which constraints can be solved at the same time.
//!
//! Islands are a disjoint-set forest over the awake bodies. A new constraint merges two islands at once. A lost one only
//! marks its island as needing a split, which happens some steps later, or before the island sleeps.
//!
//! Constraints of one colour share no dynamic body. Contacts and joints are coloured separately.
//!
//! Some constraints are taken out of the sweep's batches, and go into systems for the exact solver.

mod batches;
mod choice;
mod elimination;
mod forest;
mod graph;
mod hubs;
mod layout;
mod load_ratio;
mod plan;
mod scan;
mod sleep;
mod sleep_timers;
mod systems;

pub(crate) use batches::Batches;
pub(crate) use choice::SolverChoice;
pub(crate) use elimination::Pattern;
pub(crate) use graph::{ConstraintKind, add_constraint, colour_bit, mark_for_split, remove_constraint};
pub(crate) use layout::{Link, SystemLayout};
pub(crate) use plan::{Group, Plan};
pub(crate) use scan::{ContactScan, EventContact};
pub(crate) use sleep::{SleepCandidate, SleepPass, keep_driven_awake};
pub(crate) use sleep_timers::{StepMotions, update_sleep_timers};
pub(crate) use systems::Systems;
