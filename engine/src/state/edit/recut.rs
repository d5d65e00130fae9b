//! Replaces some shapes of a body by others that cover the same ground, or part of it, without disturbing what rests
//! there.
//!
//! Each contact of an old shape moves to the nearest new one. So a sleeping body stays asleep, and no contact ends or
//! begins. It is the caller's job to wake the bodies near ground that is gone.

use std::cmp::Reverse;

use super::insert::check_count;
use crate::definition::{Error, Result, Shape, ShapeId};
use crate::geometry::separation;
use crate::islands::{self, ConstraintKind};
use crate::math::{CompactSort, max};
use crate::state::allocators::HandleAllocator;
use crate::state::data::State;
use crate::state::events::ShapePair;
use crate::state::touches::unordered;
use crate::storage::{BodySet, ContactFlags, ContactRecord, NONE, ShapeRecord, grow};

/// Shapes are named by slot.
struct Recut {
    /// The shapes that go, sorted.
    old: Vec<u32>,
    /// The shapes that come, in the order of their numbers.
    new: Vec<u32>,
    /// The pairs that have moved and owe an end event: the shapes that each had, and those that it has.
    owing: Vec<[[u32; 2]; 2]>,
}

impl Recut {
    /// The side of a contact that has an old shape, if one has.
    fn old_side(&self, shapes: [u32; 2]) -> Option<usize> {
        shapes.iter().position(|shape| self.old.binary_search(shape).is_ok())
    }
}

impl State {
    pub(super) fn recut(&mut self, handles: &mut HandleAllocator, old: &[ShapeId], new: &[Shape]) -> Result<()> {
        let mut old = old.iter().map(|&id| self.registry.shape_slot(id)).collect::<Result<Vec<_>>>()?;
        old.compact_sort();
        old.dedup();
        let Some(body) = old.first().map(|&shape| self.registry.shapes[shape].body) else { return Ok(()) };
        let records = new.iter().map(|shape| self.shape_cache.record(shape)).collect::<Result<Vec<_>>>()?;
        let mut all = old.iter().map(|&shape| &self.registry.shapes[shape]);
        if !all.all(|record| record.body == body && record.is_solid()) || !records.iter().all(ShapeRecord::is_solid) {
            return Err(Error::NotApplicable { what: "a cut", to: "shapes that are not solid parts of one body" });
        }
        check_count("shapes", self.registry.shapes.len() + new.len())?;

        self.wake(body);
        self.mark_for_split(body);
        let mut recut = Recut { new: self.add_successors(handles, &old, records), old, owing: Vec::new() };
        self.move_sleeping_contacts(&mut recut);
        self.move_awake_contacts(&mut recut);
        self.move_touches(&mut recut);
        // A character can have both a contact and a touch with one shape, and they owe one end.
        recut.owing.compact_sort();
        recut.owing.dedup();
        for [from, to] in recut.owing.iter().map(|pairs| pairs.map(|shapes| ShapePair::of(&self.registry, shapes))) {
            self.moved_contacts.note_move(from, &to);
        }
        for &shape in &recut.old {
            self.unlink_shape(shape);
            self.registry.remove_shape(shape);
        }
        self.mark_mass_stale(body);
        Ok(())
    }

    /// Adds the new shapes. They are as old as the shapes that they replace, since they support what those did.
    fn add_successors(&mut self, handles: &mut HandleAllocator, old: &[u32], new: Vec<ShapeRecord>) -> Vec<u32> {
        let (body, epoch) = (self.registry.shapes[old[0]].body, self.registry.epoch);
        let is_new = |shape: &u32| self.registry.shapes[*shape].created_epoch == epoch;
        let created_epoch = if old.iter().all(is_new) { epoch } else { epoch.wrapping_sub(1) };
        let is_pending =
            old.iter().any(is_new) || self.pending.shapes.iter().any(|shape| old.binary_search(shape).is_ok());
        let add = |record: ShapeRecord| {
            let number = self.registry.next_shape_number(body);
            let generation = handles.next_shape_generation(self.registry.bodies[body].key, number);
            let shape = self.registry.add_shape(ShapeRecord { body, number, created_epoch, ..record }, generation);
            self.link_shape(shape);
            if is_pending {
                grow(&mut self.pending.shapes).push(shape);
            }
            shape
        };
        new.into_iter().map(add).collect()
    }

