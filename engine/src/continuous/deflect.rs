//! Deflects a body whose core circle has hit an obstacle.
//!
//! The body's contact has let it in this far, and so cannot be relied on. If the body were only stopped, it would be
//! stopped again in every step. So its centre gets an impulse of its own, and slides along the obstacle.

use std::ops::RangeInclusive;

use super::hits::SweepHit;
use super::input::ContinuousInput;
use super::sweep::ShapeSweep;
use super::travel::offset_travel;
use crate::math::{Vec2, clamp, inverse, max, min};
use crate::storage::{Bodies, Velocity};

/// The rounds of sweeping and responding in a step. A deflection, or the stop of another bullet, can lead to a new hit.
pub(super) const ROUNDS: RangeInclusive<usize> = 1..=4;

/// A sliding body is also moved out by this share of its least extent, so that rounding does not stop it again.
const CLEARANCE_SHARE: f32 = 0.02;

/// What the caller still has to do about a hit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum HitResponse {
    /// End the body's travel at the time of the hit.
    Stop,
    /// Sweep the body along its new path.
    SweepAgain,
}

/// Deflects the mover if its core circle hit. In the last round it is stopped too, since a new path would go unswept.
#[inline]
pub(super) fn respond_to_hit(
    input: &ContinuousInput,
    bodies: &mut Bodies,
    hit: &SweepHit,
    round: usize,
) -> HitResponse {
    let Some(normal) = hit.core_circle_normal else { return HitResponse::Stop };
    apply_impulse(input, bodies, hit, normal);
    if round == *ROUNDS.end() {
        return HitResponse::Stop;
    }
    slide_along_obstacle(input, bodies, hit, normal);
    HitResponse::SweepAgain
}

/// An awake body that takes part in an impulse.
#[derive(Clone, Copy)]
struct ImpulseSide {
    row: usize,
    /// The direction in which this body is pushed.
    normal: Vec2,
    /// r x n, where r is the arm from the centre of mass.
    lever: f32,
}

/// Bounces the mover's centre off the obstacle, as a frictionless contact at that centre would.
fn apply_impulse(input: &ContinuousInput, bodies: &mut Bodies, hit: &SweepHit, normal: Vec2) {
    let settings = &input.params.settings;
    let [mover, obstacle] = hit.shapes.map(|shape| &input.registry.shapes[shape]);
    let point = ShapeSweep::awake(mover, bodies, hit.row as usize).at(hit.time).center;
    let side = |row: usize, normal: Vec2| {
        let center_of_mass = bodies.center_of_mass(row) + bodies.travel[row].linear * hit.time;
        ImpulseSide { row, normal, lever: (point - center_of_mass).cross(normal) }
    };
    let sides = [Some(side(hit.row as usize, normal)), hit.obstacle_row(input.registry).map(|row| side(row, -normal))];

    let mut normal_velocity = 0.0;
    let mut inverse_effective_mass = 0.0;
    for ImpulseSide { row, normal, lever } in sides.into_iter().flatten() {
        let (velocity, response) = (bodies.velocity[row], bodies.response[row]);
        normal_velocity += velocity.linear.dot(normal) + velocity.angular * lever;
        inverse_effective_mass += response.inverse_mass + response.inverse_inertia * lever * lever;
    }
    let restitution = min(settings.restitution_mixing.mix(mover.def().restitution, obstacle.def().restitution), 1.0);
    let velocity_change = (1.0 + restitution) * max(-normal_velocity, 0.0);
    let effective_mass = inverse(inverse_effective_mass);

    for ImpulseSide { row, normal, lever } in sides.into_iter().flatten() {
        if bodies.is_dynamic(row) {
            let (velocity, response) = (bodies.velocity[row], bodies.response[row]);
            let linear = velocity.linear + normal * (response.inverse_mass * effective_mass * velocity_change);
            let angular = velocity.angular + response.inverse_inertia * effective_mass * lever * velocity_change;
            bodies.velocity[row] = Velocity {
                linear: linear.capped(input.params.max_speed),
                angular: clamp(angular, -settings.max_spin, settings.max_spin),
            };
        }
    }
}

/// Moves the end of the mover's travel out along the normal, by as much as its centre would go on into the obstacle.
fn slide_along_obstacle(input: &ContinuousInput, bodies: &mut Bodies, hit: &SweepHit, normal: Vec2) {
    let motion_after_hit = |shape: u32, row: usize| {
        let sweep = ShapeSweep::awake(&input.registry.shapes[shape], bodies, row);
        sweep.at(1.0).center - sweep.at(hit.time).center
    };
    let row = hit.row as usize;
    let [mover, obstacle] = hit.shapes;
    let obstacle_motion = hit.obstacle_row(input.registry).map_or(Vec2::ZERO, |row| motion_after_hit(obstacle, row));
    let penetration = max((obstacle_motion - motion_after_hit(mover, row)).dot(normal), 0.0);
    let offset = normal * (CLEARANCE_SHARE * bodies.extent[row].min_extent + penetration);
    offset_travel(bodies, row, offset, input.params);
}
