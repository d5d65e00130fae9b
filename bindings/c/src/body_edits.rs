//! Editing a body.

use std::mem::MaybeUninit;

use sweep2d::BodyMut;

use crate::boundary::{Mirror, Result, edit, optional, sw2_status};
use crate::definitions::{sw2_body_kind, sw2_solver};
use crate::values::{sw2_body, sw2_pose, sw2_position, sw2_vec2};
use crate::world::sw2_world;

unsafe fn change(world: *mut sw2_world, body: sw2_body, change: impl FnOnce(&mut BodyMut) -> Result) -> sw2_status {
    edit(world, |world| change(&mut world.body_mut(body.to_engine()?)?))
}

/// Teleports it. It keeps its velocity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_set_pose(world: *mut sw2_world, body: sw2_body, pose: sw2_pose) -> sw2_status {
    change(world, body, |body| Ok(body.set_pose(pose.into())?))
}

/// Teleports its origin.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_set_position(
    world: *mut sw2_world,
    body: sw2_body,
    position: sw2_position,
) -> sw2_status {
    change(world, body, |body| Ok(body.set_position(position)?))
}

/// Turns it about its origin at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_set_angle(world: *mut sw2_world, body: sw2_body, angle: f64) -> sw2_status {
    change(world, body, |body| Ok(body.set_angle(angle)?))
}

/// Sends a kinematic body to a pose within the next step, pushing what is in its way. It then stops.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_set_target(world: *mut sw2_world, body: sw2_body, pose: sw2_pose) -> sw2_status {
    change(world, body, |body| Ok(body.set_target(pose.into())?))
}

/// Sets the velocity of its centre of mass.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_set_velocity(
    world: *mut sw2_world,
    body: sw2_body,
    velocity: sw2_vec2,
) -> sw2_status {
    change(world, body, |body| Ok(body.set_velocity(velocity)?))
}

/// Sets its angular velocity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_set_spin(world: *mut sw2_world, body: sw2_body, spin: f32) -> sw2_status {
    change(world, body, |body| Ok(body.set_spin(spin)?))
}

/// Applies a force at its centre of mass throughout the next step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_apply_force(world: *mut sw2_world, body: sw2_body, force: sw2_vec2) -> sw2_status {
    change(world, body, |body| Ok(body.apply_force(force)?))
}

/// Applies a force at a place in the world throughout the next step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_apply_force_at(
    world: *mut sw2_world,
    body: sw2_body,
    force: sw2_vec2,
    point: sw2_position,
) -> sw2_status {
    change(world, body, |body| Ok(body.apply_force_at(force, point)?))
}

/// Applies a torque throughout the next step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_apply_torque(world: *mut sw2_world, body: sw2_body, torque: f32) -> sw2_status {
    change(world, body, |body| Ok(body.apply_torque(torque)?))
}

/// Applies an impulse at its centre of mass, which changes its velocity at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_apply_impulse(
    world: *mut sw2_world,
    body: sw2_body,
    impulse: sw2_vec2,
) -> sw2_status {
    change(world, body, |body| Ok(body.apply_impulse(impulse)?))
}

/// Applies an impulse at a place in the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_apply_impulse_at(
    world: *mut sw2_world,
    body: sw2_body,
    impulse: sw2_vec2,
    point: sw2_position,
) -> sw2_status {
    change(world, body, |body| Ok(body.apply_impulse_at(impulse, point)?))
}

/// Changes its angular momentum at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_apply_angular_impulse(
    world: *mut sw2_world,
    body: sw2_body,
    impulse: f32,
) -> sw2_status {
    change(world, body, |body| Ok(body.apply_angular_impulse(impulse)?))
}

/// Wakes its island. Other edits wake what they affect by themselves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_wake(world: *mut sw2_world, body: sw2_body) -> sw2_status {
    change(world, body, |body| Ok(body.wake()?))
}

/// Lets it fall through the one-way platforms that it stands on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_drop_through(world: *mut sw2_world, body: sw2_body) -> sw2_status {
    change(world, body, |body| Ok(body.drop_through()?))
}

/// Changes what moves it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_set_kind(
    world: *mut sw2_world,
    body: sw2_body,
    kind: MaybeUninit<sw2_body_kind>,
) -> sw2_status {
    change(world, body, |body| Ok(body.set_kind(kind.to_engine()?)?))
}

