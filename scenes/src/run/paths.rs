//! From the index of a body in a run's order of creation to where it is written in the scene.

use crate::timeline::KeyPath;

#[derive(Clone, Default)]
pub(super) struct BodyPaths {
    /// In order of creation. Each list ends where the next one starts.
    lists: Vec<BodyList>,
}

/// The scene's own `bodies`, or those of an `add` action.
#[derive(Clone)]
struct BodyList {
    /// The index of its first body in the order of creation.
    start: usize,
    action: Option<usize>,
}

impl BodyPaths {
    pub fn push_list(&mut self, start: usize, action: Option<usize>) {
        self.lists.push(BodyList { start, action });
    }

    /// Puts `foreign` bodies that the scene does not describe in the place of the first `made`, which end a list.
    pub fn replace_first(&mut self, made: usize, foreign: usize) {
        self.lists.retain(|list| list.start >= made);
        for list in &mut self.lists {
            list.start = list.start - made + foreign;
        }
    }

    pub fn get(&self, index: usize) -> Option<KeyPath> {
        let list = self.lists[..self.lists.partition_point(|list| list.start <= index)].last()?;
        Some(KeyPath { action: list.action, list: "bodies", index: index - list.start })
    }
}
