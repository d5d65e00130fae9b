//! A shape: its type, its keys in a scene file, and its conversion to and from the engine's definition.

use sweep2d::{self as engine, Chain, Region, Vec2};

use super::convert::{Point, from_vec2, narrow, to_vec2, unsupported_kind, widen};
use crate::error::Problem;
use crate::json::keys::{OptionalKeys, Tagged, optional_keys, record, tagged_keys};
use crate::json::node::{Node, ReadResult};
use crate::json::output::{Json, ObjectWriter, write_object};
use crate::json::part::json_part;
use crate::json::values::{
    boolean, direction, integer, list, not_negative, nullable, number, pair, point, positive, two_points, unsigned,
};

/// A shape's outline, in metres, before its `offset` and `angle` place it in the body.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Geometry {
    /// A disc.
    Circle {
        /// In metres.
        radius: f64,
    },
    /// A rectangle.
    Box {
        /// Full width and height.
        size: Point,
        /// The radius of its rounded corners, in metres, which is added on every side.
        radius: f64,
    },
    /// The convex hull of some points.
    Polygon {
        /// In any order.
        points: Vec<Point>,
        /// The radius of its rounded corners, in metres, which is added on every side.
        radius: f64,
    },
    /// Two discs and the band between them.
    Capsule {
        /// The two centres.
        points: [Point; 2],
        /// In metres.
        radius: f64,
    },
    /// A line with no thickness.
    Segment {
        /// Its ends.
        points: [Point; 2],
        /// If true, bodies stay to the right as you walk from the first to the second.
        one_sided: bool,
    },
    /// Segments that are smooth at their joins.
    Chain {
        /// In order along the chain.
        points: Vec<Point>,
        /// Whether the last point joins the first.
        closed: bool,
        /// If true, bodies stay to the right as you walk the points.
        one_sided: bool,
    },
    /// Any outline that does not cross itself. It is cut into convex pieces.
    Concave {
        /// In order around the outline.
        points: Vec<Point>,
    },
    /// A solid with holes and islands. It is cut into convex pieces.
    Region {
        /// Closed loops. A place is solid if it is inside an odd number of them.
        outlines: Vec<Vec<Point>>,
    },
}

/// What fills a sensor, to float and slow the bodies in it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fluid {
    /// In kilograms a square metre.
    pub density: f64,
    /// The rate at which a submerged body's velocity approaches the flow, per second.
    pub drag: f64,
    /// In metres a second.
    pub flow: Point,
    /// The coefficient of the pressure on faces that meet the flow.
    pub form_drag: f64,
}

impl Default for Fluid {
    fn default() -> Self {
        Self { density: 1.0, drag: 1.0, flow: [0.0; 2], form_drag: 0.0 }
    }
}

/// The gravity that a sensor adds for the bodies in it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum GravityField {
    /// The same throughout the sensor.
    #[non_exhaustive]
    Uniform {
        /// In metres a second squared, in the world's frame.
        acceleration: Point,
    },
    /// `pull / r^power` towards a centre.
    #[non_exhaustive]
    Radial {
        /// The acceleration at a distance of one metre.
        pull: f64,
        /// It is 2 for Newton's law.
        power: f64,
        /// In the frame of the shape's points, in metres. `None` is the centre of the whole shape.
        center: Option<Point>,
    },
}

impl GravityField {
    /// A [uniform](Self::Uniform) field.
    pub fn uniform(acceleration: Point) -> Self {
        Self::Uniform { acceleration }
    }

    /// A [radial](Self::Radial) field that pulls towards the centre of its shape.
    pub fn radial(pull: f64, power: f64) -> Self {
        Self::Radial { pull, power, center: None }
    }

    /// A [radial](Self::Radial) field that pulls towards a point in its shape's frame.
    pub fn radial_about(center: Point, pull: f64, power: f64) -> Self {
        Self::Radial { pull, power, center: Some(center) }
    }
}

