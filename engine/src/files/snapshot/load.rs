//! Builds a state from its image, and checks everything on the way as an edit would.
//!
//! Every shape starts with a new proxy, and every awake contact starts in the pending list. The first step then finds
//! the pairs again and attaches the contacts to them, as it does for an island that has just woken.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;

use super::handle_table::{HandleTable, MISFIT, RemovedBody, RemovedShape};
use super::image::{
    Activity, BodyImage, ContactImage, JointImage, KeyCounts, STORED_FLAGS, SensorImage, ShapeImage, WorldImage,
};
use crate::definition::limits::{MAX_BODIES, MAX_KEY};
use crate::definition::{Body, Shape, check};
use crate::files::codec::KeyResolver;
use crate::files::error::{FileError, Result, require};
use crate::math::Vec2;
use crate::state::{BodyMotion, HandleAllocator, State, Touches, check_count};
use crate::storage::{
    BodyOptions, BodyRecord, BodySet, ContactFlags, ContactRecord, EASING_TIME, JointRecord, OVERFLOW, Registry,
    ShapeRecord, SleepingIsland, UNCOLOURED,
};

/// A bound on the counts of steps and of automatic keys. No world reaches it, and counting on from it cannot overflow.
const MAX_COUNTER: u64 = 1 << 62;

/// The most automatic keys that may have been given out since the last step began. Removing a body or a joint takes
/// back such keys one at a time if they are unused, so this bounds the time of a removal.
const MAX_KEYS_SINCE_STEP: u64 = 4 * MAX_BODIES as u64;

/// A state being loaded.
#[derive(Default)]
pub(super) struct Loader {
    pub state: State,
    pub handles: HandleAllocator,
    /// `((body's slot, shape's number), shape's slot)` for each shape, sorted.
    shape_slots: Vec<((u32, u32), u32)>,
    /// The slots of the placeholders for removed bodies, by key and user data.
    removed_bodies: BTreeMap<(u64, u64), u32>,
    /// The slots of the placeholders for removed shapes, by body's slot, number and user data.
    removed_shapes: BTreeMap<(u32, u32, u64), u32>,
}

impl Loader {
    pub fn load_world(&mut self, image: WorldImage) -> Result<()> {
        let WorldImage { steps, settings, body_keys, joint_keys } = image;
        settings.check()?;
        require(steps < MAX_COUNTER, "the step count is too high")?;
        self.state.settings = settings;
        self.state.steps = steps;
        let registry = &mut self.state.registry;
        for (keys, counts) in [(&mut registry.body_keys, body_keys), (&mut registry.joint_keys, joint_keys)] {
            let KeyCounts { issued, issued_before_step } = counts;
            let since_step = issued.checked_sub(issued_before_step);
            let in_range = issued < MAX_COUNTER && since_step.is_some_and(|count| count <= MAX_KEYS_SINCE_STEP);
            require(in_range, "the key counters are out of range")?;
            keys.issued = issued;
            keys.issued_before_step = issued_before_step;
        }
        Ok(())
    }

    /// The present epoch for what was inserted since the last step, and an earlier one for all else.
    fn created_epoch(&self, is_new: bool) -> u32 {
        let epoch = self.state.registry.epoch;
        if is_new { epoch } else { epoch.wrapping_sub(1) }
    }

    pub fn load_bodies(&mut self, bodies: Vec<BodyImage>) -> Result<()> {
        check_count("bodies", bodies.len())?;
        check_count("shapes", bodies.iter().map(|body| body.shapes.len()).sum())?;
        check_keys(bodies.iter().map(|body| body.key), self.state.registry.body_keys.issued)?;
        let mut island_members: BTreeMap<u32, Vec<u32>> = BTreeMap::new();
        for body in bodies {
            let slot = self.load_body(body)?;
            if let BodySet::Asleep(island) = self.state.registry.bodies[slot].set {
                island_members.entry(island).or_default().push(slot);
            }
        }
        for (island, members) in island_members {
            self.state.registry.sleeping_islands[island].bodies = members.into();
        }
        self.shape_slots.sort_unstable();
        Ok(())
    }

