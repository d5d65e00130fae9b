//! Solver bodies, which are a group's own copies of its bodies, and the loops that integrate them.

use std::ops::Range;

use bytemuck::{Pod, Zeroable, cast_slice_mut};

use super::spatial::SpatialRow;
use crate::islands::Group;
use crate::parallel::Team;
use crate::simd::{Float4, Lanes, WIDTH};

/// The fewest bodies that are worth a task.
pub(super) const BODY_GRAIN: usize = 256;

/// Which rows of a group's solver bodies are used for what.
///
/// Colouring keeps only dynamic bodies apart, yet a batch writes the velocities of both its sides. So no row of a body
/// of infinite mass is shared between batches. The rows come in this order:
///
/// 1. The group's members.
/// 2. A copy of a moving kinematic body for each constraint on such a body.
/// 3. A *dummy* for each contact batch, which stands for all fixed bodies and fills the spare lanes.
/// 4. A dummy for each joint batch.
#[derive(Clone, Copy)]
pub(crate) struct BodyLayout {
    pub members: usize,
    /// The members and the kinematic copies. This is also the row of the first contact batch's dummy.
    pub moving: usize,
    pub first_joint_dummy: usize,
    pub len: usize,
}

impl BodyLayout {
    pub fn of(group: &Group) -> Self {
        let members = group.members.len();
        let moving = members + group.contacts.kinematic_sides + group.joints.kinematic_sides;
        let first_joint_dummy = moving + group.contacts.count();
        Self { members, moving, first_joint_dummy, len: first_joint_dummy + group.joints.count() }
    }
}

/// A body's inverse mass and inverse inertia, and how many constraints it has.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ResponseRow {
    inverse_mass: f32,
    inverse_inertia: f32,
    /// How many contacts and joints the body has.
    pub constraint_count: f32,
    pub joint_count: f32,
}

impl ResponseRow {
    const INFINITE_MASS: Self = Self::new(0.0, 0.0);

    #[inline(always)]
    pub const fn new(inverse_mass: f32, inverse_inertia: f32) -> Self {
        Self { inverse_mass, inverse_inertia, constraint_count: 0.0, joint_count: 0.0 }
    }
}

/// One solver body at the start of a step. See [`SolverBodies`] for the fields.
pub(crate) struct SolverBody {
    pub velocity: SpatialRow,
    pub velocity_increment: SpatialRow,
    pub damping_factor: SpatialRow,
    pub response: ResponseRow,
}

impl SolverBody {
    /// A body of infinite mass that stays at rest.
    pub const DUMMY: Self = Self {
        velocity: SpatialRow::ZERO,
        velocity_increment: SpatialRow::ZERO,
        damping_factor: SpatialRow::ZERO,
        response: ResponseRow::INFINITE_MASS,
    };

    /// A body of infinite mass that keeps its velocity.
    #[inline(always)]
    pub fn kinematic(velocity: SpatialRow) -> Self {
        Self { velocity, damping_factor: SpatialRow::ONES, ..Self::DUMMY }
    }
}

/// The columns of some solver bodies, all of one length.
pub(crate) struct SolverBodies<'a> {
    pub velocity: &'a mut [SpatialRow],
    /// The velocity before the constraints acted in this substep. From [`save_warm_start`] until the next
    /// [`integrate_velocities`], it is instead the change that the constraints made.
    pub unconstrained: &'a mut [SpatialRow],
    /// How far the body has moved in this step.
    pub travel: &'a mut [SpatialRow],
    /// What gravity and forces add to the velocity in a substep.
    pub velocity_increment: &'a mut [SpatialRow],
    /// What damping multiplies the velocity by in a substep.
    pub damping_factor: &'a mut [SpatialRow],
    pub response: &'a mut [ResponseRow],
}

impl<'a> SolverBodies<'a> {
    pub const COLUMNS: usize = 6;

    /// Cuts `memory` into columns of `len` rows.
    pub fn new(memory: &'a mut [Float4], len: usize) -> Self {
        let mut columns = memory.chunks_exact_mut(len.max(1));
        let mut next = || columns.next().unwrap_or_default();
        Self {
            velocity: cast_slice_mut(next()),
            unconstrained: cast_slice_mut(next()),
            travel: cast_slice_mut(next()),
            velocity_increment: cast_slice_mut(next()),
            damping_factor: cast_slice_mut(next()),
            response: cast_slice_mut(next()),
        }
    }

