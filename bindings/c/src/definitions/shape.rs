//! The definition of a shape.

use std::mem::MaybeUninit;

use sweep2d::{Filter, Fluid, Geometry, GravityField, Shape, Vec2};
use sweep2d_scenes as scenes;

use crate::boundary::{
    Failure, Mirror, Result, definition, enumeration, fields, init, read_definition, read_definitions, slice,
    sw2_status,
};
use crate::values::sw2_vec2;

/// An outline, with the fields of `sw2_shape_def` that give it. The last three are cut into several shapes.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum sw2_shape_kind {
    /// `radius`.
    SW2_SHAPE_CIRCLE = 0,
    /// `size`, and a `radius` by which it is rounded outwards.
    SW2_SHAPE_BOX = 1,
    /// The convex hull of `points`, and a `radius` by which it is rounded outwards.
    SW2_SHAPE_POLYGON = 2,
    /// Everything within `radius` of the line between `ends`.
    SW2_SHAPE_CAPSULE = 3,
    /// `ends`, and `one_sided`.
    SW2_SHAPE_SEGMENT = 4,
    /// A line through `points` for terrain, with `closed` and `one_sided`.
    SW2_SHAPE_CHAIN = 5,
    /// `points` in order around an outline.
    SW2_SHAPE_CONCAVE = 6,
    /// What lies inside an odd number of outlines: `points`, divided by `outline_lengths`.
    SW2_SHAPE_REGION = 7,
}
use sw2_shape_kind::*;
enumeration!(sw2_shape_kind {
    SW2_SHAPE_CIRCLE,
    SW2_SHAPE_BOX,
    SW2_SHAPE_POLYGON,
    SW2_SHAPE_CAPSULE,
    SW2_SHAPE_SEGMENT,
    SW2_SHAPE_CHAIN,
    SW2_SHAPE_CONCAVE,
    SW2_SHAPE_REGION,
});

/// What fills a sensor, to float and slow the dynamic bodies in it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct sw2_fluid {
    /// Mass per square unit. Bodies of lower density float.
    pub density: f32,
    /// The rate, per second, at which a submerged body of the same density takes on the flow.
    pub drag: f32,
    /// The fluid's velocity.
    pub flow: sw2_vec2,
    /// The coefficient of the pressure on faces that meet the flow.
    pub form_drag: f32,
}

impl Mirror for sw2_fluid {
    type Engine = Fluid;

    fn of(Fluid { density, drag, flow, form_drag, .. }: Fluid) -> Self {
        Self { density, drag, flow: flow.into(), form_drag }
    }

    fn to_engine(self) -> Result<Fluid> {
        Ok(Fluid::new(self.density).drag(self.drag).flow(self.flow).form_drag(self.form_drag))
    }
}

/// The gravity that a sensor adds for the bodies in it: `acceleration`, or with `has_pull`, `pull / r^power` towards a
/// centre.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct sw2_gravity_field {
    pub acceleration: sw2_vec2,
    pub has_pull: bool,
    pub pull: f32,
    pub power: f32,
    pub has_center: bool,
    /// In the frame of the shape's points. Without it, the centre of the shape.
    pub center: sw2_vec2,
}

impl Mirror for sw2_gravity_field {
    type Engine = GravityField;

    fn of(field: GravityField) -> Self {
        match field {
            GravityField::Uniform { acceleration, .. } => Self { acceleration: acceleration.into(), ..Self::default() },
            GravityField::Radial { pull, power, center, .. } => {
                let (has_center, center) = (center.is_some(), center.unwrap_or_default().into());
                Self { has_pull: true, pull, power, has_center, center, ..Self::default() }
            }
            _ => unreachable!("the header lacks a kind of field"),
        }
    }

    fn to_engine(self) -> Result<GravityField> {
        Ok(match (self.has_pull, self.has_center) {
            (false, _) => GravityField::uniform(self.acceleration),
            (true, false) => GravityField::radial(self.pull, self.power),
            (true, true) => GravityField::radial_about(self.center, self.pull, self.power),
        })
    }
}

