//! An action: its type, its keys in a scene file, and the conversion of its options to the engine's.

use sweep2d::limits::MAX_SHATTER_PIECES;
use sweep2d::{self as engine, QueryFilter};

use super::body::{Body, BodyKind};
use super::convert::{Point, narrow, to_vec2};
use super::joint::{Joint, Spring};
use super::shape::Shape;
use crate::json::keys::{OptionalKeys, Tagged, keyword, optional_keys, record, tagged_keys};
use crate::json::node::{Node, ReadResult};
use crate::json::output::{Json, write_object};
use crate::json::values::{
    boolean, direction, integer, limits, list, not_negative, nullable, number, point, positive, string, unsigned,
};

/// Something done to the world between two steps.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Action {
    /// How many steps have run when it is done.
    pub after: u64,
    /// What is done: the file's `do`, with its keys.
    pub verb: Verb,
}

/// What an action does.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Verb {
    /// Makes bodies, then joints.
    Add {
        /// In order of creation.
        bodies: Vec<Body>,
        /// In order of creation.
        joints: Vec<Joint>,
    },
    /// Removes a joint, or a body with its joints.
    Remove {
        /// The body or joint.
        name: String,
    },
    /// Changes a body or a joint.
    Set {
        /// The body or joint.
        name: String,
        /// The new values.
        change: Change,
    },
    /// Applies an impulse to a body.
    Impulse {
        /// The body.
        name: String,
        /// In newton seconds.
        impulse: Point,
        /// In the world. `None` is the centre of mass.
        point: Option<Point>,
    },
    /// Changes the world's gravity.
    Gravity {
        /// In metres a second squared.
        gravity: Point,
    },
    /// Reports the closest hit on a line.
    Ray {
        /// Where it starts.
        from: Point,
        /// Where it ends.
        to: Point,
        /// Which shapes it can find.
        sight: Sight,
    },
    /// Reports the first thing that a moving shape would touch.
    Cast {
        /// Only its outline, offset and angle count.
        shape: Box<Shape>,
        /// Where it starts.
        from: Point,
        /// Where it ends.
        to: Point,
        /// Which shapes it can find.
        sight: Sight,
    },
    /// Reports the shapes that contain a point.
    Point {
        /// In the world.
        point: Point,
        /// Which shapes it can find.
        sight: Sight,
    },
    /// Reports the shapes that a shape would touch.
    Overlap {
        /// Only its outline, offset and angle count.
        shape: Box<Shape>,
        /// Where it is put.
        position: Point,
        /// Which shapes it can find.
        sight: Sight,
    },
    /// Reports the nearest point on any shape.
    Closest {
        /// In the world.
        point: Point,
        /// How far it looks, in metres. `None` has no limit.
        max_distance: Option<f64>,
        /// Which shapes it can find.
        sight: Sight,
    },
    /// Sets off an [`Explosion`](sweep2d::Explosion).
    Explode {
        /// In the world.
        center: Point,
        /// How far it reaches at full strength, in metres.
        radius: f64,
        /// In newton seconds for each metre of a shape's width as seen from the centre. A negative one pulls.
        strength: f64,
        /// How far beyond the radius it fades to nothing, in metres.
        falloff: f64,
        /// The categories that it moves.
        mask: u64,
    },
    /// Pushes a body for some steps.
    Force {
        /// The body.
        name: String,
        /// In newtons.
        force: Point,
        /// In the world. `None` is the centre of mass.
        point: Option<Point>,
        /// In newton metres.
        torque: f64,
        /// How long it lasts.
        steps: u64,
    },
    /// Takes a kinematic body to a pose at a steady speed.
    Target {
        /// The body.
        name: String,
        /// Of its origin, in metres. `None` keeps it.
        position: Option<Point>,
        /// In radians. `None` keeps it.
        angle: Option<f64>,
        /// How long it takes.
        steps: u64,
    },
    /// Moves a kinematic body as a character for some steps.
    Walk {
        /// The body.
        name: String,
        /// The desired velocity, in metres a second. Gravity adds nothing to it.
        velocity: Point,
        /// How long it lasts.
        steps: u64,
        /// How it moves.
        character: Character,
    },
    /// Lets a dynamic body fall through the one-way platforms that it stands on.
    Drop {
        /// The body.
        name: String,
    },
    /// Changes a body's shapes in place.
    Shape {
        /// The body.
        name: String,
        /// Which of its `shapes`, from 0. `None` is all of them.
        index: Option<u32>,
        /// Switches it on or off.
        enabled: Option<bool>,
        /// Multiplies its size and its offset.
        scale: Option<f64>,
        /// Whether to mirror it across the body's y axis.
        mirror: bool,
    },
    /// Takes an area out of a body.
    Carve {
        /// The body.
        name: String,
        /// Only its outline, offset and angle count.
        shape: Box<Shape>,
        /// Where it is put in the world.
        position: Point,
        /// Whether the parts that it cuts off a static or kinematic body become dynamic bodies.
        detach: bool,
    },
    /// Cuts a body along a line.
    Slice {
        /// The body.
        name: String,
        /// Where the cut starts in the world.
        from: Point,
        /// Where it ends.
        to: Point,
    },
    /// Breaks a body into pieces.
    Shatter {
        /// The body.
        name: String,
        /// The place in the world near which the pieces are smallest.
        point: Point,
        /// How many there are.
        pieces: u32,
    },
}

