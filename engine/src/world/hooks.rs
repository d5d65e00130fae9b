//! Keeps a panic in a user's hook from leaving a step half done.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::definition::{ContactEdit, Hooks, ShapeTag};

/// Hooks that catch the first panic of the user's, and give the default answers from then on.
pub(super) struct CatchPanic<'a> {
    pub hooks: &'a mut dyn Hooks,
    pub panic: Option<Box<dyn Any + Send>>,
}

impl CatchPanic<'_> {
    fn ask<T>(&mut self, question: impl FnOnce(&mut dyn Hooks) -> T) -> Option<T> {
        if self.panic.is_some() {
            return None;
        }
        catch_unwind(AssertUnwindSafe(|| question(self.hooks))).map_err(|panic| self.panic = Some(panic)).ok()
    }
}

impl Hooks for CatchPanic<'_> {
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
