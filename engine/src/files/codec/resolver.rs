//! How a decoder turns the keys in a file into slots.

use crate::storage::Registry;

/// Finds the slots of the bodies, shapes and joints that a file names.
pub(crate) trait KeyResolver {
    fn registry(&self) -> &Registry;

    /// The slot of the shape that has this number in the body with this slot.
    fn find_shape(&self, body: u32, number: u32) -> Option<u32> {
        self.registry().find_shape(body, number)
    }

    /// The slot of a placeholder for a body that was removed, or `None` if the value may not name such a body.
    fn removed_body(&mut self, _key: u64, _user_data: u64) -> Option<u32> {
        None
    }

    /// The slot of a placeholder for a shape that was removed, or `None` if the value may not name such a shape.
    fn removed_shape(&mut self, _body: u32, _number: u32, _user_data: u64) -> Option<u32> {
        None
    }
}

/// Resolves keys in a running world, for the entries of a recording.
impl KeyResolver for &Registry {
    fn registry(&self) -> &Registry {
        self
    }
}
