//! What a cut tells its caller.

use crate::definition::{BodyId, ShapeId};

/// What carving, slicing or shattering did to a body. After a miss it is the default.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[non_exhaustive]
pub struct CutReport {
    /// The parts that came apart and are now bodies, the largest first. The body itself is not among them.
    pub pieces: Vec<BodyId>,
    /// The shapes that the body no longer has. Their handles are stale, also where a piece has taken the shape over.
    pub removed_shapes: Vec<ShapeId>,
    /// The shapes that the body has in their place.
    pub added_shapes: Vec<ShapeId>,
    /// How much area its shapes lost to a cutter, in square units.
    pub area: f32,
    /// Whether the body was dynamic and a cutter left nothing solid that has weight, so that it was removed.
    pub destroyed: bool,
}
