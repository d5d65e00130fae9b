//! Solves the joints that are given by Jacobian rows. `kinematics.rs` has the rows of each kernel.
//!
//! Each joint has one row J for its main coordinate, whose velocity is J v and whose inverse mass is J M^-1 J'. A
//! slider has two more: across its axis, and for its angle. Its rows are solved as a block, by eliminating one after
//! another, so that each has the effective mass that is left when the earlier rows are satisfied.

use std::mem::replace;

use super::anchors::update_anchors;
use super::batch::{JointBatch, JointConstraints, JointExtras, WideSoftness, flags_of};
use super::geometric_stiffness::stable_length;
use super::jacobian::{Jacobian, add_scaled};
use super::kinematics::{Jacobians, OffAxisJacobians, curvature, main_impulse_is_angular, update_directions};
use super::main_coordinate::{CoordinateState, MainCoordinate};
use super::release::{Recoil, share_of_correction};
use crate::simd::{Pack, Vector, own_frame};
use crate::solver::access::BoundBatches;
use crate::solver::constants::{BIASED, Constants, Pass, RELAX, SPRINGS, WARM_START};
use crate::solver::softness::Softness;
use crate::solver::spatial::Spatial;
use crate::storage::{JointFlags, JointKernel, SliderParameters};

/// Elimination leaves a row at least this share of its inverse mass. Anything less would be rounding error.
const MIN_REMAINING_SHARE: f32 = 1e-8;

/// Solves one pack of batches.
#[inline(always)]
pub(super) fn solve_axial<P: Pack, const PASS: Pass>(
    batches: &mut BoundBatches<JointConstraints>,
    coordinates: &mut [MainCoordinate],
    extras: &mut [JointExtras],
    constants: &Constants,
) {
    let one = P::splat(1.0);
    let mut jacobians = Jacobians::<P>::of(batches, coordinates, extras);
    let mut rigid = WideSoftness::read(batches, |batch| &batch.softness);
    let mut velocities = batches.velocities::<P>();
    let mut hidden = [Spatial::zero(); 2];
    if PASS == WARM_START {
        return batches.set_velocities(apply_impulses(velocities, &jacobians, batches, coordinates, one));
    } else if PASS == BIASED {
        let Vector { x: angular_a, y: angular_b } = Vector::read(batches, |batch| &batch.angular_correction);
        let a = Spatial { linear: Vector::read(extras, |extras| &extras.linear_correction[0]), angular: angular_a };
        let b = Spatial { linear: Vector::read(extras, |extras| &extras.linear_correction[1]), angular: angular_b };
        velocities = add_scaled(velocities, [a, b], one);
        jacobians.main.curvature = P::read(batches, |batch| &batch.curvature[0]);
        if let Some(off_axis) = &mut jacobians.off_axis {
            off_axis.across.curvature = P::read(batches, |batch| &batch.curvature[1]);
        } else if batches[0].kernel() == JointKernel::Distance {
            jacobians.main.position = stable_length(jacobians.main.position, coordinates);
        }
    } else if PASS == RELAX {
        // The next warm start's correction is what the impulses do along the new rows, less what they do along the old.
        let undone = apply_impulses([Spatial::zero(); 2], &jacobians, batches, coordinates, -one);
        let moves = own_frame!(P => update_anchors::<P>(batches));
        own_frame!(P => update_directions(extras, batches, &moves));
        let before = replace(&mut jacobians, Jacobians::of(batches, coordinates, extras));
        rigid = recoil(&before, &jacobians, batches, coordinates, extras).softness(batches, constants);
        let [a, b] = apply_impulses(undone, &jacobians, batches, coordinates, one);
        a.linear.write(extras, |extras| &mut extras.linear_correction[0]);
        b.linear.write(extras, |extras| &mut extras.linear_correction[1]);
        batches.write_vector(Vector::new(a.angular, b.angular), |batch| &mut batch.angular_correction);
        let share = share_of_correction(rigid);
        hidden = [a * share, b * share];
        velocities = add_scaled(velocities, hidden, -one);
    }

    let mut main = ReducedMain { jacobian: jacobians.main, coupling: Vector::zero() };
    if let Some(off_axis) = &jacobians.off_axis {
        let slider = JointExtras::parameters::<P>(extras).slider();
        let law = OffAxisLaw { slider, rigid, h: constants.h };
        main = own_frame!(P => solve_off_axis::<P, PASS>(&mut velocities, batches, &jacobians.main, off_axis, coordinates, law));
    }
    let state = CoordinateState {
        inverse_mass: remaining_inverse_mass(&main.jacobian, &jacobians.main, batches),
        position: main.jacobian.position,
        velocity: main.jacobian.rate(&velocities),
        rigid,
    };
    let change = own_frame!(P => MainCoordinate::solve::<P, PASS>(coordinates, flags_of(batches), constants, state));
    let off_axis_impulse = Vector::read(batches, |batch| &batch.off_axis_impulse) + main.coupling * change;
    batches.write_vector(off_axis_impulse, |batch| &mut batch.off_axis_impulse);
    velocities = add_scaled(velocities, main.jacobian.response(batches), change);
    if PASS == RELAX {
        velocities = add_scaled(velocities, hidden, one);
        batches.write_vector(own_frame!(P => curvature(batches, extras, velocities, constants.h)), |batch| {
            &mut batch.curvature
        });
    }
    batches.set_velocities(velocities);
    if PASS == RELAX && flags_of(batches).contains(JointFlags::BREAKS) {
        let Spatial { linear, angular } = reaction::<P>(batches, coordinates, extras);
        MainCoordinate::record_peaks(coordinates, linear.dot(linear), angular);
    }
}

