//! Conversions to and from the vectors of glam and nalgebra, each behind the feature that names its version.
//!
//! There are no operators with these types. A second `Add` for `Position` would stop `position + x.into()` compiling.

/// Converts both `Vec2` and `Position` to and from each type. Going to single precision rounds to the nearest.
macro_rules! foreign_vectors {
    ($($feature:literal: $($other:ty),*;)*) => {$($(
        #[cfg(feature = $feature)]
        foreign_vectors!(@both super::vec2::Vec2, $other);
        #[cfg(feature = $feature)]
        foreign_vectors!(@both super::position::Position, $other);
    )*)*};
    (@both $own:ty, $other:ty) => {
        impl From<$own> for $other {
            #[inline]
            fn from(v: $own) -> Self {
                Self::new(v.x as _, v.y as _)
            }
        }
        impl From<$other> for $own {
            #[inline]
            fn from(v: $other) -> Self {
                Self::new(v.x as _, v.y as _)
            }
        }
    };
}

foreign_vectors! {
    "glam032": glam032::Vec2, glam032::DVec2;
    "glam033": glam033::Vec2, glam033::DVec2;
    "glam034": glam034::Vec2, glam034::DVec2;
    "nalgebra035":
        nalgebra035::Vector2<f32>, nalgebra035::Vector2<f64>, nalgebra035::Point2<f32>, nalgebra035::Point2<f64>;
}
