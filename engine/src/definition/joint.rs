//! The definition of a joint.

use super::check;
use super::error::{Error, Result};
use super::handle::BodyId;
use super::limits::MAX_SIZE;
use super::setters::setters;
use crate::math::{Pose, Position, Vec2};

/// What a joint allows, and what its limits, motor and spring act on.
///
/// The fields of a variant will never change. A later release adds variants, or fields to [`Joint`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub enum JointKind {
    /// Pins the anchors together. Limits, motor and spring act on b's angle minus a's, counted through full turns.
    Revolute,
    /// Lets anchor b slide along an axis through anchor a, without turning. Limits, motor and spring act on the travel.
    Prismatic {
        /// The direction of travel, in a's frame.
        axis: Vec2,
    },
    /// Lets anchor b slide along an axis and turn. Limits and spring act on the travel, and the motor on the spin.
    Wheel {
        /// The direction of travel, in a's frame.
        axis: Vec2,
    },
    /// Holds the anchors at a [`length`](field@Joint::length): rigidly, or with a spring. With limits or a motor and
    /// no length it is a rope or a winch.
    Distance,
    /// Pins the anchors together at an [`angle`](field@Joint::angle). A spring softens the angle.
    Weld,
    /// Drives b to a velocity relative to a, with capped force. With a spring it also drives anchor b to anchor a, and
    /// b to an [`angle`](field@Joint::angle).
    Motor {
        /// The target velocity of anchor b relative to anchor a, in the world's frame.
        #[cfg_attr(feature = "serde", serde(default))]
        velocity: Vec2,
        /// The target spin of b relative to a.
        #[cfg_attr(feature = "serde", serde(default))]
        spin: f32,
        /// The maximum force that it applies.
        max_force: f32,
        /// The maximum torque that it applies.
        max_torque: f32,
    },
    /// Keeps b's angle plus `ratio` times a's at an [`angle`](field@Joint::angle). Each body needs an axle of its own.
    /// A spring softens the teeth.
    Gear {
        /// Turns of b for each opposite turn of a. A negative ratio is a belt.
        ratio: f32,
    },
    /// Hangs both anchors on one rope over two fixed points: the length of rope on a's side plus `ratio` times that on
    /// b's side is at most the [`length`](field@Joint::length).
    Pulley {
        /// The point from which a hangs.
        ground_a: Position,
        /// The point from which b hangs.
        ground_b: Position,
        /// What the length of rope on b's side is multiplied by.
        ratio: f32,
    },
    /// Moves anchor b along an axis as a turns: a rack b on a pinion a. The pinion needs an axle of its own, and the
    /// rack a slide. A spring, which acts on the rack's travel, softens the teeth.
    ///
    /// Its [`angle`](field@Joint::angle) is the one that a has when anchor b is level with `origin` along the axis.
    Rack {
        /// The direction of travel, in the world's frame.
        axis: Vec2,
        /// How far b moves for each radian that a turns: the pinion's radius, with a sign.
        ratio: f32,
        /// The place in the world from which the rack's travel is measured. By default, where anchor a is on insertion.
        origin: Option<Position>,
    },
}

impl JointKind {
    /// The direction of travel in a's frame, if the kind has one.
    pub(crate) fn axis(&self) -> Option<Vec2> {
        match *self {
            Self::Prismatic { axis } | Self::Wheel { axis } => Some(axis),
            _ => None,
        }
    }

    /// The fixed points in the world that anchors a and b hang from, if the kind has them.
    pub(crate) fn ground_anchors(&self) -> Option<[Position; 2]> {
        match *self {
            Self::Pulley { ground_a, ground_b, .. } => Some([ground_a, ground_b]),
            _ => None,
        }
    }
}

/// Drives a joint's angle or travel at a speed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Motor {
    /// Radians or units a second. At 0 the motor is a brake.
    pub speed: f32,
    /// The maximum torque or force that it applies.
    pub max: f32,
}

