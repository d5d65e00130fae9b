//! Reading and editing many bodies or joints in one call.

use std::mem::MaybeUninit;

use bytemuck::{Pod, cast_slice};
use sweep2d::{BodyId, BodyState, JointId, Pose, Position, Vec2, World};

use crate::boundary::{List, Result, all_to_engine, edit, inspect, slice, slice_mut, sw2_status};
use crate::definitions::sw2_motor;
use crate::joint::sw2_joint_state;
use crate::values::{sw2_body, sw2_body_tag, sw2_joint, sw2_pose, sw2_position, sw2_vec2};
use crate::world::sw2_world;

/// Where a body is and how it moves.
#[repr(C)]
pub struct sw2_body_state {
    pub tag: sw2_body_tag,
    pub pose: sw2_pose,
    /// The velocity of its centre of mass.
    pub velocity: sw2_vec2,
    pub spin: f32,
}

impl From<BodyState> for sw2_body_state {
    fn from(BodyState { tag, pose, velocity, spin, .. }: BodyState) -> Self {
        Self { tag: tag.into(), pose: pose.into(), velocity: velocity.into(), spin }
    }
}

pub unsafe fn body_ids(bodies: *const sw2_body, count: usize) -> Result<Vec<BodyId>> {
    all_to_engine(slice(bodies, count, "bodies")?)
}

pub unsafe fn joint_ids(joints: *const sw2_joint, count: usize) -> Result<Vec<JointId>> {
    all_to_engine(slice(joints, count, "joints")?)
}

/// Fills a caller's array from one of the engine's bulk reads, or leaves it alone if that fails.
pub fn fill<T: Pod, E: Pod>(out: &mut [MaybeUninit<T>], read: impl FnOnce(&mut [E]) -> sweep2d::Result<()>) -> Result {
    let mut values = vec![E::zeroed(); out.len()];
    read(&mut values)?;
    out.write_copy_of_slice(cast_slice(&values));
    Ok(())
}

pub(crate) type Read<E> = fn(&World, &[BodyId], &mut [E]) -> sweep2d::Result<()>;
type Write<E> = fn(&mut World, &[BodyId], &[E]) -> sweep2d::Result<()>;

unsafe fn read<T: Pod, E: Pod>(
    world: *const sw2_world,
    bodies: *const sw2_body,
    count: usize,
    out: *mut T,
    read: Read<E>,
) -> sw2_status {
    inspect(world, |world| {
        let bodies = body_ids(bodies, count)?;
        fill(slice_mut(out, count, "out")?, |values| read(world, &bodies, values))
    })
}

unsafe fn write<T: Pod, E: Pod>(
    world: *mut sw2_world,
    bodies: *const sw2_body,
    count: usize,
    values: *const T,
    write: Write<E>,
) -> sw2_status {
    edit(world, |world| Ok(write(world, &body_ids(bodies, count)?, cast_slice(slice(values, count, "values")?))?))
}

/// Lists the state of every body, in an order that can differ between worlds that agree.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_get_states(
    world: *const sw2_world,
    out: *mut sw2_body_state,
    capacity: usize,
    count: *mut usize,
) -> sw2_status {
    inspect(world, |world| {
        List::new(out, capacity, count)?.fill(world.poses());
        Ok(())
    })
}

/// Does as `sw2_get_states` for the bodies that are awake or fell asleep in the last step: all that a step can have
/// moved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_get_moved(
    world: *const sw2_world,
    out: *mut sw2_body_state,
    capacity: usize,
    count: *mut usize,
) -> sw2_status {
    inspect(world, |world| {
        List::new(out, capacity, count)?.fill(world.moved());
        Ok(())
    })
}

/// Reads each body's pose into an array of `count`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_read_poses(
    world: *const sw2_world,
    bodies: *const sw2_body,
    count: usize,
    out: *mut sw2_pose,
) -> sw2_status {
    read::<_, Pose>(world, bodies, count, out, |world, bodies, out| world.read_poses(bodies, out))
}

/// Reads each body's position into an array of `count`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_read_positions(
    world: *const sw2_world,
    bodies: *const sw2_body,
    count: usize,
    out: *mut sw2_position,
) -> sw2_status {
    read::<_, Position>(world, bodies, count, out, |world, bodies, out| world.read_positions(bodies, out))
}

/// Reads each body's angle into an array of `count`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_read_angles(
    world: *const sw2_world,
    bodies: *const sw2_body,
    count: usize,
    out: *mut f64,
) -> sw2_status {
    read::<_, f64>(world, bodies, count, out, |world, bodies, out| world.read_angles(bodies, out))
}

/// Reads each body's velocity into an array of `count`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_read_velocities(
    world: *const sw2_world,
    bodies: *const sw2_body,
    count: usize,
    out: *mut sw2_vec2,
) -> sw2_status {
    read::<_, Vec2>(world, bodies, count, out, |world, bodies, out| world.read_velocities(bodies, out))
}

