//! Finds crowds: shapes heaped on one spot in such numbers that their pairs would exhaust time and memory.
//!
//! Which shapes are crowded affects a result, so the search decides by the shapes' own boxes, which follow from the state,
//! and never by those in the trees. It finds nothing unless it has counted more pairs than the [`budget`]. A step whose broadphase stays within
//! that budget can therefore skip it.

use std::ops::{ControlFlow, Range};

use super::bulk::TreeItem;
use super::input::BroadphaseInput;
use super::tree::Tree;
use crate::definition::limits::{MAX_NEIGHBOURS, PAIRS_PER_SHAPE, SPARE_PAIRS};
use crate::geometry::{Convex, Placed, separation};
use crate::math::min;
use crate::storage::{Proxies, ProxyFlags};

/// The weight of a neighbour that is farther off than the contact margin. It makes no contact, and its pair is small.
const APART_WEIGHT: usize = 1;

/// The weight of a neighbour that is within the contact margin.
const TOUCH_WEIGHT: usize = 64;

/// The weight of a neighbour that overlaps deeply.
const OVERLAP_WEIGHT: usize = 256;

/// The sum of weights that makes a shape crowded.
const CROWDED_WEIGHT: usize = 16 * MAX_NEIGHBOURS;

/// An overlap is deep beyond this share of the thinner shape's least extent.
const DEEP_SHARE: f32 = 0.5;

/// The fewest shapes that can add up to [`CROWDED_WEIGHT`].
const MIN_CROWD: usize = CROWDED_WEIGHT / OVERLAP_WEIGHT;

/// How many pairs a step accepts without looking for crowds, given its number of awake shapes.
pub(crate) fn budget(shapes: usize) -> usize {
    SPARE_PAIRS + PAIRS_PER_SHAPE * shapes
}

/// Whether `other` is large enough to crowd `shape`: at least a quarter of its size. A plank can therefore bear any
/// number of grains.
pub(crate) fn is_large_enough(other: &Convex, shape: &Convex) -> bool {
    let size = |convex: &Convex| convex.core_extent + convex.radius;
    4.0 * size(other) >= size(shape)
}

/// Which shapes count as neighbours.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Among {
    Fixed,
    FixedAndAwake,
    All,
}

/// The crowded proxies among some rows, each with the flags that it is to get.
pub(crate) fn find(input: BroadphaseInput, rows: Range<usize>, among: Among, margin: f32) -> Vec<(u32, ProxyFlags)> {
    sweep2d_profiling::zone!("crowds");
    let counter = NeighbourCounter { input, margin };
    let proxies = input.proxies;
    let has_any = |row: usize, flags| proxies.header[row].flags.intersects(flags);

    let mut awake = Tree::default();
    if among != Among::Fixed {
        let swept = (0..proxies.len()).filter(|&row| !has_any(row, ProxyFlags::NOT_SWEPT));
        let item = |row: usize| TreeItem::new(proxies.bounds[row], row as u32, proxies.header[row].shape_class);
        awake.build(&mut swept.map(item).collect::<Vec<_>>());
    }
    let sleeping = if among == Among::All { &input.resting.sleeping } else { &Tree::default() };
    let fixed_tree = (&input.resting.fixed, Items::Shapes);
    let all_trees = [(&awake, Items::Proxies), (sleeping, Items::Shapes), fixed_tree];

    // A pair can be counted from both its sides, so it takes twice the budget to prove that the budget is exceeded.
    let awake_shapes = (0..proxies.len()).filter(|&row| !has_any(row, ProxyFlags::DEAD | ProxyFlags::STATIC)).count();
    let mut left_to_count = 2 * budget(awake_shapes) + 1;
    let mut crowd = Vec::new();
    for row in rows.filter(|&row| !has_any(row, ProxyFlags::NOT_SWEPT) && has_any(row, ProxyFlags::DYNAMIC)) {
        if counter.is_crowded(row, &all_trees) {
            left_to_count -= counter.count(row, &all_trees, left_to_count);
            let mut flags = ProxyFlags::CROWDED;
            flags.set(ProxyFlags::CROWDED_BY_FIXED, counter.count(row, &[fixed_tree], MIN_CROWD) == MIN_CROWD);
            crowd.push((row as u32, flags));
        }
    }
    if left_to_count == 0 { crowd } else { Vec::new() }
}

