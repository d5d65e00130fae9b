//! Soft constraints: springs that are solved implicitly, and so are stable at any stiffness.

use std::f32::consts::TAU;

use crate::simd::Arithmetic;

/// A spring on a constraint with error C, velocity u and effective mass m, over one substep of length h:
///
/// ```text
/// impulse' = mass_scale * impulse - m * (mass_scale * u + bias_rate * C)
/// ```
///
/// With w the spring's angular frequency and z its damping ratio, this solves
/// `impulse' = -m h (w^2 (C + h u') + 2 z w u')`, where u' is the velocity that the new impulse leaves.
#[derive(Clone, Copy)]
pub(crate) struct Softness<T = f32> {
    pub mass_scale: T,
    /// Unlike Box2D's `biasRate`, this is already multiplied by the mass scale.
    pub bias_rate: T,
}

impl Softness {
    /// Stops all relative motion, and leaves the position error as it is.
    pub const RIGID: Self = Self { mass_scale: 1.0, bias_rate: 0.0 };

    pub fn new(hertz: f32, damping_ratio: f32, h: f32) -> Self {
        let omega = TAU * hertz;
        let resistance = h * omega * (2.0 * damping_ratio + h * omega);
        Self { mass_scale: resistance / (1.0 + resistance), bias_rate: h * omega * omega / (1.0 + resistance) }
    }

    #[inline(always)]
    pub fn splat<L: Arithmetic>(self) -> Softness<L> {
        Softness { mass_scale: L::splat(self.mass_scale), bias_rate: L::splat(self.bias_rate) }
    }
}

impl<L: Arithmetic> Softness<L> {
    /// Returns the new accumulated impulse.
    #[inline(always)]
    pub fn solve(self, impulse: L, mass: L, velocity: L, error: L) -> L {
        self.mass_scale * impulse - mass * (self.mass_scale * velocity + self.bias_rate * error)
    }
}
