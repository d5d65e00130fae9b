//! A tree of the awake shapes, built only once there have been enough queries since the last step to repay its cost.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, OnceLock};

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
    built: OnceLock<Box<BuiltTree>>,
    /// The last tree that was dropped, whose memory the next one reuses.
    spare: Mutex<Option<Box<BuiltTree>>>,
}

#[derive(Default)]
struct BuiltTree {
    tree: Tree,
    /// How many rows the tree covers.
    covered: usize,
    /// Scratch for building it.
    items: Vec<TreeItem>,
}

impl AwakeIndex {
    /// Forgets everything, as it must when rows are moved or renumbered.
    #[inline]
    pub fn clear(&mut self) {
        *self.scans.get_mut() = 0;
        if let Some(built) = self.built.take() {
            self.spare = Mutex::new(Some(built));
        }
    }

    /// The given rows that are in the tree, each with its box. Call this before an edit that moves the rows' boxes.
    pub fn entries_of(&self, proxies: &Proxies, rows: impl Iterator<Item = u32>) -> Vec<(Bounds, u32)> {
        let Some(&BuiltTree { covered, .. }) = self.built.get().map(Box::as_ref) else { return Vec::new() };
        rows.filter(|&row| (row as usize) < covered).map(|row| (proxies.bounds[row as usize], row)).collect()
    }

    /// Moves what [`entries_of`](Self::entries_of) returned to the rows' present boxes.
    pub fn update_entries(&mut self, proxies: &Proxies, entries: Vec<(Bounds, u32)>) {
        let Some(BuiltTree { tree, .. }) = self.built.get_mut().map(Box::as_mut) else { return };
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
        let Some(BuiltTree { tree, covered, .. }) =
            self.built.get_mut().map(Box::as_mut).filter(|built| proxies.len() > built.covered + MAX_SCANNED_ROWS)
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
            let spare = self.spare.lock().ok().and_then(|mut spare| spare.take());
            self.built.get_or_init(|| build(proxies, spare.unwrap_or_default()));
        }
        self.built.get().map_or((None, 0), |built| (Some(&built.tree), built.covered))
    }
}

fn awake_rows(proxies: &Proxies, first: usize) -> impl Iterator<Item = usize> {
    (first..proxies.len()).filter(|&row| !proxies.header[row].flags.intersects(NOT_AWAKE))
}

#[cold]
fn build(proxies: &Proxies, mut built: Box<BuiltTree>) -> Box<BuiltTree> {
    sweep2d_profiling::zone!("index awake shapes");
    let BuiltTree { tree, covered, items } = &mut *built;
    let item = |row: usize| TreeItem::new(proxies.bounds[row], row as u32, proxies.header[row].shape_class);
    items.clear();
    items.reserve(proxies.len());
    items.extend(awake_rows(proxies, 0).map(item));
    tree.build(items);
    *covered = proxies.len();
    built
}
