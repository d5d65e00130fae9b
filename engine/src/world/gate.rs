//! The only way to a world's state. Its fields are private to this file, so whatever changes a world passes through
//! one of the three functions below that take `&mut self`.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;
use std::time::Duration;

use super::edit::{BodyEdit, Edit, Mint};
use super::state::State;
use super::stats::{Stats, Stopwatch};
use super::step::Scratch;
use crate::definition::{ContactEdit, Handle, Hooks, Result, ShapeTag};
use crate::query::AwakeIndex;
use crate::simd::Path;

/// A panic that a hook raised.
pub(super) type Panic = Box<dyn Any + Send>;

#[derive(Default)]
pub(crate) struct Gate {
    state: State,
    mint: Mint,
    scratch: Scratch,
    index: AwakeIndex,
    /// Each awake contact after the slot of each of its bodies, sorted. It is made when first asked for after a step.
    contacts_by_body: OnceLock<Vec<[u32; 2]>>,
}

impl Clone for Gate {
    fn clone(&self) -> Self {
        let mut state = self.state.clone();
        state.awake.planned = false;
        Self { state, mint: self.mint.clone(), ..Self::default() }
    }
}

impl Gate {
    #[inline(always)]
    pub fn state(&self) -> &State {
        &self.state
    }

    pub(super) fn broadphase(&self) -> &crate::broadphase::Broadphase {
        &self.scratch.broadphase
    }

    pub(super) fn contacts_by_body(&self) -> &OnceLock<Vec<[u32; 2]>> {
        &self.contacts_by_body
    }

    pub(super) fn index(&self) -> &AwakeIndex {
        &self.index
    }

    pub fn apply(&mut self, edit: Edit) -> Result<Option<Handle>> {
        // Only a teleport moves proxies in place. Other edits kill rows and add new ones.
        let moved = match edit {
            Edit::Body(body, BodyEdit::Pose(_)) => {
                self.index.filed(&self.state.awake.proxies, self.state.proxies_of(body))
            }
            _ => Vec::new(),
        };
        let result = self.state.apply(&mut self.mint, &edit);
        self.index.refile(&self.state.awake.proxies, moved);
        self.index.follow(&self.state.awake.proxies);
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
        (self.state.step(dt, path, &mut self.scratch, &mut hooks, Stopwatch::start(clock)), hooks.panic)
    }

    pub(super) fn restore(&mut self, state: &State) {
        self.contacts_by_body.take();
        self.index.clear();
        self.state.clone_from(state);
        self.state.awake.planned = false;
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
