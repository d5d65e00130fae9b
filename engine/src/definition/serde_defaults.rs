//! The defaults that are not zero, for the fields that text can leave out. Each is read from its type's constructor.

use super::shape::{Fluid, Shape};

pub fn density() -> f32 {
    Shape::circle(1.0).density
}

pub fn friction() -> f32 {
    Shape::circle(1.0).friction
}

pub fn enabled() -> bool {
    Shape::circle(1.0).enabled
}

pub fn drag() -> f32 {
    Fluid::new(1.0).drag
}
