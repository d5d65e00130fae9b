//! The engine's limits. Input beyond one is refused with an [`Error`](crate::Error), and a step that meets one gives a
//! [`Warning`](crate::Warning). Later releases may raise them.

/// Bodies in a world. The same number holds for shapes and for joints.
pub const MAX_BODIES: usize = 1 << 24;

/// Clones of one world in a [new](crate::Batch::new) batch.
pub const MAX_WORLDS: usize = 1 << 22;

/// Pairs of shapes with overlapping boxes, and so also contacts, that a step always accepts for each awake shape.
///
/// In a step with more pairs than these and the [`SPARE_PAIRS`] together, shapes with [`MAX_NEIGHBOURS`] are
/// [crowded](crate::Warning::Crowded).
pub const PAIRS_PER_SHAPE: usize = 32;

/// Pairs that a step always accepts in addition to the [`PAIRS_PER_SHAPE`].
pub const SPARE_PAIRS: usize = 50_000;

/// Neighbours that make a shape [crowded](crate::Warning::Crowded), in a step with too many pairs.
///
/// A neighbour can collide with the shape, has a box that overlaps the shape's, and is at least a quarter of the
/// shape's size. A neighbour that overlaps the shape deeply counts as 16, one that touches it as 4, and any other as a
/// sixteenth.
pub const MAX_NEIGHBOURS: usize = 1024;

/// A shape that overlaps this many sensors, each at least a quarter of its size, is [crowded](crate::Warning::Crowded)
/// and has no sensor overlaps. No fluid acts on it, and if it is a fluid it acts on nothing.
pub const MAX_SENSORS: usize = 256;

/// A character that overlaps this many kinematic shapes, each at most four times its size, is
/// [crowded](field@crate::Movement::crowded) and passes through all such shapes.
pub const MAX_CHARACTER_OVERLAPS: usize = 64;

/// Dynamic bodies that the [exact solver](crate::Solver::Exact) solves together. A chain or a tree can have this many.
/// Bodies that are more densely linked cost more, so a pile or a net can have about 500. Anything larger is left to the
/// fast solver, with a [warning](crate::Warning::TooLargeForExact).
pub const MAX_EXACT_BODIES: usize = 1024;

/// Corners of a convex polygon.
pub const MAX_VERTICES: usize = 64;

/// Points of a concave outline.
pub const MAX_OUTLINE: usize = 4096;

/// Pixels of a bitmap, or samples of a height function, that a region is traced from.
pub const MAX_SAMPLES: usize = 1 << 28;

/// Pieces that a body is [shattered](crate::World::shatter) into at once.
pub const MAX_SHATTER_PIECES: u32 = 1024;

/// Substeps in a step.
pub const MAX_SUBSTEPS: u32 = 256;

/// How many times the length of a fixed step one call of [`step_by`](crate::World::step_by) can cover.
pub const MAX_STEP_PIECES: u32 = 1 << 16;

/// Distance from the origin along either axis, in world units. Bodies stop at it.
pub const MAX_COORDINATE: f64 = 1e9;

/// Size of a shape, and its offset or a joint's anchor from its body, in world units.
pub const MAX_SIZE: f32 = 1e8;

/// How far a shape that is touched may reach from its centre, in [contact margins](field@crate::Settings::contact_margin).
/// That is 40 km by default. Past it, distances are rounded by millimetres, and there is a
/// [warning](crate::Warning::ShapeTooLarge). The length of a face that lies along an axis does not count.
pub const MAX_SIZE_IN_MARGINS: f32 = 2e6;

/// The least size of a shape along its longest side, in world units.
pub const MIN_SIZE: f32 = 1e-6;

/// Magnitude of any other number: a density, a force, an impulse, a speed or an angle.
pub const MAX_MAGNITUDE: f32 = 1e15;

/// The highest key that a caller can give. Automatic keys lie above it.
pub const MAX_KEY: u64 = (1 << 63) - 1;

/// The lowest key of a piece that a cut has made. Such keys are scattered from here to [`MAX_KEY`], and skip those in
/// use. Keep your own below it, and none can be taken by a piece.
pub const MIN_PIECE_KEY: u64 = 1 << 62;

/// The minimum and the maximum mass of a body.
pub(crate) const MIN_MASS: f64 = 1e-12;
pub(crate) const MAX_MASS: f64 = 1e18;

/// The least inertia of a body that can turn.
pub(crate) const MIN_INERTIA: f64 = 1e-18;