/// A part of a body: an outline, a material and a collision filter.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shape {
    /// The outline.
    pub geometry: Geometry,
    /// Where the outline's origin is in the body's frame, in metres.
    pub offset: Point,
    /// How far the outline is turned about its own origin, in radians.
    pub angle: f64,
    /// In kilograms a square metre.
    pub density: f64,
    /// Coulomb's coefficient. A pair takes the geometric mean.
    pub friction: f64,
    /// The share of approach speed that a bounce returns. A pair takes the larger.
    pub restitution: f64,
    /// The collision categories that it belongs to, one bit each.
    pub category: u64,
    /// The categories that it collides with.
    pub mask: u64,
    /// Shapes that share a positive group always collide, and those that share a negative one never do.
    pub group: i32,
    /// Whether it only detects overlaps.
    pub sensor: bool,
    /// Whether its contacts report their begin and end.
    pub events: bool,
    /// Conveyor speed along the surface, in metres a second.
    pub surface_speed: f64,
    /// The direction, in the body's frame, from which it is solid.
    pub one_way: Option<Point>,
    /// The torque that resists rolling, as a share of the load times the radius.
    pub rolling_resistance: f64,
    /// What fills it. Only a sensor can hold a fluid.
    pub fluid: Option<Fluid>,
    /// The gravity that it adds. Only a sensor can hold a field.
    pub gravity: Option<GravityField>,
    /// Whether its contacts are passed to the hooks of a step.
    pub hooks: bool,
    /// Whether it is simulated.
    pub enabled: bool,
    /// The caller's own number, which the engine stores and does not use.
    pub user_data: u64,
}

impl Shape {
    /// A shape with every key but the outline at its default.
    pub fn new(geometry: Geometry) -> Self {
        Self {
            geometry,
            offset: [0.0; 2],
            angle: 0.0,
            density: 1.0,
            friction: 0.6,
            restitution: 0.0,
            category: 1,
            mask: u64::MAX,
            group: 0,
            sensor: false,
            events: false,
            surface_speed: 0.0,
            one_way: None,
            rolling_resistance: 0.0,
            fluid: None,
            gravity: None,
            hooks: false,
            enabled: true,
            user_data: 0,
        }
    }
}

// In a scene file.

optional_keys!(Shape {
    offset: point,
    angle: number,
    density: not_negative,
    friction: not_negative,
    restitution: not_negative,
    category: unsigned,
    mask: unsigned,
    group: integer(i32::MIN..=i32::MAX),
    sensor: boolean,
    events: boolean,
    surface_speed: number,
    one_way: nullable(direction),
    rolling_resistance: not_negative,
    fluid: nullable(record),
    gravity: nullable(GravityField::read),
    hooks: boolean,
    enabled: boolean,
    user_data: unsigned,
});

tagged_keys!(Geometry, tag = "kind", description = "shape kind",
    "circle" => Circle { radius: positive },
    "box" => Box { size: pair("two numbers, [width, height]", positive), radius: not_negative => default 0.0 },
    "polygon" => Polygon { points: list(point), radius: not_negative => default 0.0 },
    "capsule" => Capsule { points: two_points, radius: positive },
    "segment" => Segment { points: two_points, one_sided: boolean => default false },
    "chain" => Chain { points: list(point), closed: boolean => default false, one_sided: boolean => default false },
    "concave" => Concave { points: list(point) },
    "region" => Region { outlines: list(list(point)) },
);

optional_keys!(Fluid { density: not_negative, drag: not_negative, flow: point, form_drag: not_negative });

impl Shape {
    pub(super) fn read(node: Node) -> ReadResult<Self> {
        let object = node.object()?;
        let mut shape = Self::new(Geometry::read(&object, &[Self::KEYS])?);
        shape.read_keys(&object)?;
        Ok(shape)
    }

    fn write_fields(&self, writer: &mut ObjectWriter) {
        self.geometry.write_variant(writer);
        // The optional keys have the same defaults for every geometry.
        self.write_keys(&Self::new(Geometry::Circle { radius: 1.0 }), writer);
    }
}

json_part!(Shape, Shape::read);

impl Json for Box<Shape> {
    fn write(&self, out: &mut String) {
        Shape::write(self, out);
    }
}

impl Json for Fluid {
    fn write(&self, out: &mut String) {
        write_object(out, |writer| self.write_keys(&Self::default(), writer));
    }
}

