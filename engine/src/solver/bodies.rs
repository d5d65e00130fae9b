//! A group's own copies of its bodies, as rows that constraints gather.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use super::group::Job;
use crate::math::{Vec2, clamp};
use crate::parallel::{Offsets, Shared};
use crate::simd::{Lanes, Pack, Row, Vector, WIDTH, Wide};
use crate::storage::{BodyFlags, Load, NONE, Response, Travel, Velocity};

/// How many bodies ahead a group fetches its rows.
const AHEAD: usize = 16;

/// Each row is x, y and angle, and one unused number.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    pub velocity: Shared<'a, Row>,
    /// The velocity before the constraints acted in this substep; or, around the bounces, what they did to it.
    pub before: Shared<'a, Row>,
    /// How far it has moved in this step.
    pub travel: Shared<'a, Row>,
    /// What gravity and forces add to the velocity in a substep.
    pub gain: Shared<'a, Row>,
    /// What damping multiplies it by.
    decay: Shared<'a, Row>,
    /// Inverse mass and inverse inertia.
    response: Shared<'a, Row>,
    len: usize,
}

impl<'a> Rows<'a> {
    pub const COLUMNS: usize = 6;

    pub fn new(memory: &'a mut [Row], len: usize) -> Self {
        let mut columns = memory.chunks_exact_mut(len.max(1));
        let mut next = || Shared::new(columns.next().unwrap_or_default());
        Self { velocity: next(), before: next(), travel: next(), gain: next(), decay: next(), response: next(), len }
    }

    /// Keeps what the constraints did in the last substep apart from what the bounces are about to do.
    #[inline(always)]
    pub fn take_carry(&self, range: Range<usize>) {
        for (before, velocity) in flat(&self.before, &range).iter_mut().zip(flat(&self.velocity, &range)) {
            *before = *velocity - *before;
        }
    }

    /// Adds gravity, and warm starts. Within a step the constraints' directions are fixed, so applying their impulses
    /// again is the same as repeating the last substep's change in velocity, and needs no sweep.
    #[inline(always)]
    pub fn accelerate<const CARRY_TAKEN: bool>(&self, range: Range<usize>) {
        let states = flat(&self.velocity, &range).iter_mut().zip(flat(&self.before, &range));
        for ((velocity, before), (gain, decay)) in
            states.zip(flat(&self.gain, &range).iter().zip(flat(&self.decay, &range)))
        {
            let carry = if CARRY_TAKEN { *before } else { *velocity - *before };
            *before = *velocity * *decay + gain;
            *velocity = *before + carry;
        }
    }

    #[inline(always)]
    pub fn travel(&self, range: Range<usize>, h: f32) {
        for (travel, velocity) in flat(&self.travel, &range).iter_mut().zip(flat(&self.velocity, &range)) {
            *travel += h * *velocity;
        }
    }

    /// The sides of a batch whose constraints work on these rows.
    #[inline(always)]
    pub fn sides<L: Lanes>(&self, [a, b]: &[[u32; WIDTH]; 2]) -> Sides {
        self.weighed::<L>([Offsets::new(a, self.len as u32), Offsets::new(b, self.len as u32)])
    }

    /// The sides that work on these rows, with their present masses.
    #[inline(always)]
    pub fn weighed<L: Lanes>(&self, rows: [Offsets; 2]) -> Sides {
        let ([mass_a, inertia_a, ..], [mass_b, inertia_b, ..]) =
            (self.response.gather::<L>(&rows[0]), self.response.gather::<L>(&rows[1]));
        Sides { rows, mass: [mass_a.wide(), mass_b.wide()], inertia: [inertia_a.wide(), inertia_b.wide()] }
    }

    #[inline(always)]
    pub fn read<P: Pack>(column: &Shared<Row>, batches: &[impl Batch]) -> [Motion<P>; 2] {
        [Motion::gather(column, batches, 0), Motion::gather(column, batches, 1)]
    }

    #[inline(always)]
    pub fn write<P: Pack>(&self, batches: &[impl Batch], [a, b]: [Motion<P>; 2]) {
        a.scatter(&self.velocity, batches, 0);
        b.scatter(&self.velocity, batches, 1);
    }

