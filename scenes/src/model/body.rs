//! A body: its type, its keys in a scene file, and its conversion to and from the engine's definition.

use sweep2d as engine;
use sweep2d::Solver;
use sweep2d::limits::MAX_KEY;

use super::convert::{
    Point, explicit_key, from_position, from_vec2, narrow, to_position, to_vec2, unsupported_kind, widen,
};
use super::shape::Shape;
use crate::error::Problem;
use crate::json::keys::{Keyword, OptionalKeys, keyword, optional_keys, record};
use crate::json::output::ObjectWriter;
use crate::json::part::json_part;
use crate::json::values::{boolean, integer, list, not_negative, nullable, number, point, positive, string, unsigned};

/// How a body moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum BodyKind {
    /// Moved by gravity, contacts and joints.
    #[default]
    Dynamic,
    /// Never moves.
    Static,
    /// Moves at the velocity that it is given, whatever is in the way.
    Kinematic,
}

/// A rigid body.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// Unique among the bodies and joints that exist at one time.
    pub name: Option<String>,
    /// The engine's key. `None` takes an automatic one, in order of creation.
    pub key: Option<u64>,
    /// How it moves.
    pub kind: BodyKind,
    /// Where its origin is, in metres.
    pub position: Point,
    /// In radians.
    pub angle: f64,
    /// Of its centre of mass, in metres a second.
    pub velocity: Point,
    /// In radians a second.
    pub spin: f64,
    /// The rate at which velocity decays, per second.
    pub linear_damping: f64,
    /// The rate at which spin decays, per second.
    pub angular_damping: f64,
    /// Its own gravity, in metres a second squared, instead of the world's.
    pub gravity: Option<Point>,
    /// Multiplies its gravity, whatever the source.
    pub gravity_scale: f64,
    /// Whether it never turns.
    pub lock_rotation: bool,
    /// Whether its centre of mass keeps its x in the world.
    pub lock_x: bool,
    /// Whether its centre of mass keeps its y in the world.
    pub lock_y: bool,
    /// Whether it is swept against moving bodies as well as static ones.
    pub bullet: bool,
    /// Whether it starts asleep.
    pub asleep: bool,
    /// Whether it may fall asleep.
    pub can_sleep: bool,
    /// Whether it is simulated.
    pub enabled: bool,
    /// Whether it stands still and solid, keeping its velocity for later.
    pub frozen: bool,
    /// In kilograms. It overrides the mass computed from the shapes.
    pub mass: Option<f64>,
    /// About its centre of mass, in kilogram square metres. It overrides the inertia computed from the shapes.
    pub inertia: Option<f64>,
    /// In its own frame, in metres. It overrides the centre computed from the shapes.
    pub center_of_mass: Option<Point>,
    /// The solver of its mechanism. `None` leaves that to the world.
    pub solver: Option<Solver>,
    /// The caller's own number, which the engine stores and does not use.
    pub user_data: u64,
    /// May be empty.
    pub shapes: Vec<Shape>,
}

impl Default for Body {
    fn default() -> Self {
        Self {
            name: None,
            key: None,
            kind: BodyKind::Dynamic,
            position: [0.0; 2],
            angle: 0.0,
            velocity: [0.0; 2],
            spin: 0.0,
            linear_damping: 0.0,
            angular_damping: 0.0,
            gravity: None,
            gravity_scale: 1.0,
            lock_rotation: false,
            lock_x: false,
            lock_y: false,
            bullet: false,
            asleep: false,
            can_sleep: true,
            enabled: true,
            frozen: false,
            mass: None,
            inertia: None,
            center_of_mass: None,
            solver: None,
            user_data: 0,
            shapes: Vec::new(),
        }
    }
}

// In a scene file.

optional_keys!(Body {
    name: nullable(string),
    key: nullable(integer(0..=MAX_KEY)),
    kind: keyword,
    position: point,
    angle: number,
    velocity: point,
    spin: number,
    linear_damping: not_negative,
    angular_damping: not_negative,
    gravity: nullable(point),
    gravity_scale: number,
    lock_rotation: boolean,
    lock_x: boolean,
    lock_y: boolean,
    bullet: boolean,
    asleep: boolean,
    can_sleep: boolean,
    enabled: boolean,
    frozen: boolean,
    mass: nullable(positive),
    inertia: nullable(positive),
    center_of_mass: nullable(point),
    solver: nullable(keyword),
    user_data: unsigned,
    shapes: list(Shape::read),
});

