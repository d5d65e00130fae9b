//! A tree of the awake shapes, built only once enough queries have come to pay for it.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::broadphase::{Entry, Tree};
use crate::math::Bounds;
use crate::storage::{Proxies, ProxyFlags};

/// Building the tree costs about as much as this many scans of the rows.
const SCANS: u32 = 24;

/// A scan of this few rows is as quick as a walk through their tree.
const FEW: usize = 64;

/// Rows that are no awake shape's.
pub(super) const HIDDEN: ProxyFlags = ProxyFlags::DEAD.union(ProxyFlags::STATIC);

/// A cache, which never reaches a result.
#[derive(Default)]
pub(crate) struct AwakeIndex {
    scans: AtomicU32,
    /// The tree, and how many rows it covers.
    built: OnceLock<Box<(Tree, usize)>>,
}

impl AwakeIndex {
    /// Forgets everything, as it must when rows are moved or renumbered.
    #[inline]
    pub fn clear(&mut self) {
        *self = Self::default();
    }

    /// The boxes with which some rows are in the tree. An edit that moves them in place hands these to `refile`.
    pub fn entries_of(&self, proxies: &Proxies, rows: impl Iterator<Item = u32>) -> Vec<(Bounds, u32)> {
        let Some(&(_, covered)) = self.built.get().map(Box::as_ref) else { return Vec::new() };
        rows.filter(|&row| (row as usize) < covered).map(|row| (proxies.bounds[row as usize], row)).collect()
    }

    pub fn update_entries(&mut self, proxies: &Proxies, filed: Vec<(Bounds, u32)>) {
        let Some((tree, _)) = self.built.get_mut().map(Box::as_mut) else { return };
        for (old, row) in filed.into_iter().filter(|&(old, row)| old != proxies.bounds[row as usize]) {
            tree.remove(&old, row);
            if !proxies.header[row as usize].flags.intersects(HIDDEN) {
                tree.insert(proxies.bounds[row as usize], row);
            }
        }
        tree.rebuild_if_degraded();
    }

    /// Takes in the rows that edits have added, so that queries between edits neither rebuild it nor scan them.
    #[inline]
    pub fn add_new_rows(&mut self, proxies: &Proxies) {
        let Some((tree, covered)) =
            self.built.get_mut().map(Box::as_mut).filter(|(_, covered)| proxies.len() > covered + FEW)
        else {
            return;
        };
        if tree.len() > 2 * (proxies.len() - proxies.stale.min(proxies.len())) + FEW {
            return self.clear();
        }
        shown(proxies, std::mem::replace(covered, proxies.len()))
            .for_each(|row| tree.insert(proxies.bounds[row], row as u32));
        tree.rebuild_if_degraded();
    }

    /// Counts a query. Returns the tree if there is one by now, and the first row that is left to scan.
    #[inline]
    pub(super) fn consult(&self, proxies: &Proxies) -> (Option<&Tree>, usize) {
        // Only one thread draws the number that builds, and the others go on scanning, so that none waits.
        if self.built.get().is_none() && proxies.len() > FEW && self.scans.fetch_add(1, Ordering::Relaxed) == SCANS {
            self.built.get_or_init(|| Box::new(build(proxies)));
        }
        self.built.get().map(Box::as_ref).map_or((None, 0), |(tree, covered)| (Some(tree), *covered))
    }
}

fn shown(proxies: &Proxies, first: usize) -> impl Iterator<Item = usize> {
    (first..proxies.len()).filter(|&row| !proxies.header[row].flags.intersects(HIDDEN))
}

#[cold]
fn build(proxies: &Proxies) -> (Tree, usize) {
    sweep2d_profiling::zone!("index awake shapes");
    let mut entries = Vec::with_capacity(proxies.len());
    entries.extend(shown(proxies, 0).map(|row| Entry::new(proxies.bounds[row], row as u32)));
    let mut tree = Tree::default();
    tree.build(&mut entries);
    (tree, proxies.len())
}
