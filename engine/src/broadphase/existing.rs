//! Pairs that the broadphase must not report.

use crate::storage::{grow, trim};

/// The contacts that were moved to new proxies in this step, as sorted pairs of shape slots.
///
/// A new proxy has no previous box, so the broadphase finds all its pairs as new. The pairs listed here have a contact
/// already, and must not get a second.
#[derive(Default)]
pub(crate) struct ExistingContacts(Vec<[u32; 2]>);

impl ExistingContacts {
    pub fn add(&mut self, [a, b]: [u32; 2]) {
        grow(&mut self.0).push([a.min(b), a.max(b)]);
    }

    /// Call this after the last `add`, and before the broadphase runs.
    pub fn sort(&mut self) {
        self.0.sort_unstable();
    }

    #[inline(always)]
    pub(super) fn contains(&self, [a, b]: [u32; 2]) -> bool {
        !self.0.is_empty() && self.0.binary_search(&[a.min(b), a.max(b)]).is_ok()
    }

    /// Empties the list, and keeps memory for about `usual` pairs.
    pub fn clear(&mut self, usual: usize) {
        self.0.clear();
        trim(&mut self.0, usual);
    }
}
