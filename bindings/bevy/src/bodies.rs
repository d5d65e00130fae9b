//! Makes, moves, changes and removes bodies as their components say.
//!
//! Bevy's queries hide `Disabled` entities unless they name that component. The plugin's name it, so a disabled body
//! still follows its components, and no change to them is missed.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_transform::components::Transform;
use sweep2d::{Body, BodyMut, BodyRef, Pose};

use crate::events::Reporter;
use crate::physics::sort_and_dedup;
use crate::transform2d::{Parents, Transform2d, self_and_ancestors};
use crate::transforms::{PlanarPose, SyncState};
use crate::{
    Collider, CollisionEvents, CollisionFilter, CollisionHooks, Physics, PhysicsMaterial, Problem, RigidBody, Sensor,
    Velocity,
};

/// Entities whose bodies or shapes, or those of their descendants, may be out of date.
///
/// The second field is an entity whose next change is the plugin's own, and so is already in the physics world.
#[derive(Resource, Default)]
pub(crate) struct DirtyEntities(pub Vec<Entity>, Option<Entity>);

type Watched =
    (RigidBody, Collider, PhysicsMaterial, CollisionFilter, Sensor, CollisionEvents, CollisionHooks, ChildOf, Disabled);

pub(crate) fn mark_on_insert(event: On<Insert, Watched>, mut dirty: ResMut<DirtyEntities>) {
    dirty.mark(event.entity);
}

pub(crate) fn mark_on_remove(event: On<Remove, Watched>, mut dirty: ResMut<DirtyEntities>) {
    dirty.mark(event.entity);
}

impl DirtyEntities {
    pub fn ignore_next(&mut self, entity: Entity) {
        self.1 = Some(entity);
    }

    fn mark(&mut self, entity: Entity) {
        if self.1.take_if(|ignored| *ignored == entity).is_none() && self.0.last() != Some(&entity) {
            self.0.push(entity);
        }
    }
}

pub(crate) fn remove_body(
    event: On<Remove, RigidBody>,
    mut physics: ResMut<Physics>,
    mut sync_states: Query<(&mut SyncState, &mut Transform), Allow<Disabled>>,
) {
    let Some((body, _)) = physics.bodies.remove(&event.entity) else { return };
    // Removal fails only if the game has already removed the body through `Physics::world_mut`.
    physics.world.remove(body).ok();
    physics.nested_bodies.remove(&event.entity);
    physics.bodies_changed = true;
    if let Ok((mut sync, mut transform)) = sync_states.get_mut(event.entity) {
        let pose = sync.current;
        sync.write_unedited(pose, &mut transform);
        sync.body = None;
    }
}

/// Brings the bodies of dirty entities up to date. It adds their descendants to the list, which `read_shapes` then
/// drains.
pub(crate) fn read_bodies(
    mut physics: ResMut<Physics>,
    mut dirty: ResMut<DirtyEntities>,
    mut bodies: Query<(&RigidBody, &mut SyncState, &mut Velocity, Has<Disabled>)>,
    mut transforms: Query<&mut Transform, Allow<Disabled>>,
    (parents, children): (Parents, Query<&Children, Allow<Disabled>>),
    mut reporter: Reporter,
) {
    sort_and_dedup(&mut dirty.0);
    let descendants: Vec<Entity> = dirty.0.iter().flat_map(|&entity| children.iter_descendants(entity)).collect();
    dirty.0.extend(descendants);
    sort_and_dedup(&mut dirty.0);

    for &entity in &dirty.0 {
        if !bodies.contains(entity) {
            continue;
        }
        let Ok(&transform) = transforms.get(entity) else { continue };
        let is_nested = self_and_ancestors(&parents, entity).skip(1).any(|ancestor| bodies.contains(ancestor));
        let Ok((&component, mut sync, mut velocity, disabled)) = bodies.get_mut(entity) else { continue };
        // An entity that is spawned disabled may be a template. Until it is enabled it takes no key and is not checked.
        if disabled && sync.body.is_none() {
            continue;
        }
        let chain =
            self_and_ancestors(&parents, entity).skip(1).map_while(|entity| transforms.get(entity).ok().copied());
        let composed =
            Transform2d::IDENTITY.compose_chain(chain).and_then(|parent| Ok((parent, parent.compose(&transform)?)));

        let result = composed.and_then(|(parent, global)| {
            let parent = (parent != Transform2d::IDENTITY).then(|| Box::new(parent));
            match physics.body_mut(entity) {
                Some(body) => teleport(body, &global, PlanarPose::of(&transform), sync.current, parent != sync.parent)?,
                None => match insert(&mut physics, entity, &global, component) {
                    Ok(body) => {
                        sync.body = Some(body);
                        sync.velocity = Velocity::default();
                        sync.in_play_since = Some(physics.world.step_count());
                    }
                    Err(error) => reporter.report(entity, "RigidBody", error),
                },
            }
            sync.parent = parent;
            sync.reset_to(&transform);
            Ok::<(), Problem>(())
        });
        if let Err(problem) = result {
            reporter.report(entity, "Transform", problem);
            // An existing body stays where it is, and its last good pose and scale replace the bad transform.
            if let (Some(_), Ok(mut transform)) = (sync.body, transforms.get_mut(entity)) {
                sync.current.write(&mut transform);
                transform.scale = sync.scale.extend(transform.scale.z);
                sync.reset_to(&transform);
            }
        }

        let step = physics.world.step_count();
        let Physics { world, bodies, nested_bodies, .. } = &mut *physics;
        let Some((Ok(mut body), last)) = bodies.get_mut(&entity).map(|(id, last)| (world.body_mut(*id), last)) else {
            continue;
        };
        // The engine's flag is set only on a change, since the game may also set it through `Physics::body_mut`.
        if disabled != sync.in_play_since.is_none() {
            sync.in_play_since = (!disabled).then_some(step);
            body.set_enabled(!disabled).unwrap_or_else(|error| reporter.report(entity, "RigidBody", error));
        }
        // A disabled entity rides along with its parent, and its body is teleported to it when it is enabled.
        if is_nested && !disabled {
            nested_bodies.insert(entity);
        } else {
            nested_bodies.remove(&entity);
        }
        if std::mem::replace(last, component) != component {
            set_options(&mut body, component).unwrap_or_else(|error| reporter.report(entity, "RigidBody", error));
        }
        sync_velocity(body, &mut velocity, &mut sync)
            .unwrap_or_else(|error| reporter.report(entity, "Velocity", error));
    }
}

