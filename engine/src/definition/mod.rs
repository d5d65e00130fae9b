//! What users hand to a world: definitions, settings and handles, and the errors that refuse them.

mod body;
mod chain;
pub(crate) mod check;
mod error;
mod handle;
mod hooks;
mod joint;
pub mod limits;
mod reshape;
mod setters;
mod settings;
mod shape;

pub use body::{Body, BodyKind};
pub use chain::Chain;
pub(crate) use chain::distinct;
pub use error::{Error, Result};
pub(crate) use handle::Handle;
pub use handle::{BodyId, BodyTag, JointId, ShapeId, ShapeTag};
pub use hooks::{ContactEdit, Hooks};
pub use joint::{Joint, JointKind, Motor, Spring};
pub(crate) use setters::setters;
pub(crate) use settings::StepParams;
pub use settings::{Mixing, Settings, Solver};
pub use shape::{Filter, Fluid, Geometry, GravityField, Shape};
