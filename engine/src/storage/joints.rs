//! The columns of the awake joints, and how a joint's definition becomes a row of them.

use bytemuck::{Contiguous, Pod, Zeroable};

use super::containers::columns;
use super::joint_forces::JointForces;
use super::sentinels::NONE;
use super::tables::records::JointRecord;
use super::tables::registry::Registry;
use crate::definition::{Joint, JointKind, Motor, Spring};
use crate::math::{Position, Vec2, clamp};
use crate::simd::{Float4, Pack, PerLane, Wide};

/// In place of a spring's frequency or a motor's maximum torque, this value means a rigid constraint.
const LOCK: f32 = -1.0;

/// A limit or a force that is never reached.
pub(crate) const UNBOUNDED: f32 = 1e25;

/// Which equations the solver uses for a joint. All joints of a batch have the same kernel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Contiguous)]
#[repr(u8)]
pub(crate) enum JointKernel {
    /// Revolute joints and welds.
    #[default]
    Point,
    Motor,
    /// Prismatic and wheel joints.
    Slider,
    Distance,
    Pulley,
    Gear,
    Rack,
}

/// The kernels that share their solving code.
#[derive(Clone, Copy)]
pub(crate) enum JointFamily {
    /// A point constraint, with the angle as its main coordinate.
    Point,
    /// A point constraint and an angle, with caps on the force and the torque.
    Motor,
    /// One Jacobian row for the main coordinate, and for a slider two more.
    Axial,
}

impl JointKernel {
    /// How many kernels there are. The derive of `Contiguous` keeps this in step with the variants.
    pub const COUNT: usize = Self::MAX_VALUE as usize + 1;

    fn of(kind: &JointKind) -> Self {
        match kind {
            JointKind::Revolute | JointKind::Weld => Self::Point,
            JointKind::Motor { .. } => Self::Motor,
            JointKind::Prismatic { .. } | JointKind::Wheel { .. } => Self::Slider,
            JointKind::Distance => Self::Distance,
            JointKind::Pulley { .. } => Self::Pulley,
            JointKind::Gear { .. } => Self::Gear,
            JointKind::Rack { .. } => Self::Rack,
        }
    }

    #[inline(always)]
    pub fn family(self) -> JointFamily {
        match self {
            Self::Point => JointFamily::Point,
            Self::Motor => JointFamily::Motor,
            Self::Slider | Self::Distance | Self::Pulley | Self::Gear | Self::Rack => JointFamily::Axial,
        }
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct JointFlags: u8 {
        /// The joint has a spring or a rigid lock on its main coordinate.
        const SPRING = 1;
        const MOTOR = 1 << 1;
        const LIMITS = 1 << 2;
        /// The joint has a force or a torque at which it breaks.
        const BREAKS = 1 << 3;
        /// The joint has a running motor or a moving kinematic body, so its island must not sleep.
        const KEEPS_AWAKE = 1 << 4;
        /// Body A is not dynamic.
        const INFINITE_MASS_A = 1 << 5;
        const INFINITE_MASS_B = 1 << 6;
        /// The spring is given by its stiffness and viscosity, which take the places of its frequency and damping ratio.
        const ABSOLUTE_SPRING = 1 << 7;
        /// A point constraint with none of these is a plain hinge, and the solver skips its main coordinate.
        const USES_MAIN_COORDINATE = Self::SPRING.bits() | Self::MOTOR.bits() | Self::LIMITS.bits() | Self::BREAKS.bits();
    }
}

/// What a joint connects, and how it is to be solved.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct JointHeader {
    /// The bodies' rows, or `NONE` for a body that is not awake.
    pub bodies: [u32; 2],
    pub slot: u32,
    pub flags: JointFlags,
    pub colour: u8,
    pub kernel: JointKernel,
    /// Which world the slot is in, where the rows of several are joined. In a world's own rows it is 0.
    pub world: u8,
}

impl JointHeader {
    /// Whether the solver keeps extras for the joint, as it does for every kernel but the point constraint.
    pub fn has_extras(&self) -> bool {
        self.kernel != JointKernel::Point
    }

    /// Whether the solver keeps the joint's main coordinate, as it does for all but plain hinges.
    pub fn has_main_coordinate(&self) -> bool {
        self.has_extras() || self.flags.intersects(JointFlags::USES_MAIN_COORDINATE)
    }

