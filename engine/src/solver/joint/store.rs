//! Writes the impulses of joint batches back to their joints, as forces.

use std::slice::from_ref;

use super::axial;
use super::batch::{JointBatch, JointExtras};
use super::main_coordinate::MainCoordinate;
use super::release::updated_mean_load;
use crate::simd::{Lanes, Vector, Wide, each};
use crate::solver::access::ConstraintRows;
use crate::solver::caps::finite_or_zero;
use crate::solver::constants::Constants;
use crate::solver::spatial::Spatial;
use crate::storage::{AxialForceLanes, JointFamily, JointForceLanes, JointForces};

#[inline(always)]
pub(crate) fn store<L: Lanes>(
    mut forces: ConstraintRows<JointForces>,
    batches: &[JointBatch],
    coordinates: &[MainCoordinate],
    extras: &[JointExtras],
    constants: &Constants,
) {
    let zero = L::zero();
    let inverse_h = L::splat(constants.inverse_h);
    for (index, batch) in batches.iter().enumerate() {
        // Until they are divided by the length of a substep, these are all impulses.
        let off_axis = Vector::<L>::load(&batch.off_axis_impulse);
        let mut reaction = Spatial { linear: off_axis, angular: zero };
        let mut axial = AxialForceLanes { spring: zero, motor: zero, lower_limit: zero, upper_limit: zero };
        let mut peak_force = zero;
        let mut peak_torque = zero;
        if batch.has_main_coordinate() {
            let coordinate = &coordinates[index];
            axial = AxialForceLanes {
                spring: coordinate.spring_impulse.get(),
                motor: coordinate.motor_impulse.get(),
                lower_limit: coordinate.lower_limit_impulse.get(),
                upper_limit: coordinate.upper_limit_impulse.get(),
            };
            peak_force = coordinate.peak_impulse_squared.get::<L>().sqrt();
            peak_torque = coordinate.peak_angular_impulse.get();
            match batch.kernel().family() {
                JointFamily::Point | JointFamily::Motor => {
                    reaction.angular = MainCoordinate::impulse(from_ref(coordinate));
                }
                JointFamily::Axial => {
                    reaction = axial::reaction(from_ref(batch), from_ref(coordinate), &extras[index..=index])
                }
            }
        }
        let last_forces = forces.lanes(index);
        let last_mean = Wide(each(|lane| last_forces[lane].mean_force)).get::<L>() * L::splat(constants.h);
        let impulses = JointForceLanes {
            off_axis,
            peak_force,
            peak_torque,
            axial,
            reaction_force: reaction.linear,
            reaction_torque: reaction.angular,
            mean_force: updated_mean_load(last_mean, reaction.linear.length(), constants.params.dt),
        };
        let new_forces = impulses.to_forces(
            0,
            #[inline(always)]
            |impulse| finite_or_zero(impulse * inverse_h),
        );
        forces.write(
            index,
            #[inline(always)]
            |lane, forces| *forces = new_forces.get(lane),
        );
    }
}