fn insert(
    physics: &mut Physics,
    entity: Entity,
    global: &Transform2d,
    component: RigidBody,
) -> sweep2d::Result<sweep2d::BodyId> {
    let mut body = Body::new(component.kind)
        .at(global.origin.to_array())
        .angle(global.angle)
        .user_data(entity.to_bits())
        .linear_damping(component.linear_damping)
        .angular_damping(component.angular_damping)
        .gravity_scale(component.gravity_scale)
        .lock_rotation(component.lock_rotation)
        .lock_x(component.lock_x)
        .lock_y(component.lock_y)
        .bullet(component.bullet)
        .can_sleep(component.can_sleep)
        .asleep(component.asleep);
    body.key = component.key;
    body.gravity = component.gravity.map(|gravity| gravity.to_array().into());
    body.mass = component.mass;
    body.solver = component.solver;
    let id = physics.world.insert(body)?;
    physics.bodies.insert(entity, (id, component));
    physics.bodies_changed = true;
    Ok(id)
}

/// Moves a body to where its `Transform` now is. A position or angle that the game has not changed is left alone, so it
/// keeps the engine's double precision.
fn teleport(
    mut body: BodyMut,
    global: &Transform2d,
    now: PlanarPose,
    current: PlanarPose,
    parent_changed: bool,
) -> sweep2d::Result<()> {
    let Pose { mut position, mut angle } = body.get().pose();
    if parent_changed || now.position() != current.position() {
        position = global.origin.to_array().into();
    }
    if parent_changed || now.rotation() != current.rotation() {
        angle = global.angle_near(angle);
    }
    body.set_pose(Pose { position, angle })
}

/// Sets every option that is in range, and returns the first error.
fn set_options(body: &mut BodyMut, component: RigidBody) -> sweep2d::Result<()> {
    body.set_kind(component.kind)
        .and(body.set_linear_damping(component.linear_damping))
        .and(body.set_angular_damping(component.angular_damping))
        .and(body.set_gravity(component.gravity.map(|gravity| gravity.to_array().into())))
        .and(body.set_gravity_scale(component.gravity_scale))
        .and(body.set_lock_rotation(component.lock_rotation))
        .and(body.set_lock_x(component.lock_x))
        .and(body.set_lock_y(component.lock_y))
        .and(body.set_bullet(component.bullet))
        .and(body.set_can_sleep(component.can_sleep))
        .and(body.set_mass(component.mass))
        .and(body.set_solver(component.solver))
}

#[inline]
pub(crate) fn velocity_of(body: BodyRef) -> Velocity {
    let linear = body.velocity();
    Velocity { linear: Vec2::new(linear.x, linear.y), angular: body.spin() }
}

/// Gives a body the velocity that the game wrote, if any, and then writes the body's velocity to the component.
fn sync_velocity(mut body: BodyMut, velocity: &mut Mut<Velocity>, sync: &mut SyncState) -> sweep2d::Result<()> {
    let mut result = Ok(());
    if velocity.linear != sync.velocity.linear {
        result = body.set_velocity(velocity.linear.to_array());
    }
    if velocity.angular != sync.velocity.angular {
        result = result.and(body.set_spin(velocity.angular));
    }
    sync.velocity = velocity_of(body.get());
    velocity.set_if_neq(sync.velocity);
    result
}

pub(crate) fn read_velocities(
    mut physics: ResMut<Physics>,
    mut bodies: Query<(Entity, &mut Velocity, &mut SyncState), (Changed<Velocity>, Allow<Disabled>)>,
    mut reporter: Reporter,
) {
    for (entity, mut velocity, mut sync) in &mut bodies {
        if *velocity != sync.velocity
            && let Some(Ok(body)) = sync.body.map(|body| physics.world.body_mut(body))
        {
            sync_velocity(body, &mut velocity, &mut sync)
                .unwrap_or_else(|error| reporter.report(entity, "Velocity", error));
        }
    }
}
