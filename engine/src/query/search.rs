//! The one walk over trees and rows that every query takes.

use std::ops::ControlFlow;
use std::slice::from_ref;

use super::box_test::{BoxCast, BoxTest};
use super::index::{AwakeIndex, NOT_AWAKE};
use crate::broadphase::{RestingTrees, Tree};
use crate::geometry::Placed;
use crate::math::{Bounds, Position};
use crate::simd::{Backend, Lanes, WIDTH, Wide, kernel, ones, prefetch_all};
use crate::storage::{Awake, BodySet, Classes, NONE, Registry, ShapeRecord};

/// A visitor returns this as the new limit to end a search.
pub(super) const STOP: f32 = -1.0;

/// The most fixed shapes of a world in which they are prefetched for many rays.
const MAX_PREFETCHED_SHAPES: usize = 256;

/// All the shapes of a world, for reading.
#[derive(Clone, Copy)]
pub(crate) struct QueryView<'a> {
    pub registry: &'a Registry,
    pub awake: &'a Awake,
    pub resting: &'a RestingTrees,
    pub index: &'a AwakeIndex,
    pub backend: Backend,
}

/// Which shapes a search takes in besides the solid ones of fixed and sleeping bodies.
#[derive(Clone, Copy)]
pub(crate) struct Searched {
    pub sensors: bool,
    pub awake: bool,
}

/// A shape whose box a search has reached.
#[derive(Clone, Copy)]
pub(crate) struct Candidate<'a> {
    pub slot: u32,
    pub record: &'a ShapeRecord,
    /// The proxy's row, or [`NONE`] if the shape's body is not awake.
    pub row: u32,
}

