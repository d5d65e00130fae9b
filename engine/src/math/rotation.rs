//! Rotations and rigid transforms.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2};

use bytemuck::{Pod, Zeroable};

use super::vec2::Vec2;

/// The cosine and sine of an angle.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Rotation {
    pub cos: f32,
    pub sin: f32,
}

impl Default for Rotation {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Rotation {
    pub const IDENTITY: Self = Self { cos: 1.0, sin: 0.0 };

    /// Takes off whole quarter turns in double precision, and sums the Taylor series of what is left.
    #[inline(always)]
    pub fn new(angle: f64) -> Self {
        /// Adding 1.5 * 2^52 rounds to an integer, and leaves it in the low bits.
        const ROUNDER: f64 = 6_755_399_441_055_744.0;
        let shifted = angle * FRAC_2_PI + ROUNDER;
        let quarters = shifted.to_bits() as u32;
        let x = (angle - (shifted - ROUNDER) * FRAC_PI_2) as f32;
        let xx = x * x;
        let x4 = xx * xx;
        let sin = x + x * xx * ((-1.0 / 6.0 + xx * (1.0 / 120.0)) + x4 * (-1.0 / 5040.0 + xx * (1.0 / 362_880.0)));
        let cos = 1.0 + xx * ((-0.5 + xx * (1.0 / 24.0)) + x4 * (-1.0 / 720.0 + xx * (1.0 / 40_320.0)));
        // Each quarter turn swaps the sine and the cosine, and flips one sign. This uses bit masks instead of branches,
        // which tumbling bodies would make unpredictable.
        let swap = (cos.to_bits() ^ sin.to_bits()) & (quarters & 1).wrapping_neg();
        Self {
            cos: f32::from_bits(cos.to_bits() ^ swap ^ ((quarters.wrapping_add(1) & 2) << 30)),
            sin: f32::from_bits(sin.to_bits() ^ swap ^ ((quarters & 2) << 30)),
        }
    }

    /// The rotation that takes x to this unit vector.
    #[inline(always)]
    pub fn from_direction(unit: Vec2) -> Self {
        Self { cos: unit.x, sin: unit.y }
    }

    #[inline(always)]
    pub fn apply(self, v: Vec2) -> Vec2 {
        Vec2::new(self.cos * v.x - self.sin * v.y, self.sin * v.x + self.cos * v.y)
    }

    #[inline(always)]
    pub fn apply_inverse(self, v: Vec2) -> Vec2 {
        Vec2::new(self.cos * v.x + self.sin * v.y, self.cos * v.y - self.sin * v.x)
    }

    /// The rotation by the sum of the two angles.
    #[inline(always)]
    pub fn compose(self, other: Self) -> Self {
        Self::from_direction(self.apply(Vec2::new(other.cos, other.sin)))
    }

    /// `other` relative to this rotation: the angle of `other` minus the angle of `self`.
    #[inline(always)]
    pub fn relative(self, other: Self) -> Self {
        Self::from_direction(self.apply_inverse(Vec2::new(other.cos, other.sin)))
    }
}

impl Vec2 {
    /// The unit vector at `angle` radians from x towards y. Unlike `f32::sin_cos`, it is the same on every platform.
    #[inline]
    pub fn from_angle(angle: f64) -> Self {
        Rotation::new(angle).apply(Self::X)
    }
}

/// A rigid transform: one frame as seen from a nearby one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Transform {
    pub offset: Vec2,
    pub rotation: Rotation,
}

impl Transform {
    #[inline(always)]
    pub fn apply(self, point: Vec2) -> Vec2 {
        self.offset + self.rotation.apply(point)
    }

    /// The transform that applies `inner` first, and then `self`.
    pub fn compose(self, inner: Self) -> Self {
        Self { offset: self.apply(inner.offset), rotation: self.rotation.compose(inner.rotation) }
    }

    /// The transform that undoes this one.
    #[inline(always)]
    pub fn inverse(self) -> Self {
        Self { offset: -self.rotation.apply_inverse(self.offset), rotation: self.rotation.relative(Rotation::IDENTITY) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[expect(clippy::disallowed_methods, reason = "the platform's trigonometry is the reference")]
    fn rotations_match_trigonometry_through_many_turns() {
        for i in -20_000..20_000 {
            let angle = f64::from(i) * 0.737;
            let rotation = Rotation::new(angle);
            assert!((f64::from(rotation.cos) - angle.cos()).abs() < 1.5e-7, "cos {angle}");
            assert!((f64::from(rotation.sin) - angle.sin()).abs() < 1.5e-7, "sin {angle}");
        }
    }
}
