//! A copy-on-write array.

use std::ops::{Index, IndexMut};

// The standard `Arc` needs a locked instruction to check that it is unique, which would be most of a write's cost.
use triomphe::Arc;

use crate::simd::prefetch_all;

const MAX_PREFETCHED_BYTES: usize = 2048;

/// A growable array in copy-on-write chunks. A clone copies one pointer, and a write to a shared table copies the list
/// of chunks and one chunk.
#[derive(Clone, Default)]
pub(crate) struct Table<T> {
    chunks: Option<Arc<[Arc<[T]>]>>,
    len: usize,
}

impl<T> Table<T> {
    /// A chunk holds 2^SHIFT items, in 8 to 16 KiB.
    const SHIFT: u32 = (16384 / size_of::<T>()).ilog2();
    const MASK: usize = (1 << Self::SHIFT) - 1;

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Forgets the items and keeps their memory.
    pub fn clear(&mut self) {
        self.len = 0;
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.chunks().iter().flat_map(|chunk| chunk.iter()).take(self.len)
    }

    /// Prefetches the list of chunks.
    #[inline]
    pub fn prefetch_chunks(&self) {
        prefetch_all(self.chunks());
    }

    /// Prefetches the items, if they are so few that a caller is likely to need most of them.
    #[inline]
    pub fn prefetch_if_short(&self) {
        if self.len * size_of::<T>() <= MAX_PREFETCHED_BYTES {
            self.chunks().iter().take(1).for_each(|first| prefetch_all(&first[..self.len.min(first.len())]));
        }
    }

    #[inline(always)]
    fn chunks(&self) -> &[Arc<[T]>] {
        self.chunks.as_deref().unwrap_or_default()
    }

    #[inline(always)]
    fn chunks_mut(&mut self) -> &mut [Arc<[T]>] {
        self.chunks.as_mut().map(unshared).unwrap_or_default()
    }
}

impl<T: Clone + Default> Table<T> {
    /// Makes room for this many items, as far as one chunk holds them.
    pub fn reserve(&mut self, len: usize) {
        let len = len.min(Self::MASK + 1);
        if self.chunks().first().is_some_and(|first| first.len() < len) {
            self.chunks_mut()[0] = extended(&self.chunks()[0], len, T::default());
        }
    }

    pub fn push(&mut self, item: T) -> u32 {
        let (chunk, within) = (self.len >> Self::SHIFT, self.len & Self::MASK);
        if chunk == self.chunks().len() {
            self.chunks = Some(extended(self.chunks(), chunk + chunk / 2 + 1, Arc::from(Vec::new())));
        }
        if within == self.chunks()[chunk].len() {
            // The first chunk grows by steps, so that a small world stays small.
            let size = match (chunk, within) {
                (0, ..16) => within + 1,
                (0, _) => (2 * within).min(Self::MASK + 1),
                _ => Self::MASK + 1,
            };
            self.chunks_mut()[chunk] = extended(&self.chunks()[chunk], size, T::default());
        }
        let index = self.len as u32;
        self.len += 1;
        self[index] = item;
        index
    }
}

impl<T: Clone> From<&[T]> for Table<T> {
    fn from(items: &[T]) -> Self {
        let chunks = items.chunks(Self::MASK + 1).map(|chunk| chunk.iter().cloned().collect());
        Self { chunks: Some(chunks.collect()), len: items.len() }
    }
}

/// A copy of `items`, padded to `len` with `spare`.
fn extended<T: Clone>(items: &[T], len: usize, spare: T) -> Arc<[T]> {
    items.iter().cloned().chain(std::iter::repeat_n(spare, len - items.len())).collect()
}

/// The items, for writing. They are copied first if another table shares them.
#[inline(always)]
fn unshared<T: Clone>(items: &mut Arc<[T]>) -> &mut [T] {
    #[cold]
    fn copy<T: Clone>(items: &mut Arc<[T]>) {
        *items = items.iter().cloned().collect();
    }
    if !items.is_unique() {
        copy(items);
    }
    Arc::get_mut(items).expect("nothing else has these items")
}

impl<T> Index<u32> for Table<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: u32) -> &T {
        debug_assert!((index as usize) < self.len);
        &self.chunks()[index as usize >> Self::SHIFT][index as usize & Self::MASK]
    }
}

impl<T: Clone> IndexMut<u32> for Table<T> {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut T {
        debug_assert!((index as usize) < self.len);
        &mut unshared(&mut self.chunks_mut()[index as usize >> Self::SHIFT])[index as usize & Self::MASK]
    }
}
