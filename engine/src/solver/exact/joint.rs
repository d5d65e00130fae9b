//! The rows of joints, and their laws.

use std::f64::consts::TAU;
use std::ops::Range;

use super::algebra::{Jacobian, Triple, Vector, pair, stored};
use super::body::{Body, both};
use super::joint_geometry::{JointGeometry, MAIN};
use super::row::{Activity, Law, Row};
use super::scales::Scales;
use crate::islands::Link;
use crate::math::{Vec2, clamp, max, min};
use crate::storage::{AxialForces, JointFlags, JointForces, JointKernel, JointParameters, UNBOUNDED};

/// A rigid row's weight is the system's reference mass over its *give*. Under gravity it then yields by this share of
/// the speed that a substep adds. With less, the rounding of anchors would become forces among redundant joints.
pub(super) const JOINT_GIVE: f64 = 1e-5;

/// A joint gives this much more for each metre that it is open, up to [`MAX_GIVE`]. Its pull then levels off below what a
/// contact can bear, so that a winch cannot drag its load through a wall.
const GIVE_PER_METRE: f64 = 3.0;
const MAX_GIVE: f64 = 0.1;

/// The speed at which a joint closes at most, in metres a second.
const MAX_CLOSING_SPEED: f64 = 10.0;

/// What a row does to its coordinate.
#[derive(Clone, Copy)]
pub(super) enum Role {
    /// Holds it at zero.
    Lock,
    /// Keeps it from going below zero.
    Limit,
    /// Pulls it to zero, and damps its speed towards `speed`.
    Spring {
        stiffness: f64,
        damping: f64,
        speed: f64,
        max_impulse: f64,
    },
    Motor {
        speed: f64,
        max_impulse: f64,
    },
    /// Damps it, with a weight that `geometric_stiffness.rs` sets.
    Brace,
}

/// Which of a joint's stored forces a row has.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    OffAxis(usize),
    Spring,
    Motor,
    LowerLimit,
    UpperLimit,
}

/// What goes with each row of a joint.
#[derive(Clone, Copy)]
pub(super) struct JointTerm {
    pub role: Role,
    part: Part,
    is_angular: bool,
    /// The value of the joint's coordinate at which the row's is zero.
    origin: f64,
    pub position: f64,
    /// The speed of the row at which its position stays as it is. It is zero unless the anchors slide.
    slide_speed: f64,
    /// The direction in which the row pushes body B, even along an axis that B has locked.
    direction: Vector,
    /// What bounces added to the row's impulse in this substep.
    pub bounce_impulse: f64,
}

impl JointTerm {
    fn coordinate(&self) -> usize {
        if let Part::OffAxis(index) = self.part { index } else { MAIN }
    }

    /// An upper limit is a lower limit on the negated coordinate.
    pub fn sign(&self) -> f64 {
        if self.part == Part::UpperLimit { -1.0 } else { 1.0 }
    }

    /// The length that a unit of its coordinate counts as.
    #[inline(always)]
    pub fn length(&self, scales: &Scales) -> f64 {
        if self.is_angular { scales.radius } else { 1.0 }
    }
}

pub(super) struct Joint {
    pub bodies: [u32; 2],
    pub geometry: JointGeometry,
    /// Its rows, which are also its terms.
    pub rows: Range<usize>,
    can_break: bool,
    /// Whether its spring is given by its stiffness, and so needs no mass.
    is_absolute: bool,
    /// The greatest impulse and angular impulse of any substep so far.
    peaks: [f64; 2],
}

/// The joints of a system. Their rows come first in it, one for each term.
#[derive(Default)]
pub(super) struct Joints {
    pub list: Vec<Joint>,
    pub terms: Vec<JointTerm>,
    pub any_motor_joint: bool,
}

/// A joint as the world has it.
pub(super) struct JointSource<'a> {
    pub link: &'a Link,
    pub flags: JointFlags,
    pub parameters: &'a JointParameters,
    pub forces: &'a JointForces,
}

impl Joints {
    pub fn clear(&mut self) {
        self.list.clear();
        self.terms.clear();
        self.any_motor_joint = false;
    }