    /// The row of each side's body, if that body is dynamic.
    #[inline(always)]
    pub fn dynamic_bodies(&self) -> [Option<u32>; 2] {
        let side = |index: usize, infinite_mass| (!self.flags.contains(infinite_mass)).then_some(self.bodies[index]);
        [side(0, JointFlags::INFINITE_MASS_A), side(1, JointFlags::INFINITE_MASS_B)]
    }
}

/// A joint's numbers as the solver reads them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct JointParameters {
    /// In each body's frame.
    pub anchors: [Vec2; 2],
    /// The angle between the bodies at which the joint's own angle is zero. For a rack, the angle of A at which anchor B
    /// would be level with the world's origin.
    pub reference_angle: f64,
    coordinate: CoordinateParameters,
    pub kernel: KernelParameters,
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

/// What acts on a joint's main coordinate, which is its angle, its travel or its length. Where that is an angle, the
/// forces are torques.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
struct CoordinateParameters {
    spring: SpringParameters,
    motor_speed: f32,
    max_motor_force: f32,
    lower_limit: f32,
    upper_limit: f32,
}

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
struct SpringParameters {
    /// Zero if there is no spring, and [`LOCK`] if the coordinate is rigid. See also [`JointFlags::ABSOLUTE_SPRING`].
    hertz: f32,
    damping_ratio: f32,
    target: f32,
    max_force: f32,
}

impl SpringParameters {
    /// A spring whose target counts from `rest`. With no spring, the coordinate is free.
    fn or_free(spring: Option<Spring>, rest: f32) -> Self {
        match spring {
            Some(spring @ Spring { stiffness, viscosity, target, .. }) if spring.is_absolute() => {
                Self { hertz: stiffness, damping_ratio: viscosity, target: rest + target, max_force: UNBOUNDED }
            }
            Some(Spring { hertz, damping, target, .. }) => {
                Self { hertz, damping_ratio: damping, target: rest + target, max_force: UNBOUNDED }
            }
            None => Self { hertz: 0.0, damping_ratio: 0.0, target: rest, max_force: UNBOUNDED },
        }
    }

    /// Like [`Self::or_free`], but with no spring the coordinate is locked at `rest`.
    fn or_lock(spring: Option<Spring>, rest: f32) -> Self {
        let free = Self::or_free(spring, rest);
        if spring.is_some() { free } else { Self { hertz: LOCK, ..free } }
    }
}

/// What acts on the main coordinates of some joints, one in each lane.
pub(crate) struct CoordinateParameterLanes<P> {
    /// Zero if there is no spring, and negative if the coordinate is rigid.
    pub hertz: P,
    pub damping_ratio: P,
    pub spring_target: P,
    pub max_spring_force: P,
    pub motor_speed: P,
    pub max_motor_force: P,
    pub lower_limit: P,
    pub upper_limit: P,
}

impl CoordinateParameters {
    #[inline(always)]
    fn rows(&self) -> &[Float4; 2] {
        bytemuck::cast_ref(self)
    }
}

impl<P: Pack> CoordinateParameterLanes<P> {
    /// The transposes follow the order of [`CoordinateParameters`]'s fields.
    #[inline(always)]
    pub fn gather(joints: &PerLane<&JointParameters>) -> Self {
        let [hertz, damping_ratio, spring_target, max_spring_force] =
            P::gather_lanes(|lane| &joints[lane].coordinate.rows()[0]);
        let [motor_speed, max_motor_force, lower_limit, upper_limit] =
            P::gather_lanes(|lane| &joints[lane].coordinate.rows()[1]);
        Self {
            hertz,
            damping_ratio,
            spring_target,
            max_spring_force,
            motor_speed,
            max_motor_force,
            lower_limit,
            upper_limit,
        }
    }
}

/// Four numbers whose meaning depends on the joint's kernel: [`SliderParameters`], [`MotorJointParameters`], or a ratio
/// and a rack's axis.
/// `T` is `f32` for one joint, or a register for several.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct KernelParameters<T = f32>([T; 4]);

/// The parameters of [`JointKernel::Slider`].
#[derive(Clone, Copy)]
pub(crate) struct SliderParameters<T> {
    /// The unit axis, in A's frame.
    pub axis_x: T,
    pub axis_y: T,
    /// The spin that a wheel's motor aims for.
    pub motor_speed: T,
    /// Negative if the angle is locked, as in a prismatic joint.
    pub max_motor_torque: T,
}

/// The parameters of [`JointKernel::Motor`].
#[derive(Clone, Copy)]
pub(crate) struct MotorJointParameters<T> {
    /// The velocity that the joint aims for, of anchor B relative to anchor A.
    pub velocity_x: T,
    pub velocity_y: T,
    /// The spin that it aims for, of B relative to A.
    pub spin: T,
    pub max_force: T,
}

