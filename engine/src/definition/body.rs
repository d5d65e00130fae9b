//! The definition of a body.

use super::check;
use super::error::Result;
use super::limits::{MAX_MASS, MIN_INERTIA, MIN_MASS};
use super::setters::setters;
use super::settings::Solver;
use super::shape::Shape;
use crate::math::{Position, Vec2};

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum BodyKind {
    /// Nothing: it stays where it is put.
    Static,
    /// Its own velocity alone. It pushes dynamic bodies and is not pushed back.
    Kinematic,
    /// Gravity, forces, contacts and joints.
    #[default]
    Dynamic,
}

/// The definition of a body, for [`World::insert`](crate::World::insert).
///
/// Lengths are in world units, masses in kilograms, times in seconds and angles in radians.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default = "Body::dynamic", deny_unknown_fields)
)]
#[non_exhaustive]
pub struct Body {
    /// What moves it.
    pub kind: BodyKind,
    /// Its identity, up to [`MAX_KEY`](crate::limits::MAX_KEY), which decides order wherever order matters. Without
    /// one it gets an automatic key, in order of creation.
    pub key: Option<u64>,
    /// Any number of the caller's. The engine stores it and does not interpret it.
    pub user_data: u64,
    /// Where its origin is.
    pub position: Position,
    /// How far it has turned, from x towards y.
    pub angle: f64,
    /// The velocity of its centre of mass.
    pub velocity: Vec2,
    /// Its angular velocity.
    pub spin: f32,
    /// The rate at which its velocity decays, per second.
    pub linear_damping: f32,
    /// The rate at which its spin decays, per second.
    pub angular_damping: f32,
    /// Its own gravity, instead of the world's. [Fields](crate::GravityField) add to either.
    pub gravity: Option<Vec2>,
    /// What gravity is multiplied by for this body, whatever its source.
    pub gravity_scale: f32,
    /// Whether a dynamic body is kept from turning.
    pub lock_rotation: bool,
    /// Whether a dynamic body's centre of mass keeps its x in the world. A teleport still moves it.
    pub lock_x: bool,
    /// Whether a dynamic body's centre of mass keeps its y in the world.
    pub lock_y: bool,
    /// Whether continuous collision stops it at every moving body, and not only at those that it would sink far into,
    /// and whether thin sensors detect it however fast it goes.
    pub bullet: bool,
    /// Whether it may fall asleep.
    pub can_sleep: bool,
    /// Whether a dynamic body starts asleep. One that also has a velocity starts awake.
    pub asleep: bool,
    /// Whether it takes part. A disabled body keeps its state, and is seen by no contact, joint, sensor or query.
    pub enabled: bool,
    /// Whether it stands still and solid like a static body, keeping its velocity for when it is unfrozen.
    pub frozen: bool,
    /// Its mass, instead of the mass of its shapes. Their inertia is scaled to match.
    pub mass: Option<f32>,
    /// Its inertia about its centre of mass, instead of that of its shapes.
    pub inertia: Option<f32>,
    /// Its centre of mass in its own frame, instead of that of its shapes.
    pub center_of_mass: Option<Vec2>,
    /// The solver of a dynamic body, instead of the world's. It holds for all the bodies that joints connect it to, and
    /// where those disagree, the exact solver wins.
    pub solver: Option<Solver>,
    /// Its shapes. If their total mass is zero, each counts as having a density of 1. If they have no area either, the
    /// body has a mass of 1 and cannot turn.
    pub shapes: Vec<Shape>,
}

impl Body {
    /// A body of the given kind, at rest at the origin, with no shapes.
    pub fn new(kind: BodyKind) -> Self {
        Self {
            kind,
            key: None,
            user_data: 0,
            position: Position::ORIGIN,
            angle: 0.0,
            velocity: Vec2::ZERO,
            spin: 0.0,
            linear_damping: 0.0,
            angular_damping: 0.0,
            gravity: None,
            gravity_scale: 1.0,
            lock_rotation: false,
            lock_x: false,
            lock_y: false,
            bullet: false,
            can_sleep: true,
            asleep: false,
            enabled: true,
            frozen: false,
            mass: None,
            inertia: None,
            center_of_mass: None,
            solver: None,
            shapes: Vec::new(),
        }
    }

    /// A [static](BodyKind::Static) body.
    pub fn fixed() -> Self {
        Self::new(BodyKind::Static)
    }

    /// A [kinematic](BodyKind::Kinematic) body.
    pub fn kinematic() -> Self {
        Self::new(BodyKind::Kinematic)
    }

    /// A [dynamic](BodyKind::Dynamic) body.
    pub fn dynamic() -> Self {
        Self::new(BodyKind::Dynamic)
    }

    /// Sets [`position`](field@Self::position).
    #[must_use]
    pub fn at(mut self, position: impl Into<Position>) -> Self {
        self.position = position.into();
        self
    }

    /// Adds a shape.
    #[must_use]
    pub fn shape(self, shape: Shape) -> Self {
        self.shapes([shape])
    }

    /// Adds several shapes.
    #[must_use]
    pub fn shapes(mut self, shapes: impl IntoIterator<Item = Shape>) -> Self {
        self.shapes.extend(shapes);
        self
    }

    setters! {
        key(key: u64) = Some(key);
        user_data(data: u64) = data;
        angle(radians: f64) = radians;
        velocity(velocity: impl Into<Vec2>) = velocity.into();
        spin(spin: f32) = spin;
        linear_damping(rate: f32) = rate;
        angular_damping(rate: f32) = rate;
        gravity(gravity: impl Into<Vec2>) = Some(gravity.into());
        gravity_scale(scale: f32) = scale;
        lock_rotation(on: bool) = on;
        lock_x(on: bool) = on;
        lock_y(on: bool) = on;
        bullet(on: bool) = on;
        can_sleep(on: bool) = on;
        asleep(on: bool) = on;
        enabled(on: bool) = on;
        frozen(on: bool) = on;
        mass(mass: f32) = Some(mass);
        inertia(inertia: f32) = Some(inertia);
        center_of_mass(center: impl Into<Vec2>) = Some(center.into());
        solver(solver: Solver) = Some(solver);
    }

    /// Checks everything but the shapes and the key.
    pub(crate) fn check(&self) -> Result<()> {
        check::position("position", self.position)?;
        check::angle("angle", self.angle)?;
        check::vector("velocity", self.velocity)?;
        check::number("spin", self.spin)?;
        check::amount("linear_damping", self.linear_damping)?;
        check::amount("angular_damping", self.angular_damping)?;
        self.gravity.map_or(Ok(()), |gravity| check::offset("gravity", gravity))?;
        check::range("gravity_scale", self.gravity_scale, -1e6, 1e6)?;
        self.mass.map_or(Ok(()), |mass| check::range("mass", mass, MIN_MASS as f32, MAX_MASS as f32))?;
        self.inertia.map_or(Ok(()), |inertia| check::range("inertia", inertia, MIN_INERTIA as f32, 1e24))?;
        self.center_of_mass.map_or(Ok(()), |center| check::offset("center_of_mass", center))
    }
}
