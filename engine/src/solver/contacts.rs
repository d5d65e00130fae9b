//! The contact constraint.
//!
//! With n the normal, t = (n.y, -n.x), and r a point's arm from a centre of mass:
//!
//! ```text
//! parting speed = (vB - vA) . n + wB (rB x n) - wA (rA x n)      impulse >= 0
//! sliding speed = (vB - vA) . t - wB (rB . n) + wA (rA . n)      |impulse| <= friction * normal impulses
//! gap           = first gap + the same sum over the travels
//! ```

use std::ops::Range;

use bytemuck::Zeroable;

use super::bodies::{Motion, Responses, Rows, finite};
use super::bounce::LIVELY;
use super::group::Job;
use super::{BIASED, Constants, Pass, RELAX, WARM};
use crate::parallel::{Offsets, pick};
use crate::simd::{Lanes, Vector, WIDTH, Wide, each};
use crate::storage::ContactFlags;

/// Two points that nearly repeat each other are solved together only in part, which keeps that stable.
const LEAST_DETERMINANT: f32 = 0.25;

#[derive(Clone, Copy, Zeroable)]
pub(super) struct Point {
    /// r x n for B.
    pub cross: Wide,
    pub mass: Wide,
    pub impulse: Wide,
    pub gap: Wide,
    first_gap: Wide,
}

/// Eight contacts that share no body.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub(super) struct ContactBatch {
    pub bodies: [Offsets; 2],
    pub responses: Responses,
    pub normal: [Wide; 2],
    /// What turns r x n for B into that for A.
    pub shift: Wide,
    flags: u16,
    pub dot: [Wide; 2],
    pub friction: Wide,
    pub sliding_mass: Wide,
    rub: Wide,
    /// The normal impulses of all substeps together.
    pub total: Wide,
    pub points: [Point; 2],
    /// The speed that a unit impulse at one point gives the other.
    pub coupling: Wide,
    /// One over the determinant of the two points' equations.
    leverage: Wide,
}

/// What only bouncing, rolling and conveying batches read.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct ContactExtras {
    pub restitution: Wide,
    /// Half of what gravity and forces add to the parting speed in a substep.
    pub lead: Wide,
    pub surface_speed: Wide,
    rolling: Wide,
    roll: Wide,
}

impl ContactBatch {
    #[inline(always)]
    pub fn has(&self, flags: ContactFlags) -> bool {
        self.flags & flags.bits() != 0
    }

    /// Whether it needs its [`ContactExtras`], and its second points.
    #[inline(always)]
    fn kind(&self) -> (bool, bool) {
        (self.has(ContactFlags::BOUNCY | ContactFlags::SURFACE), self.has(ContactFlags::TWO_POINTS))
    }
}