    /// Gives the loaded bodies and shapes their saved handles, and makes placeholders with the handles of those that were
    /// removed since the last step.
    pub fn restore_body_and_shape_handles(&mut self, table: &HandleTable) -> Result<()> {
        table.bodies.restore(&mut self.state.registry.bodies)?;
        table.shapes.restore(&mut self.state.registry.shapes)?;
        // Of two that were removed under one name, the first is kept. Only that one can have taken part in a step.
        let mut removed = BTreeSet::new();
        for &RemovedBody { handle, key, user_data } in &table.removed_bodies {
            let slot = self.add_body_placeholder(key, user_data, handle.generation);
            self.removed_bodies.entry((key, user_data)).or_insert(slot);
            removed.insert(slot);
        }
        for &RemovedShape { handle, body, number, user_data } in &table.removed_shapes {
            require(self.state.registry.bodies.holds(body) || removed.contains(&body), MISFIT)?;
            let slot = self.add_shape_placeholder(body, number, user_data, handle.generation)?;
            self.removed_shapes.entry((body, number, user_data)).or_insert(slot);
        }
        Ok(())
    }

    fn add_body_placeholder(&mut self, key: u64, user_data: u64, generation: NonZeroU32) -> u32 {
        let record = BodyRecord::new(key, BodyOptions { user_data, ..BodyOptions::default() });
        let slot = self.state.registry.bodies.insert(record, generation);
        self.state.registry.bodies.retire(slot);
        slot
    }

    fn add_shape_placeholder(&mut self, body: u32, number: u32, user_data: u64, generation: NonZeroU32) -> Result<u32> {
        let any_shape = self.state.shape_cache.record(&Shape::circle(1.0))?;
        let slot = self.state.registry.shapes.insert(ShapeRecord { body, number, user_data, ..any_shape }, generation);
        self.state.registry.shapes.retire(slot);
        Ok(slot)
    }

    /// Returns the body's slot.
    fn load_body(&mut self, image: BodyImage) -> Result<u32> {
        let BodyImage { key, motion, options, shapes, target, grab, activity, is_new, woken, exact_time } = image;
        let BodyMotion { pose, velocity, spin } = motion;
        Body { position: pose.position, angle: pose.angle, velocity, spin, ..options.body() }.check()?;
        require(options.allowed_velocity(velocity, spin) == (velocity, spin), "a body moves in a way that it cannot")?;
        require(shapes.is_sorted_by(|a, b| a.number < b.number), "a body's shapes are out of order")?;
        require((0.0..=EASING_TIME).contains(&exact_time), "a body's time in the exact solver is out of range")?;

        let created_epoch = self.created_epoch(is_new);
        let record = BodyRecord { pose, velocity, spin, created_epoch, exact_time, ..BodyRecord::new(key, options) };
        let shape_records = shapes.iter().map(|shape| self.shape_record(shape)).collect::<Result<_>>()?;
        // Bodies come in key order, so the body that an island is named after is the first of its members.
        let sleeping_island = match activity {
            Activity::Asleep { island } if island == key => {
                Some(self.state.registry.add_sleeping_island(SleepingIsland::default()))
            }
            Activity::Asleep { island } => Some(self.find_sleeping_island(island)?),
            _ => None,
        };
        let slot = self.state.add_body(&mut self.handles, record, shape_records, sleeping_island);

        for (shape, image) in self.state.registry.shapes_of(slot).zip(&shapes) {
            if image.pending {
                self.state.pending.shapes.push(shape);
            }
            self.shape_slots.push(((slot, image.number), shape));
        }
        self.load_activity(slot, activity)?;
        if let Some(target) = target {
            check::pose(target)?;
            self.state.set_target(slot, target)?;
        }
        if let Some(grab) = grab {
            self.state.set_grab(slot, grab)?;
        }
        if woken {
            self.state.pending.woken_bodies.push(slot);
        }
        Ok(slot)
    }

    fn shape_record(&mut self, image: &ShapeImage) -> Result<ShapeRecord> {
        let record = self.state.shape_cache.record(&image.definition)?;
        Ok(ShapeRecord { number: image.number, created_epoch: self.created_epoch(image.is_new), ..record })
    }

