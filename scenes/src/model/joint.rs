//! A joint: its type, its keys in a scene file, and its conversion to and from the engine's definition.

use sweep2d::limits::MAX_KEY;
use sweep2d::{self as engine, BodyId};

use super::convert::{
    Point, explicit_key, from_position, from_vec2, narrow, to_position, to_vec2, unsupported_kind, widen,
};
use crate::error::Problem;
use crate::json::keys::{OptionalKeys, Tagged, optional_keys, tagged_keys};
use crate::json::node::{Node, ReadResult};
use crate::json::output::{Json, ObjectWriter, write_object};
use crate::json::part::json_part;
use crate::json::values::{
    boolean, direction, integer, limits, not_negative, nullable, number, point, positive, string, unsigned,
};

/// Drives a joint at a speed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Motor {
    /// In radians or metres a second.
    pub speed: f64,
    /// The greatest torque (newton metres) or force (newtons).
    pub max: f64,
}

/// Pulls a joint towards a target. It has either `hertz` and `damping`, or `stiffness` and `viscosity`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spring {
    /// The natural frequency.
    pub hertz: f64,
    /// The damping ratio: 1 is critical.
    pub damping: f64,
    /// The angle or travel at rest.
    pub target: f64,
    /// In newtons a metre, or newton metres a radian.
    pub stiffness: f64,
    /// In newton seconds a metre, or newton metre seconds a radian.
    pub viscosity: f64,
}

/// What a joint lets its bodies do.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum JointKind {
    /// A hinge. The angle is b's minus a's, counted through full turns.
    Revolute {
        /// Lowest and highest angle, in radians.
        limits: Option<[f64; 2]>,
        /// Drives the angle.
        motor: Option<Motor>,
        /// Pulls on the angle.
        spring: Option<Spring>,
    },
    /// A slider. The travel is the displacement from anchor a to anchor b along the axis.
    Prismatic {
        /// In a's frame.
        axis: Point,
        /// Lowest and highest travel, in metres.
        limits: Option<[f64; 2]>,
        /// Drives the travel.
        motor: Option<Motor>,
        /// Pulls on the travel.
        spring: Option<Spring>,
        /// b's angle minus a's, in radians. `None` takes its value when the joint is made.
        angle: Option<f64>,
    },
    /// A slider on which b turns freely.
    Wheel {
        /// In a's frame.
        axis: Point,
        /// Of the suspension, in metres.
        limits: Option<[f64; 2]>,
        /// Drives the spin.
        motor: Option<Motor>,
        /// Of the suspension.
        spring: Option<Spring>,
    },
    /// A rod or a spring; with limits and no length, a rope.
    Distance {
        /// In metres. With neither a length nor limits, the anchors' distance when the joint is made is kept.
        length: Option<f64>,
        /// Shortest and longest, in metres.
        limits: Option<[f64; 2]>,
        /// Drives the length, as a winch does.
        motor: Option<Motor>,
        /// Makes the length soft.
        spring: Option<Spring>,
    },
    /// Holds two bodies as one.
    Weld {
        /// b's angle minus a's, in radians. `None` takes its value when the joint is made.
        angle: Option<f64>,
        /// Makes the angle soft.
        spring: Option<Spring>,
    },
    /// Drives b to a velocity relative to a, and with a spring to a pose.
    Motor {
        /// The target velocity of anchor b relative to anchor a, in metres a second in the world's frame.
        velocity: Point,
        /// The target spin of b relative to a, in radians a second.
        spin: f64,
        /// In newtons.
        max_force: f64,
        /// In newton metres.
        max_torque: f64,
        /// Where the spring takes b's angle minus a's. `None` takes its value when the joint is made.
        angle: Option<f64>,
        /// Pulls anchor b to anchor a, and b to the angle.
        spring: Option<Spring>,
    },
    /// Keeps b's angle plus `ratio` times a's constant.
    Gear {
        /// Turns of b for each opposite turn of a.
        ratio: f64,
        /// The constant, in radians. `None` takes its value when the joint is made.
        angle: Option<f64>,
        /// Makes the teeth soft.
        spring: Option<Spring>,
    },
    /// Hangs both anchors on one rope over two fixed points.
    Pulley {
        /// The point in the world from which a hangs.
        ground_a: Point,
        /// The point in the world from which b hangs.
        ground_b: Point,
        /// The factor by which the length of rope on b's side is multiplied.
        ratio: f64,
        /// The greatest total of the two sides' lengths, in metres. `None` takes its value when the joint is made.
        length: Option<f64>,
    },
    /// Moves anchor b along an axis as a turns.
    Rack {
        /// In the world's frame.
        axis: Point,
        /// How far b moves for each radian that a turns, in metres.
        ratio: f64,
        /// The point in the world from which b's travel is measured. `None` is where anchor a is when the joint is made.
        origin: Option<Point>,
        /// a's angle when anchor b is level with `origin` along the axis. `None` takes the value that fits when the joint
        /// is made.
        angle: Option<f64>,
        /// Makes the teeth soft.
        spring: Option<Spring>,
    },
}

