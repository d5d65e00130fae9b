//! The broadphase and narrowphase stages.

use super::context::Step;
use crate::broadphase::crowd::Among;
use crate::broadphase::{BroadphaseInput, RestingPair};
use crate::math::Bounds;
use crate::narrowphase::NarrowphaseInput;
use crate::storage::{Awake, ContactFlags, Pair, ProxyFlags, grow, reserve_usual};

/// Memory is kept for this many pairs for each proxy. In a square lattice each box has four diagonal neighbours that it
/// does not touch, and each of those pairs is shared by two boxes.
const USUAL_PAIRS: usize = 2;

/// Which resting shapes awake ones are paired with.
#[derive(Clone, Copy)]
enum Against {
    Fixed,
    FixedAndSleeping,
}

/// What a sweep found.
struct Swept {
    count: usize,
    any_moved: bool,
}

/// The broadphase.
impl Step<'_> {
    /// Adds the pairs whose boxes have come to overlap. If there are too many, it fits the boxes to far places or
    /// takes out the crowded shapes, and starts again.
    pub fn find_pairs(&mut self) {
        self.scratch.broadphase.fixed_grid.update(&mut self.state.resting.fixed, &self.state.awake.proxies);
        let old_pairs = self.state.awake.pairs.len();
        let room = self.state.pair_budget().checked_sub(old_pairs + self.state.awake.contacts.len());
        if !room.is_some_and(|room| self.try_add_pairs(room)) {
            self.state.awake.pairs.truncate(old_pairs);
            if self.state.fit_box_space_to_awake() {
                self.clear_existing_contacts();
                self.state.rebind_contacts(self.params, &mut self.scratch.existing_contacts);
                self.scratch.existing_contacts.sort();
                self.state.awake.pairs.clear();
                return self.find_pairs();
            }
            if self.mark_crowds(0, Among::All) {
                self.state.end_crowded_pairs();
            }
            self.try_add_pairs(usize::MAX);
        }
        self.clear_existing_contacts();

        // Nothing is new to the broadphase any more.
        let state = &mut *self.state;
        if std::mem::take(&mut state.awake.proxies.needs_rebind) {
            let settled = ProxyFlags::NEW | ProxyFlags::NEW_MATERIAL;
            state.awake.proxies.header.iter_mut().for_each(|header| header.flags -= settled);
        }
        state.resting.new_bounds = Bounds::EMPTY;
        state.registry.epoch = state.registry.epoch.wrapping_add(1);
    }

    /// Adds the new pairs. Returns false, with only some of them added, if it finds more than `limit`.
    fn try_add_pairs(&mut self, limit: usize) -> bool {
        let Swept { count, any_moved } = self.sweep(limit, |_| true);
        let nothing_changed = !any_moved && self.state.resting.new_bounds == Bounds::EMPTY;
        count <= limit && (nothing_changed || self.try_add_resting_pairs(0, Against::FixedAndSleeping, limit - count))
    }

    /// Adds the new pairs of awake proxies that pass a test, until it has found more than `limit`.
    fn sweep(&mut self, limit: usize, keep: impl Fn(&Pair) -> bool) -> Swept {
        let Awake { proxies, bodies, pairs, .. } = &mut self.state.awake;
        let (registry, resting, existing_contacts) =
            (&self.state.registry, &self.state.resting, &self.scratch.existing_contacts);
        let input = BroadphaseInput { proxies, bodies, registry, resting, existing_contacts, limit };
        let mut count = 0;
        let any_moved = self.scratch.broadphase.sweep(self.team, self.backend, input, |found| {
            count += found.len();
            if count <= limit {
                pairs.reserve(found.len());
                pairs.extend(found.iter().filter(|pair| keep(pair)));
            }
        });
        Swept { count, any_moved }
    }

    /// Pairs the proxies from row `first` on with resting shapes. Returns false, and adds none, if it finds more than
    /// `limit`.
    fn try_add_resting_pairs(&mut self, first: usize, against: Against, limit: usize) -> bool {
        let state = &mut *self.state;
        let trees: &[_] = match against {
            Against::Fixed => &[&state.resting.fixed],
            Against::FixedAndSleeping => &[&state.resting.fixed, &state.resting.sleeping],
        };
        let input = state.broadphase_input(&self.scratch.existing_contacts, limit);
        let rows = first..state.awake.proxies.len();
        let lists = self.scratch.broadphase.query_trees(self.team, self.backend, input, rows, trees);
        if lists.iter().map(Vec::len).sum::<usize>() > limit {
            return false;
        }
        for &RestingPair { awake_proxy, resting_shape } in lists.iter().flatten() {
            let static_proxy = state.proxy_of(resting_shape);
            grow(&mut state.awake.pairs).push(Pair::new(&state.awake.proxies, awake_proxy, static_proxy));
        }
        true
    }

    /// Marks the crowded proxies from row `first` on, and lists their shapes for the end of the step. Returns whether
    /// there are any.
    fn mark_crowds(&mut self, first: usize, among: Among) -> bool {
        let shapes = self.state.mark_crowds(first, among);
        if !shapes.is_empty() {
            self.scratch.optional().crowded.extend_from_slice(&shapes);
        }
        !shapes.is_empty()
    }

    fn clear_existing_contacts(&mut self) {
        self.scratch.existing_contacts.clear(self.state.awake.proxies.len() / 8);
    }
}

