//! Builds a tree all at once, from its items sorted along a Morton curve.

use super::node::{Entry, Node};
use super::tree::Tree;
use crate::math::{Bounds, Vec2, max};
use crate::simd::WIDTH;

/// An item, its box, and the Morton code of the box's centre.
#[derive(Clone, Copy)]
pub(crate) struct TreeItem {
    entry: Entry,
    code: u32,
}

impl TreeItem {
    #[inline(always)]
    pub fn new(bounds: Bounds, item: u32, class: u8) -> Self {
        Self { entry: Entry { bounds, item, classes: 1 << class }, code: 0 }
    }
}

impl Tree {
    /// Replaces all items. This reorders `entries`.
    pub fn build(&mut self, entries: &mut [TreeItem]) {
        self.nodes.clear();
        self.changed.set();
        (self.free, self.len, self.inserted) = (0, entries.len() as u32, 0);
        if !entries.is_empty() {
            self.root = self.build_node(entries).item;
        }
    }

    /// Builds the tree again once a third of its items have been inserted one by one, which makes for poor nodes.
    pub fn rebuild_if_degraded(&mut self) {
        if self.inserted > self.len / 3 + 8 * WIDTH as u32 {
            let mut entries = Vec::with_capacity(self.len());
            let everywhere = Bounds { low: Bounds::EMPTY.high, high: Bounds::EMPTY.low };
            self.overlapping(&everywhere, |node, lane| entries.push(TreeItem { entry: node.entry(lane), code: 0 }));
            *self = Self::default();
            self.build(&mut entries);
        }
    }

    /// Returns the new node's entry. An inner node's entries are cut into eight parts, always cutting the largest.
    fn build_node(&mut self, entries: &mut [TreeItem]) -> Entry {
        let node = if entries.len() <= WIDTH {
            Node::of(true, entries.iter().map(|item| item.entry))
        } else {
            // Equal codes mean that none has been computed yet, or that these entries are too close for their codes
            // to differ. Either way, compute codes on the scale of these entries.
            if entries[0].code == entries[entries.len() - 1].code {
                sort_along_curve(entries);
            }
            let (mut cuts, mut parts) = ([0; WIDTH + 1], 1);
            cuts[1] = entries.len();
            while parts < WIDTH {
                let largest = (0..parts).max_by_key(|&part| cuts[part + 1] - cuts[part]).unwrap_or(0);
                let part = &entries[cuts[largest]..cuts[largest + 1]];
                if part.len() <= WIDTH {
                    break;
                }
                cuts.copy_within(largest + 1..=parts, largest + 2);
                cuts[largest + 1] = cuts[largest] + cut(part);
                parts += 1;
            }
            let mut node = Node::of(false, []);
            (0..parts).for_each(|part| node.push(self.build_node(&mut entries[cuts[part]..cuts[part + 1]])));
            node
        };
        node.as_entry(self.nodes.push(node))
    }
}

/// Where to cut entries that are sorted by code: where their highest differing bit turns from 0 to 1, or in the middle
/// if the codes are equal.
fn cut(entries: &[TreeItem]) -> usize {
    match (entries[0].code ^ entries[entries.len() - 1].code).checked_ilog2() {
        Some(bit) => entries.partition_point(|entry| entry.code >> bit & 1 == 0),
        None => entries.len() / 2,
    }
}

fn sort_along_curve(entries: &mut [TreeItem]) {
    let around = |all: Bounds, at: Vec2| all.union(&Bounds { low: at, high: at });
    let all = entries.iter().map(|item| item.entry.bounds.center()).fold(Bounds::EMPTY, around);
    let scale = 65535.0 / max(max(all.size().x, all.size().y), 1e-20);
    for TreeItem { entry, code } in entries.iter_mut() {
        let at = (entry.bounds.center() - all.low) * scale;
        *code = spread(at.x as u16) | spread(at.y as u16) << 1;
    }
    entries.sort_unstable_by_key(|entry| entry.code);
}

/// Moves bit i to bit 2i, for interleaving.
#[inline(always)]
fn spread(bits: u16) -> u32 {
    let steps = [(8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)];
    steps.into_iter().fold(u32::from(bits), |bits, (shift, mask)| (bits | bits << shift) & mask)
}
