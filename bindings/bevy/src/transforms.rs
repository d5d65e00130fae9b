//! Who wrote a `Transform`, and what physics writes there.
//!
//! In the fixed schedules it holds the true pose, and after them the pose to draw. Any part of it that is not what
//! physics last wrote is the game's, and is left alone until the next step takes it as a teleport.

use bevy_ecs::entity::Entities;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryItem;
use bevy_math::{Quat, Vec2};
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;
use sweep2d::{BodyId, BodyState, Pose, Smoothing};

use crate::bodies::Touched;
use crate::frame::{Frame, lineage};
use crate::physics::entity;
use crate::{Collider, Physics, RigidBody, Velocity};

/// The part of a `Transform` that physics owns.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Planar {
    pub position: Vec2,
    /// The quaternion's w and z.
    pub turn: Vec2,
}

impl Planar {
    #[inline]
    pub fn of(transform: &Transform) -> Self {
        Self { position: transform.translation.truncate(), turn: Vec2::new(transform.rotation.w, transform.rotation.z) }
    }

    #[inline]
    fn at(pose: Pose) -> Self {
        let half = sweep2d::Vec2::from_angle(0.5 * pose.angle);
        Self { position: Vec2::new(pose.position.x as f32, pose.position.y as f32), turn: Vec2::new(half.x, half.y) }
    }

    #[inline]
    pub fn write(self, transform: &mut Transform) {
        (transform.translation.x, transform.translation.y) = self.position.into();
        transform.rotation = Quat::from_xyzw(0.0, 0.0, self.turn.y, self.turn.x);
    }

    #[inline]
    fn towards(self, other: Self, share: f32) -> Self {
        let from = if self.turn.dot(other.turn) < 0.0 { -self.turn } else { self.turn };
        Self {
            position: self.position + (other.position - self.position) * share,
            turn: (from + (other.turn - from) * share).normalize_or(other.turn),
        }
    }
}

/// What physics remembers of a body's components. Poses are in the parent's frame.
#[derive(Component, Debug, Default)]
pub(crate) struct Track {
    pub body: Option<BodyId>,
    /// The true pose before the last step.
    before: Planar,
    /// The true pose.
    pub settled: Planar,
    /// What physics last wrote.
    shown: Planar,
    pub scale: Vec2,
    pub velocity: Velocity,
    /// The frame of its parent, unless that is the world's.
    pub parent: Option<Box<Frame>>,
}

/// Whether the last step moved a body. It is apart from [`Track`], so that passing over a sleeper reads one byte.
#[derive(Component, Debug, Default)]
pub(crate) struct Moving(bool);

impl Track {
    /// Takes a transform as the true pose, with nothing to smooth.
    pub fn adopt(&mut self, transform: &Transform) {
        let pose = Planar::of(transform);
        (self.before, self.settled, self.shown, self.scale) = (pose, pose, pose, transform.scale.truncate());
    }

    /// Writes each part of a pose that the game has not written.
    #[inline]
    pub fn show(&mut self, pose: Planar, transform: &mut Transform) {
        let (now, shown) = (Planar::of(transform), &mut self.shown);
        if now.position.x == shown.position.x {
            (transform.translation.x, shown.position.x) = (pose.position.x, pose.position.x);
        }
        if now.position.y == shown.position.y {
            (transform.translation.y, shown.position.y) = (pose.position.y, pose.position.y);
        }
        if now.turn == shown.turn {
            (transform.rotation, shown.turn) = (Quat::from_xyzw(0.0, 0.0, pose.turn.y, pose.turn.x), pose.turn);
        }
    }

    #[inline(always)]
    fn local(&self, pose: Pose) -> Planar {
        Planar::at(self.parent.as_ref().map_or(pose, |parent| parent.to_local(pose)))
    }

    #[inline]
    fn settle(&mut self, pose: Planar, transform: &mut Transform) {
        self.settled = pose;
        self.show(pose, transform);
    }
}

/// Puts the true poses back before the game's fixed systems run.
pub(crate) fn rewind(mut physics: ResMut<Physics>, mut bodies: Query<(&mut Moving, &mut Track, &mut Transform)>) {
    if !std::mem::take(&mut physics.any_moving) {
        return;
    }
    bodies.iter_mut().for_each(|(mut moving, mut track, mut transform)| {
        if moving.0 {
            let track = track.bypass_change_detection();
            (moving.bypass_change_detection().0, track.before) = (false, track.settled);
            if track.shown != track.settled && track.body.is_some() {
                track.show(track.settled, &mut transform);
            }
        }
    });
}

