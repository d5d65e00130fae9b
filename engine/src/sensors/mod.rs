//! Sensors, and the fluids that fill some of them.
//!
//! After the bodies have moved, the overlaps of every awake or edited shape are found again and compared with those on
//! record. Overlaps between resting shapes stay on record, and cost nothing.

mod buoyancy;
mod crowds;
mod find;
mod fluid;
mod overlaps;

pub(crate) use fluid::{FluidPass, changed_fluids, list_sleepers_in};
pub(crate) use overlaps::{Overlaps, SensorPass};
