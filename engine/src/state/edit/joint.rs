//! Changing, removing and breaking joints.

use std::mem::discriminant;

use crate::definition::{Error, Joint, JointId, JointKind, Motor, Result, Spring, check};
use crate::math::Vec2;
use crate::state::data::State;
use crate::state::events::BrokenJoint;
use crate::storage::{AnchorSlide, Awake, BodyFlags, JointFlags, JointForces, JointRecord, JointRow, NONE};

impl State {
    pub(super) fn replace_joint(&mut self, joint: u32, new: &Joint) -> Result<()> {
        let record = &self.registry.joints[joint];
        let old = record.def();
        if (new.a, new.b, new.key) != (old.a, old.b, old.key) {
            return Err(Error::NotApplicable { what: "a change of bodies or key", to: "a joint that is in a world" });
        }
        new.check()?;
        let new = new.with_rest_values(record.bodies.map(|body| self.motion(body).pose))?;
        let kind_changed = discriminant(&old.kind) != discriminant(&new.kind);
        let collide_changed = new.collide != old.collide;
        let only_user_data_changed = Joint { user_data: old.user_data, ..new.clone() } == *old;
        let only_aims_changed = !only_user_data_changed && without_aims(&new) == without_aims(old);
        self.registry.joints[joint].def = Some(new);
        if only_user_data_changed {
            return Ok(());
        }
        self.wake_joint_bodies(joint);
        if kind_changed || collide_changed || !self.registry.joints[joint].is_awake() {
            self.unlink_changed_joint(joint, kind_changed);
        } else {
            self.rewrite_joint_row(joint, !only_aims_changed);
        }
        if collide_changed {
            self.refilter_joint_bodies(joint);
        }
        Ok(())
    }

    /// Gives an awake joint's row its new numbers. The joint keeps its place in the constraint graph and in the batches.
    fn rewrite_joint_row(&mut self, joint: u32, may_change_solver: bool) {
        let (joints, row) = (&mut self.awake.joints, self.registry.joints[joint].row as usize);
        let old = joints.header[row];
        let JointRow { header, parameters, .. } = JointRow::of(&self.registry, joint, old.bodies);
        joints.header[row].flags = header.flags;
        joints.parameters[row] = parameters;
        joints.forces[row] = without_missing_parts(joints.forces[row], header.flags);
        if header.has_main_coordinate() != old.has_main_coordinate() {
            joints.rows_changed.set();
        }
        if may_change_solver {
            self.reconsider_solver(row);
        }
    }

    /// Has the solver chosen again after a change to the numbers of the joint in this row, unless they cannot matter.
    fn reconsider_solver(&mut self, row: usize) {
        let Awake { bodies, joints, .. } = &mut self.awake;
        let rows = joints.header[row].dynamic_bodies().into_iter().flatten();
        if !rows.clone().all(|row| bodies.flags[row as usize].contains(BodyFlags::NAMED_SOLVER)) {
            bodies.ask_for_choice(rows);
        }
    }

    /// The joint's motor with another speed.
    #[inline]
    pub fn motor_at_speed(&self, joint: u32, speed: f32) -> Result<Motor> {
        let Some(motor) = self.registry.joints[joint].def().motor else {
            return Err(Error::NotApplicable { what: "a motor speed", to: "a joint with no motor" });
        };
        check::motor_speed(speed).map(|()| Motor { speed, ..motor })
    }

    #[inline]
    pub fn check_motor(&self, joint: u32, motor: Motor) -> Result<()> {
        let def = self.registry.joints[joint].def();
        if def.motor.is_some() { motor.check() } else { Joint { motor: Some(motor), ..def.clone() }.check() }
    }

    pub fn set_motor_speed(&mut self, joint: u32, speed: f32) -> Result<()> {
        self.set_motor(joint, self.motor_at_speed(joint, speed)?)
    }

    /// Does what [`Self::replace_joint`] would with only the motor changed.
    #[inline]
    pub fn set_motor(&mut self, joint: u32, motor: Motor) -> Result<()> {
        let def = self.registry.joints[joint].def();
        let Some(old) = def.motor else {
            return self.replace_joint(joint, &Joint { motor: Some(motor), ..def.clone() });
        };
        motor.check()?;
        let record = &mut self.registry.joints[joint];
        let row = record.row as usize;
        if let Some(def) = &mut record.def {
            def.motor = Some(motor);
        }
        if motor == old {
            return Ok(());
        }
        self.wake_joint_bodies(joint);
        let record = &self.registry.joints[joint];
        // The row's flags say whether the motor has strength, and whether it runs.
        let zeros = |motor: Motor| (motor.speed == 0.0, motor.max == 0.0);
        if !record.is_awake() {
            self.unlink_changed_joint(joint, false);
        } else if zeros(motor) != zeros(old) {
            self.rewrite_joint_row(joint, motor.max != old.max);
        } else {
            self.awake.joints.parameters[row].set_motor(&record.def().kind, motor);
            if motor.max != old.max {
                self.reconsider_solver(row);
            }
        }
        Ok(())
    }

    /// Unlinks a joint whose definition has changed, and drops the stored forces that no longer fit it.
    fn unlink_changed_joint(&mut self, joint: u32, kind_changed: bool) {
        self.unlink_joint(joint);
        let flags = JointRow::of(&self.registry, joint, [NONE; 2]).header.flags;
        let forces = &mut self.registry.joints[joint].forces;
        *forces = if kind_changed { JointForces::default() } else { without_missing_parts(*forces, flags) };
    }

