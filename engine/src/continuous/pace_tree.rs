//! Finds the awake proxies whose swept boxes overlap and whose bodies may be fast relative to each other.
//!
//! Each proxy has two boxes. One is its swept box. The other is its *pace box*, a square of translations that lies
//! within its allowance of its own. Two proxies whose pace boxes overlap need no sweep. A node holds the union of its
//! proxies' swept boxes and the intersection of their pace boxes, so a search leaves out both what is far away and what
//! moves along with the searcher.
//!
//! The tree is refitted in each step that needs it, and keeps only the order of its proxies. That order is a cache.

use bytemuck::{cast, cast_ref};

use super::pace::Pace;
use crate::math::{Bounds, Vec2, max};
use crate::parallel::Team;
use crate::simd::{Backend, Float4, Lanes, WIDTH, Wide, each, kernel, ones};
use crate::storage::{Proxies, ProxyFlags, resize_scratch};

/// The fewest leaves that are worth a task.
pub(super) const LEAF_GRAIN: usize = 32;

/// The most leaves whose proxies and paces stay in a core's second-level cache. They need no prefetching.
const CACHED_LEAVES: usize = 2048;

/// How many leaves ahead a refit prefetches.
const PREFETCH_LEAVES: usize = 3;

/// Half the side of a square that fits in a circle of radius 1, rounded well down.
const INSCRIBED_SQUARE: f32 = 0.7;

/// Boxes are given this share of their coordinates to allow for rounding.
const ROUNDING: f32 = 4.0 * f32::EPSILON;

/// A leaf has scattered once it is this many times as large as when the proxies were sorted.
const SCATTERED_GROWTH: f32 = 2.0;

/// The proxies are sorted again when more than one leaf in this many has scattered.
const SCATTERED_ONE_IN: usize = 4;

/// The most nodes that a search has yet to visit: seven for each level, of which there are at most eight.
const MAX_PENDING: usize = 64;

/// The swept box as -low and high, and then the pace box as low and -high, each with an x and a y. With these signs, a
/// node's boxes are the maximum of its children's.
type Boxes = [f32; 8];

/// Overlaps nothing, and adds nothing to a node.
const NO_BOXES: Boxes = [-1e30; 8];

/// The [`Boxes`] of eight children, one in each lane.
#[derive(Clone, Copy)]
struct Node([Wide; 8]);

impl Node {
    const EMPTY: Self = Self([Wide(NO_BOXES); 8]);

    #[inline(always)]
    fn lane(&self, lane: usize) -> Boxes {
        each(|side| self.0[side].0[lane % WIDTH])
    }

    #[inline(always)]
    fn set_lane(&mut self, lane: usize, boxes: Boxes) {
        self.0.iter_mut().zip(boxes).for_each(|(side, value)| side.0[lane % WIDTH] = value);
    }

    #[inline(always)]
    fn merged<L: Lanes>(&self) -> Boxes {
        let [a, b, c, d, e, f, g, h] = &self.0;
        let swept = L::to_rows([a.get(), b.get(), c.get(), d.get()]);
        let pace = L::to_rows([e.get(), f.get(), g.get(), h.get()]);
        let lanes: [L; WIDTH] = each(
            #[inline(always)]
            |lane| L::load(&cast([swept[lane], pace[lane]])),
        );
        let [a, b, c, d, e, f, g, h] = lanes;
        a.max(b).max(c.max(d)).max(e.max(f).max(g.max(h))).wide().0
    }

    /// A bit for each lane whose swept box overlaps that of `other`, and whose pace box does not.
    #[inline(always)]
    fn meets<L: Lanes>(&self, other: &Boxes) -> u32 {
        // Each side is compared with the opposite side of the other box.
        let [a, b, c, d, e, f, g, h] = each(
            #[inline(always)]
            |side| self.0[side].get::<L>() + L::splat(other[side ^ 2]),
        );
        (a.min(b).min(c.min(d)).ge(L::zero()) & e.max(f).max(g.max(h)).gt(L::zero())).bits()
    }
}

