//! Moves bodies by their travel, and their proxies after them.

use crate::definition::StepParams;
use crate::definition::limits::MAX_COORDINATE;
use crate::math::{Pose, Position, Vec2, clamp, max};
use crate::parallel::{Shared, Team};
use crate::simd::{Path, kernel};
use crate::storage::{Bodies, BodyFlags, Load, Proxies, ProxyFlags, Travel, Velocity, grow};

/// Rows that are worth a task.
const GRAIN: usize = 256;

/// What one task noticed.
#[derive(Default)]
pub(crate) struct Advanced {
    /// Whether a body has rested for long enough to sleep.
    pub any_ready_to_sleep: bool,
    /// The rows whose speed was capped.
    pub capped: Vec<u32>,
    /// The rows that were stopped at the edge of the world.
    pub at_world_edge: Vec<u32>,
}

pub(crate) fn advance_bodies<'a>(
    team: Team,
    path: Path,
    params: &StepParams,
    bodies: &mut Bodies,
    outputs: &'a mut Vec<Advanced>,
) -> &'a [Advanced] {
    let count = bodies.len();
    let Bodies {
        pose, rotation, local_center: center, velocity, load, travel, extent, sleep_timer: rest, flags, ..
    } = bodies;
    let (pose, rotation, velocity) = (Shared::new(pose), Shared::new(rotation), Shared::new(velocity));
    let (load, rest) = (Shared::new(load), Shared::new(rest));
    team.collect(count, GRAIN, outputs, |rows, out| {
        out.capped.clear();
        out.at_world_edge.clear();
        let (pose, rotation, velocity) = (pose.rows(rows.clone()), rotation.rows(rows.clone()), velocity.rows(rows.clone()));
        let (load, rest, flags) = (load.rows(rows.clone()), rest.rows(rows.clone()), &flags[rows.clone()]);
        let (center, travel, extent) = (&center[rows.clone()], &travel[rows.clone()], &extent[rows.clone()]);
        let (mut drowsy, mut trouble) = (false, false);
        kernel!(path, _L => {
            // Short loops over plain columns, which the compiler turns into vector code.
            for (((pose, rotation), &center), &Travel { linear: Vec2 { x, y }, angular: turn, .. }) in pose.iter_mut().zip(&*rotation).zip(center).zip(travel) {
                *pose = Pose { position: pose.position + Vec2::new(x, y) + rotation.apply(center), angle: pose.angle + f64::from(turn) };
            }
            rotation.iter_mut().zip(&*pose).for_each(|(rotation, pose)| *rotation = pose.rotation());
            for (((pose, rotation), &center), travel) in pose.iter_mut().zip(&*rotation).zip(center).zip(travel) {
                pose.position = pose.position - rotation.apply(center);
                trouble |= travel.capped | (max(pose.position.x.abs(), pose.position.y.abs()) > MAX_COORDINATE);
            }
            let (dt, sleep_speed, sleep_time) = (params.dt, params.sleep_speed, params.settings.sleep_time);
            for ((((rest, &Travel { linear: Vec2 { x, y }, angular: turn, .. }), &Velocity { linear: Vec2 { x: u, y: v }, angular: spin }), extent), flags) in rest.iter_mut().zip(travel).zip(&*velocity).zip(extent).zip(flags) {
                // Being pushed out of an overlap leaves no velocity, but is not rest.
                let room = [(sleep_speed - spin.abs() * extent.max_extent, u, v), (2.0 * dt * sleep_speed - turn.abs() * extent.max_extent, x, y)];
                let slow = room.iter().fold(true, |slow, &(room, x, y)| slow & (x * x + y * y < room * room.abs()));
                let rests = slow & (*flags & (BodyFlags::DYNAMIC | BodyFlags::NEVER_SLEEPS) == BodyFlags::DYNAMIC);
                *rest = if rests { max(*rest + dt, 0.0) } else { 0.0 };
                drowsy |= *rest > sleep_time;
            }
            load.iter_mut().for_each(Load::clear);
        });
        out.any_ready_to_sleep = drowsy;
        for row in 0..if trouble { rows.len() } else { 0 } {
            if travel[row].capped {
                grow(&mut out.capped).push((rows.start + row) as u32);
            }
            let at = pose[row].position;
            pose[row].position = Position::new(clamp(at.x, -MAX_COORDINATE, MAX_COORDINATE), clamp(at.y, -MAX_COORDINATE, MAX_COORDINATE));
            if pose[row].position != at {
                grow(&mut out.at_world_edge).push((rows.start + row) as u32);
                velocity[row] = if flags[row].contains(BodyFlags::DYNAMIC) { Velocity::default() } else { velocity[row] };
            }
        }
    })
}

pub(crate) fn advance_proxies(team: Team, path: Path, margin: f32, bodies: &Bodies, proxies: &mut Proxies) {
    let count = proxies.len();
    let Proxies { placement: frame, bounds, previous_bounds: before, header: link, corners, .. } = proxies;
    let (frame, bounds, before) = (Shared::new(frame), Shared::new(bounds), Shared::new(before));
    team.ranges(0..count, GRAIN, |rows| {
        let boxes = bounds.rows(rows.clone()).iter_mut().zip(before.rows(rows.clone()));
        let rows = frame.rows(rows.clone()).iter_mut().zip(&link[rows]).zip(boxes);
        kernel!(path, _L => for ((frame, link), (bounds, before)) in rows {
            if link.flags.intersects(ProxyFlags::DEAD | ProxyFlags::STATIC) {
                continue;
            }
            if !link.flags.contains(ProxyFlags::NEW) {
                *before = *bounds;
            }
            Proxies::follow(frame, bounds, bodies, link.body as usize, corners, margin);
        });
    });
}
