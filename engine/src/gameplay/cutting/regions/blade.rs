//! A cutter as outlines in the frame of the body that it cuts, and what they meet.

use std::ops::ControlFlow;

use super::cutter::Cutter;
use crate::definition::limits::MIN_SIZE;
use crate::definition::{BodyId, Error, Geometry, Result, Shape, check};
use crate::gameplay::cutting::body_shapes::BodyShapes;
use crate::gameplay::cutting::outline::{add_polygons, corners};
use crate::geometry::{Convex, Placed, orientation, separation};
use crate::math::{CompactSort, Pose, Position, Rotation, Transform, Vec2, max, min};
use crate::storage::Classes;
use crate::world::World;

/// A cutter as convex polygons, about a point in the frame of the body that it cuts.
pub(super) struct Blade {
    origin: Vec2,
    polygons: Vec<Polygon>,
}

struct Polygon {
    corners: Vec<Vec2>,
    convex: Convex,
    /// The frame of `convex`.
    frame: Transform,
}

/// Shapes that a blade meets, which differ only in their geometry and so can be merged.
pub(super) struct Group {
    pub shapes: Vec<u32>,
    /// The blade reaches into one of them, and does not only touch it.
    pub is_entered: bool,
}

impl Blade {
    pub fn new(cutter: &Cutter, body: Pose, tolerance: f32) -> Result<Self> {
        check::pose(Pose::new(cutter.position, cutter.angle))?;
        let (rotation, mut polygons) = (Rotation::new(cutter.angle - body.angle), Vec::new());
        for shape in &cutter.shapes {
            check::offset("offset", shape.offset).and(check::number("angle", shape.angle))?;
            if matches!(shape.geometry, Geometry::Segment { .. }) {
                return Err(Error::NotApplicable { what: "a segment, which has no area,", to: "a cutter" });
            }
            let frame = Transform { offset: Vec2::ZERO, rotation }.compose(shape.transform());
            let convex = Convex::new(&shape.geometry)?;
            let mut pieces = Vec::new();
            if convex.radius > 0.0 {
                add_polygons(&corners(&shape.geometry, &convex, tolerance), shape, &mut pieces);
            } else {
                pieces.push(shape.clone());
            }
            if pieces.is_empty() {
                return Err(Error::NoArea);
            }
            for Shape { geometry, .. } in pieces {
                let convex = Convex::new(&geometry)?;
                let corners: Vec<_> = corners(&geometry, &convex, 0.0).into_iter().map(|at| frame.apply(at)).collect();
                corners.iter().try_for_each(|&corner| check::offset("a point of the cutter", corner))?;
                polygons.push(Polygon { corners, frame: frame.compose(convex.transform), convex });
            }
        }
        Ok(Self { origin: body.to_local(cutter.position), polygons })
    }

    /// Its polygons, on a body with this pose.
    fn placed(&self, body: Pose) -> impl Iterator<Item = Placed<'_>> {
        let (origin, rotation) = (body.to_world(self.origin), body.rotation());
        self.polygons.iter().map(move |polygon| Placed::on_body(&polygon.convex, polygon.frame, origin, rotation))
    }

    /// Its outlines in the frame of a shape's geometry.
    pub fn seen_by(&self, shape: &Shape) -> Vec<Vec<Vec2>> {
        let (origin, rotation) = (self.origin - shape.offset, shape.transform().rotation);
        let outline =
            |corners: &[Vec2]| corners.iter().map(|&corner| rotation.apply_inverse(origin + corner)).collect();
        self.polygons.iter().map(|polygon| outline(&polygon.corners)).collect()
    }

    /// Shapes that it only touches are included. Both shapes at a seam then get the same new corner, and no crack opens.
    pub fn groups_met(&self, body: BodyShapes) -> Vec<Group> {
        let (reach, mut met) = (body.joining_distance(), Vec::new());
        for placed in self.placed(Pose::new(Position::ORIGIN, 0.0)) {
            _ = body.try_near(&placed, reach, |shape| {
                let distance = separation(&placed, &body.placed(shape)).distance;
                met.extend((distance <= reach).then_some((body.record(shape).number, shape, distance < -reach)));
                ControlFlow::Continue(())
            });
        }
        met.sort_unstable();
        let mut groups: Vec<Group> = Vec::new();
        for of_shape in met.chunk_by(|a, b| a.0 == b.0) {
            let (_, shape, is_entered) = of_shape[of_shape.len() - 1];
            match groups.iter_mut().find(|group| can_merge(body, group.shapes[0], shape)) {
                Some(group) => {
                    group.shapes.push(shape);
                    group.is_entered |= is_entered;
                }
                None => groups.push(Group { shapes: vec![shape], is_entered }),
            }
        }
        groups
    }

    /// The dynamic bodies that may have rested on what it took away, in key order.
    pub fn bodies_near(&self, world: &World, body: Pose) -> Vec<BodyId> {
        let (state, mut near) = (world.state(), Vec::new());
        let reach = state.wake_distance();
        for placed in self.placed(body) {
            world.view().near(placed.bounds(&state.registry.box_space, reach), Classes::MAX, |found| {
                if state.registry.body_of(found.slot).options.is_dynamic()
                    && found.record.is_solid()
                    && separation(&placed, &state.placed(found.slot)).distance <= reach
                {
                    near.push(state.registry.body_tag(found.record.body));
                }
            });
        }
        near.compact_sort_by_key(|tag| tag.key);
        near.dedup();
        near.into_iter().map(|tag| tag.body).collect()
    }
}