/// A joint between two named bodies.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Joint {
    /// The motion that it allows.
    pub kind: JointKind,
    /// Unique among the bodies and joints that exist at one time.
    pub name: Option<String>,
    /// The engine's key. `None` takes an automatic one, in order of creation.
    pub key: Option<u64>,
    /// The first body's name.
    pub a: String,
    /// The second body's name.
    pub b: String,
    /// In a's frame, in metres.
    pub anchor_a: Point,
    /// In b's frame, in metres.
    pub anchor_b: Point,
    /// Whether the two bodies collide with each other.
    pub collide: bool,
    /// The force at which it breaks, in newtons.
    pub break_force: Option<f64>,
    /// The torque at which it breaks, in newton metres.
    pub break_torque: Option<f64>,
    /// The caller's own number, which the engine stores and does not use.
    pub user_data: u64,
}

impl Joint {
    /// A joint between the origins of two bodies, with every other key at its default.
    pub fn new(kind: JointKind, a: impl Into<String>, b: impl Into<String>) -> Self {
        Self {
            kind,
            name: None,
            key: None,
            a: a.into(),
            b: b.into(),
            anchor_a: [0.0; 2],
            anchor_b: [0.0; 2],
            collide: false,
            break_force: None,
            break_torque: None,
            user_data: 0,
        }
    }
}

impl JointKind {
    /// Its motor, if it has one.
    pub fn motor(&self) -> Option<Motor> {
        match *self {
            Self::Revolute { motor, .. }
            | Self::Prismatic { motor, .. }
            | Self::Wheel { motor, .. }
            | Self::Distance { motor, .. } => motor,
            _ => None,
        }
    }
}

// In a scene file.

optional_keys!(Joint {
    name: nullable(string),
    key: nullable(integer(0..=MAX_KEY)),
    anchor_a: point,
    anchor_b: point,
    collide: boolean,
    break_force: nullable(not_negative),
    break_torque: nullable(not_negative),
    user_data: unsigned,
});

tagged_keys!(JointKind, tag = "kind", description = "joint kind",
    "revolute" => Revolute {
        limits: nullable(limits) => default None,
        motor: nullable(Motor::read) => default None,
        spring: nullable(Spring::read) => default None,
    },
    "prismatic" => Prismatic {
        axis: direction,
        limits: nullable(limits) => default None,
        motor: nullable(Motor::read) => default None,
        spring: nullable(Spring::read) => default None,
        angle: nullable(number) => default None,
    },
    "wheel" => Wheel {
        axis: direction,
        limits: nullable(limits) => default None,
        motor: nullable(Motor::read) => default None,
        spring: nullable(Spring::read) => default None,
    },
    "distance" => Distance {
        length: nullable(not_negative) => default None,
        limits: nullable(limits) => default None,
        motor: nullable(Motor::read) => default None,
        spring: nullable(Spring::read) => default None,
    },
    "weld" => Weld { angle: nullable(number) => default None, spring: nullable(Spring::read) => default None },
    "motor" => Motor {
        velocity: point => default [0.0; 2],
        spin: number => default 0.0,
        max_force: not_negative,
        max_torque: not_negative,
        angle: nullable(number) => default None,
        spring: nullable(Spring::read) => default None,
    },
    "gear" => Gear {
        ratio: number,
        angle: nullable(number) => default None,
        spring: nullable(Spring::read) => default None,
    },
    "pulley" => Pulley {
        ground_a: point,
        ground_b: point,
        ratio: positive => default 1.0,
        length: nullable(not_negative) => default None,
    },
    "rack" => Rack {
        axis: direction,
        ratio: number,
        origin: nullable(point) => default None,
        angle: nullable(number) => default None,
        spring: nullable(Spring::read) => default None,
    },
);

impl Joint {
    pub(super) fn read(node: Node) -> ReadResult<Self> {
        let object = node.object()?;
        let kind = JointKind::read(&object, &[Self::KEYS, &["a", "b"]])?;
        let mut joint = Self::new(kind, string(object.require("a")?)?, string(object.require("b")?)?);
        joint.read_keys(&object)?;
        Ok(joint)
    }

