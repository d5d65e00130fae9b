//! The forces that a joint keeps from one step to the next.

use bytemuck::{Pod, Zeroable};

use crate::math::Vec2;
use crate::simd::{Float4, Pack, PerLane, Vector, WIDTH};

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

/// Some [`AxialForces`], one in each lane.
#[derive(Clone, Copy)]
pub(crate) struct AxialForceLanes<P> {
    pub spring: P,
    pub motor: P,
    pub lower_limit: P,
    pub upper_limit: P,
}

/// Some [`JointForces`], one in each lane.
#[derive(Clone, Copy)]
pub(crate) struct JointForceLanes<P> {
    pub off_axis: Vector<P>,
    pub peak_force: P,
    pub peak_torque: P,
    pub axial: AxialForceLanes<P>,
    pub reaction_force: Vector<P>,
    pub reaction_torque: P,
    pub mean_force: P,
}

/// These two transposes follow the order of [`JointForces`]'s fields. The compiler drops the work for unused fields.
impl<P: Pack> JointForceLanes<P> {
    #[inline(always)]
    pub fn gather(forces: PerLane<&JointForces>) -> Self {
        let [off_axis_x, off_axis_y, peak_force, peak_torque] = P::gather_lanes(|lane| &forces[lane].rows()[0]);
        let [spring, motor, lower_limit, upper_limit] = P::gather_lanes(|lane| &forces[lane].rows()[1]);
        let [reaction_x, reaction_y, reaction_torque, mean_force] = P::gather_lanes(|lane| &forces[lane].rows()[2]);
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

    /// The reverse of [`Self::gather`] for one batch, with `convert` applied to every field.
    #[inline(always)]
    pub fn to_forces(self, batch: usize, convert: impl Fn(P) -> P) -> TransposedJointForces {
        let Self { off_axis, peak_force, peak_torque, axial, reaction_force, reaction_torque, mean_force } = self;
        TransposedJointForces([
            converted_rows([off_axis.x, off_axis.y, peak_force, peak_torque], batch, &convert),
            converted_rows([axial.spring, axial.motor, axial.lower_limit, axial.upper_limit], batch, &convert),
            converted_rows([reaction_force.x, reaction_force.y, reaction_torque, mean_force], batch, &convert),
        ])
    }
}

#[inline(always)]
fn converted_rows<P: Pack>([a, b, c, d]: [P; 4], batch: usize, convert: &impl Fn(P) -> P) -> [Float4; WIDTH] {
    P::rows_of([convert(a), convert(b), convert(c), convert(d)], batch)
}

/// The forces of eight joints as the transposes leave them, so that each is copied only once, to where it belongs.
pub(crate) struct TransposedJointForces([[Float4; WIDTH]; 3]);

impl TransposedJointForces {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> JointForces {
        bytemuck::cast([self.0[0][lane], self.0[1][lane], self.0[2][lane]])
    }
}
