//! What physics tells the game. Each kind is both a message and an event for observers.

use std::collections::HashMap;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec2;
use sweep2d::ShapePair;

use crate::physics::entity;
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
        #[non_exhaustive]
        pub struct $name {
            /// The collider whose observers are told.
            pub entity: Entity,
            /// The entity of its body.
            pub body: Entity,
            /// The other collider.
            pub other: Entity,
            /// The entity of the other's body.
            pub other_body: Entity,
        }

        impl $name {
            fn new([[entity, body], [other, other_body]]: Sides) -> Self {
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

/// Two colliders met hard, one of which has [`CollisionEvents`](crate::CollisionEvents). There is one message, and an
/// event for each collider.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// The collider whose observers are told.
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

/// A joint bore more than it could. Its component is removed.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointBroken {
    /// The entity that had the joint.
    pub entity: Entity,
    /// The greatest force on it in the step.
    pub force: f32,
    /// The greatest torque on it in the step.
    pub torque: f32,
}

/// Collider and body of each of two shapes.
type Sides = [[Entity; 2]; 2];

/// How many pairs of shapes touch for each pair of colliders, so that a collider of many shapes reports as one.
#[derive(Default)]
pub(crate) struct Touching(HashMap<Sides, u32>);

impl Touching {
    /// The pairs of colliders that began to touch, and those that ceased to.
    fn update(&mut self, begins: &[ShapePair], ends: &[ShapePair]) -> [Vec<Sides>; 2] {
        let sides = |pair: &ShapePair| [pair.a, pair.b].map(|tag| [entity(tag.user_data), entity(tag.body_data)]);
        let mut count = |sides: &Sides, change: i32| {
            let count = self.0.entry(*sides).or_default();
            *count = count.saturating_add_signed(change);
            if *count == 0 { self.0.remove(sides).is_some() } else { *count == 1 && change > 0 }
        };
        [(begins, 1), (ends, -1)].map(|(pairs, change)| pairs.iter().map(sides).filter(|s| count(s, change)).collect())
    }
}

pub(crate) fn send(
    physics: Res<Physics>,
    mut touching: Local<[Touching; 2]>,
    mut commands: Commands,
    (mut started, mut ended): (MessageWriter<CollisionStarted>, MessageWriter<CollisionEnded>),
    (mut entered, mut exited): (MessageWriter<SensorEntered>, MessageWriter<SensorExited>),
    (mut impacts, mut broken): (MessageWriter<Impact>, MessageWriter<JointBroken>),
) {
    let events = physics.world.events();
    let [begins, ends] = touching[0].update(events.contact_begins(), events.contact_ends());
    for [a, b] in begins {
        started.write(CollisionStarted::new([a, b]));
        [[a, b], [b, a]].into_iter().for_each(|sides| commands.trigger(CollisionStarted::new(sides)));
    }
    for [a, b] in ends {
        ended.write(CollisionEnded::new([a, b]));
        [[a, b], [b, a]].into_iter().for_each(|sides| commands.trigger(CollisionEnded::new(sides)));
    }
    let [begins, ends] = touching[1].update(events.sensor_begins(), events.sensor_ends());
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
            entity: entity(hit.a.user_data),
            other: entity(hit.b.user_data),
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
        let event = JointBroken { entity: entity(joint.user_data), force: joint.force, torque: joint.torque };
        if let Ok(mut entity) = commands.get_entity(event.entity) {
            entity.try_remove::<Joint>();
        }
        broken.write(event);
        commands.trigger(event);
    }
}
