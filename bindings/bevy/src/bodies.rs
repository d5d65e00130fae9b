//! Makes, moves, changes and removes bodies as their components say.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_transform::components::Transform;
use sweep2d::{Body, BodyMut, BodyRef, Pose};

use crate::events::Reporter;
use crate::frame::{Frame, lineage};
use crate::physics::sort;
use crate::transforms::{Planar, Track};
use crate::{
    Collider, CollisionEvents, CollisionFilter, Physics, PhysicsMaterial, Problem, RigidBody, Sensor, Velocity,
};

/// Entities whose bodies or shapes, or those of their descendants, may be out of date.
#[derive(Resource, Default)]
pub(crate) struct Touched(pub Vec<Entity>);

type Watched = (RigidBody, Collider, PhysicsMaterial, CollisionFilter, Sensor, CollisionEvents, ChildOf);

pub(crate) fn note_insertion(event: On<Insert, Watched>, mut touched: ResMut<Touched>) {
    touched.note(event.entity);
}

pub(crate) fn note_removal(event: On<Remove, Watched>, mut touched: ResMut<Touched>) {
    touched.note(event.entity);
}

impl Touched {
    fn note(&mut self, entity: Entity) {
        if self.0.last() != Some(&entity) {
            self.0.push(entity);
        }
    }
}

pub(crate) fn remove_body(
    event: On<Remove, RigidBody>,
    mut physics: ResMut<Physics>,
    mut tracks: Query<(&mut Track, &mut Transform)>,
) {
    let Some((body, _)) = physics.bodies.remove(&event.entity) else { return };
    // It fails only if the game has taken the body out of the world itself.
    physics.world.remove(body).ok();
    physics.riders.remove(&event.entity);
    physics.bodies_changed = true;
    if let Ok((mut track, mut transform)) = tracks.get_mut(event.entity) {
        let pose = track.settled;
        track.show(pose, &mut transform);
        track.body = None;
    }
}

/// Brings the touched bodies up to date, and leaves the list with their descendants in it for the shapes.
pub(crate) fn read_bodies(
    mut physics: ResMut<Physics>,
    mut touched: ResMut<Touched>,
    mut bodies: Query<(&RigidBody, &mut Track, &mut Velocity)>,
    mut transforms: Query<&mut Transform>,
    (parents, children): (Query<&ChildOf>, Query<&Children>),
    mut reporter: Reporter,
) {
    sort(&mut touched.0);
    let below: Vec<Entity> = touched.0.iter().flat_map(|&entity| children.iter_descendants(entity)).collect();
    touched.0.extend(below);
    sort(&mut touched.0);

    for &entity in &touched.0 {
        let (true, Ok(&transform)) = (bodies.contains(entity), transforms.get(entity)) else { continue };
        let rides = lineage(&parents, entity).skip(1).any(|ancestor| bodies.contains(ancestor));
        let Ok((&given, mut track, mut velocity)) = bodies.get_mut(entity) else { continue };
        let chain = lineage(&parents, entity).skip(1).map_while(|entity| transforms.get(entity).ok().copied());
        let frames = Frame::IDENTITY.through(chain).and_then(|parent| Ok((parent, parent.then(&transform)?)));

        let placed = frames.and_then(|(parent, frame)| {
            let parent = (parent != Frame::IDENTITY).then(|| Box::new(parent));
            match physics.body_mut(entity) {
                Some(body) => teleport(body, &frame, Planar::of(&transform), track.settled, parent != track.parent)?,
                None => match insert(&mut physics, entity, &frame, given) {
                    Ok(body) => (track.body, track.velocity) = (Some(body), Velocity::default()),
                    Err(error) => reporter.report(entity, "RigidBody", error),
                },
            }
            track.parent = parent;
            track.adopt(&transform);
            Ok::<(), Problem>(())
        });
        if let Err(problem) = placed {
            reporter.report(entity, "Transform", problem);
            if let (Some(_), Ok(mut transform)) = (track.body, transforms.get_mut(entity)) {
                track.settled.write(&mut transform);
                transform.scale = track.scale.extend(transform.scale.z);
                track.adopt(&transform);
            }
        }

        let Physics { world, bodies, riders, .. } = &mut *physics;
        let Some((Ok(mut body), last)) = bodies.get_mut(&entity).map(|(id, last)| (world.body_mut(*id), last)) else {
            continue;
        };
        let _ = if rides { riders.insert(entity) } else { riders.remove(&entity) };
        if std::mem::replace(last, given) != given {
            set_options(&mut body, given).unwrap_or_else(|error| reporter.report(entity, "RigidBody", error));
        }
        exchange_velocity(body, &mut velocity, &mut track)
            .unwrap_or_else(|error| reporter.report(entity, "Velocity", error));
    }
}

