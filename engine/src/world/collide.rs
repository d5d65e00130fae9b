//! The stages of a step that find contacts and put them in the graph.

use super::events::{Hit, ShapePair};
use super::state::State;
use super::step::Step;
use crate::broadphase::{BroadphaseInput, ReboundPairs, Tree};
use crate::islands::{self, ConstraintKind};
use crate::math::{Bounds, Vec2};
use crate::narrowphase::NarrowphaseInput;
use crate::storage::{
    Awake, Bodies, BodyFlags, ContactFlags, ContactHeader, JointFlags, Manifold, NONE, Pair, Planned, ProxyFlags,
    Registry, UNCOLOURED, grow, reserve_usual, trim,
};

/// The pairs for each proxy that memory is kept for: those of a square lattice, with its diagonals.
const USUAL_PAIRS: usize = 2;

/// Contacts that are worth a task.
const GRAIN: usize = 512;

/// What one task found among the contacts.
#[derive(Default)]
pub(super) struct Survey {
    /// Those that are to join the graph, after what they are sorted by.
    new: Vec<((u64, u64, u32, u32), u32)>,
    /// Those with a side that does not yield, or a moving surface.
    firm: Vec<u32>,
    /// Those that report events, each with its approach speed before the solve.
    watched: Vec<(u32, f32)>,
}

macro_rules! shapes {
    ($state:expr, $step:expr) => {
        NarrowphaseInput { proxies: &$state.awake.proxies, registry: &$state.registry, params: $step.params }
    };
}

impl State {
    pub(super) fn scene<'a>(&'a self, rebound_pairs: &'a ReboundPairs, limit: usize) -> BroadphaseInput<'a> {
        BroadphaseInput {
            proxies: &self.awake.proxies,
            bodies: &self.awake.bodies,
            registry: &self.registry,
            resting: &self.resting,
            rebound_pairs,
            limit,
        }
    }

    pub(super) fn find_pairs(&mut self, step: &mut Step) {
        let held = self.awake.pairs.len();
        let room = self.pair_budget().checked_sub(held + self.awake.contacts.len());
        if !room.is_some_and(|room| self.add_pairs(step, room)) {
            self.awake.pairs.truncate(held);
            if self.mark_crowds(step, 0, false) {
                self.part_crowds();
            }
            self.add_pairs(step, usize::MAX);
        }
        step.scratch.rebound_pairs.clear(self.awake.proxies.len() / 8);
        if std::mem::take(&mut self.awake.proxies.needs_rebind) {
            self.awake.proxies.header.iter_mut().for_each(|link| link.flags -= ProxyFlags::NEW);
        }
        self.resting.new_bounds = Bounds::EMPTY;
        self.registry.epoch = self.registry.epoch.wrapping_add(1);
    }

    /// Adds the new pairs. Returns false, with only some of them added, if it finds more than `limit`.
    fn add_pairs(&mut self, step: &mut Step, limit: usize) -> bool {
        let Awake { proxies, bodies, pairs, .. } = &mut self.awake;
        let (rebound_pairs, mut count) = (&step.scratch.rebound_pairs, 0);
        let scene =
            BroadphaseInput { proxies, bodies, registry: &self.registry, resting: &self.resting, rebound_pairs, limit };
        let moved = step.scratch.broadphase.sweep(step.team, step.path, scene, |found| {
            count += found.len();
            if count <= limit {
                pairs.extend_from_slice(found);
            }
        });
        let still = !moved && self.resting.new_bounds == Bounds::EMPTY;
        count <= limit && (still || self.add_resting_pairs(step, 0, true, limit - count))
    }

    /// Pairs the proxies from `first` on with fixed shapes, and with sleeping ones if asked. Returns false, and adds
    /// none, if it finds more than `limit`.
    fn add_resting_pairs(&mut self, step: &mut Step, first: usize, sleeping: bool, limit: usize) -> bool {
        let trees: [&Tree; 2] = [&self.resting.fixed, &self.resting.sleeping];
        let (rows, trees) = (first..self.awake.proxies.len(), &trees[..1 + usize::from(sleeping)]);
        let lists =
            step.scratch.broadphase.query_trees(step.team, self.scene(&step.scratch.rebound_pairs, limit), rows, trees);
        if lists.iter().map(Vec::len).sum::<usize>() > limit {
            return false;
        }
        for &[row, shape] in lists.iter().flatten() {
            let guest = self.proxy_of(shape);
            grow(&mut self.awake.pairs).push(Pair::new(&self.awake.proxies, row, guest));
        }
        true
    }

    pub(super) fn find_contacts(&mut self, step: &mut Step) {
        if self.collide_from(step, 0, 0).contains(ContactFlags::SLEEPING_SIDE) {
            self.wake_touched(step);
        }
        self.provide_for_pairs(step);
    }

    /// Sizes the lists of pairs by the proxies, so that shapes can come near and part without allocating.
    fn provide_for_pairs(&mut self, step: &mut Step) {
        let proxies = self.awake.proxies.len();
        reserve_usual(&mut self.awake.pairs, USUAL_PAIRS * proxies);
        step.scratch.broadphase.reserve(step.team, proxies, &self.resting);
        step.scratch.narrowphase.reserve(step.team, USUAL_PAIRS * proxies);
    }

