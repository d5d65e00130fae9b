//! Keeps the numbers that enter and leave the solver finite, and speeds within the world's caps.

use super::spatial::{Spatial, SpatialRow};
use crate::definition::StepParams;
use crate::math::{Vec2, clamp};
use crate::simd::{Lanes, WIDTH};

/// A force or an impulse of this size counts as having overflowed.
pub(super) const OVERFLOWED: f32 = 1e35;

/// The cap on a travel is this many times the distance at the speed cap, so that rounding does not shorten the travel
/// of a body that moves at just that speed.
const TRAVEL_ALLOWANCE: f32 = 1.001;

/// Limits on the length of a spatial vector's linear part, and on the size of its angular part.
#[derive(Clone, Copy)]
pub(crate) struct Caps {
    linear: f32,
    angular: f32,
}

/// What [`Caps::apply`] returns.
pub(crate) struct Capped {
    pub value: SpatialRow,
    /// Whether the value had to be changed.
    pub exceeded: bool,
}

impl Caps {
    #[inline(always)]
    pub fn of_velocity(params: &StepParams) -> Self {
        Self { linear: params.max_speed, angular: params.settings.max_spin }
    }

    /// The caps on the travel of a whole step.
    #[inline(always)]
    pub fn of_travel(params: &StepParams) -> Self {
        let seconds = TRAVEL_ALLOWANCE * params.dt;
        Self { linear: seconds * params.max_speed, angular: seconds * params.settings.max_spin }
    }

    #[inline(always)]
    pub fn apply(self, SpatialRow { linear, angular, .. }: SpatialRow) -> Capped {
        if linear.x * linear.x + linear.y * linear.y <= self.linear * self.linear && angular.abs() <= self.angular {
            return Capped { value: SpatialRow::new(linear, angular), exceeded: false };
        }
        let SpatialRow { linear, angular, .. } = self.shorten(linear, angular);
        Capped { value: SpatialRow::new(linear, angular), exceeded: true }
    }

    /// Whether [`Self::apply`] would leave every lane as it is.
    #[inline(always)]
    pub fn allow_all<L: Lanes>(self, Spatial { linear, angular }: Spatial<L>) -> bool {
        let allowed =
            linear.dot(linear).le(L::splat(self.linear * self.linear)) & angular.abs().le(L::splat(self.angular));
        allowed.bits() == (1 << WIDTH) - 1
    }

    /// A linear part that is not finite becomes zero, and so does an angular part that is NaN.
    #[cold]
    fn shorten(self, linear: Vec2, angular: f32) -> SpatialRow {
        let linear = if (linear.x + linear.y).is_finite() { linear.capped(self.linear) } else { Vec2::ZERO };
        let angular = if angular.is_nan() { 0.0 } else { clamp(angular, -self.angular, self.angular) };
        SpatialRow::new(linear, angular)
    }
}

/// Zeroes the lanes that have overflowed or are NaN, so that one bad step does not warm start the next.
#[inline(always)]
pub(super) fn finite_or_zero<L: Lanes>(value: L) -> L {
    value & value.abs().lt(L::splat(OVERFLOWED))
}