fn insert(physics: &mut Physics, entity: Entity, frame: &Frame, given: RigidBody) -> sweep2d::Result<sweep2d::BodyId> {
    let mut body = Body::new(given.kind)
        .at(frame.origin.to_array())
        .angle(frame.angle)
        .user_data(entity.to_bits())
        .linear_damping(given.linear_damping)
        .angular_damping(given.angular_damping)
        .gravity_scale(given.gravity_scale)
        .lock_rotation(given.lock_rotation)
        .bullet(given.bullet)
        .can_sleep(given.can_sleep)
        .asleep(given.asleep);
    (body.key, body.mass) = (given.key, given.mass);
    let id = physics.world.insert(body)?;
    physics.bodies.insert(entity, (id, given));
    physics.bodies_changed = true;
    Ok(id)
}

/// What the game has not changed keeps its full precision.
fn teleport(mut body: BodyMut, frame: &Frame, now: Planar, settled: Planar, carried: bool) -> sweep2d::Result<()> {
    let Pose { mut position, mut angle } = body.get().pose();
    if carried || now.position != settled.position {
        position = frame.origin.to_array().into();
    }
    if carried || now.turn != settled.turn {
        angle = frame.angle_near(angle);
    }
    body.set_pose(Pose { position, angle })
}

/// Sets every option that is in range, and returns the first refusal.
fn set_options(body: &mut BodyMut, given: RigidBody) -> sweep2d::Result<()> {
    body.set_kind(given.kind)
        .and(body.set_linear_damping(given.linear_damping))
        .and(body.set_angular_damping(given.angular_damping))
        .and(body.set_gravity_scale(given.gravity_scale))
        .and(body.set_lock_rotation(given.lock_rotation))
        .and(body.set_bullet(given.bullet))
        .and(body.set_can_sleep(given.can_sleep))
        .and(body.set_mass(given.mass))
}

#[inline]
pub(crate) fn velocity_of(body: BodyRef) -> Velocity {
    let linear = body.velocity();
    Velocity { linear: Vec2::new(linear.x, linear.y), angular: body.spin() }
}

/// Gives a body the velocity that the game wrote, if any, and then shows the one that it has.
fn exchange_velocity(mut body: BodyMut, velocity: &mut Mut<Velocity>, track: &mut Track) -> sweep2d::Result<()> {
    let mut result = Ok(());
    if velocity.linear != track.velocity.linear {
        result = body.set_velocity(velocity.linear.to_array());
    }
    if velocity.angular != track.velocity.angular {
        result = result.and(body.set_spin(velocity.angular));
    }
    track.velocity = velocity_of(body.get());
    velocity.set_if_neq(track.velocity);
    result
}

pub(crate) fn read_velocities(
    mut physics: ResMut<Physics>,
    mut bodies: Query<(Entity, &mut Velocity, &mut Track), Changed<Velocity>>,
    mut reporter: Reporter,
) {
    bodies.iter_mut().for_each(|(entity, mut velocity, mut track)| {
        if *velocity != track.velocity
            && let Some(Ok(body)) = track.body.map(|body| physics.world.body_mut(body))
        {
            exchange_velocity(body, &mut velocity, &mut track)
                .unwrap_or_else(|error| reporter.report(entity, "Velocity", error));
        }
    });
}