    /// Damps a row's spin so that it answers impulses as if it had at least this inertia.
    #[inline(always)]
    pub fn damp_spin(&self, row: usize, inertia: f32) {
        let over = inertia * self.response.read(row)[1];
        if over > 1.0 {
            self.response.row(row)[1] /= over;
            self.gain.row(row)[2] /= over;
            self.decay.row(row)[2] /= over;
        }
    }

    /// Makes a row stand for whatever is still.
    #[inline(always)]
    pub fn keep_still(&self, row: u32) {
        self.start(row as usize, [0.0; 4], [0.0; 4], [0.0; 4], [0.0; 4]);
    }

    #[inline(always)]
    fn start(&self, row: usize, velocity: Row, gain: Row, decay: Row, response: Row) {
        (*self.velocity.row(row), *self.before.row(row), *self.travel.row(row)) = (velocity, velocity, [0.0; 4]);
        (*self.gain.row(row), *self.decay.row(row), *self.response.row(row)) = (gain, decay, response);
    }
}

#[inline(always)]
#[allow(clippy::mut_from_ref, reason = "the rows belong to the calling task")]
fn flat<'a>(column: &'a Shared<Row>, range: &Range<usize>) -> &'a mut [f32] {
    column.rows(range.clone()).as_flattened_mut()
}

/// The velocities or travels of one side of a batch.
#[derive(Clone, Copy)]
pub(super) struct Motion<L> {
    pub linear: Vector<L>,
    pub angular: L,
}

impl<P: Pack> Motion<P> {
    #[inline(always)]
    fn gather(column: &Shared<Row>, batches: &[impl Batch], side: usize) -> Self {
        let first = column.gather::<P::Lanes>(&batches[0].sides().rows[side]);
        let last = if P::BATCHES == 2 { column.gather(&batches[1].sides().rows[side]) } else { first };
        let linear = Vector::new(P::join(first[0], last[0]), P::join(first[1], last[1]));
        Self { linear, angular: P::join(first[2], last[2]) }
    }

    #[inline(always)]
    fn scatter(self, column: &Shared<Row>, batches: &[impl Batch], side: usize) {
        let (Vector { x, y }, spin, zero) = (self.linear, self.angular, P::zero().part(0));
        column.scatter(&batches[0].sides().rows[side], [x.part(0), y.part(0), spin.part(0), zero]);
        if P::BATCHES == 2 {
            column.scatter(&batches[1].sides().rows[side], [x.part(1), y.part(1), spin.part(1), zero]);
        }
    }
}

/// The bodies on a batch's two sides: their rows, inverse masses and inverse inertias.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Sides {
    pub rows: [Offsets; 2],
    mass: [Wide; 2],
    inertia: [Wide; 2],
}

/// Eight contacts or joints that share no body.
pub(super) trait Batch {
    fn sides(&self) -> &Sides;
}

/// The inverse masses and the inverse inertias of both sides.
#[inline(always)]
pub(super) fn responses<P: Pack>(batches: &[impl Batch]) -> ([P; 2], [P; 2]) {
    let (mass, inertia) =
        (Vector::read(batches, |batch| &batch.sides().mass), Vector::read(batches, |batch| &batch.sides().inertia));
    ([mass.x, mass.y], [inertia.x, inertia.y])
}

#[inline(always)]
fn as_row(velocity: &Velocity) -> Row {
    [velocity.linear.x, velocity.linear.y, velocity.angular, 0.0]
}

/// A row within these limits, with 1 in its last place if it had to be brought within them.
#[inline(always)]
fn capped(row: Row, linear: f32, angular: f32) -> Row {
    let [x, y, turn, _] = row;
    if x * x + y * y <= linear * linear && turn.abs() <= angular {
        return [x, y, turn, 0.0];
    }
    brought_within(row, linear, angular)
}

#[cold]
fn brought_within([x, y, turn, _]: Row, linear: f32, angular: f32) -> Row {
    let shortened = if (x + y).is_finite() { Vec2::new(x, y).capped(linear) } else { Vec2::ZERO };
    [shortened.x, shortened.y, if turn.is_nan() { 0.0 } else { clamp(turn, -angular, angular) }, 1.0]
}

