//! The list of added fields that goes with a value's positional bytes.
//!
//! An item is the offset in those bytes at which the field's struct ends, the field's name, and its encoded value.
//! Items are sorted by offset and then by name, so that the order in which fields are declared does not reach a file.

use crate::files::error::{FileError, Result, require};

/// The most bytes of an unknown name that an error quotes.
const MAX_QUOTED_NAME: usize = 80;

/// An encoded value. Equal values have equal encodings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Encoded<'a> {
    /// The positional bytes of format 1.
    pub content: &'a [u8],
    /// The list of added fields, at any depth in the value, that differ from their defaults.
    pub added: &'a [u8],
}

/// An item of the list.
#[derive(Clone, Copy)]
pub(super) struct AddedField<'a> {
    /// Where, in the content, the struct or variant that has this field ends.
    pub offset: u64,
    pub name: &'a [u8],
    /// The value, which may hold structs with added fields of their own.
    pub value: Encoded<'a>,
}

impl<'a> AddedField<'a> {
    pub fn sort_key(&self) -> (u64, &'a [u8]) {
        (self.offset, self.name)
    }

    pub fn append_to(&self, list: &mut Vec<u8>) {
        list.extend(self.offset.to_le_bytes());
        for part in [self.name, self.value.content, self.value.added] {
            list.extend((part.len() as u64).to_le_bytes());
            list.extend_from_slice(part);
        }
    }

    /// Splits a list into its items, and checks their order. The lists within their values stay unparsed.
    pub fn parse_list(mut list: &'a [u8]) -> Result<Vec<Self>> {
        let mut fields = Vec::new();
        while !list.is_empty() {
            fields.push(Self::take(&mut list).ok_or(FileError::Malformed("an added field is incomplete"))?);
        }
        require(fields.is_sorted_by(|a, b| a.sort_key() < b.sort_key()), "added fields are repeated or out of order")?;
        Ok(fields)
    }

    fn take(list: &mut &'a [u8]) -> Option<Self> {
        let offset = take_u64(list)?;
        let name = take_part(list)?;
        let content = take_part(list)?;
        let added = take_part(list)?;
        Some(Self { offset, name, value: Encoded { content, added } })
    }
}

fn take_u64(list: &mut &[u8]) -> Option<u64> {
    let (bytes, rest) = list.split_first_chunk()?;
    *list = rest;
    Some(u64::from_le_bytes(*bytes))
}

/// Takes a length, and then that many bytes.
fn take_part<'a>(list: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = usize::try_from(take_u64(list)?).ok()?;
    list.split_off(..length)
}

/// Refuses a list as [`FileError::Newer`] if it has a name, at any depth, that is not among the `known`.
pub(crate) fn check_added_names(list: &[u8], known: &[&[&str]]) -> Result<()> {
    // A loop and not recursion, since a file can nest lists deeply enough to overflow the call stack.
    let mut unchecked = AddedField::parse_list(list)?;
    while let Some(field) = unchecked.pop() {
        if !known.iter().copied().flatten().any(|name| name.as_bytes() == field.name) {
            let quoted = &field.name[..field.name.len().min(MAX_QUOTED_NAME)];
            return Err(FileError::Newer { what: format!("the field {}", quoted.escape_ascii()) });
        }
        unchecked.extend(AddedField::parse_list(field.value.added)?);
    }
    Ok(())
}
