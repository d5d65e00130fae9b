//! Convex shapes on their own and in pairs, one at a time. The narrowphase has the batched contact kernels.
//!
//! Every shape is a convex *core*, which is a point, a segment or a polygon, grown by a rounding radius.

mod advancement;
mod concave;
mod convex;
mod corner;
mod distance;
mod hull;
mod intersection;
mod line;
mod mass;
mod placed;
mod ray;
mod separation;
mod shape_cast;
#[cfg(test)]
mod tests;
mod touch;

pub(crate) use advancement::{Advancement, AdvancementResult, Progress, StepTime};
pub(crate) use convex::{Convex, ConvexClass};
pub(crate) use corner::Corner;
pub(crate) use corner::rotated_bounds;
pub(crate) use distance::MIN_NORMALIZABLE;
pub(crate) use hull::{exact_hull, hull, orientation};
pub(crate) use intersection::{intersection_moments, outline};
pub(crate) use line::Line;
pub(crate) use mass::{MassMoments, Moments};
pub(crate) use placed::Placed;
pub(crate) use ray::RayEntry;
pub(crate) use separation::{Separation, separation};
pub(crate) use shape_cast::shape_cast;
pub(crate) use touch::first_touch;
