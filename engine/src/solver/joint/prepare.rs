//! Fills joint batches from the joints' parameters, their last forces and their bodies' poses.

use super::anchors::InitialAnchors;
use super::batch::{JointConstraints, JointExtras, flags_of};
use super::curvature::Arc;
use super::geometric_stiffness::needs_damping;
use super::kinematics::{Jacobians, angle_ratio, curvature, initial_directions};
use super::main_coordinate::MainCoordinate;
use super::release::{least_compliance, max_release};
use super::spring::{SpringLaw, SpringRates};
use super::stability::Crowding;
use super::{axial, point};
use crate::simd::{Lanes, Pack, PerLane, Vector, own_frame};
use crate::solver::access::{Binder, ConstraintRows, NewBatches, WorldColumns};
use crate::solver::constants::Constants;
use crate::solver::softness::Softness;
use crate::solver::spatial::Spatial;
use crate::storage::{
    CoordinateParameterLanes, JointFamily, JointFlags, JointForceLanes, JointForces, JointHeader, JointKernel,
    JointParameters, KernelParameters, Registry,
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
    binder: Binder<JointConstraints, JointForces>,
    coordinates: &mut [MainCoordinate],
    extras: &mut [JointExtras],
    forces: &ConstraintRows<JointForces>,
    world: &WorldColumns,
    constants: &Constants,
) -> JointNeeds {
    let mut batches = binder.bind::<L, _>(world.joint_headers, |batch, first, flags| {
        (batch.flags, batch.kernel) = (flags.bits(), first.kernel as u8)
    });
    let (mut first, mut needs) = (0, JointNeeds::default());
    while first < batches.len() {
        let coordinates = coordinates.get_mut(first..).unwrap_or_default();
        let optional = OptionalColumns { coordinates, extras: extras.get_mut(first..).unwrap_or_default() };
        let input = PackInput { first, forces, world, constants };
        first += if const { L::Widest::BATCHES > 1 }
            && batches[first..]
                .get(..L::Widest::BATCHES)
                .is_some_and(|pack| pack.iter().all(|batch| batch.is_like(&pack[0])))
        {
            own_frame!(L::Widest => prepare_pack::<L::Widest>(&mut batches, optional, input, &mut needs))
        } else {
            own_frame!(L => prepare_pack::<L>(&mut batches, optional, input, &mut needs))
        };
    }
    needs
}

/// The columns from a pack's first batch on. One that no joint uses is empty.
struct OptionalColumns<'a> {
    coordinates: &'a mut [MainCoordinate],
    extras: &'a mut [JointExtras],
}

/// What a pack is filled from.
#[derive(Clone, Copy)]
struct PackInput<'a> {
    /// The index of its first batch.
    first: usize,
    forces: &'a ConstraintRows<'a, JointForces>,
    world: &'a WorldColumns<'a>,
    constants: &'a Constants<'a>,
}

