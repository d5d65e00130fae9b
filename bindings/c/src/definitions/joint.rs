//! The definition of a joint.

use std::mem::MaybeUninit;

use sweep2d::{Joint, JointKind, Motor, Spring};

use crate::boundary::{Failure, Mirror, Result, definition, enumeration, fields, init, sw2_status};
use crate::values::{sw2_body, sw2_position, sw2_vec2};

/// What a joint allows, with the fields of `sw2_joint_def` that only some kinds read. The others refuse them.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum sw2_joint_kind {
    /// Pins the anchors together. Limits, motor and spring act on b's angle minus a's.
    SW2_JOINT_REVOLUTE = 0,
    /// Lets b slide along `axis`, in a's frame, without turning. Limits, motor and spring act on the travel.
    SW2_JOINT_PRISMATIC = 1,
    /// Lets b slide along `axis` and turn. Limits and spring act on the travel, and the motor on the spin.
    SW2_JOINT_WHEEL = 2,
    /// Holds the anchors at `length`. With limits or a motor and no length, it is a rope or a winch.
    SW2_JOINT_DISTANCE = 3,
    /// Pins the anchors together at `angle`. A spring softens the angle.
    SW2_JOINT_WELD = 4,
    /// Drives b to `velocity` and `spin` relative to a, within `max_force` and `max_torque`, and with a spring to a pose.
    SW2_JOINT_MOTOR = 5,
    /// Keeps b's angle plus `ratio` times a's at `angle`.
    SW2_JOINT_GEAR = 6,
    /// Hangs a from `ground_a` and b from `ground_b`. a's run of rope plus `ratio` times b's is at most `length`.
    SW2_JOINT_PULLEY = 7,
    /// Moves b from `origin` along `axis`, in the world, by `ratio` for each radian that a turns.
    SW2_JOINT_RACK = 8,
}
use sw2_joint_kind::*;
enumeration!(sw2_joint_kind {
    SW2_JOINT_REVOLUTE,
    SW2_JOINT_PRISMATIC,
    SW2_JOINT_WHEEL,
    SW2_JOINT_DISTANCE,
    SW2_JOINT_WELD,
    SW2_JOINT_MOTOR,
    SW2_JOINT_GEAR,
    SW2_JOINT_PULLEY,
    SW2_JOINT_RACK,
});

/// Drives a joint's angle or travel at a speed.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct sw2_motor {
    /// Radians or units a second. At 0 the motor is a brake.
    pub speed: f32,
    /// The most torque or force that it applies.
    pub max: f32,
}

impl Mirror for sw2_motor {
    type Engine = Motor;

    fn of(Motor { speed, max, .. }: Motor) -> Self {
        Self { speed, max }
    }

    fn to_engine(self) -> Result<Motor> {
        Ok(Motor::new(self.speed, self.max))
    }
}

/// Pulls a joint's angle or travel to a target. Give `hertz` and `damping`, or `stiffness` and `viscosity`, and leave
/// the other pair at zero.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct sw2_spring {
    /// Its frequency without damping.
    pub hertz: f32,
    /// Its damping ratio: 1 is the least that does not overshoot.
    pub damping: f32,
    /// Where it rests, in radians or units.
    pub target: f32,
    /// Its force for each unit of stretch, or its torque for each radian.
    pub stiffness: f32,
    /// Its force for each unit a second, or its torque for each radian a second.
    pub viscosity: f32,
}

impl Mirror for sw2_spring {
    type Engine = Spring;

    fn of(Spring { hertz, damping, target, stiffness, viscosity, .. }: Spring) -> Self {
        Self { hertz, damping, target, stiffness, viscosity }
    }

    fn to_engine(self) -> Result<Spring> {
        let mut spring = Spring::from_stiffness(self.stiffness, self.viscosity).target(self.target);
        (spring.hertz, spring.damping) = (self.hertz, self.damping);
        Ok(spring)
    }
}

/// A joint, for `sw2_add_joint`. Start from `sw2_joint_between`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct sw2_joint_def {
    pub struct_size: u32,
    pub kind: MaybeUninit<sw2_joint_kind>,
    pub a: sw2_body,
    pub b: sw2_body,
    /// Where it holds a, in a's frame.
    pub anchor_a: sw2_vec2,
    /// Where it holds b, in b's frame.
    pub anchor_b: sw2_vec2,
    pub has_key: bool,
    /// Its identity among joints, as a body's key is among bodies.
    pub key: u64,
    /// Any number or pointer of yours. It is stored in snapshots.
    pub user_data: u64,
    /// Whether the two bodies still collide with each other.
    pub collide: bool,
    pub has_angle: bool,
    /// The angle that it keeps. Without it, the angle when it is added.
    pub angle: f64,
    pub has_length: bool,
    /// The length that it keeps. Without it, the length when it is added.
    pub length: f32,
    pub has_limits: bool,
    /// The lowest and highest angle or travel.
    pub limits: [f32; 2],
    pub has_motor: bool,
    pub motor: sw2_motor,
    pub has_spring: bool,
    pub spring: sw2_spring,
    pub has_break_force: bool,
    /// The force beyond which it breaks: it is removed, with an event.
    pub break_force: f32,
    pub has_break_torque: bool,
    pub break_torque: f32,
    pub axis: sw2_vec2,
    pub ratio: f32,
    pub velocity: sw2_vec2,
    pub spin: f32,
    pub max_force: f32,
    pub max_torque: f32,
    pub ground_a: sw2_position,
    pub ground_b: sw2_position,
    pub has_origin: bool,
    /// Without it, where anchor a is when the joint is added.
    pub origin: sw2_position,
}
definition!(sw2_joint_def, |def| def.ratio = 1.0);
fields!(sw2_joint_def: Joint {
    a, b, anchor_a, anchor_b, user_data, collide;
    key if has_key, angle if has_angle, length if has_length, limits if has_limits, motor if has_motor,
    spring if has_spring, break_force if has_break_force, break_torque if has_break_torque
});

