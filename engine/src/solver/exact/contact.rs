//! The rows of contacts, and their laws.
//!
//! In a plane the cone of friction has just two edges, n + friction * t and n - friction * t. A contact point has a row
//! along each, which can only push. It sticks when both push, and slides when one does. Each row asks that
//!
//! ```text
//! normal velocity +- friction * sliding velocity + lift >= what the separation allows
//! ```
//!
//! Without the lift, which is friction * |sliding velocity|, a sliding body would rise (de Saxce and Feng 1998). The lift
//! is taken from the last velocities, and a stale one only ever takes energy out.

use std::ops::Range;

use super::algebra::{Jacobian, Triple, Vector, pair, stored};
use super::body::{Body, both};
use super::row::{Activity, Law, Row};
use super::scales::Scales;
use super::span::{Attachment, Motion, Span};
use crate::islands::Link;
use crate::math::{clamp, max, min};
use crate::solver::contact::{PROPAGATED_RESTITUTION, SLIDING_PUSH_SHARE, UNSWEPT_STEPS};
use crate::storage::{Awake, ContactFlags, ContactForces, ContactHeader, Manifold, Registry};

/// See [`JOINT_GIVE`](super::joint::JOINT_GIVE). With less, the rounding of separations would become forces among
/// redundant contacts, which costs rounds. With ten times more, a ball squeezed out of a wedge is a tenth too slow.
const CONTACT_GIVE: f64 = 1e-2;

/// A contact within a mechanism gives this much more for each metre of overlap, up to [`MAX_INTERNAL_GIVE`]. Its push
/// then stays below the pull of a joint that has opened, so that links which are crushed into each other do not prise
/// their chain apart.
const INTERNAL_GIVE_PER_METRE: f64 = 10.0;
const MAX_INTERNAL_GIVE: f64 = 0.1;

/// A lift below this, in metres a second, is left out, and so is a change in it. Its noise would otherwise feed itself.
const MIN_LIFT: f64 = 1e-2;

/// A contact's normal is that of a face if the sine between the two is below this.
const FACE_SINE: f32 = 1e-3;

/// A point of a contact. Its anchors are on the shapes' cores, so that a round shape rolls under it.
pub(super) struct Point {
    /// Its one row, or with friction its two.
    pub rows: Range<usize>,
    initial_arms: [Vector; 2],
    span: Span,
    normal: Vector,
    /// The arms of the place where friction acts, midway between the surfaces.
    friction_arms: [Vector; 2],
    pub separation: f64,
    /// The target of its rows before the lift and the surface speed.
    target: f64,
    /// What bounces added to its normal impulse in this substep.
    pub bounce_impulse: f64,
}

impl Point {
    /// Along the normal.
    #[inline(always)]
    pub fn normal_jacobian(&self, rows: &[Row]) -> Jacobian {
        rows[self.rows.start].jacobian.plus(rows[self.rows.end - 1].jacobian, 1.0).scaled(0.5)
    }

    /// Along the tangent, times the friction.
    #[inline(always)]
    pub fn friction_jacobian(&self, rows: &[Row]) -> Jacobian {
        rows[self.rows.start].jacobian.plus(rows[self.rows.end - 1].jacobian, -1.0).scaled(0.5)
    }

    #[inline(always)]
    pub fn normal_impulse(&self, rows: &[Row]) -> f64 {
        rows[self.rows.clone()].iter().map(|row| max(row.impulse, 0.0)).sum()
    }

    /// Half of what gravity and forces add to its normal velocity in a substep.
    pub fn half_increment(&self, [a, b]: [&Body; 2]) -> f64 {
        0.5 * self.normal.dot(b.velocity_increment.linear() - a.velocity_increment.linear())
    }
}

