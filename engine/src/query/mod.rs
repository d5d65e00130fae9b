//! Finding shapes by place: rays, shape casts, overlaps and closest points.
//!
//! Trees and rows only offer candidates. Each answer comes from the exact shapes, and ties go by key.

mod casts;
mod filter;
mod index;
mod probe;
mod ray;
mod search;

pub(crate) use casts::Caster;
pub use casts::QueryHit;
pub use filter::QueryFilter;
pub(crate) use index::AwakeIndex;
pub(crate) use probe::{Beam, Probe, Ripple};
pub use ray::Ray;
pub(crate) use search::{QueryView, STOP, ShapeEntry};
