//! Solves the joints that are given by Jacobian rows. `kinematics.rs` has the rows of each kernel.
//!
//! Each joint has one row J for its main coordinate, whose velocity is J v and whose inverse mass is J M^-1 J'. A
//! slider has two more: across its axis, and for its angle. Its rows are solved as a block, by eliminating one after
//! another, so that each has the effective mass that is left when the earlier rows are satisfied.

use std::mem::replace;
use std::slice::{from_mut, from_ref};

use super::anchors::update_anchors;
use super::batch::{JointBatch, JointConstraints, JointExtras, WideSoftness};
use super::geometric_stiffness::stable_length;
use super::jacobian::{Jacobian, add_scaled};
use super::kinematics::{Jacobians, OffAxisJacobians, curvature, main_impulse_is_angular, update_directions};
use super::main_coordinate::{CoordinateState, MainCoordinate};
use super::release::{Recoil, share_of_correction};
use crate::simd::{Lanes, Vector};
use crate::solver::access::BoundBatches;
use crate::solver::constants::{BIASED, Constants, Pass, RELAX, SPRINGS, WARM_START};
use crate::solver::softness::Softness;
use crate::solver::spatial::Spatial;
use crate::storage::{JointFlags, JointKernel, SliderParameters};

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
    let mut rigid = WideSoftness::read(batch, |batch| &batch.softness);
    let mut velocities = batch.velocities::<L>();
    let mut hidden = [Spatial::zero(); 2];
    if PASS == WARM_START {
        return batch.set_velocities(apply_impulses(velocities, &jacobians, &batch[0], coordinate, one));
    } else if PASS == BIASED {
        let [angular_a, angular_b] = &batch[0].angular_correction;
        let a = Spatial { linear: Vector::load(&extras.linear_correction[0]), angular: angular_a.get() };
        let b = Spatial { linear: Vector::load(&extras.linear_correction[1]), angular: angular_b.get() };
        velocities = add_scaled(velocities, [a, b], one);
        jacobians.main.curvature = batch[0].curvature[0].get();
        if let Some(off_axis) = &mut jacobians.off_axis {
            off_axis.across.curvature = batch[0].curvature[1].get();
        } else if batch[0].kernel() == JointKernel::Distance {
            jacobians.main.position = stable_length(jacobians.main.position, coordinate);
        }
    } else if PASS == RELAX {
        // The next warm start's correction is what the impulses do along the new rows, less what they do along the old.
        let undone = apply_impulses([Spatial::zero(); 2], &jacobians, &batch[0], coordinate, -one);
        let moves = update_anchors::<L>(batch);
        update_directions(extras, &batch[0], &moves);
        let before = replace(&mut jacobians, Jacobians::of(&batch[0], coordinate, extras));
        rigid = recoil(&before, &jacobians, &batch[0], coordinate, extras).softness(batch, constants);
        let [a, b] = apply_impulses(undone, &jacobians, &batch[0], coordinate, one);
        extras.linear_correction = [a.linear.wide(), b.linear.wide()];
        batch.first_mut().angular_correction = [a.angular.wide(), b.angular.wide()];
        let share = share_of_correction(rigid);
        hidden = [a * share, b * share];
        velocities = add_scaled(velocities, hidden, -one);
    }

    let mut main = ReducedMain { jacobian: jacobians.main, coupling: Vector::zero() };
    if let Some(off_axis) = &jacobians.off_axis {
        let slider = extras.parameters::<L>().slider();
        let law = OffAxisLaw { slider, rigid, h: constants.h };
        main = solve_off_axis::<L, PASS>(&mut velocities, batch, &jacobians.main, off_axis, coordinate, law);
    }
    let state = CoordinateState {
        inverse_mass: remaining_inverse_mass(&main.jacobian, &jacobians.main, &batch[0]),
        position: main.jacobian.position,
        velocity: main.jacobian.rate(&velocities),
        rigid,
    };
    let change = MainCoordinate::solve::<L, PASS>(from_mut(coordinate), batch[0].flags(), constants, state);
    batch.first_mut().off_axis_impulse = (Vector::load(&batch[0].off_axis_impulse) + main.coupling * change).wide();
    velocities = add_scaled(velocities, main.jacobian.response(&batch[0]), change);
    if PASS == RELAX {
        velocities = add_scaled(velocities, hidden, one);
        batch.first_mut().curvature = curvature(&batch[0], extras, velocities, constants.h).wide();
    }
    batch.set_velocities(velocities);
    if PASS == RELAX && batch[0].flags().contains(JointFlags::BREAKS) {
        let Spatial { linear, angular } = reaction::<L>(&batch[0], coordinate, extras);
        MainCoordinate::record_peaks(from_mut(coordinate), linear.dot(linear), angular);
    }
}

