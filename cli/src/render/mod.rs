//! `sweep2d render`: draws a scene with no window or GPU.

mod animation;
mod camera;
mod command;
mod options;
mod picture;
mod raster;
mod svg;

pub use command::execute;
pub use options::Options;