pub(super) struct Contact {
    pub bodies: [u32; 2],
    pub points: Range<usize>,
    pub friction: f64,
    pub restitution: f64,
    pub surface_speed: f64,
    /// The row of its rolling resistance, and the greatest impulse of that for each unit of normal impulse.
    rolling: Option<(usize, f64)>,
    initial_normal: Vector,
    attachment: Attachment,
    is_internal: bool,
    /// How far the two cores are rounded outwards.
    radii: [f64; 2],
    /// How long it may have been sinking before the solver saw it, in seconds.
    sinking_time: f64,
    /// The normal impulse of all substeps so far.
    total_impulse: f64,
}

#[derive(Clone, Copy)]
pub(super) enum Pass<'a> {
    Biased,
    /// `unconstrained` has the velocities before the biased pass, which tell whether a point is approaching.
    Relax {
        unconstrained: &'a [Triple],
    },
}

#[derive(Default)]
pub(super) struct Contacts {
    pub list: Vec<Contact>,
    pub points: Vec<Point>,
    pub any_bouncy: bool,
}

impl Contacts {
    pub fn clear(&mut self) {
        self.list.clear();
        self.points.clear();
        self.any_bouncy = false;
    }

    pub fn add(
        &mut self,
        link: &Link,
        awake: &Awake,
        registry: &Registry,
        bodies: &[Body],
        rows: &mut Vec<Row>,
        scales: &Scales,
    ) {
        let (header, manifold) =
            (&awake.contacts.header[link.row as usize], &awake.contacts.manifold[link.row as usize]);
        let radii = header.proxies.map(|proxy| f64::from(awake.proxies.placement[proxy as usize].radius));
        let (bodies, dynamic_side) = (both(bodies, link.bodies), header.dynamic_side());
        let normal = Vector::from(manifold.normal).direction_or(Vector::X);
        let (forces, friction, first_point) = (manifold.forces, f64::from(manifold.friction), self.points.len());

        // Both points are taken to have used the same share of their friction.
        let available = friction * f64::from(forces.normal[0] + forces.normal[1]);
        let used = if available > 0.0 { clamp(1.0001 * f64::from(forces.tangent) / available, -1.0, 1.0) } else { 0.0 };
        let shares = if friction > 0.0 { &[0.5 + 0.5 * used, 0.5 - 0.5 * used][..] } else { &[1.0] };
        for index in (0..2).filter(|&index| manifold.separation[index] < Manifold::ABSENT) {
            let middle = bodies[dynamic_side].center + manifold.arm(dynamic_side, index).into();
            let half_separation = 0.5 * f64::from(manifold.separation[index]);
            let mut anchors =
                [middle - normal * (radii[0] + half_separation), middle + normal * (radii[1] + half_separation)];
            if rests_on_corners(header, manifold) {
                let [shape, circle] = header.proxies.map(|proxy| &awake.proxies.placement[proxy as usize]);
                let center = bodies[0].center + shape.arm.into() + Vector::between(shape.center(), circle.center());
                let (length, aside) =
                    (radii[0] + radii[1] + 2.0 * half_separation, (middle - center).dot(normal.perp()));
                let depth = max(length * length - aside * aside, 0.0).sqrt();
                anchors = [center + normal.perp() * aside - normal * depth, center];
            }
            let (first, impulse) = (rows.len(), f64::from(forces.normal[index]) * scales.h);
            rows.extend(shares.iter().map(|share| Row::new(link, true, share * impulse, scales.tolerance(1.0))));
            self.points.push(Point {
                rows: first..rows.len(),
                initial_arms: [anchors[0] - bodies[0].center, anchors[1] - bodies[1].center],
                span: Span::default(),
                normal,
                friction_arms: [Vector::ZERO; 2],
                separation: 0.0,
                target: 0.0,
                bounce_impulse: 0.0,
            });
        }
        let rolling = (header.rolling_lever > 0.0).then(|| {
            let mut row = Row::new(link, false, f64::from(forces.rolling) * scales.h, scales.tolerance(scales.radius));
            row.set_jacobian(Jacobian::turn(-1.0), bodies);
            rows.push(row);
            (rows.len() - 1, f64::from(header.rolling_lever))
        });
        self.any_bouncy |= manifold.restitution > 0.0;
        let sinking_steps = if header.flags.intersects(ContactFlags::INFINITE_MASS) { 1.0 } else { UNSWEPT_STEPS };
        self.list.push(Contact {
            bodies: link.bodies,
            points: first_point..self.points.len(),
            friction,
            restitution: manifold.restitution.into(),
            surface_speed: header.surface_speed.into(),
            rolling,
            initial_normal: normal,
            attachment: normal_attachment(awake, link.row as usize, registry),
            is_internal: link.is_internal,
            radii,
            sinking_time: f64::from(sinking_steps) * scales.dt,
            total_impulse: 0.0,
        });
    }

