//! The world itself, and the ways to change its state.
//!
//! The `state` field is private to this file. Whatever changes a world therefore passes through `apply`,
//! `apply_directly`, `take_step`, `step_side_by_side` or `restore` below, and each of those tells the recorder and
//! keeps the caches right.

use std::collections::VecDeque;
use std::fmt;
use std::time::Duration;

use super::checkpoint::Checkpoint;
use super::contact_index::ContactIndex;
use super::hooks::CatchPanic;
use crate::broadphase::Broadphase;
use crate::definition::{Handle, Hooks, Result};
use crate::files::Recorder;
use crate::query::{AwakeIndex, QueryView};
use crate::state::{BodyEdit, Edit, HandleAllocator, State};
use crate::step::{BUNDLE_WORLDS, Bundle, Hardware, Scratch, Stats, Stopwatch, step_in_pieces};

/// Bodies, their shapes and their joints, and the clock that moves them.
///
/// A large step is shared among the threads of the caller's rayon pool, with the same result on any number of them.
/// A clone shares all that is static or asleep with its original until one of them changes it.
#[derive(Default)]
pub struct World {
    state: State,
    handles: HandleAllocator,
    /// Made by the first step that it takes alone. A small world in a batch never needs it.
    scratch: Option<Box<Scratch>>,
    index: AwakeIndex,
    pub(super) contact_index: ContactIndex,
    /// The hashes after the last few steps, the newest first.
    pub(super) hashes: VecDeque<u64>,
    /// How many hashes to keep.
    pub(super) hash_history: usize,
    pub(super) recorder: Option<Box<Recorder>>,
    pub(super) hardware: Hardware,
    pub(super) stats_clock: Option<fn() -> Duration>,
    /// There are none before the first step, or after one in a bundle.
    pub(super) stats: Option<Box<Stats>>,
}

/// A clone starts with no caches and no recording.
impl Clone for World {
    fn clone(&self) -> World {
        Self {
            hashes: self.hashes.clone(),
            hash_history: self.hash_history,
            hardware: self.hardware,
            stats_clock: self.stats_clock,
            stats: self.stats.clone(),
            ..Self::from_state(self.state.clone(), self.handles)
        }
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("steps", &self.state.steps)
            .field("bodies", &self.state.registry.bodies.len())
            .finish_non_exhaustive()
    }
}

impl World {
    /// An empty world with the default [`Settings`](crate::Settings).
    pub fn new() -> Self {
        Self::default()
    }

    pub(super) fn from_state(state: State, handles: HandleAllocator) -> Self {
        Self { state, handles, ..Self::default() }
    }

    #[inline(always)]
    pub(crate) fn state(&self) -> &State {
        &self.state
    }

    pub(super) fn handles(&self) -> HandleAllocator {
        self.handles
    }

