//! Tracy zones, frame marks and plots for sweep2d. Without the `tracy` feature every macro expands to nothing.

#[cfg(feature = "tracy")]
mod on;
#[cfg(feature = "tracy")]
#[doc(hidden)]
pub use on::{client, name_thread, tracy_client};

#[cfg(not(feature = "tracy"))]
mod off;
