//! The time of impact of two moving shapes, and whether the mover has to stop at it.
//!
//! A mover is stopped only if it would go on to sink in deeply, so that grazing a surface or crossing a seam does not
//! slow it. It is then stopped where it first touches.
//!
//! A constant whose name ends in `_SHARE` is a share of the mover's least extent, unless it says otherwise.

use super::support::{ON_TOP_SHARE, continues_onto, top_normal};
use super::sweep::{ShapeSweep, SweptOutline};
use crate::definition::StepParams;
use crate::geometry::{Advancement, AdvancementResult, Placed, Progress, Separation, StepTime, separation};
use crate::math::{Position, Vec2, max, min};
use crate::narrowphase::SupportingContact;

/// The most advances of one search.
const MAX_ADVANCES: usize = 64;

/// A mover is fast if it moves more than this share in a step. A slower one cannot get its centre past a surface before
/// it has a contact.
const FAST_SHARE: f32 = 0.5;

/// No mover is fast if it moves less than this in a step, in slops. A segment has no thickness, and would otherwise
/// always be fast.
const MIN_FAST_SLOPS: f32 = 0.5;

/// A mover is long if its greatest extent is more than this many times its least. Circles, squares and triangles with
/// equal sides, which reach 2, are not long.
pub(super) const LONG_EXTENT_RATIO: f32 = 2.1;

/// A mover surely has a contact if its inscribed circle is this near to the obstacle, in contact margins. Staying well
/// below one margin leaves room for rounding.
const SURE_CONTACT_MARGINS: f32 = 0.5;

/// A mover may sink this share deeper in a step without being stopped. Its contact can push it out from there.
const ALLOWED_DEPTH_SHARE: f32 = 0.25;

/// Two ordinary bodies may sink into each other by this share of the sum of their least extents with no sweep. Their
/// contact then still pushes them apart the way that they came.
pub(super) const UNSWEPT_DEPTH_SHARE: f32 = 0.3;

/// A long mover that has a contact may always sink this much deeper, in slops, so that a thin one can still slide.
const MIN_CONTACT_DEPTH_SLOPS: f32 = 0.5;

/// The allowed depth is at most this share of the sum of both least extents. Two thin shapes cannot overlap by more
/// than that sum, so with no such limit they would cross without ever being deep.
const THIN_PAIR_DEPTH_SHARE: f32 = 0.5;

/// A mover on a supporting contact may sink at most this share into more of the same ground, which keeps its centre
/// out.
const MAX_SUPPORTED_DEPTH_SHARE: f32 = 0.8;

/// A search for a depth ends within this share of that depth. The depth is only a threshold, and need not be exact.
const DEPTH_TOLERANCE_SHARE: f32 = 0.25;

/// The least tolerance of such a search, in slops, so that it still ends when the depth is zero.
const MIN_DEPTH_TOLERANCE_SLOPS: f32 = 0.01;

/// The separation at which a mover is stopped, in slops. The shapes do not overlap there, but they count as touching.
const TOUCH_SLOPS: f32 = 0.25;

/// The search for that separation ends within this distance of it, in slops, which is still within one slop.
const TOUCH_TOLERANCE_SLOPS: f32 = 0.25;

/// The radius of the core circle. It is small, so that it stops only a mover whose contact has failed.
const CORE_CIRCLE_SHARE: f32 = 0.15;

/// The core circle has hit when its centre is within this many of its radii of the obstacle. Advancement only converges
/// on one radius, and needs a tolerance.
const CORE_CIRCLE_HIT_RADII: f32 = 1.2;

