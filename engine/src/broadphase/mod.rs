//! Finds the pairs of shapes whose boxes have come to overlap.
//!
//! Awake shapes are swept against each other in strips. Those whose box changed are also looked up in the trees of
//! resting shapes. A pair is new when its boxes overlap now and did not before, so no set of known pairs is needed. An
//! edit that could make a pair without moving anything gives its shape a new proxy, whose previous box is empty.

mod bins;
mod bulk;
mod bulk_query;
pub(crate) mod crowd;
mod existing;
mod grid;
mod input;
mod node;
mod stage;
mod strip;
mod tree;

pub(crate) use bulk::TreeItem;
pub(crate) use bulk_query::in_query_blocks;
pub(crate) use existing::ExistingContacts;
pub(crate) use grid::LeafGrid;
pub(crate) use input::{BroadphaseInput, RestingTrees};
pub(crate) use node::{Node, boxes_overlap};
pub(crate) use stage::{Broadphase, RestingPair};
pub(crate) use tree::Tree;
