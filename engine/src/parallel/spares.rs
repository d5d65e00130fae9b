//! Memory that any thread can borrow.

use std::sync::{Mutex, PoisonError};

/// It holds as many items as have ever been in use at once. A clone starts with none.
#[derive(Default)]
pub(crate) struct Spares<T>(Mutex<Vec<T>>);

impl<T: Default> Clone for Spares<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<T: Default> Spares<T> {
    /// Lends an item to `work`. The item is as its last user left it, or new.
    pub fn with(&self, work: impl FnOnce(&mut T)) {
        let items = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut item = items().pop().unwrap_or_default();
        work(&mut item);
        items().push(item);
    }
}
