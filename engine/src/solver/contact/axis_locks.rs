//! Bodies that are locked along the world's x or y, in the sweep.
//!
//! A lock is a rigid row on one component of a velocity, and solving it sets that component to zero. It is solved after
//! each batch that moves the body. It needs no impulse of its own: the warm start repeats a substep's whole change in
//! velocity, of which the lock has left nothing along its axis.
//!
//! An impulse p then changes the body's velocity by m P p, where m is its inverse mass and P keeps the free axes. A
//! contact allows for that in its effective masses. A joint does not, and so only converges more slowly.
//!
//! A locked axis is marked by a damping factor of zero, which no rate of damping gives.

use crate::simd::{Lanes, Vector};
use crate::solver::access::BoundBatches;
use crate::solver::bodies::SolverBodies;
use crate::solver::spatial::Spatial;
use crate::storage::BodyFlags;

/// Locks the axes of the members that have these rows in the world. Returns whether any has a lock.
pub(crate) fn mark(bodies: &mut SolverBodies, rows: &[u32], flags: &[BodyFlags]) -> bool {
    let mut any = false;
    for (member, flags) in rows.iter().map(|&row| flags[row as usize]).enumerate() {
        if flags.intersects(BodyFlags::LOCKS) {
            for column in [&mut *bodies.velocity_increment, &mut *bodies.damping_factor] {
                column[member].linear = flags.unlocked(column[member].linear);
            }
            any = true;
        }
    }
    any
}

/// Solves the locks of the first batch's bodies.
#[inline(always)]
pub(crate) fn solve<L: Lanes, C>(batches: &mut BoundBatches<C>) {
    let (FreeAxes([free_a, free_b]), [a, b]) = (FreeAxes::<L>::new(batches.damping_factors()), batches.velocities());
    batches.set_velocities([
        Spatial { linear: masked(a.linear, free_a), ..a },
        Spatial { linear: masked(b.linear, free_b), ..b },
    ]);
}

/// Masks of the axes along which the bodies on side A and on side B of a batch can move.
#[derive(Clone, Copy)]
pub(super) struct FreeAxes<L>([Vector<L>; 2]);

/// The change in two bodies' relative linear velocity that a unit impulse along a normal n or its tangent t gives.
pub(super) struct LinearResponse<L> {
    /// The sums of m n . P n and of m t . P t.
    pub normal: L,
    pub tangent: L,
    /// The sum of m t . P n.
    pub coupling: L,
    /// A mask of the lanes that have a lock. The others must not use these sums, whose rounding would change their bits.
    pub has_lock: L,
}

impl<L: Lanes> FreeAxes<L> {
    #[inline(always)]
    pub fn new([a, b]: [Spatial<L>; 2]) -> Self {
        let zero = L::zero();
        Self([
            Vector::new(a.linear.x.gt(zero), a.linear.y.gt(zero)),
            Vector::new(b.linear.x.gt(zero), b.linear.y.gt(zero)),
        ])
    }

    #[inline(always)]
    pub fn response(self, [mass_a, mass_b]: [L; 2], n: Vector<L>) -> LinearResponse<L> {
        let Self([a, b]) = self;
        let (x, y) = ((mass_a & a.x) + (mass_b & b.x), (mass_a & a.y) + (mass_b & b.y));
        LinearResponse {
            normal: x * n.x * n.x + y * n.y * n.y,
            tangent: x * n.y * n.y + y * n.x * n.x,
            coupling: (x - y) * n.x * n.y,
            has_lock: mass_a.gt(L::zero()).and_not(a.x & a.y) | mass_b.gt(L::zero()).and_not(b.x & b.y),
        }
    }
}

#[inline(always)]
fn masked<L: Lanes>(vector: Vector<L>, masks: Vector<L>) -> Vector<L> {
    Vector::new(vector.x & masks.x, vector.y & masks.y)
}
