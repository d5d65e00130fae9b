//! Fills joint batches from the joints' parameters, their last forces and their bodies' poses.

use std::slice::from_ref;

use super::anchors::{Anchors, InitialAnchor};
use super::batch::{JointConstraints, JointExtras, WideSoftness};
use super::curvature::Arc;
use super::geometric_stiffness::needs_damping;
use super::kinematics::{Jacobians, angle_ratio, curvature, initial_directions};
use super::main_coordinate::MainCoordinate;
use super::release::{least_compliance, max_release};
use super::stability::Neighbours;
use crate::math::Vec2;
use crate::parallel::pick;
use crate::simd::{Float4, Lanes, Vector, WIDTH, Wide};
use crate::solver::access::{Binder, ConstraintRows, NewBatch, WorldColumns};
use crate::solver::constants::Constants;
use crate::solver::softness::Softness;
use crate::storage::{
    CoordinateParameterLanes, JointFamily, JointFlags, JointForceLanes, JointForces, JointHeader, JointKernel,
    KernelParameters,
};

/// The work that only some joints need.
#[derive(Clone, Copy, Default)]
pub(crate) struct JointNeeds {
    /// Damping against geometric stiffness.
    pub damping: bool,
    /// The pass that solves springs ahead of the other joints.
    pub springs_pass: bool,
}

/// Binds and fills one task's batches.
#[inline(always)]
pub(crate) fn prepare<L: Lanes>(
    binder: &mut Binder<JointConstraints, JointForces>,
    coordinates: &mut [MainCoordinate],
    extras: &mut [JointExtras],
    forces: &ConstraintRows<JointForces>,
    world: &WorldColumns,
    constants: &Constants,
) -> JointNeeds {
    let h = L::splat(constants.h);
    let mut needs = JointNeeds::default();
    for index in 0..forces.count() {
        forces.prefetch_upcoming::<L>(
            index,
            #[inline(always)]
            |row| {
                L::prefetch(world.joint_headers.as_ptr().wrapping_add(row));
                L::prefetch(world.joint_parameters.as_ptr().wrapping_add(row));
            },
        );
        let kernel = world.joint_headers[forces.rows(index)[0] as usize].kernel;
        let mut flags = JointFlags::empty();
        let mut geometry = InitialGeometry::default();
        let mut neighbours = Neighbours::default();
        let mut batch = binder.next_joints::<L>(
            #[inline(always)]
            |lane, row, header| {
                flags |= header.flags;
                geometry.set(lane, world, kernel, row, header);
                neighbours.set(lane, world, header);
            },
        );

        let (last_forces, rows) = forces.lanes_and_rows(index);
        let JointForceLanes { off_axis, reaction_force, mean_force, .. } = JointForceLanes::<L>::gather(last_forces);
        let [arm_a, arm_b] = gather_vectors::<L>(&geometry.arms);
        let (anchor_offset, angle) = geometry.offset_and_angle::<L>();
        let constraints = batch.constraints_mut();
        constraints.arms = [arm_a.wide(), arm_b.wide()];
        constraints.anchor_offset = anchor_offset.wide();
        constraints.initial_center_offset = (anchor_offset + (arm_a - arm_b)).wide();
        constraints.off_axis_impulse = (off_axis * h).wide();
        constraints.angular_correction = [Wide::default(); 2];
        constraints.arm_angles = [Wide::default(); 2];
        constraints.mean_impulse_squared = ((mean_force * h) * (mean_force * h)).wide();
        constraints.flags = flags.bits();
        constraints.kernel = kernel as u8;
        constraints.continues_colour = forces.continues_colour(index).into();
        constraints.has_springs_pass = 0;
        let crowding = neighbours.crowding::<L>(&batch);
        let softness = crowding.stable_softness(constants.joint_softness, constants.inverse_h);
        batch.constraints_mut().softness = WideSoftness::new(softness);
        batch.constraints_mut().max_release = max_release(crowding).wide();
        batch.constraints_mut().least_compliance = least_compliance(crowding, constants.joint_softness).wide();

        if batch.has_main_coordinate() {
            let parameters = pick(world.joint_parameters, &rows);
            let mut lock = [softness, Softness::RIGID.splat()];
            if kernel == JointKernel::Motor {
                // Without a spring, a motor joint drives only velocities, and closes no position error.
                lock = [lock[1], Softness { mass_scale: crowding.greatest_mass_scale(), ..lock[1] }];
            }
            let axial_forces = JointForceLanes::<L>::gather(last_forces).axial;
            let coordinate = &mut coordinates[index];
            *coordinate = MainCoordinate::new(
                CoordinateParameterLanes::gather(parameters),
                axial_forces,
                angle,
                lock,
                crowding,
                constants.h,
            );
            let has_springs_pass = coordinate.spring.goes_ahead.get::<L>().any();
            batch.constraints_mut().has_springs_pass = has_springs_pass.into();
            needs.springs_pass |= has_springs_pass;
            if kernel != JointKernel::Point {
                let [first, second] = gather_vectors::<L>(&geometry.directions);
                extras[index] = JointExtras {
                    parameters: KernelParameters::<L>::gather(parameters).wide(),
                    directions: [first.wide(), second.wide()],
                    initial_centers: [(first - arm_a).wide(), (second - arm_b).wide()],
                    linear_correction: [[Wide::default(); 2]; 2],
                    last_anchor_velocity: [Wide::default(); 2],
                };
            }
        }
        record_velocities::<L>(&mut batch, coordinates.get_mut(index), extras.get_mut(index), constants.h);
        let needs_damping = needs_damping(&batch, reaction_force.length(), constants);
        batch.constraints_mut().needs_damping = needs_damping.into();
        needs.damping |= needs_damping;
    }
    needs
}

