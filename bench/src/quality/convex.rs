//! The overlap of rounded convex shapes, by brute force in `f64` and with no engine's code.

use crate::math::{Pose, chain_segments};
use anyhow::{Result, bail};
use sweep2d_scenes::{Geometry, Point, Shape};

/// A number of the scene as the engines hold it: rounded to single precision.
pub fn rounded(value: f64) -> f64 {
    f64::from(value as f32)
}

pub fn sub(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1]]
}

pub fn cross(a: Point, b: Point) -> f64 {
    a[0] * b[1] - a[1] * b[0]
}

pub fn length(a: Point) -> f64 {
    a[0].hypot(a[1])
}

fn dot(a: Point, b: Point) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

/// The convex hull of some points in the world, in any order, grown by a radius.
pub struct Convex {
    points: Vec<Point>,
    radius: f64,
}

impl Convex {
    /// The convex pieces of a shape whose body is at `body`.
    pub fn pieces(shape: &Shape, body: &Pose) -> Result<Vec<Self>> {
        let in_body = Pose::new(shape.offset, shape.angle);
        let piece = |points: &[Point], radius: f64| Self {
            points: points.iter().map(|point| body.transform(in_body.transform(point.map(rounded)))).collect(),
            radius: rounded(radius),
        };
        Ok(match shape.geometry {
            Geometry::Circle { radius } => vec![piece(&[[0.0; 2]], radius)],
            Geometry::Box { size, radius } => {
                let [x, y] = size.map(|side| side / 2.0);
                vec![piece(&[[-x, -y], [x, -y], [x, y], [-x, y]], radius)]
            }
            Geometry::Polygon { ref points, radius } => vec![piece(points, radius)],
            Geometry::Capsule { points, radius } => vec![piece(&points, radius)],
            Geometry::Segment { points, .. } => vec![piece(&points, 0.0)],
            Geometry::Chain { ref points, closed, .. } => {
                chain_segments(points.len(), closed).map(|ends| piece(&ends.map(|end| points[end]), 0.0)).collect()
            }
            ref other => bail!("the penetration of this kind of shape cannot be measured: {other:?}"),
        })
    }

    /// The interval that the shape covers when projected onto a unit direction.
    pub fn extent(&self, direction: Point) -> [f64; 2] {
        let extend = |[low, high]: [f64; 2], &point| {
            let along = dot(point, direction);
            [low.min(along - self.radius), high.max(along + self.radius)]
        };
        self.points.iter().fold([f64::INFINITY, f64::NEG_INFINITY], extend)
    }

    /// The length of the shortest translation that separates the two shapes, or minus their distance if they are apart.
    ///
    /// The separating axis is the normal of an edge or the line between two vertices, so every such axis is tried.
    pub fn penetration(&self, other: &Self) -> f64 {
        let normals = [self, other].into_iter().flat_map(|shape| lines(shape, shape)).map(|[x, y]| [-y, x]);
        let overlap = |direction: Point| {
            let unit = direction.map(|c| c / length(direction));
            let ([low, high], [other_low, other_high]) = (self.extent(unit), other.extent(unit));
            (high - other_low).min(other_high - low)
        };
        let directions = normals.chain(lines(self, other)).filter(|&direction| length(direction) > 0.0);
        directions.map(overlap).fold(overlap([1.0, 0.0]), f64::min)
    }
}

/// The vectors from each point of one shape to each point of another.
fn lines<'a>(from: &'a Convex, to: &'a Convex) -> impl Iterator<Item = Point> + 'a {
    from.points.iter().flat_map(|&a| to.points.iter().map(move |&b| sub(b, a)))
}
