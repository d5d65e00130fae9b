//! `sweep2d run`: steps a scene and reports on it.

mod command;
mod files;
mod frames;
mod json;
mod naming;
mod report;
mod table;
mod warnings;

pub use command::{Options, execute};
pub use json::{JsonLines, NamedWorld};
