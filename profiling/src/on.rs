//! The macros with the `tracy` feature.

use std::cell::Cell;

pub use tracy_client;

/// The profiler's client, started on first use. It listens on loopback and records only while a viewer is attached.
pub fn client() -> tracy_client::Client {
    tracy_client::Client::start()
}

/// Gives the calling thread a name in the profiler, once. A thread that has a name keeps it.
pub fn name_thread(worker: usize) {
    thread_local!(static NAMED: Cell<bool> = const { Cell::new(false) });
    if !NAMED.replace(true) {
        let name = std::thread::current().name().map_or_else(|| format!("sweep2d worker {worker}"), str::to_owned);
        client().set_thread_name(&name);
    }
}

/// Opens a zone with a literal name, which lasts to the end of the enclosing block.
#[macro_export]
macro_rules! zone {
    ($name:literal) => {
        let _zone = $crate::client().span($crate::tracy_client::span_location!($name), 0);
    };
}

/// Marks the end of a frame in the frame set with this literal name.
#[macro_export]
macro_rules! frame {
    ($name:literal) => {
        $crate::client().secondary_frame_mark($crate::tracy_client::frame_name!($name))
    };
}

/// Adds a count to the plot with this literal name.
#[macro_export]
macro_rules! plot {
    ($name:literal, $count:expr) => {
        $crate::client().plot($crate::tracy_client::plot_name!($name), $count as f64)
    };
}

/// Names the calling thread after its worker number, unless the thread already has a name.
#[macro_export]
macro_rules! thread {
    ($worker:expr) => {
        $crate::name_thread($worker)
    };
}
