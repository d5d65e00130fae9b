//! The definition of what carving takes out.

use crate::definition::{Shape, setters};
use crate::math::Position;

/// An area to take out of a body, for [`World::carve`](crate::World::carve).
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Cutter {
    /// The shapes that make up the area. Only their outlines, offsets and angles count.
    pub shapes: Vec<Shape>,
    /// Where their origin is in the world.
    pub position: Position,
    /// How far they are turned about it, in radians.
    #[cfg_attr(feature = "serde", serde(default))]
    pub angle: f64,
    /// Whether the parts that it cuts off a static or kinematic body become dynamic bodies. The largest part never does.
    /// Off by default, so that they stay where they are.
    #[cfg_attr(feature = "serde", serde(default))]
    pub detach: bool,
}

impl Cutter {
    /// One shape at a place in the world.
    pub fn new(shape: Shape, position: impl Into<Position>) -> Self {
        Self::from_shapes([shape], position)
    }

    /// Several shapes, such as those of a [`Region`](crate::Region), at a place in the world.
    pub fn from_shapes(shapes: impl IntoIterator<Item = Shape>, position: impl Into<Position>) -> Self {
        Self { shapes: shapes.into_iter().collect(), position: position.into(), angle: 0.0, detach: false }
    }

    setters! {
        angle(radians: f64) = radians;
        detach(on: bool) = on;
    }
}
