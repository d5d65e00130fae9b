//! Solids with holes and islands: making them, tracing them, and carving them.

mod area;
mod blade;
mod carve;
mod cutter;
mod region;
mod trace;

pub use cutter::Cutter;
pub use region::Region;
