//! What a game can decide during a step.

use super::handle::ShapeTag;
use crate::math::{Position, Vec2};

/// Decisions that a game makes during a step, for [`World::step_with`](crate::World::step_with).
///
/// They are asked only about pairs in which a shape has [`hooks`](field@crate::Shape::hooks) set, on the thread that
/// steps, in key order, at every step in which the pair is near and awake. If one panics, the step finishes with the
/// default answers and the panic then resumes. They may use rayon, and step other worlds.
pub trait Hooks: Send {
    /// Whether two shapes collide in this step. A refused pair reports no events, and does not stop a fast body.
    fn filter(&mut self, a: ShapeTag, b: ShapeTag) -> bool {
        let _ = (a, b);
        true
    }

    /// Changes a contact for this step, before it is solved.
    fn edit(&mut self, contact: &mut ContactEdit) {
        let _ = contact;
    }
}

/// No hooks.
impl Hooks for () {}

/// A contact as [`Hooks::edit`] sees it. Changes to `enabled`, `friction`, `restitution` and `surface_speed` take
/// effect, unless they are out of range. Other changes are ignored.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct ContactEdit {
    /// The shape that comes first in key order.
    pub a: ShapeTag,
    /// The other shape.
    pub b: ShapeTag,
    /// Where they are nearest.
    pub point: Position,
    /// The unit direction from a to b.
    pub normal: Vec2,
    /// The gap between them in world units, negative when they overlap.
    pub distance: f32,
    /// Whether it is solved.
    pub enabled: bool,
    /// Its coefficient of friction.
    pub friction: f32,
    /// Its restitution.
    pub restitution: f32,
    /// The sum of the two [surface speeds](field@crate::Shape::surface_speed).
    pub surface_speed: f32,
}
