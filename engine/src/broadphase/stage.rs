//! Shares the sweep and the tree queries among tasks.

use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::bins::{Bins, Layout};
use super::bulk_query::in_query_blocks;
use super::grid::LeafGrid;
use super::input::{BroadphaseInput, RestingTrees};
use super::strip::Strip;
use super::tree::Tree;
use crate::math::Bounds;
use crate::parallel::Team;
use crate::simd::{Backend, Lanes, kernel, ones, wide_kernel};
use crate::storage::{Pair, Proxies, ProxyFlags, grow, reserve_usual};

/// The fewest proxies that are worth a parallel task.
const GRAIN: usize = 256;

/// Up to this many proxies, each is tested against every other, which is quicker than sorting them and needs no memory.
const MAX_BRUTE_FORCE: usize = 24;

/// The broadphase's memory.
#[derive(Default)]
pub(crate) struct Broadphase {
    /// Made once there are too many proxies for brute force.
    sweep: Option<Box<StripSweep>>,
    /// What each task found in the trees.
    resting_pairs: Vec<Vec<RestingPair>>,
    pub fixed_grid: LeafGrid,
}

/// An awake proxy, and a fixed or sleeping shape that may not have a proxy yet.
#[derive(Clone, Copy)]
pub(crate) struct RestingPair {
    pub awake_proxy: u32,
    pub resting_shape: u32,
}

impl Broadphase {
    /// The axis that the last pass cut into strips, and their width, unless it used only one.
    pub fn strip_axis_and_width(&self) -> Option<(usize, f32)> {
        self.sweep.as_ref()?.layout.cut_axis_and_width()
    }

    /// Makes room for what a step usually finds among this many proxies.
    pub fn reserve(&mut self, team: Team, proxies: usize, resting: &RestingTrees) {
        let per_task = proxies.min(proxies / team.tasks(usize::MAX, 1) + GRAIN);
        if proxies > MAX_BRUTE_FORCE {
            for SweepTask { strip, pairs } in team.outputs(&mut self.sweep.get_or_insert_default().tasks) {
                strip.reserve(per_task.min(per_task / 4 + GRAIN));
                reserve_usual(pairs, per_task);
            }
        }
        if !(resting.fixed.is_empty() && resting.sleeping.is_empty()) {
            for pairs in team.outputs(&mut self.resting_pairs) {
                pairs.reserve(per_task.saturating_sub(pairs.len()));
            }
        }
    }

    /// Sweeps the awake proxies, and hands `take` lists of new pairs. Their order is arbitrary, so it must not affect a
    /// result. Returns whether any box has changed.
    pub fn sweep(
        &mut self,
        team: Team,
        backend: Backend,
        input: BroadphaseInput,
        mut take: impl FnMut(&[Pair]),
    ) -> bool {
        let proxies = input.proxies;
        if let Some(sweep) = &mut self.sweep {
            sweep.layout.adapt(proxies);
        }
        let any_moved = AtomicBool::new(false);
        team.ranges(0..proxies.len(), 16 * GRAIN, |rows| {
            if proxies.any_moved(rows) {
                any_moved.store(true, Relaxed);
            }
        });
        if !any_moved.into_inner() {
            return false;
        }
        if proxies.len() <= MAX_BRUTE_FORCE {
            brute_force(&input, |pair| take(&[pair]));
        } else {
            let sweep = self.sweep.get_or_insert_with(|| Box::new(StripSweep::new(proxies)));
            for SweepTask { pairs, .. } in sweep.run(team, backend, input) {
                take(pairs);
                pairs.clear();
            }
        }
        true
    }

    /// Looks up some rows of the proxies in the trees, of which the first must be the fixed one. Returns lists of the
    /// new pairs.
    pub fn query_trees(
        &mut self,
        team: Team,
        backend: Backend,
        input: BroadphaseInput,
        rows: Range<usize>,
        trees: &[&Tree],
    ) -> &mut [Vec<RestingPair>] {
        let count = if trees.iter().all(|tree| tree.is_empty()) { 0 } else { rows.len() };
        team.collect(count, GRAIN, &mut self.resting_pairs, |part, pairs| {
            pairs.clear();
            let rows = rows.start + part.start..rows.start + part.end;
            kernel!(backend, L => find_resting_pairs::<L>(&input, rows, trees, &self.fixed_grid, pairs));
        })
    }
}

/// Memory for the sweep.
#[derive(Default)]
struct StripSweep {
    layout: Layout,
    /// The proxies by bin, in one piece for each task that sorted them.
    bins: Vec<Bins>,
    tasks: Vec<SweepTask>,
}

/// One task's memory, and the new pairs that it found.
#[derive(Default)]
struct SweepTask {
    strip: Strip,
    pairs: Vec<Pair>,
}

