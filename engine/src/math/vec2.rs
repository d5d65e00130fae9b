//! The single-precision vector.

use std::fmt;
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use bytemuck::{Pod, Zeroable};

/// A direction, velocity, force or offset. Places in the world are [`Position`](crate::Position)s.
///
/// It converts to and from arrays, tuples and `mint` vectors, and with their features those of glam and nalgebra.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[repr(C)]
pub struct Vec2 {
    /// The first component.
    pub x: f32,
    /// The second component.
    pub y: f32,
}

impl Vec2 {
    /// (0, 0).
    pub const ZERO: Self = Self::new(0.0, 0.0);
    /// (1, 0).
    pub const X: Self = Self::new(1.0, 0.0);
    /// (0, 1).
    pub const Y: Self = Self::new(0.0, 1.0);

    /// A vector from its components.
    #[inline(always)]
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    /// The dot product.
    #[inline(always)]
    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    /// The cross product, positive when `other` is less than half a turn from `self` in the direction from x towards y.
    #[inline(always)]
    pub fn cross(self, other: Self) -> f32 {
        self.x * other.y - self.y * other.x
    }

    /// The vector turned a quarter turn, from x towards y.
    #[inline(always)]
    pub fn perp(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// The length.
    #[inline(always)]
    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    /// The square of the length, which needs no square root.
    #[inline(always)]
    pub fn length_squared(self) -> f32 {
        self.dot(self)
    }

    /// The unit vector in the same direction, if there is a direction.
    pub fn normalized(self) -> Option<Self> {
        let (x, y) = (f64::from(self.x), f64::from(self.y));
        let length = (x * x + y * y).sqrt();
        (length > 0.0 && length.is_finite()).then(|| Self::new((x / length) as f32, (y / length) as f32))
    }

    /// The vector, shortened to `limit` if it is longer.
    #[inline(always)]
    pub(crate) fn capped(self, limit: f32) -> Self {
        if self.dot(self) > limit * limit { self.normalized().unwrap_or_default() * limit } else { self }
    }
}

macro_rules! operator {
    ($name:ident $method:ident $other:ty, |$a:ident, $b:ident| $x:expr, $y:expr) => {
        impl $name<$other> for Vec2 {
            type Output = Self;
            #[inline(always)]
            fn $method(self, $b: $other) -> Self {
                let $a = self;
                Self::new($x, $y)
            }
        }
    };
}
operator!(Add add Vec2, |a, b| a.x + b.x, a.y + b.y);
operator!(Sub sub Vec2, |a, b| a.x - b.x, a.y - b.y);
operator!(Mul mul f32, |a, k| a.x * k, a.y * k);
operator!(Div div f32, |a, k| a.x / k, a.y / k);

impl Neg for Vec2 {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl Mul<Vec2> for f32 {
    type Output = Vec2;
    #[inline(always)]
    fn mul(self, vector: Vec2) -> Vec2 {
        vector * self
    }
}

impl AddAssign for Vec2 {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Vec2 {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl MulAssign<f32> for Vec2 {
    #[inline(always)]
    fn mul_assign(&mut self, factor: f32) {
        *self = *self * factor;
    }
}

impl DivAssign<f32> for Vec2 {
    #[inline(always)]
    fn div_assign(&mut self, divisor: f32) {
        *self = *self / divisor;
    }
}

/// Conversions both ways between a two-component type and arrays, tuples and `mint` types.
macro_rules! conversions {
    ($own:ty, $number:ty) => {
        conversions!(@both $own, [$number; 2], |v| [v.x, v.y], |o| (o[0], o[1]));
        conversions!(@both $own, ($number, $number), |v| (v.x, v.y), |o| o);
        conversions!(@both $own, mint::Vector2<$number>, |v| [v.x, v.y].into(), |o| (o.x, o.y));
        conversions!(@both $own, mint::Point2<$number>, |v| [v.x, v.y].into(), |o| (o.x, o.y));
    };
    (@both $own:ty, $other:ty, |$v:ident| $out:expr, |$o:ident| $back:expr) => {
        impl From<$own> for $other {
            fn from($v: $own) -> Self {
                $out
            }
        }
        impl From<$other> for $own {
            fn from($o: $other) -> Self {
                let (x, y) = $back;
                Self::new(x, y)
            }
        }
    };
}
pub(super) use conversions;
conversions!(Vec2, f32);

impl fmt::Display for Vec2 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_pair(f, self.x, self.y)
    }
}

/// Writes `(x, y)`, passing the formatter's precision on to both.
pub(super) fn write_pair(f: &mut fmt::Formatter<'_>, x: impl fmt::Display, y: impl fmt::Display) -> fmt::Result {
    f.write_str("(")?;
    x.fmt(f)?;
    f.write_str(", ")?;
    y.fmt(f)?;
    f.write_str(")")
}
