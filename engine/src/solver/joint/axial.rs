//! Solves the joints that are given by Jacobian rows. `kinematics.rs` has the rows of each kernel.
//!
//! Each joint has one row J for its main coordinate, whose velocity is J v and whose inverse mass is J M^-1 J'. A
//! slider has two more: across its axis, and for its angle. Its rows are solved as a block, by eliminating one after
//! another, so that each has the effective mass that is left when the earlier rows are satisfied.

use std::slice::{from_mut, from_ref};

use super::anchors::update_anchors;
use super::batch::{JointBatch, JointConstraints, JointExtras};
use super::jacobian::{Jacobian, add_scaled};
use super::kinematics::{Jacobians, OffAxisJacobians, main_impulse_is_angular, update_directions};
use super::main_coordinate::{CoordinateState, MainCoordinate};
use crate::simd::{Lanes, Vector};
use crate::solver::access::BoundBatches;
use crate::solver::constants::{BIASED, Constants, Pass, RELAX, WARM_START};
use crate::solver::spatial::Spatial;
use crate::storage::SliderParameters;

/// Elimination leaves a row at least this share of its inverse mass. Anything less would be rounding error.
const MIN_REMAINING_SHARE: f32 = 1e-8;

/// Solves one batch.
#[inline(always)]
pub(super) fn solve_axial<L: Lanes, const PASS: Pass>(
    batch: &mut BoundBatches<JointConstraints>,
    coordinate: &mut MainCoordinate,
    extras: &mut JointExtras,
    constants: &Constants,
) {
    let one = L::splat(1.0);
    let mut jacobians = Jacobians::<L>::of(&batch[0], coordinate, extras);
    let mut velocities = batch.velocities::<L>();
    if PASS == WARM_START {
        return batch.set_velocities(apply_impulses(velocities, &jacobians, &batch[0], coordinate, one));
    } else if PASS == BIASED {
        let [angular_a, angular_b] = &batch[0].angular_correction;
        let a = Spatial { linear: Vector::load(&extras.linear_correction[0]), angular: angular_a.get() };
        let b = Spatial { linear: Vector::load(&extras.linear_correction[1]), angular: angular_b.get() };
        velocities = add_scaled(velocities, [a, b], one);
    } else {
        // The next warm start's correction is what the impulses do along the new rows, less what they do along the old.
        let undone = apply_impulses([Spatial::zero(); 2], &jacobians, &batch[0], coordinate, -one);
        let moves = update_anchors::<L>(batch);
        update_directions(extras, &batch[0], &moves);
        jacobians = Jacobians::of(&batch[0], coordinate, extras);
        let [a, b] = apply_impulses(undone, &jacobians, &batch[0], coordinate, one);
        extras.linear_correction = [a.linear.wide(), b.linear.wide()];
        batch.first_mut().angular_correction = [a.angular.wide(), b.angular.wide()];
    }

    let mut main = ReducedMain { jacobian: jacobians.main, coupling: Vector::zero() };
    if let Some(off_axis) = &jacobians.off_axis {
        let slider = extras.parameters::<L>().slider();
        main =
            solve_off_axis::<L, PASS>(&mut velocities, batch, &jacobians.main, off_axis, coordinate, slider, constants);
    }
    let state = CoordinateState {
        inverse_mass: remaining_inverse_mass(&main.jacobian, &jacobians.main, &batch[0]),
        position: main.jacobian.position,
        velocity: main.jacobian.velocity(&velocities),
    };
    let change = MainCoordinate::solve::<L, PASS>(from_mut(coordinate), batch[0].flags(), constants, state);
    batch.first_mut().off_axis_impulse = (Vector::load(&batch[0].off_axis_impulse) + main.coupling * change).wide();
    batch.set_velocities(add_scaled(velocities, main.jacobian.response(&batch[0]), change));
    if PASS == RELAX {
        let Spatial { linear, angular } = reaction::<L>(&batch[0], coordinate, extras);
        MainCoordinate::record_peaks(from_mut(coordinate), linear.dot(linear), angular);
    }
}

/// The main row, with the off-axis rows eliminated from it.
struct ReducedMain<L> {
    jacobian: Jacobian<L>,
    /// What a unit impulse on this row adds to the impulse across the axis (x), and to the angular impulse (y).
    coupling: Vector<L>,
}