    /// Adds a joint and its rows. Until [`Self::finish_loading`], a spring in hertz is that of a unit mass.
    pub fn add(&mut self, source: JointSource, geometry: JointGeometry, rows: &mut Vec<Row>, scales: &Scales) {
        let JointSource { link, flags, parameters, forces } = source;
        let (first, main, h) = (rows.len(), parameters.coordinate(), scales.h);
        let mut add = |part: Part, role: Role, origin: f32, force: f32| {
            let mut term = JointTerm {
                role,
                part,
                is_angular: false,
                origin: origin.into(),
                position: 0.0,
                slide_speed: 0.0,
                direction: Vector::ZERO,
                bounce_impulse: 0.0,
            };
            term.is_angular = geometry.is_angular(term.coordinate());
            rows.push(Row::new(
                link,
                matches!(role, Role::Lock | Role::Limit),
                f64::from(force) * h,
                scales.tolerance(term.length(scales)),
            ));
            self.terms.push(term);
        };
        let motor =
            |speed: f32, max_force: f32| Role::Motor { speed: speed.into(), max_impulse: f64::from(max_force) * h };
        let is_absolute = flags.contains(JointFlags::ABSOLUTE_SPRING);
        let spring = |speed: f32, max_force: f32| {
            let omega = TAU * f64::from(main.hertz);
            let (stiffness, damping) = if is_absolute {
                (main.hertz.into(), main.damping_ratio.into())
            } else {
                (omega * omega, 2.0 * f64::from(main.damping_ratio) * omega)
            };
            Role::Spring { stiffness, damping, speed: speed.into(), max_impulse: f64::from(max_force) * h }
        };

        let mut off_axis = |index: usize, role: Role| add(Part::OffAxis(index), role, 0.0, forces.off_axis[index]);
        let mut main_role = flags
            .contains(JointFlags::SPRING)
            .then(|| if main.hertz < 0.0 { Role::Lock } else { spring(0.0, UNBOUNDED) });
        match geometry.kernel {
            JointKernel::Point => (0..2).for_each(|index| off_axis(index, Role::Lock)),
            JointKernel::Motor => {
                // Without a spring it drives only velocities.
                let drive = |speed, max_force| {
                    if main.hertz < 0.0 { motor(speed, max_force) } else { spring(speed, max_force) }
                };
                let own = parameters.kernel.motor_joint();
                off_axis(0, drive(own.velocity_x, own.max_force));
                off_axis(1, drive(own.velocity_y, own.max_force));
                main_role = main_role.map(|_| drive(own.spin, main.max_spring_force));
                self.any_motor_joint = true;
            }
            JointKernel::Slider => {
                let own = parameters.kernel.slider();
                off_axis(0, Role::Lock);
                if own.max_motor_torque != 0.0 {
                    off_axis(
                        1,
                        if own.max_motor_torque < 0.0 {
                            Role::Lock
                        } else {
                            motor(own.motor_speed, own.max_motor_torque)
                        },
                    );
                }
            }
            JointKernel::Distance => add(Part::OffAxis(0), Role::Brace, 0.0, 0.0),
            JointKernel::Pulley | JointKernel::Gear | JointKernel::Rack => {}
        }
        if let Some(role) = main_role {
            add(Part::Spring, role, main.spring_target, forces.axial.spring);
        }
        if main.max_motor_force > 0.0 {
            add(Part::Motor, motor(main.motor_speed, main.max_motor_force), 0.0, forces.axial.motor);
        }
        if main.lower_limit > -UNBOUNDED {
            add(Part::LowerLimit, Role::Limit, main.lower_limit, forces.axial.lower_limit);
        }
        if main.upper_limit < UNBOUNDED {
            add(Part::UpperLimit, Role::Limit, main.upper_limit, forces.axial.upper_limit);
        }
        let can_break = flags.contains(JointFlags::BREAKS);
        self.list.push(Joint {
            bodies: link.bodies,
            geometry,
            rows: first..rows.len(),
            can_break,
            is_absolute,
            peaks: [0.0; 2],
        });
    }

