//! Waking islands, and putting them to sleep.

use super::data::State;
use crate::geometry::separation;
use crate::islands::SleepCandidate;
use crate::math::CompactSort;
use crate::storage::{
    BodySet, ContactFlags, ContactRecord, NONE, ProxyFlags, SleepingIsland, UNCOLOURED, Velocity, grow,
};

/// An edit to a shape wakes the sleeping bodies within this many contact margins of it, which includes every body that
/// can have a contact with it.
const WAKE_MARGINS: f32 = 2.0;

/// Waking.
impl State {
    /// How near an edited shape must be to a sleeping body to wake it.
    pub fn wake_distance(&self) -> f32 {
        WAKE_MARGINS * self.settings.margin()
    }

    /// Wakes a sleeping body's island, and resets the sleep timers of all its bodies. For an awake body, this resets
    /// only that body's timer.
    #[inline]
    pub fn wake(&mut self, body: u32) {
        match self.registry.bodies[body].set {
            BodySet::Awake(row) => self.awake.bodies.reset_sleep_timer(row),
            BodySet::Asleep(NONE) => self.wake_island(&[body]),
            BodySet::Asleep(slot) => self.wake_stored_island(slot),
            BodySet::Disabled | BodySet::Fixed => {}
        }
    }

    fn wake_stored_island(&mut self, slot: u32) {
        let island = self.registry.sleeping_islands[slot].clone();
        self.registry.sleeping_islands.retire(slot);
        self.pending.contacts.extend_from_slice(&island.contacts);
        self.wake_island(&island.bodies);
    }

    /// Wakes and reports the islands of these bodies, so that the rest of the step can move them. Their contacts and
    /// joints return in the next step, as after an edit.
    pub fn wake_after_solving(&mut self, bodies: &[u32]) {
        for &body in bodies {
            self.wake(body);
        }
        self.wake_loose_sleepers(0);
        self.events.woke.extend(self.pending.woken_bodies.drain(..).map(|body| self.registry.body_tag(body)));
    }

    fn wake_island(&mut self, members: &[u32]) {
        let root = self.awake.bodies.len();
        for &body in members {
            self.unlink_body(body);
            self.link_body(body, None);
            grow(&mut self.pending.woken_bodies).push(body);
        }
        for row in root..self.awake.bodies.len() {
            self.awake.bodies.parent[row] = root as u32;
            self.awake.bodies.reset_sleep_timer(row as u32);
        }
    }

    /// Wakes the sleeping bodies that a shape may be supporting or obstructing.
    ///
    /// Bodies that were inserted since the last step are left asleep, so that the order of insertion does not matter.
    pub(super) fn wake_around_shape(&mut self, shape: u32) {
        let record = &self.registry.shapes[shape];
        self.overlaps.note_edited(shape, record.shared());
        let is_in_world = record.is_solid() && self.registry.bodies[record.body].set != BodySet::Disabled;
        if self.resting.sleeping.is_empty() || !is_in_world {
            return;
        }
        let (placed, distance) = (self.placed(shape), self.wake_distance());
        let mut to_wake = Vec::new();
        self.resting.sleeping.overlapping(&placed.bounds(&self.registry.box_space, distance), |node, lane| {
            let other = &self.registry.shapes[node.item(lane)];
            if !self.is_new(other.body)
                && record.def().filter.meets(&other.def().filter)
                && separation(&placed, &self.registry.placed_at_rest(node.item(lane))).distance <= distance
            {
                to_wake.push(other.body);
            }
        });
        to_wake.into_iter().for_each(|body| self.wake(body));
    }

    /// Wakes the bodies of a joint, unless the joint is new and so has never acted on them.
    pub(super) fn wake_joint_bodies(&mut self, joint: u32) {
        let record = &self.registry.joints[joint];
        if record.created_epoch != self.registry.epoch {
            record.bodies.into_iter().for_each(|body| self.wake(body));
        }
    }

    /// Wakes a body that is about to be moved, changed or removed, and whatever rests on it or is joined to it.
    pub(super) fn wake_around_body(&mut self, body: u32) {
        if !self.is_new(body) {
            self.each_shape(body, |state, shape| {
                if state.registry.shapes[shape].created_epoch != state.registry.epoch {
                    state.wake_around_shape(shape);
                }
            });
        }
        self.each_joint(body, Self::wake_joint_bodies);
        self.wake(body);
    }

