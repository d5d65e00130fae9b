//! Settles what the edits since the last step have left pending.
//!
//! An edit shows at once to readers, and wakes at once the bodies that it changes or takes support from. Colours,
//! island links, and the wakes that new shapes and joints cause wait for the start of the next step, and happen in key
//! order where order matters. The order of the edits therefore does not affect a result.

use super::data::State;
use super::events::ShapePair;
use crate::broadphase::ExistingContacts;
use crate::definition::StepParams;
use crate::query::AwakeIndex;
use crate::sensors::{changed_media, gravity_on, list_sleepers_in, list_sleeping_holders};
use crate::simd::{Backend, Simd};
use crate::storage::{BodyRecord, BodySet, UNCOLOURED, trim};

impl State {
    /// How many items each list of pending things keeps memory for.
    pub(super) const USUAL_PENDING: usize = 64;

    /// Settles everything that is pending. Contacts that are moved to new proxies go in `existing`, for the broadphase
    /// to skip.
    pub fn settle(&mut self, params: &StepParams, existing: &mut ExistingContacts) {
        self.settle_masses();
        self.drop_cancelled_touches();
        self.aim_at_targets(params);
        self.apply_grabs(params);
        self.settle_shapes();
        self.settle_sensors();
        self.spread_wakes();
        self.fit_box_space_after_steps();
        if self.awake.proxies.needs_rebind {
            self.rebind_contacts(params, existing);
        }
        self.finish_waking(params, existing);
        self.end_removed_touches();
        self.registry.recycle();
        for tree in [&mut self.resting.fixed, &mut self.resting.sleeping, &mut self.resting.sensors] {
            tree.rebuild_if_degraded();
        }
    }

    fn settle_masses(&mut self) {
        while let Some(body) = self.pending.masses.pop() {
            if self.registry.bodies.is_live(body) {
                self.refresh_mass(body);
            }
        }
        trim(&mut self.pending.masses, Self::USUAL_PENDING);
    }

    /// Gives each kinematic body with a target the velocity that takes it there in this step. A body that has arrived
    /// gets a velocity of zero, and loses its target.
    fn aim_at_targets(&mut self, params: &StepParams) {
        let mut targets = std::mem::take(&mut self.pending.targets);
        targets.retain(|body, &mut target| {
            let pose = self.motion(body).pose;
            let options = &self.registry.bodies[body].options;
            if options.enabled && !options.frozen {
                let velocity = (target.position - pose.position) / params.dt;
                self.set_velocity(body, velocity, (target.angle - pose.angle) as f32 / params.dt);
            }
            pose != target
        });
        self.pending.targets = targets;
    }

    /// Adds each grab's force to its body's load. Contacts and joints then resist it as they do any other force.
    fn apply_grabs(&mut self, params: &StepParams) {
        for index in 0..self.grabs.entries().len() {
            let grab = self.grabs.entries()[index];
            self.wake(grab.body);
            if let Some(row) = self.body_row(grab.body) {
                let (index, center) = (AwakeIndex::default(), self.awake.bodies.center_of_mass(row));
                let view = self.view(&index, Backend::choose(Simd::Portable));
                let gravity = gravity_on(view, &self.overlaps, grab.body, center, &self.settings);
                let (force, torque) = grab.value.load(&self.awake.bodies, row, gravity, params);
                self.awake.bodies.load[row].add(force, torque);
            }
        }
    }

    /// A pending shape wakes the bodies around it if it is fixed, and otherwise its own body.
    fn settle_shapes(&mut self) {
        while let Some(shape) = self.pending.shapes.pop() {
            if !self.registry.shapes.is_live(shape) {
                continue;
            }
            let body = self.registry.shapes[shape].body;
            if self.registry.bodies[body].set == BodySet::Fixed {
                self.wake_around_shape(shape);
            } else if !self.is_new(body) {
                self.wake(body);
            }
        }
        trim(&mut self.pending.shapes, Self::USUAL_PENDING);
    }

