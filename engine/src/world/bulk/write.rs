//! Editing many bodies or joints, all or none, in one world or in each of a batch's.

use super::batch::Batch;
use super::length::check_length;
use super::selection::Selection;
use crate::definition::limits::MAX_MAGNITUDE;
use crate::definition::{BodyId, JointId, Motor, Result};
use crate::math::{Pose, Position, Vec2, inverse};
use crate::state::{BodyEdit, BodyMotion, Edit, State};
use crate::world::core::World;

/// What the bulk writes need of a world or of several.
trait Worlds {
    /// Calls `check` with each world and its row of the values, which has `width` of them. Only if all pass does it
    /// call `apply` likewise.
    fn write<T: Sync>(
        &mut self,
        each: &'static str,
        width: usize,
        values: &[T],
        check: impl Fn(&World, &[T]) -> Result<()> + Sync,
        apply: impl Fn(&mut World, &[T]) -> Result<()> + Sync,
    ) -> Result<()>;

    fn edit_bodies<T: Copy + Sync>(
        &mut self,
        bodies: &[BodyId],
        values: &[T],
        edit: impl Fn(BodyMotion, T) -> BodyEdit + Sync + Copy,
    ) -> Result<()> {
        let check = |world: &World, row: &[T]| check_body_edits(world, bodies, row, edit);
        self.write("body", bodies.len(), values, check, |world, row| apply_body_edits(world, bodies, row, edit))
    }

    fn edit_joints<T: Copy + Sync>(
        &mut self,
        joints: &[JointId],
        values: &[T],
        check: impl Fn(&State, u32, T) -> Result<()> + Sync,
        apply: impl Fn(&mut World, JointId, T) -> Result<()> + Sync,
    ) -> Result<()> {
        let check = |world: &World, row: &[T]| {
            let state = world.state();
            joints.iter().zip(row).try_for_each(|(&id, &value)| check(state, state.registry.joint_slot(id)?, value))
        };
        self.write("joint", joints.len(), values, check, |world, row| {
            joints.iter().zip(row).try_for_each(|(&id, &value)| apply(world, id, value))
        })
    }
}

impl Worlds for World {
    fn write<T: Sync>(
        &mut self,
        each: &'static str,
        width: usize,
        values: &[T],
        check: impl Fn(&World, &[T]) -> Result<()> + Sync,
        apply: impl Fn(&mut World, &[T]) -> Result<()> + Sync,
    ) -> Result<()> {
        check_length(each, width, values.len())?;
        check(self, values)?;
        apply(self, values)
    }
}

impl Worlds for Selection<'_> {
    fn write<T: Sync>(
        &mut self,
        _: &'static str,
        width: usize,
        values: &[T],
        check: impl Fn(&World, &[T]) -> Result<()> + Sync,
        apply: impl Fn(&mut World, &[T]) -> Result<()> + Sync,
    ) -> Result<()> {
        check_length("body or joint of each world", self.len().saturating_mul(width), values.len())?;
        self.edit(values, |_, world, row| check(world, row))?;
        self.edit(values, |_, world, row| apply(world, row))
    }
}

