//! Solids with holes and islands: making them, tracing them, and carving them.

mod area;
mod carve;
mod region;
mod trace;

pub use carve::{Carved, Cutter};
pub use region::Region;
