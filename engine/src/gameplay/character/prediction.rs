//! Predicts how the bodies around a character move in the next step.

use crate::math::{Pose, Vec2};
use crate::query::QueryHit;
use crate::state::State;
use crate::storage::{BodySet, ShapeRecord};

/// Where a body will be after the next step, if nothing gets in its way.
pub(super) fn next_pose(state: &State, body: u32) -> Pose {
    let record = &state.registry.bodies[body];
    let now = state.motion(body);
    match state.pending.targets.get(&state.registry, body) {
        Some(target) if !record.options.frozen => target,
        _ if !matches!(record.set, BodySet::Awake(_)) => now.pose,
        _ => {
            let center = state.center_of_mass(body) + now.velocity * state.settings.dt as f32;
            let angle = now.pose.angle + f64::from(now.spin) * state.settings.dt;
            Pose::new(Pose::new(center, angle).to_world(-state.mass(body).center), angle)
        }
    }
}

/// How far the point of `shape` that a character stands on moves in the next step, with its body and as a conveyor.
pub(super) fn ground_motion(state: &State, shape: &ShapeRecord, ground: &QueryHit) -> Vec2 {
    let now = state.motion(shape.body).pose;
    let next = next_pose(state, shape.body);
    let local_point = now.to_local(ground.point);
    let conveyed = ground.normal.perp() * (-shape.def().surface_speed * state.settings.dt as f32);
    (next.to_world(local_point) - now.to_world(local_point)) + conveyed
}
