//! Carves, slices and shatters entities, and brings their components into line with what is left.

use std::collections::HashSet;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec2;
use bevy_transform::components::{GlobalTransform, Transform};
use sweep2d::{BodyId, CutReport, Shape, ShapeId, ShapeRef};

use crate::bodies::{DirtyEntities, velocity_of};
use crate::events::Reporter;
use crate::physics::{entity_of, sort_and_dedup};
use crate::shapes::{Attachment, to_collider_space};
use crate::transform2d::Transform2d;
use crate::transforms::{PlanarPose, SyncState};
use crate::{Collider, Grabbed, Joint, Physics, Problem, RigidBody, Rope};

/// A message that breaks an entity's body before the next step. Places are in the world. [`WasCut`] tells the result.
///
/// The body's [`Collider`]s are replaced by what is left of them, so `Changed<Collider>` says when to draw them again.
#[derive(Message, Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub struct Cut {
    entity: Entity,
    kind: CutKind,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum CutKind {
    #[cfg(feature = "regions")]
    Carve(sweep2d::Cutter),
    Slice([Vec2; 2]),
    Shatter(Vec2, u32),
}

impl Cut {
    /// As [`sweep2d::World::carve`].
    #[cfg(feature = "regions")]
    pub fn carve(entity: Entity, cutter: sweep2d::Cutter) -> Self {
        Self { entity, kind: CutKind::Carve(cutter) }
    }

    /// As [`sweep2d::World::slice`].
    pub fn slice(entity: Entity, from: Vec2, to: Vec2) -> Self {
        Self { entity, kind: CutKind::Slice([from, to]) }
    }

    /// As [`sweep2d::World::shatter`].
    pub fn shatter(entity: Entity, point: Vec2, pieces: u32) -> Self {
        Self { entity, kind: CutKind::Shatter(point, pieces) }
    }

    fn apply(&self, world: &mut sweep2d::World, body: BodyId) -> sweep2d::Result<CutReport> {
        match self.kind {
            #[cfg(feature = "regions")]
            CutKind::Carve(ref cutter) => world.carve(body, cutter.clone()),
            CutKind::Slice([from, to]) => world.slice(body, from, to),
            CutKind::Shatter(point, pieces) => world.shatter(body, point, pieces),
        }
    }
}

/// A [`Cut`] was made, whether or not it met the body.
#[derive(Message, EntityEvent, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct WasCut {
    /// The entity that was cut, which keeps the largest part.
    pub entity: Entity,
    /// A new entity for each other part, with a [`RigidBody`], a [`Collider`] and no parent. Give them their looks.
    pub pieces: Vec<Entity>,
    /// The area that was carved away, in square pixels.
    pub area: f32,
    /// Whether it was dynamic and nothing is left of it, so that it has lost its [`RigidBody`].
    pub destroyed: bool,
}

/// The components that a cut changes.
#[derive(SystemParam)]
pub(crate) struct Parts<'w, 's> {
    colliders: Query<'w, 's, &'static Collider, Allow<Disabled>>,
    joints: Query<'w, 's, &'static mut Joint, Allow<Disabled>>,
    ropes: Query<'w, 's, &'static mut Rope, Allow<Disabled>>,
    bodies: Query<'w, 's, (&'static GlobalTransform, Option<&'static Grabbed>, Has<Disabled>)>,
    commands: Commands<'w, 's>,
}

pub(crate) fn apply_cuts(
    mut cuts: MessageReader<Cut>,
    mut physics: ResMut<Physics>,
    mut parts: Parts,
    mut results: MessageWriter<WasCut>,
    mut reporter: Reporter,
) {
    let (mut bodies, mut colliders, mut done) = (HashSet::new(), Vec::new(), Vec::new());
    for cut in cuts.read() {
        let entity = cut.entity;
        // An earlier cut may have carved the body away.
        let Some(body) = physics.body_id(entity).filter(|&body| physics.world.body(body).is_ok()) else {
            if !physics.bodies.contains_key(&entity) {
                reporter.report(entity, "Cut", Problem::NoBody);
            }
            continue;
        };
        if bodies.insert(body) {
            colliders.extend(shapes_of(&physics.world, body).map(|shape| entity_of(shape.user_data())));
            colliders.dedup();
        }
        match cut.apply(&mut physics.world, body) {
            Ok(CutReport { pieces, area, .. }) => {
                let pieces = pieces.into_iter().filter_map(|piece| parts.spawn_piece(&mut physics, entity, piece).ok());
                let pieces = pieces.collect();
                done.push(WasCut { entity, pieces, area, destroyed: parts.update_body(&mut physics, entity) });
            }
            Err(error) => reporter.report(entity, "Cut", error),
        }
    }
    sort_and_dedup(&mut colliders);
    parts.update_colliders(&mut physics, bodies, &colliders);
    for result in done {
        parts.commands.trigger(result.clone());
        results.write(result);
    }
}

fn shapes_of(world: &sweep2d::World, body: BodyId) -> impl Iterator<Item = ShapeRef<'_>> {
    world.body(body).into_iter().flat_map(|body| body.shapes()).filter_map(|shape| world.shape(shape).ok())
}

