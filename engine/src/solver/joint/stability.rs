//! How stiff and how damped a joint may be, given the other constraints on its bodies.
//!
//! Write a joint's spring in units of a substep h, with w its angular frequency and z its damping ratio:
//!
//! ```text
//! stiffness   k = (w h)^2
//! resistance  r = k + 2 z w h           mass_scale = r / (1 + r)      bias_rate = k / (h (1 + r))
//! ```
//!
//! A joint by itself is solved exactly, and is stable at any k and r. Joints that share a body are not. Scale the
//! matrix J M^-1 J' to I + L + L', with L the coupling of each row to those solved before it. The biased pass then
//! changes the impulses p, given the velocities u and the errors C, by
//!
//! ```text
//! ((1 + 1/r) I + L) dp = -(u + (p + k C / h) / r)
//! ```
//!
//! The warm start carries p on, and u sums p, so p is an oscillator with the left side for its mass and 1/r for its
//! damping. Two things can drive it:
//!
//! - *Order.* The skew part of that mass, (L - L') / 2, feeds a mode that passes the load round a body from joint to
//!   joint. For n equal rows on one body it is cot(pi / n) / 2 in that mode, which is 0 for a chain and at most
//!   (n - 2) / 3. The damping must outweigh it, so **r <= 3 / (n - 2)**. A lower frequency does not help by itself.
//! - *Overshoot.* At a small r the n rows are explicit springs side by side, which need n k < 4. With the bound on r
//!   that holds for k <= r. At a greater r each row takes over from those before it, which allows **k <= r + r^2 / 4**.
//!
//! A chain has neither, and needs only the k < 4 of an explicit spring, which the cap on `joint_hertz` gives. The 3
//! and the 4 are rounded down from where an eigenvalue of a whole substep leaves the unit circle, for stars of joints.
//! Lowering r leaves a joint's sag as it was, so only the second bound softens it: by default, from n = 3.4 on.
//!
//! Rows are coupled only as far as the body that they share is the one that moves. So n - 1, here called the joint's
//! *crowding*, is the number of other constraints on a body times that body's share of the joint's inverse mass. Its
//! contacts, which come and go and have a bound of their own, count as one.

use super::anchors::Anchors;
use super::batch::{JointBatch, flags_of};
use crate::simd::{Pack, PerLane, Vector};
use crate::solver::access::{ConstraintCounts, ResponseLanes};
use crate::solver::softness::Softness;
use crate::storage::{JointFlags, JointHeader, JointKernel};

/// The bound on r (n - 2).
const MAX_SKEW_RESISTANCE: f32 = 3.0;

/// See the module's comment.
#[derive(Clone, Copy)]
pub(super) struct Crowding<P> {
    /// n - 1, for the more crowded of the two bodies.
    pub others: P,
    /// A mask of the joints that share a dynamic body with another joint.
    pub shares_a_body: P,
}

impl<P: Pack> Crowding<P> {
    /// The batches' anchors and flags must be filled in.
    #[inline(always)]
    pub fn of(batches: &[JointBatch], counts: ConstraintCounts<P>, headers: &PerLane<&JointHeader>) -> Self {
        let (zero, one) = (P::zero(), P::splat(1.0));
        let ConstraintCounts { all: [all_a, all_b], joints: [joints_a, joints_b] } = counts;
        let on_a = (joints_a - one).max(zero) + (one & all_a.gt(joints_a));
        let on_b = (joints_b - one).max(zero) + (one & all_b.gt(joints_b));
        let on_angle = JointFlags::USES_MAIN_COORDINATE.difference(JointFlags::BREAKS);
        let has_angle = match batches[0].kernel() {
            JointKernel::Point if flags_of(batches).intersects(on_angle) => {
                P::from_lanes(|lane| f32::from(headers[lane].flags.intersection(on_angle).bits()))
            }
            JointKernel::Point | JointKernel::Distance => zero,
            JointKernel::Motor | JointKernel::Slider | JointKernel::Gear | JointKernel::Pulley | JointKernel::Rack => {
                one
            }
        };
        let has_angle = has_angle.gt(zero);
        let others = match batches[0].kernel() {
            JointKernel::Gear | JointKernel::Pulley | JointKernel::Rack => on_a.max(on_b),
            JointKernel::Point | JointKernel::Motor | JointKernel::Slider | JointKernel::Distance => {
                (on_a * largest_share(batches, 0, has_angle)).max(on_b * largest_share(batches, 1, has_angle))
            }
        };
        Self { others, shares_a_body: joints_a.max(joints_b).gt(one) }
    }
}

/// A bound on one body's share of a joint's inverse mass, in any direction.
///
/// With m and i the inverse masses and inertias, the odds of this body against the other are at most
/// `(m + i r^2) / m_other` for a force at its arm r. With a torque as well they are at most
/// `(m + i d^2) / m_other + i / i_other`, where d is the distance between the centres.
#[inline(always)]
fn largest_share<P: Pack>(batches: &[JointBatch], side: usize, has_angle: P) -> P {
    let ResponseLanes { inverse_mass, inverse_inertia } = ResponseLanes::<P>::of(batches);
    let arm = Anchors::<P>::of(batches).arms[side];
    let lever = Vector::select(has_angle, Vector::read(batches, |batch| &batch.initial_center_offset), arm);
    let one = P::splat(1.0);
    let linear_odds = (inverse_mass[side] + inverse_inertia[side] * lever.dot(lever)) / inverse_mass[1 - side];
    let angular_odds =
        (inverse_inertia[side] / inverse_inertia[1 - side]) & has_angle & inverse_inertia[side].gt(P::zero());
    // The odds against a body that cannot move are infinite, and those of a spare lane are NaN. Both give 1.
    one - (one + linear_odds + angular_odds).inverse()
}

impl<P: Pack> Crowding<P> {
    /// The inverse of the greatest resistance r. It is zero where there is no bound.
    #[inline(always)]
    pub fn least_inverse_resistance(self) -> P {
        (self.others - P::splat(1.0)).max(P::zero()) * P::splat(1.0 / MAX_SKEW_RESISTANCE)
    }

    /// The greatest mass scale. A motor, which has no softness of its own, takes this while relaxing. The biased pass
    /// leaves it rigid, so that a brake does not creep.
    #[inline(always)]
    pub fn greatest_mass_scale(self) -> P {
        P::splat(1.0) / (P::splat(1.0) + self.least_inverse_resistance())
    }

    /// The softness of a joint's rigid constraints: that of the settings, brought within both bounds.
    #[inline(always)]
    pub fn stable_softness(self, wanted: Softness, inverse_h: f32) -> Softness<P> {
        let one = P::splat(1.0);
        let mass_scale = self.greatest_mass_scale();
        let same_stiffness = P::splat(wanted.bias_rate / (1.0 - wanted.mass_scale)) * (one - mass_scale);
        let greatest = mass_scale * (one + P::splat(0.25) / self.least_inverse_resistance()) * P::splat(inverse_h);
        let is_bounded = mass_scale.lt(P::splat(wanted.mass_scale));
        let bias_rate = is_bounded.select(same_stiffness.min(greatest), P::splat(wanted.bias_rate));
        Softness { mass_scale: mass_scale.min(P::splat(wanted.mass_scale)), bias_rate }
    }
}
