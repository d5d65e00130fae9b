//! Gives bodies the shapes of their own and their descendants' colliders.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use sweep2d::{BodyId, Geometry, GravityField, Pose, Shape, ShapeId, Vec2};

use crate::bodies::DirtyEntities;
use crate::events::Reporter;
use crate::transform2d::{Parents, Transform2d, self_and_ancestors};
use crate::transforms::SyncState;
use crate::{
    Collider, CollisionEvents, CollisionFilter, CollisionHooks, Physics, PhysicsMaterial, Problem, RigidBody, Sensor,
};

type ColliderComponents<'a> = (
    &'a Collider,
    Option<&'a PhysicsMaterial>,
    Option<&'a CollisionFilter>,
    Has<Sensor>,
    Has<CollisionEvents>,
    Has<CollisionHooks>,
);

/// A collider's shapes in the physics world.
#[derive(Debug)]
pub(crate) struct Attachment {
    pub body: BodyId,
    /// In the order of the collider's own.
    pub shapes: Vec<ShapeId>,
    /// From the collider's space to the body's.
    pub to_body: Transform2d,
}

pub(crate) fn remove_shapes(event: On<Remove, Collider>, mut physics: ResMut<Physics>) {
    detach(&mut physics, event.entity);
}

pub(crate) fn read_shapes(
    mut physics: ResMut<Physics>,
    mut dirty: ResMut<DirtyEntities>,
    colliders: Query<(ColliderComponents, Has<Disabled>)>,
    bodies: Query<&SyncState, (With<RigidBody>, Allow<Disabled>)>,
    (parents, transforms): (Parents, Query<&Transform, Allow<Disabled>>),
    mut reporter: Reporter,
) {
    let pixels_per_metre = physics.world.settings().length_unit;
    for entity in dirty.0.drain(..) {
        let Ok(((collider, material, filter, sensor, events, hooks), disabled)) = colliders.get(entity) else {
            continue;
        };
        let owner = self_and_ancestors(&parents, entity).find_map(|owner| Some((owner, bodies.get(owner).ok()?)));
        let Some((owner, sync @ &SyncState { body: Some(body), .. })) = owner else {
            detach(&mut physics, entity);
            continue;
        };
        let with_overrides = |shape: &Shape| {
            let mut shape = shape.clone().user_data(entity.to_bits());
            if let Some(material) = material {
                shape = shape.density(material.density).friction(material.friction).restitution(material.restitution);
            }
            shape.filter = filter.map_or(shape.filter, |filter| filter.0);
            shape.sensor |= sensor;
            shape.events |= events;
            shape.hooks |= hooks;
            // A body's own collider is out of play with the body, which so keeps its mass.
            shape.enabled &= !disabled || entity == owner;
            // Components give densities by the square metre, and the engine needs them by the square pixel.
            shape.density = if sensor { 0.0 } else { shape.density / (pixels_per_metre * pixels_per_metre) };
            if let Some(fluid) = &mut shape.fluid {
                fluid.density /= pixels_per_metre * pixels_per_metre;
            }
            shape
        };
        let scale = sync.parent.as_ref().map_or(sync.scale, |parent| parent.scale * sync.scale);
        let chain = self_and_ancestors(&parents, entity).take_while(|&entity| entity != owner);
        let chain = chain.filter_map(|entity| transforms.get(entity).ok().copied());
        let result = Transform2d { scale, ..Transform2d::IDENTITY }.compose_chain(chain).and_then(|to_body| {
            let shapes = collider
                .0
                .iter()
                .map(|shape| to_body_space(with_overrides(shape), &to_body))
                .collect::<Result<_, _>>()?;
            Ok(attach(&mut physics, entity, (body, to_body), shapes)?)
        });
        if let Err(problem) = result {
            reporter.report(entity, "Collider", problem);
            // The old shapes stay in place of refused ones, but not in play if the entity is disabled.
            if disabled && entity != owner {
                detach(&mut physics, entity);
            }
        }
    }
}

