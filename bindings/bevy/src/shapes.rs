//! Gives bodies the shapes of their own and their descendants' colliders.

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use sweep2d::{BodyId, Geometry, Pose, Shape, Vec2};

use crate::bodies::Touched;
use crate::events::Reporter;
use crate::frame::{Frame, lineage};
use crate::transforms::Track;
use crate::{Collider, CollisionEvents, CollisionFilter, Physics, PhysicsMaterial, Problem, RigidBody, Sensor};

type Parts<'a> =
    (&'a Collider, Option<&'a PhysicsMaterial>, Option<&'a CollisionFilter>, Has<Sensor>, Has<CollisionEvents>);

pub(crate) fn remove_shapes(event: On<Remove, Collider>, mut physics: ResMut<Physics>) {
    detach(&mut physics, event.entity);
}

pub(crate) fn read_shapes(
    mut physics: ResMut<Physics>,
    mut touched: ResMut<Touched>,
    colliders: Query<Parts>,
    bodies: Query<&Track, With<RigidBody>>,
    (parents, transforms): (Query<&ChildOf>, Query<&Transform>),
    mut reporter: Reporter,
) {
    let unit = physics.world.settings().length_unit;
    for entity in touched.0.drain(..) {
        let Ok((collider, material, filter, sensor, events)) = colliders.get(entity) else { continue };
        let owner = lineage(&parents, entity).find_map(|owner| Some((owner, bodies.get(owner).ok()?)));
        let Some((owner, track @ &Track { body: Some(body), .. })) = owner else {
            detach(&mut physics, entity);
            continue;
        };
        let dress = |shape: &Shape| {
            let mut shape = shape.clone().user_data(entity.to_bits());
            if let Some(material) = material {
                shape = shape.density(material.density).friction(material.friction).restitution(material.restitution);
            }
            shape.filter = filter.map_or(shape.filter, |filter| filter.0);
            (shape.sensor, shape.events) = (shape.sensor || sensor, shape.events || events);
            shape.density = if sensor { 0.0 } else { shape.density / (unit * unit) };
            shape.fluid.iter_mut().for_each(|fluid| fluid.density /= unit * unit);
            shape
        };
        let scale = track.parent.as_ref().map_or(track.scale, |parent| parent.scale * track.scale);
        let chain = lineage(&parents, entity).take_while(|&entity| entity != owner);
        let chain = chain.filter_map(|entity| transforms.get(entity).ok().copied());
        let result = Frame { scale, ..Frame::IDENTITY }.through(chain).and_then(|frame| {
            let shapes = collider.0.iter().map(|shape| placed(dress(shape), &frame)).collect::<Result<_, _>>()?;
            Ok(attach(&mut physics, entity, body, shapes)?)
        });
        result.unwrap_or_else(|problem| reporter.report(entity, "Collider", problem));
    }
}

fn detach(physics: &mut Physics, entity: Entity) {
    for shape in physics.shapes.remove(&entity).into_iter().flat_map(|(_, shapes)| shapes) {
        // It fails only if the shape has gone with its body.
        physics.world.remove_shape(shape).ok();
    }
}

/// Replaces shapes in place where it can, so that their contacts last. A shape that is refused leaves the old one.
fn attach(physics: &mut Physics, entity: Entity, body: BodyId, shapes: Vec<Shape>) -> sweep2d::Result<()> {
    if physics.shapes.get(&entity).is_some_and(|(owner, _)| *owner != body) {
        detach(physics, entity);
    }
    let (world, (_, ids)) = (&mut physics.world, physics.shapes.entry(entity).or_insert((body, Vec::new())));
    for spare in ids.drain(shapes.len().min(ids.len())..) {
        world.remove_shape(spare)?;
    }
    for (index, shape) in shapes.into_iter().enumerate() {
        match ids.get(index) {
            Some(&id) => world.shape_mut(id)?.replace(shape)?,
            None => ids.push(world.insert_shape(body, shape)?),
        }
    }
    Ok(())
}

/// A shape that is given in a frame, as its body sees it.
fn placed(mut shape: Shape, frame: &Frame) -> Result<Shape, Problem> {
    if frame.handedness() < 0.0 {
        shape = shape.mirrored();
    }
    if frame.scale.y != 1.0 {
        shape = shape.scaled(frame.scale.y);
    }
    if !frame.is_even() {
        shape = widened(shape, (frame.scale.x / frame.scale.y).abs())?;
    }
    shape.offset = Pose::new(frame.origin.to_array(), frame.angle).to_world(shape.offset).to_vec2();
    shape.one_way = shape.one_way.map(|side| Pose::new([0.0, 0.0], frame.angle).to_world(side).to_vec2());
    shape.angle += frame.angle as f32;
    Ok(shape)
}

/// A shape stretched along x.
fn widened(mut shape: Shape, factor: f32) -> Result<Shape, Problem> {
    let widen = |v: Vec2| Vec2::new(v.x * factor, v.y);
    match &mut shape.geometry {
        _ if shape.angle != 0.0 => return Err(Problem::UnevenScale),
        Geometry::Rectangle { size, radius: 0.0 } => *size = widen(*size),
        Geometry::Segment { points, .. } => *points = points.map(widen),
        Geometry::Polygon { points, radius: 0.0 } => *points = points.iter().copied().map(widen).collect(),
        _ => return Err(Problem::UnevenScale),
    }
    shape.offset = widen(shape.offset);
    Ok(shape)
}
