//! Steps, their hooks and their times.

use std::ffi::c_void;
use std::time::Duration;

use sweep2d::{ContactEdit, Hooks, ShapeTag, Stats, World};

use crate::boundary::{Failure, Output, Result, definition, edit, init, read_or_default, sw2_status};
use crate::values::{sw2_position, sw2_shape_tag, sw2_vec2};
use crate::world::{Instance, sw2_world};

/// A contact as a hook sees it. Changes to the last four fields take effect, unless they are out of range.
#[repr(C)]
pub struct sw2_contact_edit {
    /// The shape that comes first in key order.
    pub a: sw2_shape_tag,
    pub b: sw2_shape_tag,
    /// Where they are nearest.
    pub point: sw2_position,
    /// The unit direction from a to b.
    pub normal: sw2_vec2,
    /// The gap between them, negative when they overlap.
    pub distance: f32,
    /// Whether it is solved.
    pub enabled: bool,
    pub friction: f32,
    pub restitution: f32,
    pub surface_speed: f32,
}

/// Decisions that a game makes during a step, about pairs in which a shape has `hooks`. They are called on the thread that
/// steps, in key order, and cannot use the world. Either may be null.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct sw2_hooks {
    pub struct_size: u32,
    /// Whether two shapes collide in this step.
    pub filter:
        Option<unsafe extern "C" fn(a: *const sw2_shape_tag, b: *const sw2_shape_tag, context: *mut c_void) -> bool>,
    /// Changes a contact for this step, before it is solved.
    pub edit: Option<unsafe extern "C" fn(contact: *mut sw2_contact_edit, context: *mut c_void)>,
    pub context: *mut c_void,
}
definition!(sw2_hooks);

// SAFETY: The engine calls hooks only on the thread that steps.
unsafe impl Send for sw2_hooks {}

impl Hooks for sw2_hooks {
    fn filter(&mut self, a: ShapeTag, b: ShapeTag) -> bool {
        // SAFETY: The caller gave this callback with this context.
        self.filter.is_none_or(|filter| unsafe { filter(&a.into(), &b.into(), self.context) })
    }

    fn edit(&mut self, contact: &mut ContactEdit) {
        let Some(edit) = self.edit else { return };
        let ContactEdit { a, b, point, normal, distance, enabled, friction, restitution, surface_speed, .. } = *contact;
        let (a, b, point, normal) = (a.into(), b.into(), point.into(), normal.into());
        let mut seen =
            sw2_contact_edit { a, b, point, normal, distance, enabled, friction, restitution, surface_speed };
        // SAFETY: The caller gave this callback with this context.
        unsafe { edit(&mut seen, self.context) };
        (contact.enabled, contact.friction) = (seen.enabled, seen.friction);
        (contact.restitution, contact.surface_speed) = (seen.restitution, seen.surface_speed);
    }
}

impl Instance {
    /// Plays the scene's actions that are due, takes a step, and adds its events to the lists.
    pub fn take_step(&mut self, hooks: &mut dyn Hooks) -> Result {
        self.script.act(&mut self.world)?;
        self.world.step_with(hooks);
        self.events.append(&self.world);
        Ok(())
    }
}

pub fn duration(seconds: f64) -> Result<Duration> {
    Duration::try_from_secs_f64(seconds)
        .map_err(|_| Failure::bad_value(format_args!("seconds must be finite and at least 0, and is {seconds}")))
}

/// Sets no hooks, as `sw2_hooks_default` does. `size` is `sizeof *hooks`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_hooks_init(hooks: *mut sw2_hooks, size: usize) -> sw2_status {
    init(hooks, size)
}

/// Moves the world on by its `dt`. A large step is shared among threads, with the same result on any number of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_step(world: *mut sw2_world) -> sw2_status {
    sw2_step_with(world, 1, std::ptr::null())
}

/// Takes some steps, with hooks unless those are null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_step_with(world: *mut sw2_world, steps: u32, hooks: *const sw2_hooks) -> sw2_status {
    edit(world, |world| {
        let mut hooks = read_or_default(hooks)?;
        world.events.clear();
        (0..steps).try_for_each(|_| world.take_step(&mut hooks))
    })
}

/// Moves the world on by any length of time, with hooks unless those are null. This gives up repeatability, since the
/// result depends on the lengths. An `sw2_clock` keeps it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_step_by(world: *mut sw2_world, seconds: f64, hooks: *const sw2_hooks) -> sw2_status {
    edit(world, |Instance { world, script, events, .. }| {
        let (length, mut hooks) = (duration(seconds)?, read_or_default(hooks)?);
        if length.is_zero() {
            events.clear();
            return Ok(());
        }
        if script.is_due(world) {
            // An empty world refuses a bad length before any action has run.
            World::with_settings(world.settings())?.step_by(length)?;
        }
        script.act(world)?;
        world.step_by_with(length, &mut hooks)?;
        events.clear();
        events.append(world);
        Ok(())
    })
}

/// The seconds that each stage of the last step took, and how much it had to do.
#[repr(C)]
#[derive(Default)]
pub struct sw2_stats {
    /// Settling the edits made since the step before.
    pub edits: f64,
    /// Finding pairs of shapes whose boxes overlap.
    pub broadphase: f64,
    /// Finding contact points.
    pub narrowphase: f64,
    /// Keeping the contact graph and its islands.
    pub graph: f64,
    /// Solving contacts and joints.
    pub solver: f64,
    /// Stopping fast bodies.
    pub continuous: f64,
    /// Moving bodies, sensors and sleep.
    pub finish: f64,
    pub awake_bodies: usize,
    /// Pairs of shapes whose boxes overlap, with an awake body.
    pub pairs: usize,
    /// Pairs that are within the contact margin.
    pub contacts: usize,
    /// Joints that were solved.
    pub joints: usize,
    /// Awake islands.
    pub islands: usize,
    /// Awake bodies that the exact solver had.
    pub exact_bodies: usize,
    /// Contacts and joints that the exact solver had.
    pub exact_constraints: usize,
    /// Threads that were offered a share of the step.
    pub threads: usize,
}

impl From<&Stats> for sw2_stats {
    fn from(stats: &Stats) -> Self {
        let Stats { awake_bodies, pairs, contacts, joints, islands, exact_bodies, exact_constraints, threads, .. } =
            *stats;
        Self {
            edits: stats.edits.as_secs_f64(),
            broadphase: stats.broadphase.as_secs_f64(),
            narrowphase: stats.narrowphase.as_secs_f64(),
            graph: stats.graph.as_secs_f64(),
            solver: stats.solver.as_secs_f64(),
            continuous: stats.continuous.as_secs_f64(),
            finish: stats.finish.as_secs_f64(),
            awake_bodies,
            pairs,
            contacts,
            joints,
            islands,
            exact_bodies,
            exact_constraints,
            threads,
        }
    }
}

/// The last step's figures. They belong to the world, and last until this is called again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_get_stats(world: *mut sw2_world, out: *mut *const sw2_stats) -> sw2_status {
    edit(world, |world| {
        let out = Output::required(out)?;
        world.stats = world.world.stats().into();
        out.set(|| &world.stats);
        Ok(())
    })
}