/// A complete tree of eight children a node over all rows of the proxies.
#[derive(Default)]
pub(super) struct PaceTree {
    /// The rows in each leaf. The last few may be past the end of the proxies.
    rows: Vec<[u32; WIDTH]>,
    /// Which leaf holds each row.
    leaf_of: Vec<u32>,
    leaves: Vec<Node>,
    /// Each leaf's boxes.
    leaf_boxes: Vec<Boxes>,
    /// Each leaf's size when the proxies were last sorted.
    sorted_sizes: Vec<f32>,
    /// The levels from the leaves' parents up to the root.
    levels: Vec<Vec<Node>>,
    /// Memory for sorting.
    centers: Vec<(Vec2, u32)>,
}

impl PaceTree {
    pub fn leaf_count(&self) -> usize {
        self.leaves.len()
    }

    /// Makes the tree hold the present proxies. `paces` has a row for each body.
    pub fn refit(&mut self, team: Team, backend: Backend, proxies: &Proxies, paces: &[Pace]) {
        let count = proxies.len().div_ceil(WIDTH);
        if count < self.rows.len() {
            self.rows.clear();
            self.leaf_of.clear();
            self.sorted_sizes.clear();
        }
        let new_leaves = self.rows.len()..count;
        self.rows.extend(new_leaves.clone().map(|leaf| each(|lane| (leaf * WIDTH + lane) as u32)));
        self.leaf_of.extend(new_leaves.flat_map(|leaf| [leaf as u32; WIDTH]));
        self.sorted_sizes.resize(count, 0.0);

        self.fill_leaves(team, backend, proxies, paces);
        let sizes = self.leaf_boxes.iter().map(size).zip(&self.sorted_sizes);
        let scattered = sizes.filter(|&(size, sorted_size)| size > SCATTERED_GROWTH * sorted_size).count();
        if count > WIDTH && scattered * SCATTERED_ONE_IN > count {
            self.sort(proxies);
            self.fill_leaves(team, backend, proxies, paces);
            self.sorted_sizes.iter_mut().zip(&self.leaf_boxes).for_each(|(sorted, boxes)| *sorted = size(boxes));
        }
        kernel!(backend, L => self.fill_levels::<L>());
    }

    fn fill_leaves(&mut self, team: Team, backend: Backend, proxies: &Proxies, paces: &[Pace]) {
        let Self { rows, leaves, leaf_boxes, .. } = self;
        resize_scratch(leaves, rows.len(), Node::EMPTY);
        resize_scratch(leaf_boxes, rows.len(), NO_BOXES);
        team.ranges_mut(0..rows.len(), LEAF_GRAIN, (leaves, leaf_boxes), |range, (leaves, leaf_boxes)| {
            kernel!(backend, L => for ((leaf, boxes), index) in leaves.iter_mut().zip(leaf_boxes).zip(range) {
                if rows.len() > CACHED_LEAVES {
                    prefetch_leaves::<L>(&rows[index..], proxies, paces);
                }
                *leaf = new_leaf::<L>(&rows[index], proxies, paces);
                *boxes = leaf.merged::<L>();
            });
        });
    }

    #[inline(always)]
    fn fill_levels<L: Lanes>(&mut self) {
        let height = self.leaves.len().saturating_sub(1).checked_ilog(WIDTH).unwrap_or(0) as usize + 1;
        self.levels.resize_with(height, Vec::new);
        for level in 0..height {
            let (lower, [nodes, ..]) = self.levels.split_at_mut(level) else { return };
            let child_count = lower.last().map_or(self.leaves.len(), Vec::len);
            nodes.clear();
            resize_scratch(nodes, child_count.div_ceil(WIDTH), Node::EMPTY);
            for child in 0..child_count {
                let boxes = match lower.last() {
                    Some(children) => children[child].merged::<L>(),
                    None => self.leaf_boxes[child],
                };
                nodes[child / WIDTH].set_lane(child, boxes);
            }
        }
    }