impl Motor {
    /// A motor with this speed and this maximum torque or force.
    pub fn new(speed: f32, max: f32) -> Self {
        Self { speed, max }
    }

    #[inline]
    pub(crate) fn check(self) -> Result<()> {
        check::motor_speed(self.speed)?;
        check::strength("motor max", self.max)
    }
}

/// Pulls a joint's angle or travel to a target.
///
/// It is given either by `hertz` and `damping`, or by `stiffness` and `viscosity`, and the other pair must be zero. In
/// hertz, its stiffness follows from the masses of the joint's own two bodies, and mostly from the lighter. So give a
/// stiffness to a spring that is to bear a known load.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Spring {
    /// Its frequency without damping. At 0 it does nothing.
    #[cfg_attr(feature = "serde", serde(default))]
    pub hertz: f32,
    /// Its damping ratio: 1 is the least that does not overshoot.
    #[cfg_attr(feature = "serde", serde(default))]
    pub damping: f32,
    /// Where it rests, in radians or units. If the spring takes the place of a rigid `length` or `angle`, the target is
    /// measured from that value.
    #[cfg_attr(feature = "serde", serde(default))]
    pub target: f32,
    /// Its force for each unit of stretch, or its torque for each radian.
    #[cfg_attr(feature = "serde", serde(default))]
    pub stiffness: f32,
    /// Its force for each unit a second, or its torque for each radian a second.
    #[cfg_attr(feature = "serde", serde(default))]
    pub viscosity: f32,
}

impl Spring {
    /// A spring with this frequency and damping ratio, resting at 0.
    pub fn new(hertz: f32, damping: f32) -> Self {
        Self { hertz, damping, target: 0.0, stiffness: 0.0, viscosity: 0.0 }
    }

    /// A spring with this [`stiffness`](field@Self::stiffness) and [`viscosity`](field@Self::viscosity), resting at 0.
    /// In metres those are in N/m and N s/m, or in N m/rad and N m s/rad.
    pub fn from_stiffness(stiffness: f32, viscosity: f32) -> Self {
        Self { stiffness, viscosity, ..Self::new(0.0, 0.0) }
    }

    /// Whether it is given by its stiffness and viscosity.
    pub(crate) fn is_absolute(&self) -> bool {
        self.stiffness != 0.0 || self.viscosity != 0.0
    }

    fn check(&self) -> Result<()> {
        check::range("spring hertz", self.hertz, 0.0, 1e6)?;
        check::range("spring damping", self.damping, 0.0, 1e6)?;
        check::range("spring target", self.target, -1e9, 1e9)?;
        check::amount("spring stiffness", self.stiffness).and(check::amount("spring viscosity", self.viscosity))?;
        if self.is_absolute() && (self.hertz != 0.0 || self.damping != 0.0) {
            return Err(Error::NotApplicable {
                what: "hertz or damping",
                to: "a spring with a stiffness or viscosity",
            });
        }
        Ok(())
    }

    setters! {
        target(target: f32) = target;
    }
}

/// The definition of a joint, for [`World::insert_joint`](crate::World::insert_joint).
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Joint {
    /// What it allows.
    pub kind: JointKind,
    /// The first body.
    pub a: BodyId,
    /// The second body.
    pub b: BodyId,
    /// Where it holds a, in a's frame.
    #[cfg_attr(feature = "serde", serde(default))]
    pub anchor_a: Vec2,
    /// Where it holds b, in b's frame.
    #[cfg_attr(feature = "serde", serde(default))]
    pub anchor_b: Vec2,
    /// Its identity among joints, as [`Body::key`](field@crate::Body::key) is among bodies.
    pub key: Option<u64>,
    /// Any number of the caller's. The engine stores it and does not interpret it.
    #[cfg_attr(feature = "serde", serde(default))]
    pub user_data: u64,
    /// Whether the two bodies still collide with each other.
    #[cfg_attr(feature = "serde", serde(default))]
    pub collide: bool,
    /// The angle in radians that a weld, prismatic, motor, gear or rack joint keeps. By default, what it is on insertion.
    pub angle: Option<f64>,
    /// The length that a distance joint or pulley keeps. By default, what it is on insertion.
    ///
    /// Giving one to a [`rope`](Self::rope) makes it a rod, since a rope's length is its high limit.
    pub length: Option<f32>,
    /// The lowest and highest angle or travel.
    pub limits: Option<[f32; 2]>,
    /// Its motor.
    pub motor: Option<Motor>,
    /// Its spring.
    pub spring: Option<Spring>,
    /// The force beyond which it breaks: it is removed, with an event.
    pub break_force: Option<f32>,
    /// The torque beyond which it breaks.
    pub break_torque: Option<f32>,
}

