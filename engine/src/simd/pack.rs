//! Lets one kernel solve either one batch or two interleaved batches.
//!
//! A kernel that is one long chain of dependent operations is bound by their latency. Two batches give the processor
//! two independent chains, which it overlaps.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Sub};

use super::arithmetic::Arithmetic;
use super::lanes::{Lanes, Wide};

/// The lanes of one batch, or those of two as a [`Twin`]. Methods take a slice that holds [`Pack::BATCHES`] batches.
pub(crate) trait Pack: Arithmetic {
    type Lanes: Lanes;
    const BATCHES: usize;

    /// Packs the lanes of the first batch and of the last. A pack of one batch ignores `last`.
    fn join(first: Self::Lanes, last: Self::Lanes) -> Self;
    /// The lanes of one batch.
    fn part(self, batch: usize) -> Self::Lanes;

    /// Loads one field of each batch.
    #[inline(always)]
    fn read<T>(batches: &[T], field: impl Fn(&T) -> &Wide) -> Self {
        Self::join(field(&batches[0]).get(), field(&batches[Self::BATCHES - 1]).get())
    }

    /// Stores into one field of each batch.
    #[inline(always)]
    fn write<T>(self, batches: &mut [T], field: impl Fn(&mut T) -> &mut Wide) {
        *field(&mut batches[0]) = self.part(0).wide();
        if Self::BATCHES == 2 {
            *field(&mut batches[1]) = self.part(1).wide();
        }
    }
}

impl<L: Lanes> Pack for L {
    type Lanes = L;
    const BATCHES: usize = 1;

    #[inline(always)]
    fn join(first: L, _: L) -> L {
        first
    }

    #[inline(always)]
    fn part(self, _: usize) -> L {
        self
    }
}

/// The lanes of two batches.
#[derive(Clone, Copy)]
pub(crate) struct Twin<L>(L, L);

impl<L: Lanes> Pack for Twin<L> {
    type Lanes = L;
    const BATCHES: usize = 2;

    #[inline(always)]
    fn join(first: L, last: L) -> Self {
        Self(first, last)
    }

    #[inline(always)]
    fn part(self, batch: usize) -> L {
        if batch == 0 { self.0 } else { self.1 }
    }
}

/// Defines methods of a [`Twin`] that apply the same method to each batch.
macro_rules! per_batch {
    ($($method:ident($($other:ident),*)),*) => {$(
        #[inline(always)]
        fn $method(self $(, $other: Self)*) -> Self {
            Self(self.0.$method($($other.0),*), self.1.$method($($other.1),*))
        }
    )*};
}

macro_rules! operators {
    ($($name:ident $method:ident($($other:ident)?)),*) => {$(
        impl<L: Lanes> $name for Twin<L> {
            type Output = Self;
            per_batch!($method($($other)?));
        }
    )*};
}
operators!(Add add(b), Sub sub(b), Mul mul(b), Div div(b), BitAnd bitand(b), BitOr bitor(b), Neg neg());

impl<L: Lanes> Arithmetic for Twin<L> {
    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(L::splat(value), L::splat(value))
    }

    per_batch!(sqrt(), abs(), max(other), min(other), gt(other), ge(other), select(yes, no), and_not(mask));
}