impl KernelParameters {
    fn of_slider(axis: Vec2, motor_speed: f32, max_motor_torque: f32) -> Self {
        let axis = axis.normalized().unwrap_or(Vec2::X);
        Self([axis.x, axis.y, motor_speed, max_motor_torque])
    }

    fn of_motor_joint(velocity: Vec2, spin: f32, max_force: f32) -> Self {
        Self([velocity.x, velocity.y, spin, max_force])
    }

    fn of_ratio(ratio: f32) -> Self {
        Self([ratio, 0.0, 0.0, 0.0])
    }

    fn of_rack(axis: Vec2, ratio: f32) -> Self {
        let axis = axis.normalized().unwrap_or(Vec2::X);
        Self([ratio, axis.x, axis.y, 0.0])
    }
}

impl<T: Copy> KernelParameters<T> {
    #[inline(always)]
    pub fn slider(&self) -> SliderParameters<T> {
        let [axis_x, axis_y, motor_speed, max_motor_torque] = self.0;
        SliderParameters { axis_x, axis_y, motor_speed, max_motor_torque }
    }

    #[inline(always)]
    pub fn motor_joint(&self) -> MotorJointParameters<T> {
        let [velocity_x, velocity_y, spin, max_force] = self.0;
        MotorJointParameters { velocity_x, velocity_y, spin, max_force }
    }

    /// A rack's unit axis, in the world's frame.
    #[inline(always)]
    pub fn rack_axis(&self) -> [T; 2] {
        let [_, x, y, _] = self.0;
        [x, y]
    }

    /// The ratio of a gear, a rack or a pulley.
    #[inline(always)]
    pub fn ratio(&self) -> T {
        let [ratio, ..] = self.0;
        ratio
    }
}

impl<P: Pack> KernelParameters<P> {
    #[inline(always)]
    pub fn gather(joints: &PerLane<&JointParameters>) -> Self {
        Self(P::gather_lanes(|lane| &joints[lane].kernel.0))
    }

    #[inline(always)]
    pub fn write<T>(self, batches: &mut [T], field: impl Fn(&mut T) -> &mut [Wide; 4]) {
        for (index, value) in self.0.into_iter().enumerate() {
            value.write(batches, |batch| &mut field(batch)[index]);
        }
    }

    #[inline(always)]
    pub fn read<T>(batches: &[T], field: impl Fn(&T) -> &[Wide; 4]) -> Self {
        Self([
            P::read(batches, |batch| &field(batch)[0]),
            P::read(batches, |batch| &field(batch)[1]),
            P::read(batches, |batch| &field(batch)[2]),
            P::read(batches, |batch| &field(batch)[3]),
        ])
    }
}

impl JointParameters {
    /// What acts on this one joint's main coordinate.
    pub fn coordinate(&self) -> CoordinateParameterLanes<f32> {
        let CoordinateParameters { spring, motor_speed, max_motor_force, lower_limit, upper_limit } = self.coordinate;
        CoordinateParameterLanes {
            hertz: spring.hertz,
            damping_ratio: spring.damping_ratio,
            spring_target: spring.target,
            max_spring_force: spring.max_force,
            motor_speed,
            max_motor_force,
            lower_limit,
            upper_limit,
        }
    }

    #[inline]
    pub fn set_motor(&mut self, kind: &JointKind, Motor { speed, max }: Motor) {
        let ([_, _, wheel_speed, wheel_max], coordinate) = (&mut self.kernel.0, &mut self.coordinate);
        let (speed_place, max_place) = match kind {
            JointKind::Wheel { .. } => (wheel_speed, wheel_max),
            _ => (&mut coordinate.motor_speed, &mut coordinate.max_motor_force),
        };
        (*speed_place, *max_place) = (speed, clamp(max, 0.0, UNBOUNDED));
    }

    /// How far a rack is ahead of its pinion, given the place of anchor B and the angle of A.
    #[inline(always)]
    pub fn rack_error(&self, Position { x, y }: Position, angle_a: f64) -> f64 {
        let [axis_x, axis_y] = self.kernel.rack_axis().map(f64::from);
        axis_x * x + axis_y * y - f64::from(self.kernel.ratio()) * (angle_a - self.reference_angle)
    }