    /// The slot of the sleeping island that is named after the body with this key.
    fn find_sleeping_island(&self, key: u64) -> Result<u32> {
        let registry = &self.state.registry;
        match registry.find_body(key).map(|body| registry.bodies[body].set) {
            Some(BodySet::Asleep(island)) => Ok(island),
            _ => Err(FileError::Malformed("a sleeping island is not named after a sleeping body")),
        }
    }

    /// Checks that a body was put in the set that its image says, and fills in its row if it is awake.
    fn load_activity(&mut self, slot: u32, activity: Activity) -> Result<()> {
        let BodyRecord { velocity, spin, set, .. } = self.state.registry.bodies[slot];
        match (activity, set) {
            (Activity::Inactive, BodySet::Disabled | BodySet::Fixed) => Ok(()),
            (Activity::Asleep { .. }, BodySet::Asleep(_)) => {
                require(velocity == Vec2::ZERO && spin == 0.0, "a sleeping body moves")
            }
            (Activity::Awake { force, torque, travel, sleep_timer, island, needs_split }, BodySet::Awake(row)) => {
                check::vector("travel", travel.linear)?;
                check::number("turn", travel.angular)?;
                let row = row as usize;
                let root = self.find_island_root(island, row)?;
                let bodies = &mut self.state.awake.bodies;
                bodies.load[row].add(force, torque);
                bodies.travel[row] = travel;
                bodies.sleep_timer[row] = sleep_timer;
                bodies.parent[row] = bodies.parent[root];
                bodies.needs_split[row] = needs_split && root == row;
                Ok(())
            }
            _ => Err(FileError::Malformed("a body is awake or asleep when it cannot be")),
        }
    }

    /// The row of the body with this key, which names the island of the body in row `member`. Only dynamic bodies share
    /// an island.
    fn find_island_root(&self, key: u64, member: usize) -> Result<usize> {
        let bodies = &self.state.awake.bodies;
        match self.state.registry.find_body(key).and_then(|body| self.state.body_row(body)) {
            Some(root) if root == member || (bodies.is_dynamic(root) && bodies.is_dynamic(member)) => Ok(root),
            _ => Err(FileError::Malformed("an island is not named after a member")),
        }
    }

    pub fn load_joints(&mut self, joints: Vec<JointImage>) -> Result<()> {
        check_count("joints", joints.len())?;
        check_keys(joints.iter().map(|joint| joint.key), self.state.registry.joint_keys.issued)?;
        joints.into_iter().try_for_each(|joint| self.load_joint(joint))
    }

    fn load_joint(&mut self, image: JointImage) -> Result<()> {
        let JointImage { key, definition, forces, colour, is_new, pending, slide } = image;
        definition.check()?;
        if let Some(slide) = slide {
            slide.offsets.into_iter().try_for_each(|offset| check::offset("the move of an anchor", offset))?;
            require(slide.seconds > 0.0, "a joint's anchors slide in no time")?;
        }
        // A definition has its joint's key, unless the key is automatic.
        require(definition.key == (key <= MAX_KEY).then_some(key), "a joint has two keys")?;
        let record = JointRecord {
            forces,
            colour: checked_colour(colour)?,
            created_epoch: self.created_epoch(is_new),
            ..JointRecord::new(key, definition)
        };
        let bodies = record.bodies;
        let state = &mut self.state;
        let slot = state.add_joint(&mut self.handles, record);
        state.registry.anchor_slides.set(slot, slide);
        let is_awake_and_dynamic =
            |body: u32| state.body_row(body).is_some_and(|row| state.awake.bodies.is_dynamic(row));
        if pending {
            state.pending.joints.push(slot);
        } else if bodies.into_iter().any(is_awake_and_dynamic) {
            require(!bodies.iter().any(|&body| state.is_asleep(body)), "a joint pulls on a sleeping body")?;
            state.link_joint(slot);
        }
        Ok(())
    }

