//! The numbers that stay the same for a system throughout a step.

use super::algebra::Vector;
use super::body::Body;
use crate::definition::StepParams;
use crate::math::{clamp, max, min};

/// A pass has settled when no row is wrong by more than this speed, in metres a second.
const TOLERANCE: f64 = 1e-4;

/// The weights are made for impulses of up to this speed, in metres a second, times the system's reference mass. That is
/// 240 times gravity at the default substep.
const DESIGN_SPEED: f64 = 10.0;

/// A strong motor or force raises the reference mass to at most this many times the lightest body's. The matrix is then
/// no harder to factor than that of a chain with such a load.
const MAX_REFERENCE_RATIO: f64 = 1e4;

#[derive(Clone, Copy, Default)]
pub(super) struct Scales {
    /// The length of a substep, in seconds.
    pub h: f64,
    pub inverse_h: f64,
    /// World units in a metre.
    pub unit: f64,
    /// What the weights of rigid rows are multiples of: at least the mass of the whole system.
    pub mass: f64,
    /// The system's radius of gyration. An angle counts as the arc that it makes at this radius.
    pub radius: f64,
    pub push_speed: f64,
    pub bounce_threshold: f64,
    pub margin: f64,
    pub dt: f64,
}

impl Scales {
    /// `extents` says how far each dynamic body reaches from its centre of mass.
    pub fn new(dynamic: &[Body], extents: impl Iterator<Item = f32>, params: &StepParams) -> Self {
        let (mut mass, mut first_moment, mut second_moment) = (0.0, Vector::ZERO, 0.0);
        for (body, extent) in dynamic.iter().zip(extents.map(f64::from)) {
            let own = body.mass().0[0];
            mass += own;
            first_moment = first_moment + body.center * own;
            second_moment += own * (body.center.dot(body.center) + extent * extent) + body.turns * body.inertia;
        }
        let center = first_moment * (1.0 / mass);
        let (h, margin) = (f64::from(params.h), f64::from(params.margin));
        Self {
            h,
            inverse_h: 1.0 / h,
            unit: params.settings.length_unit.into(),
            mass,
            radius: max(second_moment / mass - center.dot(center), margin * margin).sqrt(),
            push_speed: params.push_speed.into(),
            bounce_threshold: params.bounce_threshold.into(),
            margin,
            dt: params.dt.into(),
        }
    }

    /// Raises the reference mass, so that joints and contacts also hold against applied forces, and against motors whose
    /// impulses in a substep add up to `motor_impulse`.
    pub fn allow_for(&mut self, dynamic: &[Body], motor_impulse: f64) {
        let (mut lightest, mut impulse) = (self.mass, motor_impulse);
        for body in dynamic {
            let [x, y, angular] = body.mass().times(body.velocity_increment).0;
            lightest = min(lightest, body.mass().0[0]);
            impulse += x.abs() + y.abs() + angular.abs() / self.radius;
        }
        let needed = impulse / (DESIGN_SPEED * self.unit);
        self.mass = clamp(needed, self.mass, MAX_REFERENCE_RATIO * lightest);
    }

    /// The greatest impulse that a motor is given, for a coordinate whose unit is this long. More would push bodies
    /// through whatever stalls it.
    pub fn max_motor_impulse(&self, length: f64) -> f64 {
        DESIGN_SPEED * self.unit * self.mass * length
    }

    /// The tolerance of a row whose coordinate's unit is this long.
    pub fn tolerance(&self, length: f64) -> f64 {
        TOLERANCE * self.unit / length
    }
}
