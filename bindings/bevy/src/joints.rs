//! Joints between entities.

use std::mem::discriminant;

use bevy_ecs::entity::{Entities, EntityHashSet};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use sweep2d::{BodyId, JointKind, Motor, Spring};

use crate::components::setters;
use crate::events::Reporter;
use crate::physics::sort_and_dedup;
use crate::{Physics, Problem};

/// Joins the bodies of two entities, while both have one. It can be on any entity, and is removed when it breaks or
/// when either is despawned. It does not act while its own entity or either body is `Disabled`.
///
/// The fields mean what those of [`sweep2d::Joint`] do, in pixels. Anchors do not follow a `Transform`'s scale.
#[derive(Component, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Joint {
    /// What it allows.
    pub kind: JointKind,
    /// The first body.
    #[entities]
    pub a: Entity,
    /// The second body.
    #[entities]
    pub b: Entity,
    /// Where it holds each body, in that body's frame.
    #[cfg_attr(feature = "serde", serde(default))]
    pub anchors: [Vec2; 2],
    /// Its identity, for results that agree between apps whose entities differ.
    pub key: Option<u64>,
    /// Whether the two bodies still collide with each other.
    #[cfg_attr(feature = "serde", serde(default))]
    pub collide: bool,
    /// The angle that it keeps, if its kind keeps one. By default, its value when the joint is made.
    pub angle: Option<f64>,
    /// The length that it keeps, if its kind keeps one. By default, its value when the joint is made.
    ///
    /// Giving one to a rope makes it a rod, since a rope's length is its high limit.
    pub length: Option<f32>,
    /// The lowest and highest angle or travel.
    pub limits: Option<[f32; 2]>,
    /// Its motor.
    pub motor: Option<Motor>,
    /// Its spring.
    pub spring: Option<Spring>,
    /// The force beyond which it breaks.
    pub break_force: Option<f32>,
    /// The torque beyond which it breaks.
    pub break_torque: Option<f32>,
}

impl Joint {
    /// A joint of any kind between the origins of two bodies.
    pub fn new(kind: JointKind, a: Entity, b: Entity) -> Self {
        Self {
            kind,
            a,
            b,
            anchors: [Vec2::ZERO; 2],
            key: None,
            collide: false,
            angle: None,
            length: None,
            limits: None,
            motor: None,
            spring: None,
            break_force: None,
            break_torque: None,
        }
    }

    /// A hinge.
    pub fn revolute(a: Entity, b: Entity) -> Self {
        Self::new(JointKind::Revolute, a, b)
    }

    /// A rod, or with limits a rope.
    pub fn distance(a: Entity, b: Entity) -> Self {
        Self::new(JointKind::Distance, a, b)
    }

    /// A weld.
    pub fn weld(a: Entity, b: Entity) -> Self {
        Self::new(JointKind::Weld, a, b)
    }

    /// A rack b that moves along an axis in the world by `ratio` pixels for each radian that its pinion a turns.
    pub fn rack(a: Entity, b: Entity, axis: Vec2, ratio: f32) -> Self {
        Self::new(JointKind::Rack { axis: axis.to_array().into(), ratio, origin: None }, a, b)
    }

    /// Sets [`anchors`](field@Self::anchors).
    #[must_use]
    pub fn anchors(self, a: Vec2, b: Vec2) -> Self {
        Self { anchors: [a, b], ..self }
    }

    /// Sets [`limits`](field@Self::limits).
    #[must_use]
    pub fn limits(self, low: f32, high: f32) -> Self {
        Self { limits: Some([low, high]), ..self }
    }

    setters! {
        key(key: u64) = Some(key);
        collide(on: bool) = on;
        angle(radians: f64) = Some(radians);
        length(length: f32) = Some(length);
        motor(motor: Motor) = Some(motor);
        spring(spring: Spring) = Some(spring);
        break_force(force: f32) = Some(force);
        break_torque(torque: f32) = Some(torque);
    }

    fn definition(&self, entity: Entity, [a, b]: [BodyId; 2]) -> sweep2d::Joint {
        let [anchor_a, anchor_b] = self.anchors.map(|anchor| anchor.to_array());
        let mut joint = sweep2d::Joint::new(self.kind, a, b).anchors(anchor_a, anchor_b).user_data(entity.to_bits());
        joint.key = self.key;
        joint.collide = self.collide;
        joint.angle = self.angle;
        joint.length = self.length;
        joint.limits = self.limits;
        joint.motor = self.motor;
        joint.spring = self.spring;
        joint.break_force = self.break_force;
        joint.break_torque = self.break_torque;
        joint
    }

    /// Whether the rest angle and length that the engine measured for `previous` still apply after an edit. If not,
    /// they are measured again from the bodies' present poses.
    fn keeps_rest_pose_of(&self, previous: &Self) -> bool {
        let options = |joint: &Self| [joint.limits.is_some(), joint.motor.is_some(), joint.spring.is_some()];
        match self.kind {
            // The rest angle of these kinds does not depend on their parameters: an axis, or a target velocity.
            JointKind::Prismatic { .. } | JointKind::Wheel { .. } | JointKind::Motor { .. } => {
                discriminant(&self.kind) == discriminant(&previous.kind)
            }
            // The options decide whether it is a rod, a rope or a winch, and so whether it has a rest length.
            JointKind::Distance => self.kind == previous.kind && options(self) == options(previous),
            // For any other kind, a changed parameter such as a ratio may change the rest pose.
            _ => self.kind == previous.kind,
        }
    }
}

