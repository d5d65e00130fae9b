//! Finds each awake body's velocity and travel for a step.
//!
//! The model is Erin Catto's "soft step", as in Box2D. Each substep
//!
//! 1. applies bounces, as plain impulses;
//! 2. adds gravity and forces to the velocities, and warm starts with the last substep's impulses;
//! 3. solves the constraints with springs that close their errors (the *biased* pass);
//! 4. moves the bodies;
//! 5. solves again without those springs, so that closing an error leaves no velocity behind (the *relax* pass).
//!
//! `stage.rs` hands out the plan's groups, and `sweep/` takes one group through these steps. The kernels are in
//! `contact/` and `joint/`. They solve a *batch* of eight constraints at a time, and reach bodies through `access/`.
//!
//! That is the *sweep*. The constraints of machines go to the solver in `exact/` instead, which `exact_systems.rs` runs.

mod access;
mod advance;
mod bodies;
mod caps;
mod constants;
mod contact;
mod exact;
mod exact_systems;
mod joined;
mod joint;
mod members;
mod softness;
mod spatial;
mod stage;
mod sweep;

pub(crate) use advance::{Advanced, advance_bodies, advance_proxies};
pub(crate) use joined::JoinedWorlds;
pub(crate) use stage::SolverStage;