/// Returns whether any of the batches bounces.
#[inline(always)]
pub(super) fn prepare<L: Lanes>(job: &Job, spans: Range<usize>) -> bool {
    let (columns, own, h, mut bouncy) = (job.columns, job.rows, L::splat(job.constants.h), false);
    for span in spans {
        let (rows, batch) = (job.group.contacts.rows(span), job.contacts.row(span));
        for &row in job.group.contacts.upcoming(span).into_iter().flatten() {
            L::prefetch(columns.heads.as_ptr().wrapping_add(row as usize));
            L::prefetch(columns.manifolds.address(row));
        }
        // Spare lanes repeat a contact, between two still bodies.
        let (at, still) = (
            rows.first_chunk().copied().unwrap_or_else(|| each(|lane| rows[lane.min(rows.len() - 1)])),
            (job.first_still + span) as u32,
        );
        let (heads, manifolds) = (pick(columns.heads, &at), columns.manifolds.pick(&at));
        let flags = heads.iter().fold(ContactFlags::empty(), |flags, head| flags | head.flags);
        let mut bodies = [[still; WIDTH]; 2];
        for (side, firm) in [ContactFlags::FIRM_A, ContactFlags::FIRM_B].into_iter().enumerate() {
            if rows.len() == WIDTH && !flags.contains(firm) {
                bodies[side] = pick(&columns.plan.local, &each(|lane| heads[lane].bodies[side])).map(|&local| local);
                continue;
            }
            for (row, head) in bodies[side].iter_mut().zip(&heads[..rows.len()]) {
                *row = job.row_of(head.bodies[side], head.flags.contains(firm), still);
            }
        }
        batch.bodies = own.offsets(&bodies);
        let [nx, ny, dot_a, dot_b] = L::gather(|lane| &manifolds[lane].plane);
        let [first, second, shift, _] = L::gather(|lane| &manifolds[lane].arms);
        let [first_gap, second_gap, friction, restitution] = L::gather(|lane| &manifolds[lane].gaps);
        let [first_force, second_force, rub, roll] = L::gather(|lane| &manifolds[lane].forces);

        batch.responses = own.responses::<L>(&batch.bodies);
        let (mass, inertia) = batch.responses.get::<L>();
        let linear = mass[0] + mass[1];
        for (point, (cross, gap, force)) in
            batch.points.iter_mut().zip([(first, first_gap, first_force), (second, second_gap, second_force)])
        {
            let mass = (linear + inertia[0] * (cross + shift) * (cross + shift) + inertia[1] * cross * cross).inverse();
            let gap = gap.wide();
            *point = Point { cross: cross.wide(), mass: mass.wide(), impulse: (force * h).wide(), gap, first_gap: gap };
        }
        let coupling = linear + inertia[0] * (first + shift) * (second + shift) + inertia[1] * first * second;
        let shared = (coupling * batch.points[0].mass.get()) * (coupling * batch.points[1].mass.get());
        batch.coupling = coupling.wide();
        batch.leverage = (L::splat(1.0) / (L::splat(1.0) - shared).max(L::splat(LEAST_DETERMINANT))).wide();
        batch.sliding_mass = (linear + inertia[0] * dot_a * dot_a + inertia[1] * dot_b * dot_b).inverse().wide();
        (batch.normal, batch.dot, batch.shift) = ([nx.wide(), ny.wide()], [dot_a.wide(), dot_b.wide()], shift.wide());
        (batch.friction, batch.rub, batch.total) = (friction.wide(), (rub * h).wide(), Wide::default());
        batch.flags = flags.bits();

        if flags.intersects(ContactFlags::BOUNCY | ContactFlags::SURFACE) {
            let [a, b] = Rows::read::<L>(&own.gain, &batch.bodies);
            *job.extras.row(span) = ContactExtras {
                restitution: restitution.wide(),
                lead: (L::splat(0.5) * (b.linear - a.linear).dot(Vector::new(nx, ny))).wide(),
                surface_speed: Wide(each(|lane| heads[lane].surface_speed)),
                rolling: Wide(each(|lane| heads[lane].rolling)),
                roll: ((roll * h) & L::load(&each(|lane| heads[lane].rolling)).gt(L::zero())).wide(),
            };
            bouncy |= flags.contains(ContactFlags::BOUNCY);
        }
    }
    bouncy
}

#[inline(always)]
pub(super) fn store<L: Lanes>(job: &Job, spans: Range<usize>) {
    let per_h = L::splat(job.constants.per_h);
    for span in spans {
        let batch = job.contacts.read(span);
        job.group
            .contacts
            .upcoming(span)
            .into_iter()
            .flatten()
            .for_each(|&row| L::prefetch(job.columns.manifolds.address(row)));
        let roll = if batch.has(ContactFlags::SURFACE) { job.extras.read(span).roll.get() } else { L::zero() };
        let forces = L::to_rows([
            finite(batch.points[0].impulse.get::<L>() * per_h),
            finite(batch.points[1].impulse.get::<L>() * per_h),
            finite(batch.rub.get::<L>() * per_h),
            finite(roll * per_h),
        ]);
        let total = finite(batch.total.get::<L>()).wide().0;
        for (lane, &row) in job.group.contacts.rows(span).iter().enumerate().take(WIDTH) {
            let manifold = job.columns.manifolds.row(row as usize);
            (manifold.forces, manifold.arms[3]) = (forces[lane], total[lane]);
        }
    }
}

/// The speeds of eight contacts while impulses are applied to them.
pub(super) struct Speeds<L> {
    motion: [Motion<L>; 2],
    pub mass: [L; 2],
    pub inertia: [L; 2],
    normal: Vector<L>,
    /// The linear part of the parting speed.
    parting: L,
    /// The normal and friction impulses so far.
    pushed: L,
    rubbed: L,
}

impl<L: Lanes> Speeds<L> {
    #[inline(always)]
    pub fn gather(rows: &Rows, batch: &ContactBatch) -> Self {
        let (motion, normal) = (Rows::read::<L>(&rows.velocity, &batch.bodies), Vector::load(&batch.normal));
        let ((mass, inertia), zero) = (batch.responses.get(), L::zero());
        let parting = (motion[1].linear - motion[0].linear).dot(normal);
        Self { motion, mass, inertia, normal, parting, pushed: zero, rubbed: zero }
    }

