//! What a step reports.

use std::fmt;

use crate::definition::{BodyId, BodyTag, JointId, ShapeTag};
use crate::math::{CompactSort, Position, Vec2};
use crate::storage::{Registry, fieldwise_clone};

/// Two shapes that began or ceased to touch. In a sensor's events `a` is the sensor. In all others it is the shape that
/// comes first in key order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct ShapePair {
    /// The first shape.
    pub a: ShapeTag,
    /// The second shape.
    pub b: ShapeTag,
}

impl ShapePair {
    /// The shape that this body met, or nothing if neither shape is the body's.
    pub fn other(&self, body: BodyId) -> Option<ShapeTag> {
        [(self.a, self.b), (self.b, self.a)].into_iter().find(|(own, _)| own.body == body).map(|(_, other)| other)
    }

    pub(crate) fn sort_key(&self) -> [(u64, u32); 2] {
        [self.a.sort_key(), self.b.sort_key()]
    }

    /// A sensor and its visitor, by slot.
    pub(crate) fn sensor_first(registry: &Registry, [sensor, visitor]: [u32; 2]) -> Self {
        Self { a: registry.tag(sensor), b: registry.tag(visitor) }
    }

    /// Two shapes by slot, which are put in key order.
    pub(crate) fn of(registry: &Registry, shapes: [u32; 2]) -> Self {
        let ([a, b], _) = registry.tags(shapes);
        Self { a, b }
    }
}

/// Two shapes that met at [`hit_speed`](field@crate::Settings::hit_speed) or more.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Hit {
    /// The shape that comes first in key order.
    pub a: ShapeTag,
    /// The other shape.
    pub b: ShapeTag,
    /// Where they met.
    pub point: Position,
    /// The unit direction from a to b.
    pub normal: Vec2,
    /// Their approach speed along the normal, in units a second.
    pub speed: f32,
    /// The impulse along the normal in this step, in kilogram units a second.
    pub impulse: f32,
}

impl Hit {
    /// The shape that this body met, or nothing if neither shape is the body's.
    pub fn other(&self, body: BodyId) -> Option<ShapeTag> {
        ShapePair { a: self.a, b: self.b }.other(body)
    }
}

/// A joint whose breaking force or torque was exceeded, and which has been removed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct BrokenJoint {
    /// The handle that it had.
    pub joint: JointId,
    /// Its key.
    pub key: u64,
    /// Its user data.
    pub user_data: u64,
    /// Its first body.
    pub a: BodyTag,
    /// Its second body.
    pub b: BodyTag,
    /// The greatest force on it in the step.
    pub force: f32,
    /// The greatest torque on it in the step.
    pub torque: f32,
}

/// Something that a step could not simulate as asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Warning {
    /// A body was slowed to [`max_speed`](field@crate::Settings::max_speed) or
    /// [`max_spin`](field@crate::Settings::max_spin).
    SpeedCapped(BodyTag),
    /// A body was stopped at [`MAX_COORDINATE`](crate::limits::MAX_COORDINATE).
    EdgeOfWorld(BodyTag),
    /// A body lies on one spot with so many others that their contacts would exhaust time and memory; see
    /// [`MAX_NEIGHBOURS`](crate::limits::MAX_NEIGHBOURS). In this step its crowded shapes collided only with static
    /// ones, or with nothing if they lie among 64 or more of those. A shape that lay among
    /// [`MAX_SENSORS`](crate::limits::MAX_SENSORS) sensors had no sensor overlaps.
    Crowded(BodyTag),
    /// A body wanted the exact solver, but its island or mechanism is beyond
    /// [`MAX_EXACT_BODIES`](crate::limits::MAX_EXACT_BODIES), so the fast solver had it in this step. Only the body with
    /// the lowest key is named.
    TooLargeForExact(BodyTag),
    /// A shape of this body, such as a planet, is beyond [`MAX_SIZE_IN_MARGINS`](crate::limits::MAX_SIZE_IN_MARGINS), so
    /// what touches it may hover, sink or shake. Build such ground from pieces.
    ShapeTooLarge(BodyTag),
    /// The thread that took the step flushes denormal numbers to zero, or does not round to the nearest. Its results
    /// can differ from those of other machines. Audio libraries and code built with `-ffast-math` set such modes.
    FloatMode,
}

