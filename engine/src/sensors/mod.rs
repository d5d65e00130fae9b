//! Sensors, and the fluids that fill some of them.
//!
//! After the bodies have moved, the overlaps of every awake or edited shape are found again and compared with those on
//! record. Overlaps between resting shapes stay on record, and cost nothing.

mod buoyancy;
mod find;
mod fluid;
mod overlaps;

pub(crate) use fluid::{FluidPass, sleepers_in_changed_fluids};
pub(crate) use overlaps::{Overlaps, SensorPass};
