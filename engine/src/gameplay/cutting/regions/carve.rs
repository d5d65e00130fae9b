//! Takes an area out of a body.
//!
//! The shapes that the cutter meets are merged before it is taken out, and what is left is cut up afresh. Earlier seams
//! therefore vanish, and the number of shapes follows the outline and not the number of craters.

use std::ops::ControlFlow;

use super::area::Area;
use crate::definition::limits::MIN_SIZE;
use crate::definition::{BodyId, BodyKind, Error, Geometry, Result, Shape, ShapeId, check, setters};
use crate::gameplay::cutting::outline::{add_polygons, area, corners};
use crate::gameplay::cutting::parts::BodyShapes;
use crate::gameplay::cutting::pieces::{Cut, Replacement};
use crate::geometry::{Convex, Placed, orientation, separation};
use crate::math::{Pose, Position, Rotation, Transform, Vec2, max, min};
use crate::state::WAKE_MARGINS;
use crate::storage::Classes;
use crate::world::World;

/// Shapes overlap if their areas add up to more than that of their union, by this share.
const OVERLAP_SHARE: f64 = 1e-5;

/// An area to take out of a body, for [`World::carve`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Cutter {
    /// The shapes that make up the area. Only their outlines, offsets and angles count.
    pub shapes: Vec<Shape>,
    /// Where their origin is in the world.
    pub position: Position,
    /// How far they are turned about it, in radians.
    pub angle: f64,
    /// Whether the parts that it cuts off a static or kinematic body become dynamic bodies. The largest part never does.
    /// Off by default, so that they stay where they are.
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

/// What [`World::carve`] did.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Carved {
    /// How much area the body and its pieces lost, in square units.
    pub area: f32,
    /// The parts that came apart and are now bodies, the largest first. The body itself is not among them.
    pub pieces: Vec<BodyId>,
    /// Whether the body was dynamic and had nothing solid left, and so was removed.
    pub removed: bool,
}

impl World {
    /// Takes an area out of a body's solid shapes. Sensors and disabled shapes are left as they are.
    ///
    /// Only the shapes that the cutter meets are replaced, and only the bodies near it wake. If a dynamic body comes
    /// apart, its largest part keeps the handle and the others become bodies.
    ///
    /// ```
    /// use sweep2d::{Body, Cutter, Shape, World};
    ///
    /// let mut world = World::new();
    /// let ground = world.insert(Body::fixed().at([0.0, -5.0]).shape(Shape::rectangle(40.0, 10.0)))?;
    /// let crater = world.carve(ground, Cutter::new(Shape::circle(2.0), [3.0, 0.0]))?;
    /// assert!((crater.area - 2.0 * std::f32::consts::PI).abs() < 1e-3);
    /// # Ok::<(), sweep2d::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the body is not in the world, a shape is bad or is a segment, a number is not finite or is out of range, or the
    /// world is full.
    pub fn carve(&mut self, body: BodyId, cutter: Cutter) -> Result<Carved> {
        let (pose, kind) = self.body(body).map(|body| (body.pose(), body.kind()))?;
        let shapes = BodyShapes { world: self, body: body.0.slot };
        let blade = Blade::new(&cutter, pose, shapes.slop())?;
        let mut plan = Plan::default();
        for group in blade.groups_met(shapes) {
            plan.add(shapes, &blade, group, kind == BodyKind::Dynamic);
        }
        if plan.replacements.is_empty() {
            return Ok(Carved::default());
        }

        let (cut, new) = Cut::begin(self, body, plan.replacements)?;
        for disturbed in blade.bodies_near(self, pose) {
            self.body_mut(disturbed)?.wake()?;
        }
        let mut carved = Carved { area: plan.area as f32, ..Carved::default() };
        if cut.is_dynamic() && !cut.shapes(self).all().any(|shape| cut.shapes(self).record(shape).is_solid()) {
            return self.remove(body).map(|()| Carved { removed: true, ..carved });
        }
        if cut.is_dynamic() || cutter.detach {
            let (mut parts, slivers) = cut.parts(self, &[new, plan.grazed].concat(), |_, _| false);
            for sliver in slivers {
                carved.area += sliver.area as f32;
                for shape in sliver.shapes {
                    self.remove_shape(ShapeId(self.state().registry.shapes.handle(shape)))?;
                }
            }
            if cut.is_dynamic() {
                parts = cut.share_out(self, parts, |_, _| false);
            }
            carved.pieces = cut.finish(self, &parts, BodyKind::Dynamic)?;
        }
        Ok(carved)
    }
}

/// A cutter as convex polygons, about a point in the frame of the body that it cuts.
struct Blade {
    origin: Vec2,
    polygons: Vec<(Vec<Vec2>, Convex)>,
}

/// Shapes that a blade meets, which differ only in their geometry and so can be merged.
struct Group {
    shapes: Vec<u32>,
    /// The blade reaches into one of them, and does not only touch it.
    is_entered: bool,
}

