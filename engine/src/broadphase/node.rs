//! A node of a bounding-volume tree, whose eight boxes are tested at once.

use crate::math::{Bounds, CompactSort, Vec2};
use crate::simd::{Arithmetic, Lanes, WIDTH, Wide, each};
use crate::storage::Classes;

/// When a child is chosen for a new box, its own size counts this much beside its growth. That settles ties in favour
/// of the smaller child.
const SIZE_WEIGHT: f32 = 0.01;

/// An item or a child node, with its box and the classes of all shapes under it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Entry {
    pub bounds: Bounds,
    pub item: u32,
    pub classes: Classes,
}

impl Entry {
    const EMPTY: Self = Self { bounds: Bounds::EMPTY, item: 0, classes: 0 };
}

/// Up to eight boxes, each with an item if the node is a leaf, and otherwise with a child node.
#[derive(Clone, Copy)]
pub(crate) struct Node {
    /// Low x, low y, high x and high y of each box. Unused lanes hold the empty box.
    pub sides: [Wide; 4],
    pub(super) items: [u32; WIDTH],
    pub(super) classes: [Classes; WIDTH],
    len: u8,
    pub leaf: bool,
}

impl Default for Node {
    fn default() -> Self {
        let sides = Bounds::EMPTY.sides().map(|side| Wide([side; WIDTH]));
        Self { sides, items: [0; WIDTH], classes: [0; WIDTH], len: 0, leaf: true }
    }
}

impl Node {
    pub(super) fn of(leaf: bool, entries: impl IntoIterator<Item = Entry>) -> Self {
        let mut node = Self { leaf, ..Self::default() };
        entries.into_iter().for_each(|entry| node.push(entry));
        node
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        usize::from(self.len)
    }

    #[inline(always)]
    pub fn item(&self, lane: usize) -> u32 {
        self.items[lane % WIDTH]
    }

    #[inline(always)]
    pub fn bounds(&self, lane: usize) -> Bounds {
        let side = |side: usize| self.sides[side].0[lane % WIDTH];
        Bounds { low: Vec2::new(side(0), side(1)), high: Vec2::new(side(2), side(3)) }
    }

    /// A bit for each entry whose box overlaps `bounds`.
    #[inline(always)]
    pub(super) fn overlapping<L: Lanes>(&self, bounds: &Bounds) -> u32 {
        let ([a, b, c, d], &[e, f, g, h]) = (&self.sides, bounds.sides());
        let own: [L; 4] = [a.get(), b.get(), c.get(), d.get()];
        boxes_overlap(&own, &[L::splat(e), L::splat(f), L::splat(g), L::splat(h)]).bits() & ((1 << self.len()) - 1)
    }

    pub(super) fn entry(&self, lane: usize) -> Entry {
        Entry { bounds: self.bounds(lane), item: self.item(lane), classes: self.classes[lane % WIDTH] }
    }

    /// The entry that stands for this node, which has this index, in its parent.
    pub(super) fn as_entry(&self, index: u32) -> Entry {
        let bounds = (0..WIDTH).fold(Bounds::EMPTY, |all, lane| all.union(&self.bounds(lane)));
        Entry { bounds, item: index, classes: self.classes.iter().fold(0, |all, classes| all | classes) }
    }

    pub(super) fn set(&mut self, lane: usize, Entry { bounds, item, classes }: Entry) {
        self.sides.iter_mut().zip(bounds.sides()).for_each(|(column, &side)| column.0[lane] = side);
        (self.items[lane], self.classes[lane]) = (item, classes);
    }

    pub(super) fn push(&mut self, entry: Entry) {
        self.set(self.len(), entry);
        self.len += 1;
    }

    pub(super) fn remove(&mut self, lane: usize) {
        self.len -= 1;
        self.set(lane, self.entry(self.len()));
        self.set(self.len(), Entry::EMPTY);
    }

    /// The lane of the child that a box would enlarge least.
    pub(super) fn best_for(&self, bounds: &Bounds) -> usize {
        let cost = each(|lane| {
            let (own, enlarged) =
                (half_perimeter(&self.bounds(lane)), half_perimeter(&self.bounds(lane).union(bounds)));
            enlarged - own + SIZE_WEIGHT * own
        });
        (1..self.len()).fold(0, |best, lane| if cost[lane] < cost[best] { lane } else { best })
    }

    /// Shares a full node's entries and one more between two nodes. They are sorted along the axis on which they are most
    /// spread, and cut where the two boxes come out smallest.
    pub(super) fn split(&self, extra: Entry) -> [Self; 2] {
        let mut all = [extra; WIDTH + 1];
        (0..WIDTH).for_each(|lane| all[lane] = self.entry(lane));
        let centers = all.iter().map(|entry| entry.bounds.center());
        let spread = centers.fold(Bounds::EMPTY, |spread, at| spread.union(&Bounds { low: at, high: at })).size();
        let coordinate = |bounds: &Bounds| if spread.x > spread.y { bounds.center().x } else { bounds.center().y };
        all.compact_sort_by(|a, b| coordinate(&a.bounds).total_cmp(&coordinate(&b.bounds)));

        let cost = |part: &[Entry]| half_perimeter(&part.iter().fold(Bounds::EMPTY, |b, entry| b.union(&entry.bounds)));
        // Each node gets at least three of the nine entries. The most even cuts come first, and so win ties.
        let cuts = [4, 5, 3, 6].map(|cut| (cost(&all[..cut]) + cost(&all[cut..]), cut));
        let cut = cuts.into_iter().fold(cuts[0], |best, cut| if cut.0 < best.0 { cut } else { best }).1;
        [&all[..cut], &all[cut..]].map(|part| Self::of(self.leaf, part.iter().copied()))
    }
}

/// The cost of a box, as in the surface area heuristic.
#[inline(always)]
fn half_perimeter(bounds: &Bounds) -> f32 {
    bounds.size().x + bounds.size().y
}

/// A mask of the lanes in which two boxes overlap. Each is given as its low x, low y, high x and high y.
#[inline(always)]
pub(crate) fn boxes_overlap<L: Arithmetic>(a: &[L], b: &[L]) -> L {
    let ([a_low_x, a_low_y, a_high_x, a_high_y], [b_low_x, b_low_y, b_high_x, b_high_y]) =
        ([a[0], a[1], a[2], a[3]], [b[0], b[1], b[2], b[3]]);
    a_low_x.le(b_high_x) & a_low_y.le(b_high_y) & b_low_x.le(a_high_x) & b_low_y.le(a_high_y)
}
