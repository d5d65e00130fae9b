//! What continuous collision reads.

use crate::broadphase::{LeafGrid, RestingTrees};
use crate::definition::StepParams;
use crate::narrowphase::GroundLists;
use crate::storage::Registry;

/// The shapes and the settings that the sweeps need, beside the awake bodies.
#[derive(Clone, Copy)]
pub(crate) struct ContinuousInput<'a> {
    pub registry: &'a Registry,
    pub resting: &'a RestingTrees,
    pub fixed_grid: &'a LeafGrid,
    pub ground: &'a GroundLists,
    pub params: &'a StepParams,
}
