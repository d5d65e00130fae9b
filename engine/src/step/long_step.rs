//! A step that is longer than the world's own is taken in equal pieces, which count as one step.

use super::context::{Hardware, Scratch};
use super::pipeline::step;
use super::stats::{Stats, Stopwatch};
use crate::definition::limits::MAX_STEP_PIECES;
use crate::definition::{Hooks, Result, Settings, check};
use crate::math::{Pose, Position};
use crate::state::{Events, State};

/// A step may be longer than a whole number of pieces by this share of a piece without needing another, since a
/// `Duration` is rounded to nanoseconds.
const LENGTH_TOLERANCE: f64 = 1e-6;

pub(crate) fn check_step_length(settings: &Settings, seconds: f64) -> Result<()> {
    check::range("the length of a step in seconds", seconds, 1e-9, f64::from(MAX_STEP_PIECES) * settings.dt)
}

/// Moves a world on by `dt` seconds, in pieces no longer than its own step.
///
/// Forces are held through all pieces, kinematic bodies reach their targets in the last, and events are gathered.
pub(crate) fn step_in_pieces(
    state: &mut State,
    scratch: &mut Scratch,
    dt: f64,
    hardware: Hardware,
    hooks: &mut dyn Hooks,
    mut stopwatch: Stopwatch,
) -> Stats {
    let pieces = ((dt / state.settings.dt - LENGTH_TOLERANCE) as u32).saturating_add(1);
    if pieces == 1 {
        return step(state, scratch, dt, hardware, hooks, stopwatch);
    }
    let loads: Vec<_> = state.loads().collect();
    let targets = state.pending.targets.clone();
    state.registry.anchor_slides.spread_over(dt as f32);
    let touches = state.touches.pending.clone();
    let steps_before = state.steps;
    let mut events = Events::default();
    let mut stats = Stats::default();
    for pieces_left in (1..=pieces).rev() {
        for &(body, load) in &loads {
            state.wake(body);
            if let Some(row) = state.body_row(body) {
                state.awake.bodies.load[row] = load;
            }
        }
        let mut waypoints = targets.clone();
        waypoints.retain(|body, target| {
            *target = next_waypoint(state.motion(body).pose, *target, pieces_left);
            true
        });
        state.pending.targets = waypoints;
        state.touches.pending.clone_from(&touches);
        stats = step(state, scratch, dt / f64::from(pieces), hardware, hooks, stopwatch).with_times_of(&stats);
        stopwatch.lap();
        events.extend(&state.events);
    }
    events.sort();
    state.events = events;
    state.events_may_repeat = true;
    state.steps = steps_before + 1;
    stats
}

/// Where the first of `moves` equal moves from one pose to another ends.
fn next_waypoint(from: Pose, to: Pose, moves: u32) -> Pose {
    let part = |from: f64, to: f64| if moves == 1 { to } else { from + (to - from) / f64::from(moves) };
    let position = Position::new(part(from.position.x, to.position.x), part(from.position.y, to.position.y));
    Pose { position, angle: part(from.angle, to.angle) }
}
