//! Reading and editing joints.

use super::core::World;
use super::debug::debug_by_id;
use crate::definition::limits::MAX_SIZE;
use crate::definition::{BodyId, Error, Joint, JointId, JointKind, Motor, Result, Spring, check};
use crate::math::{Position, Vec2, min};
use crate::state::{Edit, State};
use crate::storage::{JointForces, JointRecord};

impl World {
    /// Adds a joint.
    ///
    /// # Errors
    /// If a body is not in the world or both are one, a number is not finite or is out of range, the limits are
    /// reversed, an axis is zero, an option does not apply to the kind, or the key is in use or reserved.
    pub fn insert_joint(&mut self, joint: Joint) -> Result<JointId> {
        self.apply_insertion(Edit::InsertJoint(joint)).map(JointId)
    }

    /// Removes a joint, and wakes its bodies.
    ///
    /// # Errors
    /// If the joint is not in the world.
    pub fn remove_joint(&mut self, joint: JointId) -> Result<()> {
        self.apply(Edit::RemoveJoint(joint))
    }

    /// A joint, to read.
    ///
    /// # Errors
    /// If the joint is not in the world.
    #[inline]
    pub fn joint(&self, id: JointId) -> Result<JointRef<'_>> {
        self.state().registry.joint_slot(id).map(|_| JointRef { world: self, id })
    }

    /// A joint, to edit.
    ///
    /// # Errors
    /// If the joint is not in the world.
    #[inline]
    pub fn joint_mut(&mut self, id: JointId) -> Result<JointMut<'_>> {
        self.state().registry.joint_slot(id).map(|_| JointMut { world: self, id })
    }

    /// How many joints it has.
    pub fn joint_count(&self) -> usize {
        self.state().registry.joints.len()
    }

    /// The joint with this key.
    pub fn find_joint(&self, key: u64) -> Option<JointId> {
        let registry = &self.state().registry;
        registry.find_joint(key).map(|slot| JointId(registry.joints.handle(slot)))
    }

    /// All its joints, in key order.
    pub fn joints(&self) -> impl ExactSizeIterator<Item = JointRef<'_>> {
        let registry = &self.state().registry;
        let slots = registry.joints_in_key_order(registry.joints.slots());
        slots.map(|slot| JointRef { world: self, id: JointId(registry.joints.handle(slot)) })
    }
}

/// A joint in a world, to read.
#[derive(Clone, Copy)]
pub struct JointRef<'a> {
    world: &'a World,
    id: JointId,
}

/// A joint in a world, to edit. An edit wakes its bodies.
///
/// A method that returns an error has changed nothing.
pub struct JointMut<'a> {
    world: &'a mut World,
    id: JointId,
}

debug_by_id!(JointRef, JointMut);

impl JointRef<'_> {
    fn record(&self) -> &JointRecord {
        &self.world.state().registry.joints[self.id.0.slot]
    }

    fn forces(&self) -> &JointForces {
        let awake = self.world.state().awake.joints.forces.get(self.record().row as usize);
        awake.unwrap_or(&self.record().forces)
    }

    /// Its handle.
    pub fn id(&self) -> JointId {
        self.id
    }

    /// Its key, given or automatic. Only [`World::reinsert_joint`] takes an automatic key back.
    pub fn key(&self) -> u64 {
        self.record().key
    }

    /// Its user data.
    pub fn user_data(&self) -> u64 {
        self.record().def().user_data
    }

    /// Its two bodies.
    pub fn bodies(&self) -> [BodyId; 2] {
        [self.record().def().a, self.record().def().b]
    }

    /// Where its two anchors are in the world.
    pub fn anchors(&self) -> [Position; 2] {
        let joint = self.record().def();
        let [a, b] = self.record().bodies.map(|body| self.world.state().motion(body).pose);
        [a.to_world(joint.anchor_a), b.to_world(joint.anchor_b)]
    }

    /// The angle of b minus that of a, in radians, counted through full turns.
    pub fn angle(&self) -> f64 {
        let (state, [a, b]) = (self.world.state(), self.record().bodies);
        state.motion(b).pose.angle - state.motion(a).pose.angle
    }

    /// The spin of b minus that of a, in radians a second.
    pub fn spin(&self) -> f32 {
        let (state, [a, b]) = (self.world.state(), self.record().bodies);
        state.motion(b).spin - state.motion(a).spin
    }

    /// How far anchor b is from anchor a, in world units: along the axis if the joint has one.
    pub fn travel(&self) -> f32 {
        let [a, b] = self.anchors();
        if let JointKind::Rack { axis, .. } = self.record().def().kind {
            return axis.normalized().unwrap_or_default().dot(b - a);
        }
        match self.record().def().kind.axis() {
            Some(axis) => {
                let rotation = self.world.state().motion(self.record().bodies[0]).pose.rotation();
                rotation.apply(axis.normalized().unwrap_or_default()).dot(b - a)
            }
            None => (b - a).length(),
        }
    }

    /// The force that it applied to b at its anchor when it was last solved, in kilogram units a second squared.
    pub fn force(&self) -> Vec2 {
        self.forces().reaction_force
    }

    /// The torque that it applied to b, apart from the torque of that force.
    pub fn torque(&self) -> f32 {
        self.forces().reaction_torque
    }

    /// The definition that would make it again, with the angle or length that it keeps filled in.
    pub fn definition(&self) -> Joint {
        self.record().def().clone()
    }
}

