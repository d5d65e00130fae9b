//! What a game puts on its entities.
//!
//! Components that seldom change are immutable, so that no step has to scan them for changes. To change one, insert it
//! again.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_transform::components::Transform;
use sweep2d::{BodyKind, Character, Filter, Movement, Shape, Solver};

use crate::EntityHit;
use crate::transforms::{Moved, SyncState};

/// Makes an entity take part in physics, for as long as it has this. Insert it again to change it. Bevy's `Disabled`
/// takes the body out of play, and it keeps its pose, velocity and joints for its return.
///
/// The fields mean what those of [`sweep2d::Body`] do.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default = "RigidBody::serde_default", deny_unknown_fields)
)]
#[component(immutable)]
#[require(Transform, Velocity, SyncState, Moved)]
#[non_exhaustive]
pub struct RigidBody {
    /// What moves it.
    pub kind: BodyKind,
    /// Its identity, for results that agree between apps whose entities differ. It is read when the body is made.
    pub key: Option<u64>,
    /// The rate at which its velocity decays, per second.
    pub linear_damping: f32,
    /// The rate at which its spin decays, per second.
    pub angular_damping: f32,
    /// Its own gravity, in pixels a second squared, instead of the world's.
    pub gravity: Option<Vec2>,
    /// What gravity is multiplied by for this body.
    pub gravity_scale: f32,
    /// Whether it is kept from turning.
    pub lock_rotation: bool,
    /// Whether its centre of mass keeps its x in the world.
    pub lock_x: bool,
    /// Whether its centre of mass keeps its y in the world.
    pub lock_y: bool,
    /// Whether it also stops at moving bodies, however fast it goes.
    pub bullet: bool,
    /// Whether it may fall asleep.
    pub can_sleep: bool,
    /// Whether it starts asleep.
    pub asleep: bool,
    /// Its mass in kilograms, instead of the mass computed from its shapes.
    pub mass: Option<f32>,
    /// The solver of it and of the bodies that joints connect it to, instead of the world's.
    pub solver: Option<Solver>,
}

/// Builder methods that each set one field.
macro_rules! setters {
    ($($field:ident($argument:ident: $kind:ty) = $value:expr;)*) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](field@Self::", stringify!($field), ").")]
        #[must_use]
        pub fn $field(mut self, $argument: $kind) -> Self {
            self.$field = $value;
            self
        }
    )*};
}
pub(crate) use setters;

impl RigidBody {
    /// A body that gravity, forces, contacts and joints move.
    pub const DYNAMIC: Self = Self {
        kind: BodyKind::Dynamic,
        key: None,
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
        mass: None,
        solver: None,
    };
    /// A body that only its own [`Velocity`] or [`CharacterController`] moves.
    pub const KINEMATIC: Self = Self { kind: BodyKind::Kinematic, ..Self::DYNAMIC };
    /// A body that stays where it is put.
    pub const STATIC: Self = Self { kind: BodyKind::Static, ..Self::DYNAMIC };

    #[cfg(feature = "serde")]
    fn serde_default() -> Self {
        Self::DYNAMIC
    }

    setters! {
        key(key: u64) = Some(key);
        linear_damping(rate: f32) = rate;
        angular_damping(rate: f32) = rate;
        gravity(gravity: Vec2) = Some(gravity);
        gravity_scale(scale: f32) = scale;
        lock_rotation(on: bool) = on;
        lock_x(on: bool) = on;
        lock_y(on: bool) = on;
        bullet(on: bool) = on;
        can_sleep(on: bool) = on;
        asleep(on: bool) = on;
        mass(kilograms: f32) = Some(kilograms);
        solver(solver: Solver) = Some(solver);
    }
}

/// Shapes of this entity's body, or of its nearest ancestor's. They follow the entity's `Transform`, scale included.
///
/// It holds any of the engine's shapes, with densities in kilograms a square metre. A [`PhysicsMaterial`],
/// [`CollisionFilter`], [`Sensor`], [`CollisionEvents`] or [`CollisionHooks`] on the same entity overrides the shapes'
/// own fields.
#[derive(Component, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(immutable)]
#[require(Transform)]
pub struct Collider(pub Vec<Shape>);

impl Collider {
    /// A disc.
    pub fn circle(radius: f32) -> Self {
        Shape::circle(radius).into()
    }

    /// A rectangle of this full width and height.
    pub fn rectangle(width: f32, height: f32) -> Self {
        Shape::rectangle(width, height).into()
    }

    /// An upright capsule whose ends are centred `length` apart.
    pub fn capsule(radius: f32, length: f32) -> Self {
        Shape::capsule([0.0, -0.5 * length], [0.0, 0.5 * length], radius).into()
    }

