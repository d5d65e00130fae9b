//! The definition of a body.

use std::mem::MaybeUninit;

use sweep2d::{Body, BodyKind};

use super::settings::sw2_solver;
use crate::boundary::{definition, enumeration, fields, init, sw2_status};
use crate::values::{sw2_position, sw2_vec2};

/// What moves a body.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum sw2_body_kind {
    /// Nothing: it stays where it is put.
    SW2_STATIC = 0,
    /// Its own velocity alone. It pushes dynamic bodies and is not pushed back.
    SW2_KINEMATIC = 1,
    /// Gravity, forces, contacts and joints.
    SW2_DYNAMIC = 2,
}
enumeration!(sw2_body_kind: BodyKind { SW2_STATIC = Static, SW2_KINEMATIC = Kinematic, SW2_DYNAMIC = Dynamic });

/// A body, for `sw2_add_body`. By default it is dynamic, and at rest at the origin.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct sw2_body_def {
    pub struct_size: u32,
    pub kind: MaybeUninit<sw2_body_kind>,
    pub has_key: bool,
    /// Its identity, below 2^63, which decides order wherever order matters. Without one it gets an automatic key.
    pub key: u64,
    /// Any number or pointer of yours. It is stored in snapshots.
    pub user_data: u64,
    /// Where its origin is.
    pub position: sw2_position,
    pub angle: f64,
    /// The velocity of its centre of mass.
    pub velocity: sw2_vec2,
    /// Its angular velocity.
    pub spin: f32,
    /// The rate at which its velocity decays, per second.
    pub linear_damping: f32,
    /// The rate at which its spin decays, per second.
    pub angular_damping: f32,
    pub has_gravity: bool,
    /// Its own gravity, instead of the world's.
    pub gravity: sw2_vec2,
    /// What gravity is multiplied by, whatever its source.
    pub gravity_scale: f32,
    pub lock_rotation: bool,
    /// Whether its centre of mass keeps its x in the world.
    pub lock_x: bool,
    pub lock_y: bool,
    /// Whether continuous collision stops it at every moving body, and not only at those that it would sink far into.
    pub bullet: bool,
    pub can_sleep: bool,
    /// Whether it starts asleep.
    pub asleep: bool,
    /// A disabled body keeps its state, and is seen by no contact, joint, sensor or query.
    pub enabled: bool,
    /// Whether it stands still and solid, keeping its velocity for later.
    pub frozen: bool,
    pub has_mass: bool,
    /// Its mass, instead of that of its shapes.
    pub mass: f32,
    pub has_inertia: bool,
    /// Its inertia about its centre of mass, instead of that of its shapes.
    pub inertia: f32,
    pub has_center_of_mass: bool,
    /// Its centre of mass in its own frame, instead of that of its shapes.
    pub center_of_mass: sw2_vec2,
    pub has_solver: bool,
    /// Its solver, instead of the world's. It holds for all the bodies that joints connect it to.
    pub solver: MaybeUninit<sw2_solver>,
}
definition!(sw2_body_def, |def| def.copy_from(&Body::dynamic()));
fields!(sw2_body_def: Body {
    kind, user_data, position, angle, velocity, spin, linear_damping, angular_damping, gravity_scale, lock_rotation,
    lock_x, lock_y, bullet, can_sleep, asleep, enabled, frozen;
    key if has_key, gravity if has_gravity, mass if has_mass, inertia if has_inertia,
    center_of_mass if has_center_of_mass, solver if has_solver
});

/// Sets the defaults, as `sw2_body_def_default` does. `size` is `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_def_init(def: *mut sw2_body_def, size: usize) -> sw2_status {
    init(def, size)
}
