//! Joints between entities.

use std::mem::discriminant;

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use sweep2d::{BodyId, JointKind, Motor, Spring};

use crate::components::setters;
use crate::events::Reporter;
use crate::physics::sort;
use crate::{Physics, Problem};

/// Joins the bodies of two entities, while both have one. It can be on any entity, and is removed when it breaks or
/// when either is despawned.
///
/// The fields mean what those of [`sweep2d::Joint`] do, in pixels. Anchors do not follow a `Transform`'s scale.
#[derive(Component, Clone, Debug, PartialEq)]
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
    pub anchors: [Vec2; 2],
    /// Its identity, for results that agree between apps whose entities differ.
    pub key: Option<u64>,
    /// Whether the two bodies still collide with each other.
    pub collide: bool,
    /// The angle that it keeps, if its kind keeps one. By default, what it is when the joint is made.
    pub angle: Option<f64>,
    /// The length that it keeps, if its kind keeps one. By default, what it is when the joint is made.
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
        (joint.key, joint.collide, joint.angle, joint.length) = (self.key, self.collide, self.angle, self.length);
        (joint.limits, joint.motor, joint.spring) = (self.limits, self.motor, self.spring);
        (joint.break_force, joint.break_torque) = (self.break_force, self.break_torque);
        joint
    }

    /// Whether the angle or length that was found for another still suits this.
    fn rests_like(&self, other: &Self) -> bool {
        let parts = |joint: &Self| [joint.limits.is_some(), joint.motor.is_some(), joint.spring.is_some()];
        match self.kind {
            JointKind::Gear { .. } | JointKind::Pulley { .. } => self.kind == other.kind,
            JointKind::Distance => self.kind == other.kind && parts(self) == parts(other),
            _ => discriminant(&self.kind) == discriminant(&other.kind),
        }
    }
}

pub(crate) fn remove_joint(event: On<Remove, Joint>, mut physics: ResMut<Physics>) {
    unjoin(&mut physics, event.entity);
}

fn unjoin(physics: &mut Physics, entity: Entity) {
    if let Some((joint, _)) = physics.joints.remove(&entity) {
        // It fails only if the joint has broken, or has gone with a body.
        physics.world.remove_joint(joint).ok();
    }
}

pub(crate) fn read_joints(
    mut physics: ResMut<Physics>,
    joints: Query<(Entity, Ref<Joint>)>,
    entities: Query<()>,
    mut refused: Local<EntityHashSet>,
    mut commands: Commands,
    mut reporter: Reporter,
) {
    let all = std::mem::take(&mut physics.bodies_changed);
    let due = joints.iter().filter(|(entity, joint)| joint.is_changed() || (all && physics.joint(*entity).is_none()));
    let mut due: Vec<Entity> = due.map(|(entity, _)| entity).collect();
    sort(&mut due);
    refused.retain(|&entity| joints.get(entity).is_ok_and(|(_, joint)| !joint.is_changed()));
    for (entity, joint) in joints.iter_many(due) {
        let missing = [joint.a, joint.b].into_iter().find(|&end| !entities.contains(end));
        let result = match (physics.body_id(joint.a), physics.body_id(joint.b), missing) {
            (Some(a), Some(b), _) => join(&mut physics, entity, &joint, [a, b]).map_err(Problem::from),
            (.., None) => {
                unjoin(&mut physics, entity);
                Ok(())
            }
            (.., Some(missing)) => {
                commands.entity(entity).try_remove::<Joint>();
                if joint.is_added() { Err(Problem::NoSuchEntity(missing)) } else { Ok(()) }
            }
        };
        if let Err(problem) = result
            && refused.insert(entity)
        {
            reporter.report(entity, "Joint", problem);
        }
    }
}

fn join(physics: &mut Physics, entity: Entity, joint: &Joint, bodies: [BodyId; 2]) -> sweep2d::Result<()> {
    let mut new = joint.definition(entity, bodies);
    let old = physics.joint(entity).map(|old| old.definition());
    match (old, physics.joints.get_mut(&entity)) {
        (Some(old), Some((id, last))) if ([old.a, old.b], last.key) == (bodies, joint.key) => {
            if joint.rests_like(last) {
                (new.angle, new.length) = (new.angle.or(old.angle), new.length.or(old.length));
            }
            physics.world.joint_mut(*id)?.replace(new)?;
            last.clone_from(joint);
        }
        _ => {
            unjoin(physics, entity);
            let id = physics.world.insert_joint(new)?;
            physics.joints.insert(entity, (id, joint.clone()));
        }
    }
    Ok(())
}