    /// The convex hull of some points.
    pub fn polygon(points: impl IntoIterator<Item = Vec2>) -> Self {
        Shape::polygon(points.into_iter().map(|point| point.to_array())).into()
    }
}

impl From<Shape> for Collider {
    fn from(shape: Shape) -> Self {
        Self(vec![shape])
    }
}

/// What a [`Collider`] is made of.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[component(immutable)]
#[non_exhaustive]
pub struct PhysicsMaterial {
    /// Kilograms a square metre; 1 by default.
    pub density: f32,
    /// The coefficient of friction; 0.6 by default.
    pub friction: f32,
    /// The share of its approach speed that a body keeps in a bounce; 0 by default.
    pub restitution: f32,
}

impl Default for PhysicsMaterial {
    fn default() -> Self {
        let Shape { density, friction, restitution, .. } = Shape::circle(1.0);
        Self { density, friction, restitution }
    }
}

impl PhysicsMaterial {
    setters! {
        density(density: f32) = density;
        friction(coefficient: f32) = coefficient;
        restitution(share: f32) = share;
    }
}

/// Which shapes a [`Collider`] collides with.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(immutable)]
pub struct CollisionFilter(pub Filter);

/// Makes a [`Collider`] a sensor: it has no mass, stops nothing, and reports [what enters it](crate::SensorEntered).
#[derive(Component, Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(immutable)]
pub struct Sensor;

/// Makes a [`Collider`] report its [collisions](crate::CollisionStarted) and [impacts](crate::Impact).
#[derive(Component, Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(immutable)]
pub struct CollisionEvents;

/// Makes the game's [`PhysicsHooks`](crate::PhysicsHooks) decide about a [`Collider`]'s contacts.
#[derive(Component, Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(immutable)]
pub struct CollisionHooks;

/// How a body moves, in the world's frame. Physics writes it, and a write by the game sets it.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Velocity {
    /// Of its centre of mass, in pixels a second.
    pub linear: Vec2,
    /// In radians a second.
    pub angular: f32,
}

impl Velocity {
    /// A velocity with no spin.
    pub fn linear(x: f32, y: f32) -> Self {
        Self { linear: Vec2::new(x, y), angular: 0.0 }
    }
}

/// Pushes a body in every step for as long as it has this.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Force {
    /// At its centre of mass, in kilogram pixels a second squared.
    pub linear: Vec2,
    /// In kilogram square pixels a second squared.
    pub torque: f32,
}

/// Drags a dynamic body. Removing it lets go, and it is removed if anything else ends the grab.
#[derive(Component, Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub struct Grabbed {
    /// Where in the world the held point is drawn to.
    pub target: Vec2,
    /// The greatest force that it uses, as in [`sweep2d::Grab`].
    pub max_force: Option<f32>,
    /// The point at which to grab the body. It is `None` once the grab has been made.
    pub(crate) start: Option<Vec2>,
}

impl Grabbed {
    /// Takes hold of the body at this place in the world.
    pub fn at(point: Vec2) -> Self {
        Self { target: point, max_force: None, start: Some(point) }
    }
}

/// Moves a kinematic body as a character: it slides along walls, climbs steps and rides platforms.
#[derive(Component, Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct CharacterController {
    /// How it moves. The lengths in here are in metres.
    pub settings: Character,
    /// The velocity that it tries to have, in pixels a second. The game must add gravity itself.
    pub desired_velocity: Vec2,
    /// The result of its move in the last step.
    pub movement: Movement,
}

impl Default for CharacterController {
    /// A character that stands still, with +y as up.
    fn default() -> Self {
        Self::new(Character::new([0.0, 1.0]))
    }
}

impl CharacterController {
    /// A character that stands still.
    pub fn new(settings: Character) -> Self {
        Self { settings, desired_velocity: Vec2::ZERO, movement: Movement::default() }
    }

    /// The collider that it stands on.
    pub fn ground(&self) -> Option<Entity> {
        self.movement.ground.map(|hit| crate::physics::entity_of(hit.target.user_data))
    }
}

/// Put this beside a [`CharacterController`] to learn everything that its move touched in each step.
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct Touched(Vec<EntityHit>);

impl Touched {
    /// The nearest hit on each collider, in the order of their bodies' keys.
    pub fn hits(&self) -> &[EntityHit] {
        &self.0
    }

    pub(crate) fn replace(&mut self, hits_on_shapes: impl Iterator<Item = EntityHit>) {
        self.0.clear();
        for hit in hits_on_shapes {
            match self.0.iter_mut().find(|known| known.entity == hit.entity) {
                Some(known) if hit.distance < known.distance => *known = hit,
                Some(_) => {}
                None => self.0.push(hit),
            }
        }
    }
}
