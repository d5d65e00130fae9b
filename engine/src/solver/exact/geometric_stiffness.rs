//! Keeps the light links of a chain under tension from shaking it apart.
//!
//! A pull F at an arm r is a spring of stiffness F r on a body's angle, which is unstable unless the body's inertia is
//! about h^2 F r. The body is given what it lacks. That added inertia starts each substep with only the part of the body's
//! spin that the whole system shares, so a zigzag is damped, and a swing or a whirl is not.
//!
//! In the same way a rope or a rod of length L needs the mass 2 h^2 F / L across its line, which its *brace* row adds.

use super::algebra::{Triple, Vector};
use super::body::Body;
use super::joint::Joints;
use super::newton::Newton;
use super::row::Row;
use super::scales::Scales;
use crate::math::{clamp, max, min};
use crate::storage::JointKernel;

/// A rope counts as at least this long, in metres.
const MIN_ROPE_LENGTH: f64 = 1e-3;

#[derive(Clone, Copy, Default)]
struct Addition {
    /// The inertia that the body's pulls call for.
    needed: f64,
    /// What was added in the last substep.
    previous: f64,
    /// The part of its spin that the system shares.
    shared_spin: f64,
}

#[derive(Default)]
pub(super) struct GeometricStiffness {
    /// One for each body.
    additions: Vec<Addition>,
    /// The row of each brace, and the mass that its rope needs.
    braces: Vec<(usize, f64)>,
}

/// What the added inertias are worked out from.
#[derive(Clone, Copy)]
pub(super) struct Pulls<'a> {
    pub bodies: &'a [Body],
    pub dynamic_count: usize,
    pub joints: &'a Joints,
    pub scales: &'a Scales,
}

impl GeometricStiffness {
    /// Starts a step, taking the last one to have had the inertias that its forces call for.
    pub fn start(&mut self, pulls: Pulls, rows: &[Row]) {
        self.additions.clear();
        self.additions.resize(pulls.bodies.len(), Addition::default());
        self.find_needs(pulls, rows);
        for (addition, body) in self.additions.iter_mut().zip(pulls.bodies) {
            addition.previous = max(addition.needed - body.inertia, 0.0);
        }
    }

    /// Works out the inertias and the masses across ropes that the rows' impulses call for.
    pub fn find_needs(&mut self, pulls: Pulls, rows: &[Row]) {
        let Pulls { bodies, joints, scales, .. } = pulls;
        self.additions.iter_mut().for_each(|addition| addition.needed = 0.0);
        self.braces.clear();
        for joint in &joints.list {
            let pull = joints.reaction(joint, rows, |_, row| row.impulse).linear();
            let mut any_at_risk = false;
            for (body, lever) in joint.bodies.into_iter().zip(joint.geometry.levers()) {
                // A body with one constraint swings freely however small it is.
                let own = &bodies[body as usize];
                let is_at_risk = own.constraints > 1 && own.inverse_mass.0[0] > 0.0;
                any_at_risk |= is_at_risk;
                if is_at_risk && own.turns > 0.0 {
                    self.additions[body as usize].needed += scales.h * (pull.dot(pull) * lever.dot(lever)).sqrt();
                }
            }
            if joint.geometry.kernel == JointKernel::Distance {
                let offset = joint.geometry.span.offset;
                let shortest = MIN_ROPE_LENGTH * scales.unit;
                let tension_per_length = -pull.dot(offset) / max(offset.dot(offset), shortest * shortest);
                let needed = if any_at_risk { 2.0 * scales.h * tension_per_length } else { 0.0 };
                self.braces.push((joint.rows.start, needed));
            }
        }
    }

    /// Whether something had under half of what it has turned out to need, as when a slack chain snaps tight.
    pub fn fell_short(&self, rows: &[Row], masses: &[Triple]) -> bool {
        self.additions.iter().zip(masses).any(|(addition, mass)| addition.needed > 2.0 * mass.angular())
            || self.braces.iter().any(|&(row, needed)| needed > 2.0 * (rows[row].mass + rows[row].law.weight))
    }

    /// Sets the inertias, the braces and the free momenta, given the velocities that the bodies would have with no rows.
    /// A `repeat` of a pass only ever adds.
    pub fn apply(&self, pulls: Pulls, unconstrained: &[Triple], newton: &mut Newton, rows: &mut [Row], repeat: bool) {
        for (index, addition) in self.additions[..pulls.dynamic_count].iter().enumerate() {
            let (own, mass) = (pulls.bodies[index].inertia, &mut newton.masses[index]);
            let inertia = max(addition.needed, if repeat { mass.angular() } else { own });
            newton.is_factored &= inertia == mass.angular();
            mass.0[2] = inertia;
            let carried = min(inertia - own, addition.previous) * addition.shared_spin;
            let velocity = unconstrained[index];
            newton.free_momenta[index] = Triple::new(velocity.linear() * mass.0[0], own * velocity.angular() + carried);
        }
        for &(row, needed) in &self.braces {
            let brace = &mut rows[row];
            brace.law.weight = max(needed - brace.mass, if repeat { brace.law.weight } else { 0.0 });
        }
    }

    pub fn end_biased_pass(&mut self, bodies: &[Body], masses: &[Triple]) {
        for ((addition, body), mass) in self.additions.iter_mut().zip(bodies).zip(masses) {
            addition.previous = mass.angular() - body.inertia;
        }
    }

    /// Holds each body's spin between zero and the rate at which the system turns: about its first joint with a body of
    /// infinite mass, or else about its centre of mass.
    pub fn find_shared_spins(&mut self, pulls: Pulls, newton: &Newton) {
        if self.additions.iter().all(|addition| addition.previous == 0.0) {
            return;
        }
        let dynamic = || pulls.bodies[..pulls.dynamic_count].iter().zip(&newton.masses).zip(&newton.velocities);
        let anchored = pulls.joints.list.iter().find_map(|joint| {
            let side = joint.bodies.iter().position(|&body| body as usize >= pulls.dynamic_count)?;
            let (body, arm) = (joint.bodies[side] as usize, joint.geometry.span.arms[side]);
            let velocity = newton.velocities[body];
            Some((pulls.bodies[body].center + arm, velocity.linear() + arm.perp() * velocity.angular()))
        });
        let (pivot, drift) = anchored.unwrap_or_else(|| {
            let (mut total, mut moment, mut momentum) = (0.0, Vector::ZERO, Vector::ZERO);
            for ((body, &Triple([mass, ..])), velocity) in dynamic() {
                (total, moment, momentum) =
                    (total + mass, moment + body.center * mass, momentum + velocity.linear() * mass);
            }
            (moment * (1.0 / total), momentum * (1.0 / total))
        });
        let (mut angular_momentum, mut inertia) = (0.0, f64::MIN_POSITIVE);
        for ((body, &Triple([mass, ..])), velocity) in dynamic() {
            let arm = body.center - pivot;
            angular_momentum += mass * arm.cross(velocity.linear() - drift);
            inertia += mass * arm.dot(arm);
        }
        let rate = angular_momentum / inertia;
        for (addition, velocity) in self.additions.iter_mut().zip(&newton.velocities) {
            addition.shared_spin = clamp(velocity.angular(), min(rate, 0.0), max(rate, 0.0));
        }
    }
}