    /// A parallel loop over the first `count` rows. Each task gets a range, and the bodies in that range.
    #[inline(always)]
    pub fn for_ranges(&mut self, team: Team, count: usize, work: impl Fn(Range<usize>, SolverBodies) + Sync) {
        let columns = (
            &mut *self.velocity,
            &mut *self.unconstrained,
            &mut *self.travel,
            &mut *self.velocity_increment,
            &mut *self.damping_factor,
            &mut *self.response,
        );
        team.ranges_mut(0..count, BODY_GRAIN, columns, |rows, columns| {
            let (velocity, unconstrained, travel, velocity_increment, damping_factor, response) = columns;
            work(rows, SolverBodies { velocity, unconstrained, travel, velocity_increment, damping_factor, response });
        });
    }

    #[inline(always)]
    pub fn set(&mut self, row: usize, body: SolverBody) {
        self.velocity[row] = body.velocity;
        self.unconstrained[row] = body.velocity;
        self.travel[row] = SpatialRow::ZERO;
        self.velocity_increment[row] = body.velocity_increment;
        self.damping_factor[row] = body.damping_factor;
        self.response[row] = body.response;
    }

    /// [`Self::set`] for eight rows. Each field is given as the four numbers of its row.
    #[inline(always)]
    pub fn set_batch<L: Lanes>(
        &mut self,
        first: usize,
        velocity: [L; 4],
        velocity_increment: [L; 4],
        damping_factor: [L; 4],
        response: [L; 4],
    ) {
        let rows = || first..first + WIDTH;
        cast_slice_mut(&mut self.velocity[rows()]).copy_from_slice(&L::to_rows(velocity));
        cast_slice_mut(&mut self.unconstrained[rows()]).copy_from_slice(&L::to_rows(velocity));
        self.travel[rows()].fill(SpatialRow::ZERO);
        cast_slice_mut(&mut self.velocity_increment[rows()]).copy_from_slice(&L::to_rows(velocity_increment));
        cast_slice_mut(&mut self.damping_factor[rows()]).copy_from_slice(&L::to_rows(damping_factor));
        cast_slice_mut(&mut self.response[rows()]).copy_from_slice(&L::to_rows(response));
    }

    /// Adds implicit damping to a body's spin, so that it responds to impulses as if it had at least this inertia.
    #[inline(always)]
    pub fn damp_spin(&mut self, row: usize, inertia: f32) {
        let ratio = inertia * self.response[row].inverse_inertia;
        if ratio > 1.0 {
            self.response[row].inverse_inertia /= ratio;
            self.velocity_increment[row].angular /= ratio;
            self.damping_factor[row].angular /= ratio;
        }
    }
}

/// A column as plain numbers. The loops below treat every component alike, and vectorise best in this form.
#[inline(always)]
fn components(column: &mut [SpatialRow]) -> &mut [f32] {
    cast_slice_mut::<_, Float4>(column).as_flattened_mut()
}

/// Saves the change that the constraints made to the velocities in the last substep. It runs before the bounces, which
/// must not become part of the warm start.
#[inline(always)]
pub(super) fn save_warm_start(bodies: SolverBodies) {
    for (unconstrained, velocity) in components(bodies.unconstrained).iter_mut().zip(components(bodies.velocity)) {
        *unconstrained = *velocity - *unconstrained;
    }
}

/// Applies damping, gravity and forces, and warm starts the bodies.
///
/// Within a step the constraints' directions are taken as fixed. Applying their impulses again is then the same as
/// repeating the change in velocity that they made in the last substep, which needs no sweep over the constraints.
/// `SAVED` says whether [`save_warm_start`] has already worked out that change.
#[inline(always)]
pub(super) fn integrate_velocities<const SAVED: bool>(bodies: SolverBodies) {
    let written = components(bodies.velocity).iter_mut().zip(components(bodies.unconstrained));
    let read = components(bodies.velocity_increment).iter().zip(components(bodies.damping_factor));
    for ((velocity, unconstrained), (increment, damping)) in written.zip(read) {
        let warm_start = if SAVED { *unconstrained } else { *velocity - *unconstrained };
        *unconstrained = *velocity * *damping + increment;
        *velocity = *unconstrained + warm_start;
    }
}

/// Moves the bodies for a substep of `h` seconds.
#[inline(always)]
pub(super) fn integrate_positions(bodies: SolverBodies, h: f32) {
    for (travel, velocity) in components(bodies.travel).iter_mut().zip(components(bodies.velocity)) {
        *travel += h * *velocity;
    }
}