    /// The sum of the motors' greatest impulses, with torques taken as forces at the system's radius.
    pub fn motor_impulse(&self, scales: &Scales) -> f64 {
        let impulse_of = |term: &JointTerm| match term.role {
            Role::Motor { max_impulse, .. } => max_impulse / term.length(scales),
            _ => 0.0,
        };
        self.terms.iter().map(impulse_of).sum()
    }

    /// Gives each spring its mass, and caps the motors. The rows must have been located.
    pub fn finish_loading(&mut self, bodies: &[Body], rows: &[Row], scales: &Scales) {
        for joint in &self.list {
            let (terms, rows) = (&mut self.terms[joint.rows.clone()], &rows[joint.rows.clone()]);
            for index in 0..terms.len() {
                let limit = scales.max_motor_impulse(terms[index].length(scales));
                let (earlier, own) = terms.split_at_mut(index);
                match &mut own[0].role {
                    Role::Spring { .. } if joint.is_absolute => {}
                    Role::Spring { stiffness, damping, .. } => {
                        let locks = rows.iter().zip(earlier).filter(|(_, term)| matches!(term.role, Role::Lock));
                        let inverse_masses = both(bodies, joint.bodies).map(|body| body.inverse_mass);
                        let mass = held_mass(rows[index].jacobian, locks.map(|(row, _)| row.jacobian), inverse_masses);
                        (*stiffness, *damping) = (*stiffness * mass, *damping * mass);
                    }
                    Role::Motor { max_impulse, .. } => *max_impulse = min(*max_impulse, limit),
                    Role::Lock | Role::Limit | Role::Brace => {}
                }
            }
        }
    }

    /// Moves the rows with their bodies.
    pub fn locate(&mut self, bodies: &[Body], rows: &mut [Row], margin: f64) {
        for joint in &mut self.list {
            let bodies = both(bodies, joint.bodies);
            let coordinates = joint.geometry.locate(bodies, margin);
            let slide_speeds = joint.geometry.speeds_against_slide(bodies);
            for (term, row) in self.terms[joint.rows.clone()].iter_mut().zip(&mut rows[joint.rows.clone()]) {
                let coordinate = &coordinates[term.coordinate()];
                term.position = term.sign() * (coordinate.position - term.origin);
                term.slide_speed = term.sign() * slide_speeds[term.coordinate()];
                term.direction = coordinate.jacobian.0[1].linear() * term.sign();
                row.set_jacobian(coordinate.jacobian.scaled(term.sign()), bodies);
            }
        }
    }

    /// Sets the laws of the biased pass, from the velocities with which the substep begins.
    pub fn aim(&self, bodies: &[Body], velocities: &[Triple], rows: &mut [Row], scales: &Scales) {
        let Scales { h, inverse_h, .. } = *scales;
        for joint in &self.list {
            let (bodies, velocities) = (both(bodies, joint.bodies), pair(velocities, joint.bodies));
            let curvatures = joint.geometry.curvatures(bodies, velocities, inverse_h);
            let closing_rate = min(bodies[0].closing_share, bodies[1].closing_share) * inverse_h;
            for (term, row) in self.terms[joint.rows.clone()].iter().zip(&mut rows[joint.rows.clone()]) {
                let length = term.length(scales);
                // At this speed the row's position is the same after the move as before.
                let steady = term.slide_speed - 0.5 * h * term.sign() * curvatures[term.coordinate()];
                let max_closing = MAX_CLOSING_SPEED * scales.unit / min(length, scales.unit);
                let closing_speed = clamp(-closing_rate * term.position, -max_closing, max_closing);
                let is_off = matches!(term.role, Role::Lock) || (row.is_rigid && term.position < 0.0);
                row.closing_speed = if is_off { closing_speed } else { 0.0 };
                let closing = steady + closing_speed;
                match term.role {
                    Role::Lock => row.law = Law::hold(rigid_weight(row, term.position, length, scales), closing),
                    Role::Limit => {
                        // A limit that has not been reached may be approached just fast enough to reach it.
                        let target = if term.position > 0.0 { steady - term.position * inverse_h } else { closing };
                        let weight = rigid_weight(row, min(term.position, 0.0), length, scales);
                        row.set_one_sided(Law::push(weight, target), row.jacobian.speed(velocities) < target);
                    }
                    Role::Motor { speed, max_impulse } => {
                        let law = Law::hold(rigid_weight(row, 0.0, length, scales), speed).capped(max_impulse);
                        row.set_two_sided(Law { base: row.impulse, ..law });
                    }
                    Role::Spring { stiffness, damping, speed, max_impulse } => {
                        let law = spring_law(
                            row,
                            [stiffness, damping],
                            term.position,
                            row.jacobian.speed(velocities),
                            speed + term.slide_speed,
                            h,
                        );
                        row.set_two_sided(law.capped(max_impulse));
                    }
                    Role::Brace => row.law = Law::hold(row.law.weight, 0.0),
                }
            }
        }
    }