impl Joint {
    /// A joint of the given kind between the origins of two bodies.
    pub fn new(kind: JointKind, a: BodyId, b: BodyId) -> Self {
        Self {
            kind,
            a,
            b,
            anchor_a: Vec2::ZERO,
            anchor_b: Vec2::ZERO,
            key: None,
            user_data: 0,
            collide: false,
            angle: None,
            length: None,
            limits: None,
            motor: None,
            spring: None,
            break_force: None,
            break_torque: None,
        }
    }

    /// A [hinge](JointKind::Revolute).
    pub fn revolute(a: BodyId, b: BodyId) -> Self {
        Self::new(JointKind::Revolute, a, b)
    }

    /// A [slider](JointKind::Prismatic).
    pub fn prismatic(a: BodyId, b: BodyId, axis: impl Into<Vec2>) -> Self {
        Self::new(JointKind::Prismatic { axis: axis.into() }, a, b)
    }

    /// A [wheel](JointKind::Wheel) b on a suspension of a.
    pub fn wheel(a: BodyId, b: BodyId, axis: impl Into<Vec2>) -> Self {
        Self::new(JointKind::Wheel { axis: axis.into() }, a, b)
    }

    /// A [rod](JointKind::Distance).
    pub fn distance(a: BodyId, b: BodyId) -> Self {
        Self::new(JointKind::Distance, a, b)
    }

    /// A [rope](JointKind::Distance) of this length, which can go slack.
    ///
    /// The length is its high limit. Setting [`length`](Self::length()) as well makes it a rigid rod. To reel it, call
    /// [`JointMut::set_length`](crate::JointMut::set_length), which keeps a rope a rope. It passes through everything:
    /// [`Rope`](crate::Rope) is one that wraps round corners.
    pub fn rope(a: BodyId, b: BodyId, length: f32) -> Self {
        Self::distance(a, b).limits(0.0, length)
    }

    /// A rope that is always slack, and so only keeps its bodies from colliding.
    pub(crate) fn filter(a: BodyId, b: BodyId) -> Self {
        Self::rope(a, b, MAX_SIZE)
    }

    pub(crate) fn is_only_a_filter(&self) -> bool {
        let filter = Self::filter(self.a, self.b).anchors(self.anchor_a, self.anchor_b);
        *self == Self { key: self.key, user_data: self.user_data, ..filter }
    }

    /// A [weld](JointKind::Weld).
    pub fn weld(a: BodyId, b: BodyId) -> Self {
        Self::new(JointKind::Weld, a, b)
    }

    /// A [motor joint](JointKind::Motor) that brakes b relative to a. Give it a spring to drive b to a pose.
    pub fn drive(a: BodyId, b: BodyId, max_force: f32, max_torque: f32) -> Self {
        Self::drive_at(a, b, Vec2::ZERO, 0.0, max_force, max_torque)
    }

    /// A [motor joint](JointKind::Motor) that drives b relative to a at a velocity, in units a second in the world's
    /// frame, and a spin, in radians a second.
    pub fn drive_at(
        a: BodyId,
        b: BodyId,
        velocity: impl Into<Vec2>,
        spin: f32,
        max_force: f32,
        max_torque: f32,
    ) -> Self {
        Self::new(JointKind::Motor { velocity: velocity.into(), spin, max_force, max_torque }, a, b)
    }

