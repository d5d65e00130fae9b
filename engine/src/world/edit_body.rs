//! Edits to a body that is in the world.

use super::edit::BodyEdit;
use super::mass::compute_mass;
use super::state::State;
use crate::definition::{BodyKind, Error, Result, check};
use crate::islands;
use crate::math::{Pose, Vec2, inverse};
use crate::storage::{BodyOptions, BodyRecord, BodySet, ContactFlags};

impl State {
    pub(super) fn edit_body(&mut self, body: u32, edit: BodyEdit) -> Result<()> {
        let options = self.registry.bodies[body].options;
        match edit {
            BodyEdit::Pose(pose) => {
                check_pose(pose)?;
                if pose != self.motion(body).pose {
                    self.teleport(body, pose);
                }
            }
            BodyEdit::Velocity(velocity, spin) => {
                check::vector("velocity", velocity).and(check::number("spin", spin))?;
                self.forget_target(body);
                self.set_velocity(body, velocity, spin);
            }
            BodyEdit::Force(force, torque) => {
                check::vector("force", force).and(check::number("torque", torque))?;
                if let Some(row) = self.rouse(body, force, torque) {
                    let load = &mut self.awake.bodies.load[row];
                    *load = [load[0] + force.x, load[1] + force.y, load[2] + torque, load[3]];
                }
            }
            BodyEdit::Impulse(impulse, angular) => {
                check::vector("impulse", impulse).and(check::number("angular impulse", angular))?;
                if options.is_dynamic() && options.enabled {
                    let (mass, now) = (self.registry.bodies[body].mass, self.motion(body));
                    let turning = if options.lock_rotation { 0.0 } else { inverse(mass.inertia) };
                    let (velocity, spin) = (now.velocity + impulse * inverse(mass.mass), now.spin + angular * turning);
                    check::vector("the velocity after the impulse", velocity)?;
                    check::number("the spin after the impulse", spin)?;
                    self.rouse(body, impulse, angular);
                    self.set_velocity(body, velocity, spin);
                }
            }
            BodyEdit::Target(pose) => {
                check_pose(pose)?;
                if options.kind != BodyKind::Kinematic {
                    return Err(Error::NotApplicable { what: "a target pose", to: "a body that is not kinematic" });
                }
                let (key, targets) = (self.registry.bodies[body].key, &mut self.pending.targets);
                match targets.binary_search_by_key(&key, |target| target.0) {
                    Ok(index) => targets[index].2 = pose,
                    Err(index) => targets.insert(index, (key, body, pose)),
                }
            }
            BodyEdit::Options(new) => {
                new.body().check()?;
                self.set_options(body, options, new);
            }
            BodyEdit::Wake => self.wake(body),
            BodyEdit::DropThrough => self.drop_through(body),
            BodyEdit::ClearForce => {
                if let Some(row) = self.row(body) {
                    self.awake.bodies.load[row][..3].fill(0.0);
                }
            }
            BodyEdit::Grab(grab) => self.set_grab(body, grab).map(|()| self.wake(body))?,
            BodyEdit::Release => self.forget_grab(body),
        }
        Ok(())
    }

    /// The row of a body that a push would move, which wakes it.
    fn rouse(&mut self, body: u32, linear: Vec2, angular: f32) -> Option<usize> {
        if !self.registry.bodies[body].options.is_dynamic() || (linear == Vec2::ZERO && angular == 0.0) {
            return None;
        }
        self.wake(body);
        self.row(body)
    }

    /// Changes a body's record in a way that may change where it belongs.
    fn replace_body(&mut self, body: u32, change: impl FnOnce(&mut BodyRecord)) {
        self.disturb(body);
        self.leave_island(body);
        self.unlink_body(body);
        change(&mut self.registry.bodies[body]);
        self.registry.bodies[body].mass = compute_mass(&self.registry, body);
        self.link_body(body, None);
        self.announce(body);
    }

    /// Notes that a body's island may fall apart without it.
    pub(super) fn leave_island(&mut self, body: u32) {
        if let Some(row) = self.row(body) {
            islands::doubt(&mut self.awake.bodies, row as u32);
        }
    }

    fn teleport(&mut self, body: u32, pose: Pose) {
        if self.forget_target(body) {
            self.set_velocity(body, Vec2::ZERO, 0.0);
        }
        if matches!(self.registry.bodies[body].set, BodySet::Fixed | BodySet::Disabled) {
            return self.replace_body(body, |record| record.pose = pose);
        }
        self.disturb(body);
        if let Some(row) = self.row(body) {
            let bodies = &mut self.awake.bodies;
            (bodies.pose[row], bodies.rotation[row], bodies.travel[row]) = (pose, pose.rotation(), [0.0; 4]);
            self.each_shape(body, Self::follow_body);
        }
    }

    pub(super) fn set_velocity(&mut self, body: u32, velocity: Vec2, spin: f32) {
        let (options, now) = (self.registry.bodies[body].options, self.motion(body));
        let (velocity, spin) = options.allowed_velocity(velocity, spin);
        if (velocity, spin) == (now.velocity, now.spin) {
            return;
        }
        self.wake(body);
        let stops = options.kind == BodyKind::Kinematic && velocity == Vec2::ZERO && spin == 0.0;
        match self.row(body) {
            Some(row) if !stops => self.awake.bodies.velocity[row] = [velocity.x, velocity.y, spin, 0.0],
            _ => self.replace_body(body, |record| (record.velocity, record.spin) = (velocity, spin)),
        }
    }

    /// Returns whether it had one.
    pub(super) fn forget_target(&mut self, body: u32) -> bool {
        let found = self.pending.targets.binary_search_by_key(&self.registry.bodies[body].key, |target| target.0);
        found.map(|index| self.pending.targets.remove(index)).is_ok()
    }

    fn set_options(&mut self, body: u32, old: BodyOptions, new: BodyOptions) {
        if (old.kind, old.enabled, old.frozen) != (new.kind, new.enabled, new.frozen) {
            self.forget_target(body);
            self.forget_grab(body);
            return self.replace_body(body, |record| {
                record.options = new;
                (record.velocity, record.spin) = new.allowed_velocity(record.velocity, record.spin);
            });
        }
        self.registry.bodies[body].options = new;
        if old != (BodyOptions { user_data: old.user_data, ..new }) {
            self.wake(body);
            self.reweigh(body);
            let now = self.motion(body);
            self.set_velocity(body, now.velocity, now.spin);
        }
    }

    fn drop_through(&mut self, body: u32) {
        self.wake(body);
        let (shapes, proxies, contacts) = (&self.registry.shapes, &self.awake.proxies, &mut self.awake.contacts);
        let bound = contacts
            .header
            .iter_mut()
            .map(|header| (header.proxies.map(|row| proxies.header[row as usize].shape), &mut header.flags));
        for (pair, flags) in
            bound.chain(self.pending.contacts.iter_mut().map(|parked| (parked.shapes, &mut parked.flags)))
        {
            if flags.contains(ContactFlags::LANDED) && pair.iter().any(|&shape| shapes[shape].body == body) {
                *flags |= ContactFlags::DROPPING;
            }
        }
    }
}

fn check_pose(pose: Pose) -> Result<()> {
    check::position("position", pose.position).and(check::angle("angle", pose.angle))
}