    /// Wakes the sleeping bodies that awake ones have come to touch, and points those contacts at the new proxies.
    /// Returns whether that has spread to loose sleepers.
    pub fn wake_touched(&mut self) -> bool {
        let sleeping_side = |bodies: [u32; 2]| usize::from(bodies[1] == NONE);
        for index in 0..self.awake.contacts.len() {
            let header = self.awake.contacts.header[index];
            if header.flags.contains(ContactFlags::SLEEPING_SIDE) && !header.flags.contains(ContactFlags::DISABLED) {
                let shape = self.awake.proxies.shapes(header.proxies)[sleeping_side(header.bodies)];
                self.wake(self.registry.shapes[shape].body);
            }
        }
        let any_loose = self.spread_wakes();
        for index in 0..self.awake.contacts.len() {
            let mut header = self.awake.contacts.header[index];
            let side = sleeping_side(header.bodies);
            let old_proxy = self.awake.proxies.header[header.proxies[side] as usize];
            if header.flags.contains(ContactFlags::SLEEPING_SIDE) && old_proxy.flags.contains(ProxyFlags::DEAD) {
                header.proxies[side] = self.proxy_of(old_proxy.shape);
                header.bodies[side] = self.awake.proxies.header[header.proxies[side] as usize].body;
                header.flags -= ContactFlags::SLEEPING_SIDE;
                self.awake.contacts.header[index] = header;
            }
        }
        any_loose
    }
}

/// Falling asleep.
impl State {
    /// Puts whole islands to sleep, given their bodies sorted by root.
    pub fn put_to_sleep(&mut self, resting: &[SleepCandidate]) {
        if resting.is_empty() {
            return;
        }
        let pending_joints = self.pending.joints.len();
        for members in resting.chunk_by(|a, b| a.root == b.root) {
            let bodies = members.iter().map(|member| self.awake.bodies.slot[member.row as usize]).collect();
            let island = self.registry.add_sleeping_island(SleepingIsland { bodies, ..SleepingIsland::default() });
            for member in members {
                let body = self.awake.bodies.slot[member.row as usize];
                self.awake.bodies.velocity[member.row as usize] = Velocity::default();
                self.unlink_body(body);
                self.link_body(body, Some(island));
                self.events.slept.push(self.registry.body_tag(body));
            }
        }
        // The islands' joints were unlinked with their bodies, which listed them as pending. They are to stay out of
        // the graph until the bodies wake.
        self.pending.joints.truncate(pending_joints);
        self.store_sleeping_contacts();
        let slots = &self.awake.bodies.slot;
        let mut bodies = resting.iter().map(|member| slots[member.row as usize]);
        self.any_loose_sleepers |= bodies.any(|body| self.is_loose_sleeper(body) && self.has_weight_anywhere(body));
    }

    /// Moves each contact that no longer has an awake body to its sleeping island, or ends it if it belongs to no one
    /// island.
    fn store_sleeping_contacts(&mut self) {
        let mut stored: Vec<(u32, ContactRecord)> = Vec::new();
        for index in (0..self.awake.contacts.len()).rev() {
            let proxies = self.awake.contacts.header[index].proxies.map(|row| self.awake.proxies.header[row as usize]);
            if !(proxies[0].flags | proxies[1].flags).contains(ProxyFlags::DEAD) {
                continue;
            }
            let island = match proxies.map(|proxy| self.registry.body_of(proxy.shape).set) {
                [BodySet::Awake(_), _] | [_, BodySet::Awake(_)] => continue,
                [BodySet::Asleep(a), BodySet::Asleep(b)] => (a == b).then_some(a),
                [BodySet::Asleep(island), _] | [_, BodySet::Asleep(island)] => Some(island),
                _ => None,
            };
            if let Some(island) = island {
                stored.push((island, self.awake.contacts.record(index, &self.awake.proxies)));
                // The stored contact now owes the end event.
                self.awake.contacts.header[index].flags -= ContactFlags::BEGIN_REPORTED;
            }
            // The bodies' rows are dead, so there is no colour to free and no island to split.
            self.awake.contacts.header[index].colour = UNCOLOURED;
            self.end_contact(index);
        }
        stored.compact_stable_sort_by_key(|&(island, _)| island);
        for contacts in stored.chunk_by(|(a, _), (b, _)| a == b) {
            let (island, _) = contacts[0];
            self.registry.sleeping_islands[island].contacts = contacts.iter().map(|&(_, contact)| contact).collect();
        }
    }
}
