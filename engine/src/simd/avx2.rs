//! The AVX2 back end. `wide` picks its instructions at compile time, so it cannot serve a choice made at run time.
//!
//! # Why the methods of `Ymm` are safe
//!
//! They would fault on a processor without AVX2, and some, like `splat`, take no value that could prove detection. So
//! the type itself is the proof: **code that can name a `Ymm<Set>` runs only after that set was detected.**
//!
//! - `Ymm` is not exported from `simd`, and only `avx512.rs` imports it.
//! - Elsewhere, its only name is [`Unlock::Lanes`], which needs an `unsafe impl` of [`Detected`].
//! - The only such `impl` is in `enter!`, for a type that is local to the closure given to [`InstructionSet::enter`].
//! - The value that `enter` takes comes only from [`InstructionSet::detect`].
#![expect(unsafe_code, reason = "intrinsics")]

use std::arch::asm;
use std::arch::x86_64::*;
use std::marker::PhantomData;
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Sub};

use super::arithmetic::Arithmetic;
use super::lanes::{Float4, Lanes, Pack, WIDTH, Wide};

/// AVX2, or a set that includes it. A value is proof that this processor has the set.
pub(crate) trait InstructionSet: Copy {
    /// See [`Lanes::Widest`].
    type Widest: Pack<Lanes = Ymm<Self>>;

    fn detect() -> Option<Self>;

    /// Runs `body`, which is inlined into a function compiled for this set.
    ///
    /// # Safety
    ///
    /// The set must have been detected.
    unsafe fn with_enabled<R>(body: impl FnOnce() -> R) -> R;

    #[inline(always)]
    fn enter<R>(self, body: impl FnOnce() -> R) -> R {
        debug_assert!(Self::detect().is_some());
        // SAFETY: `self` exists only after detection.
        unsafe { Self::with_enabled(body) }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

impl InstructionSet for Avx2 {
    type Widest = Ymm<Self>;

    fn detect() -> Option<Self> {
        // Real processors with AVX2 also have the two for counting bits, but an emulator need not.
        (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt") && is_x86_feature_detected!("bmi1"))
            .then_some(Self(()))
    }

    #[inline(never)]
    #[target_feature(enable = "avx2,popcnt,bmi1")]
    unsafe fn with_enabled<R>(body: impl FnOnce() -> R) -> R {
        body()
    }
}

/// Marks a type as a key to the lanes of an instruction set.
///
/// # Safety
///
/// Code that can name the implementing type must run only on a processor that has the set.
pub(crate) unsafe trait Detected {
    type Set: InstructionSet;
}

/// Gives a lane type to whoever has a key. All keys to a set give the same type, so a kernel that several places call
/// is still instantiated once.
pub(crate) trait Unlock {
    type Lanes: Lanes;
}

impl<Key: Detected> Unlock for Key {
    type Lanes = Ymm<Key::Set>;
}

/// Eight lanes in one register. Never export this type: see the module's documentation.
#[derive(Clone, Copy)]
pub(crate) struct Ymm<Set>(pub(super) __m256, PhantomData<Set>);

impl<Set> Ymm<Set> {
    #[inline(always)]
    pub(super) fn new(register: __m256) -> Self {
        Self(register, PhantomData)
    }
}

/// Calls intrinsics from the methods of a register type, or from private functions that only those methods call.
macro_rules! intrinsic {
    ($call:expr) => {
        // SAFETY: code that can name the type runs only after detection. The only memory read is behind a reference.
        unsafe { $call }
    };
}
pub(super) use intrinsic;

macro_rules! operators {
    ($($name:ident $method:ident $intrinsic:ident),*) => {$(
        impl<Set> $name for Ymm<Set> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::new(intrinsic!($intrinsic(self.0, other.0)))
            }
        }
    )*};
}
operators!(
    Add add _mm256_add_ps, Sub sub _mm256_sub_ps, Mul mul _mm256_mul_ps, Div div _mm256_div_ps,
    BitAnd bitand _mm256_and_ps, BitOr bitor _mm256_or_ps
);

impl<Set: InstructionSet> Neg for Ymm<Set> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(intrinsic!(_mm256_xor_ps(self.0, Self::splat(-0.0).0)))
    }
}

