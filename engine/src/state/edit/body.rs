//! Changing and removing bodies.

use super::command::BodyEdit;
use crate::definition::{BodyKind, Error, Result, check};
use crate::math::{Pose, Vec2, inverse};
use crate::state::data::State;
use crate::state::grab::Grab;
use crate::state::mass::compute_mass;
use crate::storage::{BodyOptions, BodyRecord, BodySet, ContactFlags, Travel, Velocity, grow};

impl State {
    /// It is inlined so that a caller that makes one kind of edit gets only that kind's code.
    #[inline(always)]
    pub fn edit_body(&mut self, body: u32, edit: BodyEdit) -> Result<()> {
        edit.check_numbers()?;
        match edit {
            BodyEdit::Pose(pose) => self.teleport(body, pose),
            BodyEdit::Velocity(velocity, spin) => {
                self.pending.targets.remove(&self.registry, body);
                self.set_velocity(body, velocity, spin);
            }
            BodyEdit::Force(force, torque) => {
                if let Some(row) = self.wake_for_push(body, force, torque) {
                    self.awake.bodies.load[row].add(force, torque);
                }
            }
            BodyEdit::Impulse(linear, angular) => self.apply_impulse(body, linear, angular)?,
            BodyEdit::Target(pose) => self.set_target(body, pose)?,
            BodyEdit::Options(options) => self.set_options(body, options)?,
            BodyEdit::Wake => self.wake(body),
            BodyEdit::DropThrough => self.drop_through(body),
            BodyEdit::ClearForce => {
                if let Some(row) = self.body_row(body) {
                    self.awake.bodies.load[row].clear();
                }
            }
            BodyEdit::Grab(grab) => {
                self.set_grab(body, grab)?;
                self.wake(body);
            }
            BodyEdit::Release => drop(self.grabs.remove(&self.registry, body)),
        }
        Ok(())
    }

    pub(super) fn remove_body(&mut self, body: u32) {
        self.wake_around_body(body);
        while let Some(joint) = self.registry.next_joint(body, None) {
            self.remove_joint(joint);
        }
        self.mark_for_split(body);
        self.unlink_body(body);
        self.drop_target_and_grab(body);
        self.registry.remove_body(body);
    }

    /// Changes a body's record in a way that may move it to another set.
    fn relink_body(&mut self, body: u32, change: impl FnOnce(&mut BodyRecord)) {
        self.wake_around_body(body);
        self.mark_for_split(body);
        self.unlink_body(body);
        change(&mut self.registry.bodies[body]);
        self.registry.bodies[body].mass = compute_mass(&self.registry, body);
        self.link_body(body, None);
        self.queue_fixed_shapes(body);
    }

    /// Lists a fixed body's shapes as pending, so that the next step wakes the sleeping bodies near them. An awake body
    /// does not need this, since it wakes others through its contacts.
    pub(super) fn queue_fixed_shapes(&mut self, body: u32) {
        if self.registry.bodies[body].set == BodySet::Fixed {
            self.each_shape(body, |state, shape| grow(&mut state.pending.shapes).push(shape));
        }
    }

    fn drop_target_and_grab(&mut self, body: u32) {
        self.pending.targets.remove(&self.registry, body);
        self.grabs.remove(&self.registry, body);
    }

    /// Wakes a body that a force or an impulse would move, and returns its row.
    #[inline]
    fn wake_for_push(&mut self, body: u32, linear: Vec2, angular: f32) -> Option<usize> {
        if !self.registry.bodies[body].options.is_dynamic() || (linear == Vec2::ZERO && angular == 0.0) {
            return None;
        }
        self.wake(body);
        self.body_row(body)
    }

    fn apply_impulse(&mut self, body: u32, linear: Vec2, angular: f32) -> Result<()> {
        self.refresh_mass(body);
        let (record, motion) = (&self.registry.bodies[body], self.motion(body));
        if record.options.is_dynamic() && record.options.enabled {
            let velocity = motion.velocity + linear * inverse(record.mass.mass);
            let spin = motion.spin + angular * record.inverse_inertia();
            check::vector("the velocity after the impulse", velocity)?;
            check::number("the spin after the impulse", spin)?;
            self.wake_for_push(body, linear, angular);
            self.set_velocity(body, velocity, spin);
        }
        Ok(())
    }

