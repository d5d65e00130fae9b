//! Bodies that break.
//!
//! Every cut has three phases. It replaces the shapes that it meets by smaller ones on the same body, finds the *parts*
//! into which the body's shapes now hang together, and makes each part but the largest a body of its own, a *piece*.

mod attachments;
mod body_shapes;
mod outline;
mod parts;
mod pieces;
#[cfg(feature = "regions")]
mod regions;
mod report;
mod shatter;
mod slice;

#[cfg(feature = "regions")]
pub use regions::{Cutter, Region};
pub use report::CutReport;
