//! The AVX-512 back end. A batch still has eight lanes, and a register holds two batches.
//!
//! [`Zmm`] is safe for the reason that `avx2.rs` gives: its only name outside this file is through a `Ymm<Avx512>`.
#![expect(unsafe_code, reason = "intrinsics")]

use std::arch::asm;
use std::arch::x86_64::*;
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Sub};

use bytemuck::cast;

use super::arithmetic::Arithmetic;
use super::avx2::{Avx2, InstructionSet, Ymm, intrinsic};
use super::lanes::{Float4, Pack, WIDTH};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512(());

impl Avx512 {
    /// Whether this back end beats AVX2 here. It does on AMD's processors, the only ones with SSE4a. Intel's give up one
    /// of their three vector ports while they use the wide registers.
    pub fn is_faster(self) -> bool {
        is_x86_feature_detected!("sse4a")
    }
}

impl InstructionSet for Avx512 {
    type Widest = Zmm;

    fn detect() -> Option<Self> {
        let has_all = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512bw");
        (has_all && Avx2::detect().is_some()).then_some(Self(()))
    }

    #[inline(never)]
    #[target_feature(enable = "avx512f,avx512vl,avx512dq,avx512bw,popcnt,bmi1")]
    unsafe fn with_enabled<R>(body: impl FnOnce() -> R) -> R {
        body()
    }
}

/// The sixteen lanes of two batches. Never export this type.
#[derive(Clone, Copy)]
pub(crate) struct Zmm(__m512);

macro_rules! operators {
    ($($name:ident $method:ident $intrinsic:ident),*) => {$(
        impl $name for Zmm {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(intrinsic!($intrinsic(self.0, other.0)))
            }
        }
    )*};
}
operators!(
    Add add _mm512_add_ps, Sub sub _mm512_sub_ps, Mul mul _mm512_mul_ps, Div div _mm512_div_ps,
    BitAnd bitand _mm512_and_ps, BitOr bitor _mm512_or_ps
);

impl Neg for Zmm {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(intrinsic!(_mm512_xor_ps(self.0, Self::splat(-0.0).0)))
    }
}

impl Zmm {
    /// The compiler keeps such a mask in a mask register wherever it can.
    #[inline(always)]
    fn compare<const PREDICATE: i32>(self, other: Self) -> Self {
        Self(intrinsic!(_mm512_castsi512_ps(_mm512_movm_epi32(_mm512_cmp_ps_mask::<PREDICATE>(self.0, other.0)))))
    }
}

impl Arithmetic for Zmm {
    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(intrinsic!(_mm512_set1_ps(value)))
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(intrinsic!(_mm512_sqrt_ps(self.0)))
    }

    #[inline(always)]
    fn abs(self) -> Self {
        self.and_not(Self::splat(-0.0))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self(intrinsic!(_mm512_max_ps(self.0, other.0)))
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(intrinsic!(_mm512_min_ps(self.0, other.0)))
    }

    #[inline(always)]
    fn gt(self, other: Self) -> Self {
        self.compare::<_CMP_GT_OQ>(other)
    }

    #[inline(always)]
    fn ge(self, other: Self) -> Self {
        self.compare::<_CMP_GE_OQ>(other)
    }

    #[inline(always)]
    fn select(self, yes: Self, no: Self) -> Self {
        Self(intrinsic!(_mm512_mask_blend_ps(_mm512_movepi32_mask(_mm512_castps_si512(self.0)), no.0, yes.0)))
    }

    #[inline(always)]
    fn and_not(self, mask: Self) -> Self {
        Self(intrinsic!(_mm512_andnot_ps(mask.0, self.0)))
    }

    #[inline(always)]
    fn bits(self) -> u32 {
        intrinsic!(_mm512_movepi32_mask(_mm512_castps_si512(self.0))).into()
    }
}