/// Which shapes a query sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sight {
    /// Their categories.
    pub mask: u64,
    /// Whether it sees sensors as well as solid shapes.
    pub sensors: bool,
    /// Whether it ignores the shapes that it starts in.
    pub skip_inside: bool,
}

impl Default for Sight {
    fn default() -> Self {
        Self { mask: u64::MAX, sensors: false, skip_inside: false }
    }
}

/// How a body walks. `None` leaves a setting to the engine's [`Character`](sweep2d::Character).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Character {
    /// Which way is up.
    pub up: Point,
    /// Whether it is seen from above, so that nothing is up and everything is a wall.
    pub top_down: bool,
    /// The steepest ground that it stands on, in radians.
    pub max_slope: Option<f64>,
    /// The highest step that it walks up, in metres.
    pub step_height: Option<f64>,
    /// The deepest drop that it follows, in metres.
    pub snap_distance: Option<f64>,
    /// The gap that it keeps from everything, in metres.
    pub skin: Option<f64>,
    /// The greatest force with which it pushes a dynamic body, in newtons.
    pub push_force: Option<f64>,
    /// The force on a dynamic body under it, in newtons.
    pub weight: f64,
    /// Whether it passes down through one-way platforms.
    pub drop_through: bool,
}

impl Default for Character {
    fn default() -> Self {
        Self {
            up: [0.0, 1.0],
            top_down: false,
            max_slope: None,
            step_height: None,
            snap_distance: None,
            skin: None,
            push_force: None,
            weight: 0.0,
            drop_through: false,
        }
    }
}

/// The new state of something optional: a joint's limits or spring, or a body's own gravity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fitting<T> {
    /// Removed: `false` in a file.
    Off,
    /// Added, or changed.
    On(T),
}

impl<T> Fitting<T> {
    pub(crate) fn into_option(self) -> Option<T> {
        match self {
            Self::Off => None,
            Self::On(value) => Some(value),
        }
    }
}

/// The values that a `set` action writes. `None` leaves one as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Change {
    /// Of a body's origin, in metres.
    pub position: Option<Point>,
    /// Of a body, in radians.
    pub angle: Option<f64>,
    /// Of a body's centre of mass, in metres a second.
    pub velocity: Option<Point>,
    /// Of a body, in radians a second.
    pub spin: Option<f64>,
    /// Of all of a body's shapes.
    pub mask: Option<u64>,
    /// Of a joint's motor, in radians or metres a second.
    pub motor_speed: Option<f64>,
    /// How a body moves.
    pub kind: Option<BodyKind>,
    /// Whether a body is simulated.
    pub enabled: Option<bool>,
    /// Whether a body stands still and solid, keeping its velocity for later.
    pub frozen: Option<bool>,
    /// The solver of a body's mechanism.
    pub solver: Option<sweep2d::Solver>,
    /// A body's own gravity, in metres a second squared. Without it, the body has the world's.
    pub gravity: Option<Fitting<Point>>,
    /// Whether a body's centre of mass keeps its x.
    pub lock_x: Option<bool>,
    /// Whether it keeps its y.
    pub lock_y: Option<bool>,
    /// Of a joint, in radians or metres.
    pub limits: Option<Fitting<[f64; 2]>>,
    /// Of a joint.
    pub spring: Option<Fitting<Spring>>,
}

// In a scene file.

