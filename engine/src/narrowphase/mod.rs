//! Computes the contact manifold of every pair and contact, eight at a time, grouped by the kinds of their shapes.
//!
//! A contact lasts while its shapes stay within the contact margin, and its forces warm start its new points. Two later
//! passes can disable a contact or replace its points: `filter.rs` for one-way shapes and hooks, and `seams.rs` for
//! ghost collisions.

mod begin;
mod blocks;
mod changes;
mod clip;
mod edge;
mod filter;
mod input;
mod kernels;
mod one_way;
mod seams;
mod setup;
mod solid_side;
mod stage;
mod update;

pub(crate) use filter::ContactFilter;
pub(crate) use input::NarrowphaseInput;
pub(crate) use seams::Seams;
pub(crate) use setup::ContactSetup;
pub(crate) use solid_side::{SolidSide, SolidSides};
pub(crate) use stage::Narrowphase;
