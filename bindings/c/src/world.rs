//! A world: making and freeing it, its settings and its hashes.

use std::ffi::c_char;
use std::ops::{Deref, DerefMut};
use std::sync::RwLock;

use sweep2d::{SIMULATION_VERSION, World};

use crate::boundary::{
    Failure, Object, Output, Result, create, edit, free_unless, get, inspect, object, read, read_definition,
    sw2_status, value, write_definition,
};
use crate::definitions::sw2_settings;
use crate::events::EventLists;
use crate::gameplay::Reports;
use crate::stepping::sw2_stats;
use crate::values::sw2_vec2;

/// Bodies, their shapes and their joints.
pub struct sw2_world(RwLock<Instance>);
object!(sw2_world(Instance), "world");

/// The engine's world, with the memory that results point into.
#[derive(Default)]
pub struct Instance {
    pub world: World,
    pub script: Script,
    pub events: EventLists,
    pub reports: Reports,
    pub stats: sw2_stats,
    /// Whether a clock has unlocked it for a callback, and will use it again.
    pub is_lent: bool,
}

#[cfg(feature = "scenes")]
pub use crate::scenes::Script;

/// Without scene files, a world has no actions to play.
///
/// cbindgen:ignore
#[cfg(not(feature = "scenes"))]
#[derive(Clone, Default)]
pub struct Script;

#[cfg(not(feature = "scenes"))]
impl Script {
    pub fn is_due(&self, _: &World) -> bool {
        false
    }

    pub fn act(&mut self, _: &mut World) -> Result {
        Ok(())
    }
}

impl Instance {
    pub fn new(world: World, script: Script) -> Self {
        Self { world, script, ..Self::default() }
    }

    pub fn check_not_lent(&self) -> Result {
        let busy = || Failure::new(sw2_status::SW2_BUSY, &"the world is in use by a clock");
        (!self.is_lent).then_some(()).ok_or_else(busy)
    }
}

impl Deref for Instance {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

impl DerefMut for Instance {
    fn deref_mut(&mut self) -> &mut World {
        &mut self.world
    }
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn sw2_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Libraries with the same simulation version give the same bits, in any language and on any platform.
#[unsafe(no_mangle)]
pub extern "C" fn sw2_simulation_version() -> u32 {
    SIMULATION_VERSION
}

/// An empty world with the default settings.
#[unsafe(no_mangle)]
pub extern "C" fn sw2_world_new() -> *mut sw2_world {
    sw2_world::into_raw(Instance::default())
}

/// A copy that goes on bit for bit, and in which the same handles hold. It does not record.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_world_clone(world: *const sw2_world, out: *mut *mut sw2_world) -> sw2_status {
    create(out, || read(world).map(|original| Instance::new(original.world.clone(), original.script.clone())))
}

/// Frees a world. As with every `_free`, a null pointer is fine.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_world_free(world: *mut sw2_world) -> sw2_status {
    free_unless(world, Instance::check_not_lent)
}

/// Fills settings that came from `sw2_settings_default`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_get_settings(world: *const sw2_world, settings: *mut sw2_settings) -> sw2_status {
    inspect(world, |world| write_definition(settings, |settings| settings.copy_from(&world.settings())))
}

/// Changes the settings. Any change wakes every body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_set_settings(world: *mut sw2_world, settings: *const sw2_settings) -> sw2_status {
    edit(world, |world| {
        let mut changed = world.settings();
        read_definition(settings)?.copy_to(&mut changed)?;
        Ok(world.set_settings(changed)?)
    })
}

/// Gravity, in units a second squared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_get_gravity(world: *const sw2_world, out: *mut sw2_vec2) -> sw2_status {
    get(world, out, |world| Ok(world.gravity()))
}

/// Changes gravity, which wakes every body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_set_gravity(world: *mut sw2_world, gravity: sw2_vec2) -> sw2_status {
    edit(world, |world| Ok(world.set_gravity(gravity)?))
}

/// How many steps it has taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_step_count(world: *const sw2_world) -> u64 {
    value(world, |world| world.step_count())
}

/// How many bodies it has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_count(world: *const sw2_world) -> usize {
    value(world, |world| world.body_count())
}

/// How many shapes it has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_shape_count(world: *const sw2_world) -> usize {
    value(world, |world| world.shape_count())
}

/// How many joints it has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_joint_count(world: *const sw2_world) -> usize {
    value(world, |world| world.joint_count())
}

/// A hash of every body's key, pose, velocity and sleep, which is the same on every platform.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_hash(world: *const sw2_world) -> u64 {
    value(world, |world| world.hash())
}

/// Keeps the hash after each of the last `steps` steps, from now on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_keep_hashes(world: *mut sw2_world, steps: usize) -> sw2_status {
    edit(world, |world| {
        world.keep_hashes(steps);
        Ok(())
    })
}

/// The hash as it was just after the step count reached `step`. Returns false if that is not kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_hash_at(world: *const sw2_world, step: u64, out: *mut u64) -> bool {
    let mut is_kept = false;
    inspect(world, |world| {
        let out = Output::required(out)?;
        if let Some(hash) = world.hash_at(step) {
            out.set(|| hash);
            is_kept = true;
        }
        Ok(())
    });
    is_kept
}
