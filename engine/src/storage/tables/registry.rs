//! The tables of records, their keys, and each body's lists of shapes and joints.

use std::iter::successors;
use std::num::NonZeroU32;

use super::classes::ClassTable;
use super::records::{BodyRecord, JointRecord, ListLinks, ShapeRecord, SleepingIsland};
use super::slides::AnchorSlides;
use crate::definition::{BodyId, BodyTag, Error, JointId, Result, ShapeId, ShapeTag};
use crate::geometry::Placed;
use crate::math::BoxSpace;
use crate::storage::containers::{Keys, Slots, fieldwise_clone};
use crate::storage::sentinels::NONE;

fieldwise_clone! {
    /// The records of everything in a world.
    #[derive(Default)]
    pub(crate) struct Registry {
        pub bodies: Slots<BodyRecord>,
        pub shapes: Slots<ShapeRecord>,
        pub joints: Slots<JointRecord>,
        pub sleeping_islands: Slots<SleepingIsland>,
        pub body_keys: Keys,
        pub joint_keys: Keys,
        pub anchor_slides: AnchorSlides,
        /// Counts the passes of the broadphase. A record that is stamped with the present value is new since the last
        /// pass.
        pub epoch: u32,
        pub box_space: BoxSpace,
        pub classes: ClassTable,
        /// No shape has ever had a greater extent. It only lets a step skip a check.
        pub max_extent: f32,
    }
}

/// Finding things.
impl Registry {
    #[inline]
    pub fn body_slot(&self, id: BodyId) -> Result<u32> {
        self.bodies.find(id.0).ok_or(Error::NoSuchBody(id))
    }

    #[inline]
    pub fn shape_slot(&self, id: ShapeId) -> Result<u32> {
        self.shapes.find(id.0).ok_or(Error::NoSuchShape(id))
    }

    #[inline]
    pub fn joint_slot(&self, id: JointId) -> Result<u32> {
        self.joints.find(id.0).ok_or(Error::NoSuchJoint(id))
    }

    /// The slot of the body with this key.
    pub fn find_body(&self, key: u64) -> Option<u32> {
        self.body_keys.find(key, |slot| self.bodies[slot].key)
    }

    /// The slot of the joint with this key.
    pub fn find_joint(&self, key: u64) -> Option<u32> {
        self.joint_keys.find(key, |slot| self.joints[slot].key)
    }

    /// The slot of the shape that has this number on a body.
    pub fn find_shape(&self, body: u32, number: u32) -> Option<u32> {
        let first = self.next_shape(body, None)?;
        let is_it = |&shape: &u32| (self.shapes[shape].body, self.shapes[shape].number) == (body, number);
        // Shapes that were inserted together mostly have slots in a row, which saves a walk through a long list.
        let guesses = [first, self.shapes[first].links.previous]
            .map(|end| end.wrapping_add(number.wrapping_sub(self.shapes[end].number)));
        guesses.into_iter().filter(|&slot| self.shapes.holds(slot)).chain(self.shapes_of(body)).find(is_it)
    }

    /// The slots of all bodies.
    pub fn bodies_in_key_order(&self) -> impl ExactSizeIterator<Item = u32> + use<> {
        in_key_order(self.bodies.slots().map(|slot| (self.bodies[slot].key, slot)).collect())
    }

    /// Sorts the slots of some joints.
    pub fn joints_in_key_order<I: Iterator<Item = u32>>(
        &self,
        slots: I,
    ) -> impl ExactSizeIterator<Item = u32> + use<I> {
        in_key_order(slots.map(|slot| (self.joints[slot].key, slot)).collect())
    }

    /// The record of the body that a shape is on.
    #[inline(always)]
    pub fn body_of(&self, shape: u32) -> &BodyRecord {
        &self.bodies[self.shapes[shape].body]
    }

    pub fn tag(&self, shape: u32) -> ShapeTag {
        let record = &self.shapes[shape];
        let body = &self.bodies[record.body];
        ShapeTag {
            shape: ShapeId(self.shapes.handle(shape)),
            body: BodyId(self.bodies.handle(record.body)),
            key: body.key,
            number: record.number,
            user_data: record.user_data,
            body_data: body.options.user_data,
        }
    }

    #[inline]
    pub fn body_tag(&self, body: u32) -> BodyTag {
        let record = &self.bodies[body];
        BodyTag { body: BodyId(self.bodies.handle(body)), key: record.key, user_data: record.options.user_data }
    }

