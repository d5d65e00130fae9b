//! Every change that a user can make to a world. Each is checked in full before anything is changed.

mod apply;
mod body;
mod command;
mod insert;
mod joint;
mod recut;
mod reinsert;
mod shape;

pub(crate) use command::{BodyEdit, Edit};
pub(crate) use insert::check_count;