    /// Moves the rows with their bodies, normals and all.
    pub fn locate(&mut self, bodies: &[Body], rows: &mut [Row]) {
        for contact in &self.list {
            let bodies = both(bodies, contact.bodies);
            for point in &mut self.points[contact.points.clone()] {
                point.span = Span::new(point.initial_arms, bodies);
                point.normal = point.span.direction(contact.initial_normal, contact.attachment, bodies);
                let coordinate = point.span.along(point.normal, contact.attachment);
                point.separation = coordinate.position - (contact.radii[0] + contact.radii[1]);

                // Against a face, the other shape's anchor marks the place of contact.
                let [_, anchor] = point.span.levers(contact.attachment);
                let arm_b = match contact.attachment {
                    Attachment::BodyB => anchor + point.normal * (contact.radii[0] + 0.5 * point.separation),
                    _ => anchor - point.normal * (contact.radii[1] + 0.5 * point.separation),
                };
                point.friction_arms = [arm_b + (bodies[1].center - bodies[0].center), arm_b];
                let along_tangent = Jacobian::push(-point.normal.perp(), point.friction_arms);
                for (row, sign) in rows[point.rows.clone()].iter_mut().zip([1.0, -1.0]) {
                    row.set_jacobian(coordinate.jacobian.plus(along_tangent, sign * contact.friction), bodies);
                }
            }
        }
    }