    pub(super) fn slide_anchors(&mut self, joint: u32, [anchor_a, anchor_b]: [Vec2; 2]) -> Result<()> {
        let old = self.registry.joints[joint].def().clone();
        let moves = [anchor_a - old.anchor_a, anchor_b - old.anchor_b];
        let left = self.registry.anchor_slides.get(joint).unwrap_or_default().offsets;
        let offsets = [left[0] + moves[0], left[1] + moves[1]];
        offsets.into_iter().try_for_each(|offset| check::offset("the move of an anchor", offset))?;
        self.replace_joint(joint, &Joint { anchor_a, anchor_b, ..old })?;
        if moves != [Vec2::ZERO; 2] {
            self.registry.anchor_slides.set(joint, Some(AnchorSlide { offsets, seconds: self.settings.dt as f32 }));
        }
        Ok(())
    }

    /// Makes the next broadphase decide again whether a joint's bodies collide, by relinking the shapes of one of them.
    pub(in crate::state) fn refilter_joint_bodies(&mut self, joint: u32) {
        let is_awake_and_dynamic =
            |&body: &u32| self.body_row(body).is_some_and(|row| self.awake.bodies.is_dynamic(row));
        if let Some(body) = self.registry.joints[joint].bodies.into_iter().rfind(is_awake_and_dynamic)
            && !self.is_new(body)
        {
            self.each_shape(body, Self::relink_shape);
        }
    }

    /// Does what removing a joint and inserting another would, but keeps its handle and its key.
    pub(super) fn move_joint(&mut self, joint: u32, new: &Joint) -> Result<()> {
        let bodies = [self.registry.body_slot(new.a)?, self.registry.body_slot(new.b)?];
        new.check()?;
        let record = &self.registry.joints[joint];
        let def = Joint { key: record.def().key, ..new.with_rest_values(bodies.map(|body| self.motion(body).pose))? };
        let record = JointRecord { created_epoch: self.registry.epoch, ..JointRecord::new(record.key, def) };
        self.release_joint_bodies(joint);
        self.flag_as_jointed(bodies);
        self.registry.replace_joint(joint, record);
        self.add_joint_row(joint);
        Ok(())
    }

    pub(super) fn remove_joint(&mut self, joint: u32) {
        self.release_joint_bodies(joint);
        self.registry.remove_joint(joint);
    }

    /// Undoes all that a joint does to its bodies, and lists it as pending.
    fn release_joint_bodies(&mut self, joint: u32) {
        self.wake_joint_bodies(joint);
        self.unlink_joint(joint);
        let record = &self.registry.joints[joint];
        // A joint that was inserted since the last step has not yet merged any islands or turned off any collision, so
        // there is nothing to undo.
        if record.created_epoch != self.registry.epoch {
            record.bodies.into_iter().for_each(|body| self.mark_for_split(body));
            self.refilter_joint_bodies(joint);
        }
    }

    /// Removes the joints that bore more than their breaking force or torque in this step, each with an event.
    pub fn break_joints(&mut self) {
        let joints = &self.awake.joints;
        let first_event = self.events.broken_joints.len();
        for row in (0..joints.len()).filter(|&row| joints.header[row].flags.contains(JointFlags::BREAKS)) {
            let JointForces { peak_force: force, peak_torque: torque, .. } = joints.forces[row];
            let slot = joints.header[row].slot;
            let record = &self.registry.joints[slot];
            let Joint { break_force, break_torque, user_data, .. } = *record.def();
            if break_force.is_some_and(|limit| force > limit) || break_torque.is_some_and(|limit| torque > limit) {
                let joint = JointId(self.registry.joints.handle(slot));
                let [a, b] = record.bodies.map(|body| self.registry.body_tag(body));
                self.events.broken_joints.push(BrokenJoint { joint, key: record.key, user_data, a, b, force, torque });
            }
        }
        for index in first_event..self.events.broken_joints.len() {
            self.remove_joint(self.events.broken_joints[index].joint.0.slot);
        }
    }
}

/// A joint without the speeds and the position that it aims for, on which the choice of its solver does not depend.
fn without_aims(joint: &Joint) -> Joint {
    let kind = match joint.kind {
        JointKind::Motor { max_force, max_torque, .. } => {
            JointKind::Motor { velocity: Vec2::ZERO, spin: 0.0, max_force, max_torque }
        }
        other => other,
    };
    let motor = joint.motor.map(|motor| Motor { speed: 0.0, ..motor });
    Joint { kind, motor, spring: joint.spring.map(|spring| Spring { target: 0.0, ..spring }), ..joint.clone() }
}

/// Zeroes the stored force of a spring, motor or limit that a joint no longer has. The solver skips such a part if no
/// joint of the batch has it, so the old force would be applied as a warm start and never corrected.
fn without_missing_parts(mut forces: JointForces, flags: JointFlags) -> JointForces {
    let axial = &mut forces.axial;
    if !flags.contains(JointFlags::SPRING) {
        axial.spring = 0.0;
    }
    if !flags.contains(JointFlags::MOTOR) {
        axial.motor = 0.0;
    }
    if !flags.contains(JointFlags::LIMITS) {
        (axial.lower_limit, axial.upper_limit) = (0.0, 0.0);
    }
    forces
}
