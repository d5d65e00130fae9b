//! The only way to a world's state. Its fields are private to this file, so whatever changes a world passes through
//! `apply`, `step` or `restore` below, and each of those tells the recorder.

use std::any::Any;
use std::fmt;
use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;
use std::time::Duration;

use super::edit::{BodyEdit, Edit, HandleAllocator};
use super::hashes::Hashes;
use super::state::State;
use super::stats::{Stats, Stopwatch};
use super::step::Scratch;
use crate::definition::{ContactEdit, Handle, Hooks, Result, ShapeTag};
use crate::query::AwakeIndex;
use crate::replay::{Mark, Recorder};
use crate::simd::Path;
use crate::storage::Planned;

/// A panic that a hook raised.
pub(super) type Panic = Box<dyn Any + Send>;

#[derive(Default)]
pub(crate) struct Gate {
    state: State,
    handles: HandleAllocator,
    scratch: Scratch,
    index: AwakeIndex,
    /// Each awake contact after the slot of each of its bodies, sorted. It is made when first asked for after a step.
    contacts_by_body: OnceLock<Box<[[u32; 2]]>>,
    hashes: Hashes,
    /// How many hashes are kept.
    history: usize,
    recorder: Option<Box<Recorder>>,
}

/// A world's whole state at one moment, for [`World::restore`](crate::World::restore).
#[derive(Clone, Default)]
pub struct Checkpoint {
    state: State,
    hashes: Hashes,
    /// The last generation that its handles can have.
    generation: u32,
    mark: Option<Mark>,
}

impl Checkpoint {
    /// How many steps the world had taken.
    pub fn step_count(&self) -> u64 {
        self.state.steps
    }
}

impl fmt::Debug for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checkpoint").field("steps", &self.state.steps).finish_non_exhaustive()
    }
}

impl Clone for Gate {
    fn clone(&self) -> Self {
        let mut state = self.state.clone();
        state.awake.planned = Planned::Nothing;
        Self { hashes: self.hashes.clone(), history: self.history, ..Self::new(state, self.handles.clone()) }
    }
}

impl Gate {
    pub(super) fn new(state: State, handles: HandleAllocator) -> Self {
        Self { state, handles, ..Self::default() }
    }

    #[inline(always)]
    pub fn state(&self) -> &State {
        &self.state
    }

    pub(super) fn broadphase(&self) -> &crate::broadphase::Broadphase {
        &self.scratch.broadphase
    }

    pub(super) fn contacts_by_body(&self) -> &OnceLock<Box<[[u32; 2]]>> {
        &self.contacts_by_body
    }

    pub(super) fn index(&self) -> &AwakeIndex {
        &self.index
    }

    pub fn apply(&mut self, edit: Edit) -> Result<Option<Handle>> {
        // Only a teleport moves proxies in place. Other edits kill rows and add new ones.
        let moved = match edit {
            Edit::Body(body, BodyEdit::Pose(_)) => {
                self.index.entries_of(&self.state.awake.proxies, self.state.proxies_of(body))
            }
            _ => Vec::new(),
        };
        if let Some(recorder) = &mut self.recorder {
            recorder.before_edit(&self.state, &edit);
        }
        let result = self.state.apply(&mut self.handles, &edit);
        if let (Some(recorder), Ok(_)) = (&mut self.recorder, &result) {
            recorder.edit_accepted();
        }
        self.index.update_entries(&self.state.awake.proxies, moved);
        self.index.add_new_rows(&self.state.awake.proxies);
        result
    }

    /// Returns a hook's panic, if there was one, for the caller to resume.
    pub(super) fn step(
        &mut self,
        dt: f64,
        path: Path,
        hooks: &mut dyn Hooks,
        clock: Option<fn() -> Duration>,
    ) -> (Stats, Option<Panic>) {
        self.contacts_by_body.take();
        self.index.clear();
        let mut hooks = Shielded { hooks, panic: None };
        let mut step = |hooks: &mut dyn Hooks| {
            self.state.step_in_pieces(dt, path, &mut self.scratch, hooks, Stopwatch::start(clock))
        };
        let stats = match &mut self.recorder {
            Some(recorder) => step(&mut recorder.listen(&mut hooks)),
            None => step(&mut hooks),
        };
        if let Some(recorder) = &mut self.recorder {
            recorder.stepped(&self.state, dt);
        }
        if self.history > 0 {
            self.hashes.truncate(self.history - 1);
            self.hashes.push_front(self.state.hash());
        }
        (stats, hooks.panic)
    }

    pub(super) fn save_into(&self, checkpoint: &mut Checkpoint) {
        checkpoint.state.clone_from(&self.state);
        checkpoint.hashes.clone_from(&self.hashes);
        checkpoint.generation = self.handles.generation;
        checkpoint.mark = self.recorder.as_ref().map(|recorder| recorder.mark());
    }

    pub(super) fn restore(&mut self, Checkpoint { state, hashes, generation, mark }: &Checkpoint) {
        self.contacts_by_body.take();
        self.index.clear();
        self.state.clone_from(state);
        self.state.awake.planned = Planned::Nothing;
        self.hashes.clone_from(hashes);
        self.hashes.truncate(self.history);
        // The checkpoint may be a clone's, which has given out more handles than this world.
        self.handles.generation = self.handles.generation.max(*generation);
        if let Some(recorder) = &mut self.recorder {
            recorder.restored(&self.state, mark.as_ref());
        }
    }

    pub(super) fn hashes(&self) -> &Hashes {
        &self.hashes
    }

    pub(super) fn keep_hashes(&mut self, steps: usize) {
        self.history = steps;
        self.hashes.truncate(steps);
    }

    pub fn start_recording(&mut self) {
        self.recorder.get_or_insert_with(|| Box::new(Recorder::new(&self.state)));
    }

    pub fn is_recording(&self) -> bool {
        self.recorder.is_some()
    }

    pub fn record_note(&mut self, note: &[u8]) {
        self.recorder.iter_mut().for_each(|recorder| recorder.note(note));
    }

    pub fn flush_recording(&mut self, to: &mut dyn Write) -> io::Result<()> {
        self.recorder.as_mut().map_or(Ok(()), |recorder| recorder.flush(to))
    }

    pub fn stop_recording(&mut self) -> Option<Vec<u8>> {
        self.recorder.take().map(|recorder| recorder.finish())
    }
}

/// Catches a hook's panic, and gives the default answers from then on.
struct Shielded<'a> {
    hooks: &'a mut dyn Hooks,
    panic: Option<Panic>,
}

impl Shielded<'_> {
    fn ask<T>(&mut self, question: impl FnOnce(&mut dyn Hooks) -> T) -> Option<T> {
        if self.panic.is_some() {
            return None;
        }
        catch_unwind(AssertUnwindSafe(|| question(self.hooks))).map_err(|panic| self.panic = Some(panic)).ok()
    }
}

impl Hooks for Shielded<'_> {
    fn filter(&mut self, a: ShapeTag, b: ShapeTag) -> bool {
        self.ask(|hooks| hooks.filter(a, b)).unwrap_or(true)
    }

    fn edit(&mut self, contact: &mut ContactEdit) {
        let mut edited = *contact;
        if self.ask(|hooks| hooks.edit(&mut edited)).is_some() {
            *contact = edited;
        }
    }
}