    fn teleport(&mut self, body: u32, pose: Pose) {
        if pose == self.motion(body).pose {
            return;
        }
        // A teleport cancels a kinematic body's target, and so also the velocity that was taking it there.
        if self.pending.targets.remove(&self.registry, body).is_some() {
            self.set_velocity(body, Vec2::ZERO, 0.0);
        }
        if matches!(self.registry.bodies[body].set, BodySet::Fixed | BodySet::Disabled) {
            self.relink_body(body, |record| record.pose = pose);
        } else {
            self.wake_around_body(body);
        }
        if let Some(row) = self.body_row(body) {
            let bodies = &mut self.awake.bodies;
            bodies.set_pose(row, pose);
            bodies.travel[row] = Travel::default();
            self.each_shape(body, Self::sync_proxy);
        }
        self.each_shape(body, Self::note_placed);
        self.fit_box_space_after_edits();
    }

    pub(in crate::state) fn set_velocity(&mut self, body: u32, velocity: Vec2, spin: f32) {
        let (options, motion) = (&self.registry.bodies[body].options, self.motion(body));
        let (velocity, spin) = options.allowed_velocity(velocity, spin);
        if (velocity, spin) == (motion.velocity, motion.spin) {
            return;
        }
        // A kinematic body is awake while it moves and fixed while it does not.
        let becomes_fixed = options.kind == BodyKind::Kinematic && velocity == Vec2::ZERO && spin == 0.0;
        self.wake(body);
        match self.body_row(body) {
            Some(row) if !becomes_fixed => {
                self.awake.bodies.velocity[row] = Velocity { linear: velocity, angular: spin }
            }
            _ => self.relink_body(body, |record| (record.velocity, record.spin) = (velocity, spin)),
        }
    }

    pub fn check_takes_targets(&self, body: u32) -> Result<()> {
        if self.registry.bodies[body].options.kind != BodyKind::Kinematic {
            return Err(Error::NotApplicable { what: "a target pose", to: "a body that is not kinematic" });
        }
        Ok(())
    }

    /// The pose must have been checked.
    pub fn set_target(&mut self, body: u32, pose: Pose) -> Result<()> {
        self.check_takes_targets(body)?;
        self.pending.targets.set(&self.registry, body, pose);
        Ok(())
    }

    /// Starts a body's grab, or replaces it. This does not wake the body.
    pub fn set_grab(&mut self, body: u32, grab: Grab) -> Result<()> {
        grab.check()?;
        let options = &self.registry.bodies[body].options;
        if !(options.is_dynamic() && options.enabled) {
            return Err(Error::NotApplicable { what: "a grab", to: "a static, kinematic, frozen or disabled body" });
        }
        self.grabs.set(&self.registry, body, grab);
        Ok(())
    }

    fn set_options(&mut self, body: u32, new: BodyOptions) -> Result<()> {
        new.body().check()?;
        let old = self.registry.bodies[body].options;
        if (old.kind, old.enabled, old.frozen) != (new.kind, new.enabled, new.frozen) {
            self.drop_target_and_grab(body);
            self.relink_body(body, |record| {
                record.options = new;
                (record.velocity, record.spin) = new.allowed_velocity(record.velocity, record.spin);
            });
            return Ok(());
        }
        self.registry.bodies[body].options = new;
        // A change of the user data alone affects nothing else.
        if old != (BodyOptions { user_data: old.user_data, ..new }) {
            self.wake(body);
            self.mark_mass_stale(body);
            self.refresh_mass(body);
            // This takes away the velocity and spin that are now locked.
            let motion = self.motion(body);
            self.set_velocity(body, motion.velocity, motion.spin);
        }
        Ok(())
    }

    fn drop_through(&mut self, body: u32) {
        self.wake(body);
        let start_dropping = |shapes: [u32; 2], flags: &mut ContactFlags| {
            let is_on_body = |&shape: &u32| self.registry.shapes[shape].body == body;
            if flags.contains(ContactFlags::LANDED) && shapes.iter().any(is_on_body) {
                *flags |= ContactFlags::DROPPING;
            }
        };
        for header in &mut self.awake.contacts.header {
            start_dropping(self.awake.proxies.shapes(header.proxies), &mut header.flags);
        }
        for contact in &mut self.pending.contacts {
            start_dropping(contact.shapes, &mut contact.flags);
        }
    }
}
