//! Records behind generational handles.

use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

use super::capacity::grow;
use super::table::Table;
use crate::definition::Handle;
use crate::math::CompactSort;

#[derive(Clone, Default)]
struct Entry<T> {
    value: T,
    generation: Option<NonZeroU32>,
    /// [`LIVE`] for a live record. In a free slot it is the next free slot plus one, or 0 at the end of that list.
    next: u32,
}

const LIVE: u32 = u32::MAX;

/// A table of records with a free list. A removed record stays readable by slot until [`Slots::recycle`], so that the
/// next step can still name it in end events.
#[derive(Default)]
pub(crate) struct Slots<T> {
    entries: Table<Entry<T>>,
    /// The first free slot plus one, or 0 if there is none.
    free: u32,
    /// The slots of removed records that are still readable.
    retired: Vec<u32>,
    live: u32,
}

impl<T: Clone> Clone for Slots<T> {
    fn clone(&self) -> Self {
        Self { entries: self.entries.clone(), retired: self.retired.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        self.retired.clone_from(&source.retired);
        (self.entries, self.free, self.live) = (source.entries.clone(), source.free, source.live);
    }
}

impl<T: Clone + Default> Slots<T> {
    /// An empty table whose first insertions take these slots in turn. `None` unless they are the numbers from 0 up to
    /// their count, each once.
    pub fn with_slot_order(order: &[u32]) -> Option<Self> {
        let mut sorted = order.to_vec();
        sorted.compact_sort();
        sorted.into_iter().eq(0..u32::try_from(order.len()).ok()?).then(|| {
            let mut slots = Self::default();
            order.iter().for_each(|_| _ = slots.entries.push(Entry::default()));
            for &slot in order.iter().rev() {
                slots.entries[slot].next = std::mem::replace(&mut slots.free, slot + 1);
            }
            slots
        })
    }

    /// Makes `handle` the handle of the record in its slot.
    pub fn set_handle(&mut self, handle: Handle) {
        self.entries[handle.slot].generation = Some(handle.generation);
    }

    /// The slots of removed records that are still readable, in order of removal.
    pub fn retired(&self) -> &[u32] {
        &self.retired
    }

    /// See [`Table::prefetch_chunks`].
    pub fn prefetch_chunks(&self) {
        self.entries.prefetch_chunks();
    }

    /// See [`Table::prefetch_if_short`].
    pub fn prefetch_if_short(&self) {
        self.entries.prefetch_if_short();
    }

    /// How many records are live.
    pub fn len(&self) -> usize {
        self.live as usize
    }

    /// See [`Table::reserve`].
    pub fn reserve(&mut self, len: usize) {
        self.entries.reserve(len);
    }

    pub fn insert(&mut self, value: T, generation: NonZeroU32) -> u32 {
        let entry = Entry { value, generation: Some(generation), next: LIVE };
        self.live += 1;
        let Some(slot) = self.free.checked_sub(1) else { return self.entries.push(entry) };
        self.free = std::mem::replace(&mut self.entries[slot], entry).next;
        slot
    }

    /// Removes a record. Its handle is refused from now on.
    pub fn retire(&mut self, slot: u32) {
        self.entries[slot].next = 0;
        self.live -= 1;
        grow(&mut self.retired).push(slot);
    }

    /// Frees the slots of removed records.
    pub fn recycle(&mut self) {
        for slot in self.retired.drain(..) {
            self.entries[slot] = Entry { next: std::mem::replace(&mut self.free, slot + 1), ..Entry::default() };
        }
    }

    #[inline]
    pub fn is_live(&self, slot: u32) -> bool {
        self.entries[slot].next == LIVE
    }

    /// Whether a number, which may be out of range, is the slot of a live record.
    pub fn holds(&self, slot: u32) -> bool {
        (slot as usize) < self.entries.len() && self.is_live(slot)
    }

    /// The slot of a handle, if its record is live.
    #[inline]
    pub fn find(&self, handle: Handle) -> Option<u32> {
        let entry = ((handle.slot as usize) < self.entries.len()).then(|| &self.entries[handle.slot])?;
        (entry.next == LIVE && entry.generation == Some(handle.generation)).then_some(handle.slot)
    }

    #[inline]
    pub fn handle(&self, slot: u32) -> Handle {
        Handle { slot, generation: self.entries[slot].generation.unwrap_or(NonZeroU32::MAX) }
    }

    /// Whether every slot is live, retired or free, and only one of those.
    pub fn is_consistent(&self) -> bool {
        let free = std::iter::successors(self.free.checked_sub(1), |&slot| self.entries[slot].next.checked_sub(1));
        let free = free.take_while(|&slot| !self.is_live(slot)).take(self.entries.len() + 1);
        let mut all: Vec<u32> = self.slots().chain(free).chain(self.retired.iter().copied()).collect();
        all.compact_sort();
        self.slots().count() == self.len() && all.into_iter().eq(0..self.entries.len() as u32)
    }

    /// The live slots. Their order depends on the world's history, so it must not affect a result.
    pub fn slots(&self) -> impl Iterator<Item = u32> {
        (0..self.entries.len() as u32).filter(|&slot| self.is_live(slot))
    }
}

impl<T> Index<u32> for Slots<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, slot: u32) -> &T {
        &self.entries[slot].value
    }
}

impl<T: Clone> IndexMut<u32> for Slots<T> {
    #[inline]
    fn index_mut(&mut self, slot: u32) -> &mut T {
        &mut self.entries[slot].value
    }
}
