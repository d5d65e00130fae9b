//! Finding shapes by place: rays, shape casts, overlaps and closest points.
//!
//! Boxes only pick out candidates. Each answer comes from the exact shapes, and ties go to the lower key.

mod box_test;
mod casts;
mod filter;
mod index;
mod outlines;
mod ray;
mod search;

pub use casts::QueryHit;
pub(crate) use casts::{BoxOverlap, PointProximity, ShapeCast};
pub use filter::QueryFilter;
pub(crate) use index::AwakeIndex;
pub(crate) use outlines::query_outline;
pub use ray::Ray;
pub(crate) use search::{Candidate, QueryView};