/// What the rigid rows did in the move that took them from `before` to `now`.
#[inline(always)]
fn recoil<P: Pack>(
    before: &Jacobians<P>,
    now: &Jacobians<P>,
    batches: &[JointBatch],
    coordinates: &[MainCoordinate],
    extras: &[JointExtras],
) -> Recoil<P> {
    let main = MainCoordinate::rigid_impulse::<P>(coordinates);
    let work = main * (now.main.position - before.main.position);
    let (Some(before), Some(now)) = (&before.off_axis, &now.off_axis) else {
        return if main_impulse_is_angular(batches[0].kernel()) {
            Recoil { work, linear_squared: P::zero(), angular: main }
        } else {
            Recoil { work, linear_squared: main * main, angular: P::zero() }
        };
    };
    let Vector { x: across, y: angular } = Vector::<P>::read(batches, |batch| &batch.off_axis_impulse);
    let angular = angular & JointExtras::parameters::<P>(extras).slider().max_motor_torque.lt(P::zero());
    let off_axis_work = across * (now.across.position - before.across.position)
        + angular * (now.angle.position - before.angle.position);
    Recoil { work: work + off_axis_work, linear_squared: main * main + across * across, angular }
}

/// The main row, with the off-axis rows eliminated from it.
struct ReducedMain<P> {
    jacobian: Jacobian<P>,
    /// What a unit impulse on this row adds to the impulse across the axis (x), and to the angular impulse (y).
    coupling: Vector<P>,
}

/// What governs a slider's off-axis rows in one pass.
struct OffAxisLaw<P> {
    slider: SliderParameters<P>,
    rigid: Softness<P>,
    h: f32,
}

/// Solves a slider's two off-axis rows.
#[inline(always)]
fn solve_off_axis<P: Pack, const PASS: Pass>(
    velocities: &mut [Spatial<P>; 2],
    batches: &mut BoundBatches<JointConstraints>,
    main: &Jacobian<P>,
    OffAxisJacobians { across, angle }: &OffAxisJacobians<P>,
    coordinates: &[MainCoordinate],
    OffAxisLaw { slider, rigid: softness, h }: OffAxisLaw<P>,
) -> ReducedMain<P> {
    let SliderParameters { motor_speed, max_motor_torque, .. } = slider;
    let all_lanes = P::splat(1.0).gt(P::zero());
    let is_angle_locked = max_motor_torque.lt(P::zero());

    // A wheel turns freely or by its motor, so only a locked angle is eliminated from the main row.
    let (reduced_angle, across_per_angle) = angle.eliminate(across, batches, all_lanes);
    let (main, across_per_main) = main.eliminate(across, batches, all_lanes);
    let (main, angle_per_main) = main.eliminate(&reduced_angle, batches, is_angle_locked);
    let coupling = Vector::new(across_per_main + across_per_angle * angle_per_main, angle_per_main);
    if PASS == SPRINGS {
        return ReducedMain { jacobian: main, coupling };
    }

    // The stored impulses are those of the original rows. These are the impulses of the reduced rows.
    let stored = Vector::read(batches, |batch| &batch.off_axis_impulse);
    let without_main = stored - coupling * MainCoordinate::impulse(coordinates);
    let old_across = without_main.x - across_per_angle * without_main.y;
    let old_angular = without_main.y;

    let mass = across.inverse_mass(batches).inverse();
    let across_change = softness.solve(old_across, mass, across.rate(velocities), across.position) - old_across;

    let inertia = remaining_inverse_mass(&reduced_angle, angle, batches).inverse();
    let angular_velocity = reduced_angle.rate(velocities);
    let max_impulse = max_motor_torque * P::splat(h);
    let scale = if PASS == RELAX { P::read(coordinates, |main| &main.motor_mass_scale) } else { P::splat(1.0) };
    let if_motor =
        ((old_angular - inertia * (angular_velocity - motor_speed)) * scale).clamp(-max_impulse, max_impulse);
    let if_locked = softness.solve(old_angular, inertia, angular_velocity, reduced_angle.position);
    let angular_change = is_angle_locked.select(if_locked, if_motor) - old_angular;

    *velocities = add_scaled(*velocities, across.response(batches), across_change);
    *velocities = add_scaled(*velocities, reduced_angle.response(batches), angular_change);
    let change = Vector::new(across_change + across_per_angle * angular_change, angular_change);
    batches.write_vector(stored + change, |batch| &mut batch.off_axis_impulse);
    ReducedMain { jacobian: main, coupling }
}

