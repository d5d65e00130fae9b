//! Conversions of single values between a scene, which has double precision, and the engine, which mostly has single.

use sweep2d::limits::MAX_KEY;
use sweep2d::{Position, Vec2};

use crate::error::Problem;

/// A point or a vector: x, then y.
pub type Point = [f64; 2];

pub(crate) fn narrow(number: f64) -> f32 {
    number as f32
}

/// The double with the fewest digits that narrows to this number: 0.6, not 0.6000000238418579.
pub(super) fn widen(number: f32) -> f64 {
    match format!("{number:e}").parse() {
        Ok(shortest) if narrow(shortest) == number => shortest,
        _ => number.into(),
    }
}

pub(crate) fn to_vec2([x, y]: Point) -> Vec2 {
    Vec2::new(narrow(x), narrow(y))
}

pub(super) fn from_vec2(vector: Vec2) -> Point {
    [widen(vector.x), widen(vector.y)]
}

pub(crate) fn to_position([x, y]: Point) -> Position {
    Position::new(x, y)
}

pub(super) fn from_position(position: Position) -> Point {
    [position.x, position.y]
}

/// The key if the caller chose it. The engine's automatic keys lie above `MAX_KEY`, and a scene cannot state them.
pub(super) fn explicit_key(key: Option<u64>) -> Option<u64> {
    key.filter(|&key| key <= MAX_KEY)
}

/// The error for a kind of body, shape or joint that a newer engine has and scene files lack.
pub(super) fn unsupported_kind(kind: impl std::fmt::Debug) -> Problem {
    Problem::Value { expected: "a kind that scene files have".into(), found: format!("{kind:?}") }
}
