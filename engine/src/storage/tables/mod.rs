//! What is kept of every body, shape and joint, by slot.

pub(super) mod classes;
pub(super) mod per_body;
pub(super) mod records;
pub(super) mod registry;
pub(super) mod slides;
