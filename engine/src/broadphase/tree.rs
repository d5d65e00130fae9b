//! A bounding-volume tree with eight children a node, in copy-on-write chunks.

use std::ops::ControlFlow;

use super::node::{Entry, Node};
use crate::math::Bounds;
use crate::simd::{Lanes, Portable, WIDTH, ones};
use crate::storage::{Changed, Classes, Table};

/// Items with boxes. The tree's shape depends on its history, so the order in which it finds items must not affect a
/// result.
#[derive(Clone, Default)]
pub(crate) struct Tree {
    pub nodes: Table<Node>,
    pub(super) root: u32,
    /// The first unused node plus one, or 0. Each unused node's first item continues the list in the same way.
    pub(super) free: u32,
    pub(super) len: u32,
    /// Insertions since it was last built in bulk.
    pub(super) inserted: u32,
    /// Set whenever an item comes or goes.
    pub changed: Changed,
}

impl Tree {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn len(&self) -> usize {
        self.len as usize
    }

    #[inline(always)]
    pub fn root(&self) -> Option<&Node> {
        (!self.is_empty()).then(|| self.node(self.root))
    }

    #[inline(always)]
    pub fn node(&self, index: u32) -> &Node {
        &self.nodes[index]
    }

    /// Calls `visit` with the leaf and lane of each item whose box overlaps `bounds`.
    #[inline(always)]
    pub fn overlapping(&self, bounds: &Bounds, visit: impl FnMut(&Node, usize)) {
        self.overlapping_in::<Portable>(bounds, visit);
    }

    /// [`Self::overlapping`] inside a kernel.
    #[inline(always)]
    pub fn overlapping_in<L: Lanes>(&self, bounds: &Bounds, mut visit: impl FnMut(&Node, usize)) {
        let Some(root) = self.root() else { return };
        let lanes = root.overlapping::<L>(bounds);
        if lanes != 0 {
            self.descend::<L>(root, lanes, bounds, &mut visit);
        }
    }

    /// Calls `visit`, until it breaks, with each item whose box overlaps `bounds` and whose class is in `classes`.
    pub fn search(
        &self,
        bounds: &Bounds,
        classes: Classes,
        visit: &mut impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.root().map_or(ControlFlow::Continue(()), |root| self.search_under(root, bounds, classes, visit))
    }

    fn search_under(
        &self,
        node: &Node,
        bounds: &Bounds,
        classes: Classes,
        visit: &mut impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let lanes = ones(node.overlapping::<Portable>(bounds)).filter(|&lane| node.entry(lane).classes & classes != 0);
        lanes.map(|lane| node.item(lane)).try_for_each(|item| {
            if node.leaf { visit(item) } else { self.search_under(self.node(item), bounds, classes, visit) }
        })
    }

    /// Visits what is under these lanes of a node.
    #[inline(always)]
    pub(super) fn descend<L: Lanes>(
        &self,
        node: &Node,
        lanes: u32,
        bounds: &Bounds,
        visit: &mut impl FnMut(&Node, usize),
    ) {
        L::out_of_line(
            #[inline(always)]
            || {
                let (mut node, mut lanes) = (node, lanes);
                while lanes != 0 && !node.leaf {
                    let child = self.node(node.item(lanes.trailing_zeros() as usize));
                    let child_lanes = child.overlapping::<L>(bounds);
                    lanes &= lanes - 1;
                    // The last child needs no call, and most small boxes meet only one.
                    if lanes == 0 {
                        (node, lanes) = (child, child_lanes);
                    } else if child_lanes != 0 {
                        self.descend::<L>(child, child_lanes, bounds, visit);
                    }
                }
                for lane in ones(lanes) {
                    visit(node, lane);
                }
            },
        );
    }

    pub fn insert(&mut self, bounds: Bounds, item: u32, class: u8) {
        if self.is_empty() {
            self.nodes.clear();
            (self.free, self.root) = (0, self.nodes.push(Node::default()));
        }
        if let Some(sibling) = self.insert_under(self.root, Entry { bounds, item, classes: 1 << class }) {
            self.root = self.allocate(Node::of(false, [self.node(self.root).as_entry(self.root), sibling]));
        }
        self.len += 1;
        self.inserted += 1;
        self.changed.set();
    }

    /// Returns the entry of a new sibling if the node had to split.
    fn insert_under(&mut self, index: u32, mut entry: Entry) -> Option<Entry> {
        if !self.node(index).leaf {
            let lane = self.node(index).best_for(&entry.bounds);
            let old = self.node(index).entry(lane);
            let sibling = self.insert_under(old.item, entry);
            let grown = Entry { bounds: old.bounds.union(&entry.bounds), classes: old.classes | entry.classes, ..old };
            let new = if sibling.is_some() { self.node(old.item).as_entry(old.item) } else { grown };
            if new != old {
                self.nodes[index].set(lane, new);
            }
            entry = sibling?;
        }
        let node = &mut self.nodes[index];
        if node.len() < WIDTH {
            node.push(entry);
            return None;
        }
        let [kept, sibling] = node.split(entry);
        *node = kept;
        Some(sibling.as_entry(self.allocate(sibling)))
    }

    fn allocate(&mut self, node: Node) -> u32 {
        let Some(index) = self.free.checked_sub(1) else { return self.nodes.push(node) };
        self.free = std::mem::replace(&mut self.nodes[index], node).items[0];
        index
    }

    /// Removes an item, given the box that it was inserted with.
    pub fn remove(&mut self, bounds: &Bounds, item: u32) {
        let found = !self.is_empty() && self.remove_under(self.root, bounds, item);
        debug_assert!(found, "the item is in the tree");
        self.len -= u32::from(found);
        self.changed.set();
    }

    /// Returns whether it found the item.
    fn remove_under(&mut self, index: u32, bounds: &Bounds, item: u32) -> bool {
        let node = self.node(index);
        if node.leaf {
            let lane = node.items[..node.len()].iter().position(|&other| other == item);
            return lane.map(|lane| self.nodes[index].remove(lane)).is_some();
        }
        let inside_out = Bounds { low: bounds.high, high: bounds.low };
        // A box contains another exactly when it passes the overlap test against that box with its corners swapped.
        for lane in ones(node.overlapping::<Portable>(&inside_out)) {
            let child = self.node(index).item(lane);
            if !self.remove_under(child, bounds, item) {
                continue;
            }
            let new = self.node(child).as_entry(child);
            if self.node(child).len() == 0 {
                self.nodes[index].remove(lane);
                self.nodes[child].items[0] = std::mem::replace(&mut self.free, child + 1);
            } else if new != self.node(index).entry(lane) {
                self.nodes[index].set(lane, new);
            }
            return true;
        }
        false
    }
}