    /// The tags of two shapes in key order, and whether that swapped them.
    pub fn tags(&self, shapes: [u32; 2]) -> ([ShapeTag; 2], bool) {
        let [a, b] = shapes.map(|shape| self.tag(shape));
        if b.sort_key() < a.sort_key() { ([b, a], true) } else { ([a, b], false) }
    }

    /// Where a shape is, given that its body is not awake.
    #[inline(always)]
    pub fn placed_at_rest(&self, shape: u32) -> Placed<'_> {
        let record = &self.shapes[shape];
        let pose = self.bodies[record.body].pose;
        record.placed(pose.position, pose.rotation())
    }

    /// The shape that follows `shape` on a body, or with `None` the first.
    #[inline]
    pub fn next_shape(&self, body: u32, shape: Option<u32>) -> Option<u32> {
        let first = self.bodies[body].first_shape;
        match shape {
            None => Some(first).filter(|&first| first != NONE),
            Some(shape) => Some(self.shapes[shape].links.next).filter(|&next| next != first),
        }
    }

    /// The shape that comes `count` places after `shape` on its body.
    pub fn later_shape(&self, shape: u32, count: usize) -> Option<u32> {
        let (record, body) = (&self.shapes[shape], self.body_of(shape));
        let numbers = self.shapes[body.first_shape].number..self.next_shape_number(record.body);
        // Unless a shape was removed from the middle, places and numbers go up together.
        if count > 1 && numbers.len() == body.shape_count as usize {
            let number = (record.number..numbers.end).nth(count)?;
            return self.find_shape(record.body, number);
        }
        successors(Some(shape), |&shape| self.next_shape(record.body, Some(shape))).nth(count)
    }

    /// The joint that follows `joint` on a body, or with `None` the first. Their order depends on the world's history,
    /// so it must not affect a result.
    #[inline]
    pub fn next_joint(&self, body: u32, joint: Option<u32>) -> Option<u32> {
        let first = self.bodies[body].first_joint;
        match joint.map(|joint| &self.joints[joint]) {
            None => Some(first).filter(|&first| first != NONE),
            Some(record) => Some(record.links[record.side(body)].next).filter(|&next| next != first),
        }
    }

    pub fn shapes_of(&self, body: u32) -> impl Iterator<Item = u32> + Clone {
        successors(self.next_shape(body, None), move |&shape| self.next_shape(body, Some(shape)))
    }

    pub fn joints_of(&self, body: u32) -> impl Iterator<Item = u32> {
        successors(self.next_joint(body, None), move |&joint| self.next_joint(body, Some(joint)))
    }

    /// Whether a joint between two bodies turns their collision off.
    pub fn joint_prevents_collision(&self, a: u32, b: u32) -> bool {
        let prevents = |joint: u32| {
            let record = &self.joints[joint];
            (record.bodies == [a, b] || record.bodies == [b, a]) && !record.def().collide
        };
        // Such a joint is in both lists, so the two lists are walked together, and only to the end of the shorter. A
        // ground body's list can be very long.
        self.joints_of(a).zip(self.joints_of(b)).any(|(of_a, of_b)| prevents(of_a) || prevents(of_b))
    }
}

/// Adding and removing records. These keep the keys and lists right, and leave everything else to the caller.
impl Registry {
    /// The key that a new body would get.
    pub fn key_for_new_body(&self, wanted: Option<u64>) -> Result<u64> {
        self.body_keys.key_for_new(wanted, |slot| self.bodies[slot].key)
    }

    /// The key that a new joint would get.
    pub fn key_for_new_joint(&self, wanted: Option<u64>) -> Result<u64> {
        self.joint_keys.key_for_new(wanted, |slot| self.joints[slot].key)
    }

    pub fn add_body(&mut self, record: BodyRecord, generation: NonZeroU32) -> u32 {
        let key = record.key;
        let body = self.bodies.insert(record, generation);
        self.body_keys.insert(key, body);
        body
    }

    /// Removes a body with its shapes. It must have no joints.
    pub fn remove_body(&mut self, body: u32) {
        let mut shape = self.next_shape(body, None);
        while let Some(slot) = shape {
            self.shapes.retire(slot);
            shape = self.next_shape(body, shape);
        }
        self.bodies.retire(body);
        self.body_keys.remove(self.bodies[body].key, body, |slot| self.bodies[slot].key);
    }

    /// The number for a shape that is added to a body: one more than its last shape's.
    pub fn next_shape_number(&self, body: u32) -> u32 {
        let last = self.next_shape(body, None).map(|first| self.shapes[first].links.previous);
        last.map_or(0, |last| self.shapes[last].number.wrapping_add(1))
    }

