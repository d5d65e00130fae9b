//! Eight lanes of `f32`, offering only operations that give the same bits on every back end.
//!
//! A *kernel* is a function that is written once, generic over [`Lanes`], and entered through [`kernel!`]. Everything
//! that it calls must be `#[inline(always)]`, closures included, since what is not inlined is compiled without AVX2.
//! A *batch* is the eight items, such as contacts, that a kernel works on at once, one in each lane.

mod arithmetic;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
pub(crate) mod dispatch;
mod lanes;
mod portable;
mod prefetch;
#[cfg(test)]
mod tests;
mod twin;
mod vector;

pub(crate) use arithmetic::Arithmetic;
pub use dispatch::Simd;
pub(crate) use dispatch::{Backend, kernel, own_frame, wide_kernel};
pub(crate) use lanes::{Float4, Lanes, MAX_LANES, Pack, PerLane, WIDTH, Wide, each, ones};
pub(crate) use portable::Portable;
pub(crate) use prefetch::prefetch_all;
pub(crate) use twin::Twin;
pub(crate) use vector::Vector;
