//! Takes one group through a step of the fast solver: prepares its batches, runs the substeps, and stores the results.

mod group;
mod passes;
mod substeps;
mod workspace;

pub(super) use group::solve_group;
pub(super) use workspace::{HeapWorkspace, JointColumnsInUse, StackWorkspace, Workspace};