/// Changes the `user_data` of its definition.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_set_user_data(world: *mut sw2_world, body: sw2_body, user_data: u64) -> sw2_status {
    change(world, body, |body| Ok(body.set_user_data(user_data)?))
}

/// Changes the `linear_damping` of its definition.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_set_linear_damping(
    world: *mut sw2_world,
    body: sw2_body,
    linear_damping: f32,
) -> sw2_status {
    change(world, body, |body| Ok(body.set_linear_damping(linear_damping)?))
}

/// Changes the `angular_damping` of its definition.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_set_angular_damping(
    world: *mut sw2_world,
    body: sw2_body,
    angular_damping: f32,
) -> sw2_status {
    change(world, body, |body| Ok(body.set_angular_damping(angular_damping)?))
}

/// Changes the `gravity_scale` of its definition.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_set_gravity_scale(
    world: *mut sw2_world,
    body: sw2_body,
    gravity_scale: f32,
) -> sw2_status {
    change(world, body, |body| Ok(body.set_gravity_scale(gravity_scale)?))
}

/// Changes the `lock_rotation` of its definition.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_set_lock_rotation(
    world: *mut sw2_world,
    body: sw2_body,
    lock_rotation: bool,
) -> sw2_status {
    change(world, body, |body| Ok(body.set_lock_rotation(lock_rotation)?))
}

/// Changes the `lock_x` of its definition.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_set_lock_x(world: *mut sw2_world, body: sw2_body, lock_x: bool) -> sw2_status {
    change(world, body, |body| Ok(body.set_lock_x(lock_x)?))
}

/// Changes the `lock_y` of its definition.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_set_lock_y(world: *mut sw2_world, body: sw2_body, lock_y: bool) -> sw2_status {
    change(world, body, |body| Ok(body.set_lock_y(lock_y)?))
}

/// Changes the `bullet` of its definition.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_set_bullet(world: *mut sw2_world, body: sw2_body, bullet: bool) -> sw2_status {
    change(world, body, |body| Ok(body.set_bullet(bullet)?))
}

/// Changes the `can_sleep` of its definition.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_set_can_sleep(world: *mut sw2_world, body: sw2_body, can_sleep: bool) -> sw2_status {
    change(world, body, |body| Ok(body.set_can_sleep(can_sleep)?))
}

/// Changes the `enabled` of its definition.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_set_enabled(world: *mut sw2_world, body: sw2_body, enabled: bool) -> sw2_status {
    change(world, body, |body| Ok(body.set_enabled(enabled)?))
}

/// Changes the `frozen` of its definition.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_set_frozen(world: *mut sw2_world, body: sw2_body, frozen: bool) -> sw2_status {
    change(world, body, |body| Ok(body.set_frozen(frozen)?))
}

/// Gives it gravity of its own, or with null the world's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_set_gravity(
    world: *mut sw2_world,
    body: sw2_body,
    gravity: *const sw2_vec2,
) -> sw2_status {
    change(world, body, |body| Ok(body.set_gravity(optional(gravity, "gravity")?)?))
}

/// Gives it a mass, or with null that of its shapes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_set_mass(world: *mut sw2_world, body: sw2_body, mass: *const f32) -> sw2_status {
    change(world, body, |body| Ok(body.set_mass(optional(mass, "mass")?)?))
}

/// Gives it an inertia, or with null that of its shapes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_set_inertia(
    world: *mut sw2_world,
    body: sw2_body,
    inertia: *const f32,
) -> sw2_status {
    change(world, body, |body| Ok(body.set_inertia(optional(inertia, "inertia")?)?))
}

/// Gives it a centre of mass in its own frame, or with null that of its shapes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_set_center_of_mass(
    world: *mut sw2_world,
    body: sw2_body,
    center_of_mass: *const sw2_vec2,
) -> sw2_status {
    change(world, body, |body| Ok(body.set_center_of_mass(optional(center_of_mass, "center_of_mass")?)?))
}

/// Gives it a solver of its own, or with null the world's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_set_solver(
    world: *mut sw2_world,
    body: sw2_body,
    solver: *const MaybeUninit<sw2_solver>,
) -> sw2_status {
    change(world, body, |body| Ok(body.set_solver(optional(solver, "solver")?)?))
}
