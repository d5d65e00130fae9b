//! Solves one pass by Newton's method. Each round takes every row's activity as given, and solves a linear system.

use super::algebra::Triple;
use super::matrix::Matrix;
use super::row::{Activity, Row};
use crate::islands::SystemLayout;

/// Most passes take one round, and an impact on a pile some tens. The stiffer the rows that only push, the fewer of them
/// a round can switch. So each time that a pass has taken this many rounds more, their weights are divided by
/// [`SOFTENING`]. A pass that is a little soft does no harm, while one that has not settled can leave any velocities.
const ROUNDS_PER_SOFTENING: usize = 20;
const SOFTENING: f64 = 30.0;

/// The most rounds in a pass, which bounds its cost.
const MAX_ROUNDS: usize = 4 * ROUNDS_PER_SOFTENING;

/// The most times in a pass that the laws which depend on the result are brought up to date.
const MAX_RENEWALS: usize = 3;

/// Errors that close at less than this many times their rows' tolerance take no impulse worth finding.
const MIN_CLOSING: f64 = 10.0;

/// The most trials of a line search.
const MAX_TRIALS: usize = 30;

/// The columns have a row for each body of a system.
#[derive(Default)]
pub(super) struct Newton {
    /// The mass for x and for y, and the inertia.
    pub masses: Vec<Triple>,
    /// The momentum that each body would have with no rows.
    pub free_momenta: Vec<Triple>,
    /// The first guess, and then the result.
    pub velocities: Vec<Triple>,
    /// Whether the factored matrix has the present masses and Jacobians. Whoever changes those clears this.
    pub is_factored: bool,
    step: Vec<Triple>,
    matrix: Matrix,
}

impl Newton {
    /// Sets the velocities and the rows' impulses. When the rows have settled, `renew` may change their targets and
    /// bounds, and says whether it has done so by enough to matter.
    ///
    /// The first round trusts the rows' activities and takes the whole step. Later ones go only as far as the cost
    /// falls, so they cannot cycle.
    pub fn solve(&mut self, layout: &SystemLayout, rows: &mut [Row], renew: impl Fn(&mut [Row], &[Triple]) -> bool) {
        let (mut takes_whole_step, mut renewals) = (true, 0);
        for round in 1..=MAX_ROUNDS {
            self.find_step(layout, rows);
            let share = if takes_whole_step { 1.0 } else { self.search_line(layout.dynamic_count, rows) };
            takes_whole_step = self.take_step(rows, share);
            if takes_whole_step {
                if renewals == MAX_RENEWALS || round >= ROUNDS_PER_SOFTENING || !renew(rows, &self.velocities) {
                    break;
                }
                renewals += 1;
            } else if round % ROUNDS_PER_SOFTENING == 0 {
                rows.iter_mut().filter(|row| row.law.low == 0.0).for_each(|row| row.law.weight /= SOFTENING);
            }
        }
        rows.iter_mut().for_each(|row| row.impulse = row.law.clamp(row.impulse));
    }

    /// Makes the present momenta the free ones.
    pub fn keep_momenta(&mut self) {
        for ((free, mass), &velocity) in self.free_momenta.iter_mut().zip(&self.masses).zip(&self.velocities) {
            *free = mass.times(velocity);
        }
    }

    /// Rigid rows that are redundant, and that disagree a little about where their bodies belong, strain against each
    /// other with impulses that move nothing. This gives the first `count` rows the least impulses that move the bodies
    /// as their own do.
    pub fn remove_strain(&mut self, layout: &SystemLayout, rows: &mut [Row], count: usize) {
        let is_holding = |row: &Row| row.is_rigid && row.activity == Activity::Free;
        self.step.fill(Triple::ZERO);
        rows[..count].iter().filter(|row| is_holding(row)).for_each(|row| row.apply(row.impulse, &mut self.step));
        self.respond(layout, rows);
        for row in rows[..count].iter_mut().filter(|row| is_holding(row)) {
            row.impulse = row.law.clamp(row.factored_weight * row.slope);
        }
    }

