//! What physics tells the game. Each kind is both a message and an event for observers.

use std::collections::HashMap;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec2;
use sweep2d::ShapePair;

use crate::physics::entity_of;
use crate::{Joint, Physics};

/// What is wrong with a component.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// The engine refused a value.
    #[error(transparent)]
    Refused(#[from] sweep2d::Error),
    /// Its own or an ancestor's `Transform` holds NaN or infinity.
    #[error("its own or an ancestor's transform is not finite")]
    NotFinite,
    /// Its own or an ancestor's `Transform` turns about x or y.
    #[error("its own or an ancestor's transform turns out of the plane; to flip it, use a negative scale")]
    Tilted,
    /// Its own or an ancestor's `Transform` has a scale of 0.
    #[error("its own or an ancestor's transform has a scale of 0")]
    ZeroScale,
    /// A scale that differs along x and y is applied to something round or turned.
    #[error("a scale that differs along x and y cannot apply to what is round or turned")]
    UnevenScale,
    /// A joint names an entity that does not exist.
    #[error("entity {0} does not exist")]
    NoSuchEntity(Entity),
    /// A [`Cut`](crate::Cut) names an entity that has no body.
    #[error("the entity has no body")]
    NoBody,
}

/// A component's value was refused, and physics goes on without it. This is also logged as a warning.
#[derive(Message, EntityEvent, Clone, Debug, PartialEq, thiserror::Error)]
#[error("bad {component} on entity {entity}: {problem}")]
#[non_exhaustive]
pub struct BadComponent {
    /// The entity that has it.
    pub entity: Entity,
    /// The name of its type. `"Collider"` also stands for the components that go with one.
    pub component: &'static str,
    /// What is wrong.
    pub problem: Problem,
}

#[derive(SystemParam)]
pub(crate) struct Reporter<'w, 's> {
    messages: MessageWriter<'w, BadComponent>,
    commands: Commands<'w, 's>,
}

impl Reporter<'_, '_> {
    pub fn report(&mut self, entity: Entity, component: &'static str, problem: impl Into<Problem>) {
        let bad = BadComponent { entity, component, problem: problem.into() };
        log::warn!("{bad}");
        self.commands.trigger(bad.clone());
        self.messages.write(bad);
    }
}

macro_rules! pair_events {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[non_exhaustive]
        pub struct $name {
            /// The collider whose observers are triggered.
            pub entity: Entity,
            /// The entity of its body.
            pub body: Entity,
            /// The other collider.
            pub other: Entity,
            /// The entity of the other's body.
            pub other_body: Entity,
        }

        impl $name {
            fn new([[entity, body], [other, other_body]]: EntityPair) -> Self {
                Self { entity, body, other, other_body }
            }
        }
    )*};
}

pair_events! {
    /// Two colliders began to touch, one of which has [`CollisionEvents`](crate::CollisionEvents). There is one
    /// message, and an event for each collider.
    CollisionStarted;
    /// Two colliders ceased to touch. Every start gets one end, even if either has been despawned.
    CollisionEnded;
    /// The other collider began to overlap a [`Sensor`](crate::Sensor), which is `entity`.
    SensorEntered;
    /// The other collider ceased to overlap a sensor. Either may have been despawned.
    SensorExited;
}

/// Two colliders hit each other at speed, one of which has [`CollisionEvents`](crate::CollisionEvents). There is one
/// message, and an event for each collider.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Impact {
    /// The collider whose observers are triggered.
    pub entity: Entity,
    /// The other collider.
    pub other: Entity,
    /// Where they met.
    pub point: Vec2,
    /// The unit direction from `entity` to `other`.
    pub normal: Vec2,
    /// Their approach speed, in pixels a second.
    pub speed: f32,
    /// The impulse along the normal, in kilogram pixels a second.
    pub impulse: f32,
}

/// A joint's force or torque passed its breaking limit. Its component is removed.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct JointBroken {
    /// The entity that had the joint.
    pub entity: Entity,
    /// The greatest force on it in the step.
    pub force: f32,
    /// The greatest torque on it in the step.
    pub torque: f32,
}

/// For each of two shapes, the entities of its collider and of its body.
type EntityPair = [[Entity; 2]; 2];

/// How many pairs of shapes touch for each pair of colliders, so that a collider of many shapes reports as one.
#[derive(Default)]
pub(crate) struct TouchCounts(HashMap<EntityPair, u32>);

impl TouchCounts {
    /// Counts the pairs of shapes that began and ceased to touch. Returns the pairs of colliders that did each.
    fn update(&mut self, begins: &[ShapePair], ends: &[ShapePair]) -> [Vec<EntityPair>; 2] {
        let colliders =
            |pair: &ShapePair| [pair.a, pair.b].map(|tag| [entity_of(tag.user_data), entity_of(tag.body_data)]);
        let mut began = Vec::new();
        for pair in begins.iter().map(colliders) {
            let count = self.0.entry(pair).or_default();
            *count += 1;
            if *count == 1 {
                began.push(pair);
            }
        }
        let mut ended = Vec::new();
        for pair in ends.iter().map(colliders) {
            let count = self.0.entry(pair).or_default();
            *count = count.saturating_sub(1);
            if *count == 0 {
                self.0.remove(&pair);
                ended.push(pair);
            }
        }
        [began, ended]
    }
}

pub(crate) fn send(
    physics: Res<Physics>,
    (mut contacts, mut sensor_overlaps): (Local<TouchCounts>, Local<TouchCounts>),
    mut commands: Commands,
    (mut started, mut ended): (MessageWriter<CollisionStarted>, MessageWriter<CollisionEnded>),
    (mut entered, mut exited): (MessageWriter<SensorEntered>, MessageWriter<SensorExited>),
    (mut impacts, mut broken): (MessageWriter<Impact>, MessageWriter<JointBroken>),
) {
    let events = physics.world.events();
    let [begins, ends] = contacts.update(events.contact_begins(), events.contact_ends());
    for [a, b] in begins {
        started.write(CollisionStarted::new([a, b]));
        commands.trigger(CollisionStarted::new([a, b]));
        commands.trigger(CollisionStarted::new([b, a]));
    }
    for [a, b] in ends {
        ended.write(CollisionEnded::new([a, b]));
        commands.trigger(CollisionEnded::new([a, b]));
        commands.trigger(CollisionEnded::new([b, a]));
    }
    let [begins, ends] = sensor_overlaps.update(events.sensor_begins(), events.sensor_ends());
    for event in begins.into_iter().map(SensorEntered::new) {
        entered.write(event);
        commands.trigger(event);
    }
    for event in ends.into_iter().map(SensorExited::new) {
        exited.write(event);
        commands.trigger(event);
    }
    for hit in events.hits() {
        let impact = Impact {
            entity: entity_of(hit.a.user_data),
            other: entity_of(hit.b.user_data),
            point: Vec2::from_array(hit.point.to_vec2().into()),
            normal: Vec2::from_array(hit.normal.into()),
            speed: hit.speed,
            impulse: hit.impulse,
        };
        impacts.write(impact);
        commands.trigger(impact);
        commands.trigger(Impact { entity: impact.other, other: impact.entity, normal: -impact.normal, ..impact });
    }
    for joint in events.broken_joints() {
        let event = JointBroken { entity: entity_of(joint.user_data), force: joint.force, torque: joint.torque };
        if let Ok(mut entity) = commands.get_entity(event.entity) {
            entity.try_remove::<Joint>();
        }
        broken.write(event);
        commands.trigger(event);
    }
}
