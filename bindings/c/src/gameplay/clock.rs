//! The frame clock.

use std::ffi::c_void;
use std::mem::{self, MaybeUninit};
use std::sync::{PoisonError, RwLock, RwLockWriteGuard};

use sweep2d::{Clock, Pose, Smoothing, World};

use crate::boundary::{
    Failure, Mirror, Object, Output, Result, create, definition, edit, enumeration, free, init, inspect, object, read,
    read_definition, read_or_default, slice_mut, sw2_status, write, write_definition,
};
use crate::bulk::{body_ids, fill};
use crate::events::EventLists;
use crate::stepping::duration;
use crate::values::{sw2_body, sw2_pose};
use crate::world::{Instance, sw2_world};

/// How a body is drawn between steps.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum sw2_smoothing {
    /// Between its last two poses. This is one step late, and never overshoots.
    SW2_SMOOTHING_INTERPOLATE = 0,
    /// Ahead of its last pose. This is on time, but overshoots at an impact.
    SW2_SMOOTHING_EXTRAPOLATE = 1,
    /// At its last pose.
    SW2_SMOOTHING_OFF = 2,
}
enumeration!(sw2_smoothing: Smoothing {
    SW2_SMOOTHING_INTERPOLATE = Interpolate,
    SW2_SMOOTHING_EXTRAPOLATE = Extrapolate,
    SW2_SMOOTHING_OFF = Off,
});

/// How a clock runs.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct sw2_clock_options {
    pub struct_size: u32,
    /// The most steps in one frame. The time of further ones is dropped.
    pub max_steps: u32,
    /// Simulated seconds for each real one. Steps keep their length, so slow motion gives the same result.
    pub time_scale: f64,
    pub smoothing: MaybeUninit<sw2_smoothing>,
    pub paused: bool,
}
definition!(sw2_clock_options, |options| options.copy_from(&Clock::new()));

impl sw2_clock_options {
    fn copy_from(&mut self, clock: &Clock) {
        (self.max_steps, self.time_scale) = (clock.max_steps(), clock.time_scale());
        (self.smoothing, self.paused) = (Mirror::of(clock.smoothing()), clock.is_paused());
    }

    /// Changes all of the clock's options, or none.
    fn copy_to(&self, clock: &mut Clock) -> Result {
        for clock in [&mut Clock::new(), clock] {
            clock.set_max_steps(self.max_steps)?;
            clock.set_time_scale(self.time_scale)?;
            clock.set_smoothing(self.smoothing.to_engine()?);
            clock.set_paused(self.paused);
        }
        Ok(())
    }
}

/// What a clock did in one frame.
#[repr(C)]
pub struct sw2_frame {
    /// The time left over for the next frame, as a share of a step.
    pub fraction: f64,
    /// The simulated seconds that were given up at the cap on steps.
    pub dropped: f64,
    pub steps: u32,
}

/// Runs a world's fixed steps as frames of any length pass, so that the result is the same at every frame rate.
pub struct sw2_clock(RwLock<FrameClock>);
object!(sw2_clock(FrameClock), "clock");

#[derive(Default)]
pub struct FrameClock {
    clock: Clock,
    /// Where the events of a frame are gathered. It changes places with the world's lists when the frame ends.
    events: EventLists,
}

type Step = unsafe extern "C" fn(world: *mut sw2_world, context: *mut c_void) -> bool;

/// A world that is locked, except while a callback steps it.
struct Lent<'a> {
    world: &'a sw2_world,
    guard: Option<RwLockWriteGuard<'a, Instance>>,
}

impl Lent<'_> {
    fn instance(&mut self) -> &mut Instance {
        self.guard.get_or_insert_with(|| self.world.lock().write().unwrap_or_else(PoisonError::into_inner))
    }

    unsafe fn step(&mut self, callback: Option<Step>, context: *mut c_void) -> Result {
        let Some(callback) = callback else {
            let Instance { world, script, .. } = self.instance();
            return script.act(world).map(|()| world.step());
        };
        self.instance().is_lent = true;
        self.guard = None;
        let goes_on = callback((&raw const *self.world).cast_mut(), context);
        self.instance().is_lent = false;
        goes_on.then_some(()).ok_or_else(|| Failure::new(sw2_status::SW2_STOPPED, &"the callback ended the frame"))
    }
}

