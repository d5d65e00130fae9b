//! From the index of a body or a joint in a run's order of creation to its name, and back.

use std::sync::{Arc, OnceLock};

/// The names of all the bodies, or all the joints, that a run will ever make. Clones share them.
#[derive(Clone)]
pub(super) struct Names {
    names: Arc<Vec<Option<Box<str>>>>,
    /// The indices that have a name, by name and then by index. It is built on first use, since many runs never need it.
    sorted: Arc<OnceLock<Vec<usize>>>,
}

impl Names {
    /// The names are in order of creation.
    pub fn new(names: Vec<Option<Box<str>>>) -> Self {
        Self { names: Arc::new(names), sorted: Arc::default() }
    }

    pub fn into_vec(self) -> Vec<Option<Box<str>>> {
        Arc::unwrap_or_clone(self.names)
    }

    pub fn get(&self, index: usize) -> Option<&str> {
        self.names[index].as_deref()
    }

    /// The owners of a name among the first `made`, latest first. A name is free again once its owner is removed.
    pub fn owners(&self, name: &str, made: usize) -> impl Iterator<Item = usize> {
        let sorted = self.sorted.get_or_init(|| {
            let mut named: Vec<usize> = (0..self.names.len()).filter(|&index| self.get(index).is_some()).collect();
            named.sort_by_key(|&index| self.get(index));
            named
        });
        let end = sorted.partition_point(|&index| (self.get(index), index) < (Some(name), made));
        sorted[..end].iter().rev().copied().take_while(move |&index| self.get(index) == Some(name))
    }
}
