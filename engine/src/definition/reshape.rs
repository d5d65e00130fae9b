//! Scaling and mirroring the definition of a shape.

use super::shape::{Geometry, GravityField, Shape};
use crate::math::Vec2;

impl Shape {
    /// The shape grown by `factor` about its body's origin. Its material and speeds stay as they are.
    ///
    /// A negative factor also turns it by half a turn. Zero, or a size beyond the [`limits`](crate::limits), is
    /// refused when the shape is given to a world.
    #[must_use]
    pub fn scaled(self, factor: f32) -> Self {
        Self {
            geometry: self.geometry.mapped(|point| point * factor, factor.abs()),
            offset: self.offset * factor,
            one_way: self.one_way.map(|side| if factor < 0.0 { -side } else { side }),
            gravity: self.gravity.map(|field| field.mapped(|point| point * factor)),
            ..self
        }
    }

    /// The shape's mirror image across its body's y axis, as for a sprite that turns to face the other way.
    ///
    /// Its solid side, the direction of its surface speed and the centre of its field are mirrored with it.
    #[must_use]
    pub fn mirrored(self) -> Self {
        let mirror = |v: Vec2| Vec2::new(-v.x, v.y);
        let mut geometry = self.geometry.mapped(mirror, 1.0);
        if let Geometry::Segment { points, .. } = &mut geometry {
            // A one-sided segment is solid on its right. Mirroring makes that its left, and reversing it makes it its
            // right again.
            points.reverse();
        }
        Self {
            geometry,
            offset: mirror(self.offset),
            angle: -self.angle,
            one_way: self.one_way.map(mirror),
            gravity: self.gravity.map(|field| field.mapped(mirror)),
            surface_speed: -self.surface_speed,
            ..self
        }
    }
}

impl Geometry {
    /// The outline with each point moved and each size multiplied.
    fn mapped(&self, moved: impl Fn(Vec2) -> Vec2, scale: f32) -> Self {
        match *self {
            Self::Circle { radius } => Self::Circle { radius: radius * scale },
            Self::Capsule { points, radius } => Self::Capsule { points: points.map(moved), radius: radius * scale },
            Self::Segment { points, one_sided } => Self::Segment { points: points.map(moved), one_sided },
            Self::Rectangle { size, radius } => Self::Rectangle { size: size * scale, radius: radius * scale },
            Self::Polygon { ref points, radius } => {
                Self::Polygon { points: points.iter().copied().map(moved).collect(), radius: radius * scale }
            }
        }
    }
}

impl GravityField {
    /// The field with its centre moved.
    fn mapped(self, moved: impl Fn(Vec2) -> Vec2) -> Self {
        match self {
            Self::Uniform { .. } => self,
            Self::Radial { pull, power, center } => Self::Radial { pull, power, center: center.map(moved) },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mirrored_floor_is_still_solid_from_above_and_runs_the_other_way() {
        let floor = |a: f32, b: f32| {
            Shape::new(Geometry::Segment { points: [Vec2::new(a, 0.0), Vec2::new(b, 0.0)], one_sided: true })
        };
        let shape = floor(3.0, 1.0).offset([2.0, 1.0]).angle(0.25).one_way([1.0, 2.0]).surface_speed(4.0);
        let image = floor(-1.0, -3.0).offset([-2.0, 1.0]).angle(-0.25).one_way([-1.0, 2.0]).surface_speed(-4.0);
        assert_eq!(shape.clone().mirrored(), image);
        assert_eq!(image.mirrored(), shape);
    }

    #[test]
    fn scaling_grows_sizes_and_offsets_alike() {
        let shape = Shape::rounded_rectangle(1.0, 2.0, 0.25).offset([1.0, -1.0]).angle(0.5);
        assert_eq!(shape.scaled(2.0), Shape::rounded_rectangle(2.0, 4.0, 0.5).offset([2.0, -2.0]).angle(0.5));
        let turned = Shape::capsule([0.0, 0.0], [1.0, 0.0], 0.5).one_way(Vec2::Y).scaled(-2.0);
        assert_eq!(turned, Shape::capsule([0.0, 0.0], [-2.0, 0.0], 1.0).one_way(-Vec2::Y));
    }
}
