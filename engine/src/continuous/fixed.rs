//! Sweeps bodies against the fixed shapes, and stops or deflects those that hit.

use std::ops::Range;

use super::deflect::{HitResponse, ROUNDS, respond_to_hit};
use super::hits::{SweepHit, SweepPair, find_hit, is_bouncy, keep_earliest_hits};
use super::impact::{fast_threshold, stays_shallow};
use super::input::ContinuousInput;
use super::sweep::ShapeSweep;
use super::travel::truncate_travel;
use crate::broadphase::in_query_blocks;
use crate::definition::Hooks;
use crate::geometry::{ConvexClass, Placed};
use crate::math::{Bounds, BoxSpace, Position, Vec2, max, min};
use crate::simd::{Lanes, ones};
use crate::storage::{Bodies, BodyFlags, Extent, Travel, grow};

/// A body is skipped only below this share of the threshold for being fast. `time_of_impact` tests each pair of shapes
/// with different rounding, and this shortcut must never overrule it.
const SURELY_SLOW_SHARE: f32 = 0.99;

/// Bodies are looked at in blocks of this many, since most blocks have no body that needs a sweep.
const BLOCK: usize = u32::BITS as usize;

/// Adds a body's hits with fixed shapes.
pub(super) fn sweep_against_fixed(input: &ContinuousInput, bodies: &Bodies, row: usize, hits: &mut Vec<SweepHit>) {
    if needs_sweep(input, bodies.travel[row], bodies.extent[row], bodies.flags[row]) {
        sweep_each_shape(input, bodies, row, hits);
    }
}

/// Whether a body is fast, or is being crushed into a fixed shape.
#[inline(always)]
fn needs_sweep(input: &ContinuousInput, travel: Travel, extent: Extent, flags: BodyFlags) -> bool {
    let may_bounce = input.resting.any_bouncy | flags.contains(BodyFlags::BOUNCY);
    let threshold = fast_threshold(extent.min_extent, may_bounce, input.params);
    // How far the body may translate and still be slow. It is negative if rotation alone makes the body fast.
    let slow_distance = SURELY_SLOW_SHARE * threshold - travel.angular.abs() * extent.core_extent;
    let is_slow = travel.linear.dot(travel.linear) < slow_distance * slow_distance.abs();
    (!is_slow | flags.contains(BodyFlags::DEEP_OVERLAP)) & !flags.contains(BodyFlags::CROWDED_BY_FIXED)
}

/// A bit for each of up to [`BLOCK`] rows that needs a sweep. The loop has no branch, so that it becomes vector code.
#[inline(always)]
fn rows_to_sweep(input: &ContinuousInput, bodies: &Bodies, rows: Range<usize>) -> u32 {
    let (travels, extents) = (&bodies.travel[rows.clone()], &bodies.extent[rows.clone()]);
    let mut bits = 0;
    for (bit, ((&travel, &extent), &flags)) in (0..).zip(travels.iter().zip(extents).zip(&bodies.flags[rows])) {
        bits |= u32::from(needs_sweep(input, travel, extent, flags) & flags.contains(BodyFlags::DYNAMIC)) << bit;
    }
    bits
}

/// The path of the circle about a body's centre of mass that holds all its shapes, and a slop more.
#[derive(Clone, Copy)]
struct CirclePath {
    start: Position,
    translation: Vec2,
    radius: f32,
}

impl CirclePath {
    #[inline(always)]
    fn of(input: &ContinuousInput, bodies: &Bodies, row: usize) -> Self {
        let radius = bodies.extent[row].max_extent + input.params.slop;
        Self { start: bodies.center_of_mass(row), translation: bodies.travel[row].linear, radius }
    }

    /// The low and the high corner of the path's box, in some axes, given the start and the translation in those.
    #[inline(always)]
    fn box_corners(&self, start: Vec2, Vec2 { x, y }: Vec2) -> [Vec2; 2] {
        let low = Vec2::new(min(x, 0.0) - self.radius, min(y, 0.0) - self.radius);
        [start + low, start + Vec2::new(max(x, 0.0) + self.radius, max(y, 0.0) + self.radius)]
    }

    #[inline(always)]
    fn bounds(&self, space: &BoxSpace) -> Bounds {
        let [low, high] = self.box_corners(Vec2::ZERO, self.translation);
        space.bounds(self.start, low, high)
    }

