//! The macros without the `tracy` feature. Their arguments are not evaluated.

/// Opens a zone with a literal name, which lasts to the end of the enclosing block.
#[macro_export]
macro_rules! zone {
    ($name:literal) => {};
}

/// Marks the end of a frame in the frame set with this literal name.
#[macro_export]
macro_rules! frame {
    ($name:literal) => {};
}

/// Adds a count to the plot with this literal name.
#[macro_export]
macro_rules! plot {
    ($name:literal, $count:expr) => {
        let _ = || $count;
    };
}

/// Names the calling thread, which is about to help as this worker. It keeps a name that it already has, with a number
/// added if another thread has that name too.
#[macro_export]
macro_rules! thread {
    ($worker:expr) => {
        let _ = || $worker;
    };
}
