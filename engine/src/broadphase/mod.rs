//! Finds the pairs of shapes whose boxes have come to overlap.
//!
//! Awake shapes are swept against each other in strips. Those whose box changed are also looked up in the trees of
//! resting shapes. A pair is new when its boxes overlap now and did not before, so no set of pairs is kept. An edit
//! that could make a pair without a move gives its shape a fresh proxy, whose earlier box is empty.

mod bins;
mod bulk;
pub(crate) mod crowd;
mod rebound;
mod strip;
mod tree;

use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use bins::{Bins, Layout};
pub(crate) use bulk::Entry;
pub(crate) use rebound::ReboundPairs;
use strip::Strip;
pub(crate) use strip::overlap;
pub(crate) use tree::{Node, Tree};

use crate::math::Bounds;
use crate::parallel::Team;
use crate::simd::{Path, kernel};
use crate::storage::{
    AwakeCollider, Bodies, Pair, Proxies, ProxyFlags, Registry, StoredCollider, grow, may_form_contact, reserve_usual,
};

/// Proxies that are worth a task.
const GRAIN: usize = 256;

/// Up to this many proxies, each is tested against every other, which is quicker than sorting them and needs no memory.
const HANDFUL: usize = 24;

/// The shapes whose bodies are not awake, by slot.
#[derive(Clone, Default)]
pub(crate) struct RestingTrees {
    /// The solid shapes of bodies that do not yield.
    pub fixed: Tree,
    /// The solid shapes of sleeping bodies.
    pub sleeping: Tree,
    /// The sensors of both.
    pub sensors: Tree,
    /// A box around the shapes that entered a tree since the last pass.
    pub new_bounds: Bounds,
    /// Whether a shape with restitution has ever been in `fixed`. It only saves work.
    pub any_bouncy: bool,
}

/// What the broadphase reads.
#[derive(Clone, Copy)]
pub(crate) struct BroadphaseInput<'a> {
    pub proxies: &'a Proxies,
    pub bodies: &'a Bodies,
    pub registry: &'a Registry,
    pub resting: &'a RestingTrees,
    pub rebound_pairs: &'a ReboundPairs,
    /// A task gives up once it has found more pairs than this.
    pub limit: usize,
}

/// One task's memory and finds.
#[derive(Default)]
struct Sweeper {
    strip: Strip,
    pairs: Vec<Pair>,
}

/// The broadphase's memory, and the finds of its last pass.
#[derive(Default)]
pub(crate) struct Broadphase {
    /// Made once there are more than a handful of proxies.
    strips: Option<Box<Strips>>,
    lookups: Vec<Vec<[u32; 2]>>,
}

#[derive(Default)]
struct Strips {
    layout: Layout,
    bins: Vec<Bins>,
    sweepers: Vec<Sweeper>,
}

impl Broadphase {
    /// The axis that its last pass cut into strips, and their width.
    pub fn strip_axis_and_width(&self) -> Option<(usize, f32)> {
        self.strips.as_ref()?.layout.cut()
    }

    /// Makes room for what a step usually finds among this many proxies.
    pub fn reserve(&mut self, team: Team, proxies: usize, resting: &RestingTrees) {
        let share = proxies.min(proxies / team.tasks(usize::MAX, 1) + GRAIN);
        if proxies > HANDFUL {
            for Sweeper { strip, pairs } in team.outputs(&mut self.strips.get_or_insert_default().sweepers) {
                strip.reserve_usual(share.min(share / 4 + GRAIN));
                reserve_usual(pairs, share);
            }
        }
        if !(resting.fixed.is_empty() && resting.sleeping.is_empty()) {
            for found in team.outputs(&mut self.lookups) {
                found.reserve(share.saturating_sub(found.len()));
            }
        }
    }

    /// Sweeps the awake proxies, and hands `take` lists of new pairs, in no order that may reach a result. Returns
    /// whether any box has changed.
    pub fn sweep(&mut self, team: Team, path: Path, scene: BroadphaseInput, mut take: impl FnMut(&[Pair])) -> bool {
        let (proxies, moved) = (scene.proxies, AtomicBool::new(false));
        self.strips.iter_mut().for_each(|strips| strips.layout.adapt(proxies));
        team.ranges(0..proxies.len(), 16 * GRAIN, |rows| {
            if proxies.any_moved(rows) {
                moved.store(true, Relaxed);
            }
        });
        if !moved.into_inner() {
            return false;
        }
        if proxies.len() <= HANDFUL {
            scene.each_new_pair(|pair| take(&[pair]));
        } else {
            for Sweeper { pairs, .. } in
                self.strips.get_or_insert_with(|| Box::new(Strips::new(proxies))).sweep(team, path, scene)
            {
                take(pairs);
                pairs.clear();
            }
        }
        true
    }

