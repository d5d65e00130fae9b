//! `sweep2d._engine`: the native part of the Python package, which the classes in `python/sweep2d` wrap.
//!
//! Handles cross the border as integers, and definitions as the JSON that they have in a scene file. So the keys, their
//! defaults and their checks are the scene reader's. `_engine.pyi` lists what is here.

mod arguments;
mod batch;
mod clock;
mod definitions;
mod drawing;
mod errors;
mod events;
mod files;
mod gameplay;
mod guarded;
mod hooks;
mod json;
mod objects;
mod quantities;
mod queries;
mod script;
mod world;

#[pyo3::pymodule]
mod _engine {
    #[pymodule_export]
    use super::batch::Batch;
    #[pymodule_export]
    use super::clock::Clock;
    #[pymodule_export]
    use super::files::{Checkpoint, Replay};
    #[pymodule_export]
    use super::gameplay::{Rope, trace_bitmap, trace_heights};
    #[pymodule_export]
    use super::world::{World, builtin_scene};
    #[pymodule_export]
    const SIMULATION_VERSION: u32 = sweep2d::SIMULATION_VERSION;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