impl AsMut<World> for Lent<'_> {
    fn as_mut(&mut self) -> &mut World {
        self.instance()
    }
}

/// Sets the defaults, as `sw2_clock_options_default` does. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_clock_options_init(options: *mut sw2_clock_options, size: usize) -> sw2_status {
    init(options, size)
}

/// Makes a clock. Null options stand for the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_clock_new(options: *const sw2_clock_options, out: *mut *mut sw2_clock) -> sw2_status {
    create(out, || {
        let mut made = FrameClock::default();
        read_or_default(options)?.copy_to(&mut made.clock).map(|()| made)
    })
}

/// Frees a clock.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_clock_free(clock: *mut sw2_clock) -> sw2_status {
    free(clock)
}

/// Fills options that came from `sw2_clock_options_default`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_clock_get_options(clock: *const sw2_clock, options: *mut sw2_clock_options) -> sw2_status {
    inspect(clock, |FrameClock { clock, .. }| write_definition(options, |options| options.copy_from(clock)))
}

/// Changes its options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_clock_set_options(clock: *mut sw2_clock, options: *const sw2_clock_options) -> sw2_status {
    edit(clock, |FrameClock { clock, .. }| read_definition(options)?.copy_to(clock))
}

/// Adds one step to the next frame, paused or not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_clock_single_step(clock: *mut sw2_clock) -> sw2_status {
    edit(clock, |FrameClock { clock, .. }| {
        clock.single_step();
        Ok(())
    })
}

/// Runs the steps that are due after a frame of this length. A force applied before it is held for the whole frame, and
/// `sw2_get_events` then covers all its steps. `out` may be null.
///
/// `step` may be null, or is called in place of each step and must take exactly one. It can edit the world before and
/// after. If it returns false the frame ends with `SW2_STOPPED`, and the steps that are left wait for the next.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_clock_advance(
    clock: *mut sw2_clock,
    world: *mut sw2_world,
    seconds: f64,
    step: Option<unsafe extern "C" fn(world: *mut sw2_world, context: *mut c_void) -> bool>,
    context: *mut c_void,
    out: *mut sw2_frame,
) -> sw2_status {
    edit(clock, |FrameClock { clock, events }| {
        let (out, elapsed, guard) = (Output::optional(out)?, duration(seconds)?, write(world)?);
        guard.check_not_lent()?;
        let mut lent = Lent { world: &*world, guard: Some(guard) };
        events.clear();
        let frame = clock.try_advance(&mut lent, elapsed, |lent| {
            let before = lent.instance().step_count();
            let outcome = lent.step(step, context);
            if lent.instance().step_count() != before {
                events.append(lent.instance());
            }
            outcome
        });
        mem::swap(events, &mut lent.instance().events);
        let frame = frame?;
        out.set(|| sw2_frame { fraction: frame.fraction, dropped: frame.dropped.as_secs_f64(), steps: frame.steps });
        Ok(())
    })
}

/// Reads where to draw each body now, into an array of `count`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_clock_read_poses(
    clock: *const sw2_clock,
    world: *const sw2_world,
    bodies: *const sw2_body,
    count: usize,
    out: *mut sw2_pose,
) -> sw2_status {
    inspect(clock, |FrameClock { clock, .. }| {
        let (world, bodies) = (read(world)?, body_ids(bodies, count)?);
        fill(slice_mut(out, count, "out")?, |poses: &mut [Pose]| {
            bodies.into_iter().zip(poses).try_for_each(|(id, pose)| world.body(id).map(|body| *pose = clock.pose(body)))
        })
    })
}