fn can_merge(body: BodyShapes, a: u32, b: u32) -> bool {
    let (first, second) = (body.record(a), body.record(b));
    (first.offset, first.angle, first.user_data) == (second.offset, second.angle, second.user_data)
        && body.is_bulk(a)
        && body.is_bulk(b)
        && *first.def() == Shape { geometry: first.def().geometry.clone(), ..second.def().clone() }
}

/// The stretches of a segment that lie outside some convex outlines, and are longer than `least`.
pub(super) fn outside(
    [from, to]: [Vec2; 2],
    outlines: &[Vec<Vec2>],
    least: f32,
) -> impl Iterator<Item = [Vec2; 2]> + use<> {
    let inside = |corners: &Vec<Vec2>| {
        let [mut enter, mut leave] = [0.0, 1.0];
        for (&a, &b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let [start, end] = [from, to].map(|point| orientation(a, b, point));
            match (start < 0.0, end < 0.0) {
                (true, true) => return None,
                (true, false) => enter = max(enter, start / (start - end)),
                (false, true) => leave = min(leave, start / (start - end)),
                (false, false) => {}
            }
        }
        (enter < leave).then_some([enter, leave])
    };
    let mut gaps: Vec<[f64; 2]> = outlines.iter().filter_map(inside).chain([[1.0, 1.0]]).collect();
    gaps.compact_stable_sort_by(|a, b| a[0].total_cmp(&b[0]));
    let at = move |share: f64| {
        let between = |a: f32, b: f32| (f64::from(a) * (1.0 - share) + f64::from(b) * share) as f32;
        Vec2::new(between(from.x, to.x), between(from.y, to.y))
    };
    let stretches = gaps.into_iter().scan(0.0, move |start: &mut f64, [enter, leave]| {
        let stretch = [at(*start), at(max(enter, *start))];
        *start = max(*start, leave);
        Some(stretch)
    });
    stretches.filter(move |[a, b]| (*b - *a).length() > max(least, MIN_SIZE))
}

/// Rectangles that cover the solid between some convex outlines and the `surface` beyond them, wherever that solid is
/// thinner than `thickness` along a whole stretch. The surface has the solid on its left.
pub(super) fn films(outlines: &[Vec<Vec2>], surface: &[[Vec2; 2]], thickness: f32) -> Vec<Vec<Vec2>> {
    let mut films = Vec::new();
    for (&start, &end) in outlines.iter().flat_map(|corners| corners.iter().zip(corners.iter().cycle().skip(1))) {
        let Some(along) = (end - start).normalized() else { continue };
        let (length, out) = ((end - start).length(), -along.perp());
        for &[from, to] in surface {
            let [a, b] = [from, to].map(|point| Vec2::new((point - start).dot(along), (point - start).dot(out)));
            let span = [max(a.x, 0.0), min(b.x, length)];
            let height = |x: f32| a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x);
            if span[1] - span[0] > thickness && span.into_iter().all(|x| height(x).abs() < thickness) {
                // The ends are the outline's own corners where they can be, so that no new ones are made beside those.
                let [first, last] = [if a.x > 0.0 { from } else { start }, if b.x < length { to } else { end }];
                let side = out * (2.0 * thickness);
                films.push(vec![first, first + side, last + side, last, last - side, first - side]);
            }
        }
    }
    films
}
