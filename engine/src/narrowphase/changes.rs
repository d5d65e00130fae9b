//! The output of one task of the narrowphase.

use crate::storage::{ContactFlags, ContactHeader, Manifold};

/// The rows that a task wants removed and added. They are applied after all tasks have finished.
#[derive(Default)]
pub(crate) struct ContactChanges {
    /// Rows in rising order. The loop over contacts lists those that ended, and the loop over pairs lists those that
    /// separated or became contacts.
    pub removed: Vec<u32>,
    pub(super) begun: Vec<BegunContact>,
    /// The union of the flags of the contacts that the task updated or made.
    pub flags: ContactFlags,
}

impl ContactChanges {
    pub(super) fn clear(&mut self) {
        self.removed.clear();
        self.begun.clear();
        self.flags = ContactFlags::empty();
    }
}

/// A new contact that has no row yet.
pub(super) struct BegunContact {
    pub header: ContactHeader,
    /// A [`Manifold`] without its alignment. The allocator cannot grow an aligned list in place, and would copy it.
    manifold: [f32; size_of::<Manifold>() / size_of::<f32>()],
}

impl BegunContact {
    #[inline(always)]
    pub fn new(header: ContactHeader, manifold: Manifold) -> Self {
        Self { header, manifold: bytemuck::cast(manifold) }
    }

    #[inline(always)]
    pub fn manifold(&self) -> Manifold {
        bytemuck::cast(self.manifold)
    }
}
