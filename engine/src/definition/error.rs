//! Why a call was refused.

use super::handle::{BodyId, JointId, ShapeId};
use crate::math::Vec2;

/// What a call returns when it can refuse its input.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call was refused. The world is as it was before the call.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is NaN or infinite.
    #[error("{what} is {value}, which is not a finite number")]
    #[non_exhaustive]
    NotFinite {
        /// The name of the number.
        what: &'static str,
        /// The number.
        value: f64,
    },
    /// A number lies outside its range, as a negative size does.
    #[error("{what} is {}, but must be from {} to {}", shown(*.value, *.is_count), shown(*.low, *.is_count), shown(*.high, *.is_count))]
    #[non_exhaustive]
    OutOfRange {
        /// The name of the number.
        what: &'static str,
        /// The number.
        value: f64,
        /// The lowest that it can be.
        low: f64,
        /// The highest that it can be.
        high: f64,
        /// Whether it counts something, and so is a whole number.
        is_count: bool,
    },
    /// A polygon's points lie on one line.
    #[error("the polygon has no area: its points lie on one line")]
    NoArea,
    /// A region's outlines enclose nothing: they have no area, or cancel each other.
    #[error("the region is empty: nothing lies inside an odd number of its outlines")]
    EmptyRegion,
    /// An outline crosses or touches itself.
    #[error("the outline crosses or touches itself, on an edge from {near}")]
    #[non_exhaustive]
    SelfCrossing {
        /// One end of such an edge.
        near: Vec2,
    },
    /// A shape or outline has too few distinct points.
    #[error("a {what} needs at least {needed} distinct points, but has {found}")]
    #[non_exhaustive]
    TooFewPoints {
        /// The kind of shape.
        what: &'static str,
        /// How many it needs.
        needed: usize,
        /// How many it has.
        found: usize,
    },
    /// A count is beyond one of the [`limits`](crate::limits).
    #[error("too many {what}: the limit is {limit}")]
    #[non_exhaustive]
    TooMany {
        /// What was counted.
        what: &'static str,
        /// The most that there can be.
        limit: usize,
    },
    /// A slice does not have one item for each body or ray.
    #[error("the slice has {found} items, but needs {needed}: one for each {each}")]
    #[non_exhaustive]
    WrongLength {
        /// What each item goes with.
        each: &'static str,
        /// How many it needs.
        needed: usize,
        /// How many it has.
        found: usize,
    },
    /// A slice does not divide into one row for each world of a batch.
    #[error("the slice has {found} items, which do not make one row for each of {worlds} worlds")]
    #[non_exhaustive]
    UnevenRows {
        /// How many rows it needs.
        worlds: usize,
        /// How many items it has.
        found: usize,
    },
    /// One world of a batch refused a call.
    #[error("world {index}: {error}")]
    #[non_exhaustive]
    InWorld {
        /// Its index in the batch.
        index: usize,
        /// Why it refused.
        error: Box<Error>,
    },
    /// A direction is zero.
    #[error("{what} is zero, so it has no direction")]
    #[non_exhaustive]
    ZeroDirection {
        /// The name of the direction.
        what: &'static str,
    },
    /// A joint's low limit is above its high one.
    #[error("the limits are reversed: {low} is above {high}")]
    #[non_exhaustive]
    ReversedLimits {
        /// The low limit.
        low: f32,
        /// The high limit.
        high: f32,
    },
    /// A joint joins a body to itself.
    #[error("a joint cannot join {0:?} to itself")]
    SelfJoint(BodyId),
    /// An option or a call does not apply to this kind of body, shape or joint.
    #[error("{what} does not apply to {to}")]
    #[non_exhaustive]
    NotApplicable {
        /// The option or call.
        what: &'static str,
        /// What it was given to.
        to: &'static str,
    },
    /// Another body, or another joint, has this key.
    #[error("key {0} is already in use")]
    DuplicateKey(u64),
    /// This key lies in the range of automatic keys.
    #[error("key {0} is reserved: keys from 2^63 up are given automatically")]
    ReservedKey(u64),
    /// The body was removed, or made after the checkpoint that was restored.
    #[error("{0:?} is not in this world")]
    NoSuchBody(BodyId),
    /// The body has no grab: it never had one, or that has ended.
    #[error("{0:?} is not grabbed")]
    NotGrabbed(BodyId),
    /// The shape was removed, or made after the checkpoint that was restored.
    #[error("{0:?} is not in this world")]
    NoSuchShape(ShapeId),
    /// The joint was removed or broken, or made after the checkpoint that was restored.
    #[error("{0:?} is not in this world")]
    NoSuchJoint(JointId),
}

impl Error {
    #[cold]
    pub(crate) fn in_world(self, index: usize) -> Self {
        Self::InWorld { index, error: Box::new(self) }
    }
}

/// A count has no decimal point. Any other number has one, or an exponent.
fn shown(number: f64, is_count: bool) -> String {
    if is_count { format!("{number}") } else { format!("{number:?}") }
}
