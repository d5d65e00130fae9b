//! One row of a Jacobian, for some joints. M is the mass matrix of a joint's two bodies.

use super::batch::JointBatch;
use crate::simd::{Pack, Vector};
use crate::solver::access::ResponseLanes;
use crate::solver::spatial::Spatial;

/// A row J, and the value of the coordinate whose velocity is J v.
#[derive(Clone, Copy)]
pub(super) struct Jacobian<P> {
    /// The entries for body A and for body B.
    pub sides: [Spatial<P>; 2],
    pub position: P,
    /// What the biased pass adds to J v. See `curvature.rs`.
    pub curvature: P,
}

impl<P: Pack> Jacobian<P> {
    /// J = [dA, rA x dA, dB, rB x dB]: a push on each body along its direction d, at the end of its arm r.
    #[inline(always)]
    pub fn linear(directions: [Vector<P>; 2], arms: [Vector<P>; 2], position: P) -> Self {
        let a = Spatial { linear: directions[0], angular: arms[0].cross(directions[0]) };
        let b = Spatial { linear: directions[1], angular: arms[1].cross(directions[1]) };
        Self { sides: [a, b], position, curvature: P::zero() }
    }

    /// J = [0, ratio, 0, 1].
    #[inline(always)]
    pub fn angular(ratio: P, position: P) -> Self {
        let linear = Vector::zero();
        Self {
            sides: [Spatial { linear, angular: ratio }, Spatial { linear, angular: P::splat(1.0) }],
            position,
            curvature: P::zero(),
        }
    }

    /// J v.
    #[inline(always)]
    pub fn velocity(&self, [a, b]: &[Spatial<P>; 2]) -> P {
        self.sides[0].dot(*a) + self.sides[1].dot(*b)
    }

    /// The rate at which a substep's move changes the coordinate.
    #[inline(always)]
    pub fn rate(&self, velocities: &[Spatial<P>; 2]) -> P {
        self.velocity(velocities) + self.curvature
    }

    /// M^-1 J': the velocities that a unit impulse gives the bodies.
    #[inline(always)]
    pub fn response(&self, batches: &[JointBatch]) -> [Spatial<P>; 2] {
        let ResponseLanes { inverse_mass, inverse_inertia } = ResponseLanes::<P>::of(batches);
        let [a, b] = self.sides;
        [
            Spatial { linear: a.linear * inverse_mass[0], angular: a.angular * inverse_inertia[0] },
            Spatial { linear: b.linear * inverse_mass[1], angular: b.angular * inverse_inertia[1] },
        ]
    }

    /// J M^-1 J': the velocity that a unit impulse gives the coordinate.
    #[inline(always)]
    pub fn inverse_mass(&self, batches: &[JointBatch]) -> P {
        self.velocity(&self.response(batches))
    }

    /// One step of Gaussian elimination, in the lanes of `mask`. It adds a multiple of `other` to this row, such that
    /// an impulse on either row leaves the other's velocity alone. Returns the new row and the multiple.
    #[inline(always)]
    pub fn eliminate(&self, other: &Self, batches: &[JointBatch], mask: P) -> (Self, P) {
        let response = other.response(batches);
        let multiple = (-self.velocity(&response) * other.velocity(&response).inverse()) & mask;
        let sides = add_scaled(self.sides, other.sides, multiple);
        let position = self.position + multiple * other.position;
        (Self { sides, position, curvature: self.curvature + multiple * other.curvature }, multiple)
    }
}

/// `base + term * scale`, for both bodies.
#[inline(always)]
pub(super) fn add_scaled<P: Pack>(base: [Spatial<P>; 2], term: [Spatial<P>; 2], scale: P) -> [Spatial<P>; 2] {
    [base[0] + term[0] * scale, base[1] + term[1] * scale]
}
