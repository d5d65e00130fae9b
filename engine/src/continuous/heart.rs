//! What becomes of a shape whose centre has come to an obstacle.
//!
//! Its contact has let it in this far, and cannot be counted on. Held still, it would stay there for good, so the centre
//! takes a blow of its own and is led aside.

use super::{ContinuousInput, Stop, Sweep, shift};
use crate::math::{Vec2, clamp, inverse, max, min};
use crate::storage::{Bodies, BodySet, Response, Velocity};

/// It is also moved out by this share of its thickness, so that rounding does not stop it again.
const NUDGE: f32 = 0.02;

impl ContinuousInput<'_> {
    /// The row of the body that a stop is at, if that is awake.
    pub(super) fn obstacle_row(&self, stop: &Stop) -> Option<usize> {
        let body = &self.registry.bodies[self.registry.shapes[stop.shapes[1]].body];
        if let BodySet::Awake(row) = body.set { Some(row as usize) } else { None }
    }

    /// Bounces the centre off the obstacle.
    pub(super) fn deflect(&self, bodies: &mut Bodies, stop: &Stop, normal: Vec2) {
        let records = stop.shapes.map(|shape| &self.registry.shapes[shape]);
        let point = Sweep::ahead(records[0], bodies, stop.row as usize).at(stop.time).center;
        let sides =
            [Some((stop.row as usize, normal)), self.obstacle_row(stop).map(|row| (row, -normal))].map(|side| {
                let (row, away) = side?;
                let Vec2 { x, y } = bodies.travel[row].linear;
                Some((row, away, (point - (bodies.center_of_mass(row) + Vec2::new(x, y) * stop.time)).cross(away)))
            });
        let (mut parting, mut response) = (0.0, 0.0);
        for (row, away, lever) in sides.into_iter().flatten() {
            let (
                Velocity { linear: Vec2 { x, y }, angular: spin },
                Response { inverse_mass: mass, inverse_inertia: inertia, .. },
            ) = (bodies.velocity[row], bodies.response[row]);
            parting += Vec2::new(x, y).dot(away) + spin * lever;
            response += mass + inertia * lever * lever;
        }
        let [a, b] = records.map(|record| record.def().restitution);
        let bounce = min(self.params.settings.restitution_mixing.mix(a, b), 1.0);
        let (change, most_spin) = ((1.0 + bounce) * max(-parting, 0.0), self.params.settings.max_spin);
        for (row, away, lever) in sides.into_iter().flatten() {
            if bodies.is_dynamic(row) {
                let (
                    Velocity { linear: Vec2 { x, y }, angular: spin },
                    Response { inverse_mass: mass, inverse_inertia: inertia, .. },
                ) = (bodies.velocity[row], bodies.response[row]);
                let [mass, inertia] = [mass, inertia].map(|own| own * inverse(response));
                let velocity = (Vec2::new(x, y) + away * (mass * change)).capped(self.params.max_speed);
                let spin = clamp(spin + inertia * lever * change, -most_spin, most_spin);
                bodies.velocity[row] = Velocity { linear: velocity, angular: spin };
            }
        }
    }

    /// Shifts the end of the body's travel by as much as its centre would go on into the obstacle.
    pub(super) fn lead_aside(&self, bodies: &mut Bodies, stop: &Stop, normal: Vec2) {
        let rest = |shape: u32, row: usize| {
            let sweep = Sweep::ahead(&self.registry.shapes[shape], bodies, row);
            sweep.at(1.0).center - sweep.at(stop.time).center
        };
        let row = stop.row as usize;
        let carried = self.obstacle_row(stop).map_or(Vec2::ZERO, |other| rest(stop.shapes[1], other));
        let by = normal
            * (NUDGE * bodies.extent[row].min_extent + max((carried - rest(stop.shapes[0], row)).dot(normal), 0.0));
        shift(bodies, row, by, self.params);
    }
}