/// A shape: its outline, its place on its body, its material and what it reports. Start from `sw2_shape_circle`,
/// `sw2_shape_box` and their kin. Its arrays are copied when it is used.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct sw2_shape_def {
    pub struct_size: u32,
    pub kind: MaybeUninit<sw2_shape_kind>,
    pub radius: f32,
    /// A box's full width and height.
    pub size: sw2_vec2,
    pub ends: [sw2_vec2; 2],
    pub points: *const sw2_vec2,
    pub point_count: usize,
    /// How many of the points each outline of a region has. With none, all make one outline.
    pub outline_lengths: *const usize,
    pub outline_count: usize,
    /// Whether a chain's last point is joined to its first.
    pub closed: bool,
    /// Whether it is solid only for bodies on its right, walking along its points with y up.
    pub one_sided: bool,
    /// Where the outline's origin is in the body's frame.
    pub offset: sw2_vec2,
    /// How far the outline is turned in the body's frame.
    pub angle: f32,
    /// Mass per square unit. A sensor also adds mass, unless this is 0.
    pub density: f32,
    pub friction: f32,
    pub restitution: f32,
    /// The torque that resists rolling, as a share of the normal force times the larger radius.
    pub rolling_resistance: f32,
    /// Makes it a conveyor. Positive moves its top along +x.
    pub surface_speed: f32,
    /// Two shapes meet when each one's category has a bit in the other's mask.
    pub category: u64,
    pub mask: u64,
    /// Shapes that share a positive group always meet, and those that share a negative one never do.
    pub group: i32,
    pub has_one_way: bool,
    /// Makes it a one-way platform: the direction, in the body's frame, from which it is solid.
    pub one_way: sw2_vec2,
    /// Whether it only reports overlaps, and stops nothing. Only a sensor can hold a fluid or gravity.
    pub sensor: bool,
    pub has_fluid: bool,
    pub fluid: sw2_fluid,
    pub has_gravity: bool,
    pub gravity: sw2_gravity_field,
    /// Whether its contacts report begins, ends and hits.
    pub events: bool,
    /// Whether its contacts are passed to the hooks of a step.
    pub hooks: bool,
    /// A disabled shape weighs nothing, and is seen by no contact, sensor or query.
    pub enabled: bool,
    /// Any number or pointer of yours. It is stored in snapshots.
    pub user_data: u64,
}
definition!(sw2_shape_def, |def| {
    def.set(&Shape::circle(0.0));
    def.fluid = Mirror::of(Fluid::new(1.0));
    def.gravity.power = 2.0;
});
fields!(sw2_shape_def: Shape {
    offset, angle, density, friction, restitution, rolling_resistance, surface_speed, sensor, events, hooks, enabled,
    user_data;
    one_way if has_one_way, fluid if has_fluid, gravity if has_gravity
});

impl sw2_shape_def {
    /// A polygon's points stay in the engine, which shares them with `shape`.
    pub(crate) fn set(&mut self, shape: &Shape) {
        self.copy_from(shape);
        Filter { category: self.category, mask: self.mask, group: self.group, .. } = shape.filter;
        self.kind = MaybeUninit::new(match shape.geometry {
            Geometry::Circle { radius } => {
                self.radius = radius;
                SW2_SHAPE_CIRCLE
            }
            Geometry::Rectangle { size, radius } => {
                (self.size, self.radius) = (size.into(), radius);
                SW2_SHAPE_BOX
            }
            Geometry::Polygon { ref points, radius } => {
                (self.points, self.point_count, self.radius) = (points.as_ptr().cast(), points.len(), radius);
                SW2_SHAPE_POLYGON
            }
            Geometry::Capsule { points, radius } => {
                (self.ends, self.radius) = (points.map(Into::into), radius);
                SW2_SHAPE_CAPSULE
            }
            Geometry::Segment { points, one_sided } => {
                (self.ends, self.one_sided) = (points.map(Into::into), one_sided);
                SW2_SHAPE_SEGMENT
            }
            _ => unreachable!("the header lacks a kind of shape"),
        });
    }

