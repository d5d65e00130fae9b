//! A 2D rigid-body physics engine: data-oriented, SIMD, multithreaded and deterministic.
//!
//! ```
//! use sweep2d::{Body, Shape, World};
//!
//! let mut world = World::new();
//! world.insert(Body::fixed().at([0.0, -0.5]).shape(Shape::rectangle(20.0, 1.0)))?;
//! let ball = world.insert(Body::dynamic().at([0.0, 4.0]).shape(Shape::circle(0.5)))?;
//! for _ in 0..120 {
//!     world.step();
//! }
//! assert!((world.body(ball)?.position().y - 0.5).abs() < 0.01);
//! # Ok::<(), sweep2d::Error>(())
//! ```
//!
//! Lengths are in world units, which are metres unless [`Settings::length_unit`](field@Settings::length_unit) says
//! otherwise. Masses are in kilograms, times in seconds, and angles in radians from x towards y.
#![warn(clippy::missing_errors_doc)]

// The layers, lowest first. Each uses only its own line and those above; `tests/layers.rs` checks that.
//   math, simd, parallel
//   definition, geometry, storage
//   broadphase, narrowphase, islands, solver, continuous, sensors, query
//   state
//   step
//   files
//   world
//   gameplay, draw
mod broadphase;
mod continuous;
mod definition;
mod draw;
mod files;
mod gameplay;
mod geometry;
mod islands;
mod math;
mod narrowphase;
mod parallel;
mod query;
mod sensors;
mod simd;
mod solver;
mod state;
mod step;
mod storage;
mod world;

pub use definition::{
    Body, BodyId, BodyKind, BodyTag, Chain, ContactEdit, Error, Filter, Fluid, Geometry, GravityField, Hooks, Joint,
    JointId, JointKind, Mixing, Motor, Result, Settings, Shape, ShapeId, ShapeTag, Solver, Spring, limits,
};
pub use draw::{Canvas, Color, Coloring, DrawOptions, DrawnShape};
#[doc(hidden)]
pub use files::replace_file;
pub use files::{Difference, FileError, SIMULATION_VERSION, Subject};
pub use gameplay::{Character, Clock, CutReport, Explosion, Frame, Movement, Rope, RopeParts, Smoothing};
#[cfg(feature = "regions")]
pub use gameplay::{Cutter, Region};
pub use math::{Pose, Position, Vec2};
pub use parallel::Sharing;
pub use query::{QueryFilter, QueryHit, Ray};
pub use simd::Simd;
pub use state::{BrokenJoint, Events, Fault, Grab, Hit, ShapePair, Warning};
pub use step::Stats;
pub use world::{
    Batch, BodyMut, BodyRef, BodyState, Checkpoint, Contact, JointMut, JointRef, Replay, ReplayError, Selection,
    ShapeMut, ShapeRef, Snapshot, Verdict, World,
};

/// The README's programs are compiled and run as tests. Cargo knows where it is, in the checkout and in an archive.
#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Readme;
