//! What games need on top of a world. All of it reads the world and makes ordinary edits.

mod character;
mod clock;
mod cutting;
mod explosion;
mod grab;
mod rope;

pub use character::{Character, Movement};
pub use clock::{Clock, Frame, Smoothing};
pub use cutting::CutReport;
#[cfg(feature = "regions")]
pub use cutting::{Cutter, Region};
pub use explosion::Explosion;
pub use rope::{Rope, RopeParts};