type Carrier = (Changed<Transform>, Without<RigidBody>, Or<(With<Children>, With<Collider>)>);

/// Notes the entities that the game has moved.
pub(crate) fn find_moved(
    mut touched: ResMut<Touched>,
    bodies: Query<(Entity, &Transform, &Track), (Changed<Transform>, With<RigidBody>)>,
    carriers: Query<Entity, Carrier>,
) {
    bodies.iter().for_each(|(entity, transform, track)| {
        if Planar::of(transform) != track.settled || transform.scale.truncate() != track.scale || track.body.is_none() {
            touched.0.push(entity);
        }
    });
    touched.0.extend(&carriers);
}

type Written<'a> = (&'a mut Transform, &'a mut Track, &'a mut Moving, &'a mut Velocity);

/// A pass over all entities costs less than looking up one in this many.
const LOOKUP_COST: usize = 8;

/// Writes one body's pose and velocity. Returns whether the entity still has that body.
#[inline(always)]
fn write_state(state: &BodyState, (mut transform, mut track, mut moving, mut velocity): QueryItem<Written>) -> bool {
    let track = track.bypass_change_detection();
    if track.body != Some(state.tag.body) {
        return false;
    }
    track.settle(track.local(state.pose), &mut transform);
    // As with a pose, a write by the game since the step began stands.
    if *velocity == track.velocity {
        track.velocity = Velocity { linear: Vec2::new(state.velocity.x, state.velocity.y), angular: state.spin };
        *velocity = track.velocity;
    }
    moving.bypass_change_detection().0 = true;
    true
}

/// Writes the poses and velocities of what the step moved.
pub(crate) fn write_moved(
    mut physics: ResMut<Physics>,
    mut queries: ParamSet<(Query<(Entity, Written)>, Query<&Transform>)>,
    parents: Query<&ChildOf>,
    entities: &Entities,
    mut by_entity: Local<Vec<Option<BodyState>>>,
) {
    let (mut bodies, mut any, world) = (queries.p0(), false, &physics.world);
    let by_pass = LOOKUP_COST * world.stats().awake_bodies >= world.body_count();
    by_entity.resize(entities.len() as usize, None);
    world.moved().for_each(|state| {
        let entity = entity(state.tag.user_data);
        match by_entity.get_mut(entity.index_u32() as usize) {
            Some(free @ None) if by_pass => *free = Some(state),
            _ => any |= bodies.get_mut(entity).is_ok_and(|(_, parts)| write_state(&state, parts)),
        }
    });
    if by_pass {
        // What is left over for an entity that has gone names a body that its successor does not have.
        bodies.iter_mut().for_each(|(entity, parts)| {
            if let Some(state) = by_entity.get_mut(entity.index_u32() as usize).and_then(Option::take) {
                any |= write_state(&state, parts);
            }
        });
    }
    physics.any_moving = any;
    if !any {
        return;
    }

    // A body stays where it is in the world when physics moves its ancestor. Outer ones go first.
    let mut riders: Vec<Entity> = physics.riders.iter().copied().collect();
    riders.sort_by_cached_key(|&rider| lineage(&parents, rider).count());
    for rider in riders {
        let transforms = queries.p1();
        let chain = lineage(&parents, rider).skip(1).map_while(|entity| transforms.get(entity).ok().copied());
        let (Ok(parent), Some(body)) = (Frame::IDENTITY.through(chain), physics.body(rider)) else { continue };
        if let Ok((_, (mut transform, mut track, mut moving, _))) = queries.p0().get_mut(rider)
            && track.parent.as_deref() != Some(&parent)
        {
            **track.parent.get_or_insert_with(|| Box::new(parent)) = parent;
            let pose = track.local(body.pose());
            track.settle(pose, &mut transform);
            moving.0 = true;
        }
    }
}

/// Writes the poses to draw.
pub(crate) fn smooth(
    physics: Res<Physics>,
    time: Res<Time<Fixed>>,
    mut bodies: Query<(&Moving, &mut Track, &mut Transform)>,
) {
    let share = match physics.smoothing {
        Smoothing::Interpolate if physics.any_moving => time.overstep_fraction(),
        Smoothing::Extrapolate if physics.any_moving => time.overstep_fraction() + 1.0,
        _ => return,
    };
    bodies.iter_mut().for_each(|(moving, mut track, mut transform)| {
        if moving.0 && track.body.is_some() {
            let track = track.bypass_change_detection();
            track.show(track.before.towards(track.settled, share), &mut transform);
        }
    });
}
