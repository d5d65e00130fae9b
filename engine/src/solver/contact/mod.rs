//! Contact constraints: non-penetration, friction, rolling resistance and bounces, and the locks that they allow for.

pub(super) mod axis_locks;
mod batch;
mod curvature;
mod prepare;
mod restitution;
mod solve;
mod stability;
mod store;
mod velocities;

pub(super) use batch::{ContactBatch, ContactConstraints, ContactExtras};
pub(super) use curvature::ArcTime;
pub(super) use prepare::{PrepareInput, prepare};
pub(super) use restitution::{BounceRound, MAX_BOUNCE_ROUNDS, PROPAGATED_RESTITUTION, bounce};
pub(super) use solve::{SLIDING_PUSH_SHARE, UNSWEPT_STEPS, sweep};
pub(super) use store::store;