    #[inline]
    pub(crate) fn view(&self) -> QueryView<'_> {
        self.state.view(&self.index, self.hardware.backend)
    }

    pub(crate) fn broadphase(&self) -> Option<&Broadphase> {
        self.scratch.as_ref().map(|scratch| &scratch.broadphase)
    }

    pub(crate) fn apply(&mut self, edit: Edit) -> Result<()> {
        self.apply_and_record(&edit).map(drop)
    }

    /// [`Self::apply`] for the edits that games make thousands of times a step, none of which moves a proxy. `change`
    /// does what the edit would, so the edit itself is made only for a recording.
    #[inline(always)]
    pub(super) fn apply_directly(
        &mut self,
        edit: impl FnOnce(&State) -> Edit,
        change: impl FnOnce(&mut State) -> Result<()>,
    ) -> Result<()> {
        if self.recorder.is_some() {
            return self.apply(edit(&self.state));
        }
        change(&mut self.state)?;
        self.index_woken();
        Ok(())
    }

    /// Tells the query caches of the proxies and contacts that an edit has added or woken.
    #[inline(always)]
    fn index_woken(&mut self) {
        self.index.add_new_rows(&self.state.awake.proxies);
        self.contact_index.add_woken(&self.state);
    }

    pub(super) fn apply_insertion(&mut self, edit: Edit) -> Result<Handle> {
        Ok(self.apply_and_record(&edit)?.expect("an insertion returns a handle"))
    }

    fn apply_and_record(&mut self, edit: &Edit) -> Result<Option<Handle>> {
        // The query index must follow boxes that move. Only a teleport moves proxies in place, since other edits kill
        // rows and add new ones.
        let moved = match *edit {
            Edit::Body(body, BodyEdit::Pose(_)) => {
                self.index.entries_of(&self.state.awake.proxies, self.state.proxies_of(body))
            }
            _ => Vec::new(),
        };
        if let Some(recorder) = &mut self.recorder {
            recorder.before_edit(&self.state, edit);
        }
        let result = self.state.apply(&mut self.handles, edit);
        if let (Some(recorder), Ok(_)) = (&mut self.recorder, &result) {
            recorder.edit_accepted();
        }
        self.index.update_entries(&self.state.awake.proxies, moved);
        if matches!(edit, Edit::Recut(..)) {
            self.contact_index.clear();
        }
        self.index_woken();
        result
    }

    /// Takes a step of a checked length. If a hook panics, the panic resumes once the step has finished.
    pub(super) fn take_step(&mut self, dt: f64, hardware: Hardware, hooks: &mut dyn Hooks) {
        self.clear_query_caches();
        let mut hooks = CatchPanic { hooks, panic: None };
        let mut step = |hooks: &mut dyn Hooks| {
            step_in_pieces(
                &mut self.state,
                self.scratch.get_or_insert_default(),
                dt,
                hardware,
                hooks,
                Stopwatch::start(self.stats_clock),
            )
        };
        **self.stats.get_or_insert_default() = match &mut self.recorder {
            Some(recorder) => step(&mut recorder.recording_hooks(&mut hooks)),
            None => step(&mut hooks),
        };
        if let Some(recorder) = &mut self.recorder {
            recorder.stepped(&self.state, dt);
        }
        self.keep_hash();
        if let Some(panic) = hooks.panic {
            std::panic::resume_unwind(panic);
        }
    }

    /// Takes a step in each of up to [`BUNDLE_WORLDS`] worlds. One that is large or is recording steps by itself, on at
    /// most `max_threads`.
    pub(super) fn step_side_by_side(worlds: &mut [World], bundle: &mut Bundle, max_threads: usize) {
        let Some(backend) = worlds.first().map(|world| world.hardware.backend) else { return };
        let mut states = [const { None }; BUNDLE_WORLDS];
        for (world, state) in worlds.iter_mut().zip(&mut states) {
            if world.recorder.is_none() && Bundle::takes(&world.state) {
                world.clear_query_caches();
                *state = Some(&mut world.state);
            } else {
                let hardware = Hardware { max_threads: max_threads.min(world.hardware.max_threads), ..world.hardware };
                world.take_step(world.state.settings.dt, hardware, &mut ());
            }
        }
        bundle.step(backend, &mut states);
        let in_bundle = states.map(|state| state.is_some());
        for (world, _) in worlds.iter_mut().zip(in_bundle).filter(|&(_, in_bundle)| in_bundle) {
            world.stats = None;
            world.keep_hash();
        }
    }

    fn keep_hash(&mut self) {
        if self.hash_history > 0 {
            self.hashes.truncate(self.hash_history - 1);
            self.hashes.push_front(self.state.hash());
        }
    }

    /// Saves its whole state. The cost grows with what is awake, and not with what is static or asleep.
    pub fn checkpoint(&self) -> Checkpoint {
        let mut checkpoint = Checkpoint::default();
        self.save_into(&mut checkpoint);
        checkpoint
    }

    /// Saves its whole state over an old checkpoint, and allocates nothing if that has held as much before.
    pub fn save_into(&self, checkpoint: &mut Checkpoint) {
        checkpoint.state.clone_from(&self.state);
        checkpoint.hashes.clone_from(&self.hashes);
        checkpoint.handles = self.handles;
        checkpoint.recording_position = self.recorder.as_ref().map(|recorder| recorder.position());
    }

    /// Undoes everything since a checkpoint. Handles from before it are valid again, and those made since are refused.
    pub fn restore(&mut self, checkpoint: &Checkpoint) {
        let Checkpoint { state, hashes, handles, recording_position } = checkpoint;
        self.clear_query_caches();
        self.state.clone_from(state);
        self.hashes.clone_from(hashes);
        self.hashes.truncate(self.hash_history);
        // The checkpoint may come from a clone that has given out more handles than this world.
        self.handles = self.handles.max(*handles);
        if let Some(recorder) = &mut self.recorder {
            recorder.restored(&self.state, recording_position.as_ref());
        }
    }

    fn clear_query_caches(&mut self) {
        self.contact_index.clear();
        self.index.clear();
    }
}
