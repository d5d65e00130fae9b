//! Two batches in two registers, which one kernel solves interleaved.
//!
//! A kernel that is one long chain of dependent operations is bound by their latency. Two batches give the processor
//! two independent chains, which it overlaps.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Sub};

use super::arithmetic::Arithmetic;
use super::lanes::{Lanes, Pack};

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
