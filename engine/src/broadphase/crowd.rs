//! Finds crowds: shapes heaped on one spot in such numbers that their pairs would exhaust time and memory.
//!
//! The test reads state alone, never a loose box. It finds nothing unless it has counted more pairs than the [`budget`],
//! so a step whose broadphase stays within that budget can skip it.

use std::ops::{ControlFlow, Range};

use super::{BroadphaseInput, Entry, Node, Tree};
use crate::definition::limits::{MAX_NEIGHBOURS, PAIRS_PER_SHAPE, SPARE_PAIRS};
use crate::geometry::{Placed, separation};
use crate::math::{Bounds, min};
use crate::storage::{Proxies, ProxyFlags};

/// The neighbours that a contact counts as.
const TOUCH: usize = 4;

/// The neighbours that a deep overlap counts as.
const OVERLAP: usize = 16;

/// The pairs that a step takes on without looking for crowds, given its awake shapes.
pub(crate) fn budget(shapes: usize) -> usize {
    SPARE_PAIRS + PAIRS_PER_SHAPE * shapes
}

/// The crowded ones among some rows, each with the flags that it is to get. With `fixed_only`, they are compared with
/// fixed shapes alone.
pub(crate) fn find(
    scene: BroadphaseInput,
    rows: Range<usize>,
    fixed_only: bool,
    margin: f32,
) -> Vec<(u32, ProxyFlags)> {
    sweep2d_profiling::zone!("crowds");
    let (census, proxies) = (Census { scene, margin }, scene.proxies);
    let without = |row: &usize, flags| !proxies.header[*row].flags.intersects(flags);
    let mut awake = Tree::default();
    if !fixed_only {
        let swept = (0..proxies.len()).filter(|row| without(row, ProxyFlags::NOT_SWEPT));
        awake.build(&mut swept.map(|row| Entry::new(census.tight(row), row as u32)).collect::<Vec<_>>());
    }
    let sleeping = if fixed_only { &Tree::default() } else { &scene.resting.sleeping };
    let shapes = (0..proxies.len()).filter(|row| without(row, ProxyFlags::DEAD | ProxyFlags::STATIC)).count();

    // A pair can be counted from both its sides.
    let (mut crowd, mut unproven) = (Vec::new(), 2 * budget(shapes) + 1);
    for row in rows.filter(|row| without(row, ProxyFlags::NOT_SWEPT) && !without(row, ProxyFlags::DYNAMIC)) {
        let trees = [(&awake, true), (sleeping, false), (&scene.resting.fixed, false)];
        if census.is_crowded(row, &trees) {
            unproven -= census.count(row, &trees, unproven);
            let buried = census.count(row, &trees[2..], MAX_NEIGHBOURS / OVERLAP) == MAX_NEIGHBOURS / OVERLAP;
            crowd.push((
                row as u32,
                if buried { ProxyFlags::CROWDED | ProxyFlags::CROWDED_BY_FIXED } else { ProxyFlags::CROWDED },
            ));
        }
    }
    if unproven == 0 { crowd } else { Vec::new() }
}

/// Whether a crowd keeps two proxies from colliding.
pub(crate) fn excludes(proxies: &Proxies, rows: [u32; 2]) -> bool {
    let [a, b] = rows.map(|row| proxies.header[row as usize].flags);
    let is_fixed = |flags: ProxyFlags| flags & (ProxyFlags::STATIC | ProxyFlags::DYNAMIC) == ProxyFlags::STATIC;
    (a | b).contains(ProxyFlags::CROWDED)
        && ((a | b).contains(ProxyFlags::CROWDED_BY_FIXED) || !(is_fixed(a) || is_fixed(b)))
}

/// Trees, each with whether its items are proxies' rows and not shapes' slots.
type Trees<'a> = [(&'a Tree, bool)];

struct Census<'a> {
    scene: BroadphaseInput<'a>,
    margin: f32,
}

impl Census<'_> {
    fn tight(&self, row: usize) -> Bounds {
        self.scene.proxies.placement[row].bounds(&self.scene.proxies.corners, Proxies::padding(self.margin))
    }

    fn placed(&self, item: u32, is_row: bool) -> Placed<'_> {
        let BroadphaseInput { proxies, registry, .. } = self.scene;
        if !is_row {
            return registry.placed_at_rest(item);
        }
        let (frame, shape) = (&proxies.placement[item as usize], proxies.header[item as usize].shape);
        frame.placed(registry.shapes[shape].convex())
    }

    /// Sums `weight` over the shapes that a proxy can collide with and whose boxes overlap its own, up to `most`.
    fn sum(&self, row: usize, trees: &Trees, most: usize, weight: impl Fn(u32, bool) -> usize) -> usize {
        let (bounds, mut total) = (self.tight(row), 0);
        let reached = most == 0
            || trees.iter().any(|&(tree, is_row)| {
                let mut add = |item: u32| {
                    if if is_row { self.scene.may_pair(row as u32, item) } else { self.scene.may_meet(row, item) } {
                        total += weight(item, is_row);
                    }
                    if total < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
                };
                tree.root().is_some_and(|root| search(tree, root, &bounds, &mut add).is_break())
            });
        if reached { most } else { total }
    }

    fn count(&self, row: usize, trees: &Trees, most: usize) -> usize {
        self.sum(row, trees, most, |_, _| 1)
    }

    /// Far smaller neighbours do not count, so that a plank can bear any number of grains.
    fn is_crowded(&self, row: usize, trees: &Trees) -> bool {
        let (own, size) =
            (self.placed(row as u32, true), |shape: &Placed| shape.convex.core_extent + shape.convex.radius);
        let weight = |item, is_row| {
            let other = self.placed(item, is_row);
            if 4.0 * size(&other) < size(&own) {
                return 0;
            }
            match separation(&own, &other).distance {
                gap if gap < -0.5 * min(own.convex.min_extent, other.convex.min_extent) => OVERLAP,
                gap if gap < self.margin => TOUCH,
                _ => 1,
            }
        };
        self.count(row, trees, MAX_NEIGHBOURS / OVERLAP) == MAX_NEIGHBOURS / OVERLAP
            && self.sum(row, trees, MAX_NEIGHBOURS, weight) == MAX_NEIGHBOURS
    }
}

/// As [`Tree::overlapping`], but it can stop early.
fn search(
    tree: &Tree,
    node: &Node,
    bounds: &Bounds,
    visit: &mut impl FnMut(u32) -> ControlFlow<()>,
) -> ControlFlow<()> {
    (0..node.len()).filter(|&lane| node.bounds(lane).overlaps(bounds)).try_for_each(|lane| {
        if node.leaf { visit(node.item(lane)) } else { search(tree, tree.node(node.item(lane)), bounds, visit) }
    })
}
