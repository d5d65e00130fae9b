//! What stands between a caller and the engine: statuses, pointers, locks and the sizes of definitions.

mod bytes;
mod convert;
mod object;
mod pointers;
mod sized;
mod status;

pub use bytes::sw2_bytes;
pub use convert::{Mirror, all_to_engine};
pub(crate) use convert::{enumeration, fields};
pub(crate) use object::object;
pub use object::{Object, create, edit, free, free_unless, get, inspect, read, value, write};
#[cfg(any(feature = "scenes", not(target_family = "wasm")))]
pub use pointers::text;
pub use pointers::{List, Output, optional, reclaim, slice, slice_mut};
pub(crate) use sized::definition;
pub use sized::{Definition, init, read_definition, read_definitions, read_or_default, write_definition};
pub use status::{Failure, Result, call, sw2_status};
