//! Keeps `Transform`s in step with bodies, and tells the game's writes from the plugin's.
//!
//! In the fixed schedules a `Transform` holds the true pose, and after them the smoothed pose to draw. Any part of it
//! that differs from what the plugin last wrote was written by the game. That part is left alone until the next step
//! applies it as a teleport.

use bevy_ecs::entity::Entities;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryItem;
use bevy_math::{Quat, Vec2, Vec4, Vec4Swizzles};
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;
use sweep2d::{BodyId, BodyState, Pose, Smoothing, World};

use crate::bodies::DirtyEntities;
use crate::physics::entity_of;
use crate::transform2d::{Parents, Transform2d, self_and_ancestors};
use crate::{Collider, Physics, RigidBody, Velocity};

/// The part of a `Transform` that physics owns: x and y, and the quaternion's z and w. It fits one SIMD register.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct PlanarPose(Vec4);

impl PlanarPose {
    #[inline]
    pub fn of(transform: &Transform) -> Self {
        Self(Vec4::from(transform.rotation).with_xy(transform.translation.truncate()))
    }

    #[inline]
    pub fn at(pose: Pose) -> Self {
        Self::new(Vec2::new(pose.position.x as f32, pose.position.y as f32), Self::turn(pose.angle))
    }

    #[inline]
    fn new(position: Vec2, turn: Vec2) -> Self {
        Self((position, turn).into())
    }

    /// The z and w of the quaternion for an angle.
    #[inline(always)]
    fn turn(angle: f64) -> Vec2 {
        let half = sweep2d::Vec2::from_angle(0.5 * angle);
        Vec2::new(half.y, half.x)
    }

    #[inline]
    pub fn position(self) -> Vec2 {
        self.0.xy()
    }

    #[inline]
    pub fn rotation(self) -> Quat {
        Quat::from_vec4(self.0.with_xy(Vec2::ZERO))
    }

    #[inline]
    pub fn write(self, transform: &mut Transform) {
        (transform.translation.x, transform.translation.y) = self.position().into();
        transform.rotation = self.rotation();
    }

    #[inline]
    fn interpolate(self, other: Self, fraction: f32) -> Self {
        let from = if self.0.zw().dot(other.0.zw()) < 0.0 { self.0 * Vec4::new(1.0, 1.0, -1.0, -1.0) } else { self.0 };
        let between = from + (other.0 - from) * fraction;
        let length = between.zw().length();
        Self(if length > 0.0 { between / Vec4::new(1.0, 1.0, length, length) } else { other.0.with_xy(between.xy()) })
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
        if PlanarPose::of(transform) == self.written {
            pose.write(transform);
            self.written = pose;
        } else {
            self.write_around_edits(pose, transform);
        }
    }

