use super::arithmetic::Arithmetic;
use super::dispatch::{Backend, Simd, kernel};
use super::lanes::Lanes;
use crate::math::{max, min};

#[test]
fn max_and_min_treat_nan_and_zeros_as_the_scalar_ones_do() {
    let values = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 0.0, -0.0, 1.0, -1.0, f32::from_bits(1)];
    for simd in [Simd::Portable, Simd::Avx2, Simd::Avx512] {
        for other in std::hint::black_box(values) {
            let found = kernel!(Backend::choose(simd), L => {
                let (a, b) = (L::load(&values), <L as Arithmetic>::splat(other));
                [Arithmetic::max(a, b).wide().0, Arithmetic::min(a, b).wide().0]
            });
            let expected = [values.map(|value| max(value, other)), values.map(|value| min(value, other))];
            assert_eq!(bytemuck::cast::<_, [u32; 16]>(found), bytemuck::cast::<_, [u32; 16]>(expected));
        }
    }
}
