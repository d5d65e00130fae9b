//! Tables of keys. A type lists its keys once, and gets from that list the keys that are allowed, its reader and its
//! writer, so that the three cannot disagree.

use super::node::{Node, Object, ReadResult};
use super::output::{Json, ObjectWriter};
use super::values::word;

/// A struct's keys that may be left out of a file. [`optional_keys`] implements it.
pub(crate) trait OptionalKeys {
    const KEYS: &[&str];

    /// Overwrites each field whose key is in the object.
    fn read_keys(&mut self, object: &Object) -> ReadResult<()>;

    /// Writes each field that differs from the same field of `default`.
    fn write_keys(&self, default: &Self, writer: &mut ObjectWriter);
}

/// Reads an object that has only the optional keys of `T`.
pub(crate) fn record<T: OptionalKeys + Default>(node: Node) -> ReadResult<T> {
    let object = node.object()?;
    object.allow(&[T::KEYS])?;
    let mut record = T::default();
    record.read_keys(&object)?;
    Ok(record)
}

/// An enum that is written as an object in which one key, the tag, names the variant. [`tagged_keys`] implements it.
pub(crate) trait Tagged: Sized {
    const TAG: &str;
    /// What error messages call the tag's value, such as "joint kind".
    const DESCRIPTION: &str;
    /// The tag's value for each variant.
    const NAMES: &[&str];
    /// For each variant, the keys of its own fields and those of its flattened field.
    const KEYS: &[&[&[&str]]];

    fn read_variant(name: &str, object: &Object) -> ReadResult<Self>;

    /// Writes the tag, and then the variant's keys.
    fn write_variant(&self, writer: &mut ObjectWriter);

    /// Reads the variant that the tag names. Refuses a key that is neither the variant's nor in `shared_keys`.
    fn read(object: &Object, shared_keys: &[&[&'static str]]) -> ReadResult<Self> {
        let mut allowed: Vec<&[&str]> = vec![&[Self::TAG]];
        allowed.extend(shared_keys);
        if object.get(Self::TAG).is_none() {
            // The tag may be misspelt. Reporting that unknown key helps more than reporting the tag as missing.
            allowed.extend(Self::KEYS.concat());
            object.allow(&allowed)?;
        }
        let variant = word(object.require(Self::TAG)?, Self::DESCRIPTION, Self::NAMES)?;
        allowed.extend(Self::KEYS[variant]);
        object.allow(&allowed)?;
        Self::read_variant(Self::NAMES[variant], object)
    }
}

/// An enum with no fields, which is written as one word.
pub(crate) trait Keyword: Copy + PartialEq + 'static {
    /// What error messages call the word, such as "body kind".
    const DESCRIPTION: &str;
    const NAMES: &[&str];
    /// In the same order as the names.
    const VALUES: &[Self];
}

pub(crate) fn keyword<T: Keyword>(node: Node) -> ReadResult<T> {
    word(node, T::DESCRIPTION, T::NAMES).map(|index| T::VALUES[index])
}

impl<T: Keyword> Json for T {
    fn write(&self, out: &mut String) {
        let index = T::VALUES.iter().position(|value| value == self);
        index.map(|index| T::NAMES[index].to_owned()).write(out);
    }
}

/// Implements [`OptionalKeys`] from a list of `field: reader`.
///
/// A key has the name of its field, and keys are written in the order of the list. A reader is a function from a
/// [`Node`] to the field's value, such as those in `values`.
macro_rules! optional_keys {
    ($owner:ty { $($field:ident: $read:expr),* $(,)? }) => {
        impl $crate::json::keys::OptionalKeys for $owner {
            const KEYS: &[&str] = &[$(stringify!($field)),*];

            fn read_keys(&mut self, object: &$crate::json::node::Object) -> $crate::json::node::ReadResult<()> {
                $(if let Some(node) = object.get(stringify!($field)) {
                    self.$field = $read(node)?;
                })*
                Ok(())
            }

            fn write_keys(&self, default: &Self, writer: &mut $crate::json::output::ObjectWriter) {
                $(writer.put_unless_default(stringify!($field), &self.$field, &default.$field);)*
            }
        }
    };
}

/// Implements [`Tagged`] from a list of `"name" => Variant { field: reader }`.
///
/// A field's key is required, unless `=> default VALUE` follows its reader. `flatten field: Type` after the braces
/// puts the [`OptionalKeys`] of that field in the same object as the variant's own keys.
macro_rules! tagged_keys {
    ($owner:ty, tag = $tag:literal, description = $description:literal, $(
        $name:literal => $variant:ident { $($field:ident: $read:expr $(=> default $default:expr)?),* $(,)? }
        $(flatten $flattened:ident: $flattened_type:ty)?,
    )*) => {
        impl $crate::json::keys::Tagged for $owner {
            const TAG: &str = $tag;
            const DESCRIPTION: &str = $description;
            const NAMES: &[&str] = &[$($name),*];
            const KEYS: &[&[&[&str]]] = &[$(&[&[$(stringify!($field)),*], $(<$flattened_type>::KEYS)?]),*];

            fn read_variant(name: &str, object: &$crate::json::node::Object) -> $crate::json::node::ReadResult<Self> {
                match name {
                    $($name => Ok(Self::$variant {
                        $($field: tagged_keys!(@read object, $field, $read $(, $default)?),)*
                        $($flattened: {
                            let mut flattened = <$flattened_type>::default();
                            flattened.read_keys(object)?;
                            flattened
                        })?
                    }),)*
                    _ => Err(object.node.expected($description)),
                }
            }

            fn write_variant(&self, writer: &mut $crate::json::output::ObjectWriter) {
                match self {
                    $(Self::$variant { $($field,)* $($flattened)? } => {
                        writer.put($tag, $name);
                        $(tagged_keys!(@write writer, $field $(, $default)?);)*
                        $($flattened.write_keys(&<$flattened_type>::default(), writer);)?
                    })*
                }
            }
        }
    };
    (@read $object:ident, $field:ident, $read:expr) => {
        $read($object.require(stringify!($field))?)?
    };
    (@read $object:ident, $field:ident, $read:expr, $default:expr) => {
        $object.get(stringify!($field)).map_or(Ok($default), $read)?
    };
    (@write $writer:ident, $field:ident) => {
        $writer.put(stringify!($field), $field)
    };
    (@write $writer:ident, $field:ident, $default:expr) => {
        $writer.put_unless_default(stringify!($field), $field, &$default)
    };
}

pub(crate) use {optional_keys, tagged_keys};
