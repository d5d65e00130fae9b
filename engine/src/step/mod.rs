//! The pipeline of a step. It owns the stages' scratch memory, and hands each stage the columns that it needs.

mod bundle;
mod collide;
mod context;
mod exact;
mod finish;
mod long_step;
mod pipeline;
mod prefetch;
mod short_step;
mod solve;
mod stats;
mod validate;

pub(crate) use bundle::{BUNDLE_WORLDS, Bundle};
pub(crate) use context::{Hardware, Scratch};
pub(crate) use long_step::{check_step_length, step_in_pieces};
pub(crate) use prefetch::prefetch_for_calls;
pub use stats::Stats;
pub(crate) use stats::Stopwatch;
pub(crate) use validate::validate;
