//! The lane-wise operations, each of which gives the same bits on every back end.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Sub};

/// The largest value whose [`Arithmetic::inverse`] is zero. The inverse of anything larger is far from overflowing.
const INVERSE_CUTOFF: f32 = 1e-30;

/// A SIMD value of `f32` lanes. A comparison gives a *mask* of the same type, with all bits of a lane set or all clear.
pub(crate) trait Arithmetic:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
{
    fn splat(value: f32) -> Self;
    fn sqrt(self) -> Self;
    fn abs(self) -> Self;
    /// `self` where it is greater than `other`, else `other`, also if either is NaN.
    fn max(self, other: Self) -> Self;
    /// `self` where it is less than `other`, else `other`, also if either is NaN.
    fn min(self, other: Self) -> Self;
    fn gt(self, other: Self) -> Self;
    fn ge(self, other: Self) -> Self;
    /// `yes` where this mask is set, else `no`.
    fn select(self, yes: Self, no: Self) -> Self;
    /// `self` where `mask` is clear, else zero.
    fn and_not(self, mask: Self) -> Self;
    /// One bit for each lane of this mask, with lane 0 in the lowest bit.
    fn bits(self) -> u32;

    /// Whether any lane of this mask is set.
    #[inline(always)]
    fn any(self) -> bool {
        self.bits() != 0
    }

    #[inline(always)]
    fn zero() -> Self {
        Self::splat(0.0)
    }

    #[inline(always)]
    fn lt(self, other: Self) -> Self {
        other.gt(self)
    }

    #[inline(always)]
    fn le(self, other: Self) -> Self {
        other.ge(self)
    }

    #[inline(always)]
    fn clamp(self, low: Self, high: Self) -> Self {
        self.min(high).max(low)
    }

    /// The reciprocal of each lane, or zero where the lane is negative, zero or tiny.
    #[inline(always)]
    fn inverse(self) -> Self {
        (Self::splat(1.0) / self) & self.gt(Self::splat(INVERSE_CUTOFF))
    }

    /// 1 where the lane is not negative, else -1.
    #[inline(always)]
    fn sign(self) -> Self {
        self.ge(Self::zero()).select(Self::splat(1.0), Self::splat(-1.0))
    }
}
