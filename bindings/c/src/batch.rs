//! Many worlds that step together.

use std::sync::RwLock;

use bytemuck::{Pod, cast_slice};
use sweep2d::{Batch, BodyId, Pose, Position, Vec2};

use crate::boundary::{
    Failure, Result, create, edit, free, inspect, object, read, slice, slice_mut, sw2_status, value, write,
};
use crate::bulk::{Read, body_ids, fill, joint_ids};
use crate::values::{sw2_body, sw2_joint, sw2_pose, sw2_position, sw2_vec2};
use crate::world::sw2_world;

/// Many worlds, which step together on all cores. Each gets the bits that it would get alone, and plays no actions of a
/// scene. An array of values has a row for each world, with an item for each body or joint that is listed.
pub struct sw2_batch(RwLock<Batch>);
object!(sw2_batch(Batch), "batch");

type Write<E> = fn(&mut Batch, &[BodyId], &[E]) -> sweep2d::Result<()>;

fn check_index(batch: &Batch, index: usize) -> Result<usize> {
    let message = || format!("the batch has {} worlds, and none at index {index}", batch.len());
    (index < batch.len()).then_some(index).ok_or_else(|| Failure::bad_value(message()))
}

unsafe fn read_rows<T: Pod, E: Pod + Send + Sync>(
    batch: *const sw2_batch,
    bodies: *const sw2_body,
    count: usize,
    out: *mut T,
    read: Read<E>,
) -> sw2_status {
    inspect(batch, |batch| {
        let (bodies, out) = (body_ids(bodies, count)?, slice_mut(out, count.saturating_mul(batch.len()), "out")?);
        fill(out, |values| batch.read(values, |_, world, row| read(world, &bodies, row)))
    })
}

unsafe fn write_rows<T: Pod, E: Pod>(
    batch: *mut sw2_batch,
    bodies: *const sw2_body,
    count: usize,
    values: *const T,
    write: Write<E>,
) -> sw2_status {
    edit(batch, |batch| {
        let values = slice(values, count.saturating_mul(batch.len()), "values")?;
        Ok(write(batch, &body_ids(bodies, count)?, cast_slice(values))?)
    })
}

/// Makes `count` clones of a world. Its handles name the same things in each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_batch_new(world: *const sw2_world, count: usize, out: *mut *mut sw2_batch) -> sw2_status {
    create(out, || Ok(Batch::new(&read(world)?.world, count)?))
}

/// Frees a batch and its worlds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_batch_free(batch: *mut sw2_batch) -> sw2_status {
    free(batch)
}

/// How many worlds it has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_batch_world_count(batch: *const sw2_batch) -> usize {
    value(batch, Batch::len)
}

/// Caps the threads that its calls use, as `sw2_set_max_threads` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_batch_set_max_threads(batch: *mut sw2_batch, threads: usize) -> sw2_status {
    edit(batch, |batch| Ok(batch.set_max_threads(threads)?))
}

/// Takes some steps in every world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_batch_step(batch: *mut sw2_batch, steps: u32) -> sw2_status {
    edit(batch, |batch| {
        batch.step(steps);
        Ok(())
    })
}

/// Makes the worlds whose flags are set equal to `world`. `mask` has a flag for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_batch_reset(
    batch: *mut sw2_batch,
    world: *const sw2_world,
    mask: *const bool,
) -> sw2_status {
    edit(batch, |batch| Ok(batch.reset(&read(world)?.world, slice(mask, batch.len(), "mask")?)?))
}

/// Makes `world` equal to one of the batch, to query it or to read the events of its last step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_batch_get_world(
    batch: *const sw2_batch,
    index: usize,
    world: *mut sw2_world,
) -> sw2_status {
    inspect(batch, |batch| {
        write(world)?.follow(&batch.worlds()[check_index(batch, index)?]);
        Ok(())
    })
}

/// Makes one world of the batch equal to `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_batch_set_world(
    batch: *mut sw2_batch,
    index: usize,
    world: *const sw2_world,
) -> sw2_status {
    edit(batch, |batch| {
        let index = check_index(batch, index)?;
        batch.worlds_mut()[index].restore(&read(world)?.checkpoint());
        Ok(())
    })
}

/// Reads each world's hash.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_batch_read_hashes(batch: *const sw2_batch, out: *mut u64) -> sw2_status {
    inspect(batch, |batch| {
        fill(slice_mut(out, batch.len(), "out")?, |hashes| {
            batch.read(hashes, |_, world, row| {
                row.fill(world.hash());
                Ok(())
            })
        })
    })
}

/// Does `sw2_read_poses` in every world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_batch_read_poses(
    batch: *const sw2_batch,
    bodies: *const sw2_body,
    count: usize,
    out: *mut sw2_pose,
) -> sw2_status {
    read_rows::<_, Pose>(batch, bodies, count, out, |world, bodies, row| world.read_poses(bodies, row))
}

/// Does `sw2_read_positions` in every world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_batch_read_positions(
    batch: *const sw2_batch,
    bodies: *const sw2_body,
    count: usize,
    out: *mut sw2_position,
) -> sw2_status {
    read_rows::<_, Position>(batch, bodies, count, out, |world, bodies, row| world.read_positions(bodies, row))
}