    /// An island stays asleep if all its contacts can move.
    fn move_sleeping_contacts(&mut self, recut: &mut Recut) {
        let mut islands = Vec::new();
        for &shape in &recut.old {
            let bounds = self.placed(shape).bounds(&self.registry.box_space, self.wake_distance());
            self.resting.sleeping.overlapping(&bounds, |node, lane| match self.registry.body_of(node.item(lane)).set {
                BodySet::Asleep(island) if island != NONE => islands.push(island),
                _ => {}
            });
        }
        islands.compact_sort();
        islands.dedup();
        for slot in islands {
            let island = &self.registry.sleeping_islands[slot];
            let affected = || island.contacts.iter().filter(|contact| recut.old_side(contact.shapes).is_some());
            if affected().next().is_none() {
                continue;
            } else if affected().any(|contact| self.successors(recut, contact.shapes).is_none()) {
                self.wake(island.bodies[0]);
                continue;
            }
            let mut contacts = island.contacts.to_vec();
            self.move_contacts(recut, &mut contacts);
            let island = &mut self.registry.sleeping_islands[slot];
            island.contacts = contacts.into();
            island.contacts_by_body.take();
        }
    }

    /// The awake contacts give up their rows, and get new ones in the next step as those of a woken island do.
    fn move_awake_contacts(&mut self, recut: &mut Recut) {
        let proxies = &self.awake.proxies;
        let has_proxy =
            |&shape: &u32| self.registry.body_of(shape).set != BodySet::Fixed || proxies.static_proxy(shape).is_some();
        let rows = if proxies.needs_rebind || recut.old.iter().any(has_proxy) { self.awake.contacts.len() } else { 0 };
        let mut contacts = std::mem::take(&mut self.pending.contacts);
        for row in (0..rows).rev() {
            let header = self.awake.contacts.header[row];
            if recut.old_side(self.awake.proxies.shapes(header.proxies)).is_some() {
                contacts.push(self.awake.contacts.record(row, &self.awake.proxies));
                let bodies = &mut self.awake.bodies;
                islands::remove_constraint(bodies, ConstraintKind::Contacts, header.dynamic_bodies(), header.colour);
                self.awake.contacts.swap_remove(row);
            }
        }
        self.move_contacts(recut, &mut contacts);
        self.pending.contacts = contacts;
    }

    /// The shapes that a contact or a touch has once it has moved, or `None` if it has no old shape or no new one is about
    /// as near.
    fn successors(&self, recut: &Recut, mut shapes: [u32; 2]) -> Option<[u32; 2]> {
        let side = recut.old_side(shapes)?;
        let other = Some(shapes[1 - side]).filter(|&shape| self.registry.shapes.is_live(shape))?;
        let placed = self.placed(other);
        let reach = max(separation(&self.placed(shapes[side]), &placed).distance, 0.0) + self.settings.margin();
        let near = recut.new.iter().filter_map(|&shape| {
            let new = self.placed(shape);
            let may_touch = new.is_box_within(reach, &placed) && self.registry.may_collide(shape, other);
            may_touch.then(|| (separation(&new, &placed).distance, shape)).filter(|&(distance, _)| distance <= reach)
        });
        shapes[side] = near.reduce(|a, b| if b.0 < a.0 { b } else { a })?.1;
        Some(shapes)
    }

    /// Moves those of the contacts that can move. Of several that come to join the same two shapes, the one that bore
    /// the most stays, and owes the end events of them all.
    fn move_contacts(&self, recut: &mut Recut, contacts: &mut Vec<ContactRecord>) {
        let mut moved = Vec::new();
        contacts
            .retain(|contact| self.successors(recut, contact.shapes).map(|new| moved.push((new, *contact))).is_none());
        let keys = |shapes| ShapePair::of(&self.registry, shapes).sort_key();
        moved.compact_stable_sort_by_key(|(new, old)| {
            (keys(*new), Reverse(old.manifold().total_impulse.abs().to_bits()), keys(old.shapes))
        });
        for group in moved.chunk_by(|(a, _), (b, _)| unordered(*a) == unordered(*b)) {
            let (shapes, mut contact) = group[0];
            contact.shapes = shapes;
            for (_, old) in group.iter().filter(|(_, old)| old.flags.contains(ContactFlags::BEGIN_REPORTED)) {
                contact.flags |= ContactFlags::BEGIN_REPORTED;
                recut.owing.push([old.shapes, shapes].map(unordered));
            }
            contacts.push(contact);
        }
    }

    fn move_touches(&mut self, recut: &mut Recut) {
        let mut touches = std::mem::take(&mut self.touches);
        for touch in &mut touches.pending {
            touch.shapes = self.successors(recut, touch.shapes).unwrap_or(touch.shapes);
        }
        for shapes in &mut touches.reported {
            if let Some(new) = self.successors(recut, *shapes).map(unordered) {
                recut.owing.push([std::mem::replace(shapes, new), new]);
            }
        }
        touches.reported.compact_sort();
        touches.reported.dedup();
        self.touches = touches;
    }
}