/// Fills in what each relaxing pass keeps of the bodies' velocities: the curvature, and the springs' last velocities.
#[inline(always)]
fn record_velocities<L: Lanes>(
    batch: &mut NewBatch<JointConstraints>,
    coordinate: Option<&mut MainCoordinate>,
    extras: Option<&mut JointExtras>,
    h: f32,
) {
    let velocities = batch.velocities::<L>();
    let arc = Arc::between(Anchors::<L>::of(from_ref(&**batch)).arms, velocities, h);
    batch.constraints_mut().curvature = arc.bend.wide();
    let Some(coordinate) = coordinate.filter(|_| batch.has_main_coordinate()) else { return };
    let relative_spin = velocities[1].angular - velocities[0].angular;
    let velocity = match (batch.kernel().family(), extras) {
        (JointFamily::Motor, Some(extras)) => {
            let target = extras.parameters::<L>().motor_joint();
            extras.last_anchor_velocity = (arc.velocity - Vector::new(target.velocity_x, target.velocity_y)).wide();
            relative_spin - target.spin
        }
        (JointFamily::Axial, Some(extras)) => {
            batch.constraints_mut().curvature = curvature(batch, extras, velocities, h).wide();
            Jacobians::<L>::of(batch, coordinate, extras).main.velocity(&velocities)
        }
        _ => relative_spin,
    };
    coordinate.last_velocity = velocity.wide();
}

/// The geometry of a batch's joints when the step begins. It comes from positions in double precision, so it is worked
/// out one joint at a time, and then transposed. Spare lanes stay zero.
#[derive(Default)]
struct InitialGeometry {
    /// The arms of A and of B.
    arms: [Float4; WIDTH],
    /// The offset from anchor A to anchor B, and the joint's angle.
    offsets_and_angles: [Float4; WIDTH],
    /// See [`JointExtras::directions`].
    directions: [Float4; WIDTH],
}

impl InitialGeometry {
    /// Puts the joint in the world's row `row` in a lane.
    #[inline(always)]
    fn set(&mut self, lane: usize, world: &WorldColumns, kernel: JointKernel, row: usize, header: &JointHeader) {
        let parameters = &world.joint_parameters[row];
        let a = InitialAnchor::new(world, header, 0, parameters.anchors[0]);
        let b = InitialAnchor::new(world, header, 1, parameters.anchors[1]);
        let offset = b.position - a.position;
        let angle = b.body_angle + angle_ratio(kernel, &parameters.kernel) * a.body_angle - parameters.reference_angle;
        self.arms[lane] = vectors_as_row([a.arm, b.arm]);
        self.offsets_and_angles[lane] = [offset.x, offset.y, angle as f32, 0.0];
        if kernel != JointKernel::Point {
            self.directions[lane] =
                vectors_as_row(initial_directions(world.registry, header, &parameters.kernel, [a, b]));
        }
    }

    #[inline(always)]
    fn offset_and_angle<L: Lanes>(&self) -> (Vector<L>, L) {
        let [x, y, angle, _padding] = L::gather(|lane| &self.offsets_and_angles[lane]);
        (Vector::new(x, y), angle)
    }
}

#[inline(always)]
fn vectors_as_row([first, second]: [Vec2; 2]) -> Float4 {
    [first.x, first.y, second.x, second.y]
}

/// Transposes rows from [`vectors_as_row`].
#[inline(always)]
fn gather_vectors<L: Lanes>(rows: &[Float4; WIDTH]) -> [Vector<L>; 2] {
    let [first_x, first_y, second_x, second_y] = L::gather(|lane| &rows[lane]);
    [Vector::new(first_x, first_y), Vector::new(second_x, second_y)]
}