/// The angle and length that the engine measured for a joint, with the bodies and the component that they belong to.
#[derive(Debug)]
pub(crate) struct RestPose {
    bodies: [BodyId; 2],
    component: Joint,
    /// It holds a rack's origin.
    kind: JointKind,
    angle: Option<f64>,
    length: Option<f32>,
}

impl RestPose {
    /// That of an entity's joint, if it is in the world.
    fn of(physics: &Physics, entity: Entity) -> Option<Self> {
        let sweep2d::Joint { a, b, kind, angle, length, .. } = physics.joint(entity)?.definition();
        Some(Self { bodies: [a, b], component: physics.joints.get(&entity)?.1.clone(), kind, angle, length })
    }
}

pub(crate) fn remove_joint(event: On<Remove, Joint>, mut physics: ResMut<Physics>) {
    destroy_joint(&mut physics, event.entity);
    physics.disabled_joints.remove(&event.entity);
}

fn destroy_joint(physics: &mut Physics, entity: Entity) {
    if let Some((joint, _)) = physics.joints.remove(&entity) {
        // Removal fails only if the joint has already broken, or was removed with one of its bodies.
        physics.world.remove_joint(joint).ok();
    }
}

pub(crate) fn read_joints(
    mut physics: ResMut<Physics>,
    joints: Query<(Entity, Ref<Joint>, Has<Disabled>)>,
    entities: &Entities,
    mut reported: Local<EntityHashSet>,
    mut commands: Commands,
    mut reporter: Reporter,
) {
    // A joint that is waiting for its bodies is tried again whenever bodies are added or removed.
    let bodies_changed = std::mem::take(&mut physics.bodies_changed);
    let pending = joints.iter().filter(|(entity, joint, disabled)| {
        let is_due = || joint.is_changed() || (bodies_changed && physics.joint(*entity).is_none());
        *disabled != physics.disabled_joints.contains_key(entity) || (!disabled && is_due())
    });
    let mut pending: Vec<Entity> = pending.map(|(entity, ..)| entity).collect();
    sort_and_dedup(&mut pending);
    // A bad joint is reported once, and again only after the game has changed it.
    reported.retain(|&entity| joints.get(entity).is_ok_and(|(_, joint, _)| !joint.is_changed()));
    for (entity, joint, disabled) in joints.iter_many(pending) {
        if disabled {
            disable_joint(&mut physics, entity);
            continue;
        }
        let (is_new, rest) = match physics.disabled_joints.remove(&entity) {
            Some(rest) => (rest.is_none(), rest),
            None => (joint.is_added(), RestPose::of(&physics, entity)),
        };
        let missing = [joint.a, joint.b].into_iter().find(|&end| !entities.contains_spawned(end));
        let result = match (physics.body_id(joint.a), physics.body_id(joint.b), missing) {
            (Some(a), Some(b), _) => {
                create_or_update_joint(&mut physics, entity, &joint, [a, b], rest).map_err(Problem::from)
            }
            (.., None) => {
                destroy_joint(&mut physics, entity);
                Ok(())
            }
            (.., Some(missing)) => {
                commands.entity(entity).try_remove::<Joint>();
                if is_new { Err(Problem::NoSuchEntity(missing)) } else { Ok(()) }
            }
        };
        if let Err(problem) = result
            && reported.insert(entity)
        {
            reporter.report(entity, "Joint", problem);
        }
    }
}

/// Takes a joint out of the world, and keeps its rest pose for its return. The engine's joints cannot be disabled.
fn disable_joint(physics: &mut Physics, entity: Entity) {
    let rest = RestPose::of(physics, entity);
    destroy_joint(physics, entity);
    physics.disabled_joints.insert(entity, rest);
}

/// Edits the joint in place if it is in the world, and its bodies and key are unchanged. Otherwise it is made again.
fn create_or_update_joint(
    physics: &mut Physics,
    entity: Entity,
    joint: &Joint,
    bodies: [BodyId; 2],
    rest: Option<RestPose>,
) -> sweep2d::Result<()> {
    let mut new = joint.definition(entity, bodies);
    let rest = rest.filter(|rest| (rest.bodies, rest.component.key) == (bodies, joint.key));
    if let Some(rest) = &rest
        && joint.keeps_rest_pose_of(&rest.component)
    {
        new.angle = new.angle.or(rest.angle);
        new.length = new.length.or(rest.length);
        if let (JointKind::Rack { origin, .. }, JointKind::Rack { origin: kept, .. }) = (&mut new.kind, rest.kind) {
            *origin = origin.or(kept);
        }
    }
    match physics.joints.get_mut(&entity) {
        Some((id, previous)) if rest.is_some() => {
            physics.world.joint_mut(*id)?.replace(new)?;
            previous.clone_from(joint);
        }
        _ => {
            destroy_joint(physics, entity);
            let id = physics.world.insert_joint(new)?;
            physics.joints.insert(entity, (id, joint.clone()));
        }
    }
    Ok(())
}
