//! Moves bodies by their travel, and their proxies after them.

use crate::definition::StepParams;
use crate::definition::limits::MAX_COORDINATE;
use crate::geometry::Corner;
use crate::islands::{StepMotions, update_sleep_timers};
use crate::math::{Bounds, BoxSpace, Pose, Position, Rotation, Vec2, clamp, max};
use crate::parallel::Team;
use crate::simd::{Backend, Lanes, Pack, wide_kernel};
use crate::storage::{Bodies, BodyFlags, Load, Placement, Proxies, ProxyFlags, ProxyHeader, Travel, Velocity, grow};

/// The fewest rows that are worth a task.
const GRAIN: usize = 256;

/// What one task found while it moved its bodies.
#[derive(Default)]
pub(crate) struct Advanced {
    /// Whether any body has been slow for long enough to sleep.
    pub any_ready_to_sleep: bool,
    /// The rows whose speed was capped.
    pub capped: Vec<u32>,
    /// The rows that were stopped at the edge of the world.
    pub at_world_edge: Vec<u32>,
}

/// Applies each body's travel to its pose, updates its sleep timer, and clears the forces on it.
///
/// `start_velocities` has each body's velocity from before the solver ran, if sleep is on. `own_gravity` has, by row, the gravity of
/// each body that does not simply have the world's.
pub(crate) fn advance_bodies<'a>(
    team: Team,
    backend: Backend,
    params: &StepParams,
    bodies: &mut Bodies,
    start_velocities: &[Velocity],
    own_gravity: &[Option<Vec2>],
    outputs: &'a mut Vec<Advanced>,
) -> &'a [Advanced] {
    let count = bodies.len();
    let Bodies { pose, rotation, local_center, velocity, load, travel, extent, sleep_timer, flags, .. } = bodies;
    let written = (pose, rotation, velocity, load, sleep_timer);
    team.collect_mut(0..count, GRAIN, written, outputs, |rows, (pose, rotation, velocity, load, sleep_timer), found| {
        let local_center = &local_center[rows.clone()];
        let travel = &travel[rows.clone()];
        let extent = &extent[rows.clone()];
        let flags = &flags[rows.clone()];
        let start_velocities = start_velocities.get(rows.clone()).unwrap_or_default();
        // These are short loops over plain columns, which the compiler turns into vector code.
        let any_exceeded = wide_kernel!(backend, _L => {
                    let any_exceeded = apply_travels(pose, rotation, local_center, travel);
                    let motions = StepMotions { start_velocities, velocities: velocity, travels: travel };
                    found.any_ready_to_sleep = if !params.settings.sleep {
         sleep_timer.fill(0.0);
         false
        } else if own_gravity.is_empty() {
                        update_sleep_timers(sleep_timer, motions, extent, load, |_| None, flags, params)
                    } else {
                        let own = |index: usize| own_gravity.get(rows.start + index).copied().flatten();
                        update_sleep_timers(sleep_timer, motions, extent, load, own, flags, params)
                    };
                    load.iter_mut().for_each(Load::clear);
                    any_exceeded
                });

        found.capped.clear();
        found.at_world_edge.clear();
        if !any_exceeded {
            return;
        }
        for (index, row) in rows.enumerate() {
            if travel[index].capped {
                grow(&mut found.capped).push(row as u32);
            }
            let position = pose[index].position;
            pose[index].position = clamp_to_world(position);
            if pose[index].position != position {
                grow(&mut found.at_world_edge).push(row as u32);
                if flags[index].contains(BodyFlags::DYNAMIC) {
                    velocity[index] = Velocity::default();
                }
            }
        }
    })
}

fn clamp_to_world(Position { x, y }: Position) -> Position {
    Position::new(clamp(x, -MAX_COORDINATE, MAX_COORDINATE), clamp(y, -MAX_COORDINATE, MAX_COORDINATE))
}

/// Returns whether any body had its speed capped, or is now beyond the edge of the world.
#[inline(always)]
fn apply_travels(poses: &mut [Pose], rotations: &mut [Rotation], local_centers: &[Vec2], travels: &[Travel]) -> bool {
    // A travel moves the centre of mass, so the poses hold the centres of mass until the third loop turns them back
    // into origins.
    for (((pose, rotation), &center), travel) in poses.iter_mut().zip(&*rotations).zip(local_centers).zip(travels) {
        let position = pose.position + travel.linear + rotation.apply(center);
        *pose = Pose { position, angle: pose.angle + f64::from(travel.angular) };
    }
    for (rotation, pose) in rotations.iter_mut().zip(&*poses) {
        *rotation = pose.rotation();
    }
    let mut any_exceeded = false;
    for (((pose, rotation), &center), travel) in poses.iter_mut().zip(&*rotations).zip(local_centers).zip(travels) {
        pose.position -= rotation.apply(center);
        any_exceeded |= travel.capped | (max(pose.position.x.abs(), pose.position.y.abs()) > MAX_COORDINATE);
    }
    any_exceeded
}

/// Moves each awake body's proxies to its new pose, and keeps their previous boxes.
pub(crate) fn advance_proxies(
    team: Team,
    backend: Backend,
    space: &BoxSpace,
    margin: f32,
    bodies: &Bodies,
    proxies: &mut Proxies,
) {
    let count = proxies.len();
    let Proxies { placement, bounds, previous_bounds, header, corners, .. } = proxies;
    let written = (placement, bounds, previous_bounds);
    team.ranges_mut(0..count, GRAIN, written, |rows, (placement, bounds, previous_bounds)| {
        let columns = ProxyColumns { header: &header[rows], placement, bounds, previous_bounds };
        wide_kernel!(backend, L => follow_bodies::<<L as Lanes>::Widest>(columns, bodies, corners, space, margin));
    });
}

/// One task's rows of the proxies.
struct ProxyColumns<'a> {
    header: &'a [ProxyHeader],
    placement: &'a mut [Placement],
    bounds: &'a mut [Bounds],
    previous_bounds: &'a mut [Bounds],
}

#[inline(always)]
fn follow_bodies<P: Pack>(columns: ProxyColumns, bodies: &Bodies, corners: &[Corner], space: &BoxSpace, margin: f32) {
    let ProxyColumns { header, placement, bounds, previous_bounds } = columns;
    let unusual = ProxyFlags::DEAD | ProxyFlags::STATIC | ProxyFlags::NEW;
    let mut row = 0;
    while let Some(&ProxyHeader { flags, body, .. }) = header.get(row) {
        if flags.intersects(ProxyFlags::DEAD | ProxyFlags::STATIC) {
            row += 1;
        } else if space.is_world()
            && let Some(headers) = header[row..].get(..P::LANES)
            && !headers.iter().fold(ProxyFlags::empty(), |all, header| all | header.flags).intersects(unusual)
        {
            let (placements, fat) = (&mut placement[row..][..P::LANES], &mut bounds[row..][..P::LANES]);
            previous_bounds[row..][..P::LANES].copy_from_slice(fat);
            Proxies::follow_lanes::<P>(
                placements,
                fat,
                bodies,
                &P::each_lane(|lane| headers[lane].body),
                corners,
                margin,
            );
            row += P::LANES;
        } else {
            if !flags.contains(ProxyFlags::NEW) {
                previous_bounds[row] = bounds[row];
            }
            Proxies::follow(&mut placement[row], &mut bounds[row], bodies, body as usize, corners, space, margin);
            row += 1;
        }
    }
}
