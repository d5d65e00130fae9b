//! The exact solver: rigid joints and contacts at any ratio of masses.
//!
//! Its unknowns are the bodies' velocities v, and not the constraints' impulses. Every constraint is some *rows*, and in
//! a pass each row has the law
//!
//! ```text
//! impulse = clamp(base - weight * (J v - target), low, high)
//! ```
//!
//! where a rigid row has a weight far above the system's mass. The pass solves `M v = free momentum + J' impulse`. That
//! v is the minimum of a convex cost, which Newton's method finds. Its matrix is M plus `weight * J' J` for each row
//! that is not clamped. It has a 3 x 3 block for each body and for each linked pair, and it is positive definite however
//! redundant the rows are.
//!
//! A substep is the sweep's: bounces, a biased pass, the move, and a relax pass. The biased pass aims each row so that
//! the move lands on its constraint, which makes this the RATTLE integrator (Andersen 1983) and keeps energy. Both
//! solvers read and write the same stored forces.
//!
//! `system.rs` takes one system through a step. `joint.rs` and `contact.rs` give the rows their laws, and `newton.rs`
//! solves a pass. All of it is scalar and in double precision, which the large weights need.

mod algebra;
mod body;
mod bounce;
mod contact;
mod geometric_stiffness;
mod joint;
mod joint_geometry;
mod matrix;
mod newton;
mod row;
mod scales;
mod span;
mod system;

pub(super) use system::System;
