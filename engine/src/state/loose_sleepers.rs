//! Wakes a structure that was inserted asleep as one.
//!
//! A body that is inserted asleep is a *loose sleeper*: it has no contacts, and so no island to wake with. If only what
//! is touched woke, a tower would wake one body a step, and each would drop onto the one below. So a body that wakes
//! also wakes the loose sleepers that it touches, and so on. Those with no weight cannot drop, and are left asleep.

use super::data::State;
use crate::geometry::separation;
use crate::math::Vec2;
use crate::storage::{BodySet, NONE};

impl State {
    /// Whether a body is a loose sleeper with weight. A snapshot stores one as an island of its own with no contacts.
    pub(super) fn is_loose_sleeper(&self, body: u32) -> bool {
        let record = &self.registry.bodies[body];
        let BodySet::Asleep(slot) = record.set else { return false };
        let island = (slot != NONE).then(|| &self.registry.sleeping_islands[slot]);
        island.is_none_or(|island| island.bodies.len() == 1 && island.contacts.is_empty())
            && self.settings.effective_gravity() * record.options.gravity_scale != Vec2::ZERO
    }

    /// Spreads the wakes in `pending.woken_bodies` from index `first` on. Returns whether any more bodies woke.
    pub(super) fn wake_loose_sleepers(&mut self, first: usize) -> bool {
        let (count, margin) = (self.pending.woken_bodies.len(), self.settings.margin());
        if !self.any_loose_sleepers || self.settings.effective_gravity() == Vec2::ZERO {
            return false;
        }
        let (mut next, mut touched) = (first, Vec::new());
        while let Some(&body) = self.pending.woken_bodies.get(next) {
            next += 1;
            let registry = &self.registry;
            if !registry.bodies.is_live(body) || self.body_row(body).is_none() {
                continue;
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
            touched.drain(..).for_each(|body| self.wake(body));
        }
        self.pending.woken_bodies.len() > count
    }
}
