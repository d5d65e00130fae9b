//! The output of one task of the narrowphase.

use crate::storage::{ContactFlags, ContactHeader, Manifold};

/// The rows that a task wants removed and added. They are applied after all tasks have finished.
#[derive(Default)]
pub(crate) struct ContactChanges {
    /// In rising order: the contacts that ended, or else the pairs that separated or became contacts.
    pub removed: Vec<u32>,
    /// The headers of the new contacts.
    pub(super) new_headers: Vec<ContactHeader>,
    /// The manifolds of the new contacts.
    pub(super) new_manifolds: Vec<Manifold>,
    /// The union of the flags of the contacts that the task updated or made.
    pub flags: ContactFlags,
}

impl ContactChanges {
    pub(super) fn clear(&mut self) {
        self.removed.clear();
        self.new_headers.clear();
        self.new_manifolds.clear();
        self.flags = ContactFlags::empty();
    }
}
