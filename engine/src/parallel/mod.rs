//! Sharing a step among threads.
//!
//! A stage is given a [`Team`] and runs parallel loops on it. A loop is cut into *tasks*, which *workers* run. Worker 0
//! is the *leader*, the thread that called `step`. The others are *helpers*, borrowed from the caller's rayon pool.
//!
//! | The tasks of a loop | Use | In |
//! |---|---|---|
//! | only read, or write atomics | `Team::run`, `ranges` | `team.rs` |
//! | are short, and are known long ahead | `Team::phases` | `phases.rs` |
//! | each fill an output | `Team::collect`, `list` | `disjoint.rs` |
//! | each write a range of some columns | `Team::ranges_mut`, `collect_mut`, `list_mut` | `disjoint.rs` |
//! | each write one item of a slice | `Team::each_mut` | `disjoint.rs` |
//! | write `u32`s anywhere in a column | [`atomics`] | `slices.rs` |
//! | write rows that graph colouring keeps apart | [`UnsafeColumn`] | `unsafe_column.rs` |

mod backoff;
mod disjoint;
mod helpers;
#[cfg(all(test, sweep2d_loom))]
mod models;
mod phases;
mod sharing;
mod slices;
mod spares;
mod sync;
mod task_fn;
mod team;
#[cfg(all(test, not(sweep2d_loom)))]
mod tests;
mod unsafe_column;
mod worker_pool;

pub(crate) use helpers::{cores, threads, with_team};
pub use sharing::Sharing;
pub(crate) use sharing::SharingChoice;
pub(crate) use slices::{atomics, pick, pick_lanes};
pub(crate) use spares::Spares;
pub(crate) use team::Team;
pub(crate) use unsafe_column::Offsets;
pub(crate) use unsafe_column::UnsafeColumn;
pub(crate) use worker_pool::WorkerPool;
