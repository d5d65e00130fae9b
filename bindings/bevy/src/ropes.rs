//! Ropes between entities.

use bevy_ecs::entity::{Entities, EntityHashSet};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use sweep2d::{BodyId, Filter, RopeParts};

use crate::components::setters;
use crate::events::Reporter;
use crate::physics::sort_and_dedup;
use crate::{Physics, Problem};

/// A rope that wraps round corners, between the bodies of two entities. It can be on any entity, and is removed when
/// either is despawned. Its links have no entities: draw it from [`Physics::rope`].
///
/// The fields mean what those of [`sweep2d::Rope`] do, in pixels. A change of `length` reels it. After any other change,
/// or after its entity or either body was `Disabled`, it is made again in a straight line.
#[derive(Component, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Rope {
    /// The body that it is hooked to.
    #[entities]
    pub a: Entity,
    /// The body that holds it.
    #[entities]
    pub b: Entity,
    /// Where it holds each body, in that body's frame.
    #[cfg_attr(feature = "serde", serde(default))]
    pub anchors: [Vec2; 2],
    /// The length to which it is reeled. With none, it stays as long as it is.
    pub length: Option<f32>,
    /// How many links it has.
    pub links: Option<u32>,
    /// Half its thickness.
    pub radius: Option<f32>,
    /// Its whole mass.
    pub mass: Option<f32>,
    /// Its coefficient of friction.
    #[cfg_attr(feature = "serde", serde(default))]
    pub friction: f32,
    /// Which shapes it meets, instead of all but other ropes.
    pub filter: Option<Filter>,
    /// The first of its keys.
    pub key: Option<u64>,
}

impl Rope {
    /// A rope between the origins of two bodies.
    pub fn new(a: Entity, b: Entity) -> Self {
        Self {
            a,
            b,
            anchors: [Vec2::ZERO; 2],
            length: None,
            links: None,
            radius: None,
            mass: None,
            friction: 0.0,
            filter: None,
            key: None,
        }
    }

    /// Sets [`anchors`](field@Self::anchors).
    #[must_use]
    pub fn anchors(self, a: Vec2, b: Vec2) -> Self {
        Self { anchors: [a, b], ..self }
    }

    setters! {
        length(length: f32) = Some(length);
        links(count: u32) = Some(count);
        radius(radius: f32) = Some(radius);
        mass(kilograms: f32) = Some(kilograms);
        friction(coefficient: f32) = coefficient;
        filter(filter: Filter) = Some(filter);
        key(key: u64) = Some(key);
    }

    fn definition(&self, [a, b]: [BodyId; 2]) -> sweep2d::Rope {
        let [anchor_a, anchor_b] = self.anchors.map(|anchor| anchor.to_array());
        let mut rope = sweep2d::Rope::new(a, b).anchors(anchor_a, anchor_b).friction(self.friction);
        (rope.links, rope.radius, rope.mass, rope.key) = (self.links, self.radius, self.mass, self.key);
        rope.filter = self.filter.unwrap_or(rope.filter);
        rope
    }
}

/// A rope in the world, and what it was made from.
#[derive(Debug)]
pub(crate) struct MadeRope {
    pub parts: RopeParts,
    definition: sweep2d::Rope,
}

impl MadeRope {
    /// Names a piece and its entity as an end of the rope, if a cut has moved that end's hinge to it.
    pub fn follow(&mut self, world: &sweep2d::World, (piece, entity): (BodyId, Entity), rope: &mut Mut<Rope>) {
        let hinge = |id: Option<&sweep2d::JointId>| Some(world.joint(*id?).ok()?.definition());
        if let Some(first) = hinge(self.parts.hinges().first()).filter(|hinge| hinge.a == piece) {
            (self.definition.a, self.definition.anchor_a) = (piece, first.anchor_a);
            (rope.a, rope.anchors[0]) = (entity, Vec2::from_array(first.anchor_a.into()));
        }
        if let Some(last) = hinge(self.parts.hinges().last()).filter(|hinge| hinge.b == piece) {
            (self.definition.b, self.definition.anchor_b) = (piece, last.anchor_b);
            (rope.b, rope.anchors[1]) = (entity, Vec2::from_array(last.anchor_b.into()));
        }
    }
}

pub(crate) fn remove_rope(event: On<Remove, Rope>, mut physics: ResMut<Physics>) {
    destroy_rope(&mut physics, event.entity);
}

fn destroy_rope(physics: &mut Physics, entity: Entity) {
    if let Some(rope) = physics.ropes.remove(&entity) {
        physics.world.remove_rope(&rope.parts);
    }
}

pub(crate) fn read_ropes(
    mut physics: ResMut<Physics>,
    ropes: Query<(Entity, Ref<Rope>, Has<Disabled>)>,
    entities: &Entities,
    mut refused: Local<EntityHashSet>,
    mut commands: Commands,
    mut reporter: Reporter,
) {
    let mut all: Vec<Entity> = ropes.iter().map(|(entity, ..)| entity).collect();
    sort_and_dedup(&mut all);
    // A bad rope is reported once, and tried again only after the game has changed it.
    refused.retain(|&entity| ropes.get(entity).is_ok_and(|(_, rope, _)| !rope.is_changed()));
    for (entity, rope, disabled) in ropes.iter_many(all) {
        let in_play = |end| physics.body(end).filter(|body| body.is_enabled() && !disabled).map(|body| body.id());
        let (Some(a), Some(b)) = (in_play(rope.a), in_play(rope.b)) else {
            destroy_rope(&mut physics, entity);
            if let Some(missing) = [rope.a, rope.b].into_iter().find(|&end| !entities.contains_spawned(end)) {
                commands.entity(entity).try_remove::<Rope>();
                if rope.is_added() {
                    reporter.report(entity, "Rope", Problem::NoSuchEntity(missing));
                }
            }
            continue;
        };
        if !refused.contains(&entity)
            && let Err(error) = create_or_reel_rope(&mut physics, entity, &rope, [a, b])
        {
            refused.insert(entity);
            reporter.report(entity, "Rope", error);
        }
    }
}

fn create_or_reel_rope(
    physics: &mut Physics,
    entity: Entity,
    rope: &Ref<Rope>,
    bodies: [BodyId; 2],
) -> sweep2d::Result<()> {
    let definition = rope.definition(bodies);
    if physics.ropes.get(&entity).is_none_or(|made| made.definition != definition) {
        destroy_rope(physics, entity);
        let parts = physics.world.insert_rope(definition.clone())?;
        // Hits name the rope's entity. Its bodies name none, or their poses would be written to that entity.
        for &link in parts.links() {
            for shape in physics.world.body(link)?.shapes().collect::<Vec<_>>() {
                physics.world.shape_mut(shape)?.set_user_data(entity.to_bits())?;
            }
        }
        physics.ropes.insert(entity, MadeRope { parts, definition });
    } else if !rope.is_changed() {
        return Ok(());
    }
    rope.length.map_or(Ok(()), |length| physics.world.set_rope_length(&physics.ropes[&entity].parts, length).map(drop))
}
