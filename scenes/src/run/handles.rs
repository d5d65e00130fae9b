//! From the index of a body or a joint in a scene's order of creation to its handle in the world, and back.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::OnceLock;

/// The handles of a run's bodies, or of its joints, in order of creation.
#[derive(Clone)]
pub(super) struct Handles<Id> {
    /// A handle stays here after its body or joint is removed. One that was removed before the run was resumed is
    /// `None`.
    pub ids: Vec<Option<Id>>,
    /// The inverse of `ids`. It is built on first use, since many runs never need it.
    indices: OnceLock<HashMap<Id, usize>>,
}

impl<Id> Default for Handles<Id> {
    fn default() -> Self {
        Self { ids: Vec::new(), indices: OnceLock::new() }
    }
}

impl<Id: Copy + Eq + Hash> Handles<Id> {
    pub fn push(&mut self, id: Option<Id>) {
        if let (Some(indices), Some(id)) = (self.indices.get_mut(), id) {
            indices.insert(id, self.ids.len());
        }
        self.ids.push(id);
    }

    pub fn index_of(&self, id: Id) -> Option<usize> {
        let invert = || self.ids.iter().enumerate().filter_map(|(index, id)| Some(((*id)?, index))).collect();
        self.indices.get_or_init(invert).get(&id).copied()
    }

    pub fn id(&self, index: usize) -> Id {
        self.ids[index].expect("resuming refuses an action on a body with no handle")
    }
}
