//! Handles, and the tags that name things in events.

use std::fmt;
use std::num::NonZeroU32;

/// A slot, and the generation of the record that is meant, since slots are reused. Two records of one slot share a
/// generation once in 2^32.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Handle {
    pub slot: u32,
    pub generation: NonZeroU32,
}

impl Handle {
    pub const fn to_bits(self) -> u64 {
        (self.generation.get() as u64) << 32 | self.slot as u64
    }

    pub fn from_bits(bits: u64) -> Option<Self> {
        NonZeroU32::new((bits >> 32) as u32).map(|generation| Self { slot: bits as u32, generation })
    }
}

macro_rules! handles {
    ($($name:ident $noun:literal),*) => {$(
        #[doc = concat!("Names a ", $noun, " of one world and its clones, and is refused once the ", $noun, " is gone.")]
        ///
        /// Its value depends on the history of the world, so it has no order. Peers use keys instead. A saved game
        /// can hold handles if its snapshot [keeps them](crate::Snapshot::to_bytes_with_handles).
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
        pub struct $name(pub(crate) Handle);

        impl $name {
            /// The handle as a number that is never zero, to keep in user data or to pass to another language.
            pub const fn to_bits(self) -> u64 {
                self.0.to_bits()
            }

            /// The handle that [`to_bits`](Self::to_bits) made this number from, or `None` if no handle gives it, as
            /// for zero. Any number is safe: a world refuses a handle that names nothing.
            pub fn from_bits(bits: u64) -> Option<Self> {
                Handle::from_bits(bits).map(Self)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, concat!($noun, " {}v{}"), self.0.slot, self.0.generation)
            }
        }
    )*};
}
handles!(BodyId "body", ShapeId "shape", JointId "joint");

/// Names a body in an event or a warning. It stays readable after the body is gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct BodyTag {
    /// The body.
    pub body: BodyId,
    /// Its key.
    pub key: u64,
    /// Its user data.
    pub user_data: u64,
}

/// Names a shape in an event or a query's answer. It stays readable after the shape is gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct ShapeTag {
    /// The shape.
    pub shape: ShapeId,
    /// Its body.
    pub body: BodyId,
    /// Its body's key.
    pub key: u64,
    /// The shape's number within its body, counted in order of insertion from 0.
    pub number: u32,
    /// The shape's user data.
    pub user_data: u64,
    /// Its body's user data.
    pub body_data: u64,
}

impl ShapeTag {
    /// What shapes are sorted by wherever their order affects a result.
    pub(crate) fn sort_key(&self) -> (u64, u32) {
        (self.key, self.number)
    }
}

/// A handle is its bits in a binary format. In a text format it is a string such as `"3v17"`, which can be the key of a
/// map, and which no reader rounds to a double.
#[cfg(feature = "serde")]
mod serialization {
    use std::fmt;

    use serde::de::{Error, Unexpected, Visitor};
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Handle;

    impl Serialize for Handle {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            if serializer.is_human_readable() {
                serializer.collect_str(&format_args!("{}v{}", self.slot, self.generation))
            } else {
                serializer.serialize_u64(self.to_bits())
            }
        }
    }

    impl<'de> Deserialize<'de> for Handle {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            // Serde's buffer for flattened and untagged types claims to be text even when it holds bits.
            if deserializer.is_human_readable() {
                deserializer.deserialize_any(HandleVisitor)
            } else {
                deserializer.deserialize_u64(HandleVisitor)
            }
        }
    }

    struct HandleVisitor;

    impl Visitor<'_> for HandleVisitor {
        type Value = Handle;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a handle such as \"3v17\", or its bits")
        }

        fn visit_u64<E: Error>(self, bits: u64) -> Result<Handle, E> {
            Handle::from_bits(bits).ok_or_else(|| E::invalid_value(Unexpected::Unsigned(bits), &self))
        }

        fn visit_str<E: Error>(self, text: &str) -> Result<Handle, E> {
            let parse = |(slot, generation): (&str, &str)| {
                Some(Handle { slot: slot.parse().ok()?, generation: generation.parse().ok()? })
            };
            text.split_once('v').and_then(parse).ok_or_else(|| E::invalid_value(Unexpected::Str(text), &self))
        }
    }
}
