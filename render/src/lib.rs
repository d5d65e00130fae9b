//! Draws a world with no window or GPU. The `sweep2d` command and the Python package make their pictures with it.
//!
//! ```
//! use sweep2d::{Body, DrawOptions, Position, Shape, World};
//! use sweep2d_render::{Camera, Picture};
//!
//! let mut world = World::new();
//! world.insert(Body::dynamic().shape(Shape::circle(0.5)))?;
//! let camera = Camera::new([Position::new(-2.0, -1.0), Position::new(2.0, 1.0)], [200, 100]);
//! let png = Picture::of(&world, DrawOptions::new(), camera).to_png()?;
//! assert!(png.starts_with(b"\x89PNG"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod animation;
mod camera;
mod picture;
mod raster;
mod svg;

pub use animation::Animation;
pub use camera::Camera;
pub use picture::Picture;