    /// At a point with this r x n for A and for B, before any impulse.
    #[inline(always)]
    pub fn parting(&self, cross: [L; 2]) -> L {
        self.parting + (self.motion[1].angular * cross[1] - self.motion[0].angular * cross[0])
    }

    #[inline(always)]
    pub fn push(&mut self, cross: [L; 2], impulse: L) {
        self.pushed = self.pushed + impulse;
        self.twist(cross, impulse);
    }

    #[inline(always)]
    pub fn sliding(&self, dot: [L; 2]) -> L {
        let [a, b] = self.motion;
        (b.linear - a.linear).cross(self.normal) + (a.angular * dot[0] - b.angular * dot[1])
    }

    /// It can be applied once only.
    #[inline(always)]
    pub fn rub(&mut self, dot: [L; 2], impulse: L) {
        self.rubbed = impulse;
        self.twist(dot, -impulse);
    }

    #[inline(always)]
    fn twist(&mut self, lever: [L; 2], impulse: L) {
        self.motion[0].angular = self.motion[0].angular - self.inertia[0] * lever[0] * impulse;
        self.motion[1].angular = self.motion[1].angular + self.inertia[1] * lever[1] * impulse;
    }

    #[inline(always)]
    pub fn scatter<const RUBBED: bool>(self, rows: &Rows, batch: &ContactBatch) {
        let Self { motion: [mut a, mut b], normal, mass, .. } = self;
        let mut impulse = normal * self.pushed;
        if RUBBED {
            impulse = Vector::new(impulse.x + normal.y * self.rubbed, impulse.y - normal.x * self.rubbed);
        }
        (a.linear, b.linear) = (a.linear - impulse * mass[0], b.linear + impulse * mass[1]);
        rows.write(&batch.bodies, [a, b]);
    }
}

#[inline(always)]
pub(super) fn sweep<L: Lanes, const PASS: Pass>(job: &Job, spans: Range<usize>) {
    let (mut extras, mut batches) = (job.extras.rows(spans.clone()), job.contacts.rows(spans));
    // Each kind of batch has a loop of its own. What the simpler ones leave out would change nothing.
    while let Some(first) = batches.first() {
        let done = match first.kind() {
            (false, true) => run::<L, PASS, 2, false>(job, batches, extras),
            (false, false) => run::<L, PASS, 1, false>(job, batches, extras),
            (true, true) => run::<L, PASS, 2, true>(job, batches, extras),
            (true, false) => run::<L, PASS, 1, true>(job, batches, extras),
        };
        (batches, extras) = (&mut batches[done..], &mut extras[done..]);
    }
}

/// Solves batches for as long as they are of one kind, and returns how many.
#[inline(always)]
fn run<L: Lanes, const PASS: Pass, const POINTS: usize, const EXTRAS: bool>(
    job: &Job,
    batches: &mut [ContactBatch],
    extras: &mut [ContactExtras],
) -> usize {
    L::apart(
        #[inline(always)]
        || {
            let (rows, constants, mut done) = (job.rows, *job.constants, 0);
            for (batch, extras) in batches.iter_mut().zip(extras) {
                if batch.kind() != (EXTRAS, POINTS == 2) {
                    break;
                }
                solve::<L, PASS, POINTS, EXTRAS>(&rows, &constants, batch, extras);
                done += 1;
            }
            done
        },
    )
}

/// One point's equation in one pass.
#[derive(Clone, Copy)]
struct Equation<L> {
    cross: [L; 2],
    old: L,
    /// The impulse that it would take if the other point's stayed as it is.
    alone: L,
    /// What it would take less for each unit of parting speed.
    weight: L,
}

