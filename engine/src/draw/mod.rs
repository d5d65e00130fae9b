//! Debug drawing for any renderer.

mod api;
mod canvas;
mod color;
mod layers;
mod options;

pub use canvas::{Canvas, DrawnShape};
pub use color::Color;
pub use options::{Coloring, DrawOptions};
