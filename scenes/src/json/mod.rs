//! The JSON dialect of scene files: how it is decoded, read and written. The keys themselves are in `model`.

pub(crate) mod keys;
pub(crate) mod node;
pub(crate) mod output;
pub(crate) mod part;
pub(crate) mod text;
pub(crate) mod values;
