//! The Rust blocks of `docs/*.md` as doctests: `cargo test -p sweep2d-manual`.
//!
//! Each runs after `prelude.txt`, which defines the names that pages use without defining. So the pages need no hidden
//! lines, which only rustdoc would hide.

#[cfg(doctest)]
include!(concat!(env!("OUT_DIR"), "/pages.rs"));