impl GravityField {
    fn read(node: Node) -> ReadResult<Self> {
        let object = node.object()?;
        object.allow(&[&["acceleration", "pull", "power", "center"]])?;
        if let Some(acceleration) = object.get("acceleration") {
            object.allow(&[&["acceleration"]])?;
            return Ok(Self::Uniform { acceleration: point(acceleration)? });
        }
        Ok(Self::Radial {
            pull: number(object.require("pull")?)?,
            power: object.get("power").map_or(Ok(2.0), number)?,
            center: object.get("center").map_or(Ok(None), nullable(point))?,
        })
    }
}

impl Json for GravityField {
    fn write(&self, out: &mut String) {
        write_object(out, |writer| match self {
            Self::Uniform { acceleration } => writer.put("acceleration", acceleration),
            Self::Radial { pull, power, center } => {
                writer.put("pull", pull);
                writer.put("power", power);
                if let Some(center) = center {
                    writer.put("center", center);
                }
            }
        });
    }
}

// To and from the engine.

impl Shape {
    /// One engine shape, or the several pieces that a chain, a concave outline or a region is made of.
    ///
    /// # Errors
    /// If such an outline cannot be cut into pieces. Inserting them checks the rest.
    pub fn to_engine(&self) -> engine::Result<Vec<engine::Shape>> {
        let mut pieces = self.geometry.to_engine()?;
        let gravity = self.gravity.map(|field| field.to_engine(&pieces));
        for piece in &mut pieces {
            piece.offset = to_vec2(self.offset);
            piece.angle = narrow(self.angle);
            piece.density = narrow(self.density);
            piece.friction = narrow(self.friction);
            piece.restitution = narrow(self.restitution);
            piece.filter = engine::Filter::default().category(self.category).mask(self.mask).group(self.group);
            piece.sensor = self.sensor;
            piece.events = self.events;
            piece.surface_speed = narrow(self.surface_speed);
            piece.one_way = self.one_way.map(to_vec2);
            piece.rolling_resistance = narrow(self.rolling_resistance);
            piece.fluid = self.fluid.map(Fluid::to_engine);
            piece.gravity = gravity;
            piece.hooks = self.hooks;
            piece.enabled = self.enabled;
            piece.user_data = self.user_data;
        }
        Ok(pieces)
    }

    /// The shape that has this definition in the engine.
    ///
    /// # Errors
    /// If the engine is newer than this crate, and has a kind that scene files cannot express.
    pub fn from_engine(shape: &engine::Shape) -> Result<Self, Problem> {
        Ok(Self {
            geometry: Geometry::from_engine(&shape.geometry)?,
            offset: from_vec2(shape.offset),
            angle: widen(shape.angle),
            density: widen(shape.density),
            friction: widen(shape.friction),
            restitution: widen(shape.restitution),
            category: shape.filter.category,
            mask: shape.filter.mask,
            group: shape.filter.group,
            sensor: shape.sensor,
            events: shape.events,
            surface_speed: widen(shape.surface_speed),
            one_way: shape.one_way.map(from_vec2),
            rolling_resistance: widen(shape.rolling_resistance),
            fluid: shape.fluid.map(Fluid::from_engine),
            gravity: shape.gravity.map(GravityField::from_engine).transpose()?,
            hooks: shape.hooks,
            enabled: shape.enabled,
            user_data: shape.user_data,
        })
    }
}

