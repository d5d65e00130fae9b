//! The world: its public face, the edits behind it, and the step.

mod body_api;
mod character_api;
mod collide;
mod contacts;
mod crowds;
mod edit;
mod edit_body;
mod edit_joint;
mod events;
mod explosion;
mod finish;
mod gate;
mod grab;
mod hashes;
mod joint_api;
mod mass;
mod placement;
mod query_api;
mod sensing;
mod settle;
mod shape_api;
mod state;
mod stats;
mod step;
mod uneven;
mod validate;

use std::fmt;
use std::time::Duration;

pub use body_api::{BodyMut, BodyRef, BodyState};
pub use contacts::Contact;
pub(crate) use edit::{BodyEdit, Edit, HandleAllocator, room_for};
pub use events::{BrokenJoint, Events, Hit, ShapePair, Warning};
pub use explosion::Explosion;
pub use gate::Checkpoint;
use gate::Gate;
pub use grab::Grab;
pub use hashes::Verdict;
pub use joint_api::{JointMut, JointRef};
pub(crate) use mass::compute_mass;
pub use shape_api::{ShapeMut, ShapeRef};
pub(crate) use state::{BodyMotion, Pending, State};
pub use stats::Stats;
pub use validate::Fault;

use crate::definition::{Handle, Hooks, Result, Settings};
use crate::math::Vec2;
use crate::simd::{Path, Simd};

/// Bodies, their shapes and their joints, and the clock that moves them.
///
/// A large step is shared among the threads of the caller's rayon pool, with the same result on any number of them.
/// A clone shares all that is static or asleep with its original until one of them changes it.
#[derive(Clone, Default)]
pub struct World {
    pub(crate) gate: Gate,
    path: Path,
    clock: Option<fn() -> Duration>,
    stats: Stats,
}

impl World {
    /// An empty world with the default [`Settings`].
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty world.
    ///
    /// # Errors
    /// If a setting is not finite or is out of range.
    pub fn with_settings(settings: Settings) -> Result<Self> {
        let mut world = Self::new();
        world.set_settings(settings).map(|()| world)
    }

    pub(crate) fn from_state(state: State, handles: HandleAllocator) -> Self {
        Self { gate: Gate::new(state, handles), ..Self::default() }
    }

    #[inline(always)]
    pub(crate) fn state(&self) -> &State {
        self.gate.state()
    }

    pub(crate) fn broadphase(&self) -> &crate::broadphase::Broadphase {
        self.gate.broadphase()
    }

    pub(crate) fn apply(&mut self, edit: Edit) -> Result<()> {
        self.gate.apply(edit).map(drop)
    }

    fn apply_insertion(&mut self, edit: Edit) -> Result<Handle> {
        Ok(self.gate.apply(edit)?.expect("an insertion returns a handle"))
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

    /// Chooses the instructions that steps use.
    pub fn set_simd(&mut self, simd: Simd) {
        self.path = Path::choose(simd);
    }

    /// The instructions that steps use: `"avx2"` or `"portable"`.
    pub fn simd_name(&self) -> &'static str {
        self.path.name()
    }

    /// Times stages with this clock, which may count from any moment. A browser needs one, since it has no other.
    pub fn set_stats_clock(&mut self, clock: fn() -> Duration) {
        self.clock = Some(clock);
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
        self.take_step(self.settings().dt, hooks);
    }

    pub(crate) fn take_step(&mut self, dt: f64, hooks: &mut dyn Hooks) {
        let panic;
        (self.stats, panic) = self.gate.step(dt, self.path, hooks, self.clock);
        if let Some(panic) = panic {
            std::panic::resume_unwind(panic);
        }
    }

    /// How many steps it has taken.
    pub fn step_count(&self) -> u64 {
        self.state().steps
    }

    /// A hash of every body's key, pose, velocity and sleep, which is the same on every platform. Its cost grows with
    /// the awake bodies alone.
    pub fn hash(&self) -> u64 {
        self.state().hash()
    }

    /// The times and counts of the last step.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    /// What happened in the last step.
    pub fn events(&self) -> &Events {
        &self.state().events
    }

    /// What the last step could not simulate as asked, in key order.
    pub fn warnings(&self) -> &[Warning] {
        &self.state().events.warnings
    }

    /// Saves its whole state. The cost grows with what is awake, and not with what is static or asleep.
    pub fn checkpoint(&self) -> Checkpoint {
        let mut checkpoint = Checkpoint::default();
        self.save_into(&mut checkpoint);
        checkpoint
    }

    /// Saves its whole state over an old checkpoint, and allocates nothing if that has held as much before.
    pub fn save_into(&self, checkpoint: &mut Checkpoint) {
        self.gate.save_into(checkpoint);
    }

    /// Undoes everything since a checkpoint. Handles from before it are valid again, and those made since are refused.
    pub fn restore(&mut self, checkpoint: &Checkpoint) {
        self.gate.restore(checkpoint);
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("steps", &self.step_count())
            .field("bodies", &self.body_count())
            .finish_non_exhaustive()
    }
}

/// `Debug` for a reference to something in a world, which shows its handle.
macro_rules! debug_by_id {
    ($($name:ident),*) => {$(
        impl std::fmt::Debug for $name<'_> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.id.fmt(f)
            }
        }
    )*};
}
use debug_by_id;