/// Transposes the 4 by 4 block in each half of the registers.
#[inline(always)]
fn transpose([a, b, c, d]: [__m256; 4]) -> [__m256; 4] {
    intrinsic!({
        let (ab_low, cd_low) = (_mm256_unpacklo_ps(a, b), _mm256_unpacklo_ps(c, d));
        let (ab_high, cd_high) = (_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d));
        [
            _mm256_shuffle_ps(ab_low, cd_low, 0x44),
            _mm256_shuffle_ps(ab_low, cd_low, 0xEE),
            _mm256_shuffle_ps(ab_high, cd_high, 0x44),
            _mm256_shuffle_ps(ab_high, cd_high, 0xEE),
        ]
    })
}

/// Loads two rows into the halves of a register.
#[inline(always)]
fn load_halves(low: &Float4, high: &Float4) -> __m256 {
    intrinsic!(_mm256_loadu2_m128(high.as_ptr(), low.as_ptr()))
}

/// Hides a value from the optimiser, at no cost. It would otherwise redo a transpose's last shuffles on each half.
#[inline]
#[target_feature(enable = "avx")]
fn opaque(mut register: __m256) -> __m256 {
    // SAFETY: the template has no instruction.
    unsafe { asm!("/* {0} */", inout(ymm_reg) register, options(pure, nomem, nostack, preserves_flags)) };
    register
}

/// The low and the high half of a register.
#[inline(always)]
fn halves(both: __m256) -> (Float4, Float4) {
    let both = intrinsic!(opaque(both));
    let (low, high) = intrinsic!((_mm256_castps256_ps128(both), _mm256_extractf128_ps(both, 1)));
    (bytemuck::cast(low), bytemuck::cast(high))
}

impl<Set: InstructionSet> Arithmetic for Ymm<Set> {
    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self::new(intrinsic!(_mm256_set1_ps(value)))
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self::new(intrinsic!(_mm256_sqrt_ps(self.0)))
    }

    #[inline(always)]
    fn abs(self) -> Self {
        self.and_not(Self::splat(-0.0))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self::new(intrinsic!(_mm256_max_ps(self.0, other.0)))
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self::new(intrinsic!(_mm256_min_ps(self.0, other.0)))
    }

    #[inline(always)]
    fn gt(self, other: Self) -> Self {
        Self::new(intrinsic!(_mm256_cmp_ps(self.0, other.0, _CMP_GT_OQ)))
    }

    #[inline(always)]
    fn ge(self, other: Self) -> Self {
        Self::new(intrinsic!(_mm256_cmp_ps(self.0, other.0, _CMP_GE_OQ)))
    }

    #[inline(always)]
    fn select(self, yes: Self, no: Self) -> Self {
        Self::new(intrinsic!(_mm256_blendv_ps(no.0, yes.0, self.0)))
    }

    #[inline(always)]
    fn and_not(self, mask: Self) -> Self {
        Self::new(intrinsic!(_mm256_andnot_ps(mask.0, self.0)))
    }

    #[inline(always)]
    fn bits(self) -> u32 {
        intrinsic!(_mm256_movemask_ps(self.0)) as u32
    }
}

impl<Set: InstructionSet> Lanes for Ymm<Set> {
    type Widest = Set::Widest;
    const TWINS: bool = true;

    #[inline(always)]
    fn out_of_line<R>(body: impl FnOnce() -> R) -> R {
        debug_assert!(Set::detect().is_some());
        // SAFETY: the caller has named this type, so it runs after detection.
        unsafe { Set::with_enabled(body) }
    }

    #[inline(always)]
    fn load(values: &[f32; WIDTH]) -> Self {
        Self::new(intrinsic!(_mm256_loadu_ps(values.as_ptr())))
    }

    #[inline(always)]
    fn wide(self) -> Wide {
        bytemuck::cast(self.0)
    }

    #[inline(always)]
    fn from_rows(rows: [&Float4; WIDTH]) -> [Self; 4] {
        let [a, b, c, d] = transpose([
            load_halves(rows[0], rows[4]),
            load_halves(rows[1], rows[5]),
            load_halves(rows[2], rows[6]),
            load_halves(rows[3], rows[7]),
        ]);
        [Self::new(a), Self::new(b), Self::new(c), Self::new(d)]
    }

    #[inline(always)]
    fn to_rows([a, b, c, d]: [Self; 4]) -> [Float4; WIDTH] {
        let [a, b, c, d] = transpose([a.0, b.0, c.0, d.0]);
        let (a, b, c, d) = (halves(a), halves(b), halves(c), halves(d));
        [a.0, b.0, c.0, d.0, a.1, b.1, c.1, d.1]
    }
}
