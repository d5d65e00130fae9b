//! Where a world keeps things.
//!
//! Every body, shape and joint has a record in the [`Registry`], addressed by *slot*. Clones share those tables in
//! copy-on-write chunks. Whatever is awake also has a *row* in the flat columns of [`Awake`], which are all that the
//! stages of a step walk. A body or proxy that leaves is only marked dead, so that no row number changes, and the
//! columns are compacted once enough rows are dead.

mod awake;
mod bodies;
mod collider;
mod contacts;
mod containers;
mod forest;
mod frames;
mod joint_forces;
mod joints;
mod manifold;
mod pairs;
mod proxies;
mod sentinels;
mod tables;

pub(crate) use awake::{Awake, CompactionScratch};
pub(crate) use bodies::{Bodies, BodyFlags, BodyRow, Extent, Load, Response, Travel, Velocity};
pub(crate) use collider::{AwakeCollider, StoredCollider, may_form_contact};
pub(crate) use contacts::{ContactFlags, ContactHeader, ContactRecord, Contacts};
pub(crate) use containers::{
    Changed, Keys, Packable, Packed, SHORT, Slots, Table, fieldwise_clone, grow, next_index, reserve_usual,
    resize_scratch, trim,
};
pub(crate) use forest::find_root;
pub(crate) use frames::BodyFrames;
pub(crate) use joint_forces::{AxialForceLanes, AxialForces, JointForceLanes, JointForces};
pub(crate) use joints::{
    CoordinateParameterLanes, JointFamily, JointFlags, JointHeader, JointKernel, JointParameters, JointRow,
    KernelParameters, MotorJointParameters, SliderParameters, UNBOUNDED,
};
pub(crate) use manifold::{ContactForces, Manifold, ManifoldLanes};
pub(crate) use pairs::{CollisionKernel, Pair};
pub(crate) use proxies::{
    CornerLanes, Outlines, Placement, PlacementLanes, Proxies, ProxyFlags, ProxyHeader, ProxyRow, ShapeInfo,
};
pub(crate) use sentinels::{NONE, OVERFLOW, UNCOLOURED};
pub(crate) use tables::classes::{Classes, ShapeClass};
pub(crate) use tables::per_body::{BodyValue, PerBody};
pub(crate) use tables::records::{
    BodyContact, BodyOptions, BodyRecord, BodySet, EASING_TIME, JointRecord, MassData, ShapeRecord, SharedShape,
    SleepingIsland,
};
pub(crate) use tables::registry::Registry;
pub(crate) use tables::slides::AnchorSlide;
