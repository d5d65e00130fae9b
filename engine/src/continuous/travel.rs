//! Changes the travel that the solver gave a body, and keeps its energy.
//!
//! A body that ends higher than it would have gives back the speed that gravity and forces gave it for the difference.
//! That goes by energy and not by time, since the travel is a chord of the true arc.

use crate::definition::StepParams;
use crate::math::{Vec2, clamp, max, min};
use crate::storage::{Bodies, Load, Travel};

/// Ends a body's travel at a share of it.
pub(super) fn cut(bodies: &mut Bodies, row: usize, time: f32, params: &StepParams) {
    let Travel { linear, angular, capped } = bodies.travel[row];
    bodies.travel[row] = Travel { linear: linear * time, angular: angular * time, capped };
    let Some(fall) = Fall::of(bodies, row, linear * (time - 1.0), params) else { return };
    let in_flight = bodies.colours[row] == [0; 2];
    add_velocity(bodies, row, if in_flight { fall.rewound(1.0 - time) } else { fall.scaled() });
}

/// Moves the end of a body's travel.
pub(super) fn shift(bodies: &mut Bodies, row: usize, by: Vec2, params: &StepParams) {
    bodies.travel[row].linear += by;
    if let Some(fall) = Fall::of(bodies, row, by, params) {
        add_velocity(bodies, row, fall.scaled());
    }
}

fn add_velocity(bodies: &mut Bodies, row: usize, change: Vec2) {
    bodies.velocity[row].linear += change;
}

/// A body that is moved along or against its acceleration.
struct Fall {
    down: Vec2,
    /// The speed that it gains in a step.
    gain: f32,
    /// Its velocity half a substep ahead, where the integrator keeps energy.
    velocity: Vec2,
    /// What the move adds to the square of its speed.
    work: f32,
}

impl Fall {
    fn of(bodies: &Bodies, row: usize, by: Vec2, params: &StepParams) -> Option<Self> {
        let Load { force, gravity_scale, .. } = bodies.load[row];
        let acceleration = params.gravity * gravity_scale + force * bodies.response[row].inverse_mass;
        let down = acceleration.normalized().filter(|_| !bodies.travel[row].capped)?;
        let size = acceleration.dot(down);
        let velocity = bodies.velocity[row].linear + down * (0.5 * size * params.h);
        Some(Self { down, gain: size * params.dt, velocity, work: 2.0 * size * by.dot(down) })
    }

    fn after_move(&self, speed: f32) -> f32 {
        max(speed * speed + self.work, 0.0).sqrt()
    }

    /// The change of velocity that takes free flight back by this share of a step.
    fn rewound(&self, share: f32) -> Vec2 {
        let (last, speed) = (self.velocity.dot(self.down), self.after_move(self.velocity.dot(self.down)));
        self.down * clamp(if last < self.gain * share { -speed } else { speed } - last, -self.gain, 0.0)
    }

    /// The change that keeps its direction, which contacts and joints have chosen.
    fn scaled(&self) -> Vec2 {
        let (way, speed) = (self.velocity.normalized().unwrap_or(Vec2::ZERO), self.velocity.length());
        way * min(self.after_move(speed) - speed, self.gain)
    }
}
