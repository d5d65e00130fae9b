//! The back end that runs everywhere, built on the `wide` crate.

use bytemuck::cast;
use wide::{f32x4, f32x8};

use super::arithmetic::Arithmetic;
use super::lanes::{Float4, Lanes, WIDTH, Wide};

pub(crate) type Portable = f32x8;

impl Arithmetic for f32x8 {
    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self::splat(value)
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self::sqrt(self)
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self::abs(self)
    }

    // `fast_max` and `fast_min` are each platform's own instructions. SSE's treat NaN as a comparison and a select do,
    // and so do WebAssembly's with their arguments swapped.
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        if cfg!(target_feature = "sse") {
            self.fast_max(other)
        } else if cfg!(target_feature = "simd128") {
            other.fast_max(self)
        } else {
            self.simd_gt(other).select(self, other)
        }
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        if cfg!(target_feature = "sse") {
            self.fast_min(other)
        } else if cfg!(target_feature = "simd128") {
            other.fast_min(self)
        } else {
            self.simd_lt(other).select(self, other)
        }
    }

    #[inline(always)]
    fn gt(self, other: Self) -> Self {
        self.simd_gt(other)
    }

    #[inline(always)]
    fn ge(self, other: Self) -> Self {
        self.simd_ge(other)
    }

    #[inline(always)]
    fn select(self, yes: Self, no: Self) -> Self {
        Self::select(self, yes, no)
    }

    #[inline(always)]
    fn and_not(self, mask: Self) -> Self {
        self & !mask
    }

    #[inline(always)]
    fn bits(self) -> u32 {
        self.to_bitmask()
    }
}

impl Lanes for f32x8 {
    type Widest = Self;
    const TWINS: bool = false;

    #[inline(never)]
    fn out_of_line<R>(body: impl FnOnce() -> R) -> R {
        body()
    }

    #[inline(always)]
    fn load(values: &[f32; WIDTH]) -> Self {
        Self::from_array(*values)
    }

    #[inline(always)]
    fn wide(self) -> Wide {
        Wide(self.to_array())
    }

    #[inline(always)]
    fn from_rows(rows: [&Float4; WIDTH]) -> [Self; 4] {
        let low = f32x4::transpose(cast([*rows[0], *rows[1], *rows[2], *rows[3]]));
        let high = f32x4::transpose(cast([*rows[4], *rows[5], *rows[6], *rows[7]]));
        cast([low[0], high[0], low[1], high[1], low[2], high[2], low[3], high[3]])
    }

    #[inline(always)]
    fn to_rows(columns: [Self; 4]) -> [Float4; WIDTH] {
        let halves: [f32x4; 8] = cast(columns);
        let low = f32x4::transpose([halves[0], halves[2], halves[4], halves[6]]);
        let high = f32x4::transpose([halves[1], halves[3], halves[5], halves[7]]);
        cast([low, high])
    }
}
