//! Bounces, by the sweep's law (see `solver/contact/restitution.rs`), but with joints and resting contacts rigid.
//!
//! A round solves for the impulses that reflect the normal velocities u of the points that hit, while every other row
//! keeps its speed. The work of each impulse is `impulse * (u + u') / 2`, which is never positive. Bouncy points that do
//! not hit are left out, and get their turn in the next round, so that a row of balls passes a bounce along.

use super::algebra::{Triple, pair};
use super::body::{Body, both};
use super::contact::Contacts;
use super::joint::{Joints, Role};
use super::newton::Newton;
use super::row::{Activity, Law, Row};
use super::scales::Scales;
use crate::islands::SystemLayout;
use crate::solver::contact::{MAX_BOUNCE_ROUNDS, PROPAGATED_RESTITUTION};

/// See [`JOINT_GIVE`](super::joint::JOINT_GIVE). An elastic bounce loses about four times this share of its energy.
const BOUNCE_GIVE: f64 = 1e-7;

/// What a row of a bounce stands for.
#[derive(Clone, Copy)]
enum Source {
    JointTerm(usize),
    /// A point that bears a load, and stays closed.
    Support(usize),
    Hit {
        contact: usize,
        point: usize,
    },
}

/// What bounces read and write.
pub(super) struct Bouncing<'a> {
    pub layout: &'a SystemLayout,
    pub bodies: &'a [Body],
    pub rows: &'a [Row],
    pub joints: &'a mut Joints,
    pub contacts: &'a mut Contacts,
    pub newton: &'a mut Newton,
    pub scales: &'a Scales,
}

/// Memory for bounces.
#[derive(Default)]
pub(super) struct Bounces {
    rows: Vec<Row>,
    sources: Vec<Source>,
    /// The velocities with which a round began.
    start: Vec<Triple>,
}

impl Bounces {
    pub fn run(&mut self, system: &mut Bouncing) {
        self.rows.clear();
        self.sources.clear();
        self.rows.reserve(system.rows.len());
        self.sources.reserve(system.rows.len());
        self.start.clear();
        self.start.reserve(system.bodies.len());
        for round in 0..MAX_BOUNCE_ROUNDS {
            self.rows.clear();
            self.sources.clear();
            if !self.add_points(system, if round == 0 { 0.0 } else { PROPAGATED_RESTITUTION.into() }) {
                break;
            }
            self.add_joints(system);
            self.aim_hits(system);
            self.solve(system, true);
            if self.turn_hits_into_friction(system) {
                self.solve(system, false);
            }
        }
    }

    fn add(&mut self, source: Source, row: Row, law: Law) {
        self.rows.push(Row { law, impulse: 0.0, activity: Activity::Free, ..row });
        self.sources.push(source);
    }

    /// Returns whether any point hits.
    fn add_points(&mut self, system: &Bouncing, min_restitution: f64) -> bool {
        let Bouncing { bodies, rows, contacts, newton, scales, .. } = system;
        let mut any_hit = false;
        for (contact_index, contact) in contacts.list.iter().enumerate() {
            for point_index in contact.points.clone() {
                let point = &contacts.points[point_index];
                let jacobian = point.normal_jacobian(rows);
                let velocity = jacobian.speed(pair(&newton.velocities, contact.bodies));
                let half_increment = point.half_increment(both(bodies, contact.bodies));
                let midway = velocity + half_increment;
                let hits = contact.restitution > min_restitution
                    && midway < -scales.bounce_threshold
                    && point.separation + scales.h * (midway + half_increment) <= 0.0;
                let (source, target) = if hits {
                    (Source::Hit { contact: contact_index, point: point_index }, 0.0)
                } else if contact.restitution <= PROPAGATED_RESTITUTION.into() && point.normal_impulse(rows) > 0.0 {
                    (Source::Support(point_index), -velocity.abs())
                } else {
                    continue;
                };
                any_hit |= hits;
                let row = Row { jacobian, ..rows[point.rows.start] };
                self.add(source, row, Law::push(weight_of(&row, 1.0, scales), target));
            }
        }
        any_hit
    }