    /// Looks some awake proxies up in the trees, of which the first is the fixed one. Returns lists of new pairs of a
    /// proxy's row and a shape's slot.
    pub fn query_trees(
        &mut self,
        team: Team,
        scene: BroadphaseInput,
        rows: Range<usize>,
        trees: &[&Tree],
    ) -> &mut [Vec<[u32; 2]>] {
        let count = if trees.iter().all(|tree| tree.is_empty()) { 0 } else { rows.len() };
        team.collect(count, GRAIN, &mut self.lookups, |piece, found| {
            found.clear();
            scene.look_up(rows.start + piece.start..rows.start + piece.end, trees, found);
        })
    }
}

impl Strips {
    fn new(proxies: &Proxies) -> Self {
        let mut strips = Self::default();
        strips.layout.adapt(proxies);
        strips
    }

    fn sweep(&mut self, team: Team, path: Path, scene: BroadphaseInput) -> &mut [Sweeper] {
        let (proxies, layout) = (scene.proxies, self.layout);
        let bins = &*team.collect(proxies.len(), 2 * GRAIN, &mut self.bins, |rows, bins| {
            kernel!(path, _L => bins.fill(&layout, proxies, rows));
        });
        let strips = if bins.iter().any(Bins::any_moved) { layout.strips() } else { 0 };
        let grain = (GRAIN * strips).div_ceil(proxies.len().max(1)).max(1);
        team.collect(strips, grain, &mut self.sweepers, |strips, Sweeper { strip, pairs }| {
            for index in strips.filter(|&index| bins.iter().any(|bins| bins.has_moved(index))) {
                strip.rows.clear();
                bins.iter().for_each(|bins| strip.rows.extend_from_slice(bins.rows(index)));
                let mut next = 0;
                while next < strip.rows.len() && pairs.len() <= scene.limit {
                    kernel!(path, L => next = strip.sweep::<L>(&layout, proxies, next));
                    let own = strip.found.iter().filter(|&&[a, b]| layout.home(proxies, a, b) == index);
                    for &[a, b] in own.filter(|&&[a, b]| scene.may_pair(a, b)) {
                        grow(pairs).push(Pair::new(proxies, a, b));
                    }
                }
            }
        })
    }
}

impl BroadphaseInput<'_> {
    fn each_new_pair(&self, mut visit: impl FnMut(Pair)) {
        let Proxies { bounds, previous_bounds: before, header: link, .. } = self.proxies;
        for b in 1..link.len() {
            for a in (0..b).filter(|&a| bounds[a].overlaps(&bounds[b]) & !before[a].overlaps(&before[b])) {
                if !(link[a].flags | link[b].flags).intersects(ProxyFlags::NOT_SWEPT)
                    && self.may_pair(a as u32, b as u32)
                {
                    visit(Pair::new(self.proxies, a as u32, b as u32));
                }
            }
        }
    }

    #[inline(always)]
    fn collider(&self, row: usize) -> AwakeCollider<'_> {
        AwakeCollider { proxies: self.proxies, bodies: self.bodies, row }
    }

    #[inline]
    fn may_pair(&self, a: u32, b: u32) -> bool {
        may_form_contact(self.registry, self.collider(a as usize), self.collider(b as usize))
            && !self.rebound_pairs.has(self.proxies.shapes([a, b]))
    }

    fn look_up(&self, rows: Range<usize>, trees: &[&Tree], found: &mut Vec<[u32; 2]>) {
        let Self { proxies, registry, resting, .. } = *self;
        for row in rows {
            let (link, now, before) = (&proxies.header[row], &proxies.bounds[row], &proxies.previous_bounds[row]);
            let arrivals = now.overlaps(&resting.new_bounds);
            let left_out = (ProxyFlags::NOT_SWEPT - ProxyFlags::CROWDED) | ProxyFlags::CROWDED_BY_FIXED;
            if link.flags.intersects(left_out) || !(proxies.has_moved(row) || arrivals) || found.len() > self.limit {
                continue;
            }
            for tree in if link.flags.contains(ProxyFlags::CROWDED) { &trees[..1] } else { trees } {
                tree.overlapping(now, |node, lane| {
                    let shape = node.item(lane);
                    let arrived = arrivals && registry.shapes[shape].tree_epoch == registry.epoch;
                    if (arrived || !node.bounds(lane).overlaps(before)) && self.may_meet(row, shape) {
                        grow(found).push([row as u32, shape]);
                    }
                });
            }
        }
    }

    fn may_meet(&self, row: usize, shape: u32) -> bool {
        may_form_contact(self.registry, self.collider(row), StoredCollider::new(self.registry, shape))
            && !self.rebound_pairs.has([self.proxies.header[row].shape, shape])
    }
}