impl StripSweep {
    fn new(proxies: &Proxies) -> Self {
        let mut sweep = Self::default();
        sweep.layout.adapt(proxies);
        sweep
    }

    /// Sorts the proxies into bins, and sweeps each bin in which a box has changed.
    fn run(&mut self, team: Team, backend: Backend, input: BroadphaseInput) -> &mut [SweepTask] {
        let (proxies, layout) = (input.proxies, self.layout);
        let pieces = &*team.collect(proxies.len(), 2 * GRAIN, &mut self.bins, |rows, piece| {
            kernel!(backend, _L => piece.fill(&layout, proxies, rows));
        });
        let bin_count = if pieces.iter().any(Bins::any_moved) { layout.bin_count() } else { 0 };
        let grain = (GRAIN * bin_count).div_ceil(proxies.len().max(1)).max(1);
        team.collect(bin_count, grain, &mut self.tasks, |bins, SweepTask { strip, pairs }| {
            for bin in bins.filter(|&bin| pieces.iter().any(|piece| piece.has_moved(bin))) {
                strip.rows.clear();
                pieces.iter().for_each(|piece| strip.rows.extend_from_slice(piece.rows(bin)));
                let mut next = 0;
                while next < strip.rows.len() && pairs.len() <= input.limit {
                    wide_kernel!(backend, L => next = strip.sweep::<<L as Lanes>::Widest>(&layout, proxies, next));
                    for &[a, b] in &strip.found {
                        if layout.reporting_bin(proxies, a, b) == bin && input.wants_pair(a as usize, b as usize) {
                            grow(pairs).push(Pair::new(proxies, a, b));
                        }
                    }
                }
            }
        })
    }
}

fn brute_force(input: &BroadphaseInput, mut visit: impl FnMut(Pair)) {
    let Proxies { bounds, previous_bounds, header, .. } = input.proxies;
    for b in 1..header.len() {
        let is_new = |&a: &usize| bounds[a].overlaps(&bounds[b]) & !previous_bounds[a].overlaps(&previous_bounds[b]);
        for a in (0..b).filter(is_new) {
            if !(header[a].flags | header[b].flags).intersects(ProxyFlags::NOT_SWEPT) && input.wants_pair(a, b) {
                visit(Pair::new(input.proxies, a as u32, b as u32));
            }
        }
    }
}

#[inline(always)]
fn find_resting_pairs<L: Lanes>(
    input: &BroadphaseInput,
    rows: Range<usize>,
    trees: &[&Tree],
    fixed_grid: &LeafGrid,
    pairs: &mut Vec<RestingPair>,
) {
    let BroadphaseInput { proxies, registry, resting, .. } = *input;
    // A crowded proxy is left out of the sweep, but still collides with fixed shapes.
    let skipped = (ProxyFlags::NOT_SWEPT - ProxyFlags::CROWDED) | ProxyFlags::CROWDED_BY_FIXED;
    let any_new = resting.new_bounds != Bounds::EMPTY;
    in_query_blocks(
        rows,
        #[inline(always)]
        |row| {
            let (flags, bounds) = (proxies.header[row].flags, proxies.bounds[row]);
            (
                bounds,
                !flags.intersects(skipped)
                    & (proxies.has_moved(row) | (any_new && bounds.overlaps(&resting.new_bounds))),
            )
        },
        #[inline(always)]
        |boxes, rows| {
            for (index, tree) in trees.iter().enumerate() {
                if pairs.len() > input.limit {
                    return;
                }
                tree.overlapping_each::<L>(
                    (index == 0).then_some(fixed_grid),
                    boxes,
                    #[inline(always)]
                    |query, leaf, lanes| {
                        let row = rows[query] as usize;
                        let old_lanes = leaf.overlapping::<L>(&proxies.previous_bounds[row]);
                        let near_new_shapes = any_new && boxes[query].overlaps(&resting.new_bounds);
                        if (lanes & !old_lanes == 0 && !near_new_shapes) || pairs.len() > input.limit {
                            return;
                        }
                        // A kinematic shape has no contacts with fixed ones, and a crowded shape has only those.
                        let (flags, is_fixed) = (proxies.header[row].flags, index == 0);
                        if (is_fixed && !flags.contains(ProxyFlags::DYNAMIC))
                            || (!is_fixed && flags.contains(ProxyFlags::CROWDED))
                        {
                            return;
                        }
                        for lane in ones(lanes) {
                            let shape = leaf.item(lane);
                            let shape_is_new = near_new_shapes && registry.shapes[shape].tree_epoch == registry.epoch;
                            if (shape_is_new || old_lanes >> lane & 1 == 0) && input.wants_resting_pair(row, shape) {
                                grow(pairs).push(RestingPair { awake_proxy: row as u32, resting_shape: shape });
                            }
                        }
                    },
                );
            }
        },
    );
}
