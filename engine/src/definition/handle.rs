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

macro_rules! handles {
    ($($name:ident $noun:literal),*) => {$(
        #[doc = concat!("Names a ", $noun, " of one world and its clones, and is refused once the ", $noun, " is gone.")]
        ///
        /// Its value depends on the history of the world, so it has no order. Peers and files use keys instead.
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub struct $name(pub(crate) Handle);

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
