//! Builds a world from its image, and checks everything on the way as an edit would.
//!
//! Every shape starts with a fresh proxy and every awake contact starts pending, so the first step finds the pairs
//! again and binds the contacts as it does those of an island that has woken.

use std::collections::BTreeMap;

use super::error::{FileError, Result, require};
use super::image::{
    Activity, BodyImage, ContactImage, JointImage, KeyCounts, STORED_FLAGS, SensorImage, ShapeImage, WorldImage,
};
use super::names::Names;
use crate::definition::limits::{MAX_BODIES, MAX_KEY};
use crate::definition::{Body, Shape, check};
use crate::math::Vec2;
use crate::state::{BodyMotion, HandleAllocator, State, check_count};
use crate::storage::{
    BodyOptions, BodyRecord, BodySet, ContactRecord, JointRecord, OVERFLOW, Registry, ShapeRecord, SleepingIsland,
    Travel, UNCOLOURED,
};

/// More steps or automatic keys than any world reaches, which leaves room to count on.
const MAX_COUNT: u64 = 1 << 62;

/// The most automatic keys that one pause between steps may have used. A removal may walk back over them all.
const MAX_UNSETTLED: u64 = 4 * MAX_BODIES as u64;

/// A world being loaded.
#[derive(Default)]
pub(super) struct Loader {
    pub state: State,
    pub handles: HandleAllocator,
    /// Each shape's slot after its body's slot and its number, sorted.
    shapes: Vec<((u32, u32), u32)>,
    gone_bodies: BTreeMap<(u64, u64), u32>,
    gone_shapes: BTreeMap<(u32, u32, u64), u32>,
}

impl Loader {
    pub fn world(&mut self, WorldImage { steps, settings, body_keys, joint_keys }: WorldImage) -> Result<()> {
        settings.check()?;
        require(steps < MAX_COUNT, "the step count is too high")?;
        let State { registry, .. } = &mut self.state;
        for (keys, KeyCounts { issued, settled }) in
            [(&mut registry.body_keys, body_keys), (&mut registry.joint_keys, joint_keys)]
        {
            let unsettled = issued.checked_sub(settled).is_some_and(|count| count <= MAX_UNSETTLED);
            require(issued < MAX_COUNT && unsettled, "the key counters are out of range")?;
            (keys.issued, keys.issued_before_step) = (issued, settled);
        }
        (self.state.steps, self.state.settings) = (steps, settings);
        Ok(())
    }

    /// The epoch in which something was inserted.
    fn born(&self, is_new: bool) -> u32 {
        self.state.registry.epoch.wrapping_sub(u32::from(!is_new))
    }

    pub fn bodies(&mut self, bodies: Vec<BodyImage>) -> Result<()> {
        check_count("bodies", bodies.len())?;
        check_count("shapes", bodies.iter().map(|body| body.shapes.len()).sum())?;
        check_keys(bodies.iter().map(|body| body.key), self.state.registry.body_keys.issued)?;
        let mut sleepers: BTreeMap<u32, Vec<u32>> = BTreeMap::new();
        for body in bodies {
            let slot = self.body(body)?;
            if let BodySet::Asleep(island) = self.state.registry.bodies[slot].set {
                sleepers.entry(island).or_default().push(slot);
            }
        }
        sleepers
            .into_iter()
            .for_each(|(island, members)| self.state.registry.sleeping_islands[island].bodies = members.into());
        Ok(())
    }

