//! Finding a root in the disjoint-set forest of islands.

use std::cell::Cell;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

/// A row's link to its parent in the forest. A root is its own parent.
pub(crate) trait Parent {
    fn get(&self) -> u32;

    /// Points the link at a farther ancestor, which shortens later searches. A read-only link stays as it is.
    fn skip_to(&self, ancestor: u32);
}

impl Parent for u32 {
    #[inline(always)]
    fn get(&self) -> u32 {
        *self
    }

    #[inline(always)]
    fn skip_to(&self, _: u32) {}
}

impl Parent for Cell<u32> {
    #[inline(always)]
    fn get(&self) -> u32 {
        Cell::get(self)
    }

    #[inline(always)]
    fn skip_to(&self, ancestor: u32) {
        self.set(ancestor);
    }
}

/// Whatever a task reads here is an ancestor of the row, so tasks need no ordering between them.
impl Parent for AtomicU32 {
    #[inline(always)]
    fn get(&self) -> u32 {
        self.load(Relaxed)
    }

    #[inline(always)]
    fn skip_to(&self, ancestor: u32) {
        self.store(ancestor, Relaxed);
    }
}

/// The root of a row's island, found with path halving.
#[inline(always)]
pub(crate) fn find_root(parents: &[impl Parent], mut row: u32) -> u32 {
    loop {
        let parent = parents[row as usize].get();
        let grandparent = parents[parent as usize].get();
        if grandparent == parent {
            return parent;
        }
        parents[row as usize].skip_to(grandparent);
        row = grandparent;
    }
}