    #[cold]
    fn write_around_edits(&mut self, pose: PlanarPose, transform: &mut Transform) {
        let (now, written) = (PlanarPose::of(transform), &mut self.written);
        if now.0.x == written.0.x {
            (transform.translation.x, written.0.x) = (pose.0.x, pose.0.x);
        }
        if now.0.y == written.0.y {
            (transform.translation.y, written.0.y) = (pose.0.y, pose.0.y);
        }
        if now.rotation() == written.rotation() {
            (transform.rotation, written.0) = (pose.rotation(), pose.0.with_xy(written.position()));
        }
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
    for (mut moved, mut sync, mut transform) in &mut bodies {
        if moved.0 {
            let sync = sync.bypass_change_detection();
            moved.bypass_change_detection().0 = false;
            sync.previous = sync.current;
            if sync.written != sync.current && sync.body.is_some() {
                sync.write_unedited(sync.current, &mut transform);
            }
        }
    }
}

/// An entity with no body whose `Transform` has changed, and which may carry colliders or bodies with it.
type MovedNonBody = (Changed<Transform>, Without<RigidBody>, Or<(With<Children>, With<Collider>)>, Allow<Disabled>);

/// Marks as dirty the entities that the game has moved or scaled, and those whose body has not been made yet.
pub(crate) fn mark_moved_by_game(
    mut dirty: ResMut<DirtyEntities>,
    bodies: Query<(Entity, &Transform, &SyncState), (Changed<Transform>, With<RigidBody>, Allow<Disabled>)>,
    non_bodies: Query<Entity, MovedNonBody>,
) {
    for (entity, transform, sync) in &bodies {
        if PlanarPose::of(transform) != sync.current || transform.scale.truncate() != sync.scale || sync.body.is_none()
        {
            dirty.0.push(entity);
        }
    }
    dirty.0.extend(&non_bodies);
}

type WrittenComponents<'a> = (&'a mut Transform, &'a mut SyncState, &'a mut Moved, &'a mut Velocity);

/// Looking up one entity costs about as much as visiting this many in a scan of all of them.
const LOOKUP_COST: usize = 8;

/// What a step left a body with, in the world's frame.
#[derive(Clone, Copy)]
struct Motion {
    user_data: u64,
    body: BodyId,
    position: Vec2,
    velocity: Velocity,
}

/// The bodies that a step moved. Their angles are kept apart, so that several are turned into quaternions at once.
#[derive(Default)]
pub(crate) struct Motions {
    motions: Vec<Motion>,
    angles: Vec<f64>,
    turns: Vec<Vec2>,
    /// For each entity's index, a place in the lists above.
    by_entity: Vec<Option<u32>>,
}

impl Motions {
    fn read(&mut self, world: &World) {
        self.motions.clear();
        self.angles.clear();
        self.turns.clear();
        world.moved().for_each(|BodyState { tag, pose, velocity, spin, .. }| {
            self.motions.push(Motion {
                user_data: tag.user_data,
                body: tag.body,
                position: Vec2::new(pose.position.x as f32, pose.position.y as f32),
                velocity: Velocity { linear: Vec2::new(velocity.x, velocity.y), angular: spin },
            });
            self.angles.push(pose.angle);
        });
        self.turns.extend(self.angles.iter().map(|&angle| PlanarPose::turn(angle)));
    }
}

/// Writes one body's pose and velocity. Returns whether the entity still has that body.
#[inline(always)]
fn write_motion(
    world: &World,
    (motion, turn): (&Motion, Vec2),
    (mut transform, mut sync, mut moved, mut velocity): QueryItem<WrittenComponents>,
) -> bool {
    let sync = sync.bypass_change_detection();
    if sync.body != Some(motion.body) {
        return false;
    }
    let mut pose = PlanarPose::new(motion.position, turn);
    if let Some(parent) = &sync.parent
        && let Ok(body) = world.body(motion.body)
    {
        pose = PlanarPose::at(parent.to_local(body.pose()));
    }
    sync.set_current(pose, &mut transform);
    // As with a pose, a velocity that the game has written since the step began is kept.
    if *velocity == sync.velocity {
        (sync.velocity, *velocity) = (motion.velocity, motion.velocity);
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
    mut lists: Local<Motions>,
) {
    let mut bodies = queries.p0();
    let world = &physics.world;
    let mut any_moved = false;
    // When many bodies are awake, their motions are put in a table by entity and written in one scan. When few are, each
    // entity is looked up.
    let scan_all = LOOKUP_COST * world.stats().awake_bodies >= world.body_count();
    lists.read(world);
    let Motions { motions, turns, by_entity, .. } = &mut *lists;
    by_entity.resize(if scan_all { entities.len() as usize } else { 0 }, None);
    let at = |place: u32| (&motions[place as usize], turns[place as usize]);
    for (place, motion) in (0..).zip(motions.iter()) {
        let entity = entity_of(motion.user_data);
        match by_entity.get_mut(entity.index_u32() as usize) {
            Some(free @ None) => *free = Some(place),
            _ => any_moved |= bodies.get_mut(entity).is_ok_and(|(_, parts)| write_motion(world, at(place), parts)),
        }
    }
    if scan_all {
        for (entity, parts) in &mut bodies {
            if let Some(&Some(place)) = by_entity.get(entity.index_u32() as usize) {
                any_moved |= write_motion(world, at(place), parts);
            }
        }
        by_entity.clear();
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
            sync.set_current(PlanarPose::at(parent.to_local(body.pose())), &mut transform);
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
    for (moved, mut sync, mut transform) in &mut bodies {
        if moved.0 && sync.body.is_some() {
            let sync = sync.bypass_change_detection();
            sync.write_unedited(sync.previous.interpolate(sync.current, fraction), &mut transform);
        }
    }
}