    fn write_fields(&self, writer: &mut ObjectWriter) {
        self.kind.write_variant(writer);
        writer.put("a", &self.a);
        writer.put("b", &self.b);
        self.write_keys(&Self::new(self.kind.clone(), "", ""), writer);
    }
}

json_part!(Joint, Joint::read);

impl Motor {
    fn read(node: Node) -> ReadResult<Self> {
        let object = node.object()?;
        object.allow(&[&["speed", "max"]])?;
        Ok(Self { speed: number(object.require("speed")?)?, max: not_negative(object.require("max")?)? })
    }
}

impl Json for Motor {
    fn write(&self, out: &mut String) {
        write_object(out, |writer| {
            writer.put("speed", &self.speed);
            writer.put("max", &self.max);
        });
    }
}

impl Spring {
    pub(super) fn read(node: Node) -> ReadResult<Self> {
        let object = node.object()?;
        object.allow(&[&["hertz", "damping", "stiffness", "viscosity", "target"]])?;
        let target = object.get("target").map_or(Ok(0.0), number)?;
        let mut spring = Self { hertz: 0.0, damping: 0.0, target, stiffness: 0.0, viscosity: 0.0 };
        if object.get("stiffness").is_some() || object.get("viscosity").is_some() {
            object.allow(&[&["stiffness", "viscosity", "target"]])?;
            spring.stiffness = object.get("stiffness").map_or(Ok(0.0), not_negative)?;
            spring.viscosity = object.get("viscosity").map_or(Ok(0.0), not_negative)?;
        } else {
            spring.hertz = not_negative(object.require("hertz")?)?;
            spring.damping = not_negative(object.require("damping")?)?;
        }
        Ok(spring)
    }
}

impl Json for Spring {
    fn write(&self, out: &mut String) {
        write_object(out, |writer| {
            if [self.stiffness, self.viscosity] == [0.0; 2] || [self.hertz, self.damping] != [0.0; 2] {
                writer.put("hertz", &self.hertz);
                writer.put("damping", &self.damping);
            }
            writer.put_unless_default("stiffness", &self.stiffness, &0.0);
            writer.put_unless_default("viscosity", &self.viscosity, &0.0);
            writer.put_unless_default("target", &self.target, &0.0);
        });
    }
}

// To and from the engine.

impl Joint {
    /// The engine's definition of this joint. `bodies` are the handles of the bodies that `a` and `b` name.
    pub fn to_engine(&self, bodies: [BodyId; 2]) -> engine::Joint {
        let mut joint = self.kind.to_engine(bodies);
        joint.key = self.key;
        joint.anchor_a = to_vec2(self.anchor_a);
        joint.anchor_b = to_vec2(self.anchor_b);
        joint.collide = self.collide;
        joint.break_force = self.break_force.map(narrow);
        joint.break_torque = self.break_torque.map(narrow);
        joint.user_data = self.user_data;
        joint
    }

    /// The joint that has this definition in the engine, between bodies of these names. It has no name itself.
    ///
    /// # Errors
    /// If the engine is newer than this crate, and has a kind that scene files cannot express.
    pub fn from_engine(joint: &engine::Joint, [a, b]: [String; 2]) -> Result<Self, Problem> {
        Ok(Self {
            kind: JointKind::from_engine(joint)?,
            name: None,
            key: explicit_key(joint.key),
            a,
            b,
            anchor_a: from_vec2(joint.anchor_a),
            anchor_b: from_vec2(joint.anchor_b),
            collide: joint.collide,
            break_force: joint.break_force.map(widen),
            break_torque: joint.break_torque.map(widen),
            user_data: joint.user_data,
        })
    }
}

/// The options that a scene keeps in each kind of joint that has them, and the engine keeps beside the kind.
#[derive(Default)]
struct KindOptions {
    angle: Option<f64>,
    length: Option<f64>,
    limits: Option<[f64; 2]>,
    motor: Option<Motor>,
    spring: Option<Spring>,
}