/// The narrowphase.
impl Step<'_> {
    pub fn find_contacts(&mut self) {
        if self.collide_from(0, 0).contains(ContactFlags::SLEEPING_SIDE) {
            self.wake_and_collide();
        }
        // Size the lists of pairs by the proxies, so that shapes can come near and part without an allocation.
        let proxies = self.state.awake.proxies.len();
        reserve_usual(&mut self.state.awake.pairs, USUAL_PAIRS * proxies);
        self.scratch.broadphase.reserve(self.team, proxies, &self.state.resting);
        self.scratch.narrowphase.reserve(self.team, USUAL_PAIRS * proxies);
    }

    /// Updates the contacts from row `first_contact` on, and makes contacts of the pairs from `first_pair` on that
    /// touch. Returns the union of those contacts' flags.
    fn collide_from(&mut self, first_contact: usize, first_pair: usize) -> ContactFlags {
        let Self { team, backend, params, .. } = *self;
        let (state, narrowphase) = (&mut *self.state, &mut self.scratch.narrowphase);
        let mut flags = ContactFlags::empty();

        let Awake { proxies, bodies, contacts, .. } = &mut state.awake;
        let input = NarrowphaseInput { proxies, registry: &state.registry, params };
        let updates = narrowphase.update_contacts(team, backend, input, &bodies.velocity, contacts, first_contact);
        for changes in updates.iter().rev() {
            flags |= changes.flags;
            for &row in changes.removed.iter().rev() {
                let pair = state.end_contact(row as usize);
                grow(&mut state.awake.pairs).push(pair);
            }
        }

        let Awake { proxies, bodies, pairs, contacts, .. } = &mut state.awake;
        let input = NarrowphaseInput { proxies, registry: &state.registry, params };
        flags |= narrowphase.collide_pairs(team, backend, input, &bodies.velocity, (pairs, first_pair), contacts);
        if flags.intersects(ContactFlags::ONE_WAY | ContactFlags::HOOKS) {
            self.scratch.optional().contact_filter.apply(team, input, bodies, contacts, first_contact, self.hooks);
        }
        flags
    }

    /// Wakes the sleeping bodies that are touched, and gives them their contacts with each other and with fixed shapes
    /// in time for this step. Other sleeping islands that they touch wake in the next step.
    fn wake_and_collide(&mut self) {
        let first_contact = self.state.awake.contacts.len();
        let first_proxy = self.state.awake.proxies.len();
        let any_loose = self.state.wake_touched();
        self.state.finish_waking(self.params, &mut self.scratch.existing_contacts);

        let first_pair = self.state.awake.pairs.len();
        let room = self.state.pair_budget().checked_sub(self.state.awake.contacts.len() - first_contact);
        if !room.is_some_and(|room| self.try_add_woken_pairs(first_proxy, any_loose, room)) {
            self.state.awake.pairs.truncate(first_pair);
            self.mark_crowds(first_proxy, if any_loose { Among::FixedAndAwake } else { Among::Fixed });
            self.try_add_woken_pairs(first_proxy, any_loose, usize::MAX);
        }
        self.clear_existing_contacts();
        self.collide_from(first_contact, first_pair);
        // The woken proxies are still new, so the next broadphase will find their pairs again. Keeping the pairs would
        // list them twice.
        self.state.awake.pairs.truncate(first_pair);
    }

    /// Pairs the proxies from row `first` on with fixed shapes. An island brings the contacts among its own bodies, but
    /// loose sleepers have none, so with `any_loose` the proxies are also paired with each other. Returns false if it
    /// finds more than `limit` pairs.
    fn try_add_woken_pairs(&mut self, first: usize, any_loose: bool, limit: usize) -> bool {
        let is_woken = |pair: &Pair| pair.proxies.iter().all(|&row| row as usize >= first);
        let count = if any_loose { self.sweep(limit, is_woken).count } else { 0 };
        count <= limit && self.try_add_resting_pairs(first, Against::Fixed, limit - count)
    }
}
