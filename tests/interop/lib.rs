//! Tests of the features that join the engine to other crates.
#![cfg(test)]

mod saved_games;
mod serde_types;
mod vectors;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// A value after a trip through JSON, and after one through a binary format that does not describe itself.
///
/// The JSON stays a tree. Reading doubles exactly from text takes `float_roundtrip`, and turning that on here would
/// change how the rest of the workspace's tests read scene files.
fn round_trips<T: Serialize + DeserializeOwned>(value: &T) -> [T; 2] {
    [
        serde_json::from_value(serde_json::to_value(value).unwrap()).unwrap(),
        postcard::from_bytes(&postcard::to_allocvec(value).unwrap()).unwrap(),
    ]
}