    /// Sets the laws of a pass.
    ///
    /// A base keeps the give from becoming creep. When relaxing it is the lasting impulse. In the biased pass it is only
    /// the friction, since the rest would wind up among contacts that contradict each other.
    pub fn aim(&mut self, pass: Pass, bodies: &[Body], velocities: &[Triple], rows: &mut [Row], scales: &Scales) {
        let (is_biased, approach) = match pass {
            Pass::Biased => (true, velocities),
            Pass::Relax { unconstrained } => (false, unconstrained),
        };
        let Scales { h, inverse_h, .. } = *scales;
        let weight = scales.mass / CONTACT_GIVE;
        for contact in &self.list {
            let (bodies, velocities) = (both(bodies, contact.bodies), pair(velocities, contact.bodies));
            let motion = Motion::new(velocities, inverse_h);
            let closing_rate =
                if is_biased { min(bodies[0].closing_share, bodies[1].closing_share) * inverse_h } else { 0.0 };
            for point in &mut self.points[contact.points.clone()] {
                // A point that is still open may approach just fast enough to touch.
                point.target = if point.separation > 0.0 {
                    -point.separation * inverse_h
                } else {
                    let sliding_speed = (velocities[1] - velocities[0]).linear().cross(point.normal).abs();
                    min(
                        -closing_rate * point.separation,
                        scales.push_speed + f64::from(SLIDING_PUSH_SHARE) * sliding_speed,
                    )
                };
                let closing_speed = max(point.target, 0.0);
                let mut sliding_target = contact.surface_speed;
                if is_biased {
                    point.target -= 0.5 * h * point.span.curvature(point.normal, contact.attachment, &motion);
                    sliding_target -= 0.5 * h * motion.centripetal(point.friction_arms).cross(point.normal);
                }
                let is_skipped =
                    contact.waits_for_bounce(point, is_biased, pair(approach, contact.bodies), rows, scales);
                let depth = if contact.is_internal { max(-point.separation, 0.0) / scales.unit } else { 0.0 };
                let weight = scales.mass / min(CONTACT_GIVE + INTERNAL_GIVE_PER_METRE * depth, MAX_INTERNAL_GIVE);
                let rows = &mut rows[point.rows.clone()];
                let friction_impulse = 0.5 * (rows[0].impulse - rows[rows.len() - 1].impulse);
                for (row, sign) in rows.iter_mut().zip([1.0, -1.0]) {
                    let target = point.target + sign * contact.friction * sliding_target;
                    row.closing_speed = closing_speed;
                    let base = if is_biased { sign * friction_impulse } else { row.previous_impulse };
                    let law = Law { base, ..Law::push(row.limit_weight(weight), target) };
                    if is_skipped {
                        row.set_two_sided(law.capped(0.0));
                    } else {
                        row.set_one_sided(law, false);
                    }
                }
                renew_lift(point, rows, velocities, scales);
                if is_biased && !is_skipped && rows.iter().all(|row| row.impulse == 0.0) {
                    for row in rows.iter_mut().filter(|row| row.jacobian.speed(velocities) < row.law.target) {
                        row.activity = Activity::Free;
                    }
                }
            }
            if let Some((index, lever)) = contact.rolling {
                let limit = lever * self.normal_impulse(contact, rows);
                let row = &mut rows[index];
                let law = Law::hold(row.limit_weight(weight * scales.radius * scales.radius), 0.0).capped(limit);
                row.set_two_sided(Law { base: row.impulse, ..law });
            }
        }
    }

    /// Brings each lift and each limit on rolling up to date. Returns whether any changed by enough to matter.
    pub fn renew(&self, rows: &mut [Row], velocities: &[Triple], scales: &Scales) -> bool {
        let mut matters = false;
        for contact in &self.list {
            for point in &self.points[contact.points.clone()] {
                matters |= renew_lift(point, &mut rows[point.rows.clone()], pair(velocities, contact.bodies), scales);
            }
            if let Some((index, lever)) = contact.rolling {
                let limit = lever * self.normal_impulse(contact, rows);
                let row = &mut rows[index];
                let change = (limit - row.law.high).abs() * lever;
                matters |= row.activity != Activity::Free && change > MIN_LIFT * scales.unit * row.mass;
                row.law = row.law.capped(limit);
            }
        }
        matters
    }

    fn normal_impulse(&self, contact: &Contact, rows: &[Row]) -> f64 {
        self.points[contact.points.clone()].iter().map(|point| point.normal_impulse(rows)).sum()
    }

    pub fn end_substep(&mut self, rows: &[Row]) {
        for contact in &mut self.list {
            for point in &mut self.points[contact.points.clone()] {
                contact.total_impulse += point.normal_impulse(rows) + std::mem::take(&mut point.bounce_impulse);
            }
        }
    }

    /// Writes what a contact keeps for the next step.
    pub fn store(&self, contact: &Contact, rows: &[Row], inverse_h: f64, manifold: &mut Manifold) {
        let (mut normal, mut tangent) = ([0.0; 2], 0.0);
        let present = (0..2).filter(|&index| manifold.separation[index] < Manifold::ABSENT);
        for (index, point) in present.zip(&self.points[contact.points.clone()]) {
            normal[index] = stored(point.normal_impulse(rows) * inverse_h);
            tangent += contact.friction * (rows[point.rows.start].impulse - rows[point.rows.end - 1].impulse);
        }
        let rolling = contact.rolling.map_or(0.0, |(index, _)| rows[index].impulse);
        manifold.forces =
            ContactForces { normal, tangent: stored(tangent * inverse_h), rolling: stored(rolling * inverse_h) };
        manifold.total_impulse = stored(contact.total_impulse);
    }
}

