//! The two kinds of table in the schema. One table gives a type its keys, its reader and its writer, so that the three
//! cannot disagree.

use super::node::{Node, Object, Read};
use super::output::Fields;
use super::values::word;

/// A struct whose keys may all be left out.
pub(super) trait Record {
    const KEYS: &[&str];

    fn read_keys(&mut self, object: &Object) -> Read<()>;

    fn write_keys(&self, default: &Self, fields: &mut Fields);
}

/// An enum that one key chooses a variant of.
pub(super) trait Kinds: Sized {
    /// The key that chooses.
    const TAG: &str;
    /// What messages call its value.
    const WHAT: &str;
    const NAMES: &[&str];
    /// For each name, the lists of its own keys.
    const KEYS: &[&[&[&str]]];

    fn read_variant(name: &str, object: &Object) -> Read<Self>;

    fn write_variant(&self, fields: &mut Fields);

    /// Reads the variant, and refuses any key that is neither its own nor `shared`.
    fn read(object: &Object, shared: [&[&'static str]; 2]) -> Read<Self> {
        let common = [&[Self::TAG], shared[0], shared[1]];
        if object.get(Self::TAG).is_none() {
            // A misspelt tag is a better thing to report than a missing one.
            object.allow(&[&common[..], &Self::KEYS.concat()].concat())?;
        }
        let index = word(object.require(Self::TAG)?, Self::WHAT, Self::NAMES)?;
        object.allow(&[&common, Self::KEYS[index]].concat())?;
        Self::read_variant(Self::NAMES[index], object)
    }
}

/// Reads an object that holds one record and nothing else.
pub(super) fn record<T: Record + Default>(node: Node) -> Read<T> {
    let object = node.object()?;
    object.allow(&[T::KEYS])?;
    let mut record = T::default();
    record.read_keys(&object).map(|()| record)
}

/// Implements [`Record`] from a list of `field: reader`.
macro_rules! optional_keys {
    ($owner:ty { $($field:ident: $read:expr),* $(,)? }) => {
        impl Record for $owner {
            const KEYS: &[&str] = &[$(stringify!($field)),*];

            fn read_keys(&mut self, object: &Object) -> Read<()> {
                $(if let Some(node) = object.get(stringify!($field)) {
                    self.$field = $read(node)?;
                })*
                Ok(())
            }

            fn write_keys(&self, default: &Self, fields: &mut Fields) {
                $(fields.put_unless(stringify!($field), &self.$field, &default.$field);)*
            }
        }
    };
}

/// Implements [`Kinds`] from a list of `"name" => Variant { field: reader }`. A field is required unless `=> default`
/// follows it. `+ field: Type` after the braces adds the keys of a [`Record`].
macro_rules! kinds {
    ($owner:ty, $tag:literal, $what:literal, $(
        $name:literal => $variant:ident { $($field:ident: $read:expr $(=> $default:expr)?),* $(,)? }
        $(+ $rest:ident: $record:ty)?,
    )*) => {
        impl Kinds for $owner {
            const TAG: &str = $tag;
            const WHAT: &str = $what;
            const NAMES: &[&str] = &[$($name),*];
            const KEYS: &[&[&[&str]]] = &[$(&[&[$(stringify!($field)),*], $(<$record>::KEYS)?]),*];

            fn read_variant(name: &str, object: &Object) -> Read<Self> {
                match name {
                    $($name => Ok(Self::$variant {
                        $($field: kinds!(@read object, $field, $read $(, $default)?),)*
                        $($rest: {
                            let mut rest = <$record>::default();
                            rest.read_keys(object)?;
                            rest
                        })?
                    }),)*
                    _ => Err(object.node.expected($what)),
                }
            }

            fn write_variant(&self, fields: &mut Fields) {
                match self {
                    $(Self::$variant { $($field,)* $($rest)? } => {
                        fields.put($tag, $name);
                        $(kinds!(@write fields, $field $(, $default)?);)*
                        $($rest.write_keys(&<$record>::default(), fields);)?
                    })*
                }
            }
        }
    };
    (@read $object:ident, $field:ident, $read:expr) => { $read($object.require(stringify!($field))?)? };
    (@read $object:ident, $field:ident, $read:expr, $default:expr) => {
        $object.get(stringify!($field)).map_or(Ok($default), $read)?
    };
    (@write $fields:ident, $field:ident) => { $fields.put(stringify!($field), $field) };
    (@write $fields:ident, $field:ident, $default:expr) => { $fields.put_unless(stringify!($field), $field, &$default) };
}

pub(super) use {kinds, optional_keys};