    /// Splits the impulses of the biased pass that has just been solved, and sets each row's `previous_impulse` to the
    /// part that is a lasting force.
    pub fn find_lasting_impulses(&mut self, layout: &SystemLayout, rows: &mut [Row]) {
        let is_closing = |row: &Row| row.factored_weight > 0.0 && row.closing_speed.abs() > MIN_CLOSING * row.tolerance;
        if !rows.iter().any(is_closing) {
            return rows.iter_mut().for_each(|row| row.previous_impulse = row.lasting_impulse(0.0));
        }
        // The first solve gives the velocities that close the errors, and the second the least impulses that cause them.
        self.step.fill(Triple::ZERO);
        rows.iter().for_each(|row| row.apply(row.factored_weight * row.closing_speed, &mut self.step));
        self.matrix.solve(&layout.pattern, &mut self.step);
        self.step.iter_mut().zip(&self.masses).for_each(|(step, mass)| *step = mass.times(*step));
        self.respond(layout, rows);
        rows.iter_mut().for_each(|row| row.previous_impulse = row.lasting_impulse(row.factored_weight * row.slope));
    }

    /// Finds the change of velocity that solves the pass if no row changes its activity.
    fn find_step(&mut self, layout: &SystemLayout, rows: &mut [Row]) {
        let momenta = self.masses.iter().zip(&self.velocities).map(|(mass, &velocity)| mass.times(velocity));
        self.step.clear();
        self.step.extend(self.free_momenta.iter().zip(momenta).map(|(&free, momentum)| free - momentum));
        for row in rows.iter_mut() {
            (row.excess, row.slope) = (row.speed(&self.velocities) - row.law.target, 0.0);
            row.apply(row.assumed(0.0), &mut self.step);
            self.is_factored &= row.active_weight() == row.factored_weight;
        }
        self.respond(layout, rows);
    }

    /// Turns the impulses in `step` into the velocities that they give, and sets each row's slope.
    fn respond(&mut self, layout: &SystemLayout, rows: &mut [Row]) {
        if !self.is_factored {
            self.matrix.factor(&layout.pattern, &self.masses[..layout.dynamic_count], rows);
            self.is_factored = true;
        }
        self.step[layout.dynamic_count..].fill(Triple::ZERO);
        self.matrix.solve(&layout.pattern, &mut self.step);
        rows.iter_mut().for_each(|row| row.slope = row.speed(&self.step));
    }

    /// Goes a share of the way along the step. Returns whether every row is then within its tolerance.
    fn take_step(&mut self, rows: &mut [Row], share: f64) -> bool {
        for (velocity, &step) in self.velocities.iter_mut().zip(&self.step) {
            *velocity = *velocity + step * share;
        }
        let mut is_settled = true;
        for row in rows {
            // The impulses move with the velocities, so that momentum is kept wherever the rounds stop.
            row.impulse += share * (row.assumed(1.0) - row.impulse);
            let unclamped = row.unclamped(share);
            let activity = row.law.activity_at(unclamped);
            // A row that is wrongly clamped is off by the speed that it lets through. Any other is off by the speed that
            // its wrong impulse gives.
            is_settled &= if row.activity != Activity::Free && activity != row.activity && row.law.low < row.law.high {
                (unclamped - row.impulse).abs() <= row.tolerance * row.law.weight
            } else {
                (row.law.clamp(unclamped) - row.impulse).abs() <= row.tolerance * row.mass
            };
            is_settled &= (row.law.clamp(row.impulse) - row.impulse).abs() <= row.tolerance * row.mass;
            row.activity = activity;
        }
        is_settled
    }

    /// The share of the step at which the cost is least. The cost's derivative is piecewise linear and rises, so its
    /// zero is found by Newton's method within a shrinking bracket.
    fn search_line(&self, dynamic_count: usize, rows: &[Row]) -> f64 {
        let (mut inertial_derivative, mut inertial_curvature) = (0.0, 0.0);
        for body in 0..dynamic_count {
            let (step, mass) = (self.step[body], self.masses[body]);
            inertial_derivative += step.dot(mass.times(self.velocities[body]) - self.free_momenta[body]);
            inertial_curvature += step.dot(mass.times(step));
        }
        let (mut low, mut high, mut share) = (0.0, 1.0, 1.0);
        for _ in 0..MAX_TRIALS {
            let (mut derivative, mut curvature) =
                (inertial_derivative + share * inertial_curvature, inertial_curvature);
            for row in rows {
                let unclamped = row.unclamped(share);
                let impulse = row.law.clamp(unclamped);
                derivative -= row.slope * impulse;
                curvature += if impulse == unclamped { row.law.weight * row.slope * row.slope } else { 0.0 };
            }
            (low, high) = if derivative > 0.0 { (low, share) } else { (share, high) };
            if low == 1.0 || derivative.abs() <= 1e-9 * curvature {
                break;
            }
            let next = share - derivative / curvature;
            share = if low < next && next < high { next } else { 0.5 * (low + high) };
        }
        share
    }
}
