//! The engine's world, and which of its parts belong to which entities.

use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use sweep2d::{BodyId, BodyMut, BodyRef, JointId, JointRef, ShapeId, Smoothing};

use crate::{Joint, RigidBody};

/// The engine's world. An entity's body is in it from the first step after it got its [`RigidBody`].
#[derive(Resource, Debug)]
pub struct Physics {
    /// How `Transform`s are drawn between steps. In the fixed schedules they always hold the true pose.
    pub smoothing: Smoothing,
    pub(crate) world: sweep2d::World,
    /// Each body, with the component that it was last given.
    pub(crate) bodies: EntityHashMap<(BodyId, RigidBody)>,
    pub(crate) shapes: EntityHashMap<(BodyId, Vec<ShapeId>)>,
    pub(crate) joints: EntityHashMap<(JointId, Joint)>,
    /// Whether bodies have come or gone since the joints were last read.
    pub(crate) bodies_changed: bool,
    /// Bodies with another body among their ancestors.
    pub(crate) riders: EntityHashSet,
    /// Whether the last step moved any entity.
    pub(crate) any_moving: bool,
}

impl Physics {
    pub(crate) fn new(world: sweep2d::World) -> Self {
        Self {
            smoothing: Smoothing::default(),
            world,
            bodies: EntityHashMap::default(),
            shapes: EntityHashMap::default(),
            joints: EntityHashMap::default(),
            bodies_changed: false,
            riders: EntityHashSet::default(),
            any_moving: false,
        }
    }

    /// The world, for its hash, statistics, warnings and debug drawing. User data in it are `Entity::to_bits`.
    pub fn world(&self) -> &sweep2d::World {
        &self.world
    }

    /// The world, for its settings and whatever has no component. Leave to components what they describe.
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

    /// An entity's joint, for its angle and forces.
    pub fn joint(&self, entity: Entity) -> Option<JointRef<'_>> {
        self.world.joint(self.joints.get(&entity)?.0).ok()
    }

    pub(crate) fn body_id(&self, entity: Entity) -> Option<BodyId> {
        self.bodies.get(&entity).map(|body| body.0)
    }
}

/// The entity in some user data. What the game put straight into the world has none.
#[inline]
pub(crate) fn entity(user_data: u64) -> Entity {
    Entity::try_from_bits(user_data).unwrap_or(Entity::PLACEHOLDER)
}

/// Puts entities in an order that does not depend on how Bevy stores them.
pub(crate) fn sort(entities: &mut Vec<Entity>) {
    entities.sort_unstable_by_key(|entity| (entity.index_u32(), entity.to_bits()));
    entities.dedup();
}

/// This comes before the bodies are read, since a change of settings wakes them all.
pub(crate) fn read_timestep(mut physics: ResMut<Physics>, time: Res<Time<Fixed>>) {
    let settings = physics.world.settings().dt(time.timestep().as_secs_f64());
    // A timestep that cannot be the world's own is taken as a step of any length.
    physics.world.set_settings(settings).ok();
}

pub(crate) fn step(mut physics: ResMut<Physics>, time: Res<Time<Fixed>>) {
    if let Err(error) = physics.world.step_by(time.timestep()) {
        log::error!("physics cannot step: {error}");
    }
}