fn detach(physics: &mut Physics, entity: Entity) {
    for shape in physics.shapes.remove(&entity).into_iter().flat_map(|attachment| attachment.shapes) {
        // Removal fails only if the shape was already removed with its body.
        physics.world.remove_shape(shape).ok();
    }
}

/// Replaces shapes in place where it can, so that their contacts persist. If a shape is refused, the old one stays.
fn attach(
    physics: &mut Physics,
    entity: Entity,
    (body, to_body): (BodyId, Transform2d),
    shapes: Vec<Shape>,
) -> sweep2d::Result<()> {
    if physics.shapes.get(&entity).is_some_and(|attachment| attachment.body != body) {
        detach(physics, entity);
    }
    let world = &mut physics.world;
    let attachment = physics.shapes.entry(entity).or_insert(Attachment { body, shapes: Vec::new(), to_body });
    attachment.to_body = to_body;
    let ids = &mut attachment.shapes;
    for surplus in ids.drain(shapes.len().min(ids.len())..) {
        world.remove_shape(surplus)?;
    }
    for (index, shape) in shapes.into_iter().enumerate() {
        match ids.get(index) {
            Some(&id) => world.shape_mut(id)?.replace(shape)?,
            None => ids.push(world.insert_shape(body, shape)?),
        }
    }
    Ok(())
}

/// Converts a shape from its collider's space to its body's.
fn to_body_space(mut shape: Shape, to_body: &Transform2d) -> Result<Shape, Problem> {
    if to_body.handedness() < 0.0 {
        shape = shape.mirrored();
    }
    if to_body.scale.y != 1.0 {
        shape = shape.scaled(to_body.scale.y);
    }
    if !to_body.has_uniform_scale() {
        shape = stretched_along_x(shape, (to_body.scale.x / to_body.scale.y).abs())?;
    }
    shape.offset = Pose::new(to_body.origin.to_array(), to_body.angle).to_world(shape.offset).to_vec2();
    shape.one_way = shape.one_way.map(|side| Pose::new([0.0, 0.0], to_body.angle).to_world(side).to_vec2());
    shape.angle += to_body.angle as f32;
    Ok(shape)
}

/// Undoes [`to_body_space`], and gives densities by the square metre again. `area_unit` is the square pixels in one.
pub(crate) fn to_collider_space(mut shape: Shape, to_body: &Transform2d, area_unit: f32) -> Shape {
    shape.angle -= to_body.angle as f32;
    shape.one_way = shape.one_way.map(|side| Pose::new([0.0, 0.0], to_body.angle).to_local(side));
    shape.offset = Pose::new(to_body.origin.to_array(), to_body.angle).to_local(shape.offset);
    if !to_body.has_uniform_scale() {
        // A shape that was stretched can be stretched back, and so can its pieces.
        shape = stretched_along_x(shape.clone(), (to_body.scale.y / to_body.scale.x).abs()).unwrap_or(shape);
    }
    shape = shape.scaled(to_body.scale.y.recip()).user_data(0);
    shape.density *= area_unit;
    if let Some(fluid) = &mut shape.fluid {
        fluid.density *= area_unit;
    }
    if to_body.handedness() < 0.0 { shape.mirrored() } else { shape }
}

/// Fails for a shape that is round or turned, since no shape of the engine's could hold the result.
fn stretched_along_x(mut shape: Shape, factor: f32) -> Result<Shape, Problem> {
    let stretch = |v: Vec2| Vec2::new(v.x * factor, v.y);
    match &mut shape.geometry {
        _ if shape.angle != 0.0 => return Err(Problem::UnevenScale),
        Geometry::Rectangle { size, radius: 0.0 } => *size = stretch(*size),
        Geometry::Segment { points, .. } => *points = points.map(stretch),
        Geometry::Polygon { points, radius: 0.0 } => *points = points.iter().copied().map(stretch).collect(),
        _ => return Err(Problem::UnevenScale),
    }
    if let Some(GravityField::Radial { center: Some(center), .. }) = &mut shape.gravity {
        *center = stretch(*center);
    }
    shape.offset = stretch(shape.offset);
    Ok(shape)
}