json_part!(Body, record);

impl Body {
    fn write_fields(&self, writer: &mut ObjectWriter) {
        self.write_keys(&Self::default(), writer);
    }
}

impl Keyword for BodyKind {
    const DESCRIPTION: &str = "body kind";
    const NAMES: &[&str] = &["dynamic", "static", "kinematic"];
    const VALUES: &[Self] = &[Self::Dynamic, Self::Static, Self::Kinematic];
}

// To and from the engine.

impl Body {
    /// The engine's definition of this body and its shapes, for a world of one's own.
    ///
    /// # Errors
    /// If a concave polygon, a chain or a region cannot be cut into shapes. Inserting the body checks the rest.
    pub fn to_engine(&self) -> engine::Result<engine::Body> {
        let mut body = engine::Body::new(self.kind.to_engine());
        body.key = self.key;
        body.position = to_position(self.position);
        body.angle = self.angle;
        body.velocity = to_vec2(self.velocity);
        body.spin = narrow(self.spin);
        body.linear_damping = narrow(self.linear_damping);
        body.angular_damping = narrow(self.angular_damping);
        body.gravity = self.gravity.map(to_vec2);
        body.gravity_scale = narrow(self.gravity_scale);
        body.lock_rotation = self.lock_rotation;
        body.lock_x = self.lock_x;
        body.lock_y = self.lock_y;
        body.bullet = self.bullet;
        body.asleep = self.asleep;
        body.can_sleep = self.can_sleep;
        body.enabled = self.enabled;
        body.frozen = self.frozen;
        body.mass = self.mass.map(narrow);
        body.inertia = self.inertia.map(narrow);
        body.center_of_mass = self.center_of_mass.map(to_vec2);
        body.solver = self.solver;
        body.user_data = self.user_data;
        body.shapes.reserve_exact(self.shapes.len());
        for shape in &self.shapes {
            body.shapes.extend(shape.to_engine()?);
        }
        Ok(body)
    }

    /// The body that has this definition in the engine, with no name.
    ///
    /// # Errors
    /// If the engine is newer than this crate, and has a kind that scene files cannot express.
    pub fn from_engine(body: &engine::Body) -> Result<Self, Problem> {
        Ok(Self {
            name: None,
            key: explicit_key(body.key),
            kind: BodyKind::from_engine(body.kind)?,
            position: from_position(body.position),
            angle: body.angle,
            velocity: from_vec2(body.velocity),
            spin: widen(body.spin),
            linear_damping: widen(body.linear_damping),
            angular_damping: widen(body.angular_damping),
            gravity: body.gravity.map(from_vec2),
            gravity_scale: widen(body.gravity_scale),
            lock_rotation: body.lock_rotation,
            lock_x: body.lock_x,
            lock_y: body.lock_y,
            bullet: body.bullet,
            asleep: body.asleep,
            can_sleep: body.can_sleep,
            enabled: body.enabled,
            frozen: body.frozen,
            mass: body.mass.map(widen),
            inertia: body.inertia.map(widen),
            center_of_mass: body.center_of_mass.map(from_vec2),
            solver: body.solver,
            user_data: body.user_data,
            shapes: body.shapes.iter().map(Shape::from_engine).collect::<Result<_, _>>()?,
        })
    }
}

impl BodyKind {
    pub(crate) fn to_engine(self) -> engine::BodyKind {
        match self {
            Self::Dynamic => engine::BodyKind::Dynamic,
            Self::Static => engine::BodyKind::Static,
            Self::Kinematic => engine::BodyKind::Kinematic,
        }
    }

    fn from_engine(kind: engine::BodyKind) -> Result<Self, Problem> {
        match kind {
            engine::BodyKind::Dynamic => Ok(Self::Dynamic),
            engine::BodyKind::Static => Ok(Self::Static),
            engine::BodyKind::Kinematic => Ok(Self::Kinematic),
            other => Err(unsupported_kind(other)),
        }
    }
}
