//! Tracy zones, frame marks and plots for sweep2d. Without the `tracy` feature every macro expands to nothing.

#[cfg(feature = "tracy")]
mod on;
#[cfg(feature = "tracy")]
mod thread_names;
#[cfg(feature = "tracy")]
#[doc(hidden)]
pub use {
    on::{client, tracy_client},
    thread_names::name_thread,
};

#[cfg(not(feature = "tracy"))]
mod off;
