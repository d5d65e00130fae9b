//! Takes an area out of a body.
//!
//! The shapes that the cutter meets are merged before it is taken out, and what is left is cut up afresh. Earlier seams
//! therefore vanish, and the number of shapes follows the outline and not the number of craters.

use super::area::{Area, area};
use super::blade::{Blade, Group, films, outside};
use super::cutter::Cutter;
use crate::definition::{BodyId, BodyKind, Geometry, Result, Shape};
use crate::gameplay::cutting::body_shapes::BodyShapes;
use crate::gameplay::cutting::pieces::{Cut, Replacement};
use crate::gameplay::cutting::report::CutReport;
use crate::world::World;

/// Shapes overlap if their areas add up to more than that of their union, by this share.
const OVERLAP_SHARE: f64 = 1e-5;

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
    pub fn carve(&mut self, body: BodyId, cutter: Cutter) -> Result<CutReport> {
        let (pose, kind) = self.body(body).map(|body| (body.pose(), body.kind()))?;
        let shapes = BodyShapes { world: self, body: body.0.slot };
        let blade = Blade::new(&cutter, pose, shapes.slop())?;
        let mut plan = Plan::default();
        for group in blade.groups_met(shapes) {
            plan.add(shapes, &blade, group, kind == BodyKind::Dynamic);
        }
        if plan.replacements.is_empty() {
            return Ok(CutReport::default());
        }

        let (mut cut, new) = Cut::begin(self, body, plan.replacements)?;
        cut.report.area = plan.area as f32;
        for disturbed in blade.bodies_near(self, pose) {
            self.body_mut(disturbed)?.wake()?;
        }
        if !cut.is_dynamic() && !cutter.detach {
            return Ok(cut.report);
        }
        let shapes = cut.shapes(self);
        let holds_body = |shape| shapes.record(shape).is_solid() && cut.has_weight(shapes, &[shape]);
        if cut.is_dynamic() && !shapes.all().any(holds_body) {
            let rest: Vec<u32> = shapes.all().collect();
            cut.remove_shapes(self, &rest).and(self.remove(body))?;
            return Ok(CutReport { added_shapes: Vec::new(), destroyed: true, ..cut.report });
        }
        let (mut parts, slivers) = cut.parts(self, &[new, plan.grazed].concat(), |_, _| false);
        for sliver in slivers {
            cut.report.area += sliver.area as f32;
            cut.remove_shapes(self, &sliver.shapes)?;
        }
        if cut.is_dynamic() {
            parts = cut.share_out(self, parts, |_, _| false);
        }
        cut.finish(self, &parts, BodyKind::Dynamic)
    }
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
        let outlines: Vec<_> = group.shapes.iter().map(|&shape| body.corners(shape)).collect();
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
        // A film that rounding leaves between this cut and an earlier one is taken out too.
        let without_films = |area: &Area| {
            let films = films(&blade_outlines, &area.edges(), 0.5 * body.joining_distance());
            area.minus(&[&blade_outlines[..], &films].concat())
        };
        for left in before.iter().flat_map(without_films) {
            // So is a shaving that hangs on nothing.
            if left.size() > 0.5 * left.perimeter() * f64::from(body.joining_distance()) {
                self.area -= left.size();
                left.add_pieces(&template, &mut new);
            }
        }
        self.replacements.push(Replacement { old: group.shapes, new });
    }
}