impl Job<'_> {
    #[inline(always)]
    fn capped(&self, row: Row, seconds: f32) -> Row {
        capped(row, seconds * self.constants.params.max_speed, seconds * self.constants.params.settings.max_spin)
    }

    #[inline(always)]
    pub fn load_bodies<L: Lanes>(&self, members: &[u32], range: Range<usize>) {
        let (columns, h, gravity) = (self.columns, self.constants.h, self.constants.params.gravity);
        for (local, &body) in range.clone().zip(&members[range]) {
            // An island's bodies can be in any rows.
            if let Some(&later) = members.get(local + AHEAD) {
                L::prefetch(columns.response.as_ptr().wrapping_add(later as usize));
                L::prefetch(columns.load.as_ptr().wrapping_add(later as usize));
                L::prefetch(columns.velocity.address(later));
                L::prefetch(columns.travel.address(later));
            }
            let Response { inverse_mass: mass, inverse_inertia: inertia, linear_damping, angular_damping } =
                columns.response[body as usize];
            let response = [mass, inertia, linear_damping, angular_damping];
            let Load { force, torque, gravity_scale } = columns.load[body as usize];
            let [x, y, spin, _] = self.capped(as_row(columns.velocity.read(body as usize)), 1.0);
            let turns = inertia > 0.0 || mass == 0.0;
            let gain = (gravity * gravity_scale + force * mass) * h;
            let [gain_x, gain_y, gain_spin, _] = self.capped([gain.x, gain.y, h * inertia * torque, 0.0], 1.0);
            let decay = if linear_damping + angular_damping == 0.0 {
                [1.0; 4]
            } else {
                [linear_damping, linear_damping, angular_damping, 0.0].map(|rate| 1.0 / (1.0 + h * rate))
            };
            let velocity = [x, y, if turns { spin } else { 0.0 }, 0.0];
            self.rows.start(local, velocity, [gain_x, gain_y, gain_spin, 0.0], decay, response);
        }
    }

    #[inline(always)]
    pub fn store_bodies(&self, members: &[u32], range: Range<usize>) {
        for (local, &body) in range.clone().zip(&members[range]) {
            let body = body as usize;
            let [x, y, spin, too_fast] = self.capped(*self.rows.velocity.read(local), 1.0);
            let was_too_fast = self.capped(as_row(self.columns.velocity.read(body)), 1.0)[3];
            // With a little room, so that rounding does not cut the travel of a body at the cap.
            let [dx, dy, turn, _] = self.capped(*self.rows.travel.read(local), 1.001 * self.constants.params.dt);
            *self.columns.travel.row(body) =
                Travel { linear: Vec2::new(dx, dy), angular: turn, capped: too_fast + was_too_fast > 0.0 };
            // Other groups are reading the velocities of kinematic bodies, which do not change.
            if self.columns.flags[body].contains(BodyFlags::DYNAMIC) {
                *self.columns.velocity.row(body) = Velocity { linear: Vec2::new(x, y), angular: spin };
            }
        }
    }

    /// The row that one side of a constraint works on. A side that does not yield must not share one with another
    /// batch, so it gets the batch's `still` row, or a copy of its own if it moves.
    #[inline(always)]
    pub fn row_of(&self, body: u32, firm: bool, still: u32) -> u32 {
        match (firm, body) {
            (false, _) => self.columns.plan.local[body as usize],
            (true, NONE) => still,
            (true, _) => self.copy_of(body),
        }
    }

    #[inline(never)]
    fn copy_of(&self, body: u32) -> u32 {
        let (copy, [x, y, spin, _]) =
            (self.next_copy.fetch_add(1, Relaxed), self.capped(as_row(self.columns.velocity.read(body as usize)), 1.0));
        self.rows.start(copy as usize, [x, y, spin, 0.0], [0.0; 4], [1.0; 4], [0.0; 4]);
        copy
    }
}

/// Zero where a number has overflowed, so that one bad step is not carried into the next.
#[inline(always)]
pub(super) fn finite<L: Lanes>(value: L) -> L {
    value & value.abs().lt(L::splat(1e35))
}