tagged_keys!(Verb, tag = "do", description = "action",
    "add" => Add { bodies: list(record) => default Vec::new(), joints: list(Joint::read) => default Vec::new() },
    "remove" => Remove { name: string },
    "set" => Set { name: string } flatten change: Change,
    "impulse" => Impulse { name: string, impulse: point, point: nullable(point) => default None },
    "gravity" => Gravity { gravity: point },
    "ray" => Ray { from: point, to: point } flatten sight: Sight,
    "cast" => Cast { shape: boxed_shape, from: point, to: point } flatten sight: Sight,
    "point" => Point { point: point } flatten sight: Sight,
    "overlap" => Overlap { shape: boxed_shape, position: point } flatten sight: Sight,
    "closest" => Closest {
        point: point,
        max_distance: nullable(not_negative) => default None,
    } flatten sight: Sight,
    "explode" => Explode {
        center: point,
        radius: not_negative,
        strength: number,
        falloff: not_negative => default 0.0,
        mask: unsigned => default u64::MAX,
    },
    "force" => Force {
        name: string,
        force: point => default [0.0; 2],
        point: nullable(point) => default None,
        torque: number => default 0.0,
        steps: duration => default 1,
    },
    "target" => Target {
        name: string,
        position: nullable(point) => default None,
        angle: nullable(number) => default None,
        steps: duration => default 1,
    },
    "walk" => Walk { name: string, velocity: point, steps: duration => default 1 } flatten character: Character,
    "drop" => Drop { name: string },
    "shape" => Shape {
        name: string,
        index: nullable(integer(0..=u32::MAX)) => default None,
        enabled: nullable(boolean) => default None,
        scale: nullable(positive) => default None,
        mirror: boolean => default false,
    },
    "carve" => Carve { name: string, shape: boxed_shape, position: point, detach: boolean => default false },
    "slice" => Slice { name: string, from: point, to: point },
    "shatter" => Shatter { name: string, point: point, pieces: integer(1..=MAX_SHATTER_PIECES) },
);

optional_keys!(Change {
    position: nullable(point),
    angle: nullable(number),
    velocity: nullable(point),
    spin: nullable(number),
    mask: nullable(unsigned),
    motor_speed: nullable(number),
    kind: nullable(keyword),
    enabled: nullable(boolean),
    frozen: nullable(boolean),
    solver: nullable(keyword),
    gravity: nullable(fitting(point)),
    lock_x: nullable(boolean),
    lock_y: nullable(boolean),
    limits: nullable(fitting(limits)),
    spring: nullable(fitting(Spring::read)),
});

optional_keys!(Sight { mask: unsigned, sensors: boolean, skip_inside: boolean });

optional_keys!(Character {
    up: direction,
    top_down: boolean,
    max_slope: nullable(not_negative),
    step_height: nullable(not_negative),
    snap_distance: nullable(not_negative),
    skin: nullable(positive),
    push_force: nullable(not_negative),
    weight: not_negative,
    drop_through: boolean,
});

impl Action {
    pub(super) fn read(node: Node) -> ReadResult<Self> {
        let object = node.object()?;
        let verb = Verb::read(&object, &[&["after"]])?;
        Ok(Self { after: unsigned(object.require("after")?)?, verb })
    }
}

impl Json for Action {
    fn write(&self, out: &mut String) {
        write_object(out, |writer| {
            writer.put("after", &self.after);
            self.verb.write_variant(writer);
        });
    }
}

fn boxed_shape(node: Node) -> ReadResult<Box<Shape>> {
    Shape::read(node).map(Box::new)
}

/// A number of steps, at least 1.
fn duration(node: Node) -> ReadResult<u64> {
    integer(1..=u64::MAX)(node)
}

/// Reads `false` as [`Fitting::Off`], and anything else with `read`.
fn fitting<T>(read: impl Fn(Node) -> ReadResult<T>) -> impl Fn(Node) -> ReadResult<Fitting<T>> {
    move |node| if node.0 == "false" { Ok(Fitting::Off) } else { read(node).map(Fitting::On) }
}

impl<T: Json> Json for Fitting<T> {
    fn write(&self, out: &mut String) {
        match self {
            Self::Off => false.write(out),
            Self::On(value) => value.write(out),
        }
    }
}

// To the engine.

impl Sight {
    pub(crate) fn to_engine(self) -> QueryFilter<'static> {
        QueryFilter::new().mask(self.mask).sensors(self.sensors).skip_inside(self.skip_inside)
    }
}

impl Character {
    pub(crate) fn to_engine(self) -> engine::Character {
        let mut character =
            if self.top_down { engine::Character::top_down() } else { engine::Character::new(to_vec2(self.up)) };
        character.max_slope = self.max_slope.map_or(character.max_slope, narrow);
        character.step_height = self.step_height.map_or(character.step_height, narrow);
        character.snap_distance = self.snap_distance.map_or(character.snap_distance, narrow);
        character.skin = self.skin.map_or(character.skin, narrow);
        character.push_force = self.push_force.map(narrow);
        character.weight(narrow(self.weight)).drop_through(self.drop_through)
    }
}