    fn add_joints(&mut self, system: &Bouncing) {
        for (index, (term, row)) in system.joints.terms.iter().zip(system.rows).enumerate() {
            let weight = weight_of(row, term.length(system.scales), system.scales);
            let speed = row.speed(&system.newton.velocities);
            let law = match term.role {
                Role::Lock => Law::hold(weight, speed),
                Role::Limit if row.impulse > 0.0 || term.position <= 0.0 => Law::push(weight, -speed.abs()),
                // A motor has what is left of its impulse.
                Role::Motor { .. } if row.law.low < row.impulse && row.impulse < row.law.high => {
                    Law { low: row.law.low - row.impulse, high: row.law.high - row.impulse, ..Law::hold(weight, speed) }
                }
                _ => continue,
            };
            self.add(Source::JointTerm(index), *row, law);
        }
    }

    /// Sets the target of each point that hits. The velocity to reflect is that of half a substep later, which depends
    /// on how much of gravity the other rows bear. So those are first solved for that time, with the hits switched off.
    fn aim_hits(&mut self, system: &mut Bouncing) {
        let (newton, count) = (&mut *system.newton, system.layout.dynamic_count);
        self.start.clone_from(&newton.velocities);
        for (velocity, body) in newton.velocities[..count].iter_mut().zip(system.bodies) {
            *velocity = *velocity + body.velocity_increment * 0.5;
        }
        let is_hit = |source: &Source| matches!(source, Source::Hit { .. });
        if newton.velocities != self.start && !self.sources.iter().all(is_hit) {
            for (row, _) in self.rows.iter_mut().zip(&self.sources).filter(|(_, source)| is_hit(source)) {
                row.set_two_sided(row.law.capped(0.0));
            }
            solve_impulses(newton, system.layout, &mut self.rows);
        }
        for (row, source) in self.rows.iter_mut().zip(&self.sources) {
            (row.impulse, row.activity) = (0.0, Activity::Free);
            if let Source::Hit { contact, .. } = *source {
                let (now, midway) = (row.speed(&self.start), row.speed(&newton.velocities));
                let change = -(1.0 + system.contacts.list[contact].restitution) * midway;
                row.law = Law::push(row.law.weight, now + change);
            }
        }
        newton.velocities.clone_from(&self.start);
    }

    /// Lets friction act at each point that has bounced, as far as that bounce allows. Returns whether any has friction.
    fn turn_hits_into_friction(&mut self, system: &Bouncing) -> bool {
        let mut any_friction = false;
        for (row, &source) in self.rows.iter_mut().zip(&self.sources) {
            let used = std::mem::take(&mut row.impulse);
            if let Source::Hit { contact, point } = source {
                let contact = &system.contacts.list[contact];
                row.jacobian = system.contacts.points[point].friction_jacobian(system.rows);
                row.law = Law::hold(row.law.weight, contact.friction * contact.surface_speed).capped(used);
                row.activity = row.law.activity_at(0.0);
                any_friction |= contact.friction > 0.0 && used > 0.0;
            } else {
                // What a row has given in this round, it may take back.
                (row.law.low, row.law.high) = (row.law.low - used, row.law.high - used);
            }
        }
        any_friction
    }

    fn solve(&mut self, system: &mut Bouncing, hits_are_normal: bool) {
        solve_impulses(system.newton, system.layout, &mut self.rows);
        for (row, &source) in self.rows.iter().zip(&self.sources) {
            match source {
                Source::JointTerm(term) => system.joints.terms[term].bounce_impulse += row.impulse,
                Source::Hit { .. } if !hits_are_normal => {}
                Source::Support(point) | Source::Hit { point, .. } => {
                    system.contacts.points[point].bounce_impulse += row.impulse;
                }
            }
        }
    }
}

/// Changes the velocities by impulses along rows that are not the system's own.
fn solve_impulses(newton: &mut Newton, layout: &SystemLayout, rows: &mut [Row]) {
    newton.keep_momenta();
    newton.is_factored = false;
    newton.solve(layout, rows, |_, _| false);
    newton.is_factored = false;
}

/// The weight of a row whose coordinate's unit is `length` long.
fn weight_of(row: &Row, length: f64, scales: &Scales) -> f64 {
    row.limit_weight(scales.mass * length * length / BOUNCE_GIVE)
}
