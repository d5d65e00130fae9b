//! Keeps `Transform`s in step with bodies, and tells the game's writes from the plugin's.
//!
//! In the fixed schedules a `Transform` holds the true pose, and after them the smoothed pose to draw. Any part of it
//! that differs from what the plugin last wrote was written by the game. That part is left alone until the next step
//! applies it as a teleport.

use bevy_ecs::entity::Entities;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryItem;
use bevy_math::{Quat, Vec2};
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;
use sweep2d::{BodyId, BodyState, Pose, Smoothing};

use crate::bodies::DirtyEntities;
use crate::physics::entity_of;
use crate::transform2d::{Parents, Transform2d, self_and_ancestors};
use crate::{Collider, Physics, RigidBody, Velocity};

/// The part of a `Transform` that physics owns.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct PlanarPose {
    pub position: Vec2,
    /// The quaternion's w and z.
    pub rotation: Vec2,
}

impl PlanarPose {
    #[inline]
    pub fn of(transform: &Transform) -> Self {
        Self {
            position: transform.translation.truncate(),
            rotation: Vec2::new(transform.rotation.w, transform.rotation.z),
        }
    }

    #[inline]
    pub fn at(pose: Pose) -> Self {
        let half = sweep2d::Vec2::from_angle(0.5 * pose.angle);
        Self {
            position: Vec2::new(pose.position.x as f32, pose.position.y as f32),
            rotation: Vec2::new(half.x, half.y),
        }
    }

    #[inline]
    pub fn write(self, transform: &mut Transform) {
        (transform.translation.x, transform.translation.y) = self.position.into();
        transform.rotation = Quat::from_xyzw(0.0, 0.0, self.rotation.y, self.rotation.x);
    }

    #[inline]
    fn interpolate(self, other: Self, fraction: f32) -> Self {
        let from = if self.rotation.dot(other.rotation) < 0.0 { -self.rotation } else { self.rotation };
        Self {
            position: self.position + (other.position - self.position) * fraction,
            rotation: (from + (other.rotation - from) * fraction).normalize_or(other.rotation),
        }
    }
}

/// What the plugin last knew of a body's components, to detect the game's writes. Poses are in the parent's space.
#[derive(Component, Debug, Default)]
pub(crate) struct SyncState {
    pub body: Option<BodyId>,
    /// The world's step count when the body was made or last enabled. It is `None` while the entity is disabled.
    pub in_play_since: Option<u64>,
    /// The true pose before the last step.
    previous: PlanarPose,
    /// The true pose.
    pub current: PlanarPose,
    /// The pose that the plugin last wrote, which may be a smoothed one.
    written: PlanarPose,
    pub scale: Vec2,
    pub velocity: Velocity,
    /// The parent's global transform. `None` is the identity.
    pub parent: Option<Box<Transform2d>>,
}

/// Whether the last step moved a body. It is separate from [`SyncState`], so that skipping a sleeping body reads only
/// one byte.
#[derive(Component, Debug, Default)]
pub(crate) struct Moved(bool);

impl SyncState {
    /// Takes a transform as the true pose, with no earlier pose to interpolate from.
    pub fn reset_to(&mut self, transform: &Transform) {
        let pose = PlanarPose::of(transform);
        self.previous = pose;
        self.current = pose;
        self.written = pose;
        self.scale = transform.scale.truncate();
    }

    /// Writes x, y and the rotation to the transform, skipping any of the three that the game has edited.
    #[inline]
    pub fn write_unedited(&mut self, pose: PlanarPose, transform: &mut Transform) {
        let now = PlanarPose::of(transform);
        let written = &mut self.written;
        if now.position.x == written.position.x {
            transform.translation.x = pose.position.x;
            written.position.x = pose.position.x;
        }
        if now.position.y == written.position.y {
            transform.translation.y = pose.position.y;
            written.position.y = pose.position.y;
        }
        if now.rotation == written.rotation {
            transform.rotation = Quat::from_xyzw(0.0, 0.0, pose.rotation.y, pose.rotation.x);
            written.rotation = pose.rotation;
        }
    }

    #[inline(always)]
    fn to_parent_space(&self, pose: Pose) -> PlanarPose {
        PlanarPose::at(self.parent.as_ref().map_or(pose, |parent| parent.to_local(pose)))
    }

    #[inline]
    fn set_current(&mut self, pose: PlanarPose, transform: &mut Transform) {
        self.current = pose;
        self.write_unedited(pose, transform);
    }
}

/// Puts the true poses back before the game's fixed systems run.
pub(crate) fn restore_true_poses(
    mut physics: ResMut<Physics>,
    mut bodies: Query<(&mut Moved, &mut SyncState, &mut Transform), Allow<Disabled>>,
) {
    if !std::mem::take(&mut physics.any_moved) {
        return;
    }
    bodies.iter_mut().for_each(|(mut moved, mut sync, mut transform)| {
        if moved.0 {
            let sync = sync.bypass_change_detection();
            moved.bypass_change_detection().0 = false;
            sync.previous = sync.current;
            if sync.written != sync.current && sync.body.is_some() {
                sync.write_unedited(sync.current, &mut transform);
            }
        }
    });
}

/// An entity with no body whose `Transform` has changed, and which may carry colliders or bodies with it.
type MovedNonBody = (Changed<Transform>, Without<RigidBody>, Or<(With<Children>, With<Collider>)>, Allow<Disabled>);

