//! An anchor on a turning body moves on an arc, and a substep moves its body along a straight line.
//!
//! Over a substep of length h, a coordinate C changes by h J v + h^2 C'' / 2, where C'' is its second derivative if the
//! bodies keep their velocities. So the biased pass takes its velocity to be J v + h C'' / 2. The move then lands on the
//! constraint, and with the relaxing pass this is the RATTLE integrator (Andersen, 1983), which keeps energy. Without
//! the term, a turning joint is always open, and closing it brakes the bodies.
//!
//! With r a body's arm, w its spin, d the offset from anchor A to anchor B and d' its rate:
//!
//! ```text
//! offset               d'' = wA^2 rA - wB^2 rB
//! along n, fixed in A  C'' = n . d'' + 2 wA n x d' - wA^2 n . d
//! length of d          C'' = u . d'' + (u x d')^2 / |d|              u = d / |d|
//! ```
//!
//! The velocities are those that the last relaxing pass left. A warm start can spin a small body far off its true spin.

use super::anchors::Anchors;
use crate::simd::{Arithmetic, Pack, Vector};
use crate::solver::spatial::Spatial;

/// The series holds only for small turns, so a faster spin counts as this many radians a substep.
const MAX_TURN: f32 = 0.5;

/// The motion of a vector between anchors, in a substep of length h.
#[derive(Clone, Copy)]
pub(super) struct Arc<P> {
    /// d'.
    pub velocity: Vector<P>,
    /// h d'' / 2.
    pub bend: Vector<P>,
}

/// h w / 2, for a spin w.
#[inline(always)]
fn half_turn<P: Arithmetic>(spin: P, h: f32) -> P {
    (spin * P::splat(0.5 * h)).clamp(P::splat(-0.5 * MAX_TURN), P::splat(0.5 * MAX_TURN))
}

impl<P: Pack> Arc<P> {
    /// The motion of one anchor.
    #[inline(always)]
    pub fn of_anchor(arm: Vector<P>, body: Spatial<P>, h: f32) -> Self {
        let swing = arm * body.angular;
        Self { velocity: body.linear + swing.perp(), bend: swing * -half_turn(body.angular, h) }
    }

    /// The motion of anchor B relative to anchor A.
    #[inline(always)]
    pub fn between(arms: [Vector<P>; 2], [a, b]: [Spatial<P>; 2], h: f32) -> Self {
        let (a, b) = (Self::of_anchor(arms[0], a, h), Self::of_anchor(arms[1], b, h));
        Self { velocity: b.velocity - a.velocity, bend: b.bend - a.bend }
    }

    /// h C'' / 2 for the part of the anchors' offset along a unit vector that turns at `spin`.
    #[inline(always)]
    pub fn along(self, anchors: &Anchors<P>, direction: Vector<P>, spin: P, h: f32) -> P {
        let swing = P::splat(2.0) * direction.cross(self.velocity) - spin * direction.dot(anchors.offset);
        direction.dot(self.bend) + half_turn(spin, h) * swing
    }

    /// h C'' / 2 for the length of the vector, which is now `vector`.
    #[inline(always)]
    pub fn of_length(self, vector: Vector<P>, h: f32) -> P {
        let inverse_length = vector.length().inverse();
        let passing = vector.cross(self.velocity) * inverse_length;
        vector.dot(self.bend) * inverse_length + passing * half_turn(passing * inverse_length, h)
    }
}