/// When a mover must stop for an obstacle.
#[derive(Clone, Copy)]
pub(super) struct Impact {
    pub time: f32,
    /// From the obstacle to the mover.
    pub normal: Vec2,
    pub kind: ImpactKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ImpactKind {
    /// The shapes began the step beyond the margin, and so have no contact.
    FirstTouch,
    /// The shapes have a contact, but a long mover swings in at a place where that contact has no point.
    SwungIn,
    /// The mover's core circle has reached the obstacle.
    CoreCircle,
}

impl Impact {
    /// Whether the shapes are taken to have begun within the margin, so that the solver has already seen their contact.
    pub fn had_contact(&self) -> bool {
        self.kind != ImpactKind::FirstTouch
    }
}

/// The motion in a step above which a shape is fast. A bouncy one is fast as soon as it can cross the margin, since it
/// would otherwise bounce from below the surface.
#[inline(always)]
pub(super) fn fast_threshold(min_extent: f32, bouncy: bool, params: &StepParams) -> f32 {
    if bouncy { min(FAST_SHARE * min_extent, params.margin) } else { FAST_SHARE * min_extent }
}

/// How deep a mover with no contact may sink, given the least extents of the obstacle and of the mover.
#[inline(always)]
fn allowed_depth(obstacle: f32, mover: f32, bouncy: bool, slop: f32) -> f32 {
    // A bouncy mover may sink less, since it would bounce from too low.
    let depth = if bouncy { slop } else { max(ALLOWED_DEPTH_SHARE * mover, slop) };
    min(depth, THIN_PAIR_DEPTH_SHARE * (mover + obstacle))
}

/// How deep a mover may sink into more of the ground that it is on.
#[inline(always)]
fn supported_depth(support: SupportingContact, min_extent: f32) -> f32 {
    min(max(-support.separation, 0.0) + ALLOWED_DEPTH_SHARE * min_extent, MAX_SUPPORTED_DEPTH_SHARE * min_extent)
}

/// How much deeper a long mover that has a contact may sink.
#[inline(always)]
fn swing_depth(min_extent: f32, slop: f32) -> f32 {
    max(ALLOWED_DEPTH_SHARE * min_extent, MIN_CONTACT_DEPTH_SLOPS * slop)
}

/// Whether a plane shows that a mover need not stop for a fixed obstacle, which saves the searches of [`time_of_impact`].
///
/// The obstacle lies behind any plane that touches it, so the mover sinks into it no deeper than through that plane.
#[inline]
pub(super) fn stays_shallow(
    obstacle: &Placed,
    mover: &SweptOutline,
    bouncy: bool,
    support: Option<SupportingContact>,
    slop: f32,
) -> bool {
    let convex = mover.start.convex;
    let min_extent = convex.min_extent;
    let swing =
        if convex.max_extent() > LONG_EXTENT_RATIO * min_extent { swing_depth(min_extent, slop) } else { f32::MAX };
    let stays_above = |normal: Vec2, depth: f32, center_share: f32| {
        let (outline, center) = mover.least_heights(obstacle.support(normal), normal);
        outline > -min(depth, swing) && center > center_share * min_extent
    };
    if let Some(support) = support
        && let Some(up) = top_normal(support, obstacle)
        && stays_above(up, supported_depth(support, min_extent), ON_TOP_SHARE)
    {
        return true;
    }
    let depth = allowed_depth(obstacle.convex.min_extent, min_extent, bouncy, slop);
    // The plane towards the end of the path is the better one for a mover that approaches.
    [mover.end.center, mover.start.center]
        .into_iter()
        .any(|center| stays_above(obstacle.distance_to(center).1, depth, CORE_CIRCLE_HIT_RADII * CORE_CIRCLE_SHARE))
}

/// When the mover must stop, if at all.
///
/// A mover `in_deep_overlap` has its core circle tested however slow it is.
pub(super) fn time_of_impact(
    obstacle: &ShapeSweep,
    mover: &ShapeSweep,
    bouncy: bool,
    in_deep_overlap: bool,
    support: Option<SupportingContact>,
    params: &StepParams,
) -> Option<Impact> {
    let min_extent = mover.convex.min_extent;
    let threshold = max(MIN_FAST_SLOPS * params.slop, fast_threshold(min_extent, bouncy, params));
    let is_fast = mover.motion_bound(obstacle) > threshold;
    if !is_fast {
        return if in_deep_overlap { core_circle_impact(obstacle, mover) } else { None };
    }

    // The mover's bounding circle misses most obstacles near its path, and costs far less to test than its outline.
    let (obstacle_start, mover_start) = (obstacle.at(0.0), mover.at(0.0));
    let (center_distance, normal) = obstacle_start.distance_to(mover_start.center);
    let max_extent = mover.convex.max_extent();
    let approach = obstacle.rotation_bound() + mover.center_rotation_bound()
        - normal.dot(mover.translation - obstacle.translation);
    if center_distance - max(approach, 0.0) > max_extent {
        return None;
    }

    // A mover that has a contact and is not long is held by that contact, so only its core circle is swept. The
    // inscribed circle often shows that there is a contact, again for far less than the outline.
    let is_long = max_extent > LONG_EXTENT_RATIO * min_extent;
    if !is_long && center_distance - min_extent < SURE_CONTACT_MARGINS * params.margin {
        return core_circle_impact(obstacle, mover);
    }
    let start = separation(&obstacle_start, &mover_start);
    if start.distance <= params.margin {
        let swing = if is_long { swing_impact(obstacle, mover, start, params.slop) } else { None };
        let impacts = [swing, core_circle_impact(obstacle, mover)];
        return impacts.into_iter().flatten().min_by(|a, b| a.time.total_cmp(&b.time));
    }
    first_touch_impact(obstacle, mover, start, bouncy, support, params.slop)
}

/// When two ordinary bodies must stop closing, if at all, and the point of the mover at which they meet.
///
/// The shares are of the sum of the shapes' least extents. Shapes that have no contact meet where they first touch, if
/// they would go on to sink in by `graze_share`. Those that have one, or that are given no such share, meet when they
/// have sunk in by `contact_share` more. They therefore make headway in every step, whatever their contact does.
pub(super) fn closing_impact(
    obstacle: &ShapeSweep,
    mover: &ShapeSweep,
    graze_share: Option<f32>,
    contact_share: f32,
    both_awake: bool,
    params: &StepParams,
) -> Option<(Impact, Position)> {
    let StepParams { margin, slop, .. } = *params;
    let thickness = mover.convex.min_extent + obstacle.convex.min_extent;
    let (obstacle_start, mover_start) = (obstacle.at(0.0), mover.at(0.0));
    let (center_distance, normal) = obstacle_start.distance_to(mover_start.center);
    // A centre that starts inside was put there, and must be free to come out.
    if center_distance <= 0.0 {
        return None;
    }

    // Seen from the obstacle, a mover that rides on it or turns with it hardly moves.
    let (shift, deviation) = mover.center_path_seen_from(obstacle);
    let (swing, approach) = (mover.swing_seen_from(obstacle), deviation + max(-normal.dot(shift), 0.0));
    let contact_depth = max(contact_share * thickness, MIN_CONTACT_DEPTH_SLOPS * slop);
    let graze_depth = graze_share.map_or(contact_depth, |share| share * thickness);
    if shift.length() + deviation + swing <= margin + UNSWEPT_DEPTH_SHARE * thickness
        || approach + swing < graze_depth
        || center_distance - approach - mover.convex.max_extent() > -graze_depth
    {
        return None;
    }

    let start = separation(&obstacle_start, &mover_start);
    let sink = |target: f32, depth: f32| {
        let tolerance = max(DEPTH_TOLERANCE_SHARE * depth, MIN_DEPTH_TOLERANCE_SLOPS * slop);
        time_of_separation(obstacle, mover, target, tolerance, (0.0, start))
    };
    let has_contact = both_awake && start.distance <= margin;
    let ((time, reached), kind) = if has_contact || graze_share.is_none() {
        (sink(min(start.distance, 0.0) - contact_depth, contact_depth)?, ImpactKind::SwungIn)
    } else {
        sink(min(start.distance, 0.0) - graze_depth, graze_depth)?;
        let touch = time_of_separation(obstacle, mover, TOUCH_SLOPS * slop, TOUCH_TOLERANCE_SLOPS * slop, (0.0, start));
        (touch?, ImpactKind::FirstTouch)
    };
    // A search can run out of advances while the shapes are still apart. Whether such a pair is tested at all depends
    // on its fat boxes.
    (reached.distance <= slop).then_some((Impact { time, normal: reached.normal, kind }, reached.point))
}

/// When a long mover that has a contact would sink too far beyond its separation at the `start`.
#[inline]
fn swing_impact(obstacle: &ShapeSweep, mover: &ShapeSweep, start: Separation, slop: f32) -> Option<Impact> {
    let depth = swing_depth(mover.convex.min_extent, slop);
    let target = min(start.distance, 0.0) - depth;
    let (time, reached) = time_of_separation(obstacle, mover, target, DEPTH_TOLERANCE_SHARE * depth, (0.0, start))?;
    Some(Impact { time, normal: reached.normal, kind: ImpactKind::SwungIn })
}

/// When a mover that has no contact first touches the obstacle, if it would then go on to sink in too far.
#[inline]
fn first_touch_impact(
    obstacle: &ShapeSweep,
    mover: &ShapeSweep,
    start: Separation,
    bouncy: bool,
    support: Option<SupportingContact>,
    slop: f32,
) -> Option<Impact> {
    let min_extent = mover.convex.min_extent;
    let (time, touch) =
        time_of_separation(obstacle, mover, TOUCH_SLOPS * slop, TOUCH_TOLERANCE_SLOPS * slop, (0.0, start))?;
    let sinks_to = |depth: f32| {
        let tolerance = max(DEPTH_TOLERANCE_SHARE * depth, MIN_DEPTH_TOLERANCE_SLOPS * slop);
        time_of_separation(obstacle, mover, -depth, tolerance, (time, touch)).is_some()
    };

    if !sinks_to(allowed_depth(obstacle.convex.min_extent, min_extent, bouncy, slop)) {
        return None;
    }
    // A mover that slides round a curve, or is sunk in a floor, would otherwise be stopped at every piece of that
    // ground.
    if let Some(support) = support
        && continues_onto(support, &obstacle.at(time), &mover.at(time))
        && !sinks_to(supported_depth(support, min_extent))
    {
        return None;
    }
    Some(Impact { time, normal: touch.normal, kind: ImpactKind::FirstTouch })
}

/// The first time, from `start` on, at which the shapes' separation is within `tolerance` of `target`.
fn time_of_separation(
    obstacle: &ShapeSweep,
    mover: &ShapeSweep,
    target: f32,
    tolerance: f32,
    (start_time, start): (f32, Separation),
) -> Option<(f32, Separation)> {
    let advancement = Advancement {
        translation: mover.translation - obstacle.translation,
        rotation_bound: obstacle.rotation_bound() + mover.rotation_bound(),
        target,
        hit_distance: target + tolerance,
        // The test for the end of the step also rejects shapes that are not closing.
        min_closing_speed: f32::NEG_INFINITY,
        max_advances: MAX_ADVANCES,
        convergence: None,
    };
    match advancement.run(StepTime(start_time), start, |StepTime(time)| separation(&obstacle.at(time), &mover.at(time)))
    {
        // Advancement never passes the impact, so it is safe to stop at whatever time it has reached.
        AdvancementResult::Hit(StepTime(time), reached) | AdvancementResult::GaveUp(StepTime(time), reached) => {
            Some((time, reached))
        }
        AdvancementResult::Miss => None,
    }
}

/// When the mover's core circle reaches the obstacle. Stopping there keeps the mover's centre outside whatever crushes
/// it, so that its contact always pushes it back out on the side that it came from.
pub(super) fn core_circle_impact(obstacle: &ShapeSweep, mover: &ShapeSweep) -> Option<Impact> {
    let center_separation = |StepTime(time)| {
        let center = mover.at(time).center;
        let (distance, normal) = obstacle.at(time).distance_to(center);
        Separation { distance, normal, point: center }
    };
    let start = center_separation(StepTime(0.0));
    // A centre that starts inside was put there, and must be free to come out.
    if start.distance <= 0.0 {
        return None;
    }

    let radius = CORE_CIRCLE_SHARE * mover.convex.min_extent;
    let advancement = Advancement {
        translation: mover.translation - obstacle.translation,
        rotation_bound: obstacle.rotation_bound() + mover.center_rotation_bound(),
        target: radius,
        hit_distance: CORE_CIRCLE_HIT_RADII * radius,
        min_closing_speed: 0.0,
        max_advances: MAX_ADVANCES,
        convergence: None,
    };
    let AdvancementResult::Hit(at, hit) = advancement.run(StepTime(0.0), start, center_separation) else { return None };

    // Being near is not enough. The circle must be able to touch within the step, and must end the step farther in.
    let closing_speed = advancement.closing_speed(hit.normal);
    if closing_speed <= 0.0 || at.advanced(hit.distance - radius, closing_speed).is_none() {
        return None;
    }
    let StepTime(time) = at;
    let remaining = mover.at(1.0).center - hit.point - obstacle.translation * (1.0 - time);
    (remaining.dot(hit.normal) < 0.0).then_some(Impact { time, normal: hit.normal, kind: ImpactKind::CoreCircle })
}
