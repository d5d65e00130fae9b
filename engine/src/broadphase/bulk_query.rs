//! Looks up many boxes in a tree at once.
//!
//! One descent is a chain of loads that wait for each other, with a branch at each node that cannot be predicted. Here
//! the descents of all boxes take turns in a queue. Their loads then overlap, and a node's result only decides how far
//! the queue grows.

use std::hint::select_unpredictable;

use super::grid::LeafGrid;
use super::node::Node;
use super::tree::Tree;
use crate::math::Bounds;
use crate::simd::{Lanes, ones};

/// The most boxes in one lookup. A set of them fits in a `u64`.
pub(crate) const QUERY_BLOCK: usize = 64;

/// This few boxes descend one after another, which is quicker than setting up the queues.
const FEW_BOXES: usize = 8;

/// The length of each queue. It is a power of two, so that an index needs no bounds check.
const QUEUE: usize = 2 * QUERY_BLOCK;

/// Some entries of a node that overlap one of the boxes.
#[derive(Clone, Copy)]
struct Found<'a> {
    node: &'a Node,
    query: u32,
    lanes: u32,
}

/// The inner nodes that are yet to be descended, in a ring, and after that ring the leaves that are yet to be visited.
struct Queues<'a> {
    items: [Found<'a>; 2 * QUEUE],
    head: usize,
    tail: usize,
    leaves: usize,
}

impl<'a> Queues<'a> {
    /// Keeps what was found unless it has no lanes, with no branch. Each queue must have room for one more.
    #[inline(always)]
    fn push(&mut self, found: Found<'a>) {
        let (is_leaf, is_kept) = (found.node.leaf, found.lanes != 0);
        self.items[select_unpredictable(is_leaf, QUEUE + self.leaves % QUEUE, self.tail % QUEUE)] = found;
        self.leaves += usize::from(is_kept & is_leaf);
        self.tail += usize::from(is_kept & !is_leaf);
    }
}

impl Tree {
    /// For each of up to [`QUERY_BLOCK`] boxes, calls `visit` with its index, and each leaf and set of lanes that it
    /// overlaps. A `grid` must be up to date with this tree.
    #[inline(always)]
    pub fn overlapping_each<L: Lanes>(
        &self,
        grid: Option<&LeafGrid>,
        boxes: &[Bounds],
        mut visit: impl FnMut(usize, &Node, u32),
    ) {
        assert!(boxes.len() <= QUERY_BLOCK);
        let Some(root) = self.root().filter(|_| !boxes.is_empty()) else { return };
        if boxes.len() <= FEW_BOXES {
            for (query, bounds) in boxes.iter().enumerate() {
                self.overlapping_in::<L>(bounds, |leaf, lane| visit(query, leaf, 1 << lane));
            }
            return;
        }
        let mut queues = Queues { items: [Found { node: root, query: 0, lanes: 0 }; _], head: 0, tail: 0, leaves: 0 };
        let grid = grid.filter(|grid| !grid.is_empty());
        for (query, bounds) in (0..).zip(boxes) {
            let lanes = root.overlapping::<L>(bounds);
            let Some(leaves) = grid.filter(|_| lanes != 0).and_then(
                #[inline(always)]
                |grid| grid.leaves_near(bounds),
            ) else {
                queues.push(Found { node: root, query, lanes });
                continue;
            };
            for leaf in leaves.iter().map(|&leaf| self.node(leaf)) {
                let lanes = leaf.overlapping::<L>(bounds);
                if lanes != 0 {
                    visit(query as usize, leaf, lanes);
                }
            }
        }
        while queues.head != queues.tail || queues.leaves > 0 {
            while queues.head != queues.tail && queues.leaves < QUEUE - 1 {
                let Found { node, query, lanes } = queues.items[queues.head % QUEUE];
                let bounds = &boxes[query as usize];
                queues.head += 1;
                if queues.tail - queues.head > QUEUE - 3 {
                    // A box that meets most of the tree would overfill the ring.
                    self.descend::<L>(node, lanes, bounds, &mut |leaf, lane| visit(query as usize, leaf, 1 << lane));
                    continue;
                }
                let child = self.node(node.item(ones(lanes).next().unwrap_or(0)));
                queues.push(Found { node, query, lanes: lanes & (lanes - 1) });
                queues.push(Found { node: child, query, lanes: child.overlapping::<L>(bounds) });
            }
            for found in &queues.items[QUEUE..][..std::mem::take(&mut queues.leaves)] {
                visit(found.query as usize, found.node, found.lanes);
            }
        }
    }
}

/// Gathers the boxes of some rows into blocks, and calls `look_up` with each block's boxes and their rows. `query` gives a
/// row's box, and whether it is to be looked up.
#[inline(always)]
pub(crate) fn in_query_blocks(
    mut rows: impl Iterator<Item = usize>,
    query: impl Fn(usize) -> (Bounds, bool),
    mut look_up: impl FnMut(&[Bounds], &[u32]),
) {
    let (mut boxes, mut block_rows) = ([Bounds::EMPTY; QUERY_BLOCK], [0; QUERY_BLOCK]);
    loop {
        let mut len = 0;
        while len < QUERY_BLOCK
            && let Some(row) = rows.next()
        {
            let (bounds, is_wanted) = query(row);
            (boxes[len], block_rows[len]) = (bounds, row as u32);
            len += usize::from(is_wanted);
        }
        if len == 0 {
            return;
        }
        look_up(&boxes[..len], &block_rows[..len]);
    }
}