impl Contact {
    /// As in the sweep, an approaching bouncy point with no impulse is left for the next substep's bounces, unless it is
    /// so deep that it is being crushed.
    #[inline(always)]
    fn waits_for_bounce(
        &self,
        point: &Point,
        is_biased: bool,
        velocities: [Triple; 2],
        rows: &[Row],
        scales: &Scales,
    ) -> bool {
        if self.restitution <= if is_biased { PROPAGATED_RESTITUTION.into() } else { 0.0 } {
            return false;
        }
        // An impulse that only pushes an overlap out must not stop a lively point from bouncing.
        let is_lively = self.restitution > PROPAGATED_RESTITUTION.into();
        let is_unloaded = |row: &Row| (if is_lively { row.previous_impulse } else { row.impulse }) <= 0.0;
        let velocity = point.normal_jacobian(rows).speed(velocities);
        velocity < -scales.bounce_threshold
            && point.separation > velocity * self.sinking_time - scales.margin
            && rows[point.rows.clone()].iter().all(is_unloaded)
    }
}

/// Sets the lift of a point's `rows` from its sliding velocity. Returns whether it changed by enough to matter.
#[inline(always)]
fn renew_lift(point: &Point, rows: &mut [Row], velocities: [Triple; 2], scales: &Scales) -> bool {
    let [p, q] = rows else { return false };
    let threshold = MIN_LIFT * scales.unit;
    let [excess_p, excess_q] = [&p, &q].map(|row| row.jacobian.speed(velocities) - row.law.target);
    let old = point.target - 0.5 * (p.law.target + q.law.target);
    let change = max(0.5 * (excess_p - excess_q).abs() - threshold, 0.0) - old;
    p.law.target -= change;
    q.law.target -= change;
    let is_acting =
        p.activity == Activity::Free || q.activity == Activity::Free || min(excess_p, excess_q) + change < 0.0;
    is_acting && p.law.high > 0.0 && change.abs() > threshold + 0.01 * old
}

/// Whether a contact's points are two corners of A, each of which faces the centre of a large circle B.
fn rests_on_corners(header: &ContactHeader, manifold: &Manifold) -> bool {
    header.flags.contains(ContactFlags::INFINITE_MASS_B) && manifold.has_two_points()
}

/// What a contact's normal turns with: the shape whose face it is, or the line between two rounded corners.
fn normal_attachment(awake: &Awake, row: usize, registry: &Registry) -> Attachment {
    let (header, manifold) = (&awake.contacts.header[row], &awake.contacts.manifold[row]);
    let shapes = header.proxies.map(|proxy| {
        let convex = registry.shapes[awake.proxies.header[proxy as usize].shape].convex();
        awake.proxies.placement[proxy as usize].placed(convex)
    });
    let [sine_a, sine_b] = [(shapes[0], manifold.normal), (shapes[1], -manifold.normal)].map(|(shape, outward)| {
        let face = shape.edge_facing(outward).filter(|&edge| shape.convex.edge(edge)[0] != shape.convex.edge(edge)[1]);
        face.map_or(1.0, |edge| shape.rotation.apply(shape.convex.normal(edge)).cross(outward).abs())
    });
    // The line between two cores has no sure direction once they nearly touch.
    let radius = shapes[0].convex.radius + shapes[1].convex.radius;
    let are_cores_apart = radius > 0.0 && manifold.min_separation() > -0.9 * radius;
    let is_corner = min(sine_a, sine_b) > FACE_SINE && !manifold.has_two_points();
    if (is_corner || rests_on_corners(header, manifold)) && are_cores_apart {
        Attachment::Line
    } else if sine_b < sine_a {
        Attachment::BodyB
    } else {
        Attachment::BodyA
    }
}
