//! Fills joint batches from the joints' parameters, their last forces and their bodies' poses.

use std::slice::from_ref;

use super::anchors::{Anchors, InitialAnchors};
use super::batch::{JointConstraints, JointExtras, WideSoftness};
use super::curvature::Arc;
use super::geometric_stiffness::needs_damping;
use super::kinematics::{Jacobians, angle_ratio, curvature, initial_directions};
use super::main_coordinate::MainCoordinate;
use super::release::{least_compliance, max_release};
use super::spring::{SpringLaw, SpringRates};
use super::stability::Crowding;
use super::{axial, point};
use crate::parallel::pick;
use crate::simd::{Lanes, Vector, Wide, each};
use crate::solver::access::{Binder, BoundJoints, ConstraintRows, NewBatch, WorldColumns};
use crate::solver::constants::Constants;
use crate::solver::softness::Softness;
use crate::storage::{
    CoordinateParameterLanes, JointFamily, JointFlags, JointForceLanes, JointForces, JointKernel, KernelParameters,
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
        let (mut batch, BoundJoints { headers, flags }) = binder.next_joints::<L>();
        let kernel = headers[0].kernel;
        let (last_forces, rows) = forces.lanes_and_rows(index);
        let parameters = pick(world.joint_parameters, &rows);
        let JointForceLanes { off_axis, reaction_force, mean_force, .. } = JointForceLanes::<L>::gather(last_forces);
        let [a_x, a_y, b_x, b_y] = L::gather(|lane| bytemuck::cast_ref(&parameters[lane].anchors));
        let anchors = [
            InitialAnchors::new(world, &headers, 0, Vector::new(a_x, a_y)),
            InitialAnchors::new(world, &headers, 1, Vector::new(b_x, b_y)),
        ];
        let [arm_a, arm_b] = [anchors[0].arm, anchors[1].arm];
        let anchor_offset = anchors[1].offset_from(&anchors[0].position);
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
        let crowding = Crowding::<L>::of(&batch, &headers);
        let softness = crowding.stable_softness(constants.joint_softness, constants.inverse_h);
        batch.constraints_mut().softness = WideSoftness::new(softness);
        batch.constraints_mut().max_release = max_release(crowding).wide();
        batch.constraints_mut().least_compliance = least_compliance(crowding, constants.joint_softness).wide();

        if batch.has_main_coordinate() {
            let angle = L::load(&each(|lane| {
                if kernel == JointKernel::Rack {
                    let [x, y] = &anchors[1].position;
                    return parameters[lane].rack_error([x[lane], y[lane]], anchors[0].body_angle[lane]) as f32;
                }
                let turned_a = angle_ratio(kernel, &parameters[lane].kernel) * anchors[0].body_angle[lane];
                (anchors[1].body_angle[lane] + turned_a - parameters[lane].reference_angle) as f32
            }));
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
            if kernel != JointKernel::Point {
                let parameters = KernelParameters::<L>::gather(parameters);
                let [first, second] = initial_directions(world.registry, &headers, &parameters, &anchors);
                extras[index] = JointExtras {
                    parameters: parameters.wide(),
                    directions: [first.wide(), second.wide()],
                    initial_centers: [(first - arm_a).wide(), (second - arm_b).wide()],
                    linear_correction: [[Wide::default(); 2]; 2],
                    last_anchor_velocity: [Wide::default(); 2],
                };
            }
            if flags.contains(JointFlags::ABSOLUTE_SPRING) {
                let is_absolute = each(|lane| f32::from(headers[lane].flags.contains(JointFlags::ABSOLUTE_SPRING)));
                let inverse_mass = match kernel.family() {
                    JointFamily::Point => point::held_inverse_inertia::<L>(&batch),
                    JointFamily::Motor => point::greatest_inverse_mass::<L>(&batch),
                    JointFamily::Axial => axial::main_inverse_mass::<L>(&batch, coordinate, &extras[index]),
                };
                let (parameters, is_absolute) =
                    (CoordinateParameterLanes::gather(parameters), L::load(&is_absolute).gt(L::zero()));
                let rates = SpringRates::of(&parameters).with_absolute(is_absolute, inverse_mass, constants.h);
                coordinate.spring = SpringLaw::new(rates, lock, crowding, constants.h);
            }
            let has_springs_pass = coordinate.spring.goes_ahead.get::<L>().any();
            batch.constraints_mut().has_springs_pass = has_springs_pass.into();
            needs.springs_pass |= has_springs_pass;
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