/// Transposes the 4 by 4 block in each quarter of the registers.
#[inline(always)]
fn transpose([a, b, c, d]: [__m512; 4]) -> [__m512; 4] {
    intrinsic!({
        let (ab_low, cd_low) = (_mm512_unpacklo_ps(a, b), _mm512_unpacklo_ps(c, d));
        let (ab_high, cd_high) = (_mm512_unpackhi_ps(a, b), _mm512_unpackhi_ps(c, d));
        [
            _mm512_shuffle_ps(ab_low, cd_low, 0x44),
            _mm512_shuffle_ps(ab_low, cd_low, 0xEE),
            _mm512_shuffle_ps(ab_high, cd_high, 0x44),
            _mm512_shuffle_ps(ab_high, cd_high, 0xEE),
        ]
    })
}

/// Hides a value from the optimiser, at no cost. Seeing through a transpose, it would redo the last shuffles on each
/// quarter, and pair up the loads of a gather. Both take more instructions.
#[inline]
#[target_feature(enable = "avx512f")]
fn opaque(mut register: __m512) -> __m512 {
    // SAFETY: the template has no instruction.
    unsafe { asm!("/* {0} */", inout(zmm_reg) register, options(pure, nomem, nostack, preserves_flags)) };
    register
}

/// Loads the rows of a lane, and of the lane four after it, from both batches.
#[inline(always)]
fn load_quarters<'a>(row: &impl Fn(usize, usize) -> &'a Float4, lane: usize) -> __m512 {
    let (a, b, c, d) = (cast(*row(0, lane)), cast(*row(0, lane + 4)), cast(*row(1, lane)), cast(*row(1, lane + 4)));
    intrinsic!({
        let low = _mm512_insertf32x4(_mm512_castps128_ps512(a), b, 1);
        _mm512_insertf32x4(opaque(_mm512_insertf32x4(low, c, 2)), d, 3)
    })
}

/// The reverse of [`load_quarters`], for one batch.
#[inline(always)]
fn quarters_of(register: __m512, batch: usize) -> [Float4; 2] {
    let register = intrinsic!(opaque(register));
    cast(intrinsic!(match batch {
        0 => [_mm512_castps512_ps128(register), _mm512_extractf32x4_ps(register, 1)],
        _ => [_mm512_extractf32x4_ps(register, 2), _mm512_extractf32x4_ps(register, 3)],
    }))
}

impl Pack for Zmm {
    type Lanes = Ymm<Avx512>;
    const BATCHES: usize = 2;

    #[inline(always)]
    fn each_batch(mut visit: impl FnMut(usize)) {
        visit(0);
        visit(1);
    }

    #[inline(always)]
    fn from_batches(batch: impl Fn(usize) -> Self::Lanes) -> Self {
        let (first, last) = (batch(0), batch(1));
        Self(intrinsic!(_mm512_insertf32x8(_mm512_castps256_ps512(first.0), last.0, 1)))
    }

    #[inline(always)]
    fn part(self, batch: usize) -> Self::Lanes {
        Ymm::new(intrinsic!(match batch {
            0 => _mm512_castps512_ps256(self.0),
            _ => _mm512_extractf32x8_ps(self.0, 1),
        }))
    }

    #[inline(always)]
    fn gather_batches<'a>(row: impl Fn(usize, usize) -> &'a Float4) -> [Self; 4] {
        let rows = [load_quarters(&row, 0), load_quarters(&row, 1), load_quarters(&row, 2), load_quarters(&row, 3)];
        let [a, b, c, d] = transpose(rows);
        [Self(a), Self(b), Self(c), Self(d)]
    }

    #[inline(always)]
    fn rows_of([a, b, c, d]: [Self; 4], batch: usize) -> [Float4; WIDTH] {
        let [a, b, c, d] = transpose([a.0, b.0, c.0, d.0]);
        let (a, b, c, d) = (quarters_of(a, batch), quarters_of(b, batch), quarters_of(c, batch), quarters_of(d, batch));
        [a[0], b[0], c[0], d[0], a[1], b[1], c[1], d[1]]
    }
}