    /// A pair of [gears](JointKind::Gear).
    pub fn gear(a: BodyId, b: BodyId, ratio: f32) -> Self {
        Self::new(JointKind::Gear { ratio }, a, b)
    }

    /// A [rack](JointKind::Rack) b on a pinion a.
    pub fn rack(a: BodyId, b: BodyId, axis: impl Into<Vec2>, ratio: f32) -> Self {
        Self::new(JointKind::Rack { axis: axis.into(), ratio, origin: None }, a, b)
    }

    /// A [pulley](JointKind::Pulley).
    pub fn pulley(
        a: BodyId,
        b: BodyId,
        ground_a: impl Into<Position>,
        ground_b: impl Into<Position>,
        ratio: f32,
    ) -> Self {
        Self::new(JointKind::Pulley { ground_a: ground_a.into(), ground_b: ground_b.into(), ratio }, a, b)
    }

    /// Sets both anchors, each in its own body's frame.
    #[must_use]
    pub fn anchors(self, a: impl Into<Vec2>, b: impl Into<Vec2>) -> Self {
        Self { anchor_a: a.into(), anchor_b: b.into(), ..self }
    }

    /// Sets [`limits`](field@Self::limits).
    #[must_use]
    pub fn limits(self, low: f32, high: f32) -> Self {
        Self { limits: Some([low, high]), ..self }
    }

    setters! {
        key(key: u64) = Some(key);
        user_data(data: u64) = data;
        collide(on: bool) = on;
        angle(radians: f64) = Some(radians);
        length(length: f32) = Some(length);
        motor(motor: Motor) = Some(motor);
        spring(spring: Spring) = Some(spring);
        break_force(force: f32) = Some(force);
        break_torque(torque: f32) = Some(torque);
    }

    /// The joint with the angle or length that it is to keep. Where the user gave none, it is measured from the poses
    /// of bodies a and b.
    pub(crate) fn with_rest_values(&self, [a, b]: [Pose; 2]) -> Result<Self> {
        let (from, to) = (a.to_world(self.anchor_a), b.to_world(self.anchor_b));
        let is_rope_or_winch = self.spring.is_none() && (self.limits.is_some() || self.motor.is_some());
        let mut kind = self.kind;
        let (angle, length) = match self.kind {
            JointKind::Prismatic { .. } | JointKind::Weld | JointKind::Motor { .. } => (Some(b.angle - a.angle), None),
            JointKind::Gear { ratio } => (Some(b.angle + f64::from(ratio) * a.angle), None),
            JointKind::Rack { axis, ratio, origin } => {
                let origin = origin.unwrap_or(from);
                kind = JointKind::Rack { axis, ratio, origin: Some(origin) };
                let axis = axis.normalized().unwrap_or(Vec2::X);
                let travel = f64::from(axis.x) * (to.x - origin.x) + f64::from(axis.y) * (to.y - origin.y);
                (Some(a.angle - travel / f64::from(ratio)), None)
            }
            JointKind::Distance if is_rope_or_winch => (None, None),
            JointKind::Distance => (None, Some((to - from).length())),
            JointKind::Pulley { ground_a, ground_b, ratio } => {
                (None, Some((from - ground_a).length() + ratio * (to - ground_b).length()))
            }
            JointKind::Revolute | JointKind::Wheel { .. } => (None, None),
        };
        let joint = Self { kind, angle: self.angle.or(angle), length: self.length.or(length), ..self.clone() };
        joint.check().map(|()| joint)
    }