impl<'a> QueryView<'a> {
    #[inline(always)]
    pub fn at_row(&self, row: u32) -> Candidate<'a> {
        let slot = self.awake.proxies.header[row as usize].shape;
        Candidate { slot, record: &self.registry.shapes[slot], row }
    }

    /// A shape whose body is fixed or asleep.
    #[inline(always)]
    pub fn resting_shape(&self, slot: u32) -> Candidate<'a> {
        Candidate { slot, record: &self.registry.shapes[slot], row: NONE }
    }

    /// A shape by its slot, unless it has been removed, or it or its body is disabled.
    pub fn at_slot(&self, slot: u32) -> Option<Candidate<'a>> {
        let record = self.registry.shapes.is_live(slot).then(|| &self.registry.shapes[slot])?;
        match self.registry.bodies[record.body].set {
            _ if !record.def().enabled => None,
            BodySet::Disabled => None,
            BodySet::Awake(_) => Some(Candidate { slot, record, row: record.proxy }),
            BodySet::Fixed | BodySet::Asleep(_) => Some(Candidate { slot, record, row: NONE }),
        }
    }

    #[inline(always)]
    pub fn placed(&self, candidate: Candidate<'a>) -> Placed<'a> {
        if let Some(placement) = self.awake.proxies.placement.get(candidate.row as usize) {
            return placement.placed(candidate.record.convex());
        }
        let pose = self.registry.bodies[candidate.record.body].pose;
        candidate.record.placed(pose.position, pose.rotation())
    }

    /// In a small world, prefetches the fixed shapes in the box round some points. One world among thousands is seldom in
    /// the cache, and a search would wait for its shapes one by one.
    pub fn prefetch_fixed_shapes(&self, points: impl Iterator<Item = Position>) {
        let (tree, shapes) = (&self.resting.fixed, &self.registry.shapes);
        if tree.len() <= MAX_PREFETCHED_SHAPES {
            tree.nodes.prefetch_if_short();
            let space = &self.registry.box_space;
            let all = points.fold(Bounds::EMPTY, |all, point| all.union(&space.bounds_between(point, point)));
            tree.overlapping(&all, |leaf, lane| prefetch_all(from_ref(&shapes[leaf.item(lane)])));
            tree.overlapping(&all, |leaf, lane| prefetch_all(from_ref(shapes[leaf.item(lane)].shared())));
        }
    }

    /// A box that holds a shape.
    pub fn bounds(&self, candidate: Candidate<'a>) -> Bounds {
        let fat = self.awake.proxies.bounds.get(candidate.row as usize).copied();
        fat.unwrap_or_else(|| self.placed(candidate).bounds(&self.registry.box_space, 0.0))
    }

    /// Visits the shapes of these classes whose boxes overlap `bounds`, and maybe some others, in an order that must not
    /// affect a result.
    pub fn near(&self, bounds: Bounds, classes: Classes, mut visit: impl FnMut(Candidate<'a>)) {
        _ = self.try_near(bounds, classes, |candidate| {
            visit(candidate);
            ControlFlow::Continue(())
        });
    }

    /// Does what [`Self::near`] does, until `visit` breaks.
    pub fn try_near(
        &self,
        bounds: Bounds,
        classes: Classes,
        mut visit: impl FnMut(Candidate<'a>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (RestingTrees { fixed, sleeping, sensors, .. }, proxies) = (self.resting, &self.awake.proxies);
        for tree in [fixed, sleeping, sensors] {
            tree.search(&bounds, classes, &mut |slot| visit(self.resting_shape(slot)))?;
        }
        let mut visit_row = |row: u32| {
            let is_awake = !proxies.header[row as usize].flags.intersects(NOT_AWAKE);
            if is_awake { visit(self.at_row(row)) } else { ControlFlow::Continue(()) }
        };
        let (tree, unindexed) = self.index.tree_for_query(proxies);
        tree.iter().try_for_each(|tree| tree.search(&bounds, classes, &mut visit_row))?;
        let mut flow = ControlFlow::Continue(());
        let mut visit = |row: u32, _, limit: f32| {
            flow = visit_row(row);
            if flow.is_break() { STOP } else { limit }
        };
        kernel!(self.backend, L => scan::<L>(&proxies.bounds, unindexed, &BoxCast::still(bounds), 0.0, &mut visit));
        flow
    }

    /// Visits the shapes whose boxes pass a test within the distance `limit`, and maybe some others, in an order that
    /// must not affect a result.
    ///
    /// The visitor returns the limit for the rest of the search.
    pub fn search(
        &self,
        box_test: &impl BoxTest,
        limit: f32,
        Searched { sensors, awake }: Searched,
        mut visit: impl FnMut(Candidate<'a>) -> f32,
    ) {
        let proxies = &self.awake.proxies;
        let (tree, unindexed) = if awake { self.index.tree_for_query(proxies) } else { (None, proxies.len()) };
        let RestingTrees { fixed, sleeping, sensors: resting_sensors, .. } = self.resting;
        let trees = [Some(fixed), Some(sleeping), sensors.then_some(resting_sensors), tree];
        let mut visit = |item: u32, awake: bool, limit: f32| {
            if !awake {
                visit(self.resting_shape(item))
            } else if self.awake.proxies.header[item as usize].flags.intersects(NOT_AWAKE) {
                limit
            } else {
                visit(self.at_row(item))
            }
        };
        kernel!(self.backend, L => {
            let limit = descend::<L>(trees, box_test, limit, &mut visit);
            scan::<L>(&self.awake.proxies.bounds, unindexed, box_test, limit, &mut visit);
        });
    }
}

/// How many items a [`SearchStack`] holds without allocating.
const INLINE_ITEMS: usize = 40;

/// A node to open or an item to visit.
#[derive(Clone, Copy, Default)]
struct StackItem {
    distance: f32,
    /// The index of the node or the item times two, plus one for an item.
    code: u32,
}

/// A stack that allocates only for trees far deeper than usual.
struct SearchStack {
    inline: [StackItem; INLINE_ITEMS],
    len: usize,
    spilled: Vec<StackItem>,
}

impl SearchStack {
    /// Inserts an item among those from index `first` on, which are kept sorted with the nearest on top.
    #[inline(always)]
    fn insert(&mut self, first: usize, item: StackItem) {
        let mut at = self.len;
        if at >= INLINE_ITEMS {
            return self.spilled.push(item);
        }
        while at > first && self.inline[at - 1].distance < item.distance {
            self.inline[at] = self.inline[at - 1];
            at -= 1;
        }
        self.inline[at] = item;
        self.len += 1;
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<StackItem> {
        let Some(top) = self.len.checked_sub(1) else { return self.spilled.pop() };
        self.len = top;
        Some(self.inline[top])
    }
}

/// Walks each tree, nearest box first. The last tree holds the rows of awake proxies, and the others the slots of
/// resting shapes. Returns the limit that is left.
#[inline(always)]
fn descend<L: Lanes>(
    trees: [Option<&Tree>; 4],
    box_test: &impl BoxTest,
    mut limit: f32,
    visit: &mut impl FnMut(u32, bool, f32) -> f32,
) -> f32 {
    let mut stack = SearchStack { inline: [StackItem::default(); INLINE_ITEMS], len: 0, spilled: Vec::new() };
    for (which, tree) in trees.into_iter().enumerate() {
        let Some((tree, mut node)) = tree.and_then(|tree| Some((tree, tree.root()?))) else { continue };
        'tree: loop {
            let [a, b, c, d] = &node.sides;
            let (enter, leave) = box_test.range::<L>([a.get(), b.get(), c.get(), d.get()]);
            let (first, Wide(distances)) = (stack.len, enter.wide());
            for lane in ones(enter.le(leave.min(L::splat(limit))).bits()) {
                let code = node.item(lane) << 1 | u32::from(node.leaf);
                stack.insert(first, StackItem { distance: distances[lane % WIDTH], code });
            }
            node = loop {
                let Some(StackItem { distance, code }) = stack.pop() else { break 'tree };
                if distance > limit {
                    continue;
                } else if code & 1 == 0 {
                    break tree.node(code >> 1);
                }
                limit = visit(code >> 1, which == 3, limit);
            };
        }
    }
    limit
}

/// Tests the boxes from row `first` on, which are in no tree.
#[inline(always)]
fn scan<L: Lanes>(
    rows: &[Bounds],
    first: usize,
    box_test: &impl BoxTest,
    mut limit: f32,
    visit: &mut impl FnMut(u32, bool, f32) -> f32,
) {
    let (whole, rest) = rows[first..].as_chunks::<WIDTH>();
    let mut last = [Bounds::EMPTY; WIDTH];
    last[..rest.len()].copy_from_slice(rest);
    for batch in 0..whole.len() + usize::from(!rest.is_empty()) {
        let [a, b, c, d, e, f, g, h] = whole.get(batch).unwrap_or(&last);
        let sides =
            L::from_rows([a.sides(), b.sides(), c.sides(), d.sides(), e.sides(), f.sides(), g.sides(), h.sides()]);
        let (enter, leave) = box_test.range::<L>(sides);
        for lane in ones(enter.le(leave.min(L::splat(limit))).bits()) {
            limit = visit((first + batch * WIDTH + lane) as u32, true, limit);
            if limit < 0.0 {
                return;
            }
        }
    }
}
