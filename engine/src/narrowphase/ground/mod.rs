//! Corrects the contacts between dynamic shapes and shapes of infinite mass, at seams, in wedges and on circles.

mod edge;
mod lists;
mod round;
mod seams;
mod wedge;

pub(super) use edge::{OverEdge, collide_with_edge};
pub(crate) use lists::{GroundLists, SupportingContact};
pub(super) use round::rest_on_circle;
pub(crate) use seams::Seams;
