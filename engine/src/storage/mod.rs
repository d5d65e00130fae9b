//! Where a world keeps things.
//!
//! Every body, shape and joint has a record in the [`Registry`], whose tables are shared between clones in
//! copy-on-write chunks. What is awake also has a row in the flat columns of [`Awake`], which are all that the stages
//! walk. A row that leaves is marked dead, so that no index moves, and the columns are compacted once enough are.

mod bodies;
mod columns;
mod compact;
mod contacts;
mod joints;
mod keys;
mod proxies;
mod records;
mod registry;
mod slots;
mod table;

pub(crate) use bodies::{Bodies, BodyFlags, BodyRow, Extent};
pub(crate) use columns::{SHORT, fieldwise_clone, grow, next_index, reserve_usual, resize_scratch, trim};
pub(crate) use compact::CompactionScratch;
pub(crate) use contacts::{CollisionKernel, ContactFlags, ContactHeader, ContactRecord, Contacts, Manifold, Pair};
pub(crate) use joints::{JointFlags, JointForces, JointHeader, JointKernel, JointParameters, JointRow, Joints};
pub(crate) use proxies::{Placement, Proxies, ProxyFlags, ProxyHeader, ProxyRow, ShapeInfo};
pub(crate) use records::{
    BodyOptions, BodyRecord, BodySet, JointRecord, MassData, ShapeRecord, SharedShape, SleepingIsland,
};
pub(crate) use registry::Registry;
pub(crate) use table::Table;

/// The index that stands for no row or slot.
pub(crate) const NONE: u32 = u32::MAX;

/// The colour of a constraint that is not in the graph.
pub(crate) const UNCOLOURED: u8 = u8::MAX;

/// The colour of constraints for which no other was free. They are solved one at a time, in key order.
pub(crate) const OVERFLOW: u8 = 32;

/// How much of the solver's last plan still fits the rows.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Planned {
    #[default]
    Nothing,
    /// Contacts have come and gone, but each island is still within one group.
    Groups,
    Batches,
}

fieldwise_clone! {
    /// Everything that a step walks.
    #[derive(Default)]
    pub(crate) struct Awake {
        pub bodies: Bodies,
        pub proxies: Proxies,
        /// Proxies whose boxes overlap but which do not touch.
        pub pairs: Vec<Pair>,
        pub contacts: Contacts,
        pub joints: Joints,
        pub planned: Planned,
    }
}
