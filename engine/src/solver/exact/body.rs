//! A body of an exact system during a step.

use super::algebra::{Triple, Vector};
use crate::definition::StepParams;
use crate::math::{Position, Rotation, Vec2};
use crate::solver::caps::Caps;
use crate::solver::members::solver_body;
use crate::solver::spatial::SpatialRow;
use crate::storage::{Bodies, EASING_TIME, Registry, Travel, Velocity};

/// The share of a constraint's error that a substep closes. With all of it, the rounding of positions would shake the
/// system.
const CLOSING_SHARE: f64 = 0.5;

#[derive(Clone, Copy, Default)]
pub(super) struct Body {
    /// The centre of mass, from the system's origin.
    pub center: Vector,
    /// The cosine and sine of the angle by which it has turned in this step.
    pub rotation: Vector,
    pub travel: Triple,
    /// 0 for a dynamic body that cannot turn, and otherwise 1.
    pub turns: f64,
    /// Likewise for x and for y, which are 0 if they are locked.
    pub slides: Vector,
    /// The inverse mass for x and for y, and the inverse inertia.
    pub inverse_mass: Triple,
    /// Its own inertia, or 1 if it cannot turn.
    pub inertia: f64,
    /// What gravity and forces add to its velocity in a substep, and what damping multiplies that velocity by.
    pub velocity_increment: Triple,
    pub damping_factor: Triple,
    /// The share of an error that its constraints close in a substep.
    pub closing_share: f64,
    /// How many contacts and joints it has in the system.
    pub constraints: u32,
    /// Whether the sweep integrates it.
    pub is_shared: bool,
    began_too_fast: bool,
}

impl Body {
    /// Stands for all fixed bodies. It stays at the system's origin.
    pub fn ground() -> Self {
        Self {
            rotation: Vector::X,
            turns: 1.0,
            slides: Vector::new(1.0, 1.0),
            inertia: 1.0,
            closing_share: CLOSING_SHARE,
            ..Self::default()
        }
    }

    /// An awake body, and its velocity.
    pub fn load(
        bodies: &Bodies,
        row: usize,
        origin: Position,
        registry: &Registry,
        params: &StepParams,
    ) -> (Self, Triple) {
        let (response, velocity) = (bodies.response[row], bodies.velocity[row]);
        let start = solver_body(velocity, response, bodies.load[row], Caps::of_velocity(params), params);
        let [inverse_mass, inverse_inertia] = [response.inverse_mass, response.inverse_inertia].map(f64::from);
        let slides = Vector::from(bodies.flags[row].unlocked(Vec2::new(1.0, 1.0)));
        let body = Self {
            slides,
            center: Vector::between(origin, bodies.center_of_mass(row)),
            turns: if inverse_mass > 0.0 && inverse_inertia == 0.0 { 0.0 } else { 1.0 },
            inverse_mass: Triple([inverse_mass, inverse_mass, inverse_inertia]),
            inertia: if inverse_inertia > 0.0 { 1.0 / inverse_inertia } else { 1.0 },
            velocity_increment: Triple::from(start.velocity_increment).times(Triple::new(slides, 1.0)),
            damping_factor: start.damping_factor.into(),
            closing_share: closing_share(registry.bodies[bodies.slot[row]].exact_time, params.h),
            began_too_fast: Caps::of_velocity(params).apply(velocity.into()).exceeded,
            ..Self::ground()
        };
        (body, start.velocity.into())
    }

    /// The mass for x and for y, and the inertia. A body of infinite mass has ones, which reach no result.
    pub fn mass(&self) -> Triple {
        let mass = if self.inverse_mass.0[0] > 0.0 { 1.0 / self.inverse_mass.0[0] } else { 1.0 };
        Triple([mass, mass, self.inertia])
    }

    /// Moves it for `h` seconds.
    #[inline(always)]
    pub fn advance(&mut self, velocity: Triple, h: f64) {
        self.travel = self.travel + velocity * h;
        self.center = self.center + velocity.linear() * h;
        let Rotation { cos, sin } = Rotation::new(self.travel.angular());
        self.rotation = Vector::new(cos.into(), sin.into());
    }

    /// The velocity and travel with which it ends the step, within the world's caps.
    pub fn result(&self, velocity: Triple, params: &StepParams) -> (Velocity, Travel) {
        let velocity = Caps::of_velocity(params).apply(velocity.into());
        let SpatialRow { linear, angular, .. } = Caps::of_travel(params).apply(self.travel.into()).value;
        let travel = Travel { linear, angular, capped: velocity.exceeded | self.began_too_fast };
        (Velocity { linear: velocity.value.linear, angular: velocity.value.angular }, travel)
    }
}

/// A body that came from the sweep a time t ago has its errors shrink as (1 - t^2 / T^2)^2, where T is the easing time.
/// So it starts and ends that move at rest. The rate of that decay is 4 t / (T^2 - t^2).
fn closing_share(exact_time: f32, h: f32) -> f64 {
    let [time, end, h] = [exact_time, EASING_TIME, h].map(f64::from);
    let (rise, remaining) = (4.0 * time * h, end * end - time * time);
    // A neighbour has no time in the exact solver, and leaves the rate to the body that it touches.
    if time > 0.0 && rise < CLOSING_SHARE * remaining { rise / remaining } else { CLOSING_SHARE }
}

impl From<SpatialRow> for Triple {
    #[inline(always)]
    fn from(row: SpatialRow) -> Self {
        Self::new(row.linear.into(), row.angular.into())
    }
}

impl From<Triple> for SpatialRow {
    #[inline(always)]
    fn from(Triple([x, y, angular]): Triple) -> Self {
        Self::new(Vec2::new(x as f32, y as f32), angular as f32)
    }
}

/// A constraint's two bodies.
#[inline(always)]
pub(super) fn both(bodies: &[Body], [a, b]: [u32; 2]) -> [&Body; 2] {
    [&bodies[a as usize], &bodies[b as usize]]
}
