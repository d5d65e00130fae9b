//! Values as bytes.
//!
//! Format 1 is positional: a struct is its fields in a fixed order. A field that came later is an *added field*. It is
//! stored beside those bytes under a name, and only if it differs from its default. `macros.rs` says how to add one.

mod added;
mod body;
mod definitions;
mod handles;
mod macros;
mod primitives;
mod resolver;
pub(super) mod values;

pub(crate) use added::Encoded;
pub(super) use added::check_added_names;
pub(super) use body::ADDED_NAMES as BODY_ADDED_NAMES;
pub(super) use definitions::ADDED_NAMES as DEFINITION_ADDED_NAMES;
pub(super) use macros::encodings;
pub(super) use resolver::KeyResolver;
pub(super) use values::{Codec, EncodeBuffer, decode, describe};