#[inline(always)]
fn solve<L: Lanes, const PASS: Pass, const POINTS: usize, const EXTRAS: bool>(
    rows: &Rows,
    constants: &Constants,
    batch: &mut ContactBatch,
    extras: &mut ContactExtras,
) {
    let (zero, shift) = (L::zero(), batch.shift.get::<L>());
    if PASS == RELAX {
        let [a, b] = Rows::read::<L>(&rows.travel, &batch.bodies);
        let common = (b.linear - a.linear).dot(Vector::load(&batch.normal)) - a.angular * shift;
        for point in &mut batch.points[..POINTS] {
            point.gap = (point.first_gap.get::<L>() + (common + (b.angular - a.angular) * point.cross.get())).wide();
        }
    }
    let mut speeds = Speeds::<L>::gather(rows, batch);
    let firm = speeds.mass[0].min(speeds.mass[1]).le(zero);
    let scale = firm.select(L::splat(constants.firm.scale), L::splat(constants.contact.scale));
    let gain = firm.select(L::splat(constants.firm.gain), L::splat(constants.contact.gain));
    let mut equations = [Equation { cross: [zero; 2], old: zero, alone: zero, weight: zero }; POINTS];
    for (equation, point) in equations.iter_mut().zip(&batch.points) {
        let (cross, old, gap, mass) =
            (point.cross.get::<L>(), point.impulse.get::<L>(), point.gap.get::<L>(), point.mass.get::<L>());
        let cross = [cross + shift, cross];
        // An open point may close its gap and no more. One that overlaps is a spring, which relaxing leaves out.
        let (parting, ahead) = (speeds.parting(cross), gap * L::splat(constants.per_h));
        let (alone, weight) = if PASS == BIASED {
            let open = gap.gt(zero);
            let scale = open.select(L::splat(1.0), scale);
            // The cap is on the speed of the push and not on its force, so that no load is too great to bear.
            let sprung = scale * old - mass * open.select(ahead, gain * gap);
            (sprung.min(old + mass * L::splat(constants.push_speed)) - scale * mass * parting, scale * mass)
        } else {
            (old - mass * (parting + ahead.max(zero)), mass)
        };
        // A bouncy point with no load is left to bounce at the next substep, since this would take its speed. One that
        // is deeper than its speed explains is being crushed, and takes load.
        let shallow = gap.gt(parting * L::splat(8.0 * constants.tuning.dt) - L::splat(constants.tuning.margin));
        let bounces = extras.restitution.get::<L>().gt(L::splat(if PASS == BIASED { LIVELY } else { 0.0 }))
            & parting.lt(L::splat(-constants.tuning.bounce_threshold));
        let idle = bounces & shallow & old.le(zero);
        let (alone, weight) = if EXTRAS { (alone.unless(idle), weight.unless(idle)) } else { (alone, weight) };
        *equation = Equation { cross, old, alone, weight };
    }
    let (first, second) = (equations[0], equations[POINTS - 1]);
    let load = if PASS == WARM {
        speeds.push(first.cross, first.old);
        if POINTS == 2 {
            speeds.push(second.cross, second.old);
        }
        zero
    } else if POINTS == 2 {
        // The first point is solved for what the second is about to do, so that neither is favoured.
        let (on_first, on_second) = (first.weight * batch.coupling.get(), second.weight * batch.coupling.get());
        let guess = (second.alone - second.old - on_second * (first.alone - first.old)) * batch.leverage.get();
        let one = (first.alone - on_first * guess.max(-second.old)).max(zero);
        let two = (second.alone - on_second * (one - first.old)).max(zero);
        (batch.points[0].impulse, batch.points[1].impulse) = (one.wide(), two.wide());
        speeds.push(first.cross, one - first.old);
        speeds.push(second.cross, two - second.old);
        one + two
    } else {
        let one = first.alone.max(zero);
        batch.points[0].impulse = one.wide();
        speeds.push(first.cross, one - first.old);
        one
    };
    if PASS == BIASED {
        return speeds.scatter::<false>(rows, batch);
    }

    let (dot, old) = ([batch.dot[0].get::<L>(), batch.dot[1].get()], batch.rub.get::<L>());
    if EXTRAS && batch.has(ContactFlags::SURFACE) {
        let (old, limit) = (extras.roll.get::<L>(), extras.rolling.get::<L>() * load);
        let (spin, mass) =
            (speeds.motion[1].angular - speeds.motion[0].angular, (speeds.inertia[0] + speeds.inertia[1]).inverse());
        let new = if PASS == WARM { old } else { (old - mass * spin).clamp(-limit, limit) };
        extras.roll = new.wide();
        speeds.twist([L::splat(1.0); 2], if PASS == WARM { old } else { new - old });
    }
    if PASS == WARM {
        speeds.rub(dot, old);
    } else {
        let sliding = if EXTRAS { speeds.sliding(dot) - extras.surface_speed.get() } else { speeds.sliding(dot) };
        let limit = batch.friction.get::<L>() * load;
        let new = (old - batch.sliding_mass.get::<L>() * sliding).clamp(-limit, limit);
        (batch.rub, batch.total) = (new.wide(), (batch.total.get::<L>() + load).wide());
        speeds.rub(dot, new - old);
    }
    speeds.scatter::<true>(rows, batch);
}
