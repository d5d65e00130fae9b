//! Conversions between the types of the header and those of the engine.

use super::status::Result;

/// A type of the header that stands for one of the engine's, and may hold a value that the engine's cannot.
pub trait Mirror: Copy {
    type Engine;

    fn of(engine: Self::Engine) -> Self;
    fn to_engine(self) -> Result<Self::Engine>;
}

pub fn all_to_engine<M: Mirror>(items: &[M]) -> Result<Vec<M::Engine>> {
    let mut all = Vec::with_capacity(items.len());
    for item in items {
        all.push(item.to_engine()?);
    }
    Ok(all)
}

macro_rules! same_on_both_sides {
    ($($kind:ty),*) => {$(
        impl Mirror for $kind {
            type Engine = Self;

            fn of(engine: Self) -> Self {
                engine
            }

            fn to_engine(self) -> Result<Self> {
                Ok(self)
            }
        }
    )*};
}
same_on_both_sides!(bool, u32, u64, f32, f64, [f32; 2]);

/// Pairs the constants of a C enum with the engine's variants. C can put any number in an enum, so one that comes from
/// a caller is a `MaybeUninit`, which the header shows as the enum itself.
macro_rules! enumeration {
    // An enum that the engine has no counterpart of.
    ($name:ident { $($constant:ident),* $(,)? }) => {
        enumeration!($name: $name { $($constant = $constant),* });
    };
    ($name:ident: $engine:ty { $($constant:ident = $variant:ident),* $(,)? }) => {
        impl $crate::boundary::Mirror for std::mem::MaybeUninit<$name> {
            type Engine = $engine;

            fn of(engine: $engine) -> Self {
                #[allow(unreachable_patterns)]
                Self::new(match engine {
                    $(<$engine>::$variant => $name::$constant,)*
                    _ => unreachable!("the header lacks a constant"),
                })
            }

            fn to_engine(self) -> $crate::boundary::Result<$engine> {
                // SAFETY: It is an integer that a caller has set, or zero.
                let number = unsafe { std::mem::transmute::<Self, u32>(self) };
                $(if number == $name::$constant as u32 {
                    return Ok(<$engine>::$variant);
                })*
                Err($crate::boundary::Failure::bad_value(format_args!("{number} is not a {}", stringify!($name))))
            }
        }
    };
}
pub(crate) use enumeration;

/// Gives a struct `copy_from` and `copy_to`, for the fields that have the same name in the engine's type. After the
/// semicolon come those that are an `Option` there, each with its flag.
macro_rules! fields {
    ($name:ident: $engine:ty { $($field:ident),* $(; $($optional:ident if $flag:ident),*)? }) => {
        impl $name {
            pub(crate) fn copy_from(&mut self, engine: &$engine) {
                $(self.$field = $crate::boundary::Mirror::of(engine.$field);)*
                $($(
                    self.$flag = engine.$optional.is_some();
                    if let Some(value) = engine.$optional {
                        self.$optional = $crate::boundary::Mirror::of(value);
                    }
                )*)?
            }

            pub(crate) fn copy_to(&self, engine: &mut $engine) -> $crate::boundary::Result {
                $(engine.$field = $crate::boundary::Mirror::to_engine(self.$field)?;)*
                $($(
                    engine.$optional = self.$flag.then(|| $crate::boundary::Mirror::to_engine(self.$optional)).transpose()?;
                )*)?
                Ok(())
            }
        }
    };
}
pub(crate) use fields;
