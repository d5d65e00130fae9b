//! The forces that a joint keeps from one step to the next.

use bytemuck::{Pod, Zeroable};

use crate::math::Vec2;

/// The forces along a joint's main coordinate, which are torques if that coordinate is an angle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct AxialForces {
    /// The force of the spring, or of the rigid lock that takes its place.
    pub spring: f32,
    pub motor: f32,
    pub lower_limit: f32,
    pub upper_limit: f32,
}

/// What the solver applied to a joint in the last substep, which warm starts the next step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct JointForces {
    /// The forces on the two coordinates other than the main one. For a point constraint they are along x and y. For
    /// a slider they are the force across its axis, and its torque.
    pub off_axis: [f32; 2],
    /// The greatest force in any substep of the last step. It is kept only for joints that can break, and is not state.
    pub peak_force: f32,
    /// The same for the torque.
    pub peak_torque: f32,
    pub axial: AxialForces,
    /// The whole force on body B.
    pub reaction_force: Vec2,
    /// The whole torque on body B, apart from that of `reaction_force`.
    pub reaction_torque: f32,
    /// An exponential moving average of the length of `reaction_force`.
    pub mean_force: f32,
}
