//! Scene files and built-in scenes for sweep2d.
//!
//! A [`Scene`] is plain data that mirrors a scene file key for key. Units are metres, kilograms, seconds and radians;
//! y is up and angles turn counter-clockwise.
//!
//! A later release may add fields to the structs and variants to the enums, so start from a `Default`, a `new` or a
//! function of [`build`]. Each variant keeps its fields for good.

pub mod build;
pub mod builtin;
mod error;
mod file;
mod framing;
mod json;
mod model;
mod run;
mod timeline;

pub use error::{Error, Problem};
pub use framing::Framing;
pub use json::text::{MAX_FILE_BYTES, MAX_NESTING, MAX_OBJECTS};
pub use model::{
    Action, Body, BodyKind, Change, Character, Fitting, Fluid, Geometry, GravityField, Joint, JointKind, Mixing, Motor,
    Point, Scene, Settings, Shape, Sight, Solver, Spring, Verb,
};
pub use run::{Member, Note, Query, QueryReport, Roster, Run};
