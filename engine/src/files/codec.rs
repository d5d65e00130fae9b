//! Values as bytes. The macros name every field and variant, so a type cannot grow without its encoding.

use std::fmt::Debug;
use std::sync::Arc;

use super::error::{FileError, Result, require};
use super::names::Names;
use crate::storage::Registry;

/// Something with one encoding, which is the same on every platform and for all equal values.
pub(crate) trait Codec: Sized {
    fn write(&self, out: &mut Writer);
    fn read(from: &mut Reader) -> Result<Self>;
}

/// Writes values of one world, whose handles it turns into keys.
pub(crate) struct Writer<'a> {
    bytes: &'a mut Vec<u8>,
    pub registry: &'a Registry,
    trace: Option<Trace>,
}

/// What has been written, in words.
#[derive(Default)]
struct Trace {
    path: String,
    fields: Vec<(String, String)>,
}

impl<'a> Writer<'a> {
    pub fn new(bytes: &'a mut Vec<u8>, registry: &'a Registry) -> Self {
        Self { bytes, registry, trace: None }
    }

    /// The path and text of each number, flag and choice in a value.
    pub fn describe(registry: &Registry, value: &impl Codec) -> Vec<(String, String)> {
        let mut out = Writer { bytes: &mut Vec::new(), registry, trace: Some(Trace::default()) };
        value.write(&mut out);
        out.trace.unwrap_or_default().fields
    }

    #[inline]
    pub fn leaf(&mut self, bytes: &[u8], value: &dyn Debug) {
        self.bytes.extend_from_slice(bytes);
        if let Some(Trace { path, fields }) = &mut self.trace {
            fields.push((path.trim_start_matches('.').into(), format!("{value:?}")));
        }
    }

    #[inline]
    pub fn field(&mut self, name: &str, value: &impl Codec) {
        self.within(|| format!(".{name}"), value);
    }

    #[inline]
    fn within(&mut self, step: impl FnOnce() -> String, value: &impl Codec) {
        let length = self.trace.as_mut().map(|trace| (trace.path.len(), trace.path.push_str(&step())).0);
        value.write(self);
        if let Some((trace, length)) = self.trace.as_mut().zip(length) {
            trace.path.truncate(length);
        }
    }

    fn items(&mut self, items: &[impl Codec]) {
        items.iter().enumerate().for_each(|(index, item)| self.within(|| format!("[{index}]"), item));
    }

    pub fn list(&mut self, items: &[impl Codec]) {
        self.field("count", &(items.len() as u32));
        self.items(items);
    }
}

/// Reads values into one world, in which it looks keys up.
pub(crate) struct Reader<'a> {
    bytes: &'a [u8],
    pub names: &'a mut dyn Names,
}

impl Reader<'_> {
    /// The one value that these bytes hold.
    pub fn whole<T: Codec>(bytes: &[u8], names: &mut dyn Names) -> Result<T> {
        let mut from = Reader { bytes, names };
        let value = from.get()?;
        require(from.bytes.is_empty(), "a section is longer than what it holds").map(|()| value)
    }

    #[inline]
    pub fn get<T: Codec>(&mut self) -> Result<T> {
        T::read(self)
    }

    #[inline]
    fn take<const N: usize>(&mut self) -> Result<[u8; N]> {
        let Some((bytes, rest)) = self.bytes.split_first_chunk() else {
            return Err(FileError::Malformed("a section is shorter than what it holds"));
        };
        self.bytes = rest;
        Ok(*bytes)
    }
}

macro_rules! integers {
    ($($kind:ty),*) => {$(
        impl Codec for $kind {
            fn write(&self, out: &mut Writer) {
                out.leaf(&self.to_le_bytes(), self);
            }

            fn read(from: &mut Reader) -> Result<Self> {
                from.take().map(Self::from_le_bytes)
            }
        }
    )*};
}
integers!(u8, u32, u64, i32);

