//! A grid over the fixed tree, which leads a small box straight to the few leaves near it.
//!
//! Each cell lists the leaves that have a shape in that cell or in the next one up on either axis. So the cell of a box's
//! low corner has all that the box can meet, if the box reaches no farther than the next cell. The grid is a cache, and is
//! made only for a tree that has stood unchanged through enough lookups to pay for it.

use bytemuck::cast;

use super::tree::Tree;
use crate::math::{Bounds, Vec2, clamp, max, nearest_index};
use crate::simd::WIDTH;
use crate::storage::{Proxies, ProxyFlags};

/// The sizes of tree that get a grid. A smaller one has two levels at most. Filling the grid of a larger one would hold
/// a step up for milliseconds.
const SHAPES: std::ops::Range<usize> = 4 * WIDTH..1 << 16;

/// The lookups for each shape after which a grid has paid for itself several times over.
const LOOKUPS_PER_SHAPE: usize = 4;

/// A cell is at least this many times as wide as a typical awake shape's box.
const CELL_BOXES: f32 = 1.5;

/// How many awake shapes that is judged from.
const SAMPLES: usize = 31;

/// There is no grid if a shape lies in more cells than this on average, as long slanted ones do.
const MAX_CELLS_PER_SHAPE: usize = 32;

/// The most leaves that a cell lists.
const CELL_LEAVES: usize = 7;

#[derive(Clone, Copy, Default)]
struct Cell {
    /// It is past [`CELL_LEAVES`] if there are too many to list.
    len: u32,
    leaves: [u32; CELL_LEAVES],
}

/// Without cells it leads nowhere.
#[derive(Default)]
pub(crate) struct LeafGrid {
    /// Row by row.
    cells: Vec<Cell>,
    origin: Vec2,
    /// One over the width of a cell.
    scale: f32,
    /// The last column and the last row.
    last: [u32; 2],
    /// The lookups since the tree last changed, or `None` once the grid has been tried.
    lookups: Option<usize>,
}

impl LeafGrid {
    /// Call it in every step, before the tree is searched. Each of the proxies counts as a lookup.
    pub fn update(&mut self, tree: &mut Tree, proxies: &Proxies) {
        if tree.changed.take() {
            self.cells.clear();
            self.lookups = SHAPES.contains(&tree.len()).then_some(0);
        }
        self.lookups = self.lookups.map(|lookups| lookups + proxies.len());
        if self.lookups.take_if(|lookups| *lookups >= LOOKUPS_PER_SHAPE * tree.len()).is_some() {
            self.fill(tree, typical_size(proxies));
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// The leaves that may overlap a box, unless the tree has to be asked.
    #[inline(always)]
    pub(super) fn leaves_near(&self, bounds: &Bounds) -> Option<&[u32]> {
        let [column, row, last_column, last_row] = self.span(bounds);
        let cell = self.cells.get((row * (self.last[0] + 1) + column) as usize)?;
        cell.leaves.get(..cell.len as usize).filter(|_| (last_column <= column + 1) & (last_row <= row + 1))
    }

    /// The columns and rows of a box's sides. They never fall as a coordinate rises, which is all that the grid relies on.
    #[inline(always)]
    fn span(&self, bounds: &Bounds) -> [u32; 4] {
        let (origin, last): ([f32; 4], [u32; 4]) = (cast([self.origin; 2]), cast([self.last; 2]));
        let index = |side: usize| {
            let cell = clamp((bounds.sides()[side] - origin[side]) * self.scale, 0.0, last[side].cast_signed() as f32);
            nearest_index(cell)
        };
        [index(0), index(1), index(2), index(3)]
    }

    /// Makes about as many cells as the tree has shapes.
    fn fill(&mut self, tree: &Tree, box_size: f32) {
        let Some(all) = tree.root().map(|root| root.as_entry(0).bounds) else { return };
        let (Vec2 { x, y }, count) = (all.size(), tree.len() as f32);
        let width = max(max((x / count).sqrt() * y.sqrt(), max(x, y) / count), CELL_BOXES * box_size);
        (self.origin, self.scale, self.last) = (all.low, 1.0 / width, [x, y].map(|side| (side / width) as u32 + 1));
        let columns = self.last[0] + 1;
        self.cells.resize((columns * (self.last[1] + 1)) as usize, Cell::default());
        let mut budget = MAX_CELLS_PER_SHAPE * tree.len();
        for (index, leaf) in (0..).zip(tree.nodes.iter()).filter(|(_, node)| node.leaf) {
            for lane in 0..leaf.len() {
                let [column, row, last_column, last_row] = self.span(&leaf.bounds(lane));
                for first in (row.saturating_sub(1)..=last_row).map(|row| row * columns) {
                    let cells =
                        &mut self.cells[(first + column.saturating_sub(1)) as usize..=(first + last_column) as usize];
                    cells.iter_mut().for_each(|cell| cell.add(index));
                    let Some(left) = budget.checked_sub(cells.len()) else { return self.cells.clear() };
                    budget = left;
                }
            }
        }
    }
}

impl Cell {
    /// The shapes of one leaf must be added one after another.
    fn add(&mut self, leaf: u32) {
        if self.leaves.get(self.len.wrapping_sub(1) as usize) != Some(&leaf) {
            if let Some(place) = self.leaves.get_mut(self.len as usize) {
                *place = leaf;
            }
            self.len += 1;
        }
    }
}

/// The longer side of the median box in a sample of the awake shapes.
fn typical_size(proxies: &Proxies) -> f32 {
    let rows = (0..proxies.len()).step_by(proxies.len() / SAMPLES + 1);
    let awake = rows.filter(|&row| !proxies.header[row].flags.intersects(ProxyFlags::DEAD | ProxyFlags::STATIC));
    let mut sizes: Vec<f32> = awake.map(|row| proxies.bounds[row].size()).map(|size| max(size.x, size.y)).collect();
    sizes.sort_unstable_by(f32::total_cmp);
    sizes.get(sizes.len() / 2).copied().unwrap_or(0.0)
}
