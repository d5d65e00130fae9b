//! A world's state, and every operation that has to keep its parts consistent with each other.
//!
//! The stages below this layer each work on a few columns. Whatever touches records, columns, trees and events together
//! is a method of [`State`] here.

mod allocators;
mod box_space;
mod contacts;
mod crowds;
mod data;
mod edit;
mod events;
mod grab;
mod loose_sleepers;
mod mass;
mod sets;
mod settle;
mod sleep;
mod touches;
pub(crate) mod validate;

pub(crate) use allocators::HandleAllocator;
pub(crate) use data::{BodyMotion, Pending, State};
pub(crate) use edit::{BodyEdit, Edit, check_count};
pub use events::{BrokenJoint, Events, Hit, ShapePair, Warning};
pub(crate) use events::{MovedContact, MovedContacts};
pub use grab::Grab;
pub(crate) use mass::Distribution;
pub(crate) use touches::Touches;
pub use validate::Fault;
