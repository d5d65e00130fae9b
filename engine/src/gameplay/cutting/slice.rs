//! Cuts a body along a line.

use std::collections::BTreeMap;

use super::body_shapes::BodyShapes;
use super::outline::{HalfPlane, add_polygons};
use super::pieces::{Cut, Replacement};
use super::report::CutReport;
use crate::definition::{BodyId, Error, Result, check};
use crate::math::{CompactSort, Pose, Position, Vec2, max, min};
use crate::world::World;

/// A shape that the line crosses or touches.
struct Crossed {
    shape: u32,
    /// The corners on each side of the line. A side has none if the shape reaches less than a slop into it.
    sides: [Vec<Vec2>; 2],
    /// From where to where along the line.
    span: [f64; 2],
}

impl World {
    /// Cuts a body along the line between two places in the world.
    ///
    /// A cut that ends inside the body goes on to its surface. One that misses, or would only shave off a sliver, changes
    /// nothing. The largest piece keeps the handle, and the others are of the same kind as the body.
    ///
    /// ```
    /// use sweep2d::{Body, Shape, World};
    ///
    /// let mut world = World::new();
    /// let plank = world.insert(Body::dynamic().shape(Shape::rectangle(4.0, 1.0)))?;
    /// let pieces = world.slice(plank, [1.0, -1.0], [1.0, 1.0])?.pieces;
    /// assert_eq!([world.body(plank)?.mass(), world.body(pieces[0])?.mass()], [3.0, 1.0]);
    /// # Ok::<(), sweep2d::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the body is not in the world, a place is not finite or is out of range, the two are one, or the world is full.
    pub fn slice(&mut self, body: BodyId, from: impl Into<Position>, to: impl Into<Position>) -> Result<CutReport> {
        let (from, to, pose) = (from.into(), to.into(), self.body(body)?.pose());
        check::position("from", from).and(check::position("to", to))?;
        let ([x, y], [end_x, end_y]) = (in_frame(pose, from), in_frame(pose, to));
        let length = libm::hypot(end_x - x, end_y - y);
        if length == 0.0 {
            return Err(Error::ZeroDirection { what: "the line of the cut" });
        }
        let along = [(end_x - x) / length, (end_y - y) / length];
        let (line, start) = (HalfPlane::through([x, y], [along[1], -along[0]]), HalfPlane::through([x, y], along));

        let shapes = BodyShapes { world: self, body: body.0.slot };
        let crossed = shapes.all().filter(|&shape| shapes.is_bulk(shape));
        let crossed = crossed.filter_map(|shape| Crossed::new(shapes, shape, &line, &start)).collect();
        let (mut sides, mut replacements, mut new_sides) = (BTreeMap::new(), Vec::new(), Vec::new());
        for Crossed { shape, sides: halves, .. } in within_reach(crossed, length, shapes.joining_distance()) {
            if let Some(empty) = halves.iter().position(Vec::is_empty) {
                sides.insert(shape, 1 - empty);
                continue;
            }
            let (template, mut new) = (shapes.record(shape).definition(), Vec::new());
            for (side, half) in halves.iter().enumerate() {
                let count = new.len();
                add_polygons(half, &template, &mut new);
                new_sides.extend((count..new.len()).map(|_| side));
            }
            replacements.push(Replacement { old: vec![shape], new });
        }
        if sides.is_empty() && replacements.is_empty() {
            return Ok(CutReport::default());
        }

        let (cut, new) = Cut::begin(self, body, replacements)?;
        sides.extend(new.into_iter().zip(new_sides));
        let is_cut = |a, b| sides.get(&a).zip(sides.get(&b)).is_some_and(|(a, b)| a != b);
        let (mut parts, _) = cut.parts(self, &sides.keys().copied().collect::<Vec<_>>(), is_cut);
        if cut.is_dynamic() {
            parts = cut.share_out(self, parts, is_cut);
        }
        let kind = self.body(body)?.kind();
        cut.finish(self, &parts, kind)
    }
}

/// A place in a body's frame. It is double precision, since the ends of a cut may be far from the body.
fn in_frame(pose: Pose, point: Position) -> [f64; 2] {
    let (x, y) = (point.x - pose.position.x, point.y - pose.position.y);
    let (sin, cos) = libm::sincos(pose.angle);
    [cos * x + sin * y, cos * y - sin * x]
}

impl Crossed {
    /// The line is the edge of `line`, and distances along it count from the edge of `start`.
    fn new(body: BodyShapes, shape: u32, line: &HalfPlane, start: &HalfPlane) -> Option<Self> {
        let (record, slop) = (body.record(shape), f64::from(body.slop()));
        // A neighbour that is not cut may reach a slop past the line, so a shape that is that near needs a side too.
        let band = slop + f64::from(body.joining_distance());
        if line.distance(record.local.offset).abs() > f64::from(record.convex().max_extent()) + band {
            return None;
        }
        let definition = record.definition();
        let (line, start) = (line.seen_by(&definition), start.seen_by(&definition));
        let corners = body.corners(shape);
        let span = range(&line.flipped().grown(band).clip(&line.grown(band).clip(&corners)), &start)?;
        let [low, high] = range(&corners, &line)?;
        let sides = if min(-low, high) > slop {
            [line.clip(&corners), line.flipped().clip(&corners)]
        } else if -low > high {
            [corners, Vec::new()]
        } else {
            [Vec::new(), corners]
        };
        Some(Self { shape, sides, span })
    }
}

/// The least and the greatest distance of some points from the edge of a half plane.
fn range(points: &[Vec2], plane: &HalfPlane) -> Option<[f64; 2]> {
    let distances = points.iter().map(|&point| [plane.distance(point); 2]);
    distances.reduce(|a, b| [min(a[0], b[0]), max(a[1], b[1])])
}

/// The shapes of each unbroken stretch of solid that the line enters between 0 and `length`.
fn within_reach(mut crossed: Vec<Crossed>, length: f64, gap: f32) -> Vec<Crossed> {
    crossed.compact_stable_sort_by(|a, b| a.span[0].total_cmp(&b.span[0]));
    let (mut stretches, mut end): (Vec<Vec<Crossed>>, _) = (Vec::new(), f64::MIN);
    for next in crossed {
        let is_joined = next.span[0] <= end + f64::from(gap);
        end = max(end, next.span[1]);
        match stretches.last_mut() {
            Some(stretch) if is_joined => stretch.push(next),
            _ => stretches.push(vec![next]),
        }
    }
    stretches.retain(|stretch| stretch[0].span[0] < length && stretch.iter().any(|shape| shape.span[1] > 0.0));
    stretches.into_iter().flatten().collect()
}
