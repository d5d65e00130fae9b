//! A proxy is a shape as the collision stages see it.
//!
//! Every enabled shape of an awake body has one. A fixed or sleeping shape gets a *static proxy* once something awake
//! comes near it, so that the kernels read one kind of row.

mod outlines;
mod placement;
mod rows;

pub(crate) use outlines::{CornerLanes, Outlines};
pub(crate) use placement::{Placement, PlacementLanes};
pub(super) use rows::SMALL_HULL;
pub(crate) use rows::{Proxies, ProxyFlags, ProxyHeader, ProxyRow, ShapeInfo};
