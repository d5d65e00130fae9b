//! All that differs between the kernels that `axial.rs` solves: their coordinates, Jacobians and directions.
//!
//! With r a body's arm, d the offset from anchor A to anchor B, and velocities (vA, wA, vB, wB):
//!
//! ```text
//! slider    x = d . u                      J = [-u, -(rA + d) x u, u, rB x u]     u is the axis, fixed in A
//!   across  C = d . p                      J = [-p, -(rA + d) x p, p, rB x p]     p = perp(u)
//!   angle   C = angle B - angle A          J = [0, -1, 0, 1]
//! distance  x = |d|                        J = [-u, -rA x u, u, rB x u]           u = d / |d|
//! pulley    x = |sA| + k |sB|              J = [uA, rA x uA, k uB, k rB x uB]     u = s / |s|
//! gear      x = angle B + k angle A        J = [0, k, 0, 1]
//! rack      x = anchor B . u - k angle A   J = [0, -k, u, rB x u]                 u is the axis, fixed in the world
//! ```
//!
//! k is the joint's ratio, and s is the rope from a ground anchor to a body's anchor. A slider's first direction in
//! [`JointExtras`] is u, and a pulley's two are sA and sB. A rack's second is how far anchor B has moved in this step.
//!
//! Every match on the kernel here is exhaustive, so that the compiler points out what a new kernel needs.

use super::anchors::{Anchors, BodyMoves, InitialAnchors};
use super::batch::{JointBatch, JointExtras};
use super::curvature::Arc;
use super::jacobian::Jacobian;
use super::main_coordinate::MainCoordinate;
use crate::simd::{Pack, PerLane, Vector};
use crate::solver::spatial::Spatial;
use crate::storage::{JointHeader, JointKernel, KernelParameters, Registry};

/// Anchors that are nearer than this, in world units, give a distance joint no direction. It then acts along x.
const MIN_DISTANCE: f32 = 1e-12;

/// The k in a joint's angle, `angle B + k * angle A`.
#[inline(always)]
pub(super) fn angle_ratio(kernel: JointKernel, parameters: &KernelParameters) -> f64 {
    match kernel {
        JointKernel::Gear => f64::from(parameters.ratio()),
        JointKernel::Point
        | JointKernel::Motor
        | JointKernel::Slider
        | JointKernel::Distance
        | JointKernel::Pulley
        | JointKernel::Rack => -1.0,
    }
}

/// Whether the impulse on the main coordinate of a joint with one row is reported as a torque.
#[inline(always)]
pub(super) fn main_impulse_is_angular(kernel: JointKernel) -> bool {
    match kernel {
        JointKernel::Point | JointKernel::Motor | JointKernel::Gear => true,
        JointKernel::Slider | JointKernel::Distance | JointKernel::Pulley | JointKernel::Rack => false,
    }
}

/// The joints' directions when the step begins.
#[inline(always)]
pub(super) fn initial_directions<P: Pack>(
    registries: &[&Registry],
    headers: &PerLane<&JointHeader>,
    parameters: &KernelParameters<P>,
    [a, b]: &[InitialAnchors<P>; 2],
) -> [Vector<P>; 2] {
    match headers[0].kernel {
        JointKernel::Slider => {
            let slider = parameters.slider();
            [a.body_rotation.apply(Vector::new(slider.axis_x, slider.axis_y)), Vector::zero()]
        }
        JointKernel::Pulley => {
            let grounds = headers.map(|header| {
                registries[usize::from(header.world)].joints[header.slot]
                    .def()
                    .kind
                    .ground_anchors()
                    .unwrap_or_default()
            });
            [a.offset_from(|lane| grounds[lane][0]), b.offset_from(|lane| grounds[lane][1])]
        }
        JointKernel::Point | JointKernel::Motor | JointKernel::Distance | JointKernel::Gear | JointKernel::Rack => {
            [Vector::zero(); 2]
        }
    }
}

/// Moves the directions along with the bodies. The batch's anchors have already moved.
#[inline(always)]
pub(super) fn update_directions<P: Pack>(extras: &mut [JointExtras], batches: &[JointBatch], moves: &BodyMoves<P>) {
    match batches[0].kernel() {
        JointKernel::Slider => {
            moves
                .rotation_a
                .apply(Vector::read(extras, |extras| &extras.directions[0]))
                .write(extras, |extras| &mut extras.directions[0]);
        }
        JointKernel::Pulley | JointKernel::Rack => {
            let arms = Anchors::<P>::of(batches).arms;
            for (side, travel) in moves.travels.iter().enumerate() {
                let center = Vector::read(extras, |extras| &extras.initial_centers[side]) + travel.linear;
                (center + arms[side]).write(extras, |extras| &mut extras.directions[side]);
            }
        }
        JointKernel::Point | JointKernel::Motor | JointKernel::Distance | JointKernel::Gear => {}
    }
}