/// Does `sw2_read_angles` in every world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_batch_read_angles(
    batch: *const sw2_batch,
    bodies: *const sw2_body,
    count: usize,
    out: *mut f64,
) -> sw2_status {
    read_rows::<_, f64>(batch, bodies, count, out, |world, bodies, row| world.read_angles(bodies, row))
}

/// Does `sw2_read_velocities` in every world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_batch_read_velocities(
    batch: *const sw2_batch,
    bodies: *const sw2_body,
    count: usize,
    out: *mut sw2_vec2,
) -> sw2_status {
    read_rows::<_, Vec2>(batch, bodies, count, out, |world, bodies, row| world.read_velocities(bodies, row))
}

/// Does `sw2_read_spins` in every world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_batch_read_spins(
    batch: *const sw2_batch,
    bodies: *const sw2_body,
    count: usize,
    out: *mut f32,
) -> sw2_status {
    read_rows::<_, f32>(batch, bodies, count, out, |world, bodies, row| world.read_spins(bodies, row))
}

/// Does `sw2_set_poses` in every world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_batch_set_poses(
    batch: *mut sw2_batch,
    bodies: *const sw2_body,
    count: usize,
    values: *const sw2_pose,
) -> sw2_status {
    write_rows::<_, Pose>(batch, bodies, count, values, |batch, bodies, rows| batch.set_poses(bodies, rows))
}

/// Does `sw2_set_positions` in every world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_batch_set_positions(
    batch: *mut sw2_batch,
    bodies: *const sw2_body,
    count: usize,
    values: *const sw2_position,
) -> sw2_status {
    write_rows::<_, Position>(batch, bodies, count, values, |batch, bodies, rows| batch.set_positions(bodies, rows))
}

/// Does `sw2_set_angles` in every world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_batch_set_angles(
    batch: *mut sw2_batch,
    bodies: *const sw2_body,
    count: usize,
    values: *const f64,
) -> sw2_status {
    write_rows::<_, f64>(batch, bodies, count, values, |batch, bodies, rows| batch.set_angles(bodies, rows))
}

/// Does `sw2_set_targets` in every world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_batch_set_targets(
    batch: *mut sw2_batch,
    bodies: *const sw2_body,
    count: usize,
    values: *const sw2_pose,
) -> sw2_status {
    write_rows::<_, Pose>(batch, bodies, count, values, |batch, bodies, rows| batch.set_targets(bodies, rows))
}

/// Does `sw2_set_velocities` in every world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_batch_set_velocities(
    batch: *mut sw2_batch,
    bodies: *const sw2_body,
    count: usize,
    values: *const sw2_vec2,
) -> sw2_status {
    write_rows::<_, Vec2>(batch, bodies, count, values, |batch, bodies, rows| batch.set_velocities(bodies, rows))
}

/// Does `sw2_set_spins` in every world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_batch_set_spins(
    batch: *mut sw2_batch,
    bodies: *const sw2_body,
    count: usize,
    values: *const f32,
) -> sw2_status {
    write_rows::<_, f32>(batch, bodies, count, values, |batch, bodies, rows| batch.set_spins(bodies, rows))
}

/// Does `sw2_apply_forces` in every world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_batch_apply_forces(
    batch: *mut sw2_batch,
    bodies: *const sw2_body,
    count: usize,
    values: *const sw2_vec2,
) -> sw2_status {
    write_rows::<_, Vec2>(batch, bodies, count, values, |batch, bodies, rows| batch.apply_forces(bodies, rows))
}

/// Does `sw2_apply_torques` in every world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_batch_apply_torques(
    batch: *mut sw2_batch,
    bodies: *const sw2_body,
    count: usize,
    values: *const f32,
) -> sw2_status {
    write_rows::<_, f32>(batch, bodies, count, values, |batch, bodies, rows| batch.apply_torques(bodies, rows))
}

/// Does `sw2_apply_impulses` in every world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_batch_apply_impulses(
    batch: *mut sw2_batch,
    bodies: *const sw2_body,
    count: usize,
    values: *const sw2_vec2,
) -> sw2_status {
    write_rows::<_, Vec2>(batch, bodies, count, values, |batch, bodies, rows| batch.apply_impulses(bodies, rows))
}

/// Does `sw2_apply_angular_impulses` in every world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_batch_apply_angular_impulses(
    batch: *mut sw2_batch,
    bodies: *const sw2_body,
    count: usize,
    values: *const f32,
) -> sw2_status {
    write_rows::<_, f32>(batch, bodies, count, values, |batch, bodies, rows| batch.apply_angular_impulses(bodies, rows))
}

/// Does `sw2_set_motor_speeds` in every world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_batch_set_motor_speeds(
    batch: *mut sw2_batch,
    joints: *const sw2_joint,
    count: usize,
    values: *const f32,
) -> sw2_status {
    edit(batch, |batch| {
        let values = slice(values, count.saturating_mul(batch.len()), "values")?;
        Ok(batch.set_motor_speeds(&joint_ids(joints, count)?, values)?)
    })
}