    fn of(joint: &Joint) -> Self {
        let bounded = |force: f32| clamp(force, 0.0, UNBOUNDED);
        let (motor_speed, max_motor_force) = joint.motor.map_or((0.0, 0.0), |motor| (motor.speed, bounded(motor.max)));
        let [lower_limit, upper_limit] = joint.limits.unwrap_or([-UNBOUNDED, UNBOUNDED]);
        let spring = SpringParameters::or_free(joint.spring, 0.0);
        let mut coordinate = CoordinateParameters { spring, motor_speed, max_motor_force, lower_limit, upper_limit };
        let mut kernel = KernelParameters::default();
        let mut reference_angle = joint.angle.unwrap_or(0.0);
        match joint.kind {
            JointKind::Revolute => {}
            JointKind::Weld => coordinate.spring = SpringParameters::or_lock(joint.spring, 0.0),
            JointKind::Prismatic { axis } => kernel = KernelParameters::of_slider(axis, 0.0, LOCK),
            JointKind::Wheel { axis } => {
                // A wheel's motor acts on its angle, which is not its main coordinate.
                kernel = KernelParameters::of_slider(axis, motor_speed, max_motor_force);
                coordinate.motor_speed = 0.0;
                coordinate.max_motor_force = 0.0;
            }
            JointKind::Distance => {
                coordinate.spring = match joint.length {
                    Some(length) if joint.spring.is_none() => {
                        SpringParameters::or_lock(None, clamp(length, lower_limit, upper_limit))
                    }
                    length => SpringParameters::or_free(joint.spring, length.unwrap_or(0.0)),
                };
                if lower_limit == 0.0 {
                    // No distance is below zero, and such a limit would stop a body that passes through the anchor.
                    coordinate.lower_limit = -UNBOUNDED;
                }
            }
            JointKind::Motor { velocity, spin, max_force, max_torque } => {
                kernel = KernelParameters::of_motor_joint(velocity, spin, bounded(max_force));
                coordinate.spring = SpringParameters::or_lock(joint.spring, 0.0);
                coordinate.spring.max_force = bounded(max_torque);
            }
            JointKind::Gear { ratio } => {
                kernel = KernelParameters::of_ratio(ratio);
                coordinate.spring = SpringParameters::or_lock(joint.spring, 0.0);
            }
            JointKind::Rack { axis, ratio, origin } => {
                kernel = KernelParameters::of_rack(axis, ratio);
                let ([axis_x, axis_y], origin) = (kernel.rack_axis().map(f64::from), origin.unwrap_or_default());
                reference_angle -= (axis_x * origin.x + axis_y * origin.y) / f64::from(ratio);
                coordinate.spring = SpringParameters::or_lock(joint.spring, 0.0);
            }
            JointKind::Pulley { ratio, .. } => {
                kernel = KernelParameters::of_ratio(ratio);
                coordinate.upper_limit = joint.length.unwrap_or(0.0);
            }
        }
        Self { anchors: [joint.anchor_a, joint.anchor_b], reference_angle, coordinate, kernel }
    }
}

impl JointRow {
    /// The row of a joint whose bodies have the given rows.
    pub fn of(registry: &Registry, slot: u32, bodies: [u32; 2]) -> Self {
        let record: &JointRecord = &registry.joints[slot];
        let joint = record.def();
        let parameters = JointParameters::of(joint);
        let infinite_mass = record.bodies.map(|body| !registry.bodies[body].options.is_dynamic());
        let has_moving_kinematic = (0..2).any(|side| infinite_mass[side] && bodies[side] != NONE);
        let mut flags = JointFlags::empty();
        let is_absolute = joint.spring.is_some_and(|spring| spring.is_absolute());
        flags.set(JointFlags::SPRING, is_absolute || parameters.coordinate.spring.hertz != 0.0);
        flags.set(JointFlags::ABSOLUTE_SPRING, is_absolute);
        flags.set(JointFlags::MOTOR, parameters.coordinate.max_motor_force > 0.0);
        flags.set(JointFlags::LIMITS, parameters.coordinate.upper_limit < UNBOUNDED);
        flags.set(JointFlags::BREAKS, joint.break_force.or(joint.break_torque).is_some());
        flags.set(JointFlags::KEEPS_AWAKE, has_moving_kinematic || joint.has_running_motor());
        flags.set(JointFlags::INFINITE_MASS_A, infinite_mass[0]);
        flags.set(JointFlags::INFINITE_MASS_B, infinite_mass[1]);
        let header =
            JointHeader { bodies, slot, flags, colour: record.colour, kernel: JointKernel::of(&joint.kind), world: 0 };
        Self { header, parameters, forces: record.forces }
    }
}