macro_rules! floats {
    ($($kind:ty),*) => {$(
        impl Codec for $kind {
            fn write(&self, out: &mut Writer) {
                // Adding zero turns -0 into 0.
                let value = self + 0.0;
                out.leaf(&value.to_le_bytes(), &value);
            }

            fn read(from: &mut Reader) -> Result<Self> {
                let value = Self::from_le_bytes(from.take()?);
                require(value.is_finite(), "a number is not finite").map(|()| value)
            }
        }
    )*};
}
floats!(f32, f64);

impl Codec for bool {
    fn write(&self, out: &mut Writer) {
        out.leaf(&[u8::from(*self)], self);
    }

    fn read(from: &mut Reader) -> Result<Self> {
        let byte: u8 = from.get()?;
        require(byte < 2, "a flag is neither 0 nor 1").map(|()| byte == 1)
    }
}

impl<T: Codec> Codec for Option<T> {
    fn write(&self, out: &mut Writer) {
        out.leaf(&[u8::from(self.is_some())], &format_args!("{}", if self.is_some() { "set" } else { "not set" }));
        self.iter().for_each(|value| value.write(out));
    }

    fn read(from: &mut Reader) -> Result<Self> {
        from.get::<bool>()?.then(|| from.get()).transpose()
    }
}

impl<T: Codec, const N: usize> Codec for [T; N] {
    fn write(&self, out: &mut Writer) {
        out.items(self);
    }

    fn read(from: &mut Reader) -> Result<Self> {
        let mut items = [const { None }; N];
        items.iter_mut().try_for_each(|item| from.get().map(|value| *item = Some(value)))?;
        Ok(items.map(|item| item.expect("every item has been read")))
    }
}

impl<T: Codec> Codec for Vec<T> {
    fn write(&self, out: &mut Writer) {
        out.list(self);
    }

    /// It grows as items are read, so a false count allocates nothing.
    fn read(from: &mut Reader) -> Result<Self> {
        (0..from.get::<u32>()?).map(|_| from.get()).collect()
    }
}

impl<T: Codec> Codec for Arc<[T]> {
    fn write(&self, out: &mut Writer) {
        out.list(self);
    }

    fn read(from: &mut Reader) -> Result<Self> {
        from.get::<Vec<T>>().map(Self::from)
    }
}

/// Encodes structs as their fields, in the order given. That order is part of the file formats.
macro_rules! records {
    ($($name:ty { $($field:ident),* $(,)? })*) => {$(
        impl $crate::files::codec::Codec for $name {
            fn write(&self, out: &mut $crate::files::codec::Writer) {
                let Self { $($field),* } = self;
                $(out.field(stringify!($field), $field);)*
            }

            fn read(from: &mut $crate::files::codec::Reader) -> Result<Self, $crate::files::error::FileError> {
                Ok(Self { $($field: from.get()?),* })
            }
        }
    )*};
}
pub(crate) use records;

/// Encodes enums as a byte and then the variant's fields. A byte never changes its meaning.
macro_rules! choices {
    ($($name:ty { $($byte:literal => $variant:ident $({ $($field:ident),* })? $(($($item:ident),*))?,)* })*) => {$(
        impl $crate::files::codec::Codec for $name {
            fn write(&self, out: &mut $crate::files::codec::Writer) {
                match self {$(
                    Self::$variant $({ $($field),* })? $(($($item),*))? => {
                        out.leaf(&[$byte], &format_args!(stringify!($variant)));
                        $($(out.field(stringify!($field), $field);)*)?
                        $($(out.field(stringify!($item), $item);)*)?
                    }
                )*}
            }

            fn read(from: &mut $crate::files::codec::Reader) -> Result<Self, $crate::files::error::FileError> {
                match from.get::<u8>()? {
                    $($byte => {
                        $($(let $field = from.get()?;)*)?
                        $($(let $item = from.get()?;)*)?
                        Ok(Self::$variant $({ $($field),* })? $(($($item),*))?)
                    })*
                    byte => Err($crate::files::error::FileError::Newer {
                        what: format!("variant {byte} of {}", stringify!($name)),
                    }),
                }
            }
        }
    )*};
}
pub(crate) use choices;