    /// Sets the laws of the relax pass. Springs and braces keep theirs.
    ///
    /// Rigid rows have no base. Redundant rows that disagree a little about where their bodies belong strain against each
    /// other in the biased pass, and this leaves that strain out of the forces that are stored and reported.
    pub fn relax(&self, rows: &mut [Row], scales: &Scales) {
        for (term, row) in self.terms.iter().zip(rows) {
            let length = term.length(scales);
            match term.role {
                Role::Lock => row.law = Law::hold(rigid_weight(row, term.position, length, scales), term.slide_speed),
                Role::Limit => {
                    let weight = rigid_weight(row, min(term.position, 0.0), length, scales);
                    row.set_one_sided(
                        Law::push(weight, term.slide_speed - max(term.position, 0.0) * scales.inverse_h),
                        false,
                    );
                }
                Role::Motor { .. } => row.set_two_sided(Law { base: row.impulse, ..row.law }),
                Role::Spring { .. } | Role::Brace => {}
            }
        }
    }

    /// A motor joint's force is capped in length, but each of its two rows has bounds of its own. This puts the corner
    /// of those bounds on the circle, in the direction of the force that the joint calls for. Returns whether that matters.
    pub fn share_motor_forces(&self, rows: &mut [Row], velocities: &[Triple]) -> bool {
        let mut matters = false;
        for joint in self.list.iter().filter(|joint| joint.geometry.kernel == JointKernel::Motor) {
            let (Role::Motor { max_impulse, .. } | Role::Spring { max_impulse, .. }) =
                self.terms[joint.rows.start].role
            else {
                continue;
            };
            let rows = &mut rows[joint.rows.start..][..2];
            let mass = min(min(rows[0].mass, rows[1].mass), min(rows[0].law.weight, rows[1].law.weight));
            let [x, y] = [&rows[0], &rows[1]].map(|row| {
                let Law { base, weight, target, .. } = row.law;
                let unclamped = base - weight * (row.speed(velocities) - target);
                row.impulse + if weight > 0.0 { (unclamped - row.impulse) * mass / weight } else { 0.0 }
            });
            let (wanted, allowed) = (x * x + y * y, max_impulse * max_impulse);
            let (scale, spare) =
                if wanted > allowed { (allowed / wanted, 0.0) } else { (1.0, 0.5 * (allowed - wanted)) };
            for (row, part) in rows.iter_mut().zip([x, y]) {
                let limit = (part * part * scale + spare).sqrt();
                let is_bound = row.activity != Activity::Free || row.impulse.abs() > limit;
                matters |= is_bound && (limit - row.law.high).abs() > row.tolerance * mass;
                row.law = row.law.capped(limit);
            }
        }
        matters
    }

    /// The impulse on a joint's body B, and the angular impulse apart from that.
    #[inline(always)]
    pub fn reaction(&self, joint: &Joint, rows: &[Row], impulse_of: impl Fn(&JointTerm, &Row) -> f64) -> Triple {
        let (mut linear, mut angular) = (Vector::ZERO, 0.0);
        for (term, row) in self.terms[joint.rows.clone()].iter().zip(&rows[joint.rows.clone()]) {
            if term.is_angular {
                angular += term.sign() * impulse_of(term, row);
            } else if !matches!(term.role, Role::Brace) {
                linear = linear + term.direction * impulse_of(term, row);
            }
        }
        Triple::new(linear, angular)
    }

