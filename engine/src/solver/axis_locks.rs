//! Bodies that are locked along the world's x or y, in the sweep.
//!
//! A lock is a rigid row on one component of a velocity, and solving it sets that component to zero. It is solved after
//! each sweep of the joints or of the contacts. It needs no impulse of its own: the warm start repeats a substep's whole
//! change in velocity, of which the lock has left nothing along its axis.
//!
//! A locked axis is marked by a damping factor of zero, which no rate of damping gives.

use super::bodies::{BODY_GRAIN, SolverBodies};
use crate::parallel::Team;
use crate::storage::BodyFlags;

/// Locks the axes of the members that have these rows in the world. Returns whether any has a lock.
pub(super) fn mark(bodies: &mut SolverBodies, rows: &[u32], flags: &[BodyFlags]) -> bool {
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

/// Solves the locks of the first `count` bodies.
pub(super) fn solve(team: Team, bodies: &mut SolverBodies, count: usize) {
    let columns = (&mut *bodies.velocity, &mut *bodies.damping_factor);
    team.ranges_mut(0..count, BODY_GRAIN, columns, |_, (velocities, factors)| {
        for (velocity, factor) in velocities.iter_mut().zip(factors) {
            if factor.linear.x == 0.0 {
                velocity.linear.x = 0.0;
            }
            if factor.linear.y == 0.0 {
                velocity.linear.y = 0.0;
            }
        }
    });
}