/// Whether a crowd keeps two proxies from colliding.
pub(crate) fn excludes(proxies: &Proxies, rows: [u32; 2]) -> bool {
    let [a, b] = rows.map(|row| proxies.header[row as usize].flags);
    let is_fixed = |flags: ProxyFlags| flags.contains(ProxyFlags::STATIC) && !flags.contains(ProxyFlags::DYNAMIC);
    (a | b).contains(ProxyFlags::CROWDED)
        && ((a | b).contains(ProxyFlags::CROWDED_BY_FIXED) || !(is_fixed(a) || is_fixed(b)))
}

/// What the items of a tree are.
#[derive(Clone, Copy)]
enum Items {
    /// The rows of awake proxies.
    Proxies,
    /// The slots of resting shapes.
    Shapes,
}

/// Counts a proxy's neighbours: the shapes that it can collide with, and whose boxes are within the margin of its own.
struct NeighbourCounter<'a> {
    input: BroadphaseInput<'a>,
    margin: f32,
}

impl NeighbourCounter<'_> {
    fn placed(&self, item: u32, kind: Items) -> Placed<'_> {
        let BroadphaseInput { proxies, registry, .. } = self.input;
        match kind {
            Items::Proxies => {
                proxies.placement[item as usize].placed(registry.shapes[proxies.header[item as usize].shape].convex())
            }
            Items::Shapes => registry.placed_at_rest(item),
        }
    }

    /// The sum of `weight` over the neighbours, or `limit` if that is less. It stops once it has reached the limit.
    fn sum(&self, row: usize, trees: &[(&Tree, Items)], limit: usize, weight: impl Fn(&Placed) -> usize) -> usize {
        let BroadphaseInput { proxies, registry, .. } = self.input;
        let (own, classes) =
            (self.placed(row as u32, Items::Proxies), registry.classes.meeting(&proxies.info[row].filter()));
        let mut total = 0;
        _ = trees.iter().try_for_each(|&(tree, kind)| {
            tree.search(&proxies.bounds[row], classes, &mut |item| {
                let may_collide = match kind {
                    Items::Proxies => self.input.wants_pair(row, item as usize),
                    Items::Shapes => self.input.wants_resting_pair(row, item),
                };
                let other = may_collide.then(|| self.placed(item, kind));
                total += other.filter(|other| own.is_box_within(self.margin, other)).map_or(0, |other| weight(&other));
                if total < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })
        });
        total.min(limit)
    }

    fn count(&self, row: usize, trees: &[(&Tree, Items)], limit: usize) -> usize {
        self.sum(row, trees, limit, |_| 1)
    }

    fn is_crowded(&self, row: usize, trees: &[(&Tree, Items)]) -> bool {
        let own = self.placed(row as u32, Items::Proxies);
        let weight = |other: &Placed| {
            if !is_large_enough(other.convex, own.convex) {
                return 0;
            }
            let deep = -DEEP_SHARE * min(own.convex.min_extent, other.convex.min_extent);
            match separation(&own, other).distance {
                distance if distance < deep => OVERLAP_WEIGHT,
                distance if distance < self.margin => TOUCH_WEIGHT,
                _ => APART_WEIGHT,
            }
        };
        // Counting boxes is far cheaper than measuring distances, and rules out most shapes.
        self.count(row, trees, MIN_CROWD) == MIN_CROWD && self.sum(row, trees, CROWDED_WEIGHT, weight) == CROWDED_WEIGHT
    }
}
