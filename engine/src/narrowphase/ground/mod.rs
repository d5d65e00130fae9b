//! Corrects the contacts between dynamic shapes and shapes of infinite mass, at seams and in wedges.

mod edge;
mod lists;
mod seams;
mod wedge;

pub(super) use edge::{OverEdge, collide_with_edge};
pub(crate) use seams::Seams;
