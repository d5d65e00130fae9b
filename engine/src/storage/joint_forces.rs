//! The forces that a joint keeps from one step to the next.

use bytemuck::{Pod, Zeroable};

use crate::math::Vec2;
use crate::simd::{Float4, Lanes, Vector, WIDTH};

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

impl JointForces {
    #[inline(always)]
    fn rows(&self) -> &[Float4; 3] {
        bytemuck::cast_ref(self)
    }
}

/// Eight [`AxialForces`], one in each lane.
#[derive(Clone, Copy)]
pub(crate) struct AxialForceLanes<L> {
    pub spring: L,
    pub motor: L,
    pub lower_limit: L,
    pub upper_limit: L,
}

/// Eight [`JointForces`], one in each lane.
#[derive(Clone, Copy)]
pub(crate) struct JointForceLanes<L> {
    pub off_axis: Vector<L>,
    pub peak_force: L,
    pub peak_torque: L,
    pub axial: AxialForceLanes<L>,
    pub reaction_force: Vector<L>,
    pub reaction_torque: L,
    pub mean_force: L,
}

/// These two transposes follow the order of [`JointForces`]'s fields. The compiler drops the work for unused fields.
impl<L: Lanes> JointForceLanes<L> {
    #[inline(always)]
    pub fn gather(forces: [&JointForces; WIDTH]) -> Self {
        let [off_axis_x, off_axis_y, peak_force, peak_torque] = L::gather(|lane| &forces[lane].rows()[0]);
        let [spring, motor, lower_limit, upper_limit] = L::gather(|lane| &forces[lane].rows()[1]);
        let [reaction_x, reaction_y, reaction_torque, mean_force] = L::gather(|lane| &forces[lane].rows()[2]);
        Self {
            off_axis: Vector::new(off_axis_x, off_axis_y),
            peak_force,
            peak_torque,
            axial: AxialForceLanes { spring, motor, lower_limit, upper_limit },
            reaction_force: Vector::new(reaction_x, reaction_y),
            reaction_torque,
            mean_force,
        }
    }

    /// The reverse of [`Self::gather`], with `convert` applied to every field.
    #[inline(always)]
    pub fn to_forces(self, convert: impl Fn(L) -> L) -> TransposedJointForces {
        let Self { off_axis, peak_force, peak_torque, axial, reaction_force, reaction_torque, mean_force } = self;
        TransposedJointForces([
            converted_rows([off_axis.x, off_axis.y, peak_force, peak_torque], &convert),
            converted_rows([axial.spring, axial.motor, axial.lower_limit, axial.upper_limit], &convert),
            converted_rows([reaction_force.x, reaction_force.y, reaction_torque, mean_force], &convert),
        ])
    }
}

#[inline(always)]
fn converted_rows<L: Lanes>([a, b, c, d]: [L; 4], convert: &impl Fn(L) -> L) -> [Float4; WIDTH] {
    L::to_rows([convert(a), convert(b), convert(c), convert(d)])
}

/// The forces of eight joints as the transposes leave them, so that each is copied only once, to where it belongs.
pub(crate) struct TransposedJointForces([[Float4; WIDTH]; 3]);

impl TransposedJointForces {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> JointForces {
        bytemuck::cast([self.0[0][lane], self.0[1][lane], self.0[2][lane]])
    }
}