/// Returns how many batches it filled.
#[inline(always)]
fn prepare_pack<P: Pack>(
    batches: &mut NewBatches<JointConstraints>,
    OptionalColumns { coordinates, extras }: OptionalColumns,
    PackInput { first, forces, world, constants }: PackInput,
    needs: &mut JointNeeds,
) -> usize {
    let batches = &mut batches.pack::<P>(first);
    for batch in first..first + P::BATCHES {
        forces.prefetch_upcoming::<P::Lanes>(batch);
        forces.prefetch_upcoming_in::<P::Lanes, _>(batch, world.joint_parameters);
    }
    let (h, kernel) = (P::splat(constants.h), batches[0].kernel());
    let headers = &forces.pack_in::<P, _>(first, world.joint_headers);
    let parameters = &forces.pack_in::<P, _>(first, world.joint_parameters);
    let JointForceLanes { off_axis, reaction_force, mean_force, .. } =
        JointForceLanes::<P>::gather(forces.pack::<P>(first));
    let [a_x, a_y, b_x, b_y] = P::gather_lanes(|lane| bytemuck::cast_ref(&parameters[lane].anchors));
    let [resting_a, resting_b] = &mut [None; 2];
    let anchors = [
        own_frame!(P => InitialAnchors::new(world, headers, 0, Vector::new(a_x, a_y), resting_a)),
        own_frame!(P => InitialAnchors::new(world, headers, 1, Vector::new(b_x, b_y), resting_b)),
    ];
    let [arm_a, arm_b] = [anchors[0].arm, anchors[1].arm];
    let anchor_offset = own_frame!(P => anchors[1].offset_from(|lane| anchors[0].position(lane)));
    batches.write_vector(arm_a, |batch| &mut batch.arms[0]);
    batches.write_vector(arm_b, |batch| &mut batch.arms[1]);
    batches.write_vector(anchor_offset, |batch| &mut batch.anchor_offset);
    batches.write_vector(anchor_offset + (arm_a - arm_b), |batch| &mut batch.initial_center_offset);
    batches.write_vector(off_axis * h, |batch| &mut batch.off_axis_impulse);
    batches.write_vector(Vector::<P>::zero(), |batch| &mut batch.angular_correction);
    batches.write_vector(Vector::<P>::zero(), |batch| &mut batch.arm_angles);
    batches.write((mean_force * h) * (mean_force * h), |batch| &mut batch.mean_impulse_squared);
    let counts = own_frame!(P => batches.load_responses::<P>());
    let crowding = own_frame!(P => Crowding::of(batches, counts, headers));
    let softness = crowding.stable_softness(constants.joint_softness, constants.inverse_h);
    batches.write(softness.mass_scale, |batch| &mut batch.softness.mass_scale);
    batches.write(softness.bias_rate, |batch| &mut batch.softness.bias_rate);
    batches.write(max_release(crowding), |batch| &mut batch.max_release);
    batches.write(least_compliance(crowding, constants.joint_softness), |batch| &mut batch.least_compliance);
    let velocities = batches.velocities::<P>();
    let arc = Arc::between([arm_a, arm_b], velocities, constants.h);
    batches.write_vector(arc.bend, |batch| &mut batch.curvature);

    let mut has_springs_pass = false;
    if batches[0].has_main_coordinate() {
        let coordinates = &mut coordinates[..P::BATCHES];
        let mut lock = [softness, Softness::RIGID.splat()];
        if kernel == JointKernel::Motor {
            // Without a spring, a motor joint drives only velocities, and closes no position error.
            lock = [lock[1], Softness { mass_scale: crowding.greatest_mass_scale(), ..lock[1] }];
        }
        let (acting, angle) = (
            &own_frame!(P => CoordinateParameterLanes::gather(parameters)),
            initial_angle(kernel, parameters, &anchors),
        );
        let axial_forces = JointForceLanes::<P>::gather(forces.pack::<P>(first)).axial;
        own_frame!(P => MainCoordinate::prepare(coordinates, acting, axial_forces, angle, lock, crowding, constants.h));
        if kernel != JointKernel::Point {
            own_frame!(P => prepare_extras(&mut extras[..P::BATCHES], world.registries, headers, parameters, &anchors));
        }
        if flags_of(batches).contains(JointFlags::ABSOLUTE_SPRING) {
            let is_absolute =
                P::from_lanes(|lane| f32::from(headers[lane].flags.contains(JointFlags::ABSOLUTE_SPRING)));
            let inverse_mass = match kernel.family() {
                JointFamily::Point => point::held_inverse_inertia(batches),
                JointFamily::Motor => point::greatest_inverse_mass(batches),
                JointFamily::Axial => axial::main_inverse_mass(batches, coordinates, extras),
            };
            let rates = SpringRates::of(acting).with_absolute(is_absolute.gt(P::zero()), inverse_mass, constants.h);
            SpringLaw::write(coordinates, |main| &mut main.spring, rates, lock, crowding, constants.h);
        }
        has_springs_pass = P::read(coordinates, |main| &main.spring.goes_ahead).any();
        record_velocities(batches, coordinates, extras, (velocities, arc), constants.h);
    }
    let needs_damping = needs_damping(batches, reaction_force.length(), constants);
    for batch in 0..P::BATCHES {
        let constraints = batches.constraints_mut(batch);
        constraints.continues_colour = forces.continues_colour(first + batch).into();
        (constraints.has_springs_pass, constraints.needs_damping) = (has_springs_pass.into(), needs_damping.into());
    }
    needs.springs_pass |= has_springs_pass;
    needs.damping |= needs_damping;
    P::BATCHES
}

/// See [`MainCoordinate::initial_angle`].
#[inline(always)]
fn initial_angle<P: Pack>(
    kernel: JointKernel,
    parameters: &PerLane<&JointParameters>,
    [a, b]: &[InitialAnchors<P>; 2],
) -> P {
    if kernel == JointKernel::Rack {
        return P::from_lanes(|lane| parameters[lane].rack_error(b.position(lane), a.poses[lane].angle) as f32);
    }
    P::from_lanes(
        #[inline(always)]
        |lane| {
            let turned_a = angle_ratio(kernel, &parameters[lane].kernel) * a.poses[lane].angle;
            (b.poses[lane].angle + turned_a - parameters[lane].reference_angle) as f32
        },
    )
}

#[inline(always)]
fn prepare_extras<P: Pack>(
    extras: &mut [JointExtras],
    registries: &[&Registry],
    headers: &PerLane<&JointHeader>,
    parameters: &PerLane<&JointParameters>,
    anchors: &[InitialAnchors<P>; 2],
) {
    let parameters = KernelParameters::<P>::gather(parameters);
    parameters.write(extras, |extras| &mut extras.parameters);
    for (side, direction) in initial_directions(registries, headers, &parameters, anchors).into_iter().enumerate() {
        direction.write(extras, |extras| &mut extras.directions[side]);
        (direction - anchors[side].arm).write(extras, |extras| &mut extras.initial_centers[side]);
        Vector::<P>::zero().write(extras, |extras| &mut extras.linear_correction[side]);
    }
}

/// Fills in what each relaxing pass keeps of the bodies' velocities for the main coordinate and the springs.
#[inline(always)]
fn record_velocities<P: Pack>(
    batches: &mut NewBatches<JointConstraints>,
    coordinates: &mut [MainCoordinate],
    extras: &mut [JointExtras],
    (velocities, arc): ([Spatial<P>; 2], Arc<P>),
    h: f32,
) {
    let relative_spin = velocities[1].angular - velocities[0].angular;
    let velocity = match batches[0].kernel().family() {
        JointFamily::Point => relative_spin,
        JointFamily::Motor => {
            let target = JointExtras::parameters::<P>(extras).motor_joint();
            let excess = arc.velocity - Vector::new(target.velocity_x, target.velocity_y);
            excess.write(extras, |extras| &mut extras.last_anchor_velocity);
            relative_spin - target.spin
        }
        JointFamily::Axial => {
            batches.write_vector(curvature(batches, extras, velocities, h), |batch| &mut batch.curvature);
            Jacobians::of(batches, coordinates, extras).main.velocity(&velocities)
        }
    };
    velocity.write(coordinates, |main| &mut main.last_velocity);
}
