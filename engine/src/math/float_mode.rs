//! Whether a thread computes as IEEE 754 does by default. Audio code and `-ffast-math` libraries change that.

use std::hint::black_box;

/// Whether this thread keeps denormal numbers and rounds to the nearest.
#[inline]
pub(crate) fn has_default_float_mode() -> bool {
    let least = black_box(f32::from_bits(1));
    let (one, tiny) = black_box((1.0f32, f32::EPSILON / 8.0));
    (least + least).to_bits() == 2 && one + tiny == one && one - tiny == one
}
