//! The definitions of a world's settings, bodies, shapes and joints. Their fields are the keys of scene files.

mod body;
mod joint;
mod settings;
mod shape;

pub use body::{sw2_body_def, sw2_body_kind};
pub use joint::{sw2_joint_def, sw2_motor, sw2_spring};
pub use settings::{sw2_settings, sw2_solver};
pub use shape::{read_pieces, read_shape, sw2_shape_def};
