//! The contents of a scene file, as plain data. Numbers keep the file's double precision.
//!
//! Each kind of thing has one file, which holds its type, its keys in a scene file, and its conversion to the engine's
//! definition (`to_engine`) and back (`from_engine`).

mod action;
mod body;
pub(crate) mod convert;
mod joint;
mod scene;
mod settings;
mod shape;

pub use action::{Action, Change, Character, Fitting, Sight, Verb};
pub use body::{Body, BodyKind};
pub use convert::Point;
pub use joint::{Joint, JointKind, Motor, Spring};
pub use scene::Scene;
pub use settings::Settings;
pub use shape::{Fluid, Geometry, GravityField, Shape};
pub use sweep2d::{Mixing, Solver};
