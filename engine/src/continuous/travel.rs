//! Changes the travel that the solver gave a body, without changing the body's energy.
//!
//! A falling body that is stopped early has the speed of the whole fall, which would be a gain in energy. So its speed
//! is corrected by the work that gravity and forces do between the old end of its travel and the new. The correction
//! goes by energy and not by time, since the travel is a chord of the true arc.

use crate::definition::StepParams;
use crate::math::{Vec2, clamp, max, min};
use crate::storage::{Bodies, Travel};

/// Ends a body's travel at `time`, a share of the step.
pub(super) fn truncate_travel(bodies: &mut Bodies, row: usize, time: f32, params: &StepParams) {
    let travel = bodies.travel[row];
    bodies.travel[row] = Travel { linear: travel.linear * time, angular: travel.angular * time, ..travel };
    let Some(correction) = EnergyCorrection::new(bodies, row, travel.linear * (time - 1.0), params) else { return };
    let is_unconstrained = bodies.colours[row] == [0; 2];
    bodies.velocity[row].linear +=
        if is_unconstrained { correction.along_acceleration(1.0 - time) } else { correction.along_velocity() };
}

/// Moves the end of a body's travel, as far as its locks allow.
pub(super) fn offset_travel(bodies: &mut Bodies, row: usize, offset: Vec2, params: &StepParams) {
    let offset = bodies.flags[row].unlocked(offset);
    bodies.travel[row].linear += offset;
    if let Some(correction) = EnergyCorrection::new(bodies, row, offset, params) {
        bodies.velocity[row].linear += correction.along_velocity();
    }
}

/// The change of speed that makes up for displacing a body under a steady acceleration a: v'^2 = v^2 + 2 a . d.
struct EnergyCorrection {
    /// The direction of the acceleration.
    down: Vec2,
    /// The speed that the acceleration adds in a step. No correction adds more.
    speed_per_step: f32,
    /// The velocity half a substep ahead, which is the one whose energy the integrator conserves.
    velocity: Vec2,
    /// 2 a . d.
    speed_squared_change: f32,
}

impl EnergyCorrection {
    /// There is none for a body that has no acceleration, or whose speed was capped.
    fn new(bodies: &Bodies, row: usize, displacement: Vec2, params: &StepParams) -> Option<Self> {
        let load = bodies.load[row];
        let acceleration = params.gravity * load.gravity_scale + load.force * bodies.response[row].inverse_mass;
        let acceleration = bodies.flags[row].unlocked(acceleration);
        let down = acceleration.normalized().filter(|_| !bodies.travel[row].capped)?;
        let magnitude = acceleration.dot(down);
        Some(Self {
            down,
            speed_per_step: magnitude * params.dt,
            velocity: bodies.velocity[row].linear + down * (0.5 * magnitude * params.h),
            speed_squared_change: 2.0 * magnitude * displacement.dot(down),
        })
    }

    fn corrected_speed(&self, speed: f32) -> f32 {
        max(speed * speed + self.speed_squared_change, 0.0).sqrt()
    }

    /// The change of velocity that takes a body in free flight back by `lost_time`, a share of the step.
    fn along_acceleration(&self, lost_time: f32) -> Vec2 {
        let falling_speed = self.velocity.dot(self.down);
        let speed = self.corrected_speed(falling_speed);
        let was_rising = falling_speed < self.speed_per_step * lost_time;
        let corrected = if was_rising { -speed } else { speed };
        self.down * clamp(corrected - falling_speed, -self.speed_per_step, 0.0)
    }

    /// The change of velocity that keeps the body's direction, which its contacts and joints have chosen.
    fn along_velocity(&self) -> Vec2 {
        let direction = self.velocity.normalized().unwrap_or(Vec2::ZERO);
        let speed = self.velocity.length();
        direction * min(self.corrected_speed(speed) - speed, self.speed_per_step)
    }
}