/// The square pixels in a square metre.
fn area_unit(world: &sweep2d::World) -> f32 {
    world.settings().length_unit * world.settings().length_unit
}

impl Parts<'_, '_> {
    fn spawn_piece(&mut self, physics: &mut Physics, parent: Entity, id: BodyId) -> sweep2d::Result<Entity> {
        let entity = self.commands.spawn_empty().id();
        let world = &mut physics.world;
        let area_unit = area_unit(world);
        let (definition, ids): (_, Vec<ShapeId>) =
            world.body(id).map(|body| (body.definition(), body.shapes().collect()))?;
        world.body_mut(id)?.set_user_data(entity.to_bits())?;
        ids.iter().try_for_each(|&shape| world.shape_mut(shape)?.set_user_data(entity.to_bits()))?;

        let (z, grabbed, disabled) =
            self.bodies.get(parent).map_or((0.0, None, false), |(global, grabbed, disabled)| {
                (global.translation().z, grabbed.filter(|_| world.grab_of(id).is_some()).cloned(), disabled)
            });
        let body = world.body(id)?;
        let mut transform = Transform::from_xyz(0.0, 0.0, z);
        PlanarPose::at(body.pose()).write(&mut transform);
        let mut sync = SyncState::default();
        sync.reset_to(&transform);
        (sync.body, sync.velocity) = (Some(id), velocity_of(body));
        sync.in_play_since = (!disabled).then_some(world.step_count());
        let sweep2d::Body { kind, key, mass, shapes, .. } = definition;
        let component = RigidBody { kind, key, mass, asleep: false, ..physics.bodies[&parent].1 };
        let to_collider = |shape| to_collider_space(shape, &Transform2d::IDENTITY, area_unit);
        let collider = Collider(shapes.into_iter().map(to_collider).collect());
        let mut spawned = self.commands.entity(entity);
        spawned.insert((component, collider, transform, sync.velocity, sync)).insert_if(Disabled, || disabled);
        if let Some(grabbed) = grabbed {
            spawned.insert(grabbed);
        }

        for joint in body.joints().filter_map(|joint| world.joint(joint).ok()) {
            let (owner, moved) = (entity_of(joint.user_data()), joint.definition());
            if let (Ok(mut component), Some((_, last))) = (self.joints.get_mut(owner), physics.joints.get_mut(&owner)) {
                for joint in [&mut *component, last] {
                    let (side, end, anchor) = if moved.a == id {
                        (0, &mut joint.a, moved.anchor_a)
                    } else {
                        (1, &mut joint.b, moved.anchor_b)
                    };
                    (*end, joint.anchors[side]) = (entity, Vec2::from_array(anchor.into()));
                }
            }
        }
        for (&owner, made) in &mut physics.ropes {
            self.ropes.get_mut(owner).into_iter().for_each(|mut rope| made.follow(world, (id, entity), &mut rope));
        }
        physics.bodies.insert(entity, (id, component));
        physics.shapes.insert(entity, Attachment { body: id, shapes: ids, to_body: Transform2d::IDENTITY });
        Ok(entity)
    }

    /// Passes on the body's new mass, or its end. Returns whether it is gone.
    fn update_body(&mut self, physics: &mut Physics, entity: Entity) -> bool {
        let Some((id, component)) = physics.bodies.get_mut(&entity) else { return true };
        let Ok(body) = physics.world.body(*id) else {
            self.commands.entity(entity).remove::<RigidBody>();
            return true;
        };
        if component.mass.is_some() && body.mass() > 0.0 {
            component.mass = Some(body.mass());
            self.commands.entity(entity).insert(*component);
        }
        false
    }

    /// Replaces those of the cut bodies' colliders whose shapes have changed.
    fn update_colliders(&mut self, physics: &mut Physics, bodies: HashSet<BodyId>, colliders: &[Entity]) {
        let Physics { world, shapes: attachments, .. } = physics;
        let mut present = EntityHashMap::<Vec<ShapeId>>::default();
        for shape in bodies.into_iter().flat_map(|body| shapes_of(world, body)) {
            present.entry(entity_of(shape.user_data())).or_default().push(shape.id());
        }
        let area_unit = area_unit(world);
        for &entity in colliders {
            let (Some(attachment), Ok(old)) = (attachments.get_mut(&entity), self.colliders.get(entity)) else {
                continue;
            };
            let ids = present.remove(&entity).unwrap_or_default();
            if ids == attachment.shapes {
                continue;
            }
            // The shapes that are left come first and in their old order, and keep the definitions that the game gave.
            let kept = attachment.shapes.iter().zip(&old.0).filter(|&(&id, _)| world.shape(id).is_ok());
            let mut shapes: Vec<Shape> = kept.map(|(_, shape)| shape.clone()).collect();
            let new = ids.iter().skip(shapes.len()).filter_map(|&id| world.shape(id).ok());
            shapes.extend(new.map(|shape| to_collider_space(shape.definition(), &attachment.to_body, area_unit)));
            attachment.shapes = ids;
            self.commands.queue(move |world: &mut World| {
                world.resource_mut::<DirtyEntities>().ignore_next(entity);
                world.entity_mut(entity).insert(Collider(shapes));
            });
        }
    }
}