impl sw2_joint_def {
    pub(crate) fn set(&mut self, joint: &Joint) {
        self.copy_from(joint);
        self.kind = MaybeUninit::new(match joint.kind {
            JointKind::Revolute => SW2_JOINT_REVOLUTE,
            JointKind::Distance => SW2_JOINT_DISTANCE,
            JointKind::Weld => SW2_JOINT_WELD,
            JointKind::Prismatic { axis } => {
                self.axis = axis.into();
                SW2_JOINT_PRISMATIC
            }
            JointKind::Wheel { axis } => {
                self.axis = axis.into();
                SW2_JOINT_WHEEL
            }
            JointKind::Motor { velocity, spin, max_force, max_torque } => {
                (self.velocity, self.spin, self.max_force, self.max_torque) =
                    (velocity.into(), spin, max_force, max_torque);
                SW2_JOINT_MOTOR
            }
            JointKind::Gear { ratio } => {
                self.ratio = ratio;
                SW2_JOINT_GEAR
            }
            JointKind::Pulley { ground_a, ground_b, ratio } => {
                (self.ground_a, self.ground_b, self.ratio) = (ground_a.into(), ground_b.into(), ratio);
                SW2_JOINT_PULLEY
            }
            JointKind::Rack { axis, ratio, origin } => {
                (self.axis, self.ratio) = (axis.into(), ratio);
                (self.has_origin, self.origin) = (origin.is_some(), origin.unwrap_or_default().into());
                SW2_JOINT_RACK
            }
            _ => unreachable!("the header lacks a kind of joint"),
        });
    }

    /// Refuses a field that has been set although this kind does not read it.
    fn check_fields_of(&self, kind: sw2_joint_kind) -> Result {
        let is_set = |x: f64, y: f64| x != 0.0 || y != 0.0;
        let has_axis = matches!(kind, SW2_JOINT_PRISMATIC | SW2_JOINT_WHEEL | SW2_JOINT_RACK);
        let has_ratio = matches!(kind, SW2_JOINT_GEAR | SW2_JOINT_PULLEY | SW2_JOINT_RACK);
        let (is_motor, is_pulley) = (matches!(kind, SW2_JOINT_MOTOR), matches!(kind, SW2_JOINT_PULLEY));
        let fields = [
            ("axis", is_set(self.axis.x.into(), self.axis.y.into()), has_axis),
            ("ratio", self.ratio != 1.0, has_ratio),
            ("velocity", is_set(self.velocity.x.into(), self.velocity.y.into()), is_motor),
            ("spin", self.spin != 0.0, is_motor),
            ("max_force", self.max_force != 0.0, is_motor),
            ("max_torque", self.max_torque != 0.0, is_motor),
            ("ground_a", is_set(self.ground_a.x, self.ground_a.y), is_pulley),
            ("ground_b", is_set(self.ground_b.x, self.ground_b.y), is_pulley),
            ("origin", self.has_origin, matches!(kind, SW2_JOINT_RACK)),
        ];
        match fields.into_iter().find(|&(_, is_set, is_read)| is_set && !is_read) {
            Some((name, ..)) => Err(Failure::bad_value(format_args!("{name} does not apply to this kind of joint"))),
            None => Ok(()),
        }
    }

    pub(crate) fn to_engine(self) -> Result<Joint> {
        let Self { ratio, spin, max_force, max_torque, .. } = self;
        let (kind, axis) = (self.kind.to_engine()?, self.axis.into());
        self.check_fields_of(kind)?;
        let kind = match kind {
            SW2_JOINT_REVOLUTE => JointKind::Revolute,
            SW2_JOINT_PRISMATIC => JointKind::Prismatic { axis },
            SW2_JOINT_WHEEL => JointKind::Wheel { axis },
            SW2_JOINT_DISTANCE => JointKind::Distance,
            SW2_JOINT_WELD => JointKind::Weld,
            SW2_JOINT_MOTOR => JointKind::Motor { velocity: self.velocity.into(), spin, max_force, max_torque },
            SW2_JOINT_GEAR => JointKind::Gear { ratio },
            SW2_JOINT_PULLEY => {
                JointKind::Pulley { ground_a: self.ground_a.into(), ground_b: self.ground_b.into(), ratio }
            }
            SW2_JOINT_RACK => JointKind::Rack { axis, ratio, origin: self.has_origin.then(|| self.origin.into()) },
        };
        let mut joint = Joint::new(kind, self.a.to_engine()?, self.b.to_engine()?);
        self.copy_to(&mut joint)?;
        Ok(joint)
    }
}

/// Sets the defaults, for a revolute joint between no bodies. `size` is `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_joint_def_init(def: *mut sw2_joint_def, size: usize) -> sw2_status {
    init(def, size)
}
