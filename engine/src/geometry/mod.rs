//! Convex shapes on their own and in pairs, one at a time. The narrowphase has the batched contact kernels.

mod concave;
mod convex;
mod corner;
mod hull;
mod mass;
mod overlap;
mod ray;
mod separation;
mod sweep;
#[cfg(test)]
mod tests;

pub(crate) use convex::{Convex, ConvexClass, Placed, extent};
pub(crate) use corner::Corner;
pub(crate) use mass::Moments;
pub(crate) use overlap::overlap;
pub(crate) use ray::{Entry, Line};
pub(crate) use separation::{Separation, separation};
pub(crate) use sweep::sweep;
