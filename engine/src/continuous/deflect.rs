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

/// Bounces the mover's centre off the obstacle.
fn apply_impulse(input: &ContinuousInput, bodies: &mut Bodies, hit: &SweepHit, normal: Vec2) {
    let point = ShapeSweep::awake(&input.registry.shapes[hit.shapes[0]], bodies, hit.row as usize).at(hit.time).center;
    let with_arm = |row: usize| (row, point - (bodies.center_of_mass(row) + bodies.travel[row].linear * hit.time));
    let obstacle = hit.obstacle_row(input.registry).map(|row| (with_arm(row), bodies.velocity[row]));
    let mover = with_arm(hit.row as usize);
    bounce_center(input, bodies, hit.shapes, normal, mover, obstacle);
}

/// What [`bounce_center`] did.
pub(super) struct Bounce {
    /// The speed of approach.
    pub speed: f32,
    pub impulse: f32,
}

/// An awake body that takes part in an impulse.
#[derive(Clone, Copy)]
struct ImpulseSide {
    row: usize,
    velocity: Velocity,
    /// The direction in which this body is pushed.
    normal: Vec2,
    /// r x n, where r is the arm from the centre of mass.
    lever: f32,
}

/// Bounces a shape's centre off an obstacle, as a frictionless contact at that centre would.
///
/// Each body is given as its row and its arm to that centre. An awake obstacle comes with the velocity to take for it.
pub(super) fn bounce_center(
    input: &ContinuousInput,
    bodies: &mut Bodies,
    shapes: [u32; 2],
    normal: Vec2,
    mover: (usize, Vec2),
    obstacle: Option<((usize, Vec2), Velocity)>,
) -> Bounce {
    let settings = &input.params.settings;
    let side =
        |(row, arm): (usize, Vec2), velocity, normal| ImpulseSide { row, velocity, normal, lever: arm.cross(normal) };
    let sides = [
        Some(side(mover, bodies.velocity[mover.0], normal)),
        obstacle.map(|(obstacle, velocity)| side(obstacle, velocity, -normal)),
    ];

    let mut normal_velocity = 0.0;
    let mut inverse_effective_mass = 0.0;
    for ImpulseSide { row, velocity, normal, lever } in sides.into_iter().flatten() {
        let response = bodies.response[row];
        normal_velocity += velocity.linear.dot(normal) + velocity.angular * lever;
        let locked = normal - bodies.flags[row].unlocked(normal);
        let free_share = if locked == Vec2::ZERO { 1.0 } else { (normal - locked).dot(normal) };
        inverse_effective_mass += response.inverse_mass * free_share + response.inverse_inertia * lever * lever;
    }
    let [a, b] = shapes.map(|shape| input.registry.shapes[shape].def().restitution);
    let speed = max(-normal_velocity, 0.0);
    let velocity_change = (1.0 + min(settings.restitution_mixing.mix(a, b), 1.0)) * speed;
    let effective_mass = inverse(inverse_effective_mass);

    for ImpulseSide { row, normal, lever, .. } in sides.into_iter().flatten() {
        if bodies.is_dynamic(row) {
            let (velocity, response) = (bodies.velocity[row], bodies.response[row]);
            let direction = bodies.flags[row].unlocked(normal);
            let linear = velocity.linear + direction * (response.inverse_mass * effective_mass * velocity_change);
            let angular = velocity.angular + response.inverse_inertia * effective_mass * lever * velocity_change;
            bodies.velocity[row] = Velocity {
                linear: linear.capped(input.params.max_speed),
                angular: clamp(angular, -settings.max_spin, settings.max_spin),
            };
        }
    }
    Bounce { speed, impulse: effective_mass * velocity_change }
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
