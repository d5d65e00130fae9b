//! The C interface of sweep2d. cbindgen writes `include/sweep2d.h` from this crate, with its doc comments.
//!
//! # Safety
//! Every exported function has one contract, which the top of the header states: a pointer is null, or it points at
//! what its type and its count say for the length of the call. Only `boundary` dereferences a caller's pointer, and it
//! checks all that can be checked. The other modules hand their arguments on to it.
#![allow(non_camel_case_types, unsafe_code, unsafe_op_in_unsafe_fn, clippy::missing_safety_doc)]

// The header lists the functions in the order of these groups.
mod boundary;
mod definitions;
mod values;

mod world;

mod stepping;

mod events;

mod body;
mod body_edits;

mod shape;

mod joint;

mod bulk;
mod checkpoint;
mod drawing;
mod files;
mod gameplay;
mod queries;
mod regions;
mod replay;

#[cfg(not(target_family = "wasm"))]
mod batch;
#[cfg(not(target_family = "wasm"))]
mod native;
#[cfg(feature = "scenes")]
mod scenes;

/// cbindgen:ignore
#[cfg(target_family = "wasm")]
mod javascript;