    /// Puts proxies that are near each other in the same leaves, and those that are never swept last.
    fn sort(&mut self, proxies: &Proxies) {
        let is_swept =
            |row: &usize| proxies.header.get(*row).is_some_and(|header| !header.flags.intersects(ProxyFlags::UNPAIRED));
        let all_rows = 0..self.leaf_of.len();
        self.centers.clear();
        self.centers.reserve(all_rows.len());
        self.centers.extend(all_rows.clone().filter(is_swept).map(|row| (proxies.bounds[row].center(), row as u32)));
        partition(&mut self.centers);
        let others = all_rows.filter(|row| !is_swept(row)).map(|row| row as u32);
        for (index, row) in self.centers.iter().map(|&(_, row)| row).chain(others).enumerate() {
            self.rows[index / WIDTH][index % WIDTH] = row;
            self.leaf_of[row as usize] = (index / WIDTH) as u32;
        }
    }

    /// Takes in a change to the pace of a proxy's body.
    #[inline(always)]
    pub fn update<L: Lanes>(&mut self, proxy: u32, proxies: &Proxies, paces: &[Pace]) {
        let mut child = self.leaf_of[proxy as usize] as usize;
        self.leaves[child] = new_leaf::<L>(&self.rows[child], proxies, paces);
        let mut boxes = self.leaves[child].merged::<L>();
        self.leaf_boxes[child] = boxes;
        for nodes in &mut self.levels {
            nodes[child / WIDTH].set_lane(child, boxes);
            child /= WIDTH;
            boxes = nodes[child].merged::<L>();
        }
    }

    /// Visits, once each, the pairs of a proxy in this leaf and one in the same or a later leaf.
    #[inline(always)]
    pub fn pairs_from_leaf<L: Lanes>(&self, leaf: usize, mut visit: impl FnMut([u32; 2])) {
        self.search::<L>(
            &self.leaf_boxes[leaf],
            leaf,
            #[inline(always)]
            |other| {
                for lane in ones(self.leaves[leaf].meets::<L>(&self.leaf_boxes[other])) {
                    let wanted = if other == leaf { !1 << lane } else { !0 };
                    for other_lane in ones(self.leaves[other].meets::<L>(&self.leaves[leaf].lane(lane)) & wanted) {
                        visit([self.rows[leaf][lane % WIDTH], self.rows[other][other_lane % WIDTH]]);
                    }
                }
            },
        );
    }

    /// Visits the pairs that one proxy is in.
    #[inline(always)]
    pub fn pairs_of<L: Lanes>(&self, proxy: u32, mut visit: impl FnMut([u32; 2])) {
        let leaf = self.leaf_of[proxy as usize] as usize;
        let Some(lane) = self.rows[leaf].iter().position(|&row| row == proxy) else { return };
        let boxes = self.leaves[leaf].lane(lane);
        self.search::<L>(
            &boxes,
            0,
            #[inline(always)]
            |other| {
                for other_lane in ones(self.leaves[other].meets::<L>(&boxes)) {
                    visit([proxy, self.rows[other][other_lane % WIDTH]]);
                }
            },
        );
    }

    /// Visits the leaves from `first_leaf` on that meet these boxes.
    #[inline(always)]
    fn search<L: Lanes>(&self, boxes: &Boxes, first_leaf: usize, mut visit: impl FnMut(usize)) {
        let mut pending = [(0u8, 0u32); MAX_PENDING];
        pending[0].0 = self.levels.len() as u8 - 1;
        let mut count = 1;
        while count > 0 {
            count -= 1;
            let (level, node) = pending[count];
            let first_child = node as usize * WIDTH;
            let skipped = (first_leaf >> (WIDTH.ilog2() * u32::from(level))).saturating_sub(first_child);
            for lane in ones(self.levels[usize::from(level)][node as usize].meets::<L>(boxes) & !0 << skipped) {
                if level == 0 {
                    visit(first_child + lane);
                } else {
                    pending[count] = (level - 1, (first_child + lane) as u32);
                    count += 1;
                }
            }
        }
    }
}

