//! Continuous collision: shortens the travel of fast bodies to their first time of impact.
//!
//! Every fast body is swept against the fixed shapes. Ordinary bodies that close on each other fast are then swept in
//! pairs, and last the bullets against everything else. A body that is stopped keeps its speed, and the contact that it
//! gets in the next step resolves the collision. Only a ball that a kinematic or jointed body strikes, and a body whose
//! core circle hits, get their impulse at once.
//!
//! In each pair, the *mover* is the shape that may be stopped, and the *obstacle* is the other. A time is a share of
//! the step, from 0 to 1. A mover's *core circle* is a small circle about its centre, which is kept out of obstacles
//! even when a contact has let the rest of the shape in.

mod bullets;
mod closing;
mod deep_overlap;
mod deflect;
mod fixed;
mod hits;
mod impact;
mod input;
mod meeting;
mod pace;
mod pace_tree;
mod stage;
mod support;
mod sweep;
mod travel;

pub(crate) use deep_overlap::flag_deep_overlaps;
pub(crate) use input::ContinuousInput;
pub(crate) use meeting::Strike;
pub(crate) use stage::{CLOSING_ROUNDS, Continuous};
