//! Decides how long each body has been at rest.
//!
//! Being slow is not enough, since a body is also slow at a turning point: it slows down, and then speeds up again. A
//! body that is settling either has no acceleration, or vibrates: it speeds up, and then slows down again without ever
//! having been fast. So while a slow body accelerates, the first part of its timer runs only if it is speeding up, and
//! the last part only if it is slowing down. At a turning point the two come in the wrong order.

use crate::definition::StepParams;
use crate::math::{Vec2, max, min};
use crate::storage::{BodyFlags, Extent, Load, Travel, Velocity};

/// A body's sleep timer runs only while its travel in a step is less than this many times that at the sleep speed.
const SLEEP_TRAVEL_FACTOR: f32 = 2.0;

/// The share of the sleep time that each of the first and last parts takes. By default that is eight steps, which is
/// longer than the jolt of a contact or a joint that takes up its load.
const PART_SHARE: f32 = 0.25;

/// Under standard gravity or none, an acceleration is negligible if it takes this many seconds to reach the sleep
/// speed. By default that is the pull down a slope of one in a thousand.
const NEGLIGIBLE_SECONDS: f32 = 5.0;

/// Under weaker gravity than this, in metres a second squared, what is negligible shrinks in proportion. Falling is
/// therefore never negligible.
const STANDARD_GRAVITY: f32 = 10.0;

/// How some bodies moved in a step.
#[derive(Clone, Copy)]
pub(crate) struct StepMotions<'a> {
    pub start_velocities: &'a [Velocity],
    pub velocities: &'a [Velocity],
    pub travels: &'a [Travel],
}

/// Returns whether any body has now rested for long enough to sleep.
///
/// `own_gravity` gives the gravity of each body that does not simply have the world's.
#[inline(always)]
pub(crate) fn update_sleep_timers(
    timers: &mut [f32],
    motions: StepMotions,
    extents: &[Extent],
    loads: &[Load],
    own_gravity: impl Fn(usize) -> Option<Vec2>,
    flags: &[BodyFlags],
    params: &StepParams,
) -> bool {
    let StepParams { dt, sleep_speed, .. } = *params;
    let sleep_time = params.settings.sleep_time;
    let (first_part_end, last_part_start) = (PART_SHARE * sleep_time, (1.0 - PART_SHARE) * sleep_time);
    let sleep_travel = SLEEP_TRAVEL_FACTOR * dt * sleep_speed;
    let negligible_change = sleep_speed * dt / NEGLIGIBLE_SECONDS;
    let standard_gravity = STANDARD_GRAVITY * params.settings.length_unit;
    let world_gravity = params.gravity.length() / standard_gravity;

    // With all columns cut to one length, the loop needs no bounds checks.
    let count = timers.len();
    let (starts, ends) = (&motions.start_velocities[..count], &motions.velocities[..count]);
    let (travels, extents, loads, flags) =
        (&motions.travels[..count], &extents[..count], &loads[..count], &flags[..count]);
    let mut any_ready = false;
    for row in 0..count {
        let (start, end, travel, radius) = (starts[row], ends[row], travels[row], extents[row].max_extent);
        // The travel counts too: a body that is being pushed out of an overlap has no velocity, but is not at rest.
        let is_slow = is_below(end.linear, end.angular, radius, sleep_speed)
            & is_below(travel.linear, travel.angular, radius, sleep_travel);
        let may_sleep = flags[row] & (BodyFlags::DYNAMIC | BodyFlags::NEVER_SLEEPS) == BodyFlags::DYNAMIC;

        let gravity = match own_gravity(row) {
            Some(own) => own.length() / standard_gravity,
            None => world_gravity * loads[row].gravity_scale.abs(),
        };
        let negligible = negligible_change * if gravity > 0.0 { min(gravity, 1.0) } else { 1.0 };
        let (linear_change, angular_change) = (end.linear - start.linear, end.angular - start.angular);
        let accelerates = !is_below(linear_change, angular_change, radius, negligible);
        // The change in the square of the speed.
        let gain = linear_change.dot(end.linear + start.linear)
            + angular_change * (end.angular + start.angular) * radius * radius;

        let timer = timers[row];
        let waits = accelerates & ((timer < first_part_end) & (gain < 0.0) | (timer >= last_part_start) & (gain > 0.0));
        timers[row] = if is_slow & may_sleep { max(timer + if waits { 0.0 } else { dt }, 0.0) } else { 0.0 };
        any_ready |= timers[row] > sleep_time;
    }
    any_ready
}

/// Whether `|linear| + |angular| * radius < limit`, without a square root or a branch.
#[inline(always)]
fn is_below(linear: Vec2, angular: f32, radius: f32, limit: f32) -> bool {
    let linear_limit = limit - angular.abs() * radius;
    linear.x * linear.x + linear.y * linear.y < linear_limit * linear_limit.abs()
}
