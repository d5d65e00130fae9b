//! The disjoint-set forest of islands, while several tasks work on it.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use crate::parallel::{Team, atomics};
use crate::storage::find_root;

/// The fewest rows that are worth a parallel task.
pub(super) const GRAIN: usize = 512;

/// Each row's parent. Whatever a task reads there is an ancestor of the row, so tasks need no ordering between them.
#[derive(Clone, Copy)]
pub(super) struct Forest<'a>(&'a [AtomicU32]);

impl<'a> Forest<'a> {
    pub fn new(parents: &'a mut [u32]) -> Self {
        Self(atomics(parents))
    }

    #[inline(always)]
    fn parent(self, row: u32) -> u32 {
        self.0[row as usize].load(Relaxed)
    }

    /// Points every row straight at its root, and calls `visit` with the row and the root.
    #[inline(always)]
    pub fn flatten(self, team: Team, visit: impl Fn(usize, usize) + Sync) {
        team.ranges(0..self.0.len(), GRAIN, |rows| {
            for row in rows {
                // A parent mostly comes before its child, and so already points at the root.
                let parent = self.parent(row as u32);
                // The walk must not halve paths, as `find_root` does. That writes to other tasks' rows, and could
                // replace a root that such a task has just stored with a nearer ancestor.
                let mut root = self.parent(parent);
                while self.parent(root) != root {
                    root = self.parent(root);
                }
                // A store that changes nothing would still take the cache line from the other workers.
                if root != parent {
                    self.0[row].store(root, Relaxed);
                }
                visit(row, root as usize);
            }
        });
    }

    /// Joins two trees under the lower root, so the final roots do not depend on the order of merging.
    #[inline(always)]
    pub fn merge(self, mut a: u32, mut b: u32) {
        loop {
            (a, b) = (find_root(self.0, a), find_root(self.0, b));
            let (low, high) = (a.min(b), a.max(b));
            if a == b || self.0[high as usize].compare_exchange(high, low, Relaxed, Relaxed).is_ok() {
                return;
            }
        }
    }
}