    /// Keeps the greatest loads of the joints that can break.
    pub fn end_substep(&mut self, rows: &[Row]) {
        for index in 0..self.list.len() {
            if self.list[index].can_break {
                let reaction = self.reaction(&self.list[index], rows, |term, row| row.impulse + term.bounce_impulse);
                let Joint { peaks, rows, .. } = &mut self.list[index];
                *peaks = [max(peaks[0], reaction.linear().length()), max(peaks[1], reaction.angular().abs())];
                self.terms[rows.clone()].iter_mut().for_each(|term| term.bounce_impulse = 0.0);
            }
        }
    }

    /// What a joint keeps for the next step.
    pub fn forces(&self, joint: &Joint, rows: &[Row], inverse_h: f64) -> JointForces {
        let force = |impulse: f64| stored(impulse * inverse_h);
        let reaction = self.reaction(joint, rows, |_, row| row.impulse);
        let (mut off_axis, mut axial) = ([0.0; 2], AxialForces::default());
        for (term, row) in self.terms[joint.rows.clone()].iter().zip(&rows[joint.rows.clone()]) {
            *match term.part {
                _ if matches!(term.role, Role::Brace) => continue,
                Part::OffAxis(index) => &mut off_axis[index],
                Part::Spring => &mut axial.spring,
                Part::Motor => &mut axial.motor,
                Part::LowerLimit => &mut axial.lower_limit,
                Part::UpperLimit => &mut axial.upper_limit,
            } = force(row.impulse);
        }
        JointForces {
            off_axis,
            peak_force: force(joint.peaks[0]),
            peak_torque: force(joint.peaks[1]),
            axial,
            reaction_force: Vec2::new(force(reaction.0[0]), force(reaction.0[1])),
            reaction_torque: force(reaction.angular()),
            mean_force: force(reaction.linear().length()),
        }
    }
}

/// The weight of a rigid row that is off by `error`, and whose coordinate's unit is `length` long.
#[inline(always)]
fn rigid_weight(row: &Row, error: f64, length: f64, scales: &Scales) -> f64 {
    let give = JOINT_GIVE * scales.unit + min(GIVE_PER_METRE * length * error.abs(), MAX_GIVE * scales.unit);
    row.limit_weight(scales.mass * length * length * scales.unit / give)
}

/// A spring pulls as at (last position + 2 * this + next) / 4, which neither drains it nor lets it grow (Newmark's average
/// acceleration). With u its speed before the pass and u' after, that is `position + h (u' - u) / 4`.
///
/// A spring that is too stiff for the substep to follow would ring at the substep's own rate. It goes over to implicit
/// Euler, `position + h u'`, which damps that.
#[inline(always)]
fn spring_law(row: &Row, [stiffness, damping]: [f64; 2], position: f64, speed: f64, rest_speed: f64, h: f64) -> Law {
    let elastic = h * h * stiffness;
    let implicit_share = if elastic > row.mass { 1.0 - row.mass / elastic } else { 0.0 };
    let base = 0.25 * (1.0 - implicit_share) * elastic * speed - h * stiffness * position + h * damping * rest_speed;
    let weight = (0.25 + 0.75 * implicit_share) * elastic + h * damping;
    let limited = row.limit_weight(weight);
    Law { base: if limited < weight { base * limited / weight } else { base }, ..Law::hold(limited, 0.0) }
}

/// The effective mass of a row while its own joint's locks hold. As in the sweep, a spring's frequency refers to this.
fn held_mass(mut row: Jacobian, locks: impl Iterator<Item = Jacobian>, inverse_masses: [Triple; 2]) -> f64 {
    let eliminate = |row: Jacobian, lock: &Jacobian| {
        let response = lock.coupling(lock, inverse_masses);
        if response > 0.0 { row.plus(*lock, -row.coupling(lock, inverse_masses) / response) } else { row }
    };
    // A joint has at most two locks before its spring.
    let mut previous = Jacobian::default();
    for lock in locks {
        previous = eliminate(lock, &previous);
        row = eliminate(row, &previous);
    }
    let response = row.coupling(&row, inverse_masses);
    if response > 0.0 { 1.0 / response } else { 0.0 }
}
