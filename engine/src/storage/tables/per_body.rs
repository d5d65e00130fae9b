//! A value that only a few bodies have at a time, such as a grab or a target pose.

use super::registry::Registry;

/// A body's value.
#[derive(Clone, Copy)]
pub(crate) struct BodyValue<T> {
    pub key: u64,
    /// The body's slot.
    pub body: u32,
    pub value: T,
}

/// At most one value for each body, in key order. Methods take bodies by slot.
pub(crate) struct PerBody<T>(Vec<BodyValue<T>>);

impl<T> Default for PerBody<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy> Clone for PerBody<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

impl<T: Copy> PerBody<T> {
    fn search(&self, registry: &Registry, body: u32) -> Result<usize, usize> {
        self.0.binary_search_by_key(&registry.bodies[body].key, |entry| entry.key)
    }

    pub fn get(&self, registry: &Registry, body: u32) -> Option<T> {
        self.search(registry, body).ok().map(|index| self.0[index].value)
    }

    pub fn set(&mut self, registry: &Registry, body: u32, value: T) {
        match self.search(registry, body) {
            Ok(index) => self.0[index].value = value,
            Err(index) => self.0.insert(index, BodyValue { key: registry.bodies[body].key, body, value }),
        }
    }

    #[inline]
    pub fn remove(&mut self, registry: &Registry, body: u32) -> Option<T> {
        // Most worlds have no values, and then the body's record need not be read.
        if self.0.is_empty() {
            return None;
        }
        self.search(registry, body).ok().map(|index| self.0.remove(index).value)
    }

    pub fn entries(&self) -> &[BodyValue<T>] {
        &self.0
    }

    /// Visits each value in key order, and keeps those for which `keep` returns true.
    pub fn retain(&mut self, mut keep: impl FnMut(u32, &mut T) -> bool) {
        self.0.retain_mut(|entry| keep(entry.body, &mut entry.value));
    }
}
