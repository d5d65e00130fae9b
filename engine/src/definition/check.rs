//! Range checks on users' numbers.

use super::error::{Error, Result};
use super::limits::{MAX_COORDINATE, MAX_KEY, MAX_MAGNITUDE, MAX_SIZE};
use crate::math::{Pose, Position, Vec2};

/// A type whose range can be checked.
pub trait Number: Into<f64> + PartialOrd + Copy + ToString {
    const IS_COUNT: bool = false;
}

impl Number for f32 {}

impl Number for f64 {}

impl Number for u32 {
    const IS_COUNT: bool = true;
}

#[inline]
pub fn range<T: Number>(what: &'static str, value: T, low: T, high: T) -> Result<()> {
    if value >= low && value <= high { Ok(()) } else { Err(refusal(what, value, low, high)) }
}

#[cold]
fn refusal<T: Number>(what: &'static str, value: T, low: T, high: T) -> Error {
    // Converting through text shows an f32 as it was typed: 0.1, not 0.10000000149.
    let [value, low, high] = [value, low, high].map(|n| n.to_string().parse().unwrap_or(n.into()));
    if f64::is_finite(value) {
        Error::OutOfRange { what, value, low, high, is_count: T::IS_COUNT }
    } else {
        Error::NotFinite { what, value }
    }
}

/// Any number within the general limit.
#[inline]
pub fn number(what: &'static str, value: f32) -> Result<()> {
    range(what, value, -MAX_MAGNITUDE, MAX_MAGNITUDE)
}

/// A number that cannot be negative.
pub fn amount(what: &'static str, value: f32) -> Result<()> {
    range(what, value, 0.0, MAX_MAGNITUDE)
}

/// A maximum force or torque, or a breaking one. It may be as large as `f32::MAX`, which users give for no limit.
pub fn strength(what: &'static str, value: f32) -> Result<()> {
    range(what, value, 0.0, f32::MAX)
}

pub fn angle(what: &'static str, value: f64) -> Result<()> {
    range(what, value, -1e15, 1e15)
}

#[inline]
pub fn vector(what: &'static str, v: Vec2) -> Result<()> {
    number(what, v.x)?;
    number(what, v.y)
}

/// A vector that is no larger than a shape can be.
#[inline]
pub fn offset(what: &'static str, v: Vec2) -> Result<()> {
    range(what, v.x, -MAX_SIZE, MAX_SIZE)?;
    range(what, v.y, -MAX_SIZE, MAX_SIZE)
}

#[inline]
pub fn motor_speed(speed: f32) -> Result<()> {
    range("motor speed", speed, -1e9, 1e9)
}

pub fn position(what: &'static str, p: Position) -> Result<()> {
    [p.x, p.y].into_iter().try_for_each(|n| range(what, n, -MAX_COORDINATE, MAX_COORDINATE))
}

pub fn pose(pose: Pose) -> Result<()> {
    position("position", pose.position).and(angle("angle", pose.angle))
}

/// Returns the direction as a unit vector.
pub fn direction(what: &'static str, v: Vec2) -> Result<Vec2> {
    vector(what, v)?;
    v.normalized().ok_or(Error::ZeroDirection { what })
}

pub fn key(key: Option<u64>) -> Result<()> {
    key.filter(|&key| key > MAX_KEY).map_or(Ok(()), |key| Err(Error::ReservedKey(key)))
}

pub(crate) fn max_threads(threads: usize) -> Result<()> {
    range("max_threads", u32::try_from(threads).unwrap_or(u32::MAX), 1, u32::MAX)
}