    /// Renews the contacts and probes the pairs, from a first of each on. Returns the contacts' flags together.
    fn collide_from(&mut self, step: &mut Step, first_contact: usize, first_pair: usize) -> ContactFlags {
        let (narrowphase, mut flags) = (&mut step.scratch.narrowphase, ContactFlags::empty());
        let updated = narrowphase.update_contacts(
            step.team,
            step.path,
            shapes!(self, step),
            &mut self.awake.contacts,
            first_contact,
        );
        for changes in updated.iter().rev() {
            flags |= changes.flags;
            for &index in changes.removed.iter().rev() {
                let pair = end_contact(&mut self.awake, &self.registry, &mut self.events.contact_ends, index as usize);
                grow(&mut self.awake.pairs).push(pair);
            }
        }
        let pairs = (&mut self.awake.pairs, first_pair);
        flags |= narrowphase.collide_pairs(step.team, step.path, shapes!(self, step), pairs, &mut self.awake.contacts);
        if flags.intersects(ContactFlags::ONE_WAY | ContactFlags::HOOKS) {
            step.scratch.rare().rules.apply(
                step.team,
                shapes!(self, step),
                &self.awake.bodies,
                &mut self.awake.contacts,
                first_contact,
                step.hooks,
            );
        }
        flags
    }

    /// Wakes the sleepers that are touched, and gives them their contacts with each other and with the ground in time
    /// for this step. Other sleepers that they touch wake in the next.
    fn wake_touched(&mut self, step: &mut Step) {
        let (contacts, proxies) = (self.awake.contacts.len(), self.awake.proxies.len());
        for index in 0..contacts {
            let header = self.awake.contacts.header[index];
            if header.flags & (ContactFlags::SLEEPING_SIDE | ContactFlags::DISABLED) == ContactFlags::SLEEPING_SIDE {
                let guest = header.proxies[usize::from(header.bodies[1] == NONE)];
                self.wake(self.registry.shapes[self.awake.proxies.header[guest as usize].shape].body);
            }
        }
        self.settle_joints();
        for index in 0..contacts {
            let mut header = self.awake.contacts.header[index];
            let side = usize::from(header.bodies[1] == NONE);
            let guest = self.awake.proxies.header[header.proxies[side] as usize];
            if header.flags.contains(ContactFlags::SLEEPING_SIDE) && guest.flags.contains(ProxyFlags::DEAD) {
                header.proxies[side] = self.proxy_of(guest.shape);
                header.bodies[side] = self.awake.proxies.header[header.proxies[side] as usize].body;
                header.flags -= ContactFlags::SLEEPING_SIDE;
                self.awake.contacts.header[index] = header;
            }
        }
        self.bind_woken(step.params, &mut step.scratch.rebound_pairs);
        self.report_woken();
        // Their proxies stay fresh for the next broadphase, which will find these pairs again.
        let pairs = self.awake.pairs.len();
        let room = self.pair_budget().checked_sub(self.awake.contacts.len() - contacts);
        if !room.is_some_and(|room| self.add_resting_pairs(step, proxies, false, room)) {
            self.mark_crowds(step, proxies, true);
            self.add_resting_pairs(step, proxies, false, usize::MAX);
        }
        step.scratch.rebound_pairs.clear(self.awake.proxies.len() / 8);
        self.collide_from(step, contacts, pairs);
        self.awake.pairs.truncate(pairs);
    }

