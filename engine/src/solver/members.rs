//! Copies a group's members into solver bodies, and the results back.

use bytemuck::cast_slice;

use super::access::{Members, WorldColumns};
use super::bodies::{ResponseRow, SolverBodies, SolverBody};
use super::caps::Caps;
use super::spatial::{Spatial, SpatialRow};
use crate::definition::StepParams;
use crate::math::Vec2;
use crate::parallel::pick;
use crate::simd::{Lanes, Vector, WIDTH};
use crate::storage::{Load, Response, Travel, Velocity};

/// How many members ahead to prefetch. An island's bodies can be in any rows, which the processor cannot predict.
const PREFETCH_DISTANCE: usize = 16;

/// A body with this many colours of joints may also have joints in the overflow, which have none.
pub(super) const MANY_COLOURS: u32 = 16;

/// Makes a solver body of each member. `rows_onward` has the rows of these members and of the group's later ones.
#[inline(always)]
pub(super) fn load<L: Lanes>(
    mut bodies: SolverBodies,
    members: &Members,
    rows_onward: &[u32],
    world: &WorldColumns,
    params: &StepParams,
) {
    let caps = Caps::of_velocity(params);
    for (first, rows) in (0..).step_by(WIDTH).zip(members.rows().chunks(WIDTH)) {
        world.prefetch_bodies::<L>(
            rows_onward.get(first + PREFETCH_DISTANCE..).and_then(|rows| rows.get(..WIDTH)).unwrap_or_default(),
        );
        if !try_load_batch::<L>(&mut bodies, members, first, world, params) {
            for (index, &row) in (first..).zip(rows) {
                let (response, load) = (world.response[row as usize], world.load[row as usize]);
                bodies.set(index, solver_body(members.velocity(index), response, load, caps, params));
            }
        }
        for (response, &row) in bodies.response[first..].iter_mut().zip(rows) {
            let [contact_colours, joint_colours] = world.colours[row as usize];
            let mut joints = joint_colours.count_ones();
            if joints >= MANY_COLOURS {
                joints = world.registries[0].bodies[world.slot[row as usize]].joint_count;
            }
            response.constraint_count = (contact_colours.count_ones() + joints) as f32;
            response.joint_count = joints as f32;
        }
    }
}

/// [`solver_body`] for the eight members from `first` on. Returns false, and does nothing, if there are fewer or
/// any needs a cap.
#[inline(always)]
fn try_load_batch<L: Lanes>(
    bodies: &mut SolverBodies,
    members: &Members,
    first: usize,
    world: &WorldColumns,
    params: &StepParams,
) -> bool {
    let Some(rows) = members.rows()[first..].first_chunk() else { return false };
    let [inverse_mass, inverse_inertia, linear_damping, angular_damping] =
        L::from_rows(pick(cast_slice(world.response), rows));
    let [force_x, force_y, torque, gravity_scale] = L::from_rows(pick(cast_slice(world.load), rows));
    let (zero, one, h) = (L::zero(), L::splat(1.0), L::splat(params.h));
    let gravity = Vector::new(L::splat(params.gravity.x), L::splat(params.gravity.y));
    let linear = (gravity * gravity_scale + Vector::new(force_x, force_y) * inverse_mass) * h;
    let increment = Spatial { linear, angular: h * inverse_inertia * torque };
    let (velocity, caps) = (members.velocities::<L>(first), Caps::of_velocity(params));
    if !(caps.allow_all(velocity) && caps.allow_all(increment)) {
        return false;
    }
    let spin = velocity.angular & (inverse_inertia.gt(zero) | inverse_mass.le(zero));
    let linear_factor = one / (one + h * linear_damping);
    bodies.set_batch(
        first,
        [velocity.linear.x, velocity.linear.y, spin, zero],
        [increment.linear.x, increment.linear.y, increment.angular, zero],
        [linear_factor, linear_factor, one / (one + h * angular_damping), zero],
        [inverse_mass, inverse_inertia, zero, zero],
    );
    true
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
pub(super) fn store<L: Lanes>(
    members: &mut Members,
    velocities: &[SpatialRow],
    travels: &[SpatialRow],
    params: &StepParams,
) {
    let velocity_caps = Caps::of_velocity(params);
    let travel_caps = Caps::of_travel(params);
    let (all_rows, as_velocity) =
        (members.rows(), |row: SpatialRow| Velocity { linear: row.linear, angular: row.angular });
    for (first, rows) in (0..).step_by(WIDTH).zip(all_rows.chunks(WIDTH)) {
        if let (Some(velocities), Some(travels)) = (velocities[first..].first_chunk(), travels[first..].first_chunk())
            && velocity_caps.allow_all(Spatial::<L>::transposed(velocities))
            && velocity_caps.allow_all(members.velocities::<L>(first))
            && travel_caps.allow_all(Spatial::<L>::transposed(travels))
        {
            for (lane, SpatialRow { linear, angular, .. }) in travels.iter().copied().enumerate() {
                members.set(first + lane, as_velocity(velocities[lane]), Travel { linear, angular, capped: false });
            }
            continue;
        }
        for index in first..first + rows.len() {
            let velocity = velocity_caps.apply(velocities[index]);
            let began_too_fast = velocity_caps.apply(members.velocity(index).into()).exceeded;
            let SpatialRow { linear, angular, .. } = travel_caps.apply(travels[index]).value;
            let travel = Travel { linear, angular, capped: velocity.exceeded | began_too_fast };
            members.set(index, as_velocity(velocity.value), travel);
        }
    }
}
