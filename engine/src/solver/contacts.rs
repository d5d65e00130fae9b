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
use super::group::Job;
use super::{BIASED, Pass, RELAX, WARM};
use crate::simd::{Lanes, Vector, WIDTH, Wide, each};
use crate::storage::ContactFlags;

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
    pub bodies: [[u32; WIDTH]; 2],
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
}

/// Returns whether any of the batches bounces.
#[inline(always)]
pub(super) fn prepare<L: Lanes>(job: &Job, spans: Range<usize>) -> bool {
    let (columns, h, mut bouncy) = (job.columns, L::splat(job.constants.h), false);
    for span in spans {
        let (rows, batch) = (job.group.contacts.rows(span), job.contacts.row(span));
        let (still, mut flags) = ((job.first_still + span) as u32, ContactFlags::empty());
        batch.bodies = [[still; WIDTH]; 2];
        for (lane, &row) in rows.iter().enumerate().take(WIDTH) {
            let head = &columns.heads[row as usize];
            batch.bodies[0][lane] = job.row_of(head.bodies[0], head.flags.contains(ContactFlags::FIRM_A), still);
            batch.bodies[1][lane] = job.row_of(head.bodies[1], head.flags.contains(ContactFlags::FIRM_B), still);
            flags |= head.flags;
        }
        let at = each(|lane| rows[lane.min(rows.len() - 1)] as usize);
        let manifolds = each(|lane| columns.manifolds.read(at[lane]));
        let [nx, ny, dot_a, dot_b] = L::gather(|lane| &manifolds[lane].plane);
        let [first, second, shift, _] = L::gather(|lane| &manifolds[lane].arms);
        let [first_gap, second_gap, friction, restitution] = L::gather(|lane| &manifolds[lane].gaps);
        let [first_force, second_force, rub, roll] = L::gather(|lane| &manifolds[lane].forces);

        batch.responses = job.rows.responses::<L>(&batch.bodies);
        let (mass, inertia) = batch.responses.get::<L>();
        let linear = mass[0] + mass[1];
        for (point, (cross, gap, force)) in
            batch.points.iter_mut().zip([(first, first_gap, first_force), (second, second_gap, second_force)])
        {
            let mass = (linear + inertia[0] * (cross + shift) * (cross + shift) + inertia[1] * cross * cross).inverse();
            let gap = gap.wide();
            *point = Point { cross: cross.wide(), mass: mass.wide(), impulse: (force * h).wide(), gap, first_gap: gap };
        }
        batch.sliding_mass = (linear + inertia[0] * dot_a * dot_a + inertia[1] * dot_b * dot_b).inverse().wide();
        (batch.normal, batch.dot, batch.shift) = ([nx.wide(), ny.wide()], [dot_a.wide(), dot_b.wide()], shift.wide());
        (batch.friction, batch.rub, batch.total) = (friction.wide(), (rub * h).wide(), Wide::default());
        batch.flags = flags.bits();

        if flags.intersects(ContactFlags::BOUNCY | ContactFlags::SURFACE) {
            let [a, b] = Rows::read::<L>(&job.rows.gain, &batch.bodies);
            *job.extras.row(span) = ContactExtras {
                restitution: restitution.wide(),
                lead: (L::splat(0.5) * (b.linear - a.linear).dot(Vector::new(nx, ny))).wide(),
                surface_speed: Wide(each(|lane| columns.heads[at[lane]].surface_speed)),
                rolling: Wide(each(|lane| columns.heads[at[lane]].rolling)),
                roll: ((roll * h) & L::load(&each(|lane| columns.heads[at[lane]].rolling)).gt(L::zero())).wide(),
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
    /// The linear part of the parting speed, before any impulse.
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

    /// At a point with this r x n for A and for B.
    #[inline(always)]
    pub fn parting(&self, cross: [L; 2]) -> L {
        self.parting + (self.motion[1].angular * cross[1] - self.motion[0].angular * cross[0])
    }

    #[inline(always)]
    pub fn push(&mut self, cross: [L; 2], impulse: L) {
        self.parting = self.parting + (self.mass[0] + self.mass[1]) * impulse;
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
    let extras = job.extras.rows(spans.clone());
    for (batch, extras) in job.contacts.rows(spans).iter_mut().zip(extras) {
        // The common kinds get code of their own. What they leave out would change nothing.
        match (batch.has(ContactFlags::BOUNCY | ContactFlags::SURFACE), batch.has(ContactFlags::TWO_POINTS)) {
            (false, true) => solve::<L, PASS, 2, false>(job, batch, extras),
            (false, false) => solve::<L, PASS, 1, false>(job, batch, extras),
            (true, true) => solve::<L, PASS, 2, true>(job, batch, extras),
            (true, false) => solve::<L, PASS, 1, true>(job, batch, extras),
        }
    }
}

#[inline(always)]
fn solve<L: Lanes, const PASS: Pass, const POINTS: usize, const EXTRAS: bool>(
    job: &Job,
    batch: &mut ContactBatch,
    extras: &mut ContactExtras,
) {
    let (constants, zero, shift) = (job.constants, L::zero(), batch.shift.get::<L>());
    if PASS == RELAX {
        let [a, b] = Rows::read::<L>(&job.rows.travel, &batch.bodies);
        let common = (b.linear - a.linear).dot(Vector::load(&batch.normal)) - a.angular * shift;
        for point in &mut batch.points[..POINTS] {
            point.gap = (point.first_gap.get::<L>() + (common + (b.angular - a.angular) * point.cross.get())).wide();
        }
    }
    let mut speeds = Speeds::<L>::gather(&job.rows, batch);
    let firm = speeds.mass[0].min(speeds.mass[1]).le(zero);
    let scale = firm.select(L::splat(constants.firm.scale), L::splat(constants.contact.scale));
    let gain = firm.select(L::splat(constants.firm.gain), L::splat(constants.contact.gain));
    let mut load = zero;
    for point in &mut batch.points[..POINTS] {
        let (cross, old, gap) = (point.cross.get::<L>(), point.impulse.get::<L>(), point.gap.get::<L>());
        let cross = [cross + shift, cross];
        if PASS == WARM {
            speeds.push(cross, old);
            continue;
        }
        // An open point may close its gap and no more. One that overlaps is a spring, which relaxing leaves out.
        let (parting, ahead) = (speeds.parting(cross), gap * L::splat(constants.per_h));
        let mut new = if PASS == BIASED {
            let open = gap.gt(zero);
            let scale = open.select(L::splat(1.0), scale);
            let bias = open.select(ahead, (gain * gap).max(L::splat(-constants.tuning.push_speed)));
            scale * old - point.mass.get::<L>() * (scale * parting + bias)
        } else {
            old - point.mass.get::<L>() * (parting + ahead.max(zero))
        }
        .max(zero);
        if EXTRAS {
            // A bouncy point with no load is left to bounce at the next substep, since this would take its speed.
            let bounces =
                extras.restitution.get::<L>().gt(zero) & parting.lt(L::splat(-constants.tuning.bounce_threshold));
            new = new.unless(bounces & old.le(zero) & gap.gt(L::splat(-constants.tuning.margin)));
        }
        point.impulse = new.wide();
        speeds.push(cross, new - old);
        load = load + new;
    }
    if PASS == BIASED {
        return speeds.scatter::<false>(&job.rows, batch);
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
    speeds.scatter::<true>(&job.rows, batch);
}
