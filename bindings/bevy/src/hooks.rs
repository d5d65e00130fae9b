//! Lets a game decide about contacts during a step.

use bevy_ecs::prelude::*;
use sweep2d::{ContactEdit, ShapeTag};

use crate::physics::entity_of;

/// Decisions that a game makes during a step. Implement it for a `SystemParam`, and name that in
/// [`PhysicsPlugin::with_hooks`](crate::PhysicsPlugin::with_hooks).
///
/// They are asked only about pairs in which a collider has [`CollisionHooks`](crate::CollisionHooks), once for each
/// pair of their shapes, and otherwise as the engine's [`Hooks`](sweep2d::Hooks) are.
///
/// ```
/// use bevy_ecs::{prelude::*, system::SystemParam};
/// use bevy_sweep2d::{ColliderPair, PhysicsHooks, PhysicsPlugin};
///
/// #[derive(Component)]
/// struct Ghost;
///
/// #[derive(SystemParam)]
/// struct Rules<'w, 's> {
///     ghosts: Query<'w, 's, (), With<Ghost>>,
/// }
///
/// impl PhysicsHooks for Rules<'_, '_> {
///     fn filter(&mut self, pair: ColliderPair) -> bool {
///         !self.ghosts.contains(pair.body) && !self.ghosts.contains(pair.other_body)
///     }
/// }
///
/// bevy_app::App::new().add_plugins(PhysicsPlugin::default().with_hooks::<Rules>());
/// ```
pub trait PhysicsHooks: Send {
    /// Whether two colliders collide in this step. A refused pair reports no events, and does not stop a fast body.
    fn filter(&mut self, pair: ColliderPair) -> bool {
        let _ = pair;
        true
    }

    /// Changes a contact for this step, before it is solved. Its shape `a` belongs to the pair's `entity`.
    fn edit(&mut self, pair: ColliderPair, contact: &mut ContactEdit) {
        let _ = (pair, contact);
    }
}

/// No hooks.
impl PhysicsHooks for () {}

/// The two colliders that [`PhysicsHooks`] are asked about. Either may be the one that has the hooks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ColliderPair {
    /// The collider that comes first in key order.
    pub entity: Entity,
    /// The entity of its body.
    pub body: Entity,
    /// The other collider.
    pub other: Entity,
    /// The entity of the other's body.
    pub other_body: Entity,
}

impl ColliderPair {
    fn of(a: ShapeTag, b: ShapeTag) -> Self {
        Self {
            entity: entity_of(a.user_data),
            body: entity_of(a.body_data),
            other: entity_of(b.user_data),
            other_body: entity_of(b.body_data),
        }
    }
}

/// A game's hooks in the form that the engine takes.
pub(crate) struct EngineHooks<H>(pub H);

impl<H: PhysicsHooks> sweep2d::Hooks for EngineHooks<H> {
    fn filter(&mut self, a: ShapeTag, b: ShapeTag) -> bool {
        self.0.filter(ColliderPair::of(a, b))
    }

    fn edit(&mut self, contact: &mut ContactEdit) {
        self.0.edit(ColliderPair::of(contact.a, contact.b), contact);
    }
}
