//! The last stage of a step: bodies move, joints break and islands fall asleep.

use std::num::NonZeroU32;

use super::collide::end_contact;
use super::events::{BrokenJoint, Warning};
use super::state::State;
use super::step::Step;
use crate::definition::JointId;
use crate::math::Vec2;
use crate::solver::{advance_bodies, advance_proxies};
use crate::storage::{BodyFlags, BodySet, ContactFlags, ContactRecord, JointFlags, ProxyFlags, SleepingIsland};

impl State {
    /// Returns whether any body has rested for long enough to sleep.
    pub(super) fn advance(&mut self, step: &mut Step) -> bool {
        let bodies = &mut self.awake.bodies;
        bodies.flags.iter_mut().for_each(|flags| *flags -= BodyFlags::DEEP_OVERLAP | BodyFlags::CROWDED_BY_FIXED);
        let mut drowsy = false;
        for found in advance_bodies(step.team, step.path, step.params, bodies, &mut step.scratch.advanced) {
            let tag = |&row: &u32| self.registry.body_tag(bodies.slot[row as usize]);
            self.events.warnings.extend(found.capped.iter().map(tag).map(Warning::SpeedCapped));
            self.events.warnings.extend(found.at_world_edge.iter().map(tag).map(Warning::EdgeOfWorld));
            drowsy |= found.any_ready_to_sleep;
        }
        for &(_, body, target) in &self.pending.targets {
            // The travel is single precision, so it ends a rounding error away.
            if let BodySet::Awake(row) = self.registry.bodies[body].set
                && bodies.travel[row as usize][3] == 0.0
            {
                (bodies.pose[row as usize], bodies.rotation[row as usize]) = (target, target.rotation());
            }
        }
        advance_proxies(step.team, step.path, step.params.margin, bodies, &mut self.awake.proxies);
        drowsy
    }

    pub(super) fn break_joints(&mut self) {
        let (joints, first) = (&self.awake.joints, self.events.broken_joints.len());
        for row in (0..joints.len()).filter(|&row| joints.header[row].flags.contains(JointFlags::BREAKS)) {
            let (slot, [_, _, force, torque]) = (joints.header[row].slot, joints.forces[row].hold);
            let record = &self.registry.joints[slot];
            let joint = record.def();
            if joint.break_force.is_some_and(|most| force > most)
                || joint.break_torque.is_some_and(|most| torque > most)
            {
                let ([a, b], id) = (
                    record.bodies.map(|body| self.registry.body_tag(body)),
                    JointId(self.registry.joints.handle(slot)),
                );
                self.events.broken_joints.push(BrokenJoint {
                    joint: id,
                    key: record.key,
                    user_data: joint.user_data,
                    a,
                    b,
                    force,
                    torque,
                });
            }
        }
        for index in first..self.events.broken_joints.len() {
            self.remove_joint(self.events.broken_joints[index].joint.0.slot);
        }
    }

    pub(super) fn sleep(&mut self, step: &mut Step, drowsy: bool) {
        let sleep_time = (drowsy && self.settings.sleep).then_some(self.settings.sleep_time);
        let sleepers = step.scratch.sleep_pass.run(step.team, &mut self.awake, self.steps, sleep_time);
        if sleepers.is_empty() {
            return;
        }
        let pending_joints = self.pending.joints.len();
        for island in sleepers.chunk_by(|a, b| a[0] == b[0]) {
            let bodies = island.iter().map(|&[_, row]| self.awake.bodies.slot[row as usize]).collect();
            let slot = self
                .registry
                .sleeping_islands
                .insert(SleepingIsland { bodies, ..SleepingIsland::default() }, NonZeroU32::MIN);
            for &[_, row] in island {
                let body = self.awake.bodies.slot[row as usize];
                self.awake.bodies.velocity[row as usize] = [0.0; 4];
                self.unlink_body(body);
                self.link_body(body, Some(slot));
                self.events.slept.push(self.registry.body_tag(body));
                debug_assert_eq!(self.motion(body).velocity, Vec2::ZERO);
            }
        }
        self.pending.joints.truncate(pending_joints);
        self.park_contacts();
    }

    /// Hands the contacts in which nothing is awake any more to their islands.
    fn park_contacts(&mut self) {
        let mut parked: Vec<(u32, ContactRecord)> = Vec::new();
        for index in (0..self.awake.contacts.len()).rev() {
            let (header, proxies) = (&self.awake.contacts.header[index], &self.awake.proxies);
            let links = header.proxies.map(|row| proxies.header[row as usize]);
            if !(links[0].flags | links[1].flags).contains(ProxyFlags::DEAD) {
                continue;
            }
            let island = match links.map(|link| self.registry.bodies[self.registry.shapes[link.shape].body].set) {
                [BodySet::Awake(_), _] | [_, BodySet::Awake(_)] => continue,
                [BodySet::Asleep(a), BodySet::Asleep(b)] => Some(a).filter(|_| a == b),
                [BodySet::Asleep(island), _] | [_, BodySet::Asleep(island)] => Some(island),
                _ => None,
            };
            if let Some(island) = island {
                parked.push((island, ContactRecord::new(header, &self.awake.contacts.manifold[index], proxies)));
                self.awake.contacts.header[index].flags -= ContactFlags::BEGIN_REPORTED;
            }
            self.awake.contacts.header[index].colour = crate::storage::UNCOLOURED;
            end_contact(&mut self.awake, &self.registry, &mut self.events.contact_ends, index);
        }
        parked.sort_by_key(|contact| contact.0);
        for contacts in parked.chunk_by(|a, b| a.0 == b.0) {
            self.registry.sleeping_islands[contacts[0].0].contacts = contacts.iter().map(|contact| contact.1).collect();
        }
    }
}
