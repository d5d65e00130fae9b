//! Two packs in two registers, which one kernel solves interleaved.
//!
//! A kernel that is one long chain of dependent operations is bound by their latency. Two packs give the processor
//! two independent chains, which it overlaps.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Sub};

use super::arithmetic::Arithmetic;
use super::lanes::{Float4, Pack, WIDTH};

/// The lanes of two packs.
#[derive(Clone, Copy)]
pub(crate) struct Twin<P>(P, P);

#[expect(clippy::redundant_closure, reason = "a closure that is passed on by reference would not be inlined")]
impl<P: Pack> Pack for Twin<P> {
    type Lanes = P::Lanes;
    const BATCHES: usize = 2 * P::BATCHES;

    #[inline(always)]
    fn from_batches(batch: impl Fn(usize) -> P::Lanes) -> Self {
        Self(
            P::from_batches(
                #[inline(always)]
                |index| batch(index),
            ),
            P::from_batches(
                #[inline(always)]
                |index| batch(P::BATCHES + index),
            ),
        )
    }

    #[inline(always)]
    fn part(self, batch: usize) -> P::Lanes {
        if batch < P::BATCHES { self.0.part(batch) } else { self.1.part(batch - P::BATCHES) }
    }

    #[inline(always)]
    fn each_batch(mut visit: impl FnMut(usize)) {
        P::each_batch(
            #[inline(always)]
            |batch| visit(batch),
        );
        P::each_batch(
            #[inline(always)]
            |batch| visit(P::BATCHES + batch),
        );
    }

    #[inline(always)]
    fn gather_batches<'a>(row: impl Fn(usize, usize) -> &'a Float4) -> [Self; 4] {
        let [a, b, c, d] = P::gather_batches(
            #[inline(always)]
            |batch, lane| row(batch, lane),
        );
        let [e, f, g, h] = P::gather_batches(
            #[inline(always)]
            |batch, lane| row(P::BATCHES + batch, lane),
        );
        [Self(a, e), Self(b, f), Self(c, g), Self(d, h)]
    }

    #[inline(always)]
    fn rows_of([a, b, c, d]: [Self; 4], batch: usize) -> [Float4; WIDTH] {
        if batch < P::BATCHES {
            P::rows_of([a.0, b.0, c.0, d.0], batch)
        } else {
            P::rows_of([a.1, b.1, c.1, d.1], batch - P::BATCHES)
        }
    }
}

/// Defines methods of a [`Twin`] that apply the same method to each pack.
macro_rules! per_pack {
    ($($method:ident($($other:ident),*)),*) => {$(
        #[inline(always)]
        fn $method(self $(, $other: Self)*) -> Self {
            Self(self.0.$method($($other.0),*), self.1.$method($($other.1),*))
        }
    )*};
}

macro_rules! operators {
    ($($name:ident $method:ident($($other:ident)?)),*) => {$(
        impl<P: Pack> $name for Twin<P> {
            type Output = Self;
            per_pack!($method($($other)?));
        }
    )*};
}
operators!(Add add(b), Sub sub(b), Mul mul(b), Div div(b), BitAnd bitand(b), BitOr bitor(b), Neg neg());

impl<P: Pack> Arithmetic for Twin<P> {
    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(P::splat(value), P::splat(value))
    }

    per_pack!(sqrt(), abs(), max(other), min(other), gt(other), ge(other), select(yes, no), and_not(mask));

    #[inline(always)]
    fn bits(self) -> u32 {
        self.0.bits() | self.1.bits() << P::LANES
    }
}
