//! A 2D rigid-body physics engine.
