//! The [`Codec`] trait, and the encoder and decoder that its implementations use.

use std::fmt::{self, Debug, Write};

use super::added::{AddedField, Encoded};
use super::resolver::KeyResolver;
use crate::files::error::{FileError, Result, require};
use crate::math::CompactSort;
use crate::storage::Registry;

/// A type with one encoding, which is the same on every platform and for all equal values.
pub(crate) trait Codec: Sized {
    fn encode(&self, encoder: &mut Encoder);
    fn decode(decoder: &mut Decoder) -> Result<Self>;
}

/// Holds one encoded value at a time, and keeps its memory for the next.
#[derive(Default)]
pub(crate) struct EncodeBuffer {
    content: Vec<u8>,
    added: Vec<u8>,
}

impl EncodeBuffer {
    /// Encodes a value of the world that has this registry, in place of the last value.
    pub fn encode(&mut self, registry: &Registry, value: &impl Codec) -> Encoded<'_> {
        self.content.clear();
        self.added.clear();
        let mut encoder = Encoder { content: &mut self.content, added: Vec::new(), registry, description: None };
        value.encode(&mut encoder);
        let mut fields: Vec<AddedField> = encoder.added.iter().map(OwnedAddedField::borrow).collect();
        fields.compact_sort_by_key(AddedField::sort_key);
        debug_assert!(fields.is_sorted_by(|a, b| a.sort_key() < b.sort_key()), "two added fields share a name");
        for field in fields {
            field.append_to(&mut self.added);
        }
        self.encoded()
    }

    /// The last value.
    pub fn encoded(&self) -> Encoded<'_> {
        Encoded { content: &self.content, added: &self.added }
    }
}

/// An [`AddedField`] that waits to be sorted into its list.
struct OwnedAddedField {
    offset: u64,
    name: &'static str,
    value: EncodeBuffer,
}

impl OwnedAddedField {
    fn borrow(&self) -> AddedField<'_> {
        AddedField { offset: self.offset, name: self.name.as_bytes(), value: self.value.encoded() }
    }
}

/// One number, flag or choice of variant in a value, for people to read.
#[derive(PartialEq)]
pub(crate) struct DescribedScalar {
    /// Such as `shapes[0].definition.friction`.
    pub path: String,
    pub text: String,
}

/// Lists every scalar in a value, in the order of encoding. Added fields are listed even if they have their defaults.
pub(crate) fn describe(registry: &Registry, value: &impl Codec) -> Vec<DescribedScalar> {
    let mut description = Description::default();
    let content = &mut Vec::new();
    value.encode(&mut Encoder { content, added: Vec::new(), registry, description: Some(&mut description) });
    description.scalars
}

#[derive(Default)]
struct Description {
    /// The path of the value that is being encoded.
    path: String,
    scalars: Vec<DescribedScalar>,
}

/// Encodes values of one world.
pub(crate) struct Encoder<'a> {
    content: &'a mut Vec<u8>,
    added: Vec<OwnedAddedField>,
    /// Turns handles into keys.
    pub registry: &'a Registry,
    /// Only [`describe`] sets this.
    description: Option<&'a mut Description>,
}

impl Encoder<'_> {
    /// Writes a number, a flag or a choice of variant. `text` is how a description shows it.
    #[inline]
    pub fn scalar(&mut self, bytes: &[u8], text: &dyn Debug) {
        self.content.extend_from_slice(bytes);
        if let Some(Description { path, scalars }) = &mut self.description {
            scalars.push(DescribedScalar { path: path.trim_start_matches('.').into(), text: format!("{text:?}") });
        }
    }

    /// Writes a positional field. Its name only goes into a description.
    #[inline]
    pub fn field(&mut self, field: &str, value: &impl Codec) {
        self.nested(format_args!(".{field}"), value);
    }

    /// Writes an added field under its stable `name`, unless it has its default. Call this after the last positional
    /// field of the struct.
    pub fn added_field<T: Codec + PartialEq>(&mut self, name: &'static str, field: &str, value: &T, default: T) {
        if self.description.is_some() {
            // Two descriptions are compared item by item, so neither may leave a field out.
            self.field(field, value);
        } else if *value != default {
            let mut buffer = EncodeBuffer::default();
            buffer.encode(self.registry, value);
            self.added.push(OwnedAddedField { offset: self.content.len() as u64, name, value: buffer });
        }
    }

    /// Writes items with no count before them.
    pub fn items(&mut self, items: &[impl Codec]) {
        for (index, item) in items.iter().enumerate() {
            self.nested(format_args!("[{index}]"), item);
        }
    }

    /// Writes a count, and then the items.
    pub fn list(&mut self, items: &[impl Codec]) {
        self.field("count", &(items.len() as u32));
        self.items(items);
    }

    /// Writes a value with `path_segment` appended to the description's path.
    #[inline]
    fn nested(&mut self, path_segment: fmt::Arguments, value: &impl Codec) {
        let mut outer_length = 0;
        if let Some(description) = &mut self.description {
            outer_length = description.path.len();
            description.path.write_fmt(path_segment).expect("a string accepts any text");
        }
        value.encode(self);
        if let Some(description) = &mut self.description {
            description.path.truncate(outer_length);
        }
    }
}

/// Decodes one value, which must use up all the content and all the added fields.
pub(crate) fn decode<T: Codec>(encoded: Encoded, resolver: &mut dyn KeyResolver) -> Result<T> {
    let added = AddedField::parse_list(encoded.added)?;
    let mut decoder = Decoder { content: encoded.content, offset: 0, added, added_used: 0, resolver };
    let value = decoder.read()?;
    require(decoder.offset == decoder.content.len(), "a section is longer than what it holds")?;
    require(decoder.added_used == decoder.added.len(), "an added field belongs to nothing")?;
    Ok(value)
}

/// Decodes values for one world.
pub(crate) struct Decoder<'a> {
    content: &'a [u8],
    /// How much of the content has been read.
    offset: usize,
    /// Sorted by [`AddedField::sort_key`].
    added: Vec<AddedField<'a>>,
    added_used: usize,
    /// Turns keys into slots.
    pub resolver: &'a mut dyn KeyResolver,
}

impl Decoder<'_> {
    #[inline]
    pub fn read<T: Codec>(&mut self) -> Result<T> {
        T::decode(self)
    }

    #[inline]
    pub fn read_bytes<const N: usize>(&mut self) -> Result<[u8; N]> {
        let Some(bytes) = self.content[self.offset..].first_chunk() else {
            return Err(FileError::Malformed("a section is shorter than what it holds"));
        };
        self.offset += N;
        Ok(*bytes)
    }

    /// An added field of the struct whose positional fields have just been read, or its default if the file has none.
    pub fn added_field<T: Codec + PartialEq>(&mut self, name: &str, default: T) -> Result<T> {
        let sort_key = (self.offset as u64, name.as_bytes());
        let Ok(index) = self.added.binary_search_by_key(&sort_key, AddedField::sort_key) else { return Ok(default) };
        self.added_used += 1;
        let value = decode(self.added[index].value, self.resolver)?;
        require(value != default, "an added field is stored though it has its default")?;
        Ok(value)
    }
}