impl Warning {
    /// The body that it is about. A warning about the whole world has none.
    pub fn body(&self) -> Option<BodyTag> {
        match *self {
            Self::SpeedCapped(body)
            | Self::EdgeOfWorld(body)
            | Self::Crowded(body)
            | Self::TooLargeForExact(body)
            | Self::ShapeTooLarge(body) => Some(body),
            Self::FloatMode => None,
        }
    }

    fn sort_key(&self) -> (u64, u8) {
        match self {
            Self::SpeedCapped(body) => (body.key, 0),
            Self::EdgeOfWorld(body) => (body.key, 1),
            Self::Crowded(body) => (body.key, 2),
            Self::TooLargeForExact(body) => (body.key, 3),
            Self::ShapeTooLarge(body) => (body.key, 4),
            Self::FloatMode => (0, 5),
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::SpeedCapped(tag) => write!(f, "{:?} was slowed to the world's max_speed or max_spin", tag.body),
            Self::EdgeOfWorld(tag) => write!(f, "{:?} was stopped at the limit of the world's coordinates", tag.body),
            Self::Crowded(tag) => {
                write!(f, "{:?} is one of too many bodies on one spot, so they pass through each other", tag.body)
            }
            Self::TooLargeForExact(tag) => {
                write!(f, "{:?} is one of too many bodies for the exact solver, so the fast solver has them", tag.body)
            }
            Self::ShapeTooLarge(tag) => {
                write!(f, "{:?} has a shape so large that what touches it may hover or sink", tag.body)
            }
            Self::FloatMode => f.write_str(
                "this thread flushes denormals or rounds unusually, so other machines may get other results",
            ),
        }
    }
}

/// Defines [`Events`] from its lists, each with what it is sorted by.
macro_rules! events {
    ($($(#[$doc:meta])* $list:ident: $kind:ty, by |$item:ident| $order:expr;)*) => {
        fieldwise_clone! {
            /// What happened in the last step, and in the edits before it. Each list is in key order.
            ///
            /// Every begin gets exactly one end that names the same pair, whatever happens to its shapes. A pair can end
            /// and begin again in one step, so read the ends first.
            #[derive(Debug, Default, PartialEq)]
            #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
            pub struct Events {
                $(pub(crate) $list: Vec<$kind>,)*
                pub(crate) warnings: Vec<Warning>,
            }
        }

        impl Events {
            $(
                $(#[$doc])*
                pub fn $list(&self) -> &[$kind] {
                    &self.$list
                }
            )*

            pub(crate) fn clear(&mut self) {
                $(self.$list.clear();)*
                self.warnings.clear();
            }

            pub(crate) fn extend(&mut self, later: &Self) {
                $(self.$list.extend_from_slice(&later.$list);)*
                self.warnings.extend_from_slice(&later.warnings);
            }

            pub(crate) fn sort(&mut self) {
                $(self.$list.compact_sort_by_key(|$item| $order);)*
                self.warnings.compact_sort_by_key(Warning::sort_key);
                self.warnings.dedup();
            }
        }
    };
}

events! {
    /// Shapes that began to touch, one of which has [`events`](field@crate::Shape::events) set.
    contact_begins: ShapePair, by |pair| pair.sort_key();
    /// Shapes that ceased to touch. Either may be gone.
    contact_ends: ShapePair, by |pair| pair.sort_key();
    /// Shapes that met at [`hit_speed`](field@crate::Settings::hit_speed) or more, one of which has
    /// [`events`](field@crate::Shape::events) set.
    hits: Hit, by |hit| (hit.a.sort_key(), hit.b.sort_key());
    /// Sensors, each with a shape that began to overlap it.
    sensor_begins: ShapePair, by |pair| pair.sort_key();
    /// Sensors, each with a shape that ceased to overlap it. Either may be gone.
    sensor_ends: ShapePair, by |pair| pair.sort_key();
    /// Bodies that fell asleep.
    slept: BodyTag, by |body| body.key;
    /// Bodies that woke.
    woke: BodyTag, by |body| body.key;
    /// Joints that broke.
    broken_joints: BrokenJoint, by |joint| joint.key;
}