impl JointKind {
    /// An engine joint of this kind, with the fields that all joints share at their defaults.
    fn to_engine(&self, [a, b]: [BodyId; 2]) -> engine::Joint {
        use engine::JointKind as Kind;
        let none = KindOptions::default();
        let (kind, options) = match *self {
            Self::Revolute { limits, motor, spring } => (Kind::Revolute, KindOptions { limits, motor, spring, ..none }),
            Self::Prismatic { axis, limits, motor, spring, angle } => {
                (Kind::Prismatic { axis: to_vec2(axis) }, KindOptions { limits, motor, spring, angle, ..none })
            }
            Self::Wheel { axis, limits, motor, spring } => {
                (Kind::Wheel { axis: to_vec2(axis) }, KindOptions { limits, motor, spring, ..none })
            }
            Self::Distance { length, limits, motor, spring } => {
                (Kind::Distance, KindOptions { length, limits, motor, spring, ..none })
            }
            Self::Weld { angle, spring } => (Kind::Weld, KindOptions { angle, spring, ..none }),
            Self::Motor { velocity, spin, max_force, max_torque, angle, spring } => {
                let kind = Kind::Motor {
                    velocity: to_vec2(velocity),
                    spin: narrow(spin),
                    max_force: narrow(max_force),
                    max_torque: narrow(max_torque),
                };
                (kind, KindOptions { angle, spring, ..none })
            }
            Self::Gear { ratio, angle, spring } => {
                (Kind::Gear { ratio: narrow(ratio) }, KindOptions { angle, spring, ..none })
            }
            Self::Pulley { ground_a, ground_b, ratio, length } => {
                let kind = Kind::Pulley {
                    ground_a: to_position(ground_a),
                    ground_b: to_position(ground_b),
                    ratio: narrow(ratio),
                };
                (kind, KindOptions { length, ..none })
            }
            Self::Rack { axis, ratio, origin, angle, spring } => {
                let kind = Kind::Rack { axis: to_vec2(axis), ratio: narrow(ratio), origin: origin.map(to_position) };
                (kind, KindOptions { angle, spring, ..none })
            }
        };
        let mut joint = engine::Joint::new(kind, a, b);
        joint.angle = options.angle;
        joint.length = options.length.map(narrow);
        joint.limits = options.limits.map(|limits| limits.map(narrow));
        joint.motor = options.motor.map(Motor::to_engine);
        joint.spring = options.spring.map(Spring::to_engine);
        joint
    }

    fn from_engine(joint: &engine::Joint) -> Result<Self, Problem> {
        use engine::JointKind as Kind;
        let angle = joint.angle;
        let length = joint.length.map(widen);
        let limits = joint.limits.map(|limits| limits.map(widen));
        let motor = joint.motor.map(Motor::from_engine);
        let spring = joint.spring.map(Spring::from_engine);
        Ok(match joint.kind {
            Kind::Revolute => Self::Revolute { limits, motor, spring },
            Kind::Prismatic { axis } => Self::Prismatic { axis: from_vec2(axis), limits, motor, spring, angle },
            Kind::Wheel { axis } => Self::Wheel { axis: from_vec2(axis), limits, motor, spring },
            Kind::Distance => Self::Distance { length, limits, motor, spring },
            Kind::Weld => Self::Weld { angle, spring },
            Kind::Motor { velocity, spin, max_force, max_torque } => Self::Motor {
                velocity: from_vec2(velocity),
                spin: widen(spin),
                max_force: widen(max_force),
                max_torque: widen(max_torque),
                angle,
                spring,
            },
            Kind::Gear { ratio } => Self::Gear { ratio: widen(ratio), angle, spring },
            Kind::Pulley { ground_a, ground_b, ratio } => Self::Pulley {
                ground_a: from_position(ground_a),
                ground_b: from_position(ground_b),
                ratio: widen(ratio),
                length,
            },
            Kind::Rack { axis, ratio, origin } => Self::Rack {
                axis: from_vec2(axis),
                ratio: widen(ratio),
                origin: origin.map(from_position),
                angle,
                spring,
            },
            other => return Err(unsupported_kind(other)),
        })
    }
}

impl Motor {
    fn to_engine(self) -> engine::Motor {
        engine::Motor::new(narrow(self.speed), narrow(self.max))
    }

    fn from_engine(motor: engine::Motor) -> Self {
        Self { speed: widen(motor.speed), max: widen(motor.max) }
    }
}

impl Spring {
    pub(crate) fn to_engine(self) -> engine::Spring {
        let mut spring = engine::Spring::from_stiffness(narrow(self.stiffness), narrow(self.viscosity));
        (spring.hertz, spring.damping) = (narrow(self.hertz), narrow(self.damping));
        spring.target(narrow(self.target))
    }

    fn from_engine(spring: engine::Spring) -> Self {
        Self {
            hertz: widen(spring.hertz),
            damping: widen(spring.damping),
            target: widen(spring.target),
            stiffness: widen(spring.stiffness),
            viscosity: widen(spring.viscosity),
        }
    }
}
