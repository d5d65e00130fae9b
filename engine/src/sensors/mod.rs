//! Sensors, and the fluids and gravity fields that fill some of them. Either is a *medium*.
//!
//! After the bodies have moved, the overlaps of every awake or edited shape are found again and compared with those on
//! record. Overlaps between resting shapes stay on record, and cost nothing.

mod buoyancy;
mod crowds;
mod find;
mod fluid;
mod form_drag;
mod gravity;
mod media;
mod overlaps;
mod reaction;

pub(crate) use fluid::FluidPass;
pub(crate) use gravity::{GravityPass, gravity_on};
pub(crate) use media::{changed_media, list_sleepers_in};
pub(crate) use overlaps::{Overlaps, SensorPass};
pub(crate) use reaction::list_sleeping_holders;
