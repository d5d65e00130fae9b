//! Functions of plain numbers. The standard library's `min` and `max` differ between platforms in the sign of a zero.

/// The smaller of two numbers, as the SIMD back ends define it.
#[inline(always)]
pub(crate) fn min<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

/// The larger of two numbers, as the SIMD back ends define it.
#[inline(always)]
pub(crate) fn max<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

/// `value` clamped between `low` and `high`.
#[inline(always)]
pub(crate) fn clamp<T: PartialOrd>(value: T, low: T, high: T) -> T {
    max(min(value, high), low)
}

/// One over a positive number, and zero for any other.
#[inline(always)]
pub(crate) fn inverse(value: f32) -> f32 {
    if value > 0.0 { 1.0 / value } else { 0.0 }
}

/// The integer nearest to a number from 0 to 2^22. Adding 2^23 leaves it in the low bits, and unlike a cast that becomes
/// vector code.
#[inline(always)]
pub(crate) fn nearest_index(value: f32) -> u32 {
    (value + 8_388_608.0).to_bits() & 0x7f_ffff
}

/// Folds a word into a hash with one wide multiplication, as wyhash does.
#[inline(always)]
pub(crate) fn mix(hash: u64, word: u64) -> u64 {
    let wide = u128::from(hash ^ word ^ 0xa076_1d64_78bd_642f) * 0xe703_7ed1_a0b4_28db;
    (wide >> 64) as u64 ^ wide as u64
}