    /// Whether a motor is trying to move the joint, which keeps its bodies awake. A brake does not count.
    pub(crate) fn has_running_motor(&self) -> bool {
        match self.kind {
            JointKind::Motor { velocity, spin, max_force, max_torque } => {
                (velocity != Vec2::ZERO && max_force > 0.0) || (spin != 0.0 && max_torque > 0.0)
            }
            _ => self.motor.is_some_and(|motor| motor.speed != 0.0 && motor.max > 0.0),
        }
    }

    /// Checks the definition. The caller must check the key, and that the bodies exist.
    pub(crate) fn check(&self) -> Result<()> {
        if self.a == self.b {
            return Err(Error::SelfJoint(self.a));
        }
        check::offset("anchor_a", self.anchor_a)?;
        check::offset("anchor_b", self.anchor_b)?;
        self.check_kind()?;
        self.angle.map_or(Ok(()), |angle| check::angle("angle", angle))?;
        self.length.map_or(Ok(()), |length| check::range("length", length, 0.0, MAX_SIZE))?;
        if let Some([low, high]) = self.limits {
            let least = if self.kind == JointKind::Distance { 0.0 } else { -1e9 };
            check::range("low limit", low, least, 1e9)?;
            check::range("high limit", high, least, 1e9)?;
            if low > high {
                return Err(Error::ReversedLimits { low, high });
            }
        }
        self.motor.map_or(Ok(()), Motor::check)?;
        self.spring.as_ref().map_or(Ok(()), Spring::check)?;
        self.break_force.map_or(Ok(()), |force| check::strength("break_force", force))?;
        self.break_torque.map_or(Ok(()), |torque| check::strength("break_torque", torque))
    }

    /// Checks the kind's own numbers, and that the joint sets no option which its kind would ignore.
    fn check_kind(&self) -> Result<()> {
        let (to, applicable): (_, &[&str]) = match self.kind {
            JointKind::Revolute => ("a revolute joint", &["limits", "motor", "spring"]),
            JointKind::Prismatic { axis } => {
                check::direction("axis", axis)?;
                ("a prismatic joint", &["limits", "motor", "spring", "angle"])
            }
            JointKind::Wheel { axis } => {
                check::direction("axis", axis)?;
                ("a wheel joint", &["limits", "motor", "spring"])
            }
            JointKind::Distance if self.length.is_some() && self.spring.is_none() => {
                ("a distance joint with a rigid length", &["limits", "length"])
            }
            JointKind::Distance => ("a distance joint", &["limits", "motor", "spring", "length"]),
            JointKind::Weld => ("a weld", &["spring", "angle"]),
            JointKind::Motor { velocity, spin, max_force, max_torque } => {
                check::offset("velocity", velocity).and(check::range("spin", spin, -1e9, 1e9))?;
                check::strength("max_force", max_force).and(check::strength("max_torque", max_torque))?;
                ("a motor joint", &["spring", "angle"])
            }
            JointKind::Gear { ratio } => {
                check::range("the size of ratio", ratio.abs(), 1e-4, 1e4)?;
                ("a gear joint", &["spring", "angle"])
            }
            JointKind::Pulley { ground_a, ground_b, ratio } => {
                check::position("ground_a", ground_a).and(check::position("ground_b", ground_b))?;
                check::range("ratio", ratio, 1e-4, 1e4)?;
                ("a pulley", &["length"])
            }
            JointKind::Rack { axis, ratio, origin } => {
                origin.map_or(Ok(()), |origin| check::position("origin", origin))?;
                check::direction("axis", axis)?;
                check::range("the size of ratio", ratio.abs(), 1e-4, 1e4)?;
                ("a rack joint", &["spring", "angle"])
            }
        };
        let given = [
            ("limits", self.limits.is_some()),
            ("motor", self.motor.is_some()),
            ("spring", self.spring.is_some()),
            ("angle", self.angle.is_some()),
            ("length", self.length.is_some()),
        ];
        let inapplicable = given.into_iter().find(|(what, is_given)| *is_given && !applicable.contains(what));
        inapplicable.map_or(Ok(()), |(what, _)| Err(Error::NotApplicable { what, to }))
    }
}
