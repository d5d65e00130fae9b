//! Sweeps bodies against the fixed shapes, and stops or deflects those that hit.

use std::cell::LazyCell;
use std::ops::Range;

use super::deflect::{HitResponse, ROUNDS, respond_to_hit};
use super::hits::{SweepHit, SweepPair, find_hit, keep_earliest_hits};
use super::impact::fast_threshold;
use super::input::ContinuousInput;
use super::support::SupportingContact;
use super::sweep::ShapeSweep;
use super::travel::truncate_travel;
use crate::definition::Hooks;
use crate::math::{Vec2, max, min};
use crate::simd::{Lanes, Portable};
use crate::storage::{Bodies, BodyFlags, Extent, Travel, grow};

/// A body is skipped only below this share of the threshold for being fast. `time_of_impact` tests each pair of shapes
/// with different rounding, and this shortcut must never overrule it.
const SURELY_SLOW_SHARE: f32 = 0.99;

/// Adds a body's hits with fixed shapes.
pub(super) fn sweep_against_fixed(input: &ContinuousInput, bodies: &Bodies, row: usize, hits: &mut Vec<SweepHit>) {
    if may_hit_fixed::<Portable>(input, bodies, row) {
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

#[inline(always)]
pub(super) fn any_needs_sweep(input: &ContinuousInput, bodies: &Bodies, rows: Range<usize>) -> bool {
    let (travels, extents) = (&bodies.travel[rows.clone()], &bodies.extent[rows.clone()]);
    let mut any = false;
    for ((&travel, &extent), &flags) in travels.iter().zip(extents).zip(&bodies.flags[rows]) {
        any |= needs_sweep(input, travel, extent, flags);
    }
    any
}

/// Most bodies are slow, or far from any fixed shape.
#[inline(always)]
pub(super) fn may_hit_fixed<L: Lanes>(input: &ContinuousInput, bodies: &Bodies, row: usize) -> bool {
    let (travel, extent) = (bodies.travel[row], bodies.extent[row]);
    if !needs_sweep(input, travel, extent, bodies.flags[row]) {
        return false;
    }
    let radius = extent.max_extent + input.params.slop;
    let low = Vec2::new(min(travel.linear.x, 0.0) - radius, min(travel.linear.y, 0.0) - radius);
    let high = Vec2::new(max(travel.linear.x, 0.0) + radius, max(travel.linear.y, 0.0) + radius);
    input.resting.fixed.overlaps::<L>(&input.registry.box_space.bounds(bodies.center_of_mass(row), low, high))
}

/// Adds the hits of a body that [may have some](may_hit_fixed).
#[inline(never)]
pub(super) fn sweep_each_shape(input: &ContinuousInput, bodies: &Bodies, row: usize, hits: &mut Vec<SweepHit>) {
    let registry = input.registry;
    let in_deep_overlap = bodies.flags[row].contains(BodyFlags::DEEP_OVERLAP);
    for shape in registry.shapes_of(bodies.slot[row]) {
        let mover = &ShapeSweep::awake(&registry.shapes[shape], bodies, row);
        let support = LazyCell::new(|| SupportingContact::find(input, shape, &mover.at(0.0)));
        input.resting.fixed.overlapping(&mover.bounds(&registry.box_space), |node, lane| {
            let fixed_shape = node.item(lane);
            let obstacle = &ShapeSweep::resting(&registry.shapes[fixed_shape], registry);
            let pair = SweepPair { row: row as u32, shapes: [shape, fixed_shape], mover, obstacle };
            if let Some(hit) = find_hit(input, pair, in_deep_overlap, || *support) {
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
