//! `sweep2d render`: draws a scene with no window or GPU.

mod command;
mod options;

pub use command::execute;
pub use options::Options;