/// Marks as dirty the entities that the game has moved or scaled, and those whose body has not been made yet.
pub(crate) fn mark_moved_by_game(
    mut dirty: ResMut<DirtyEntities>,
    bodies: Query<(Entity, &Transform, &SyncState), (Changed<Transform>, With<RigidBody>, Allow<Disabled>)>,
    non_bodies: Query<Entity, MovedNonBody>,
) {
    bodies.iter().for_each(|(entity, transform, sync)| {
        if PlanarPose::of(transform) != sync.current || transform.scale.truncate() != sync.scale || sync.body.is_none()
        {
            dirty.0.push(entity);
        }
    });
    dirty.0.extend(&non_bodies);
}

type WrittenComponents<'a> = (&'a mut Transform, &'a mut SyncState, &'a mut Moved, &'a mut Velocity);

/// Looking up one entity costs about as much as visiting this many in a scan of all of them.
const LOOKUP_COST: usize = 8;

/// Writes one body's pose and velocity. Returns whether the entity still has that body.
#[inline(always)]
fn write_state(
    state: &BodyState,
    (mut transform, mut sync, mut moved, mut velocity): QueryItem<WrittenComponents>,
) -> bool {
    let sync = sync.bypass_change_detection();
    if sync.body != Some(state.tag.body) {
        return false;
    }
    sync.set_current(sync.to_parent_space(state.pose), &mut transform);
    // As with a pose, a velocity that the game has written since the step began is kept.
    if *velocity == sync.velocity {
        sync.velocity = Velocity { linear: Vec2::new(state.velocity.x, state.velocity.y), angular: state.spin };
        *velocity = sync.velocity;
    }
    moved.bypass_change_detection().0 = true;
    true
}

/// Writes the poses and velocities of what the step moved.
pub(crate) fn write_moved(
    mut physics: ResMut<Physics>,
    mut queries: ParamSet<(Query<(Entity, WrittenComponents), Allow<Disabled>>, Query<&Transform, Allow<Disabled>>)>,
    parents: Parents,
    entities: &Entities,
    mut by_entity: Local<Vec<Option<BodyState>>>,
) {
    let mut bodies = queries.p0();
    let world = &physics.world;
    let mut any_moved = false;
    // When many bodies are awake, their states are put in a table by entity and written in one scan. When few are, each
    // entity is looked up.
    let scan_all = LOOKUP_COST * world.stats().awake_bodies >= world.body_count();
    by_entity.resize(entities.len() as usize, None);
    world.moved().for_each(|state| {
        let entity = entity_of(state.tag.user_data);
        match by_entity.get_mut(entity.index_u32() as usize) {
            Some(free @ None) if scan_all => *free = Some(state),
            _ => any_moved |= bodies.get_mut(entity).is_ok_and(|(_, parts)| write_state(&state, parts)),
        }
    });
    if scan_all {
        // The table may still hold the state of a despawned entity whose index has been reused. That is safe, since
        // `write_state` skips a state that belongs to another body.
        bodies.iter_mut().for_each(|(entity, parts)| {
            if let Some(state) = by_entity.get_mut(entity.index_u32() as usize).and_then(Option::take) {
                any_moved |= write_state(&state, parts);
            }
        });
    }
    physics.any_moved = any_moved;
    if !any_moved {
        return;
    }

    // A nested body must stay where it is in the world when physics moves its ancestor, so its local pose is computed
    // again. Outer bodies go first, since the inner ones depend on them.
    let mut nested_bodies: Vec<Entity> = physics.nested_bodies.iter().copied().collect();
    nested_bodies.sort_by_cached_key(|&nested| self_and_ancestors(&parents, nested).count());
    for nested in nested_bodies {
        let transforms = queries.p1();
        let chain =
            self_and_ancestors(&parents, nested).skip(1).map_while(|entity| transforms.get(entity).ok().copied());
        let (Ok(parent), Some(body)) = (Transform2d::IDENTITY.compose_chain(chain), physics.body(nested)) else {
            continue;
        };
        if let Ok((_, (mut transform, mut sync, mut moved, _))) = queries.p0().get_mut(nested)
            && sync.parent.as_deref() != Some(&parent)
        {
            **sync.parent.get_or_insert_with(|| Box::new(parent)) = parent;
            let pose = sync.to_parent_space(body.pose());
            sync.set_current(pose, &mut transform);
            moved.0 = true;
        }
    }
}

/// Writes the poses to draw.
pub(crate) fn smooth(
    physics: Res<Physics>,
    time: Res<Time<Fixed>>,
    mut bodies: Query<(&Moved, &mut SyncState, &mut Transform), Allow<Disabled>>,
) {
    let fraction = match physics.smoothing {
        Smoothing::Interpolate if physics.any_moved => time.overstep_fraction(),
        Smoothing::Extrapolate if physics.any_moved => time.overstep_fraction() + 1.0,
        _ => return,
    };
    bodies.iter_mut().for_each(|(moved, mut sync, mut transform)| {
        if moved.0 && sync.body.is_some() {
            let sync = sync.bypass_change_detection();
            sync.write_unedited(sync.previous.interpolate(sync.current, fraction), &mut transform);
        }
    });
}
