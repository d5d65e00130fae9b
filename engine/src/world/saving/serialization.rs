//! A snapshot in a serde format: its bytes with their handles, which a text format holds as hexadecimal digits.

use std::fmt;

use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::snapshot::Snapshot;

/// Writes [`Snapshot::to_bytes_with_handles`], so handles that are saved beside the snapshot stay valid.
impl Serialize for Snapshot {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let bytes = self.to_bytes_with_handles();
        if serializer.is_human_readable() {
            serializer.serialize_str(&to_hex(&bytes))
        } else {
            serializer.serialize_bytes(&bytes)
        }
    }
}

/// Damaged input is an error of the format's own type, with the message of the [`FileError`](crate::FileError).
impl<'de> Deserialize<'de> for Snapshot {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // Serde's buffer for flattened and untagged types claims to be text even when it holds bytes.
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(SnapshotVisitor)
        } else {
            deserializer.deserialize_byte_buf(SnapshotVisitor)
        }
    }
}

struct SnapshotVisitor;

impl Visitor<'_> for SnapshotVisitor {
    type Value = Snapshot;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a snapshot, as bytes or as hexadecimal digits")
    }

    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<Snapshot, E> {
        Snapshot::from_bytes(bytes).map_err(|error| E::custom(format_args!("cannot read the snapshot: {error}")))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Snapshot, E> {
        let bytes = from_hex(text).ok_or_else(|| E::custom("the snapshot is not pairs of hexadecimal digits"))?;
        self.visit_bytes(&bytes)
    }
}

fn to_hex(bytes: &[u8]) -> String {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.map(|digit| char::from(b"0123456789abcdef"[usize::from(digit)])).collect()
}

fn from_hex(text: &str) -> Option<Vec<u8>> {
    let (pairs, []) = text.as_bytes().as_chunks() else { return None };
    let digit = |character: u8| char::from(character).to_digit(16).map(|digit| digit as u8);
    pairs.iter().map(|&[high, low]| Some(digit(high)? << 4 | digit(low)?)).collect()
}