    /// Adds the engine's shapes for it to a list.
    unsafe fn add_pieces(&self, pieces: &mut Vec<Shape>) -> Result {
        let Self { radius, closed, one_sided, .. } = *self;
        let (ends, first) = (self.ends.map(Vec2::from), pieces.len());
        let points = || slice(self.points, self.point_count, "points");
        match self.kind.to_engine()? {
            SW2_SHAPE_CIRCLE => pieces.push(Shape::circle(radius)),
            SW2_SHAPE_BOX => pieces.push(Shape::rounded_rectangle(self.size.x, self.size.y, radius)),
            SW2_SHAPE_POLYGON => pieces.push(Shape::rounded_polygon(points()?.iter().copied(), radius)),
            SW2_SHAPE_CAPSULE => pieces.push(Shape::capsule(ends[0], ends[1], radius)),
            SW2_SHAPE_SEGMENT => pieces.push(Shape::new(Geometry::Segment { points: ends, one_sided })),
            SW2_SHAPE_CHAIN => {
                pieces.extend(self.cut(scenes::Geometry::Chain { points: widen(points()?), closed, one_sided })?)
            }
            SW2_SHAPE_CONCAVE => pieces.extend(self.cut(scenes::Geometry::Concave { points: widen(points()?) })?),
            SW2_SHAPE_REGION => {
                pieces.extend(self.cut(scenes::Geometry::Region { outlines: self.outlines(points()?)? })?)
            }
        }
        for piece in &mut pieces[first..] {
            let shared_field = piece.gravity;
            self.copy_to(piece)?;
            piece.filter = Filter::default().category(self.category).mask(self.mask).group(self.group);
            piece.gravity = shared_field.or(piece.gravity);
        }
        Ok(())
    }

    /// Cuts an outline as a scene file does. If the pieces hold a radial field with no centre, they all get the same one.
    fn cut(&self, geometry: scenes::Geometry) -> Result<Vec<Shape>> {
        let mut shape = scenes::Shape::new(geometry);
        let field = self.gravity;
        if self.has_gravity && field.has_pull && !field.has_center {
            shape.gravity = Some(scenes::GravityField::radial(field.pull.into(), field.power.into()));
        }
        Ok(shape.to_engine()?)
    }

    unsafe fn outlines(&self, mut points: &[sw2_vec2]) -> Result<Vec<Vec<scenes::Point>>> {
        let whole = [points.len()];
        let lengths = slice(self.outline_lengths, self.outline_count, "outline_lengths")?;
        let lengths = if lengths.is_empty() { &whole } else { lengths };
        let outlines: Option<Vec<_>> = lengths.iter().map(|&length| points.split_off(..length).map(widen)).collect();
        outlines
            .filter(|_| points.is_empty())
            .ok_or_else(|| Failure::bad_value("outline_lengths must add up to point_count"))
    }
}

fn widen(points: &[sw2_vec2]) -> Vec<scenes::Point> {
    points.iter().map(|point| [point.x.into(), point.y.into()]).collect()
}

/// The engine's shapes for an array of definitions.
pub unsafe fn read_pieces(defs: *const sw2_shape_def, count: usize) -> Result<Vec<Shape>> {
    let mut pieces = Vec::new();
    for def in read_definitions(defs, count)? {
        def?.add_pieces(&mut pieces)?;
    }
    Ok(pieces)
}

/// The engine's shape for a definition that must give exactly one.
pub unsafe fn read_shape(def: *const sw2_shape_def) -> Result<Shape> {
    let mut pieces = Vec::new();
    read_definition(def)?.add_pieces(&mut pieces)?;
    let count = pieces.len();
    let message = || format!("this call takes one convex shape, and the outline is cut into {count}");
    pieces.pop().filter(|_| count == 1).ok_or_else(|| Failure::bad_value(message()))
}

/// Sets the defaults, for a circle of no size. `size` is `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_shape_def_init(def: *mut sw2_shape_def, size: usize) -> sw2_status {
    init(def, size)
}
