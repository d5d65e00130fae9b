//! The macros with the `tracy` feature.

pub use tracy_client;

/// The profiler's client, started on first use. It listens on loopback and records only while a viewer is attached.
pub fn client() -> tracy_client::Client {
    tracy_client::Client::start()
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

/// Names the calling thread, which is about to help as this worker. It keeps a name that it already has, with a number
/// added if another thread has that name too.
#[macro_export]
macro_rules! thread {
    ($worker:expr) => {
        $crate::name_thread($worker)
    };
}
