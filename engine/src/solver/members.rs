//! Copies a group's members into solver bodies, and the results back.

use super::access::{Member, WorldColumns};
use super::bodies::{ResponseRow, SolverBodies, SolverBody};
use super::caps::Caps;
use super::spatial::SpatialRow;
use crate::definition::StepParams;
use crate::math::Vec2;
use crate::simd::Lanes;
use crate::storage::{Load, Response, Travel, Velocity};

/// How many members ahead to prefetch. An island's bodies can be in any rows, which the processor cannot predict.
const PREFETCH_DISTANCE: usize = 16;

/// Makes a solver body of each member. `rows_onward` has the rows of these members and of the group's later ones.
#[inline(always)]
pub(super) fn load<'a, L: Lanes>(
    mut bodies: SolverBodies,
    members: impl Iterator<Item = Member<'a>>,
    rows_onward: &[u32],
    world: &WorldColumns,
    params: &StepParams,
) {
    let caps = Caps::of_velocity(params);
    for (index, member) in members.enumerate() {
        if let Some(&upcoming) = rows_onward.get(index + PREFETCH_DISTANCE) {
            world.prefetch_body::<L>(upcoming);
        }
        let (response, load) = (world.response[member.row()], world.load[member.row()]);
        let mut body = solver_body(member.velocity(), response, load, caps, params);
        let [contacts, joints] = world.colours[member.row()];
        body.response.constraint_count = (contacts.count_ones() + joints.count_ones()) as f32;
        bodies.set(index, body);
    }
}

/// A body as a step begins. `caps` are those of velocities.
#[inline(always)]
pub(super) fn solver_body(
    velocity: Velocity,
    response: Response,
    load: Load,
    caps: Caps,
    params: &StepParams,
) -> SolverBody {
    let StepParams { h, gravity, .. } = *params;
    let Response { inverse_mass, inverse_inertia, linear_damping, angular_damping } = response;
    let Load { force, torque, gravity_scale } = load;

    let SpatialRow { linear, angular, .. } = caps.apply(velocity.into()).value;
    // A kinematic body has no inverse inertia either, but keeps its spin.
    let can_rotate = inverse_inertia > 0.0 || inverse_mass == 0.0;
    let velocity = SpatialRow::new(linear, if can_rotate { angular } else { 0.0 });

    let linear_increment = (gravity * gravity_scale + force * inverse_mass) * h;
    let velocity_increment = caps.apply(SpatialRow::new(linear_increment, h * inverse_inertia * torque)).value;

    let damping_factor = if linear_damping + angular_damping == 0.0 {
        SpatialRow::ONES
    } else {
        let linear = 1.0 / (1.0 + h * linear_damping);
        SpatialRow::new(Vec2::new(linear, linear), 1.0 / (1.0 + h * angular_damping))
    };
    let response = ResponseRow::new(inverse_mass, inverse_inertia);
    SolverBody { velocity, velocity_increment, damping_factor, response }
}

/// Gives each member the velocity and the travel of its solver body.
#[inline(always)]
pub(super) fn store<'a>(
    members: impl Iterator<Item = Member<'a>>,
    velocities: &[SpatialRow],
    travels: &[SpatialRow],
    params: &StepParams,
) {
    let velocity_caps = Caps::of_velocity(params);
    let travel_caps = Caps::of_travel(params);
    for (index, mut member) in members.enumerate() {
        let velocity = velocity_caps.apply(velocities[index]);
        let began_too_fast = velocity_caps.apply(member.velocity().into()).exceeded;
        let SpatialRow { linear, angular, .. } = travel_caps.apply(travels[index]).value;
        member.set_travel(Travel { linear, angular, capped: velocity.exceeded | began_too_fast });
        member.set_velocity_if_dynamic(Velocity { linear: velocity.value.linear, angular: velocity.value.angular });
    }
}
