//! The kinematics of two anchors, one on each of two bodies.
//!
//! With r an arm, d the offset from anchor A to anchor B, n a direction that turns at the rate s, and w a body's spin,
//! the coordinate x = n . d has
//!
//! ```text
//! x'' = n . (wA^2 rA - wB^2 rB) + s (2 n x d' - s x)
//! ```
//!
//! while the bodies keep their velocities. That is its *curvature*.

use super::algebra::{Jacobian, Triple, Vector};
use super::body::Body;
use crate::math::clamp;

/// Curvature is worked out for at most this turn in a substep, in radians. It is the second term of a series, which
/// says nothing true of a larger turn.
const MAX_TURN: f64 = 0.5;

/// What a direction is fixed to.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Attachment {
    #[default]
    World,
    BodyA,
    BodyB,
    /// The line from anchor A to anchor B.
    Line,
}

/// A coordinate's value and Jacobian.
#[derive(Clone, Copy, Default)]
pub(super) struct Coordinate {
    pub position: f64,
    pub jacobian: Jacobian,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    /// From each body's centre of mass to its anchor.
    pub arms: [Vector; 2],
    /// From anchor A to anchor B.
    pub offset: Vector,
}

impl Span {
    /// Where the anchors are now, given their arms when the step began.
    #[inline(always)]
    pub fn new(initial_arms: [Vector; 2], [a, b]: [&Body; 2]) -> Self {
        let arms = [initial_arms[0].rotated(a.rotation), initial_arms[1].rotated(b.rotation)];
        Self { arms, offset: (b.center + arms[1]) - (a.center + arms[0]) }
    }

    /// Where a direction points now, given where it pointed when the step began.
    #[inline(always)]
    pub fn direction(&self, initial: Vector, attachment: Attachment, [a, b]: [&Body; 2]) -> Vector {
        match attachment {
            Attachment::World => initial,
            Attachment::BodyA => initial.rotated(a.rotation),
            Attachment::BodyB => initial.rotated(b.rotation),
            Attachment::Line => self.offset.direction_or(initial),
        }
    }

    /// The arms at which a force along a direction acts. A body that carries the direction is pushed at the other
    /// body's anchor.
    #[inline(always)]
    pub fn levers(&self, attachment: Attachment) -> [Vector; 2] {
        let [a, b] = self.arms;
        match attachment {
            Attachment::World | Attachment::Line => [a, b],
            Attachment::BodyA => [a + self.offset, b],
            Attachment::BodyB => [a, b - self.offset],
        }
    }

    #[inline(always)]
    pub fn along(&self, direction: Vector, attachment: Attachment) -> Coordinate {
        Coordinate {
            position: direction.dot(self.offset),
            jacobian: Jacobian::push(direction, self.levers(attachment)),
        }
    }

    #[inline(always)]
    pub fn curvature(&self, direction: Vector, attachment: Attachment, motion: &Motion) -> f64 {
        let [a, b] = motion.spins;
        let crossing_speed = || direction.cross(motion.linear + (self.arms[1] * b - self.arms[0] * a).perp());
        let position = direction.dot(self.offset);
        let rate = match attachment {
            Attachment::World => return direction.dot(motion.centripetal(self.arms)),
            Attachment::BodyA => a,
            Attachment::BodyB => b,
            Attachment::Line if position > 0.0 => clamp(crossing_speed() / position, -motion.max_spin, motion.max_spin),
            Attachment::Line => 0.0,
        };
        direction.dot(motion.centripetal(self.arms)) + rate * (2.0 * crossing_speed() - rate * position)
    }
}

/// How two bodies move.
pub(super) struct Motion {
    /// The velocity of B's centre of mass relative to A's.
    linear: Vector,
    spins: [f64; 2],
    max_spin: f64,
}

impl Motion {
    #[inline(always)]
    pub fn new([a, b]: [Triple; 2], inverse_h: f64) -> Self {
        let max_spin = MAX_TURN * inverse_h;
        let spins = [clamp(a.angular(), -max_spin, max_spin), clamp(b.angular(), -max_spin, max_spin)];
        Self { linear: b.linear() - a.linear(), spins, max_spin }
    }

    /// The acceleration of the end of B's arm relative to the end of A's, from spin alone.
    #[inline(always)]
    pub fn centripetal(&self, [a, b]: [Vector; 2]) -> Vector {
        a * (self.spins[0] * self.spins[0]) - b * (self.spins[1] * self.spins[1])
    }
}