impl JointMut<'_> {
    /// The joint, to read.
    pub fn get(&self) -> JointRef<'_> {
        JointRef { world: self.world, id: self.id }
    }

    /// Changes its whole definition.
    ///
    /// # Errors
    /// If the bodies or the key differ, or [`World::insert_joint`] would refuse it.
    pub fn replace(&mut self, joint: Joint) -> Result<()> {
        self.world.apply(Edit::ReplaceJoint(self.id, joint))
    }

    /// Changes its lowest and highest angle or travel, in radians or world units.
    ///
    /// # Errors
    /// If [`World::insert_joint`] would refuse the joint with this.
    pub fn set_limits(&mut self, limits: Option<[f32; 2]>) -> Result<()> {
        self.replace(Joint { limits, ..self.get().definition() })
    }

    /// Changes its motor.
    ///
    /// # Errors
    /// If [`World::insert_joint`] would refuse the joint with this.
    pub fn set_motor(&mut self, motor: Option<Motor>) -> Result<()> {
        let id = self.id;
        let changed = move |state: &State| Joint { motor, ..state.registry.joints[id.0.slot].def().clone() };
        let Some(motor) = motor else { return self.replace(changed(self.world.state())) };
        self.world
            .apply_directly(|state| Edit::ReplaceJoint(id, changed(state)), |state| state.set_motor(id.0.slot, motor))
    }

    /// Changes its motor's speed, in radians or units a second.
    ///
    /// It does not make a motor, since it cannot know how strong that should be. [`set_motor`](Self::set_motor) works
    /// whether or not the joint has one.
    ///
    /// # Errors
    /// If it has no motor, or the speed is not finite or is out of range.
    pub fn set_motor_speed(&mut self, speed: f32) -> Result<()> {
        let id = self.id;
        self.world.apply_directly(|_| Edit::MotorSpeed(id, speed), |state| state.set_motor_speed(id.0.slot, speed))
    }

    /// Changes the velocity, in units a second, and the spin, in radians a second, that a
    /// [motor joint](JointKind::Motor) drives at.
    ///
    /// # Errors
    /// If it is another kind of joint, or a number is not finite or is out of range.
    pub fn set_drive(&mut self, velocity: impl Into<Vec2>, spin: f32) -> Result<()> {
        let joint = self.get().definition();
        let JointKind::Motor { max_force, max_torque, .. } = joint.kind else {
            return Err(Error::NotApplicable { what: "a drive velocity", to: "a joint that is not a motor joint" });
        };
        self.replace(Joint {
            kind: JointKind::Motor { velocity: velocity.into(), spin, max_force, max_torque },
            ..joint
        })
    }

    /// Changes its spring.
    ///
    /// # Errors
    /// If [`World::insert_joint`] would refuse the joint with this.
    pub fn set_spring(&mut self, spring: Option<Spring>) -> Result<()> {
        self.replace(Joint { spring, ..self.get().definition() })
    }

    /// Changes the length of a rod, a spring, a pulley or a rope, in world units.
    ///
    /// A rope stays a rope, which can go slack. This changes the high limit of any distance joint that has limits and
    /// no [`length`](field@Joint::length), and lowers its low limit if that is in the way.
    ///
    /// # Errors
    /// If it is a kind of joint with no length, or a winch with no limits, or the length is not finite or is out of range.
    pub fn set_length(&mut self, length: f32) -> Result<()> {
        check::range("length", length, 0.0, MAX_SIZE)?;
        let joint = self.get().definition();
        match (joint.kind, joint.length, joint.limits) {
            (JointKind::Distance, None, Some([low, _])) => self.set_limits(Some([min(low, length), length])),
            (JointKind::Distance, None, None) => {
                Err(Error::NotApplicable { what: "a length", to: "a winch with no limits" })
            }
            _ => self.replace(joint.length(length)),
        }
    }

    /// Changes the force beyond which it breaks.
    ///
    /// # Errors
    /// If the force is negative or not finite.
    pub fn set_break_force(&mut self, break_force: Option<f32>) -> Result<()> {
        self.replace(Joint { break_force, ..self.get().definition() })
    }

    /// Changes the torque beyond which it breaks.
    ///
    /// # Errors
    /// If the torque is negative or not finite.
    pub fn set_break_torque(&mut self, break_torque: Option<f32>) -> Result<()> {
        self.replace(Joint { break_torque, ..self.get().definition() })
    }
}
