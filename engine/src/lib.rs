//! A 2D rigid-body physics engine: data-oriented, SIMD, multithreaded and deterministic.

mod broadphase;
mod definition;
mod islands;
mod narrowphase;
mod storage;
mod geometry;
mod math;
mod parallel;
mod simd;

pub use definition::{
    Body, BodyId, BodyKind, Chain, Error, Filter, Fluid, Geometry, Joint, JointId, JointKind, Mixing, Motor, Result,
    Settings, Shape, ShapeId, ShapeTag, Spring, limits,
};
pub use math::{Pose, Position, Vec2};
pub use simd::Simd;
