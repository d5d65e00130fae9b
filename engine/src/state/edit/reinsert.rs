//! Inserting a body or a joint under a key that it had before, which may be automatic.

use crate::definition::limits::MAX_KEY;
use crate::definition::{Body, Error, Handle, Joint, Result};
use crate::state::allocators::HandleAllocator;
use crate::state::data::State;
use crate::storage::{Keys, Registry};

/// No world gives out this many automatic keys. Refusing later ones keeps the count within what a snapshot can hold.
const MAX_AUTOMATIC_KEYS: u64 = 1 << 61;

impl State {
    pub(super) fn reinsert_body(&mut self, handles: &mut HandleAllocator, key: u64, body: &Body) -> Result<Handle> {
        if self.registry.find_body(key).is_some() {
            return Err(Error::DuplicateKey(key));
        }
        let insert = |state: &mut Self, key| state.insert_body(handles, &Body { key, ..body.clone() });
        self.insert_under(key, |registry| &mut registry.body_keys, insert)
    }

    pub(super) fn reinsert_joint(&mut self, handles: &mut HandleAllocator, key: u64, joint: &Joint) -> Result<Handle> {
        if self.registry.find_joint(key).is_some() {
            return Err(Error::DuplicateKey(key));
        }
        let insert = |state: &mut Self, key| state.insert_joint(handles, &Joint { key, ..joint.clone() });
        self.insert_under(key, |registry| &mut registry.joint_keys, insert)
    }

    /// Makes `insert`, which takes a definition's key, use this free key.
    fn insert_under(
        &mut self,
        key: u64,
        keys: impl Fn(&mut Registry) -> &mut Keys,
        insert: impl FnOnce(&mut Self, Option<u64>) -> Result<Handle>,
    ) -> Result<Handle> {
        let Some(earlier_keys) = key.checked_sub(MAX_KEY + 1) else { return insert(self, Some(key)) };
        if earlier_keys >= MAX_AUTOMATIC_KEYS {
            return Err(Error::ReservedKey(key));
        }
        // For this one insertion, the wanted key is the next automatic one.
        let issued = std::mem::replace(&mut keys(&mut self.registry).issued, earlier_keys);
        let result = insert(self, None);
        let keys = keys(&mut self.registry);
        keys.issued = issued;
        if result.is_ok() {
            // The keys up to this one are final, so that a removal does not take back the skipped ones one at a time.
            keys.issued = issued.max(earlier_keys + 1);
            keys.issued_before_step = keys.issued_before_step.max(earlier_keys + 1);
        }
        result
    }
}
