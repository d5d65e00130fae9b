use std::ops::{Index, IndexMut};
use std::sync::Arc;

/// A growable array in copy-on-write chunks. A clone copies one pointer, and a write to a shared table copies the list
/// of chunks and one chunk.
#[derive(Clone, Default)]
pub(crate) struct Table<T> {
    chunks: Arc<[Arc<[T]>]>,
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
}

impl<T: Clone + Default> Table<T> {
    pub fn push(&mut self, item: T) -> u32 {
        let (chunk, within) = (self.len >> Self::SHIFT, self.len & Self::MASK);
        if chunk == self.chunks.len() {
            let spare = std::iter::repeat_n(Arc::default(), chunk / 2 + 1);
            self.chunks = self.chunks.iter().cloned().chain(spare).collect();
        }
        if within == self.chunks[chunk].len() {
            // The first chunk grows by steps, so that a small world stays small.
            let size = if chunk == 0 { (within + within / 4 + 1).min(Self::MASK + 1) } else { Self::MASK + 1 };
            let spare = std::iter::repeat_n(T::default(), size - within);
            Arc::make_mut(&mut self.chunks)[chunk] = self.chunks[chunk].iter().cloned().chain(spare).collect();
        }
        let index = self.len as u32;
        self.len += 1;
        self[index] = item;
        index
    }
}

impl<T> Index<u32> for Table<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: u32) -> &T {
        debug_assert!((index as usize) < self.len);
        &self.chunks[index as usize >> Self::SHIFT][index as usize & Self::MASK]
    }
}

impl<T: Clone> IndexMut<u32> for Table<T> {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut T {
        debug_assert!((index as usize) < self.len);
        let chunk = &mut Arc::make_mut(&mut self.chunks)[index as usize >> Self::SHIFT];
        &mut Arc::make_mut(chunk)[index as usize & Self::MASK]
    }
}
