//! Computes the contact manifold of every pair and contact, 8 or 16 at a time, grouped by the kinds of their shapes.
//!
//! A contact lasts while its shapes stay within the contact margin, and its forces warm start its new points. `hold.rs`
//! keeps faces at rest from turning, and `near_miss.rs` lets shapes pass corners. Two later passes can disable a
//! contact or replace its points: `filter.rs` for one-way shapes and hooks, and `ground/` for ghost collisions.

mod begin;
mod blocks;
mod changes;
mod clip;
mod filter;
mod ground;
mod hold;
mod input;
mod kernels;
mod near_miss;
mod one_way;
mod setup;
mod solid_side;
mod stage;
mod update;

pub(crate) use filter::ContactFilter;
pub(crate) use ground::{GroundLists, Seams, SupportingContact};
pub(crate) use input::NarrowphaseInput;
pub(crate) use setup::ContactSetup;
pub(crate) use solid_side::{SolidSide, SolidSides};
pub(crate) use stage::Narrowphase;