/// The public methods, for a type in which the given expression of `self` implements [`Worlds`].
macro_rules! bulk_writes {
    ($self:ident => $worlds:expr) => {
        bulk_writes! { @bodies $self => $worlds;
            set_poses(poses: Pose) as set_pose => |_, pose| BodyEdit::Pose(pose);
            set_positions(positions: impl Into<Position> + Copy + Sync) as set_position =>
                |now, position| BodyEdit::Pose(Pose::new(position, now.pose.angle));
            set_angles(angles: f64) as set_angle => |now, angle| BodyEdit::Pose(Pose { angle, ..now.pose });
            set_targets(poses: Pose) as set_target => |_, pose| BodyEdit::Target(pose);
            set_velocities(velocities: impl Into<Vec2> + Copy + Sync) as set_velocity =>
                |now, velocity| BodyEdit::Velocity(velocity.into(), now.spin);
            set_spins(spins: f32) as set_spin => |now, spin| BodyEdit::Velocity(now.velocity, spin);
            apply_forces(forces: impl Into<Vec2> + Copy + Sync) as apply_force =>
                |_, force| BodyEdit::Force(force.into(), 0.0);
            apply_torques(torques: f32) as apply_torque => |_, torque| BodyEdit::Force(Vec2::ZERO, torque);
            apply_impulses(impulses: impl Into<Vec2> + Copy + Sync) as apply_impulse =>
                |_, impulse| BodyEdit::Impulse(impulse.into(), 0.0);
            apply_angular_impulses(impulses: f32) as apply_angular_impulse =>
                |_, impulse| BodyEdit::Impulse(Vec2::ZERO, impulse);
        }

        /// Does [`JointMut::set_motor_speed`](crate::JointMut::set_motor_speed) to each joint.
        ///
        /// # Errors
        /// If the slices do not fit each other, a joint is not in the world, or the single call would refuse a value.
        pub fn set_motor_speeds(&mut $self, joints: &[JointId], speeds: &[f32]) -> Result<()> {
            let check = |state: &State, slot, speed| state.motor_at_speed(slot, speed).map(drop);
            $worlds.edit_joints(joints, speeds, check, |world, id, speed| world.joint_mut(id)?.set_motor_speed(speed))
        }

        /// Gives each joint a motor, as [`JointMut::set_motor`](crate::JointMut::set_motor) does.
        ///
        /// # Errors
        /// If the slices do not fit each other, a joint is not in the world, or the single call would refuse a value.
        pub fn set_motors(&mut $self, joints: &[JointId], motors: &[Motor]) -> Result<()> {
            $worlds.edit_joints(joints, motors, State::check_motor, |world, id, motor| world.joint_mut(id)?.set_motor(Some(motor)))
        }
    };
    (@bodies $self:ident => $worlds:expr; $($name:ident($values:ident: $kind:ty) as $single:ident => $edit:expr;)*) => {$(
        #[doc = concat!("Does [`BodyMut::", stringify!($single), "`](crate::world::body::BodyMut::", stringify!($single), ") to each body.")]
        ///
        /// # Errors
        /// If the slices do not fit each other, a body is not in the world, or the single call would refuse a value.
        pub fn $name(&mut $self, bodies: &[BodyId], $values: &[$kind]) -> Result<()> {
            $worlds.edit_bodies(bodies, $values, $edit)
        }
    )*};
}

/// Bulk writes. Each takes one value for each body or joint, and does what the single calls would do in that order. One
/// may be listed twice. Everything is checked first, so a call that returns an error has changed nothing.
impl World {
    bulk_writes!(self => self);
}

/// The bulk writes of [`World`], with a row of values for each world. A call that returns an error has changed no world.
impl Batch {
    bulk_writes!(self => self.all());
}

/// The bulk writes of [`World`], with a row of values for each world. A call that returns an error has changed no world.
impl Selection<'_> {
    bulk_writes!(self => self);
}

fn check_body_edits<T: Copy>(
    world: &World,
    bodies: &[BodyId],
    values: &[T],
    edit: impl Fn(BodyMotion, T) -> BodyEdit,
) -> Result<()> {
    let state = world.state();
    let mut speed_bound = 0.0;
    for (&body, &value) in bodies.iter().zip(values) {
        let slot = state.registry.body_slot(body)?;
        let edit = edit(state.motion(slot), value);
        if let BodyEdit::Target(_) = edit {
            state.check_takes_targets(slot)?;
        }
        edit.check_numbers()?;
        if let BodyEdit::Impulse(linear, angular) = edit {
            speed_bound += speed_after_impulse(state, slot, linear, angular);
        }
    }
    // Impulses on one body add up, and the speed after each must be in range. Where the bound cannot show that, with
    // room for rounding, a copy of the world tries them first.
    if speed_bound.is_nan() || speed_bound > 0.5 * f64::from(MAX_MAGNITUDE) {
        apply_body_edits(&mut world.clone(), bodies, values, edit)?;
    }
    Ok(())
}

fn apply_body_edits<T: Copy>(
    world: &mut World,
    bodies: &[BodyId],
    values: &[T],
    edit: impl Fn(BodyMotion, T) -> BodyEdit,
) -> Result<()> {
    bodies.iter().zip(values).try_for_each(|(&body, &value)| match edit(world.state().motion(body.0.slot), value) {
        edit @ BodyEdit::Pose(_) => world.apply(Edit::Body(body, edit)),
        edit => world.push_body(body, edit),
    })
}

/// A bound on a body's spin, and on each component of its velocity, after an impulse.
fn speed_after_impulse(state: &State, body: u32, linear: Vec2, angular: f32) -> f64 {
    let (BodyMotion { velocity, spin, .. }, mass) = (state.motion(body), state.mass(body));
    let change = linear * inverse(mass.mass);
    let terms = [velocity.x, velocity.y, spin, change.x, change.y, angular * inverse(mass.inertia)];
    terms.into_iter().map(|term| f64::from(term.abs())).sum()
}
