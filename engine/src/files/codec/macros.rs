//! The macro that implements `Codec` for structs and enums.

/// Implements `Codec` from a list of each type's fields or variants. The list must be complete to compile, so a type
/// cannot grow without its encoding.
///
/// ```text
/// encodings! {
///     structs {
///         Wheel { radius, mass }
///         added { "wheel.grip" => grip = 1.0 }
///         derived { inertia = 0.0 },
///     }
///     enums {
///         Tyre {
///             0 => Solid,
///             1 => Inflated { pressure } added { "tyre.inflated.leak" => leak = None },
///             2 => Chained(chain),
///         }
///     }
/// }
/// ```
///
/// - The first braces list the *positional* fields, in the order of their bytes. Once a type has been released, that
///   list never changes. There must be at least one, so that no two values of a type end at the same offset.
/// - A new field goes under `added`, in any order, with a name that no other field has and a default. The default must
///   be the value with which a world behaves as it did before the field existed. Once released, the name, the default
///   and the type never change.
/// - A `derived` field is not stored, and is given the stated value on reading.
/// - A variant is stored as its number and then its fields. A new variant takes the next number.
///
/// The macro also defines `ADDED_NAMES`, for the `FileKind` of each file that can hold these types.
macro_rules! encodings {
    (
        structs {$(
            $struct:ident { $($field:ident),+ $(,)? }
            $(added { $($name:literal => $added:ident = $default:expr),* $(,)? })?
            $(derived { $($derived:ident = $derived_value:expr),* $(,)? })?,
        )*}
        enums {$(
            $enum:ident {$(
                $number:literal => $variant:ident
                $(
                    { $($variant_field:ident),* $(,)? }
                    $(added { $($variant_name:literal => $variant_added:ident = $variant_default:expr),* $(,)? })?
                )?
                $(($($tuple_field:ident),*))?,
            )*}
        )*}
    ) => {
        /// The names of the added fields of the types that this file encodes.
        pub(crate) const ADDED_NAMES: &[&str] = &[$($($($name,)*)?)* $($($($($($variant_name,)*)?)?)*)*];

        // The block keeps these imports out of the caller's scope.
        const _: () = {
            use $crate::files::codec::values::{Codec, Decoder, Encoder};
            use $crate::files::error::Result;

            $(impl Codec for $struct {
                fn encode(&self, encoder: &mut Encoder) {
                    let Self { $($field,)+ $($($added,)*)? $($($derived: _,)*)? } = self;
                    $(encoder.field(stringify!($field), $field);)+
                    $($(encoder.added_field($name, stringify!($added), $added, $default);)*)?
                }

                fn decode(decoder: &mut Decoder) -> Result<Self> {
                    Ok(Self {
                        $($field: decoder.read()?,)+
                        $($($added: decoder.added_field($name, $default)?,)*)?
                        $($($derived: $derived_value,)*)?
                    })
                }
            })*

            $(impl Codec for $enum {
                fn encode(&self, encoder: &mut Encoder) {
                    match self {$(
                        Self::$variant $({ $($variant_field,)* $($($variant_added,)*)? })? $(($($tuple_field),*))? => {
                            encoder.scalar(&[$number], &format_args!(stringify!($variant)));
                            $($(encoder.field(stringify!($tuple_field), $tuple_field);)*)?
                            $($(encoder.field(stringify!($variant_field), $variant_field);)*)?
                            $($($(
                                let field = stringify!($variant_added);
                                encoder.added_field($variant_name, field, $variant_added, $variant_default);
                            )*)?)?
                        }
                    )*}
                }

                fn decode(decoder: &mut Decoder) -> Result<Self> {
                    match decoder.read::<u8>()? {
                        $($number => {
                            $($(let $tuple_field = decoder.read()?;)*)?
                            $($(let $variant_field = decoder.read()?;)*)?
                            $($($(let $variant_added = decoder.added_field($variant_name, $variant_default)?;)*)?)?
                            Ok(Self::$variant
                                $({ $($variant_field,)* $($($variant_added,)*)? })?
                                $(($($tuple_field),*))?
                            )
                        })*
                        number => Err($crate::files::error::FileError::Newer {
                            what: format!("variant {number} of {}", stringify!($enum)),
                        }),
                    }
                }
            })*
        };
    };
}
pub(crate) use encodings;
