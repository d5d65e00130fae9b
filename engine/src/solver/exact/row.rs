//! One equation of a system. See the module's parent for its law.

use super::algebra::{Jacobian, Triple, pair};
use super::body::Body;
use crate::islands::Link;
use crate::math::{clamp, max, min};

/// No weight is more than this many times its row's own effective mass. Beyond that, the rounding of the matrix would
/// drown the mass of a light body.
const MAX_WEIGHT_RATIO: f64 = 1e12;

/// Where a row's impulse lies between its bounds.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Activity {
    AtLow,
    #[default]
    Free,
    AtHigh,
}

/// What a row's impulse obeys in one pass.
#[derive(Clone, Copy, Default)]
pub(super) struct Law {
    pub base: f64,
    pub weight: f64,
    pub target: f64,
    pub low: f64,
    pub high: f64,
}

impl Law {
    /// Holds the row at a speed, with an impulse of any size and sign.
    #[inline(always)]
    pub fn hold(weight: f64, target: f64) -> Self {
        Self { base: 0.0, weight, target, low: f64::NEG_INFINITY, high: f64::INFINITY }
    }

    /// Keeps the row from falling below a speed.
    #[inline(always)]
    pub fn push(weight: f64, target: f64) -> Self {
        Self { low: 0.0, ..Self::hold(weight, target) }
    }

    #[inline(always)]
    pub fn capped(self, limit: f64) -> Self {
        Self { low: -limit, high: limit, ..self }
    }

    #[inline(always)]
    pub fn activity_at(&self, impulse: f64) -> Activity {
        if impulse <= self.low {
            Activity::AtLow
        } else if impulse >= self.high {
            Activity::AtHigh
        } else {
            Activity::Free
        }
    }

    #[inline(always)]
    pub fn clamp(&self, impulse: f64) -> f64 {
        clamp(impulse, self.low, self.high)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Row {
    pub bodies: [u32; 2],
    /// See [`Link::block`].
    pub block: u32,
    pub activity: Activity,
    pub jacobian: Jacobian,
    pub law: Law,
    pub impulse: f64,
    /// Whether it holds a position, as a lock, a limit or a contact does.
    pub is_rigid: bool,
    /// Its impulse in the last substep. From the biased pass to the relax pass, it is [`Row::lasting_impulse`].
    pub previous_impulse: f64,
    /// The part of its target in the biased pass that closes its error.
    pub closing_speed: f64,
    /// One over the speed that a unit impulse gives the row when nothing else holds its bodies, as the step begins.
    pub mass: f64,
    /// The speed by which the row may be wrong when a pass ends.
    pub tolerance: f64,
    /// Its speed less its target when a round of Newton's method begins, and what the whole Newton step adds to that.
    pub excess: f64,
    pub slope: f64,
    /// The weight that it has in the matrix as last factored.
    pub factored_weight: f64,
}

impl Row {
    pub fn new(link: &Link, is_rigid: bool, impulse: f64, tolerance: f64) -> Self {
        Self { bodies: link.bodies, block: link.block, is_rigid, impulse, tolerance, ..Self::default() }
    }

    /// A body that cannot turn gets no lever, and a locked axis no push.
    #[inline(always)]
    pub fn set_jacobian(&mut self, Jacobian([on_a, on_b]): Jacobian, [a, b]: [&Body; 2]) {
        self.jacobian =
            Jacobian([on_a.times(Triple::new(a.slides, a.turns)), on_b.times(Triple::new(b.slides, b.turns))]);
    }

    /// A row that cannot move its bodies gets no mass, and so no weight.
    pub fn find_mass(&mut self, bodies: &[Body]) {
        let response =
            self.jacobian.coupling(&self.jacobian, self.bodies.map(|body| bodies[body as usize].inverse_mass));
        self.mass = if response > 0.0 { 1.0 / response } else { 0.0 };
    }

    #[inline(always)]
    pub fn limit_weight(&self, weight: f64) -> f64 {
        min(weight, MAX_WEIGHT_RATIO * self.mass)
    }

    #[inline(always)]
    pub fn speed(&self, velocities: &[Triple]) -> f64 {
        self.jacobian.speed(pair(velocities, self.bodies))
    }

    /// Adds an impulse on this row to its bodies' momenta.
    #[inline(always)]
    pub fn apply(&self, impulse: f64, momenta: &mut [Triple]) {
        for side in 0..2 {
            let momentum = &mut momenta[self.bodies[side] as usize];
            *momentum = *momentum + self.jacobian.0[side] * impulse;
        }
    }

    /// Its impulse before clamping, a share of the way along the Newton step.
    #[inline(always)]
    pub fn unclamped(&self, share: f64) -> f64 {
        self.law.base - self.law.weight * (self.excess + share * self.slope)
    }

    /// Its impulse there if its activity does not change.
    #[inline(always)]
    pub fn assumed(&self, share: f64) -> f64 {
        match self.activity {
            Activity::AtLow => self.law.low,
            Activity::Free => self.unclamped(share),
            Activity::AtHigh => self.law.high,
        }
    }

    /// The part of a biased impulse that is a lasting force, given the part that closed errors. What a rigid row has
    /// beyond its last impulse is an impact.
    #[inline(always)]
    pub fn lasting_impulse(&self, closing: f64) -> f64 {
        let previous = self.previous_impulse;
        if self.is_rigid { clamp(self.impulse - closing, min(previous, 0.0), max(previous, 0.0)) } else { self.impulse }
    }

    /// What it adds to the matrix: a clamped row adds nothing.
    #[inline(always)]
    pub fn active_weight(&self) -> f64 {
        if self.activity == Activity::Free { self.law.weight } else { 0.0 }
    }

    /// Sets the law of a row that only pushes. It starts out free if it bore a load, or if `is_crossed`.
    #[inline(always)]
    pub fn set_one_sided(&mut self, law: Law, is_crossed: bool) {
        self.law = law;
        self.activity = if self.impulse > 0.0 || is_crossed { Activity::Free } else { Activity::AtLow };
    }

    /// Sets the law of any other row. A stored force has been rounded, so one that is nearly at a bound starts there.
    #[inline(always)]
    pub fn set_two_sided(&mut self, law: Law) {
        self.law = law;
        self.activity = law.activity_at(1.001 * self.impulse);
    }
}
