//! The clock: a fixed time step with an accumulator.

use std::convert::Infallible;
use std::time::Duration;

use super::held::HeldForces;
use crate::definition::{BodyTag, Result, check};
use crate::math::Pose;
use crate::state::Events;
use crate::world::{BodyRef, World};

/// Time is counted in whole ticks. Every number up to 16 divides this one, so a step of 1/60 or 1/144 s is a whole number
/// of ticks.
const TICKS_PER_NANOSECOND: u32 = 720_720;

/// How a body is drawn between steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Smoothing {
    /// Between its last two poses. This is one step late, and never overshoots.
    #[default]
    Interpolate,
    /// Ahead of its last pose. This is on time, but overshoots at an impact.
    Extrapolate,
    /// At its last pose.
    Off,
}

/// What a [`Clock`] did in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// The steps that it ran.
    pub steps: u32,
    /// The time left over for the next frame, as a share of a step: at least 0 and below 1.
    pub fraction: f64,
    /// The simulated time that was due but was given up at the cap on steps.
    pub dropped: Duration,
}

/// Runs a world's fixed steps as frames of any length pass, so that the result is the same at every frame rate.
///
/// A force applied before a frame is held for the time of that frame, whether it has several steps or none.
///
/// ```
/// use std::time::Duration;
/// use sweep2d::{Body, Clock, World};
///
/// let (mut world, mut clock) = (World::new(), Clock::new());
/// let stone = world.insert(Body::dynamic())?;
/// let frame = clock.advance(&mut world, Duration::from_millis(25));
/// assert_eq!((frame.steps, frame.fraction), (1, 0.5));
/// let drawn = clock.pose(world.body(stone)?);
/// assert_eq!(drawn.position.y, 0.5 * world.body(stone)?.position().y);
/// # Ok::<(), sweep2d::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Clock {
    max_steps: u32,
    /// Ticks for each real nanosecond.
    rate: u32,
    paused: bool,
    smoothing: Smoothing,
    /// Steps asked for by [`Clock::single_step`].
    single_steps: u32,
    /// Ticks that have passed and are not yet simulated.
    remainder: u128,
    fraction: f64,
    held: HeldForces,
    /// The events of each step of the last frame. Only the first `steps` count, and the others are kept for their memory.
    events: Vec<Events>,
    steps: usize,
}

impl Default for Clock {
    fn default() -> Self {
        Self {
            max_steps: 8,
            rate: TICKS_PER_NANOSECOND,
            paused: false,
            smoothing: Smoothing::default(),
            single_steps: 0,
            remainder: 0,
            fraction: 0.0,
            held: HeldForces::default(),
            events: Vec::new(),
            steps: 0,
        }
    }
}

impl Clock {
    /// A running clock that interpolates, and takes at most 8 steps a frame.
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs the steps that are due after a frame that took `elapsed`.
    pub fn advance(&mut self, world: &mut World, elapsed: Duration) -> Frame {
        self.advance_custom(world, elapsed, World::step)
    }

    /// Does as [`advance`](Self::advance), with a call before and after each step. Their edits happen at a step and not
    /// at a frame, so they are the same at every frame rate.
    pub fn advance_with(
        &mut self,
        world: &mut World,
        elapsed: Duration,
        mut before: impl FnMut(&mut World),
        mut after: impl FnMut(&mut World),
    ) -> Frame {
        self.advance_custom(world, elapsed, |world| {
            before(world);
            world.step();
            after(world);
        })
    }

    /// Does as [`advance`](Self::advance) for anything that holds a world, and leaves each step to `step`, which must
    /// take one. It can use [hooks](World::step_with), and share its state between what it does before and after.
    pub fn advance_custom<G: AsMut<World>>(
        &mut self,
        game: &mut G,
        elapsed: Duration,
        mut step: impl FnMut(&mut G),
    ) -> Frame {
        let Ok(frame) = self.try_advance(game, elapsed, |game| {
            step(game);
            Ok::<(), Infallible>(())
        });
        frame
    }