/// The inverse mass of the main coordinate while the joint's rigid off-axis rows hold.
#[inline(always)]
pub(super) fn main_inverse_mass<P: Pack>(
    batches: &[JointBatch],
    coordinates: &[MainCoordinate],
    extras: &[JointExtras],
) -> P {
    let Jacobians { main, off_axis } = Jacobians::<P>::of(batches, coordinates, extras);
    let Some(OffAxisJacobians { across, angle }) = off_axis else { return main.inverse_mass(batches) };
    let all_lanes = P::splat(1.0).gt(P::zero());
    let is_angle_locked = JointExtras::parameters::<P>(extras).slider().max_motor_torque.lt(P::zero());
    let (angle, _) = angle.eliminate(&across, batches, all_lanes);
    let (reduced, _) = main.eliminate(&across, batches, all_lanes);
    let (reduced, _) = reduced.eliminate(&angle, batches, is_angle_locked);
    remaining_inverse_mass(&reduced, &main, batches)
}

/// The inverse mass of a row after elimination, kept above the rounding error of the subtraction.
#[inline(always)]
fn remaining_inverse_mass<P: Pack>(reduced: &Jacobian<P>, original: &Jacobian<P>, batches: &[JointBatch]) -> P {
    reduced.inverse_mass(batches).max(original.inverse_mass(batches) * P::splat(MIN_REMAINING_SHARE))
}

/// Returns `velocities` after `scale` times all the joints' accumulated impulses.
#[inline(always)]
fn apply_impulses<P: Pack>(
    velocities: [Spatial<P>; 2],
    jacobians: &Jacobians<P>,
    batches: &[JointBatch],
    coordinates: &[MainCoordinate],
    scale: P,
) -> [Spatial<P>; 2] {
    let main_impulse = MainCoordinate::impulse::<P>(coordinates);
    let velocities = add_scaled(velocities, jacobians.main.response(batches), main_impulse * scale);
    let Some(OffAxisJacobians { across, angle }) = &jacobians.off_axis else { return velocities };
    let Vector { x: across_impulse, y: angular_impulse } = Vector::<P>::read(batches, |batch| &batch.off_axis_impulse);
    let velocities = add_scaled(velocities, across.response(batches), across_impulse * scale);
    add_scaled(velocities, angle.response(batches), angular_impulse * scale)
}

/// The whole impulse on body B at its anchor, and the angular impulse on B.
#[inline(always)]
pub(super) fn reaction<P: Pack>(
    batches: &[JointBatch],
    coordinates: &[MainCoordinate],
    extras: &[JointExtras],
) -> Spatial<P> {
    let jacobians = Jacobians::<P>::of(batches, coordinates, extras);
    let main_impulse = MainCoordinate::impulse::<P>(coordinates);
    let linear = jacobians.main.sides[1].linear * main_impulse;
    match jacobians.off_axis {
        Some(OffAxisJacobians { across, .. }) => {
            let Vector { x: across_impulse, y: angular_impulse } =
                Vector::<P>::read(batches, |batch| &batch.off_axis_impulse);
            Spatial { linear: linear + across.sides[1].linear * across_impulse, angular: angular_impulse }
        }
        None if main_impulse_is_angular(batches[0].kernel()) => Spatial { linear, angular: main_impulse },
        None => Spatial { linear, angular: P::zero() },
    }
}
