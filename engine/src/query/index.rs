//! A tree of the awake shapes, built only once there have been enough queries since the last step to repay its cost.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::broadphase::{Tree, TreeItem};
use crate::math::Bounds;
use crate::storage::{Proxies, ProxyFlags};

/// Building the tree costs about as much as this many scans of the rows.
const SCANS_BEFORE_BUILD: u32 = 24;

/// A scan of this few rows is as quick as a walk through their tree.
const MAX_SCANNED_ROWS: usize = 64;

/// A proxy with either of these flags is not that of an awake shape.
pub(super) const NOT_AWAKE: ProxyFlags = ProxyFlags::DEAD.union(ProxyFlags::STATIC);

/// A cache. Queries give the same answers with the tree as with a scan.
#[derive(Default)]
pub(crate) struct AwakeIndex {
    /// How many queries have scanned the rows since the last step.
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

    /// The given rows that are in the tree, each with its box. Call this before an edit that moves the rows' boxes.
    pub fn entries_of(&self, proxies: &Proxies, rows: impl Iterator<Item = u32>) -> Vec<(Bounds, u32)> {
        let Some(&(_, covered)) = self.built.get().map(Box::as_ref) else { return Vec::new() };
        rows.filter(|&row| (row as usize) < covered).map(|row| (proxies.bounds[row as usize], row)).collect()
    }

    /// Moves what [`entries_of`](Self::entries_of) returned to the rows' present boxes.
    pub fn update_entries(&mut self, proxies: &Proxies, entries: Vec<(Bounds, u32)>) {
        let Some((tree, _)) = self.built.get_mut().map(Box::as_mut) else { return };
        for (old, row) in entries.into_iter().filter(|&(old, row)| old != proxies.bounds[row as usize]) {
            tree.remove(&old, row);
            if !proxies.header[row as usize].flags.intersects(NOT_AWAKE) {
                tree.insert(proxies.bounds[row as usize], row, proxies.header[row as usize].shape_class);
            }
        }
        tree.rebuild_if_degraded();
    }

    /// Inserts the rows that edits have added, once there are too many to scan. A tree that is mostly dead rows is dropped.
    #[inline]
    pub fn add_new_rows(&mut self, proxies: &Proxies) {
        let Some((tree, covered)) =
            self.built.get_mut().map(Box::as_mut).filter(|(_, covered)| proxies.len() > covered + MAX_SCANNED_ROWS)
        else {
            return;
        };
        if tree.len() > 2 * (proxies.len() - proxies.stale.min(proxies.len())) + MAX_SCANNED_ROWS {
            return self.clear();
        }
        awake_rows(proxies, std::mem::replace(covered, proxies.len()))
            .for_each(|row| tree.insert(proxies.bounds[row], row as u32, proxies.header[row].shape_class));
        tree.rebuild_if_degraded();
    }

    /// Counts a query. Returns the tree if there is one by now, and the first row that is left to scan.
    #[inline]
    pub(super) fn tree_for_query(&self, proxies: &Proxies) -> (Option<&Tree>, usize) {
        // Only the thread whose query reaches the count builds the tree. The others go on scanning, so that none waits.
        if self.built.get().is_none()
            && proxies.len() > MAX_SCANNED_ROWS
            && self.scans.fetch_add(1, Ordering::Relaxed) == SCANS_BEFORE_BUILD
        {
            self.built.get_or_init(|| Box::new(build(proxies)));
        }
        self.built.get().map(Box::as_ref).map_or((None, 0), |(tree, covered)| (Some(tree), *covered))
    }
}

fn awake_rows(proxies: &Proxies, first: usize) -> impl Iterator<Item = usize> {
    (first..proxies.len()).filter(|&row| !proxies.header[row].flags.intersects(NOT_AWAKE))
}

#[cold]
fn build(proxies: &Proxies) -> (Tree, usize) {
    sweep2d_profiling::zone!("index awake shapes");
    let mut entries = Vec::with_capacity(proxies.len());
    let item = |row: usize| TreeItem::new(proxies.bounds[row], row as u32, proxies.header[row].shape_class);
    entries.extend(awake_rows(proxies, 0).map(item));
    let mut tree = Tree::default();
    tree.build(&mut entries);
    (tree, proxies.len())
}