    /// Colours the new contacts in key order, smooths seams, and notes what events will need from before the solve.
    pub(super) fn link_contacts(&mut self, step: &mut Step) {
        let Awake { contacts, proxies, bodies, joints, planned, .. } = &mut self.awake;
        let scratch = &mut *step.scratch;
        let surveys = step.team.collect(contacts.len(), GRAIN, &mut scratch.surveys, |rows, survey| {
            survey.firm.clear();
            survey.watched.clear();
            for (index, header) in (rows.start as u32..).zip(&contacts.header[rows]) {
                if header.colour != UNCOLOURED
                    && !header
                        .flags
                        .intersects(ContactFlags::INFINITE_MASS | ContactFlags::EVENTS | ContactFlags::SURFACE)
                {
                    continue;
                }
                if header.flags.contains(ContactFlags::EVENTS) {
                    let speed = approach_speed(bodies, header, &contacts.manifold[index as usize]);
                    grow(&mut survey.watched).push((index, speed));
                }
                if header.flags.contains(ContactFlags::DISABLED) {
                    continue;
                }
                if header.colour == UNCOLOURED {
                    grow(&mut survey.new).push((proxies.sort_key(header.proxies), index));
                }
                if header.flags.intersects(ContactFlags::INFINITE_MASS) || header.surface_speed != 0.0 {
                    grow(&mut survey.firm).push(index);
                }
            }
            survey.new.sort_unstable_by_key(|new| new.0);
        });
        if let [first, others @ ..] = surveys {
            if others.iter().any(|other| !other.new.is_empty()) {
                others.iter_mut().for_each(|other| first.new.append(&mut other.new));
                // A stable sort merges the runs.
                first.new.sort_by_key(|new| new.0);
            }
            for (_, index) in first.new.drain(..) {
                let header = &mut contacts.header[index as usize];
                *planned = scratch.plan.after_link(*planned, bodies, header.dynamic_bodies());
                header.colour = islands::link(bodies, ConstraintKind::Contacts, header.dynamic_bodies(), UNCOLOURED);
            }
        }
        surveys.iter_mut().for_each(|survey| trim(&mut survey.new, contacts.len() / 8));

        let firm = surveys.iter().flat_map(|survey| survey.firm.iter().copied());
        let headers = firm.clone().map(|index| &contacts.header[index as usize]);
        let carried = headers
            .filter(|header| header.flags.contains(ContactFlags::KINEMATIC) || header.surface_speed != 0.0)
            .map(|header| header.dynamic_bodies());
        let driven = joints
            .header
            .iter()
            .filter(|header| header.flags.contains(JointFlags::KEEPS_AWAKE))
            .map(|header| header.dynamic_bodies());
        if self.settings.sleep {
            carried.chain(driven).flatten().flatten().for_each(|row| bodies.reset_sleep_timer(row));
        }
        for index in firm.clone() {
            let (header, gap) = (&contacts.header[index as usize], contacts.manifold[index as usize].min_separation());
            let row = header.bodies[header.dynamic_side()] as usize;
            if gap < -0.25 * bodies.extent[row].min_extent {
                bodies.flags[row] |= BodyFlags::DEEP_OVERLAP;
            }
        }
        let shapes = NarrowphaseInput { proxies, registry: &self.registry, params: step.params };
        scratch.seams.smooth(step.team, shapes, contacts, firm);
    }

    /// Reports the contacts that began to touch, were hit or were muted. It runs before the proxies move on.
    pub(super) fn report_contacts(&mut self, step: &mut Step) {
        // Any of these contacts may end in the next step.
        let watched: usize = step.scratch.surveys.iter().map(|survey| survey.watched.len()).sum();
        self.events.contact_ends.reserve(watched.saturating_sub(self.events.contact_ends.len()));
        let (shapes, contacts, params) = (shapes!(self, step), &mut self.awake.contacts, step.params);
        for (index, speed) in step.scratch.surveys.iter_mut().flat_map(|survey| survey.watched.drain(..)) {
            let (header, manifold) = (&mut contacts.header[index as usize], &contacts.manifold[index as usize]);
            let slots = header.proxies.map(|row| shapes.proxies.header[row as usize].shape);
            let (impulse, reported) = (manifold.arms[3], header.flags.contains(ContactFlags::BEGIN_REPORTED));
            let touches = !header.flags.contains(ContactFlags::DISABLED)
                && (reported || impulse > 0.0 || manifold.min_separation() <= params.slop);
            if touches != reported {
                header.flags.toggle(ContactFlags::BEGIN_REPORTED);
                let list = if touches { &mut self.events.contact_begins } else { &mut self.events.contact_ends };
                list.push(ShapePair::of(shapes.registry, slots));
            }
            if impulse > 0.0 && speed > 0.0 && speed >= params.settings.hit_speed * params.settings.length_unit {
                let ([a, b], swapped) = shapes.registry.tags(slots);
                let normal = if swapped { -manifold.normal() } else { manifold.normal() };
                self.events.hits.push(Hit {
                    a,
                    b,
                    point: shapes.contact_point(header, manifold),
                    normal,
                    speed,
                    impulse,
                });
            }
        }
    }
}

/// That of whichever of a contact's points is the faster.
fn approach_speed(bodies: &Bodies, header: &ContactHeader, manifold: &Manifold) -> f32 {
    let [a, b] = [0, 1].map(|side| {
        let [x, y, spin, _] = bodies.velocity.get(header.bodies[side] as usize).copied().unwrap_or_default();
        [0, 1].map(|point| Vec2::new(x, y) + manifold.arm(side, point).perp() * spin)
    });
    let [first, second] = [0, 1].map(|point| manifold.normal().dot(a[point] - b[point]));
    crate::math::max(first, second)
}

/// Takes a contact out of the graph and the columns. Returns its pair.
#[inline]
pub(super) fn end_contact(awake: &mut Awake, registry: &Registry, ends: &mut Vec<ShapePair>, index: usize) -> Pair {
    let header = awake.contacts.swap_remove(index).header;
    awake.planned = awake.planned.min(Planned::Groups);
    islands::release(&mut awake.bodies, ConstraintKind::Contacts, header.dynamic_bodies(), header.colour);
    if header.colour != UNCOLOURED && !header.flags.intersects(ContactFlags::INFINITE_MASS) {
        islands::doubt(&mut awake.bodies, header.bodies[0]);
    }
    if header.flags.contains(ContactFlags::BEGIN_REPORTED) {
        ends.push(ShapePair::of(registry, header.proxies.map(|row| awake.proxies.header[row as usize].shape)));
    }
    Pair { proxies: header.proxies, kernel: header.kernel }
}