/// Solves a slider's two off-axis rows.
#[inline(always)]
fn solve_off_axis<L: Lanes, const PASS: Pass>(
    velocities: &mut [Spatial<L>; 2],
    batches: &mut BoundBatches<JointConstraints>,
    main: &Jacobian<L>,
    OffAxisJacobians { across, angle }: &OffAxisJacobians<L>,
    coordinate: &MainCoordinate,
    SliderParameters { motor_speed, max_motor_torque, .. }: SliderParameters<L>,
    constants: &Constants,
) -> ReducedMain<L> {
    let batch = &batches[0];
    let softness = constants.joint_softness_in::<PASS>().splat::<L>();
    let all_lanes = L::splat(1.0).gt(L::zero());
    let is_angle_locked = max_motor_torque.lt(L::zero());

    // A wheel turns freely or by its motor, so only a locked angle is eliminated from the main row.
    let (reduced_angle, across_per_angle) = angle.eliminate(across, batch, all_lanes);
    let (main, across_per_main) = main.eliminate(across, batch, all_lanes);
    let (main, angle_per_main) = main.eliminate(&reduced_angle, batch, is_angle_locked);
    let coupling = Vector::new(across_per_main + across_per_angle * angle_per_main, angle_per_main);

    // The stored impulses are those of the original rows. These are the impulses of the reduced rows.
    let stored = Vector::load(&batch.off_axis_impulse);
    let without_main = stored - coupling * MainCoordinate::impulse(from_ref(coordinate));
    let old_across = without_main.x - across_per_angle * without_main.y;
    let old_angular = without_main.y;

    let mass = across.inverse_mass(batch).inverse();
    let across_change = softness.solve(old_across, mass, across.velocity(velocities), across.position) - old_across;

    let inertia = remaining_inverse_mass(&reduced_angle, angle, batch).inverse();
    let angular_velocity = reduced_angle.velocity(velocities);
    let max_impulse = max_motor_torque * L::splat(constants.h);
    let if_motor = (old_angular - inertia * (angular_velocity - motor_speed)).clamp(-max_impulse, max_impulse);
    let if_locked = softness.solve(old_angular, inertia, angular_velocity, reduced_angle.position);
    let angular_change = is_angle_locked.select(if_locked, if_motor) - old_angular;

    *velocities = add_scaled(*velocities, across.response(batch), across_change);
    *velocities = add_scaled(*velocities, reduced_angle.response(batch), angular_change);
    let change = Vector::new(across_change + across_per_angle * angular_change, angular_change);
    batches.first_mut().off_axis_impulse = (stored + change).wide();
    ReducedMain { jacobian: main, coupling }
}

/// The inverse mass of a row after elimination, kept above the rounding error of the subtraction.
#[inline(always)]
fn remaining_inverse_mass<L: Lanes>(reduced: &Jacobian<L>, original: &Jacobian<L>, batch: &JointBatch) -> L {
    reduced.inverse_mass(batch).max(original.inverse_mass(batch) * L::splat(MIN_REMAINING_SHARE))
}

/// Returns `velocities` after `scale` times all the joints' accumulated impulses.
#[inline(always)]
fn apply_impulses<L: Lanes>(
    velocities: [Spatial<L>; 2],
    jacobians: &Jacobians<L>,
    batch: &JointBatch,
    coordinate: &MainCoordinate,
    scale: L,
) -> [Spatial<L>; 2] {
    let main_impulse = MainCoordinate::impulse::<L>(from_ref(coordinate));
    let velocities = add_scaled(velocities, jacobians.main.response(batch), main_impulse * scale);
    let Some(OffAxisJacobians { across, angle }) = &jacobians.off_axis else { return velocities };
    let [across_impulse, angular_impulse] = &batch.off_axis_impulse;
    let velocities = add_scaled(velocities, across.response(batch), across_impulse.get::<L>() * scale);
    add_scaled(velocities, angle.response(batch), angular_impulse.get::<L>() * scale)
}

/// The whole impulse on body B at its anchor, and the angular impulse on B.
#[inline(always)]
pub(super) fn reaction<L: Lanes>(batch: &JointBatch, coordinate: &MainCoordinate, extras: &JointExtras) -> Spatial<L> {
    let jacobians = Jacobians::<L>::of(batch, coordinate, extras);
    let main_impulse = MainCoordinate::impulse::<L>(from_ref(coordinate));
    let linear = jacobians.main.sides[1].linear * main_impulse;
    match jacobians.off_axis {
        Some(OffAxisJacobians { across, .. }) => {
            let [across_impulse, angular_impulse] = &batch.off_axis_impulse;
            Spatial { linear: linear + across.sides[1].linear * across_impulse.get(), angular: angular_impulse.get() }
        }
        None if main_impulse_is_angular(batch.kernel()) => Spatial { linear, angular: main_impulse },
        None => Spatial { linear, angular: L::zero() },
    }
}