    /// A test of boxes in the obstacle's own axes. A long slanted wall fails it for most bodies that are in its upright box.
    #[inline(always)]
    fn may_reach(&self, Placed { convex, center, rotation }: &Placed) -> bool {
        let start = rotation.apply_inverse(self.start - *center);
        let [low, high] = self.box_corners(start, rotation.apply_inverse(self.translation));
        let core =
            if convex.class == ConvexClass::Hull { Vec2::new(1.0, 1.0) * convex.core_extent } else { convex.half_size };
        max(max(low.x, -high.x) - core.x, max(low.y, -high.y) - core.y) <= convex.radius
    }
}

/// Adds the hits of the dynamic bodies in some rows. Most are slow, or far from any fixed shape.
#[inline(always)]
pub(super) fn sweep_rows<L: Lanes>(
    input: &ContinuousInput,
    bodies: &Bodies,
    rows: Range<usize>,
    hits: &mut Vec<SweepHit>,
) {
    let (mut blocks, mut first, mut bits) = (rows.clone().step_by(BLOCK), 0, 0u32);
    let fast_rows = std::iter::from_fn(
        #[inline(always)]
        || {
            while bits == 0 {
                first = blocks.next()?;
                bits = rows_to_sweep(input, bodies, first..rows.end.min(first + BLOCK));
            }
            let row = first + bits.trailing_zeros() as usize;
            bits &= bits - 1;
            Some(row)
        },
    );
    in_query_blocks(
        fast_rows,
        #[inline(always)]
        |row| (CirclePath::of(input, bodies, row).bounds(&input.registry.box_space), true),
        #[inline(always)]
        |boxes, rows| {
            let mut near = 0u64;
            input.resting.fixed.overlapping_each::<L>(
                Some(input.fixed_grid),
                boxes,
                #[inline(always)]
                |query, leaf, lanes| {
                    let path = CirclePath::of(input, bodies, rows[query] as usize);
                    for lane in ones(if near >> query & 1 == 0 { lanes } else { 0 }) {
                        near |= u64::from(path.may_reach(&input.registry.placed_at_rest(leaf.item(lane)))) << query;
                    }
                },
            );
            while near != 0 {
                sweep_each_shape(input, bodies, rows[near.trailing_zeros() as usize] as usize, hits);
                near &= near - 1;
            }
        },
    );
}

#[inline(never)]
fn sweep_each_shape(input: &ContinuousInput, bodies: &Bodies, row: usize, hits: &mut Vec<SweepHit>) {
    let registry = input.registry;
    let (path, in_deep_overlap) =
        (CirclePath::of(input, bodies, row), bodies.flags[row].contains(BodyFlags::DEEP_OVERLAP));
    for shape in registry.shapes_of(bodies.slot[row]).filter(|&shape| registry.shapes[shape].is_solid()) {
        let record = &registry.shapes[shape];
        let mover = &ShapeSweep::awake(record, bodies, row);
        let (outline, support) = (mover.outline(), input.ground.support(record.proxy));
        input.resting.fixed.overlapping(&outline.bounds(&registry.box_space), |node, lane| {
            let fixed_shape = node.item(lane);
            let (fixed, placed) = (&registry.shapes[fixed_shape], registry.placed_at_rest(fixed_shape));
            if !path.may_reach(&placed)
                || stays_shallow(&placed, &outline, is_bouncy(input, [record, fixed]), support, input.params.slop)
            {
                return;
            }
            let obstacle = &ShapeSweep::resting(fixed, registry);
            let pair = SweepPair { row: row as u32, shapes: [shape, fixed_shape], mover, obstacle };
            if let Some(hit) = find_hit(input, pair, in_deep_overlap, support) {
                grow(hits).push(hit);
            }
        });
    }
}

/// Stops or deflects each body at its earliest hit, and leaves `hits` empty. A deflected body is swept again.
pub(super) fn resolve_fixed_hits(
    input: &ContinuousInput,
    bodies: &mut Bodies,
    hits: &mut Vec<SweepHit>,
    hooks: &mut dyn Hooks,
) {
    for round in ROUNDS {
        if hits.is_empty() {
            break;
        }
        keep_earliest_hits(input.registry, bodies, hits, hooks);
        // The hits of the next round are appended behind those of this one.
        let count = hits.len();
        for index in 0..count {
            let hit = hits[index];
            match respond_to_hit(input, bodies, &hit, round) {
                HitResponse::Stop => truncate_travel(bodies, hit.row as usize, hit.time, input.params),
                HitResponse::SweepAgain => sweep_against_fixed(input, bodies, hit.row as usize, hits),
            }
        }
        hits.drain(..count);
    }
}
