//! Convex shapes as lists of corners, which run counter-clockwise, and back.

use std::f64::consts::TAU;

use crate::definition::limits::MAX_VERTICES;
use crate::definition::{Error, Geometry, Shape};
use crate::geometry::{Convex, exact_hull, hull};
use crate::math::{Rotation, Vec2, clamp, max};

/// The fewest and the most edges that stand for a whole circle.
const CIRCLE_EDGES: [f64; 2] = [16.0, 256.0];

/// A shape's corners in the frame of its geometry. Each arc becomes edges that enclose the same area, and that stray
/// from it by less than `tolerance` unless it is very large.
pub(super) fn corners(geometry: &Geometry, convex: &Convex, tolerance: f32) -> Vec<Vec2> {
    // Polygons that share a corner must agree on it to the bit, which those of `convex` need not.
    if let Geometry::Polygon { points, radius: 0.0 } = geometry
        && let Ok(corners) = exact_hull(points)
    {
        return corners;
    }
    let radius = convex.radius;
    // An edge that spans an angle t of an arc lies up to radius t^2 / 8 inside it.
    let max_angle = clamp(f64::from(8.0 * tolerance / radius).sqrt(), TAU / CIRCLE_EDGES[1], TAU / CIRCLE_EDGES[0]);
    let mut points = Vec::new();
    let mut before = convex.normal(convex.corners.len() - 1);
    for corner in &convex.corners {
        let directions = match convex.corners.len() {
            _ if radius == 0.0 => vec![Vec2::ZERO],
            1 => circle(max_angle),
            _ => arc(before, corner.normal, max_angle),
        };
        points.extend(directions.into_iter().map(|towards| convex.transform.apply(corner.point + towards * radius)));
        before = corner.normal;
    }
    points.dedup();
    points
}

/// The corners of a regular polygon with the area of the unit circle.
fn circle(max_angle: f64) -> Vec<Vec2> {
    // With a multiple of four it is as symmetric as the axes, and has a flat side on each.
    let count = 4.0 * (0.25 * TAU / max_angle).ceil();
    let step = TAU / count;
    let radius = (step / libm::sin(step)).sqrt() as f32;
    (0..count as u32).map(|index| Vec2::from_angle((f64::from(index) + 0.5) * step) * radius).collect()
}

/// Corners from one unit vector to another that enclose the area of the sector between them. The ends stay where they
/// are, so that flat sides do.
fn arc(from: Vec2, to: Vec2, max_angle: f64) -> Vec<Vec2> {
    let angle = libm::atan2(from.cross(to).into(), from.dot(to).into()).abs();
    let inner = max((angle / max_angle).ceil(), 2.0) - 1.0;
    let step = angle / (inner + 1.0);
    // With the n inner corners at radius r, the areas are equal if (n - 1) r^2 + 2 r = (n + 1) step / sin(step).
    let wanted = if step > 0.0 { angle / libm::sin(step) } else { inner + 1.0 };
    let radius = (wanted / (1.0 + (1.0 + (inner - 1.0) * wanted).sqrt())) as f32;
    let between = (1..=inner as u32).map(|index| Rotation::new(f64::from(index) * step).apply(from) * radius);
    [from].into_iter().chain(between).chain([to]).collect()
}

/// Adds the shapes that fill a convex outline, each like `template` in all else. That is one, unless it has too many
/// corners for one, or is so thin that it has no area in single precision.
pub(super) fn add_polygons(corners: &[Vec2], template: &Shape, shapes: &mut Vec<Shape>) {
    if corners.len() > MAX_VERTICES && matches!(hull(corners), Err(Error::TooMany { .. })) {
        let half = corners.len() / 2;
        add_polygons(&corners[..=half], template, shapes);
        return add_polygons(&[&corners[half..], &corners[..1]].concat(), template, shapes);
    }
    let geometry = Geometry::Polygon { points: corners.into(), radius: 0.0 };
    if Convex::new(&geometry).is_ok() {
        shapes.push(Shape { geometry, ..template.clone() });
    }
}

/// The points p with `normal . p <= offset`. It is double precision, since it may be given by a point far away.
#[derive(Clone, Copy)]
pub(super) struct HalfPlane {
    pub normal: [f64; 2],
    pub offset: f64,
}

impl HalfPlane {
    /// The half plane behind a point.
    pub fn through([x, y]: [f64; 2], normal: [f64; 2]) -> Self {
        Self { normal, offset: normal[0] * x + normal[1] * y }
    }

    pub fn flipped(self) -> Self {
        Self { normal: self.normal.map(|x| -x), offset: -self.offset }
    }

    pub fn grown(self, distance: f64) -> Self {
        Self { offset: self.offset + distance, ..self }
    }

    /// How far outside a point is.
    pub fn distance(&self, point: Vec2) -> f64 {
        self.normal[0] * f64::from(point.x) + self.normal[1] * f64::from(point.y) - self.offset
    }

    /// The same half plane in the frame of a shape's geometry, if it is given in that of the shape's body.
    pub fn seen_by(&self, shape: &Shape) -> Self {
        let Rotation { cos, sin } = shape.transform().rotation;
        let (cos, sin, [x, y]) = (f64::from(cos), f64::from(sin), self.normal);
        Self { normal: [cos * x + sin * y, cos * y - sin * x], offset: -self.distance(shape.offset) }
    }

    /// The part of a convex outline that lies inside, by Sutherland and Hodgman's clipping.
    pub fn clip(&self, corners: &[Vec2]) -> Vec<Vec2> {
        let mut inside = Vec::with_capacity(corners.len() + 1);
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let [a, b] = [from, to].map(|point| self.distance(point));
            if a <= 0.0 {
                inside.push(from);
            }
            if (a < 0.0 && b > 0.0) || (a > 0.0 && b < 0.0) {
                // This is symmetric in the ends, so two shapes that share the edge get the same point.
                let between = |from: f32, to: f32| ((f64::from(to) * a - f64::from(from) * b) / (a - b)) as f32;
                inside.push(Vec2::new(between(from.x, to.x), between(from.y, to.y)));
            }
        }
        inside
    }
}
