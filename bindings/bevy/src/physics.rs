//! The engine's world, and which of its parts belong to which entities.

use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;
use bevy_ecs::system::{StaticSystemParam, SystemParam};
use bevy_time::{Fixed, Time};
use sweep2d::{BodyId, BodyMut, BodyRef, JointId, JointRef, RopeParts, ShapeId, Smoothing};

use crate::hooks::EngineHooks;
use crate::joints::RestPose;
use crate::ropes::MadeRope;
use crate::shapes::Attachment;
use crate::{Joint, PhysicsHooks, RigidBody};

/// The engine's world. An entity's body is in it from the first step in which it has a [`RigidBody`] and is not
/// `Disabled`. If it is disabled later, its body stays in the world, out of play.
#[derive(Resource, Debug)]
pub struct Physics {
    /// How `Transform`s are drawn between steps. In the fixed schedules they always hold the true pose.
    pub smoothing: Smoothing,
    pub(crate) world: sweep2d::World,
    /// Each body, with the component as it was last read, to detect changes.
    pub(crate) bodies: EntityHashMap<(BodyId, RigidBody)>,
    /// Each collider's shapes.
    pub(crate) shapes: EntityHashMap<Attachment>,
    /// Each joint, with the component as it was last read.
    pub(crate) joints: EntityHashMap<(JointId, Joint)>,
    /// Each joint whose entity is disabled, with the rest pose that it had if it was in the world.
    pub(crate) disabled_joints: EntityHashMap<Option<RestPose>>,
    /// Each rope that is in the world.
    pub(crate) ropes: EntityHashMap<MadeRope>,
    /// Whether bodies have been added or removed since the joints were last read.
    pub(crate) bodies_changed: bool,
    /// Enabled bodies with another body among their ancestors.
    pub(crate) nested_bodies: EntityHashSet,
    /// Whether the last step moved any entity.
    pub(crate) any_moved: bool,
}

impl Physics {
    pub(crate) fn new(world: sweep2d::World) -> Self {
        Self {
            smoothing: Smoothing::default(),
            world,
            bodies: EntityHashMap::default(),
            shapes: EntityHashMap::default(),
            joints: EntityHashMap::default(),
            disabled_joints: EntityHashMap::default(),
            ropes: EntityHashMap::default(),
            bodies_changed: false,
            nested_bodies: EntityHashSet::default(),
            any_moved: false,
        }
    }

    /// The world, for its hash, statistics, warnings and debug drawing. User data in it are `Entity::to_bits`.
    pub fn world(&self) -> &sweep2d::World {
        &self.world
    }

    /// The world, for its settings and whatever has no component. Change what has a component through that
    /// component.
    pub fn world_mut(&mut self) -> &mut sweep2d::World {
        &mut self.world
    }

    /// An entity's body, for its mass, contacts and sleep.
    pub fn body(&self, entity: Entity) -> Option<BodyRef<'_>> {
        self.world.body(self.body_id(entity)?).ok()
    }

    /// An entity's body, for impulses. To move it, write its `Transform`.
    pub fn body_mut(&mut self, entity: Entity) -> Option<BodyMut<'_>> {
        self.world.body_mut(self.body_id(entity)?).ok()
    }

    /// The shapes of an entity's collider, in the collider's order.
    pub fn shapes(&self, entity: Entity) -> &[ShapeId] {
        self.shapes.get(&entity).map_or(&[], |attachment| &attachment.shapes)
    }

    /// An entity's joint, for its angle and forces.
    pub fn joint(&self, entity: Entity) -> Option<JointRef<'_>> {
        self.world.joint(self.joints.get(&entity)?.0).ok()
    }

    /// An entity's rope, for the world's `rope_points` and `rope_length`.
    pub fn rope(&self, entity: Entity) -> Option<&RopeParts> {
        self.ropes.get(&entity).map(|rope| &rope.parts)
    }

    pub(crate) fn body_id(&self, entity: Entity) -> Option<BodyId> {
        self.bodies.get(&entity).map(|body| body.0)
    }
}

/// The entity that is stored in user data. A body or shape that the game inserted into the engine's world itself has
/// no entity, and gives the placeholder.
#[inline]
pub(crate) fn entity_of(user_data: u64) -> Entity {
    Entity::try_from_bits(user_data).unwrap_or(Entity::PLACEHOLDER)
}

/// Puts entities in an order that does not depend on how Bevy stores them.
pub(crate) fn sort_and_dedup(entities: &mut Vec<Entity>) {
    entities.sort_unstable_by_key(|entity| (entity.index_u32(), entity.to_bits()));
    entities.dedup();
}

/// Runs before the bodies are read. A change of settings wakes every body, and would wake those that start asleep.
pub(crate) fn read_timestep(mut physics: ResMut<Physics>, time: Res<Time<Fixed>>) {
    let settings = physics.world.settings().dt(time.timestep().as_secs_f64());
    // If the engine refuses this `dt`, the world keeps its old one. `step` still advances by Bevy's timestep, since
    // `step_by` takes a length other than `dt`.
    physics.world.set_settings(settings).ok();
}

pub(crate) fn step<H: SystemParam + 'static>(
    mut physics: ResMut<Physics>,
    time: Res<Time<Fixed>>,
    hooks: StaticSystemParam<H>,
) where
    for<'w, 's> H::Item<'w, 's>: PhysicsHooks,
{
    if let Err(error) = physics.world.step_by_with(time.timestep(), &mut EngineHooks(hooks.into_inner())) {
        log::error!("physics cannot step: {error}");
    }
}
