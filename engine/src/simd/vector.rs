//! 2D vectors with one vector in each lane.

use std::ops::{Add, Mul, Neg, Sub};

use super::arithmetic::Arithmetic;
use super::lanes::{Lanes, Pack, Wide};

/// A 2D vector in each lane. A unit vector also serves as a rotation, with `x` its cosine and `y` its sine.
#[derive(Clone, Copy)]
pub(crate) struct Vector<L> {
    pub x: L,
    pub y: L,
}

impl<L: Arithmetic> Vector<L> {
    #[inline(always)]
    pub fn new(x: L, y: L) -> Self {
        Self { x, y }
    }

    #[inline(always)]
    pub fn zero() -> Self {
        Self::new(L::zero(), L::zero())
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> L {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> L {
        self.x * other.y - self.y * other.x
    }

    /// This vector rotated a quarter turn counterclockwise.
    #[inline(always)]
    pub fn perp(self) -> Self {
        Self::new(-self.y, self.x)
    }

    #[inline(always)]
    pub fn length(self) -> L {
        self.dot(self).sqrt()
    }

    /// `v` rotated by this rotation.
    #[inline(always)]
    pub fn apply(self, v: Self) -> Self {
        Self::new(self.x * v.x - self.y * v.y, self.y * v.x + self.x * v.y)
    }

    /// `v` rotated by the inverse of this rotation.
    #[inline(always)]
    pub fn apply_inverse(self, v: Self) -> Self {
        Self::new(self.dot(v), self.cross(v))
    }

    #[inline(always)]
    pub fn select(mask: L, yes: Self, no: Self) -> Self {
        Self::new(mask.select(yes.x, no.x), mask.select(yes.y, no.y))
    }
}

impl<L: Lanes> Vector<L> {
    #[inline(always)]
    pub fn load(from: &[Wide; 2]) -> Self {
        Self::new(from[0].get(), from[1].get())
    }

    #[inline(always)]
    pub fn wide(self) -> [Wide; 2] {
        [self.x.wide(), self.y.wide()]
    }
}

impl<P: Pack> Vector<P> {
    #[inline(always)]
    pub fn read<T>(batches: &[T], field: impl Fn(&T) -> &[Wide; 2]) -> Self {
        Self::new(P::read(batches, |batch| &field(batch)[0]), P::read(batches, |batch| &field(batch)[1]))
    }

    #[inline(always)]
    pub fn write<T>(self, batches: &mut [T], field: impl Fn(&mut T) -> &mut [Wide; 2]) {
        self.x.write(batches, |batch| &mut field(batch)[0]);
        self.y.write(batches, |batch| &mut field(batch)[1]);
    }
}

impl<L: Arithmetic> Add for Vector<L> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl<L: Arithmetic> Sub for Vector<L> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl<L: Arithmetic> Mul<L> for Vector<L> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, scale: L) -> Self {
        Self::new(self.x * scale, self.y * scale)
    }
}

impl<L: Arithmetic> Neg for Vector<L> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}