    fn body(&mut self, image: BodyImage) -> Result<u32> {
        let BodyImage { key, motion, options, shapes, target, grab, activity, is_new, woken } = image;
        let BodyMotion { pose, velocity, spin } = motion;
        Body { position: pose.position, angle: pose.angle, velocity, spin, ..options.body() }.check()?;
        require(options.allowed_velocity(velocity, spin) == (velocity, spin), "a body moves in a way that it cannot")?;
        let record =
            BodyRecord { pose, velocity, spin, created_epoch: self.born(is_new), ..BodyRecord::new(key, options) };
        require(shapes.is_sorted_by(|a, b| a.number < b.number), "a body's shapes are out of order")?;
        let records = shapes.iter().map(|shape| self.shape_record(shape)).collect::<Result<_>>()?;
        let sleeping_island = match activity {
            Activity::Asleep { island } if island == key => {
                Some(self.state.registry.add_sleeping_island(SleepingIsland::default()))
            }
            Activity::Asleep { island } => Some(self.sleeper(island)?),
            _ => None,
        };
        let slot = self.state.add_body(&mut self.handles, record, records, sleeping_island);
        for (shape, image) in self.state.registry.shapes_of(slot).zip(&shapes) {
            self.state.pending.shapes.extend(image.pending.then_some(shape));
            self.shapes.push(((slot, image.number), shape));
        }
        self.place(slot, activity)?;
        target.map_or(Ok(()), |target| self.state.set_target(slot, target))?;
        grab.map_or(Ok(()), |grab| self.state.set_grab(slot, grab))?;
        self.state.pending.woken_bodies.extend(woken.then_some(slot));
        Ok(slot)
    }

    fn shape_record(&mut self, image: &ShapeImage) -> Result<ShapeRecord> {
        let record = self.state.shape_cache.record(&image.definition)?;
        Ok(ShapeRecord { number: image.number, created_epoch: self.born(image.is_new), ..record })
    }

    fn sleeper(&self, island: u64) -> Result<u32> {
        match self.state.registry.find_body(island).map(|first| self.state.registry.bodies[first].set) {
            Some(BodySet::Asleep(sleeper)) => Ok(sleeper),
            _ => Err(FileError::Malformed("a sleeping island is not named after a sleeping body")),
        }
    }

    fn place(&mut self, slot: u32, activity: Activity) -> Result<()> {
        let BodyRecord { velocity, spin, .. } = self.state.registry.bodies[slot];
        match (activity, self.state.registry.bodies[slot].set) {
            (Activity::Still, BodySet::Disabled | BodySet::Fixed) => Ok(()),
            (Activity::Asleep { .. }, BodySet::Asleep(_)) => {
                require(velocity == Vec2::ZERO && spin == 0.0, "a sleeping body moves")
            }
            (Activity::Awake { force, torque, travel, turn, capped, rest, island, doubt }, BodySet::Awake(row)) => {
                check::vector("travel", travel).and(check::number("turn", turn))?;
                let first = self.state.registry.find_body(island).and_then(|first| self.state.row(first));
                let (bodies, row) = (&mut self.state.awake.bodies, row as usize);
                let joins = |&first: &usize| first == row || (bodies.is_dynamic(first) && bodies.is_dynamic(row));
                let first = first.filter(joins).ok_or(FileError::Malformed("an island is not named after a member"))?;
                bodies.load[row].add(force, torque);
                bodies.travel[row] = Travel { linear: travel, angular: turn, capped };
                (bodies.sleep_timer[row], bodies.parent[row]) = (rest, bodies.parent[first]);
                bodies.needs_split[row] = doubt && first == row;
                Ok(())
            }
            _ => Err(FileError::Malformed("a body is awake or asleep when it cannot be")),
        }
    }

    pub fn joints(&mut self, joints: Vec<JointImage>) -> Result<()> {
        check_count("joints", joints.len())?;
        check_keys(joints.iter().map(|joint| joint.key), self.state.registry.joint_keys.issued)?;
        joints.into_iter().try_for_each(|joint| self.joint(joint))
    }

    fn joint(&mut self, image: JointImage) -> Result<()> {
        let JointImage { key, definition, hold, drive, reaction, colour, is_new, pending } = image;
        definition.check()?;
        require(definition.key == Some(key).filter(|&key| key <= MAX_KEY), "a joint has two keys")?;
        let record = JointRecord {
            forces: bytemuck::cast([[hold[0], hold[1], 0.0, 0.0], drive, reaction]),
            colour: checked_colour(colour)?,
            created_epoch: self.born(is_new),
            ..JointRecord::new(key, definition)
        };
        let (state, bodies) = (&mut self.state, record.bodies);
        let slot = state.add_joint(&mut self.handles, record);
        let rows = bodies.map(|body| state.row(body));
        if pending {
            state.pending.joints.push(slot);
        } else if rows.into_iter().flatten().any(|row| state.awake.bodies.is_dynamic(row)) {
            require(!bodies.iter().any(|&body| state.is_asleep(body)), "a joint pulls on a sleeping body")?;
            state.link_joint(slot);
        }
        Ok(())
    }

