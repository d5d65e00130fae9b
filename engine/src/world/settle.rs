//! The first stage of a step: what edits have left is settled here, so that their order does not matter.

use super::events::ShapePair;
use super::state::State;
use crate::broadphase::ReboundPairs;
use crate::definition::StepParams;
use crate::islands::{self, ConstraintKind};
use crate::narrowphase::{NarrowphaseInput, new_contact};
use crate::storage::{
    BodyRecord, BodySet, ContactFlags, ContactHeader, ContactRecord, Manifold, Pair, Planned, ProxyFlags, UNCOLOURED,
    trim,
};

impl State {
    pub(super) fn settle(&mut self, params: &StepParams, rebound_pairs: &mut ReboundPairs) {
        self.aim_at_targets(params);
        self.pull_grabbed(params);
        self.settle_shapes();
        self.settle_sensors();
        self.settle_joints();
        if self.awake.proxies.needs_rebind {
            self.rebind_contacts(params, rebound_pairs);
        }
        self.bind_woken(params, rebound_pairs);
        self.report_woken();
        self.registry.recycle();
        for keys in [&mut self.registry.body_keys, &mut self.registry.joint_keys] {
            keys.issued_before_step = keys.issued;
        }
        for tree in [&mut self.resting.fixed, &mut self.resting.sleeping, &mut self.resting.sensors] {
            tree.rebuild_if_degraded();
        }
    }

    /// Gives each kinematic body with a target the velocity that takes it there, and stops those that have arrived.
    fn aim_at_targets(&mut self, params: &StepParams) {
        let mut targets = std::mem::take(&mut self.pending.targets);
        targets.retain(|&(_, body, target)| {
            let now = self.motion(body).pose;
            let (velocity, spin) =
                ((target.position - now.position) / params.dt, (target.angle - now.angle) as f32 / params.dt);
            if self.registry.bodies[body].options.enabled && !self.registry.bodies[body].options.frozen {
                self.set_velocity(body, velocity, spin);
            }
            now != target
        });
        self.pending.targets = targets;
    }

    fn settle_shapes(&mut self) {
        while let Some(shape) = self.pending.shapes.pop() {
            let body = self.registry.shapes[shape].body;
            if !self.registry.shapes.is_live(shape) {
            } else if self.registry.bodies[body].set == BodySet::Fixed {
                self.disturb_around(shape);
            } else if !self.is_new(body) {
                self.wake(body);
            }
        }
        trim(&mut self.pending.shapes, 64);
    }

    /// Wakes what the pending joints pull on, and puts those with an awake body in the graph.
    pub(super) fn settle_joints(&mut self) {
        let mut next = 0;
        while let Some(&joint) = self.pending.joints.get(next) {
            next += 1;
            if self.registry.joints.is_live(joint) {
                self.wake_through(joint);
            }
        }
        let mut joints = std::mem::take(&mut self.pending.joints);
        let (all, headers) = (&self.registry.joints, &self.awake.joints.header);
        let is_linked =
            |joint: u32| headers.get(all[joint].row as usize).is_some_and(|header| header.colour != UNCOLOURED);
        // Those that have a colour keep it, so they go first. New ones mostly come in order already.
        let order = |&joint: &u32| (all[joint].colour == UNCOLOURED, all[joint].key);
        let (mut last, mut rising) = (None, true);
        joints.retain(|joint| {
            let wanted = all.is_live(*joint) && !is_linked(*joint);
            rising &= !wanted || last.replace(order(joint)) < Some(order(joint));
            wanted
        });
        if !rising {
            joints.sort_by_cached_key(order);
            joints.dedup();
        }
        joints.drain(..).for_each(|joint| self.link_joint(joint));
        trim(&mut joints, 64);
        self.pending.joints = joints;
    }

    fn wake_through(&mut self, joint: u32) {
        let (record, epoch) = (&self.registry.joints[joint], self.registry.epoch);
        let (bodies, new, collide) = (record.bodies, record.created_epoch == epoch, record.def().collide);
        let [a, b] = [&self.registry.bodies[bodies[0]], &self.registry.bodies[bodies[1]]];
        if a.set == BodySet::Disabled || b.set == BodySet::Disabled {
            return;
        }
        let pulls = |body: &BodyRecord| match body.set {
            BodySet::Awake(_) => true,
            BodySet::Asleep(_) => new && body.created_epoch != epoch,
            BodySet::Fixed | BodySet::Disabled => false,
        };
        // Bodies that are as new as the joint have no pairs yet.
        let renews = new && !collide && (a.created_epoch != epoch || b.created_epoch != epoch);
        if pulls(a) || pulls(b) || record.is_running() {
            for body in bodies {
                if new || self.is_asleep(body) {
                    self.wake(body);
                }
            }
        }
        if renews {
            self.renew_jointed(joint);
        }
    }

    /// Puts a joint in the graph if it moves an awake body.
    pub fn link_joint(&mut self, joint: u32) {
        if !self.registry.joints[joint].is_awake() {
            self.add_joint_row(joint);
        }
        let record = &self.registry.joints[joint];
        if let Some(header) = self.awake.joints.header.get_mut(record.row as usize) {
            header.colour =
                islands::link(&mut self.awake.bodies, ConstraintKind::Joints, header.dynamic_bodies(), header.colour);
            self.awake.planned = Planned::Nothing;
            return;
        }
        let places = record.bodies.map(|body| self.registry.bodies[body].set);
        if places.contains(&BodySet::Disabled) || !record.bodies.iter().any(|&body| self.is_asleep(body)) {
            let record = &mut self.registry.joints[joint];
            (record.colour, record.forces) = (UNCOLOURED, Default::default());
        }
    }