impl Blade {
    fn new(cutter: &Cutter, body: Pose, tolerance: f32) -> Result<Self> {
        check::pose(Pose::new(cutter.position, cutter.angle))?;
        let (rotation, mut polygons) = (Rotation::new(cutter.angle - body.angle), Vec::new());
        for shape in &cutter.shapes {
            check::offset("offset", shape.offset).and(check::number("angle", shape.angle))?;
            if matches!(shape.geometry, Geometry::Segment { .. }) {
                return Err(Error::NotApplicable { what: "a segment, which has no area,", to: "a cutter" });
            }
            let frame = Transform { offset: Vec2::ZERO, rotation }.compose(shape.transform());
            let corners = corners(&shape.geometry, &Convex::new(&shape.geometry)?, tolerance);
            let corners: Vec<Vec2> = corners.into_iter().map(|corner| frame.apply(corner)).collect();
            corners.iter().try_for_each(|&corner| check::offset("a point of the cutter", corner))?;
            add_polygons(&corners, shape, &mut polygons);
        }
        let polygon =
            |shape: Shape| Convex::new(&shape.geometry).map(|convex| (corners(&shape.geometry, &convex, 0.0), convex));
        let polygons = polygons.into_iter().map(polygon).collect::<Result<_>>()?;
        Ok(Self { origin: body.to_local(cutter.position), polygons })
    }

    /// Its polygons, on a body with this pose.
    fn placed(&self, body: Pose) -> impl Iterator<Item = Placed<'_>> {
        let (origin, rotation) = (body.to_world(self.origin), body.rotation());
        self.polygons.iter().map(move |(_, convex)| Placed::on_body(convex, convex.transform, origin, rotation))
    }

    /// Its outlines in the frame of a shape's geometry.
    fn seen_by(&self, shape: &Shape) -> Vec<Vec<Vec2>> {
        let (origin, rotation) = (self.origin - shape.offset, shape.transform().rotation);
        let outline =
            |corners: &[Vec2]| corners.iter().map(|&corner| rotation.apply_inverse(origin + corner)).collect();
        self.polygons.iter().map(|(corners, _)| outline(corners)).collect()
    }

    /// Shapes that it only touches are included. Both shapes at a seam then get the same new corner, and no crack opens.
    fn groups_met(&self, body: BodyShapes) -> Vec<Group> {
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
    fn bodies_near(&self, world: &World, body: Pose) -> Vec<BodyId> {
        let (state, mut near) = (world.state(), Vec::new());
        let reach = WAKE_MARGINS * state.settings.margin();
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
        near.sort_unstable_by_key(|tag| tag.key);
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

/// What carving will change.
#[derive(Default)]
struct Plan {
    replacements: Vec<Replacement>,
    /// The shapes that the blade touches and leaves as they are.
    grazed: Vec<u32>,
    area: f64,
}

impl Plan {
    fn add(&mut self, body: BodyShapes, blade: &Blade, group: Group, has_mass: bool) {
        let template = body.record(group.shapes[0]).definition();
        if !group.is_entered {
            return self.grazed.extend(group.shapes);
        }
        let blade_outlines = blade.seen_by(&template);
        if let Geometry::Segment { points, one_sided } = template.geometry {
            let stretches = outside(points, &blade_outlines, body.joining_distance());
            let new =
                stretches.map(|points| Shape { geometry: Geometry::Segment { points, one_sided }, ..template.clone() });
            return self.replacements.push(Replacement { old: group.shapes, new: new.collect() });
        }
        let outline =
            |&shape: &u32| corners(&body.record(shape).def().geometry, body.record(shape).convex(), body.slop());
        let outlines: Vec<_> = group.shapes.iter().map(outline).collect();
        let before = Area::union(&outlines);
        let size: f64 = before.iter().map(Area::size).sum();
        // Shapes that overlap count that mass twice, and merging them would lose it.
        if has_mass
            && outlines.len() > 1
            && outlines.iter().map(|o| area(o)).sum::<f64>() > size * (1.0 + OVERLAP_SHARE)
        {
            let alone = |shape| Group { shapes: vec![shape], is_entered: true };
            return group.shapes.into_iter().for_each(|shape| self.add(body, blade, alone(shape), has_mass));
        }
        self.area += size;
        let mut new = Vec::new();
        for left in before.iter().flat_map(|area| area.minus(&blade_outlines)) {
            // What is left is dropped if it is a mere film.
            if left.size() > 0.5 * left.perimeter() * f64::from(body.joining_distance()) {
                self.area -= left.size();
                left.add_pieces(&template, &mut new);
            }
        }
        self.replacements.push(Replacement { old: group.shapes, new });
    }
}

/// The stretches of a segment that lie outside some convex outlines, and are longer than `least`.
fn outside([from, to]: [Vec2; 2], outlines: &[Vec<Vec2>], least: f32) -> impl Iterator<Item = [Vec2; 2]> + use<> {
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
    gaps.sort_by(|a, b| a[0].total_cmp(&b[0]));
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