    /// Adds a shape at the end of its body's list.
    pub fn add_shape(&mut self, record: ShapeRecord, generation: NonZeroU32) -> u32 {
        let body = record.body;
        let shape = self.shapes.insert(record, generation);
        self.bodies[body].shape_count += 1;
        let first = self.bodies[body].first_shape;
        if first == NONE {
            self.bodies[body].first_shape = shape;
        }
        list_insert(self, |registry, slot| &mut registry.shapes[slot].links, first, shape);
        shape
    }

    pub fn remove_shape(&mut self, shape: u32) {
        let body = self.shapes[shape].body;
        self.bodies[body].shape_count -= 1;
        let next = list_remove(self, |registry, slot| &mut registry.shapes[slot].links, shape);
        if self.bodies[body].first_shape == shape {
            self.bodies[body].first_shape = next;
        }
        self.shapes.retire(shape);
    }

    pub fn add_joint(&mut self, record: JointRecord, generation: NonZeroU32) -> u32 {
        let key = record.key;
        let joint = self.joints.insert(record, generation);
        self.joint_keys.insert(key, joint);
        self.add_to_joint_lists(joint);
        joint
    }

    /// Puts a record with the same key, and maybe other bodies, in a joint's slot.
    pub fn replace_joint(&mut self, joint: u32, record: JointRecord) {
        self.remove_from_joint_lists(joint);
        self.joints[joint] = record;
        self.anchor_slides.set(joint, None);
        self.add_to_joint_lists(joint);
    }

    pub fn remove_joint(&mut self, joint: u32) {
        self.remove_from_joint_lists(joint);
        self.joints.retire(joint);
        self.anchor_slides.set(joint, None);
        self.joint_keys.remove(self.joints[joint].key, joint, |slot| self.joints[slot].key);
    }

    fn add_to_joint_lists(&mut self, joint: u32) {
        for body in self.joints[joint].bodies {
            self.bodies[body].joint_count += 1;
            let first = std::mem::replace(&mut self.bodies[body].first_joint, joint);
            list_insert(self, |registry, slot| registry.joint_links(slot, body), first, joint);
        }
    }

    fn remove_from_joint_lists(&mut self, joint: u32) {
        for body in self.joints[joint].bodies {
            self.bodies[body].joint_count -= 1;
            self.bodies[body].first_joint = list_remove(self, |registry, slot| registry.joint_links(slot, body), joint);
        }
    }

    fn joint_links(&mut self, joint: u32, body: u32) -> &mut ListLinks {
        let record = &mut self.joints[joint];
        &mut record.links[record.side(body)]
    }

    pub fn add_sleeping_island(&mut self, island: SleepingIsland) -> u32 {
        // Users get no handle to an island, so its generation is never compared.
        self.sleeping_islands.insert(island, NonZeroU32::MIN)
    }

    /// Frees the slots of removed records, and makes the automatic keys that have been given out final.
    pub fn recycle(&mut self) {
        self.bodies.recycle();
        self.shapes.recycle();
        self.joints.recycle();
        self.sleeping_islands.recycle();
        for keys in [&mut self.body_keys, &mut self.joint_keys] {
            keys.issued_before_step = keys.issued;
        }
    }
}

fn in_key_order(mut keyed_slots: Vec<(u64, u32)>) -> impl ExactSizeIterator<Item = u32> {
    keyed_slots.sort_unstable();
    keyed_slots.into_iter().map(|(_, slot)| slot)
}

/// Puts `slot` before `first` in a circular list, or starts a list if `first` is [`NONE`].
fn list_insert(registry: &mut Registry, links: impl Fn(&mut Registry, u32) -> &mut ListLinks, first: u32, slot: u32) {
    if first == NONE {
        *links(registry, slot) = ListLinks { previous: slot, next: slot };
    } else {
        let last = std::mem::replace(&mut links(registry, first).previous, slot);
        links(registry, last).next = slot;
        *links(registry, slot) = ListLinks { previous: last, next: first };
    }
}

/// Takes `slot` out of its circular list. Returns what followed it, or [`NONE`] if the list is now empty.
fn list_remove(registry: &mut Registry, links: impl Fn(&mut Registry, u32) -> &mut ListLinks, slot: u32) -> u32 {
    let ListLinks { previous, next } = *links(registry, slot);
    if next == slot {
        return NONE;
    }
    links(registry, previous).next = next;
    links(registry, next).previous = previous;
    next
}
