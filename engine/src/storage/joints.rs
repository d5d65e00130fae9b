//! The columns of the awake joints.

use super::containers::columns;
use super::joint_forces::JointForces;
use super::records::JointRecord;
use super::registry::Registry;
use super::sentinels::NONE;
use crate::definition::{Joint, JointKind, Spring};
use crate::math::{Vec2, clamp};
use crate::simd::Row;

/// Which solver kernel a joint needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum JointKernel {
    /// Revolute joints and welds.
    #[default]
    Pin,
    Motor,
    /// Prismatic and wheel joints.
    Slider,
    Distance,
    Pulley,
    Gear,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct JointFlags: u8 {
        /// It has a spring or a lock on its main coordinate.
        const SPRING = 1;
        const MOTOR = 1 << 1;
        const LIMITS = 1 << 2;
        const BREAKS = 1 << 3;
        /// It keeps its island awake.
        const KEEPS_AWAKE = 1 << 4;
        /// Side A does not yield.
        const INFINITE_MASS_A = 1 << 5;
        const INFINITE_MASS_B = 1 << 6;
        /// What a plain pin has none of.
        const DRIVEN = Self::SPRING.bits() | Self::MOTOR.bits() | Self::LIMITS.bits() | Self::BREAKS.bits();
    }
}

/// What a joint joins.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct JointHeader {
    /// The bodies' rows, or `NONE` for those that are not awake.
    pub bodies: [u32; 2],
    pub slot: u32,
    pub flags: JointFlags,
    pub colour: u8,
    pub kernel: JointKernel,
}

impl JointHeader {
    /// Whether it is anything but a pin.
    pub fn slides(&self) -> bool {
        self.kernel != JointKernel::Pin
    }

    /// Whether it is anything but a plain pin.
    pub fn is_driven(&self) -> bool {
        self.slides() || self.flags.intersects(JointFlags::DRIVEN)
    }

    /// The rows of the bodies that it moves.
    #[inline(always)]
    pub fn dynamic_bodies(&self) -> [Option<u32>; 2] {
        let side = |index: usize, firm| (!self.flags.contains(firm)).then_some(self.bodies[index]);
        [side(0, JointFlags::INFINITE_MASS_A), side(1, JointFlags::INFINITE_MASS_B)]
    }
}

/// A joint's numbers as the kernels read them. Its main coordinate is its angle if it pins, and else its travel.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct JointParameters {
    /// In each body's frame.
    pub anchors: [Vec2; 2],
    /// What is taken off the angle between the bodies.
    pub angle: f64,
    /// Hertz ([`JointParameters::LOCK`] for rigid), damping ratio, target and most force, on the main coordinate.
    pub spring: Row,
    /// Motor speed, most motor force, low limit and high limit, on the main coordinate.
    pub drive: Row,
    /// A slider's axis, motor speed and most torque (-1 locks its angle); a motor joint's velocity, spin and most
    /// force; or a ratio.
    pub more: Row,
}

columns! {
    /// The joints of awake bodies.
    struct Joints of JointRow {
        header: JointHeader,
        parameters: JointParameters,
        forces: JointForces,
    }
    with {}
}

impl JointParameters {
    /// The frequency that stands for a rigid constraint.
    pub const LOCK: f32 = -1.0;
    /// A limit or a force that is never reached.
    pub const UNBOUNDED: f32 = 1e25;

    pub fn of(joint: &Joint) -> Self {
        let spring = |spring: Option<Spring>, or_else: f32, base: f32| {
            spring.map_or([or_else, 0.0, base, Self::UNBOUNDED], |s| {
                [s.hertz, s.damping, base + s.target, Self::UNBOUNDED]
            })
        };
        let bounded = |force: f32| clamp(force, 0.0, Self::UNBOUNDED);
        let (speed, most) = joint.motor.map_or((0.0, 0.0), |motor| (motor.speed, bounded(motor.max)));
        let [low, high] = joint.limits.unwrap_or([-Self::UNBOUNDED, Self::UNBOUNDED]);
        let unit = |axis: Vec2| axis.normalized().unwrap_or(Vec2::X);
        let mut all = Self {
            anchors: [joint.anchor_a, joint.anchor_b],
            angle: joint.angle.unwrap_or(0.0),
            spring: spring(joint.spring, 0.0, 0.0),
            drive: [speed, most, low, high],
            more: [0.0; 4],
        };
        match joint.kind {
            JointKind::Revolute => {}
            JointKind::Weld => all.spring = spring(joint.spring, Self::LOCK, 0.0),
            JointKind::Prismatic { axis } => all.more = [unit(axis).x, unit(axis).y, 0.0, Self::LOCK],
            JointKind::Wheel { axis } => {
                (all.more, all.drive) = ([unit(axis).x, unit(axis).y, speed, most], [0.0, 0.0, low, high]);
            }
            JointKind::Distance => match joint.length {
                Some(length) if joint.spring.is_none() => {
                    all.spring = spring(None, Self::LOCK, clamp(length, low, high))
                }
                length => all.spring = spring(joint.spring, 0.0, length.unwrap_or(0.0)),
            },
            JointKind::Motor { velocity, spin, max_force, max_torque } => {
                all.more = [velocity.x, velocity.y, spin, bounded(max_force)];
                all.spring = spring(joint.spring, Self::LOCK, 0.0);
                all.spring[3] = bounded(max_torque);
            }
            JointKind::Gear { ratio } => (all.more[0], all.spring) = (ratio, spring(joint.spring, Self::LOCK, 0.0)),
            JointKind::Pulley { ratio, .. } => (all.more[0], all.drive[3]) = (ratio, joint.length.unwrap_or(0.0)),
        }
        if joint.kind == JointKind::Distance && low == 0.0 {
            // No distance is below zero, and such a limit would stop a body that passes straight through the anchor.
            all.drive[2] = -Self::UNBOUNDED;
        }
        all
    }
}

impl JointRow {
    /// The row of a joint whose bodies have the given rows.
    pub fn of(registry: &Registry, slot: u32, bodies: [u32; 2]) -> Self {
        let record: &JointRecord = &registry.joints[slot];
        let (joint, parameters) = (record.def(), JointParameters::of(record.def()));
        let kernel = match joint.kind {
            JointKind::Revolute | JointKind::Weld => JointKernel::Pin,
            JointKind::Motor { .. } => JointKernel::Motor,
            JointKind::Prismatic { .. } | JointKind::Wheel { .. } => JointKernel::Slider,
            JointKind::Distance => JointKernel::Distance,
            JointKind::Pulley { .. } => JointKernel::Pulley,
            JointKind::Gear { .. } => JointKernel::Gear,
        };
        let firm = record.bodies.map(|body| !registry.bodies[body].options.is_dynamic());
        let driven = (0..2).any(|side| firm[side] && bodies[side] != NONE);
        let mut flags = JointFlags::empty();
        flags.set(JointFlags::SPRING, parameters.spring[0] != 0.0);
        flags.set(JointFlags::MOTOR, parameters.drive[1] > 0.0);
        flags.set(JointFlags::LIMITS, parameters.drive[3] < JointParameters::UNBOUNDED);
        flags.set(JointFlags::BREAKS, joint.break_force.or(joint.break_torque).is_some());
        flags.set(JointFlags::KEEPS_AWAKE, driven || joint.has_running_motor());
        flags.set(JointFlags::INFINITE_MASS_A, firm[0]);
        flags.set(JointFlags::INFINITE_MASS_B, firm[1]);
        Self {
            header: JointHeader { bodies, slot, flags, colour: record.colour, kernel },
            parameters,
            forces: record.forces,
        }
    }
}
