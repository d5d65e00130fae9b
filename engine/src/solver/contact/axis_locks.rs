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

use crate::simd::{Arithmetic, Pack, Vector};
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

/// Solves the locks of the first pack's bodies.
#[inline(always)]
pub(crate) fn solve<P: Pack, C>(batches: &mut BoundBatches<C>) {
    let (FreeAxes([free_a, free_b]), [a, b]) = (FreeAxes::<P>::new(batches.damping_factors()), batches.velocities());
    batches.set_velocities([
        Spatial { linear: masked(a.linear, free_a), ..a },
        Spatial { linear: masked(b.linear, free_b), ..b },
    ]);
}

/// Masks of the axes along which the bodies on side A and on side B of a batch can move.
#[derive(Clone, Copy)]
pub(super) struct FreeAxes<P>([Vector<P>; 2]);

/// The change in two bodies' relative linear velocity that a unit impulse along a normal n or its tangent t gives.
pub(super) struct LinearResponse<P> {
    /// The sums of m n . P n and of m t . P t.
    pub normal: P,
    pub tangent: P,
    /// The sum of m t . P n.
    pub coupling: P,
    /// A mask of the lanes that have a lock. The others must not use these sums, whose rounding would change their bits.
    pub has_lock: P,
}

impl<P: Arithmetic> FreeAxes<P> {
    #[inline(always)]
    pub fn new([a, b]: [Spatial<P>; 2]) -> Self {
        let zero = P::zero();
        Self([
            Vector::new(a.linear.x.gt(zero), a.linear.y.gt(zero)),
            Vector::new(b.linear.x.gt(zero), b.linear.y.gt(zero)),
        ])
    }

    #[inline(always)]
    pub fn response(self, [mass_a, mass_b]: [P; 2], n: Vector<P>) -> LinearResponse<P> {
        let Self([a, b]) = self;
        let (x, y) = ((mass_a & a.x) + (mass_b & b.x), (mass_a & a.y) + (mass_b & b.y));
        LinearResponse {
            normal: x * n.x * n.x + y * n.y * n.y,
            tangent: x * n.y * n.y + y * n.x * n.x,
            coupling: (x - y) * n.x * n.y,
            has_lock: mass_a.gt(P::zero()).and_not(a.x & a.y) | mass_b.gt(P::zero()).and_not(b.x & b.y),
        }
    }
}

#[inline(always)]
fn masked<P: Arithmetic>(vector: Vector<P>, masks: Vector<P>) -> Vector<P> {
    Vector::new(vector.x & masks.x, vector.y & masks.y)
}
