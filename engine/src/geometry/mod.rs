//! Convex shapes on their own and in pairs, one at a time. The narrowphase has the batched contact kernels.

mod concave;
mod hull;
mod mass;
mod separation;
mod solid;

pub(crate) use mass::Weight;
pub(crate) use separation::{Separation, separation};
pub(crate) use solid::{Class, Placed, Solid, extent};
