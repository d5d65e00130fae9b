//! Sensors, and the fluids that fill some of them.
//!
//! After the bodies have moved, the overlaps of every awake or edited shape are found afresh and compared with those
//! on record. Overlaps between resting shapes stay on record and are not looked at.

mod find;
mod fluid;
mod overlaps;

pub(crate) use fluid::Buoyancy;
pub(crate) use overlaps::{Overlaps, SensorPass};