/// What the rigid rows did in the move that took them from `before` to `now`.
#[inline(always)]
fn recoil<L: Lanes>(
    before: &Jacobians<L>,
    now: &Jacobians<L>,
    batch: &JointBatch,
    coordinate: &MainCoordinate,
    extras: &JointExtras,
) -> Recoil<L> {
    let main = MainCoordinate::rigid_impulse::<L>(from_ref(coordinate));
    let work = main * (now.main.position - before.main.position);
    let (Some(before), Some(now)) = (&before.off_axis, &now.off_axis) else {
        return if main_impulse_is_angular(batch.kernel()) {
            Recoil { work, linear_squared: L::zero(), angular: main }
        } else {
            Recoil { work, linear_squared: main * main, angular: L::zero() }
        };
    };
    let Vector { x: across, y: angular } = Vector::<L>::load(&batch.off_axis_impulse);
    let angular = angular & extras.parameters::<L>().slider().max_motor_torque.lt(L::zero());
    let off_axis_work = across * (now.across.position - before.across.position)
        + angular * (now.angle.position - before.angle.position);
    Recoil { work: work + off_axis_work, linear_squared: main * main + across * across, angular }
}

/// The main row, with the off-axis rows eliminated from it.
struct ReducedMain<L> {
    jacobian: Jacobian<L>,
    /// What a unit impulse on this row adds to the impulse across the axis (x), and to the angular impulse (y).
    coupling: Vector<L>,
}

/// What governs a slider's off-axis rows in one pass.
struct OffAxisLaw<L> {
    slider: SliderParameters<L>,
    rigid: Softness<L>,
    h: f32,
}

/// Solves a slider's two off-axis rows.
#[inline(always)]
fn solve_off_axis<L: Lanes, const PASS: Pass>(
    velocities: &mut [Spatial<L>; 2],
    batches: &mut BoundBatches<JointConstraints>,
    main: &Jacobian<L>,
    OffAxisJacobians { across, angle }: &OffAxisJacobians<L>,
    coordinate: &MainCoordinate,
    OffAxisLaw { slider, rigid: softness, h }: OffAxisLaw<L>,
) -> ReducedMain<L> {
    let batch = &batches[0];
    let SliderParameters { motor_speed, max_motor_torque, .. } = slider;
    let all_lanes = L::splat(1.0).gt(L::zero());
    let is_angle_locked = max_motor_torque.lt(L::zero());

    // A wheel turns freely or by its motor, so only a locked angle is eliminated from the main row.
    let (reduced_angle, across_per_angle) = angle.eliminate(across, batch, all_lanes);
    let (main, across_per_main) = main.eliminate(across, batch, all_lanes);
    let (main, angle_per_main) = main.eliminate(&reduced_angle, batch, is_angle_locked);
    let coupling = Vector::new(across_per_main + across_per_angle * angle_per_main, angle_per_main);
    if PASS == SPRINGS {
        return ReducedMain { jacobian: main, coupling };
    }

    // The stored impulses are those of the original rows. These are the impulses of the reduced rows.
    let stored = Vector::load(&batch.off_axis_impulse);
    let without_main = stored - coupling * MainCoordinate::impulse(from_ref(coordinate));
    let old_across = without_main.x - across_per_angle * without_main.y;
    let old_angular = without_main.y;

    let mass = across.inverse_mass(batch).inverse();
    let across_change = softness.solve(old_across, mass, across.rate(velocities), across.position) - old_across;

    let inertia = remaining_inverse_mass(&reduced_angle, angle, batch).inverse();
    let angular_velocity = reduced_angle.rate(velocities);
    let max_impulse = max_motor_torque * L::splat(h);
    let scale = if PASS == RELAX { coordinate.motor_mass_scale.get() } else { L::splat(1.0) };
    let if_motor =
        ((old_angular - inertia * (angular_velocity - motor_speed)) * scale).clamp(-max_impulse, max_impulse);
    let if_locked = softness.solve(old_angular, inertia, angular_velocity, reduced_angle.position);
    let angular_change = is_angle_locked.select(if_locked, if_motor) - old_angular;

    *velocities = add_scaled(*velocities, across.response(batch), across_change);
    *velocities = add_scaled(*velocities, reduced_angle.response(batch), angular_change);
    let change = Vector::new(across_change + across_per_angle * angular_change, angular_change);
    batches.first_mut().off_axis_impulse = (stored + change).wide();
    ReducedMain { jacobian: main, coupling }
}

/// The inverse mass of the main coordinate while the joint's rigid off-axis rows hold.
#[inline(always)]
pub(super) fn main_inverse_mass<L: Lanes>(batch: &JointBatch, coordinate: &MainCoordinate, extras: &JointExtras) -> L {
    let Jacobians { main, off_axis } = Jacobians::<L>::of(batch, coordinate, extras);
    let Some(OffAxisJacobians { across, angle }) = off_axis else { return main.inverse_mass(batch) };
    let all_lanes = L::splat(1.0).gt(L::zero());
    let is_angle_locked = extras.parameters::<L>().slider().max_motor_torque.lt(L::zero());
    let (angle, _) = angle.eliminate(&across, batch, all_lanes);
    let (reduced, _) = main.eliminate(&across, batch, all_lanes);
    let (reduced, _) = reduced.eliminate(&angle, batch, is_angle_locked);
    remaining_inverse_mass(&reduced, &main, batch)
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
