//! Wakes a structure that was inserted asleep as one.
//!
//! A body that is inserted asleep is a *loose sleeper*: it has no contacts, and so no island to wake with. If only what
//! is touched woke, a tower would wake one body a step, and each would drop onto the one below. So a body that wakes
//! also wakes the loose sleepers that it touches, and so on. Those with no weight cannot drop, and are left asleep.

use super::data::State;
use crate::geometry::separation;
use crate::math::{CompactSort, Vec2};
use crate::query::AwakeIndex;
use crate::sensors::gravity_on;
use crate::simd::{Backend, Simd};
use crate::storage::{BodySet, NONE};

impl State {
    /// A snapshot stores a loose sleeper as an island of its own with no contacts.
    pub(super) fn is_loose_sleeper(&self, body: u32) -> bool {
        let BodySet::Asleep(slot) = self.registry.bodies[body].set else { return false };
        let island = (slot != NONE).then(|| &self.registry.sleeping_islands[slot]);
        island.is_none_or(|island| island.bodies.len() == 1 && island.contacts.is_empty())
    }

    /// Whether a body has weight without any field.
    pub(super) fn has_weight_anywhere(&self, body: u32) -> bool {
        let options = &self.registry.bodies[body].options;
        options.gravity.get().unwrap_or(self.settings.effective_gravity()) * options.gravity_scale != Vec2::ZERO
    }

    /// Spreads the wakes in `pending.woken_bodies` from index `first` on. Returns whether any more bodies woke.
    pub(super) fn wake_loose_sleepers(&mut self, first: usize) -> bool {
        let count = self.pending.woken_bodies.len();
        if !self.any_loose_sleepers && !self.overlaps.any_field() {
            return false;
        }
        let (mut next, mut touched) = (first, Vec::new());
        while next < self.pending.woken_bodies.len() {
            // The bodies wake in waves, so that the searches for fields in one wave share an index.
            for &body in &self.pending.woken_bodies[next..] {
                self.list_loose_sleepers_touching(body, &mut touched);
            }
            next = self.pending.woken_bodies.len();
            touched.compact_sort();
            touched.dedup();
            let index = AwakeIndex::default();
            let view = self.view(&index, Backend::choose(Simd::Portable));
            let gravity = |body| gravity_on(view, &self.overlaps, body, self.center_of_mass(body), &self.settings);
            touched.retain(|&body| self.has_weight_anywhere(body) || gravity(body) != Vec2::ZERO);
            touched.drain(..).for_each(|body| self.wake(body));
        }
        self.pending.woken_bodies.len() > count
    }

    fn list_loose_sleepers_touching(&self, body: u32, touched: &mut Vec<u32>) {
        let (registry, margin) = (&self.registry, self.settings.margin());
        if !registry.bodies.is_live(body) || self.body_row(body).is_none() {
            return;
        }
        for shape in registry.shapes_of(body) {
            let placed = self.placed(shape);
            self.resting.sleeping.overlapping(&placed.bounds(&registry.box_space, margin), |node, lane| {
                let other = node.item(lane);
                if self.is_loose_sleeper(registry.shapes[other].body)
                    && registry.may_collide(shape, other)
                    && separation(&placed, &registry.placed_at_rest(other)).distance <= margin
                {
                    touched.push(registry.shapes[other].body);
                }
            });
        }
    }
}
