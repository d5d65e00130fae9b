//! The encodings of the public types, apart from bodies and handles.

use std::num::NonZeroU32;

use super::macros::encodings;
use crate::definition::{
    Filter, Fluid, Geometry, GravityField, Handle, Joint, JointId, JointKind, Mixing, Motor, Settings, Shape, Solver,
    Spring,
};
use crate::math::{Pose, Position, Vec2};
use crate::state::{BrokenJoint, Events, Grab, Hit, ShapePair, Warning};

/// The handle of a broken joint in a loaded world. The joint was removed, so any handle that names nothing will do.
const REMOVED_JOINT: JointId = JointId(Handle { slot: u32::MAX, generation: NonZeroU32::MAX });

encodings! {
    structs {
        Vec2 { x, y },
        Position { x, y },
        Pose { position, angle },
        Settings {
            length_unit, gravity, dt, substeps, contact_hertz, contact_damping, push_speed, contact_margin, joint_hertz,
            joint_damping, bounce_threshold, hit_speed, sleep, sleep_speed, sleep_time, max_speed, max_spin, continuous,
            friction_mixing, restitution_mixing,
        }
        added { "settings.solver" => solver = Solver::Auto },
        Filter { category, mask, group },
        Fluid { density, drag, flow } added { "fluid.form_drag" => form_drag = 0.0 },
        Shape {
            geometry, offset, angle, density, friction, restitution, rolling_resistance, surface_speed, filter, one_way,
            sensor, fluid, events, hooks, enabled, user_data,
        }
        added { "shape.gravity" => gravity = None },
        Motor { speed, max },
        Spring { hertz, damping, target }
        added { "spring.stiffness" => stiffness = 0.0, "spring.viscosity" => viscosity = 0.0 },
        Joint {
            kind, a, b, anchor_a, anchor_b, key, user_data, collide, angle, length, limits, motor, spring, break_force,
            break_torque,
        },
        Grab { anchor, target, max_force },
        ShapePair { a, b },
        Hit { a, b, point, normal, speed, impulse },
        BrokenJoint { key, user_data, a, b, force, torque } derived { joint = REMOVED_JOINT },
        Events { contact_begins, contact_ends, hits, sensor_begins, sensor_ends, slept, woke, broken_joints, warnings },
    }
    enums {
        Mixing {
            0 => GeometricMean,
            1 => Average,
            2 => Min,
            3 => Max,
            4 => Multiply,
        }
        Solver {
            0 => Auto,
            1 => Fast,
            2 => Exact,
        }
        Geometry {
            0 => Circle { radius },
            1 => Capsule { points, radius },
            2 => Segment { points, one_sided },
            3 => Rectangle { size, radius },
            4 => Polygon { points, radius },
        }
        JointKind {
            0 => Revolute,
            1 => Prismatic { axis },
            2 => Wheel { axis },
            3 => Distance,
            4 => Weld,
            5 => Motor { velocity, spin, max_force, max_torque },
            6 => Gear { ratio },
            7 => Pulley { ground_a, ground_b, ratio },
            8 => Rack { axis, ratio, origin },
        }
        GravityField {
            0 => Uniform { acceleration },
            1 => Radial { pull, power, center },
        }
        Warning {
            0 => SpeedCapped(body),
            1 => EdgeOfWorld(body),
            2 => Crowded(body),
            3 => TooLargeForExact(body),
            4 => ShapeTooLarge(body),
            5 => FloatMode,
        }
    }
}