    /// Binds the contacts whose proxies have died or are fresh to their shapes' present proxies, or ends them.
    fn rebind_contacts(&mut self, params: &StepParams, rebound_pairs: &mut ReboundPairs) {
        for index in (0..self.awake.contacts.len()).rev() {
            let (contacts, proxies) = (&self.awake.contacts, &self.awake.proxies);
            let header = contacts.header[index];
            let [a, b] = header.proxies.map(|row| proxies.header[row as usize].flags);
            if !(a | b).intersects(ProxyFlags::DEAD | ProxyFlags::NEW) {
                continue;
            }
            let parked = ContactRecord::new(&header, &contacts.manifold[index], proxies);
            islands::release(&mut self.awake.bodies, ConstraintKind::Contacts, header.dynamic_bodies(), header.colour);
            match self.bind(params, &parked, rebound_pairs) {
                Some(bound) => (self.awake.contacts.header[index], self.awake.contacts.manifold[index]) = bound,
                None => drop(self.awake.contacts.swap_remove(index)),
            }
        }
    }

    /// Adds the contacts of the islands that have woken.
    pub(super) fn bind_woken(&mut self, params: &StepParams, rebound_pairs: &mut ReboundPairs) {
        let mut woken = std::mem::take(&mut self.pending.contacts);
        self.awake.contacts.reserve(woken.len());
        for parked in woken.drain(..) {
            if let Some((header, manifold)) = self.bind(params, &parked, rebound_pairs) {
                self.awake.contacts.add(header, manifold);
            }
        }
        trim(&mut woken, 64);
        self.pending.contacts = woken;
        rebound_pairs.sort();
    }

    /// A contact on its shapes' present proxies, with all that it remembers, unless they can no longer touch.
    fn bind(
        &mut self,
        params: &StepParams,
        parked: &ContactRecord,
        rebound_pairs: &mut ReboundPairs,
    ) -> Option<(ContactHeader, Manifold)> {
        self.awake.planned = Planned::Nothing;
        let registry = &self.registry;
        let bodies = parked.shapes.map(|shape| registry.shapes[shape].body);
        let rows = bodies.map(|body| self.row(body));
        let lasts = parked.shapes.iter().all(|&shape| registry.shapes.is_live(shape))
            && bodies.iter().all(|&body| registry.bodies[body].set != BodySet::Disabled)
            && bodies.iter().any(|&body| registry.bodies[body].options.is_dynamic())
            && rows != [None; 2]
            && registry.may_collide(parked.shapes[0], parked.shapes[1]);
        let bound = lasts.then(|| self.bound(params, parked));
        let now = bound.as_ref().map(|(header, _)| header);
        if parked.flags.contains(ContactFlags::BEGIN_REPORTED)
            && !now.is_some_and(|header| header.flags.contains(ContactFlags::BEGIN_REPORTED))
        {
            self.events.contact_ends.push(ShapePair::of(&self.registry, parked.shapes));
        }
        if parked.colour != UNCOLOURED && now.is_none_or(|header| header.colour == UNCOLOURED) {
            for row in rows.into_iter().flatten() {
                islands::doubt(&mut self.awake.bodies, row as u32);
                self.awake.bodies.reset_sleep_timer(row as u32);
            }
        }
        if lasts {
            rebound_pairs.add(parked.shapes);
        }
        bound
    }

    fn bound(&mut self, params: &StepParams, parked: &ContactRecord) -> (ContactHeader, Manifold) {
        let [a, b] = parked.shapes.map(|shape| self.proxy_of(shape));
        let pair = Pair::new(&self.awake.proxies, a, b);
        let (mut header, material) =
            new_contact(NarrowphaseInput { proxies: &self.awake.proxies, registry: &self.registry, params }, pair);
        let mut manifold = parked.manifold();
        manifold.gaps[2..].copy_from_slice(&material);
        header.flags |= parked.flags & ContactFlags::PERSISTENT;
        if !header.flags.contains(ContactFlags::EVENTS) {
            header.flags -= ContactFlags::BEGIN_REPORTED;
        }
        let same_sides = pair.proxies == [a, b]
            && header.flags & ContactFlags::INFINITE_MASS == parked.flags & ContactFlags::INFINITE_MASS;
        if !same_sides {
            manifold.clear_points();
        } else if parked.colour != UNCOLOURED && !header.flags.contains(ContactFlags::SLEEPING_SIDE) {
            header.colour =
                islands::link(&mut self.awake.bodies, ConstraintKind::Contacts, header.dynamic_bodies(), parked.colour);
        }
        header.flags.set(ContactFlags::TWO_POINTS, manifold.gaps[1] < Manifold::ABSENT);
        (header, manifold)
    }

    pub(super) fn report_woken(&mut self) {
        let bodies = &self.registry.bodies;
        self.events.woke.extend(
            self.pending
                .woken_bodies
                .drain(..)
                .filter(|&body| bodies.is_live(body))
                .map(|body| self.registry.body_tag(body)),
        );
        trim(&mut self.pending.woken_bodies, 64);
    }
}
