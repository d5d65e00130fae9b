//! Inserting, changing and removing joints.

use super::edit::{HandleAllocator, room_for};
use super::state::State;
use crate::definition::{Error, Handle, Joint, JointKind, Result};
use crate::islands;
use crate::storage::{BodyFlags, JointParameters, JointRecord, JointRow, NONE, UNCOLOURED, grow};

impl State {
    pub(super) fn insert_joint(&mut self, handles: &mut HandleAllocator, joint: &Joint) -> Result<Handle> {
        let registry = &self.registry;
        let bodies = [registry.body_slot(joint.a)?, registry.body_slot(joint.b)?];
        joint.check()?;
        let key = registry.joint_keys.key_for_new(joint.key, |slot| registry.joints[slot].key)?;
        room_for("joints", registry.joints.len() + 1)?;
        let (given, born) = (Some(self.completed(joint, bodies)?), registry.epoch);
        let record = JointRecord {
            def: given,
            key,
            bodies,
            row: NONE,
            colour: UNCOLOURED,
            created_epoch: born,
            ..JointRecord::default()
        };
        let slot = self.registry.joints.insert(record, handles.generation());
        self.registry.joint_keys.insert(key, slot);
        self.registry.attach_joint(slot);
        for row in bodies.map(|body| self.row(body)).into_iter().flatten() {
            self.awake.bodies.flags[row] |= BodyFlags::JOINTED;
        }
        self.add_joint_row(slot);
        grow(&mut self.pending.joints).push(slot);
        Ok(self.registry.joints.handle(slot))
    }

    /// A joint with the angle or length that it is to keep filled in from where its bodies are.
    fn completed(&self, joint: &Joint, bodies: [u32; 2]) -> Result<Joint> {
        let [a, b] = bodies.map(|body| self.motion(body).pose);
        let (from, to) = (a.to_world(joint.anchor_a), b.to_world(joint.anchor_b));
        let slack = joint.spring.is_none() && (joint.limits.is_some() || joint.motor.is_some());
        let (angle, length) = match joint.kind {
            JointKind::Prismatic { .. } | JointKind::Weld | JointKind::Motor { .. } => (Some(b.angle - a.angle), None),
            JointKind::Gear { ratio } => (Some(b.angle + f64::from(ratio) * a.angle), None),
            JointKind::Distance if !slack => (None, Some((to - from).length())),
            JointKind::Pulley { ground_a, ground_b, ratio } => {
                (None, Some((from - ground_a).length() + ratio * (to - ground_b).length()))
            }
            _ => (None, None),
        };
        let completed = Joint { angle: joint.angle.or(angle), length: joint.length.or(length), ..joint.clone() };
        completed.check().map(|()| completed)
    }

    /// Wakes the bodies of a joint, unless it is so new that they have not felt it.
    pub(super) fn disturb_jointed(&mut self, joint: u32) {
        let record = &self.registry.joints[joint];
        if record.created_epoch != self.registry.epoch {
            record.bodies.into_iter().for_each(|body| self.wake(body));
        }
    }

    /// Makes the broadphase decide again whether a joint's bodies collide.
    pub(super) fn renew_jointed(&mut self, joint: u32) {
        let awake = |&body: &u32| self.row(body).is_some_and(|row| self.awake.bodies.is_dynamic(row));
        if let Some(body) = self.registry.joints[joint].bodies.into_iter().rfind(awake)
            && !self.is_new(body)
        {
            self.each_shape(body, Self::renew_shape);
        }
    }

    pub(super) fn replace_joint(&mut self, joint: u32, new: &Joint) -> Result<()> {
        let record = &self.registry.joints[joint];
        let old = record.def();
        if (new.a, new.b, new.key) != (old.a, old.b, old.key) {
            return Err(Error::NotApplicable { what: "a change of bodies or key", to: "a joint that is in a world" });
        }
        new.check()?;
        let new = self.completed(new, record.bodies)?;
        let same_kind = std::mem::discriminant(&old.kind) == std::mem::discriminant(&new.kind);
        let (felt, collide_changed) =
            (Joint { user_data: old.user_data, ..new.clone() } != *old, new.collide != old.collide);
        self.registry.joints[joint].def = Some(new);
        if !felt {
            return Ok(());
        }
        self.disturb_jointed(joint);
        self.unlink_joint(joint);
        // The solver skips the parts that no joint of a batch has, so a part that is gone must leave no force behind.
        let flags = JointRow::of(&self.registry, joint, [NONE; 2]).header.flags;
        let record = &mut self.registry.joints[joint];
        for (force, part) in record.forces.drive.iter_mut().zip(JointParameters::PARTS) {
            *force = if flags.contains(part) { *force } else { 0.0 };
        }
        if !same_kind {
            record.forces = Default::default();
        }
        if collide_changed {
            self.renew_jointed(joint);
        }
        Ok(())
    }

    pub(super) fn remove_joint(&mut self, joint: u32) {
        self.disturb_jointed(joint);
        self.unlink_joint(joint);
        let record = &self.registry.joints[joint];
        let (key, bodies, felt) = (record.key, record.bodies, record.created_epoch != self.registry.epoch);
        if felt {
            let rows = bodies.map(|body| self.row(body));
            rows.into_iter().flatten().for_each(|row| islands::doubt(&mut self.awake.bodies, row as u32));
            self.renew_jointed(joint);
        }
        let registry = &mut self.registry;
        registry.detach_joint(joint);
        registry.joints.retire(joint);
        registry.joint_keys.remove(key, joint, |slot| registry.joints[slot].key);
    }
}