/// See [`JointConstraints::curvature`](super::JointConstraints).
#[inline(always)]
pub(super) fn curvature<P: Pack>(
    batches: &[JointBatch],
    extras: &[JointExtras],
    velocities: [Spatial<P>; 2],
    h: f32,
) -> Vector<P> {
    let anchors = Anchors::<P>::of(batches);
    let arc = Arc::between(anchors.arms, velocities, h);
    let first = Vector::<P>::read(extras, |extras| &extras.directions[0]);
    let main = match batches[0].kernel() {
        JointKernel::Slider => {
            let spin = velocities[0].angular;
            return Vector::new(arc.along(&anchors, first, spin, h), arc.along(&anchors, first.perp(), spin, h));
        }
        JointKernel::Distance => arc.of_length(anchors.offset, h),
        JointKernel::Pulley => {
            let a = Arc::of_anchor(anchors.arms[0], velocities[0], h).of_length(first, h);
            let b = Arc::of_anchor(anchors.arms[1], velocities[1], h)
                .of_length(Vector::read(extras, |extras| &extras.directions[1]), h);
            a + JointExtras::parameters::<P>(extras).ratio() * b
        }
        JointKernel::Gear => P::zero(),
        JointKernel::Rack => rack_axis::<P>(extras).dot(Arc::of_anchor(anchors.arms[1], velocities[1], h).bend),
        JointKernel::Point | JointKernel::Motor => unreachable!("these kernels are not axial"),
    };
    Vector::new(main, P::zero())
}

#[inline(always)]
fn rack_axis<P: Pack>(extras: &[JointExtras]) -> Vector<P> {
    let [x, y] = JointExtras::parameters::<P>(extras).rack_axis();
    Vector::new(x, y)
}

/// The rows of some joints.
pub(super) struct Jacobians<P> {
    pub main: Jacobian<P>,
    /// Only a slider has these.
    pub off_axis: Option<OffAxisJacobians<P>>,
}

pub(super) struct OffAxisJacobians<P> {
    /// Keeps anchor B on the axis.
    pub across: Jacobian<P>,
    /// Locks the angle, or drives a wheel.
    pub angle: Jacobian<P>,
}

impl<P: Pack> Jacobians<P> {
    #[inline(always)]
    pub fn of(batches: &[JointBatch], coordinates: &[MainCoordinate], extras: &[JointExtras]) -> Self {
        let anchors = Anchors::<P>::of(batches);
        let Anchors { arms, offset, arm_angles } = anchors;
        let initial_angle = P::read(coordinates, |main| &main.initial_angle);
        let main = match batches[0].kernel() {
            JointKernel::Slider => {
                let axis = Vector::<P>::read(extras, |extras| &extras.directions[0]);
                let normal = axis.perp();
                let arms = [arms[0] + offset, arms[1]];
                let across = Jacobian::linear([-normal, normal], arms, normal.dot(offset));
                let angle = Jacobian::angular(P::splat(-1.0), initial_angle + anchors.relative_angle());
                let main = Jacobian::linear([-axis, axis], arms, axis.dot(offset));
                return Self { main, off_axis: Some(OffAxisJacobians { across, angle }) };
            }
            JointKernel::Distance => {
                let length = offset.length();
                let x_axis = Vector::new(P::splat(1.0), P::zero());
                let axis = Vector::select(length.gt(P::splat(MIN_DISTANCE)), offset * length.inverse(), x_axis);
                Jacobian::linear([-axis, axis], arms, length)
            }
            JointKernel::Pulley => {
                let ratio = JointExtras::parameters::<P>(extras).ratio();
                let rope_a = Vector::<P>::read(extras, |extras| &extras.directions[0]);
                let rope_b = Vector::<P>::read(extras, |extras| &extras.directions[1]);
                let length_a = rope_a.length();
                let length_b = rope_b.length();
                let directions = [rope_a * length_a.inverse(), rope_b * (ratio * length_b.inverse())];
                Jacobian::linear(directions, arms, length_a + ratio * length_b)
            }
            JointKernel::Gear => {
                let ratio = JointExtras::parameters::<P>(extras).ratio();
                Jacobian::angular(ratio, initial_angle + (arm_angles[1] + ratio * arm_angles[0]))
            }
            JointKernel::Rack => {
                let (axis, ratio) = (rack_axis::<P>(extras), JointExtras::parameters::<P>(extras).ratio());
                let moved = axis.dot(Vector::read(extras, |extras| &extras.directions[1])) - ratio * arm_angles[0];
                let mut row = Jacobian::linear([Vector::zero(), axis], arms, initial_angle + moved);
                row.sides[0].angular = -ratio;
                row
            }
            JointKernel::Point | JointKernel::Motor => unreachable!("these kernels are not axial"),
        };
        Self { main, off_axis: None }
    }
}
