//! Views through which a task reaches the rows that are its own, in columns that other tasks are writing too.
//!
//! Making a view is `unsafe`, and `sweep/` makes them all. Using one is safe: a view reaches only the rows that it
//! was made for, and nothing that it hands out can change which rows those are. So the kernels have no `unsafe`.
//!
//! | View | Reaches |
//! |---|---|
//! | [`Members`] | the world's velocity and travel of some bodies |
//! | [`ConstraintRows`] | the world's manifolds, or joint forces, of some batches |
//! | [`Binder`] | some batches, in order to give them their solver bodies |
//! | [`BoundBatches`] | some batches, and the velocities and travels of their solver bodies |
//! | [`JointedBodies`] | all of the solver bodies that some joint batches move |

mod batch;
mod binding;
mod shared_bodies;
mod world;

pub(super) use batch::{Batch, BoundBatches, ConstraintCounts, ResponseLanes};
pub(super) use binding::{Binder, BindingContext, JointedBodies, NewBatches};
pub(super) use shared_bodies::{SharedBodies, SweptBodies};
pub(super) use world::{ConstraintRows, Members, WorldColumns};