/// Reads each body's spin into an array of `count`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_read_spins(
    world: *const sw2_world,
    bodies: *const sw2_body,
    count: usize,
    out: *mut f32,
) -> sw2_status {
    read::<_, f32>(world, bodies, count, out, |world, bodies, out| world.read_spins(bodies, out))
}

/// Reads each joint's state into an array of `count`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_read_joint_states(
    world: *const sw2_world,
    joints: *const sw2_joint,
    count: usize,
    out: *mut sw2_joint_state,
) -> sw2_status {
    inspect(world, |world| {
        let joints: sweep2d::Result<Vec<_>> = joint_ids(joints, count)?.into_iter().map(|id| world.joint(id)).collect();
        for (place, joint) in slice_mut(out, count, "out")?.iter_mut().zip(joints?) {
            place.write(joint.into());
        }
        Ok(())
    })
}

/// Does `sw2_body_set_pose` to each body, with one of `count` values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_set_poses(
    world: *mut sw2_world,
    bodies: *const sw2_body,
    count: usize,
    values: *const sw2_pose,
) -> sw2_status {
    write::<_, Pose>(world, bodies, count, values, |world, bodies, values| world.set_poses(bodies, values))
}

/// Does `sw2_body_set_position` to each body, with one of `count` values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_set_positions(
    world: *mut sw2_world,
    bodies: *const sw2_body,
    count: usize,
    values: *const sw2_position,
) -> sw2_status {
    write::<_, Position>(world, bodies, count, values, |world, bodies, values| world.set_positions(bodies, values))
}

/// Does `sw2_body_set_angle` to each body, with one of `count` values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_set_angles(
    world: *mut sw2_world,
    bodies: *const sw2_body,
    count: usize,
    values: *const f64,
) -> sw2_status {
    write::<_, f64>(world, bodies, count, values, |world, bodies, values| world.set_angles(bodies, values))
}

/// Does `sw2_body_set_target` to each body, with one of `count` values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_set_targets(
    world: *mut sw2_world,
    bodies: *const sw2_body,
    count: usize,
    values: *const sw2_pose,
) -> sw2_status {
    write::<_, Pose>(world, bodies, count, values, |world, bodies, values| world.set_targets(bodies, values))
}

/// Does `sw2_body_set_velocity` to each body, with one of `count` values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_set_velocities(
    world: *mut sw2_world,
    bodies: *const sw2_body,
    count: usize,
    values: *const sw2_vec2,
) -> sw2_status {
    write::<_, Vec2>(world, bodies, count, values, |world, bodies, values| world.set_velocities(bodies, values))
}

/// Does `sw2_body_set_spin` to each body, with one of `count` values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_set_spins(
    world: *mut sw2_world,
    bodies: *const sw2_body,
    count: usize,
    values: *const f32,
) -> sw2_status {
    write::<_, f32>(world, bodies, count, values, |world, bodies, values| world.set_spins(bodies, values))
}

/// Does `sw2_body_apply_force` to each body, with one of `count` values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_apply_forces(
    world: *mut sw2_world,
    bodies: *const sw2_body,
    count: usize,
    values: *const sw2_vec2,
) -> sw2_status {
    write::<_, Vec2>(world, bodies, count, values, |world, bodies, values| world.apply_forces(bodies, values))
}

/// Does `sw2_body_apply_torque` to each body, with one of `count` values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_apply_torques(
    world: *mut sw2_world,
    bodies: *const sw2_body,
    count: usize,
    values: *const f32,
) -> sw2_status {
    write::<_, f32>(world, bodies, count, values, |world, bodies, values| world.apply_torques(bodies, values))
}

/// Does `sw2_body_apply_impulse` to each body, with one of `count` values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_apply_impulses(
    world: *mut sw2_world,
    bodies: *const sw2_body,
    count: usize,
    values: *const sw2_vec2,
) -> sw2_status {
    write::<_, Vec2>(world, bodies, count, values, |world, bodies, values| world.apply_impulses(bodies, values))
}

/// Does `sw2_body_apply_angular_impulse` to each body, with one of `count` values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_apply_angular_impulses(
    world: *mut sw2_world,
    bodies: *const sw2_body,
    count: usize,
    values: *const f32,
) -> sw2_status {
    write::<_, f32>(world, bodies, count, values, |world, bodies, values| world.apply_angular_impulses(bodies, values))
}

/// Does `sw2_joint_set_motor_speed` to each joint, with one of `count` values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_set_motor_speeds(
    world: *mut sw2_world,
    joints: *const sw2_joint,
    count: usize,
    values: *const f32,
) -> sw2_status {
    edit(world, |world| Ok(world.set_motor_speeds(&joint_ids(joints, count)?, slice(values, count, "values")?)?))
}

/// Does `sw2_joint_set_motor` to each joint, with one of `count` values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_set_motors(
    world: *mut sw2_world,
    joints: *const sw2_joint,
    count: usize,
    values: *const sw2_motor,
) -> sw2_status {
    edit(world, |world| {
        Ok(world.set_motors(&joint_ids(joints, count)?, &all_to_engine(slice(values, count, "values")?)?)?)
    })
}
