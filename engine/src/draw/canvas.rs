//! What a renderer implements, and what it is handed.

use std::f64::consts::TAU;
use std::fmt;

use super::color::Color;
use crate::definition::ShapeTag;
use crate::geometry::{ConvexClass, Placed};
use crate::math::{Position, Rotation, Vec2};

/// How many lines [`Canvas::shape`] draws a circle with by default.
const CIRCLE_SIDES: u32 = 24;

/// A renderer for [`World::draw`](crate::World::draw). Places are in the world, and the canvas maps them to its screen.
///
/// Lines and dots are enough. One that can fill also implements [`shape`](Self::shape).
pub trait Canvas {
    /// Draws a line about a pixel wide.
    fn line(&mut self, from: Position, to: Position, color: Color);

    /// Draws a dot a few pixels wide.
    fn dot(&mut self, at: Position, color: Color);

    /// Draws a shape. By default this is its outline in lines, with a spoke if it is a circle.
    fn shape(&mut self, shape: &DrawnShape<'_>) {
        let mut points = shape.outline(CIRCLE_SIDES);
        let Some(first) = points.next() else { return };
        let last = points.fold(first, |from, to| {
            self.line(from, to, shape.color);
            to
        });
        self.line(last, first, shape.color);
        if shape.corners().len() == 1 {
            self.line(shape.center(), shape.center() + shape.axis() * shape.radius(), shape.color);
        }
    }
}

/// A shape to draw: a convex core of [`corners`](Self::corners), grown outwards by a [`radius`](Self::radius).
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct DrawnShape<'a> {
    /// Which shape it is.
    pub tag: ShapeTag,
    /// Its colour under the chosen [`Coloring`](super::Coloring).
    pub color: Color,
    /// Whether it is a sensor, which should not hide what is in it.
    pub sensor: bool,
    pub(super) placed: Placed<'a>,
}

impl<'a> DrawnShape<'a> {
    /// The centre of its core, in the world.
    pub fn center(&self) -> Position {
        self.placed.center
    }

    /// The unit direction of its own x axis in the world: the cosine and sine of its angle.
    pub fn axis(&self) -> Vec2 {
        self.placed.rotation.apply(Vec2::X)
    }

    /// How far its surface is from its core, in world units.
    pub fn radius(&self) -> f32 {
        self.placed.convex.radius
    }

    /// Half the size of its core along its own axes, in world units, unless it is a polygon. A capsule's or a segment's
    /// has no height, and a circle's is zero.
    pub fn half_size(&self) -> Option<Vec2> {
        (self.placed.convex.class != ConvexClass::Hull).then_some(self.placed.convex.half_size)
    }

    /// The corners of its core, counter-clockwise, from its centre and along the world's axes. A circle has one, and a
    /// capsule or a segment has two.
    pub fn corners(&self) -> impl ExactSizeIterator<Item = Vec2> + Clone + use<'a> {
        let Placed { convex, rotation, .. } = self.placed;
        let is_line = convex.class == ConvexClass::Rectangle && convex.half_size.y == 0.0;
        (0..if is_line { 2 } else { convex.corners.len() }).map(move |index| rotation.apply(convex.point(index)))
    }

    /// Points on its surface in the world, counter-clockwise. Curves are cut so that a circle has this many `sides`, or
    /// three if that is more.
    pub fn outline(&self, sides: u32) -> impl Iterator<Item = Position> + use<'a> {
        let Placed { convex, center, rotation } = self.placed;
        let count = self.corners().len();
        let max_angle = TAU / f64::from(sides.max(3));
        let normal = move |edge: usize| convex.normal(if count == 2 { 2 * edge } else { edge });
        (0..count).flat_map(move |index| {
            let (from, to) = (normal((index + count - 1) % count), normal(index));
            let turn = if count == 1 { TAU } else { libm::atan2(from.cross(to).abs().into(), from.dot(to).into()) };
            let pieces = ((turn / max_angle - 1e-6).ceil() as u32).max(1);
            let points = if convex.radius == 0.0 { 1 } else { pieces + u32::from(count > 1) };
            (0..points).map(move |piece| {
                let outwards = Rotation::new(turn * f64::from(piece) / f64::from(pieces)).apply(from);
                center + rotation.apply(convex.point(index) + outwards * convex.radius)
            })
        })
    }
}

impl fmt::Debug for DrawnShape<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DrawnShape").field("tag", &self.tag).field("center", &self.center()).finish_non_exhaustive()
    }
}