impl Geometry {
    /// The engine shapes that make up this outline, with every other field at its default.
    fn to_engine(&self) -> engine::Result<Vec<engine::Shape>> {
        let vertices = |points: &[Point]| -> Vec<Vec2> { points.iter().copied().map(to_vec2).collect() };
        Ok(match *self {
            Self::Circle { radius } => vec![engine::Shape::circle(narrow(radius))],
            Self::Box { size: [width, height], radius } => {
                vec![engine::Shape::rounded_rectangle(narrow(width), narrow(height), narrow(radius))]
            }
            Self::Polygon { ref points, radius } => {
                vec![engine::Shape::rounded_polygon(vertices(points), narrow(radius))]
            }
            Self::Capsule { points: [a, b], radius } => {
                vec![engine::Shape::capsule(to_vec2(a), to_vec2(b), narrow(radius))]
            }
            Self::Segment { points, one_sided } => {
                vec![engine::Shape::new(engine::Geometry::Segment { points: points.map(to_vec2), one_sided })]
            }
            Self::Chain { ref points, closed, one_sided } => {
                let chain = if closed { Chain::closed(vertices(points)) } else { Chain::open(vertices(points)) };
                chain.one_sided(one_sided).segments()?
            }
            Self::Concave { ref points } => engine::Shape::concave(vertices(points))?,
            Self::Region { ref outlines } if outlines.is_empty() => return Err(engine::Error::EmptyRegion),
            Self::Region { ref outlines } => Region::new(outlines.iter().map(|points| vertices(points))).shapes()?,
        })
    }

    fn from_engine(geometry: &engine::Geometry) -> Result<Self, Problem> {
        Ok(match *geometry {
            engine::Geometry::Circle { radius } => Self::Circle { radius: widen(radius) },
            engine::Geometry::Rectangle { size, radius } => Self::Box { size: from_vec2(size), radius: widen(radius) },
            engine::Geometry::Polygon { ref points, radius } => {
                Self::Polygon { points: points.iter().copied().map(from_vec2).collect(), radius: widen(radius) }
            }
            engine::Geometry::Capsule { points, radius } => {
                Self::Capsule { points: points.map(from_vec2), radius: widen(radius) }
            }
            engine::Geometry::Segment { points, one_sided } => {
                Self::Segment { points: points.map(from_vec2), one_sided }
            }
            ref other => return Err(unsupported_kind(other)),
        })
    }
}

impl Fluid {
    fn to_engine(self) -> engine::Fluid {
        engine::Fluid::new(narrow(self.density))
            .drag(narrow(self.drag))
            .flow(to_vec2(self.flow))
            .form_drag(narrow(self.form_drag))
    }

    fn from_engine(fluid: engine::Fluid) -> Self {
        Self {
            density: widen(fluid.density),
            drag: widen(fluid.drag),
            flow: from_vec2(fluid.flow),
            form_drag: widen(fluid.form_drag),
        }
    }
}

impl GravityField {
    /// The field that each of a shape's pieces is to hold.
    fn to_engine(self, pieces: &[engine::Shape]) -> engine::GravityField {
        match self {
            Self::Uniform { acceleration } => engine::GravityField::uniform(to_vec2(acceleration)),
            Self::Radial { pull, power, center } => match center.or_else(|| shared_centroid(pieces)) {
                Some(center) => engine::GravityField::radial_about(to_vec2(center), narrow(pull), narrow(power)),
                None => engine::GravityField::radial(narrow(pull), narrow(power)),
            },
        }
    }

    fn from_engine(field: engine::GravityField) -> Result<Self, Problem> {
        Ok(match field {
            engine::GravityField::Uniform { acceleration, .. } => {
                Self::Uniform { acceleration: from_vec2(acceleration) }
            }
            engine::GravityField::Radial { pull, power, center, .. } => {
                Self::Radial { pull: widen(pull), power: widen(power), center: center.map(from_vec2) }
            }
            other => return Err(unsupported_kind(other)),
        })
    }
}

/// The centroid of the polygons that an outline was cut into, if there are several. Their corners are in order.
fn shared_centroid(pieces: &[engine::Shape]) -> Option<Point> {
    let (mut area, mut moment) = (0.0, [0.0; 2]);
    for piece in pieces {
        let engine::Geometry::Polygon { points, .. } = &piece.geometry else { continue };
        for edge in points.windows(2).skip(1) {
            let [a, b, c] = [points[0], edge[0], edge[1]].map(|point| [f64::from(point.x), f64::from(point.y)]);
            let triangle = 0.5 * ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])).abs();
            area += triangle;
            moment = [0, 1].map(|axis| moment[axis] + triangle * (a[axis] + b[axis] + c[axis]) / 3.0);
        }
    }
    (pieces.len() > 1 && area > 0.0).then(|| moment.map(|moment| moment / area))
}