    /// Wakes the bodies in media that have changed, and the holders of fields that pull moving bodies. Ends the overlaps
    /// of removed shapes while their records can still be read.
    fn settle_sensors(&mut self) {
        if !self.overlaps.any_sensor() {
            return;
        }
        let (index, backend) = (AwakeIndex::default(), Backend::choose(Simd::Portable));
        let (view, overlaps, _) = self.view_for_sensors(&index, backend);
        let mut sleepers = Vec::new();
        // A body that has woken leaves the sleeping tree, so the next sensor does not have to test it.
        for sensor in changed_media(view, overlaps) {
            list_sleepers_in(self.view(&index, backend), &self.overlaps, sensor, &mut sleepers);
            sleepers.drain(..).for_each(|body| self.wake(body));
        }
        if self.overlaps.any_field() {
            list_sleeping_holders(self.view(&index, backend), &mut sleepers);
            sleepers.drain(..).for_each(|body| self.wake(body));
        }
        let Self { registry, overlaps, events, .. } = self;
        overlaps.end_removed(registry, |shapes| events.sensor_ends.push(ShapePair::sensor_first(registry, shapes)));
    }

    /// Spreads the pending wakes through joints and loose sleepers, and puts the pending joints that have an awake body
    /// in the constraint graph. Returns whether any loose sleeper was woken by another body's wake.
    pub(super) fn spread_wakes(&mut self) -> bool {
        let (mut first_joint, mut first_body, mut any_loose) = (0, 0, false);
        loop {
            self.wake_through_joints(first_joint);
            first_joint = self.pending.joints.len();
            if !self.wake_loose_sleepers(first_body) {
                break;
            }
            (first_body, any_loose) = (self.pending.woken_bodies.len(), true);
        }
        self.link_pending_joints();
        any_loose
    }

    /// Wakes what the pending joints from index `next` on pull on.
    fn wake_through_joints(&mut self, mut next: usize) {
        // Waking an island adds its joints to the list.
        while let Some(&joint) = self.pending.joints.get(next) {
            next += 1;
            if self.registry.joints.is_live(joint) {
                self.wake_through_joint(joint);
            }
        }
    }

    fn link_pending_joints(&mut self) {
        let mut joints = std::mem::take(&mut self.pending.joints);
        self.sort_unlinked_joints(&mut joints);
        joints.drain(..).for_each(|joint| self.link_joint(joint));
        trim(&mut joints, Self::USUAL_PENDING);
        self.pending.joints = joints;
    }

    /// Drops from a list the joints that are removed, repeated or already in the graph, and sorts the rest into the
    /// order in which to add them. Joints that have a colour come first, so that they can keep it. Within each part the
    /// order is by key.
    fn sort_unlinked_joints(&self, joints: &mut Vec<u32>) {
        let (records, headers) = (&self.registry.joints, &self.awake.joints.header);
        let is_in_graph = |joint: u32| headers.get(records[joint].row as usize).is_some_and(|h| h.colour != UNCOLOURED);
        let order = |&joint: &u32| (records[joint].colour == UNCOLOURED, records[joint].key);
        // New joints mostly come in order already, which is checked in the same pass.
        let mut last = None;
        let mut is_sorted = true;
        joints.retain(|joint| {
            let keep = records.is_live(*joint) && !is_in_graph(*joint);
            is_sorted &= !keep || last.replace(order(joint)) < Some(order(joint));
            keep
        });
        if !is_sorted {
            joints.sort_by_cached_key(order);
            joints.dedup();
        }
    }

    /// Wakes both bodies of a joint if either is awake or its motor runs. A new joint also wakes bodies that are older
    /// than it, so a mechanism that is inserted asleep stays asleep.
    fn wake_through_joint(&mut self, joint: u32) {
        let (record, epoch) = (&self.registry.joints[joint], self.registry.epoch);
        let (bodies, joint_is_new) = (record.bodies, record.created_epoch == epoch);
        let [a, b] = bodies.map(|body| &self.registry.bodies[body]);
        if a.set == BodySet::Disabled || b.set == BodySet::Disabled {
            return;
        }
        let is_old = |body: &BodyRecord| body.created_epoch != epoch;
        let causes_wake = |body: &BodyRecord| match body.set {
            BodySet::Awake(_) => true,
            BodySet::Asleep(_) => joint_is_new && is_old(body),
            BodySet::Fixed | BodySet::Disabled => false,
        };
        // A new joint that turns collision off must end the pairs between its bodies. If both bodies are new too, they
        // have no pairs yet.
        let may_end_pair = joint_is_new && !record.def().collide && (is_old(a) || is_old(b));
        if causes_wake(a) || causes_wake(b) || record.def().has_running_motor() {
            for body in bodies {
                if joint_is_new || self.is_asleep(body) {
                    self.wake(body);
                }
            }
        }
        if may_end_pair {
            self.refilter_joint_bodies(joint);
        }
    }
}