    /// Does as [`advance_custom`](Self::advance_custom) with a `step` that can fail.
    ///
    /// # Errors
    /// The first that `step` returns, which ends the frame. That step counts as taken, and the time of those that
    /// were still due is kept for the next frame.
    pub fn try_advance<G: AsMut<World>, E>(
        &mut self,
        game: &mut G,
        elapsed: Duration,
        mut step: impl FnMut(&mut G) -> Result<(), E>,
    ) -> Result<Frame, E> {
        // All times here are in ticks. `length` is that of one step.
        let length = (game.as_mut().settings().dt * 1e9 * f64::from(TICKS_PER_NANOSECOND) + 0.5) as u128;
        let passed = if self.paused { 0 } else { elapsed.as_nanos() * u128::from(self.rate) };
        let total = self.remainder + passed + length * u128::from(std::mem::take(&mut self.single_steps));
        let (due, left) = (total / length, total % length);
        let steps = due.min(self.max_steps.into());

        self.held.begin_frame(game.as_mut());
        self.steps = 0;
        let mut outcome = Ok(());
        while outcome.is_ok() && (self.steps as u128) < steps {
            let earlier = self.remainder.min(length);
            let steps_before = game.as_mut().step_count();
            self.held.apply_for_step(game.as_mut(), earlier as f64 / length as f64);
            self.remainder -= earlier;
            outcome = step(game);
            if self.steps == self.events.len() {
                self.events.push(Events::default());
            }
            // If `step` failed before it stepped, the world still holds the previous step's events.
            if game.as_mut().step_count() == steps_before && outcome.is_err() {
                self.events[self.steps].clear();
            } else {
                self.events[self.steps].clone_from(game.as_mut().events());
            }
            self.steps += 1;
        }
        let kept = if outcome.is_ok() { left } else { total - self.steps as u128 * length };
        self.held.end_frame(self.remainder.min(kept) as f64, kept as f64);
        self.remainder = kept;
        self.fraction = left as f64 / length as f64;

        let dropped = (due - steps) * length / u128::from(TICKS_PER_NANOSECOND);
        let dropped = Duration::from_nanos_u128(dropped.min(Duration::MAX.as_nanos()));
        outcome.map(|()| Frame { steps: steps as u32, fraction: self.fraction, dropped })
    }

    /// The events of each step of the last frame, in order. It is empty after a frame with no step.
    pub fn events(&self) -> &[Events] {
        &self.events[..self.steps]
    }

    /// Where to draw a body now.
    pub fn pose(&self, body: BodyRef<'_>) -> Pose {
        match self.smoothing {
            Smoothing::Interpolate => body.pose_at(self.fraction as f32 - 1.0),
            Smoothing::Extrapolate => body.pose_at(self.fraction as f32),
            Smoothing::Off => body.pose(),
        }
    }

    /// Where to draw the bodies that are awake or fell asleep in any step of the last frame: all that it can have
    /// moved. One that fell asleep twice is listed twice.
    pub fn moved<'a>(&'a self, world: &'a World) -> impl Iterator<Item = (BodyTag, Pose)> + 'a {
        let (state, rows) = (world.state(), &world.state().awake.bodies);
        let slept = self.events().iter().flat_map(Events::slept);
        let slept = slept.filter_map(|tag| state.registry.bodies.find(tag.body.0));
        let all =
            rows.live_rows().map(|row| rows.slot[row]).chain(slept.filter(|&slot| state.body_row(slot).is_none()));
        all.map(|slot| (state.registry.body_tag(slot), self.pose(world.body_at(slot))))
    }

    /// The choice of [`set_smoothing`](Self::set_smoothing).
    pub fn smoothing(&self) -> Smoothing {
        self.smoothing
    }

    /// Chooses how [`pose`](Self::pose) and [`moved`](Self::moved) draw bodies.
    pub fn set_smoothing(&mut self, smoothing: Smoothing) {
        self.smoothing = smoothing;
    }

    /// The cap of [`set_max_steps`](Self::set_max_steps).
    pub fn max_steps(&self) -> u32 {
        self.max_steps
    }

    /// Caps the steps of one frame. Whole steps beyond the cap are reported as [`dropped`](Frame::dropped).
    ///
    /// # Errors
    /// If it is 0.
    pub fn set_max_steps(&mut self, steps: u32) -> Result<()> {
        check::range("max_steps", steps, 1, u32::MAX).map(|()| self.max_steps = steps)
    }

    /// Simulated seconds for each real one.
    pub fn time_scale(&self) -> f64 {
        f64::from(self.rate) / f64::from(TICKS_PER_NANOSECOND)
    }

    /// Sets the simulated seconds for each real one, to about a millionth. Steps keep their length, so slow motion
    /// gives the same result.
    ///
    /// # Errors
    /// If it is not from 0 to 1000.
    pub fn set_time_scale(&mut self, scale: f64) -> Result<()> {
        check::range("time scale", scale, 0.0, 1000.0)?;
        self.rate = (scale * f64::from(TICKS_PER_NANOSECOND) + 0.5) as u32;
        Ok(())
    }

    /// Whether it is paused.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Stops or restarts it. Paused frames take no time, so their forces do nothing and nothing is owed afterwards.
    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
    }

    /// Adds one step to the next frame, paused or not.
    pub fn single_step(&mut self) {
        self.single_steps = self.single_steps.saturating_add(1);
    }
}

impl AsMut<World> for World {
    fn as_mut(&mut self) -> &mut World {
        self
    }
}
