//! Questions about where shapes are.

use crate::definition::{Result, ShapeTag, check};
use crate::geometry::{Entry, Line};
use crate::math::{Position, Vec2};
use crate::world::World;

/// A line from one place to another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ray {
    /// Where it starts.
    pub from: Position,
    /// Where it ends.
    pub to: Position,
}

impl Ray {
    /// A ray between two places.
    pub fn new(from: impl Into<Position>, to: impl Into<Position>) -> Self {
        Self { from: from.into(), to: to.into() }
    }
}

/// Where a ray meets a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// The shape.
    pub target: ShapeTag,
    /// How far along the ray, in world units.
    pub distance: f32,
    /// Where.
    pub point: Position,
    /// The shape's outward normal there.
    pub normal: Vec2,
}

impl World {
    /// The first shape that a ray meets.
    ///
    /// # Errors
    /// If an end is not finite or is out of range.
    pub fn cast_ray(&self, ray: Ray) -> Result<Option<RayHit>> {
        check::position("from", ray.from).and(check::position("to", ray.to))?;
        let line = Line::between(ray.from, ray.to);
        let hits = self.shapes().filter_map(|shape| {
            let (distance, normal) = match self.state().placed(shape.id().0.slot).ray(&line)? {
                Entry::Inside => (0.0, Vec2::ZERO),
                Entry::At(distance, normal) => (distance, normal),
            };
            Some(RayHit { target: shape.tag(), distance: distance as f32, point: line.at(distance), normal })
        });
        Ok(hits.min_by(|a, b| a.distance.total_cmp(&b.distance)))
    }
}
