//! Containers that know nothing of physics.

// These two are visible to the parent, because the macros refer to them by their full paths.
pub(super) mod capacity;
pub(super) mod columns;
mod keys;
mod packed;
mod slots;
mod table;

pub(crate) use capacity::{SHORT, grow, next_index, reserve_usual, resize_scratch, trim};
pub(crate) use columns::{Changed, columns, fieldwise_clone};
pub(crate) use keys::Keys;
pub(crate) use packed::{Packable, Packed};
pub(crate) use slots::Slots;
pub(crate) use table::Table;
