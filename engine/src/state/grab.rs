//! A grab, which Box2D calls a mouse joint: a bounded force that steers a point of a body to a target.

use crate::definition::{Result, StepParams, check};
use crate::math::{Position, Rotation, Vec2, clamp, min};
use crate::storage::{Bodies, Response, Velocity};

/// The acceleration that a grab with no `max_force` can give a free body, in metres a second squared: 50 times Earth's
/// gravity.
const DEFAULT_ACCELERATION: f32 = 500.0;

/// The share of the distance to the target that a grab sets out to cover in a step. Much more would overshoot.
const POSITION_GAIN: f32 = 1.0 / 3.0;

/// The rate at which a held body's spin decays, per second, so that it soon hangs still.
const SPIN_DAMPING: f32 = 8.0;

/// A bound on the angular acceleration that keeps the torque finite, in radians a second squared.
const MAX_ANGULAR_ACCELERATION: f32 = 1e9;

/// A hold on a body, as [`World::grab`](crate::World::grab) made it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Grab {
    /// The point that is held, in the body's frame.
    pub anchor: Vec2,
    /// The place in the world that the point is pulled towards.
    pub target: Position,
    /// The maximum force that the grab applies. With `None`, it is the force that accelerates the body at 500 metres a
    /// second squared.
    pub max_force: Option<f32>,
}

impl Grab {
    pub(super) fn check(&self) -> Result<()> {
        check::offset("the grabbed point in the body's frame", self.anchor)?;
        check::position("target", self.target)?;
        self.max_force.map_or(Ok(()), |force| check::strength("max_force", force))
    }

    /// The force and torque to put on the held body in the coming step.
    ///
    /// With r the arm of the held point, p = perp(r), and w the inverse inertia, a force F accelerates that point by
    ///
    /// ```text
    /// F / m + w p (p . F)
    /// ```
    pub(super) fn load(&self, bodies: &Bodies, row: usize, gravity: Vec2, params: &StepParams) -> (Vec2, f32) {
        let dt = params.settings.dt as f32;
        let Response { inverse_mass, inverse_inertia, .. } = bodies.response[row];
        let Velocity { linear: velocity, angular: spin } = bodies.velocity[row];
        let arm = bodies.rotation[row].apply(self.anchor - bodies.local_center[row]);
        let default_acceleration = DEFAULT_ACCELERATION * params.settings.length_unit;
        let max_acceleration = self.max_force.map_or(default_acceleration, |force| force * inverse_mass);
        let max_acceleration = min(max_acceleration, params.max_speed / dt);

        // Cap the point's speed so that half the maximum acceleration could stop it at the target: v^2 = 2 (a / 2) d.
        let error = self.target - (bodies.center_of_mass(row) + arm);
        let max_speed = min((max_acceleration * error.length()).sqrt(), 0.5 * params.max_speed);
        let wanted_velocity = (error * (POSITION_GAIN / dt)).capped(max_speed);

        // Use the arm as it will be when the step ends. The present arm would keep a small body whirling.
        let spin_braking = -spin * SPIN_DAMPING / (1.0 + SPIN_DAMPING * dt);
        let spin = spin + spin_braking * dt;
        let arm = Rotation::new((spin * dt).into()).apply(arm);
        let free_velocity = velocity + arm.perp() * spin;
        let needed = (wanted_velocity - free_velocity) / dt - gravity;

        // A strong pull swings the arm into line within one step. Acting as if the body had more inertia keeps the arm
        // from swinging past.
        let mass_per_inertia = inverse_inertia / inverse_mass;
        let pull = min(needed.length(), max_acceleration);
        let mass_per_inertia = mass_per_inertia / (1.0 + 2.0 * mass_per_inertia * pull * arm.length() * dt * dt);

        // Solve the equation above for F / m.
        let lever = arm.perp();
        let from_rotation = mass_per_inertia * lever.dot(needed) / (1.0 + mass_per_inertia * lever.dot(lever));
        let linear = (needed - lever * from_rotation).capped(max_acceleration);
        let angular = mass_per_inertia * arm.cross(linear) + spin_braking;
        let angular = clamp(angular, -MAX_ANGULAR_ACCELERATION, MAX_ANGULAR_ACCELERATION);
        (linear / inverse_mass, if inverse_inertia > 0.0 { angular / inverse_inertia } else { 0.0 })
    }
}
