//! Batches of contacts, and the way in and out of them.

use std::ops::Range;
use std::slice::from_ref;

use bytemuck::{Pod, Zeroable};

use super::bodies::{Batch, Rows, Sides, finite, responses};
use super::bounce;
use super::group::Job;
use crate::parallel::pick;
use crate::simd::{Lanes, Vector, WIDTH, Wide, each};
use crate::storage::{ContactFlags, ManifoldLanes};

/// Two points that nearly repeat each other are solved together only in part, which keeps that stable.
const LEAST_DETERMINANT: f32 = 0.25;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Point {
    /// r x n for B.
    pub cross: Wide,
    pub mass: Wide,
    pub impulse: Wide,
    pub gap: Wide,
    pub first_gap: Wide,
}

/// Eight contacts that share no body.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct ContactBatch {
    pub sides: Sides,
    pub normal: [Wide; 2],
    /// What turns r x n for B into that for A.
    pub shift: Wide,
    flags: u16,
    /// That of its span, as 1 or 0.
    pub follows: u16,
    padding: [u32; 7],
    pub dot: [Wide; 2],
    pub friction: Wide,
    pub sliding_mass: Wide,
    pub rub: Wide,
    /// The normal impulses of all substeps together.
    pub total: Wide,
    pub points: [Point; 2],
    /// The speed that a unit impulse at one point gives the other.
    pub coupling: Wide,
    /// One over the determinant of the two points' equations.
    pub leverage: Wide,
}

/// What only bouncing, rolling and conveying batches read.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ContactExtras {
    pub restitution: Wide,
    /// Half of what gravity and forces add to the parting speed in a substep.
    pub lead: Wide,
    pub surface_speed: Wide,
    pub rolling: Wide,
    pub roll: Wide,
}

impl Batch for ContactBatch {
    #[inline(always)]
    fn sides(&self) -> &Sides {
        &self.sides
    }
}

impl ContactBatch {
    #[inline(always)]
    pub fn has(&self, flags: ContactFlags) -> bool {
        self.flags & flags.bits() != 0
    }

    /// Whether it needs its [`ContactExtras`], and its second points.
    #[inline(always)]
    pub fn kind(&self) -> (bool, bool) {
        (self.has(ContactFlags::BOUNCY | ContactFlags::SURFACE), self.has(ContactFlags::TWO_POINTS))
    }
}

/// Returns how many rounds of bounces the batches can need.
#[inline(always)]
pub(super) fn prepare<L: Lanes>(job: &Job, spans: Range<usize>) -> u32 {
    let (columns, own, h, mut rounds) = (job.columns, job.rows, L::splat(job.constants.h), 0);
    for span in spans {
        let (rows, batch) = (job.group.contacts.rows(span), job.contacts.row(span));
        for &row in job.group.contacts.upcoming(span).into_iter().flatten() {
            L::prefetch(columns.headers.as_ptr().wrapping_add(row as usize));
            L::prefetch(columns.manifolds.address(row));
        }
        // Spare lanes repeat a contact, between two still bodies.
        let (at, still) = (
            rows.first_chunk().copied().unwrap_or_else(|| each(|lane| rows[lane.min(rows.len() - 1)])),
            (job.first_still + span) as u32,
        );
        let (headers, manifolds) = (pick(columns.headers, &at), columns.manifolds.pick(&at));
        let flags = headers.iter().fold(ContactFlags::empty(), |flags, header| flags | header.flags);
        if rows.len() < WIDTH || flags.intersects(ContactFlags::INFINITE_MASS) {
            own.keep_still(still);
        }
        let mut bodies = [[still; WIDTH]; 2];
        for (side, firm) in [ContactFlags::INFINITE_MASS_A, ContactFlags::INFINITE_MASS_B].into_iter().enumerate() {
            if rows.len() == WIDTH && !flags.contains(firm) {
                bodies[side] = pick(&columns.plan.local, &each(|lane| headers[lane].bodies[side])).map(|&local| local);
                continue;
            }
            for (row, header) in bodies[side].iter_mut().zip(&headers[..rows.len()]) {
                *row = job.row_of(header.bodies[side], header.flags.contains(firm), still);
            }
        }
        batch.sides = own.sides::<L>(&bodies);
        let ManifoldLanes {
            normal: Vector { x: nx, y: ny },
            tangent_lever: [dot_a, dot_b],
            normal_lever: [first, second],
            lever_shift: shift,
            total_impulse: _,
            separation: [first_gap, second_gap],
            friction,
            restitution,
            normal_force: [first_force, second_force],
            tangent_force: rub,
            rolling_torque: roll,
        } = ManifoldLanes::<L>::gather(manifolds);

        let (mass, inertia) = responses::<L>(from_ref(batch));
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
        (batch.flags, batch.follows) = (flags.bits(), job.group.contacts.spans[span].follows.into());

        if flags.intersects(ContactFlags::BOUNCY | ContactFlags::SURFACE) {
            let [a, b] = Rows::read::<L>(&own.gain, from_ref(batch));
            *job.extras.row(span) = ContactExtras {
                restitution: restitution.wide(),
                lead: (L::splat(0.5) * (b.linear - a.linear).dot(Vector::new(nx, ny))).wide(),
                surface_speed: Wide(each(|lane| headers[lane].surface_speed)),
                rolling: Wide(each(|lane| headers[lane].rolling_lever)),
                roll: ((roll * h) & L::load(&each(|lane| headers[lane].rolling_lever)).gt(L::zero())).wide(),
            };
            if flags.contains(ContactFlags::BOUNCY) {
                rounds = rounds.max(bounce::rounds(restitution));
            }
        }
    }
    rounds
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
            (manifold.forces, manifold.total_impulse) = (bytemuck::cast(forces[lane]), total[lane]);
        }
    }
}