    pub fn contacts(&mut self, contacts: Vec<ContactImage>) -> Result<()> {
        require(contacts.is_sorted_by(|a, b| a.order() < b.order()), "the contacts are out of order")?;
        let mut parked: BTreeMap<u32, Vec<ContactRecord>> = BTreeMap::new();
        for ContactImage { shapes, island, flags, colour, plane, arms, gaps, forces } in contacts {
            require(flags >> STORED_FLAGS.len() == 0, "a contact has an unknown flag")?;
            let set = STORED_FLAGS.into_iter().enumerate().filter(|(bit, _)| flags >> bit & 1 == 1);
            let contact = ContactRecord::new(
                shapes.map(|tag| tag.shape.0.slot),
                set.map(|(_, flag)| flag).collect(),
                checked_colour(colour)?,
                bytemuck::cast([plane, arms, [gaps[0], gaps[1], 0.0, 0.0], forces]),
            );
            match island {
                Some(island) => parked.entry(self.sleeper(island)?).or_default().push(contact),
                None => self.state.pending.contacts.push(contact),
            }
        }
        parked.into_iter().for_each(|(island, all)| self.state.registry.sleeping_islands[island].contacts = all.into());
        Ok(())
    }

    pub fn sensors(&mut self, SensorImage { overlaps, stirred }: SensorImage) -> Result<()> {
        let pairs: Vec<[u32; 2]> = overlaps.iter().map(|pair| pair.map(|tag| tag.shape.0.slot)).collect();
        require(pairs.iter().all(|[sensor, visitor]| sensor != visitor), "a sensor overlaps itself")?;
        self.state.overlaps.load(&pairs, stirred.iter().map(|tag| tag.shape.0.slot).collect());
        Ok(())
    }
}

fn check_keys(keys: impl DoubleEndedIterator<Item = u64> + Clone, issued: u64) -> Result<()> {
    require(keys.clone().is_sorted_by(|a, b| a < b), "keys are repeated or out of order")?;
    require(keys.clone().next_back().is_none_or(|key| key <= MAX_KEY + issued), "a key has not been given out")
}

fn checked_colour(colour: Option<u8>) -> Result<u8> {
    require(colour.is_none_or(|colour| colour <= OVERFLOW), "a colour is out of range")?;
    Ok(colour.unwrap_or(UNCOLOURED))
}

/// A stand-in is a record that has just been removed, so that end events can name it until the next step frees it.
impl Names for Loader {
    fn registry(&self) -> &Registry {
        &self.state.registry
    }

    fn shape(&self, body: u32, number: u32) -> Option<u32> {
        self.shapes.binary_search_by_key(&(body, number), |shape| shape.0).ok().map(|index| self.shapes[index].1)
    }

    fn gone_body(&mut self, key: u64, user_data: u64) -> Option<u32> {
        Some(*self.gone_bodies.entry((key, user_data)).or_insert_with(|| {
            let (options, bodies) =
                (BodyOptions { user_data, ..BodyOptions::default() }, &mut self.state.registry.bodies);
            let record = BodyRecord::new(key, options);
            let slot = bodies.insert(record, self.handles.next_generation());
            bodies.retire(slot);
            slot
        }))
    }

    fn gone_shape(&mut self, body: u32, number: u32, user_data: u64) -> Option<u32> {
        let record =
            ShapeRecord { body, number, user_data, ..self.state.shape_cache.record(&Shape::circle(1.0)).ok()? };
        Some(*self.gone_shapes.entry((body, number, user_data)).or_insert_with(|| {
            let slot = self.state.registry.shapes.insert(record, self.handles.next_generation());
            self.state.registry.shapes.retire(slot);
            slot
        }))
    }
}
