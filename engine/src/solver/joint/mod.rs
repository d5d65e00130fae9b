//! Joint constraints.
//!
//! Every joint has a *main coordinate*, on which its spring, motor and limits act. That is the angle for the joints of
//! `point.rs`, and a travel, a length or a sum of angles for those of `axial.rs`. The joint's *off-axis* constraints
//! hold its other coordinates rigidly.
//!
//! `stability.rs`, `release.rs` and `geometric_stiffness.rs` keep the joints from making energy. `curvature.rs` and
//! `spring.rs` keep them from losing it.
//!
//! A new kernel with one Jacobian row needs a variant of `JointKernel`, and its match arms in `kinematics.rs`.

mod anchors;
mod axial;
mod batch;
mod curvature;
mod geometric_stiffness;
mod jacobian;
mod kinematics;
mod main_coordinate;
mod point;
mod prepare;
mod release;
mod solve;
mod spring;
mod stability;
mod store;

pub(super) use batch::{JointBatch, JointConstraints, JointExtras};
pub(super) use geometric_stiffness::damp_light_bodies;
pub(super) use main_coordinate::MainCoordinate;
pub(super) use prepare::{JointNeeds, prepare};
pub(super) use solve::sweep;
pub(super) use store::store;