/// Prefetches what later leaves read. A pace is found through a header, so headers are fetched twice as far ahead.
#[inline(always)]
fn prefetch_leaves<L: Lanes>(leaves: &[[u32; WIDTH]], proxies: &Proxies, paces: &[Pace]) {
    for &row in leaves.get(2 * PREFETCH_LEAVES).into_iter().flatten() {
        L::prefetch(proxies.header.as_ptr().wrapping_add(row as usize));
        L::prefetch(proxies.bounds.as_ptr().wrapping_add(row as usize));
    }
    let rows = leaves.get(PREFETCH_LEAVES).into_iter().flatten();
    for header in rows.filter_map(|&row| proxies.header.get(row as usize)) {
        L::prefetch(paces.as_ptr().wrapping_add(header.body as usize));
    }
}

#[inline(always)]
fn new_leaf<L: Lanes>(rows: &[u32; WIDTH], proxies: &Proxies, paces: &[Pace]) -> Node {
    let [x, y, allowance, rotation_bound] = L::gather(
        #[inline(always)]
        |lane| {
            let header = proxies.header.get(rows[lane] as usize);
            let swept = header.filter(|header| !header.flags.intersects(ProxyFlags::UNPAIRED));
            cast_ref::<Pace, Float4>(swept.and_then(|header| paces.get(header.body as usize)).unwrap_or(&Pace::IGNORED))
        },
    );
    let [low_x, low_y, high_x, high_y] = L::gather(
        #[inline(always)]
        |lane| proxies.bounds.get(rows[lane] as usize).unwrap_or(&Bounds::EMPTY).sides(),
    );
    let (zero, rounding) = (L::zero(), L::splat(ROUNDING));
    let speed = x.abs() + y.abs();
    let growth = rotation_bound + rounding * (low_x.abs() + low_y.abs() + speed);
    let half_side = allowance.min(L::splat(INSCRIBED_SQUARE) * allowance) - rounding * speed;
    Node([
        (growth - low_x - x.min(zero)).wide(),
        (growth - low_y - y.min(zero)).wide(),
        (growth + high_x + x.max(zero)).wide(),
        (growth + high_y + y.max(zero)).wide(),
        (x - half_side).wide(),
        (y - half_side).wide(),
        (-x - half_side).wide(),
        (-y - half_side).wide(),
    ])
}

/// Half the perimeter of the swept box.
#[inline(always)]
fn size(boxes: &Boxes) -> f32 {
    max(boxes[0] + boxes[1] + boxes[2] + boxes[3], 0.0)
}

/// Orders points as a k-d tree does, with each cut where a whole number of the largest nodes ends.
fn partition(points: &mut [(Vec2, u32)]) {
    /// How many points the longer axis is judged from.
    const SAMPLES: usize = 16;
    if points.len() <= WIDTH {
        return;
    }
    let sample = points.iter().step_by(points.len().div_ceil(SAMPLES));
    let spread = sample.fold(Bounds::EMPTY, |all, &(at, _)| all.union(&Bounds { low: at, high: at })).size();
    let cut = points.len().next_power_of_two() / 2;
    if spread.x > spread.y {
        points.select_nth_unstable_by(cut, |(a, _), (b, _)| a.x.total_cmp(&b.x));
    } else {
        points.select_nth_unstable_by(cut, |(a, _), (b, _)| a.y.total_cmp(&b.y));
    }
    let (first, second) = points.split_at_mut(cut);
    partition(first);
    partition(second);
}
