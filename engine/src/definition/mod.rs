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
pub(crate) use settings::StepParams;
pub use settings::{Mixing, Settings};
pub use shape::{Filter, Fluid, Geometry, Shape};

/// Builder methods that each set the field of the same name.
macro_rules! setters {
    ($($(#[$doc:meta])* $field:ident($value:ident: $kind:ty) = $stored:expr;)*) => {$(
        $(#[$doc])*
        #[doc = concat!("Sets [`", stringify!($field), "`](field@Self::", stringify!($field), ").")]
        #[must_use]
        pub fn $field(mut self, $value: $kind) -> Self {
            self.$field = $stored;
            self
        }
    )*};
}
pub(crate) use setters;
