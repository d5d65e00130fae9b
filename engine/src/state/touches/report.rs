//! Turns characters' touches into begins and ends.

use super::lists::{Touch, Touches, are_live, slots_of, unordered};
use crate::definition::{Error, Result, ShapeId};
use crate::math::CompactSort;
use crate::state::data::State;
use crate::state::events::ShapePair;
use crate::storage::{BodySet, ContactFlags, ContactRecord};

impl State {
    /// Replaces what a character touches in the next step. Each pair is one of its shapes and a shape of another body.
    pub(in crate::state) fn set_touches(&mut self, body: u32, pairs: &[[ShapeId; 2]]) -> Result<()> {
        let registry = &self.registry;
        for &[own, other] in pairs {
            let body_of = |shape| registry.shape_slot(shape).map(|slot| registry.shapes[slot].body);
            if body_of(own)? != body || body_of(other)? == body {
                return Err(Error::NotApplicable { what: "a character's touch", to: "these two shapes" });
            }
        }
        let rows = self.touches.rows_of(body);
        let touches = pairs.iter().map(|shapes| Touch { body, shapes: shapes.map(|shape| shape.0.slot) });
        self.touches.pending.splice(rows, touches);
        Ok(())
    }

    /// Forgets the touches of moves that will not be made. Whatever cancels a move, such as a teleport, takes away the
    /// character's target.
    pub(in crate::state) fn drop_cancelled_touches(&mut self) {
        let Self { registry, touches, pending, .. } = self;
        touches.pending.retain(|touch| pending.targets.get(registry, touch.body).is_some());
    }

    /// Ends the touches of removed shapes while their records can still be read. Their contacts must have ended already.
    pub(in crate::state) fn end_removed_touches(&mut self) {
        let Self { registry, touches, events, .. } = self;
        if touches.reported.iter().all(|&shapes| are_live(registry, shapes)) {
            return;
        }
        let mut ended: Vec<_> = events.contact_ends.iter().map(slots_of).collect();
        ended.compact_sort();
        let removed = touches.reported.extract_if(.., |&mut shapes| !are_live(registry, shapes));
        let owing = removed.filter(|shapes| ended.binary_search(shapes).is_err());
        events.contact_ends.extend(owing.map(|shapes| ShapePair::of(registry, shapes)));
    }

    /// Merges the pending touches into a step's contact events, once the contacts have made theirs.
    pub fn report_touches(&mut self) {
        if self.touches.pending.is_empty() && self.touches.reported.is_empty() {
            return;
        }
        let Touches { pending: mut now, reported: mut before } = std::mem::take(&mut self.touches);
        now.retain(|touch| are_live(&self.registry, touch.shapes));
        now.iter_mut().for_each(|touch| touch.shapes = unordered(touch.shapes));
        now.compact_sort_by_key(|touch| touch.shapes);
        now.dedup_by_key(|touch| touch.shapes);
        let touched = |shapes: &[u32; 2]| before.binary_search(shapes).is_ok();
        let touches = |shapes: &[u32; 2]| now.binary_search_by_key(shapes, |touch| touch.shapes).is_ok();

        // What the contacts of these pairs have reported is taken back, and decided again below.
        let [contact_began, contact_ended] =
            [&mut self.events.contact_begins, &mut self.events.contact_ends].map(|list| {
                let taken = list.extract_if(.., |pair| touched(&slots_of(pair)) || touches(&slots_of(pair)));
                let mut taken: Vec<_> = taken.map(|pair| slots_of(&pair)).collect();
                taken.compact_sort();
                taken
            });
        let mut awake_contacts = None;
        for shapes in now.iter().map(|touch| touch.shapes).filter(|shapes| !touched(shapes)) {
            let had_contact = contact_ended.binary_search(&shapes).is_ok()
                || (contact_began.binary_search(&shapes).is_err()
                    && self.contact_owes_end(shapes, &mut awake_contacts));
            if !had_contact {
                self.events.contact_begins.push(ShapePair::of(&self.registry, shapes));
            }
        }
        for &shapes in before.iter().filter(|shapes| !touches(shapes)) {
            if !self.contact_owes_end(shapes, &mut awake_contacts) {
                self.events.contact_ends.push(ShapePair::of(&self.registry, shapes));
            }
        }
        before.clear();
        before.extend(now.drain(..).map(|touch| touch.shapes));
        self.touches = Touches { pending: now, reported: before };
    }

    /// Whether two shapes have a contact that has begun. `awake` caches the sorted pairs of such awake contacts.
    fn contact_owes_end(&self, shapes: [u32; 2], awake: &mut Option<Vec<[u32; 2]>>) -> bool {
        let owing = |contact: ContactRecord| {
            contact.flags.contains(ContactFlags::BEGIN_REPORTED).then_some(unordered(contact.shapes))
        };
        let bodies = shapes.map(|shape| self.registry.body_of(shape));
        bodies.into_iter().filter(|body| body.options.is_dynamic()).any(|body| {
            if let BodySet::Asleep(island) = body.set {
                let islands = &self.registry.sleeping_islands;
                return islands.holds(island)
                    && islands[island].contacts.iter().any(|&contact| owing(contact) == Some(shapes));
            }
            let list = || {
                let all = self.awake.contacts.records(&self.awake.proxies).chain(self.pending.contacts.iter().copied());
                let mut pairs: Vec<_> = all.filter_map(owing).collect();
                pairs.compact_sort();
                pairs
            };
            awake.get_or_insert_with(list).binary_search(&shapes).is_ok()
        })
    }
}
