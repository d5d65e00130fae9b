//! A world's settings, its steps, and what they report.

use std::sync::LazyLock;
use std::time::Duration;

use super::core::World;
use crate::definition::{Hooks, Result, Settings, check};
use crate::math::Vec2;
use crate::parallel::Sharing;
use crate::simd::{Backend, Simd};
use crate::state::{Edit, Events, Warning};
use crate::step::{Stats, check_step_length};

impl World {
    /// An empty world.
    ///
    /// # Errors
    /// If a setting is not finite or is out of range.
    pub fn with_settings(settings: Settings) -> Result<Self> {
        let mut world = Self::new();
        world.set_settings(settings).map(|()| world)
    }

    /// Its settings.
    pub fn settings(&self) -> Settings {
        self.state().settings
    }

    /// Changes its settings. Any change wakes every body.
    ///
    /// # Errors
    /// If a setting is not finite or is out of range.
    pub fn set_settings(&mut self, settings: Settings) -> Result<()> {
        self.apply(Edit::Settings(settings))
    }

    /// Gravity, in units a second squared.
    pub fn gravity(&self) -> Vec2 {
        self.state().settings.effective_gravity()
    }

    /// Changes gravity, which wakes every body.
    ///
    /// # Errors
    /// If it is not finite or is out of range.
    pub fn set_gravity(&mut self, gravity: impl Into<Vec2>) -> Result<()> {
        let gravity = gravity.into();
        if gravity == self.gravity() { Ok(()) } else { self.set_settings(self.settings().gravity(gravity)) }
    }

    /// Chooses the SIMD instructions that steps use.
    pub fn set_simd(&mut self, simd: Simd) {
        self.hardware.backend = Backend::choose(simd);
    }

    /// The SIMD instructions that steps use: `"avx512"`, `"avx2"` or `"portable"`.
    pub fn simd_name(&self) -> &'static str {
        self.hardware.backend.name()
    }

    /// Caps the threads that a step uses, the calling thread among them. With 1 it never touches rayon, and
    /// `usize::MAX` lifts the cap. Clones keep the cap, and snapshots do not.
    ///
    /// # Errors
    /// If it is zero.
    pub fn set_max_threads(&mut self, threads: usize) -> Result<()> {
        check::max_threads(threads)?;
        self.hardware.max_threads = threads;
        Ok(())
    }

    /// The cap of [`set_max_threads`](Self::set_max_threads), which at first is `usize::MAX`.
    pub fn max_threads(&self) -> usize {
        self.hardware.max_threads
    }

    /// Chooses when a large step uses other threads. Clones keep the choice, and snapshots do not.
    pub fn set_sharing(&mut self, sharing: Sharing) {
        self.hardware.sharing = sharing;
    }

    /// The choice of [`set_sharing`](Self::set_sharing).
    pub fn sharing(&self) -> Sharing {
        self.hardware.sharing
    }

    /// Times stages with this clock, which may count from any moment. In a browser the standard library has no clock,
    /// so stages are timed only if one is set.
    pub fn set_stats_clock(&mut self, clock: fn() -> Duration) {
        self.stats_clock = Some(clock);
    }

    /// Moves the world on by [`dt`](field@Settings::dt). Read [`events`](Self::events) and
    /// [`warnings`](Self::warnings) afterwards.
    pub fn step(&mut self) {
        self.step_with(&mut ());
    }

    /// Takes a [`step`](Self::step), and asks the hooks about the contacts of the shapes that have them.
    ///
    /// # Panics
    /// Only if a hook does, once the step has finished.
    pub fn step_with(&mut self, hooks: &mut dyn Hooks) {
        self.take_step(self.settings().dt, self.hardware, hooks);
    }

    /// Moves the world on by any length of time. **This gives up repeatability**: the result depends on the lengths,
    /// so lengths that follow the frame rate differ on every run. Prefer a [`Clock`](crate::Clock).
    ///
    /// A length of zero changes nothing, not even the events. One above [`dt`](field@crate::Settings::dt) is cut into
    /// equal pieces that count as one step, with forces held and events gathered. A pair can then both begin and end
    /// in either order, so count its begins against its ends.
    ///
    /// # Errors
    /// If it is longer than [`MAX_STEP_PIECES`](crate::limits::MAX_STEP_PIECES) times `dt`.
    pub fn step_by(&mut self, length: Duration) -> Result<()> {
        self.step_by_with(length, &mut ())
    }

    /// Does as [`step_by`](Self::step_by), with hooks as in [`step_with`](Self::step_with).
    ///
    /// # Errors
    /// Those of [`step_by`](Self::step_by).
    pub fn step_by_with(&mut self, length: Duration, hooks: &mut dyn Hooks) -> Result<()> {
        if !length.is_zero() {
            check_step_length(&self.state().settings, length.as_secs_f64())?;
            self.take_step(length.as_secs_f64(), self.hardware, hooks);
        }
        Ok(())
    }

    /// How many steps it has taken.
    pub fn step_count(&self) -> u64 {
        self.state().steps
    }

    /// The times and counts of the last step.
    pub fn stats(&self) -> &Stats {
        static NONE: LazyLock<Stats> = LazyLock::new(Stats::default);
        self.stats.as_deref().unwrap_or_else(|| &NONE)
    }

    /// What happened in the last step.
    pub fn events(&self) -> &Events {
        &self.state().events
    }

    /// What the last step could not simulate as asked, in key order.
    pub fn warnings(&self) -> &[Warning] {
        &self.state().events.warnings
    }
}