    pub fn load_contacts(&mut self, contacts: Vec<ContactImage>) -> Result<()> {
        require(contacts.is_sorted_by(|a, b| a.sort_key() < b.sort_key()), "the contacts are out of order")?;
        let mut island_contacts: BTreeMap<u32, Vec<ContactRecord>> = BTreeMap::new();
        for ContactImage { shapes, island, flags, moving, colour, manifold } in contacts {
            require(flags >> STORED_FLAGS.len() == 0, "a contact has an unknown flag")?;
            let set_flags = STORED_FLAGS.into_iter().enumerate().filter(|(bit, _)| flags >> bit & 1 == 1);
            let mut flags: ContactFlags = set_flags.map(|(_, flag)| flag).collect();
            flags.set(ContactFlags::MOVING, moving);
            let contact =
                ContactRecord::new(shapes.map(|tag| tag.shape.0.slot), flags, checked_colour(colour)?, manifold);
            match island {
                Some(key) => island_contacts.entry(self.find_sleeping_island(key)?).or_default().push(contact),
                None => self.state.pending.contacts.push(contact),
            }
        }
        for (island, contacts) in island_contacts {
            self.state.registry.sleeping_islands[island].contacts = contacts.into();
        }
        Ok(())
    }

    pub fn load_sensors(&mut self, image: SensorImage) -> Result<()> {
        let SensorImage { overlaps, edited_fluids, pending_touches, touches, moved } = image;
        self.state.moved_contacts.0 = moved;
        require(self.state.moved_contacts.is_sorted(), "the moved contacts are out of order")?;
        self.state.touches = Touches::loaded(&self.state.registry, &pending_touches, &touches)
            .ok_or(FileError::Malformed("a character touches itself, or touches a shape twice"))?;
        let pairs: Vec<[u32; 2]> = overlaps.iter().map(|pair| pair.map(|tag| tag.shape.0.slot)).collect();
        require(pairs.iter().all(|[sensor, visitor]| sensor != visitor), "a sensor overlaps itself")?;
        self.state.overlaps.load(&pairs, edited_fluids.iter().map(|tag| tag.shape.0.slot).collect());
        Ok(())
    }
}

/// Checks that keys rise, and that the automatic ones are among the first `issued`.
fn check_keys(mut keys: impl DoubleEndedIterator<Item = u64> + Clone, issued: u64) -> Result<()> {
    require(keys.clone().is_sorted_by(|a, b| a < b), "keys are repeated or out of order")?;
    require(keys.next_back().is_none_or(|key| key <= MAX_KEY + issued), "a key has not been given out")
}

fn checked_colour(colour: Option<u8>) -> Result<u8> {
    require(colour.is_none_or(|colour| colour <= OVERFLOW), "a colour is out of range")?;
    Ok(colour.unwrap_or(UNCOLOURED))
}

/// A placeholder is a record that is inserted and retired at once. Like any record that has just been removed, it
/// stays readable for end events until the next step frees its slot.
impl KeyResolver for Loader {
    fn registry(&self) -> &Registry {
        &self.state.registry
    }

    /// Searches a sorted list, since walking the shapes of a large body for each contact would take quadratic time.
    fn find_shape(&self, body: u32, number: u32) -> Option<u32> {
        let index = self.shape_slots.binary_search_by_key(&(body, number), |&(name, _)| name).ok()?;
        Some(self.shape_slots[index].1)
    }

    fn removed_body(&mut self, key: u64, user_data: u64) -> Option<u32> {
        if let Some(&slot) = self.removed_bodies.get(&(key, user_data)) {
            return Some(slot);
        }
        let generation = self.handles.next_generation(key);
        let slot = self.add_body_placeholder(key, user_data, generation);
        self.removed_bodies.insert((key, user_data), slot);
        Some(slot)
    }

    fn removed_shape(&mut self, body: u32, number: u32, user_data: u64) -> Option<u32> {
        if let Some(&slot) = self.removed_shapes.get(&(body, number, user_data)) {
            return Some(slot);
        }
        let generation = self.handles.next_shape_generation(self.state.registry.bodies[body].key, number);
        let slot = self.add_shape_placeholder(body, number, user_data, generation).ok()?;
        self.removed_shapes.insert((body, number, user_data), slot);
        Some(slot)
    }
}
