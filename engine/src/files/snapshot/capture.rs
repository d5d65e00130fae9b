//! Makes the image of a state.
//!
//! The state's structs are taken apart here without `..`, so a new field does not compile until it is either stored or
//! marked with `_` as something that loading works out again.

use super::image::{
    Activity, BodyImage, ContactImage, JointImage, KeyCounts, STORED_FLAGS, SensorImage, ShapeImage, StateImage,
    WorldImage,
};
use crate::math::CompactSort;
use crate::sensors::Overlaps;
use crate::state::{MovedContacts, Pending, State, Touches};
use crate::storage::{
    Awake, Bodies, BodyRecord, BodySet, ContactFlags, ContactRecord, JointRecord, Load, NONE, Registry, ShapeRecord,
    SleepingIsland, UNCOLOURED,
};

pub(crate) fn capture(state: &State) -> StateImage {
    let State {
        settings,
        steps,
        registry,
        awake,
        overlaps,
        pending,
        touches,
        events,
        grabs: _, // Stored with each body.
        moved_contacts,
        events_may_repeat: _,
        shape_cache: _,
        resting: _,
        resting_hash: _,
        asleep_count: _,
        any_loose_sleepers: _,
        box_space_cost: _,
    } = state;
    #[rustfmt::skip]
    let Registry {
        bodies, joints, sleeping_islands, body_keys, joint_keys,
        shapes: _, epoch: _, box_space: _, classes: _, max_extent: _,
        anchor_slides: _, // Stored with each joint.
    } = registry;
    let Awake { bodies: awake_bodies, contacts: awake_contacts, proxies, joints: _, pairs: _ } = awake;
    let Pending {
        contacts: woken_contacts,
        joints: pending_joints,
        shapes: pending_shapes,
        woken_bodies,
        targets: _, // Stored with each body.
        masses: _,
    } = pending;

    let mut contacts: Vec<ContactImage> = awake_contacts
        .records(proxies)
        .chain(woken_contacts.iter().copied())
        .map(|contact| contact_image(registry, &contact, None))
        .collect();
    let mut sleeping_island_keys = Vec::new();
    for slot in sleeping_islands.slots() {
        let SleepingIsland { bodies: members, contacts: sleeping_contacts, contacts_by_body: _ } =
            &sleeping_islands[slot];
        let lowest_key = members.iter().map(|&body| bodies[body].key).min();
        contacts.extend(sleeping_contacts.iter().map(|contact| contact_image(registry, contact, lowest_key)));
        // Slots come in rising order. This fills in the free ones, so that the list can be indexed by slot.
        sleeping_island_keys.resize(slot as usize, 0);
        sleeping_island_keys.push(lowest_key.unwrap_or(0));
    }
    contacts.compact_sort_by_key(ContactImage::sort_key);

    let builder = ImageBuilder {
        state,
        pending_shapes: SlotSet::of(pending_shapes),
        pending_joints: SlotSet::of(pending_joints),
        woken_bodies: SlotSet::of(woken_bodies),
        awake_islands: awake_islands(awake_bodies),
        sleeping_island_keys,
    };
    let [body_keys, joint_keys] = [body_keys, joint_keys]
        .map(|keys| KeyCounts { issued: keys.issued, issued_before_step: keys.issued_before_step });
    StateImage {
        world: WorldImage { steps: *steps, settings: *settings, body_keys, joint_keys },
        bodies: registry.bodies_in_key_order().map(|slot| builder.body(slot)).collect(),
        joints: registry.joints_in_key_order(joints.slots()).map(|slot| builder.joint(slot)).collect(),
        contacts,
        sensors: sensor_image(registry, overlaps, touches, moved_contacts),
        events: events.clone(),
    }
}

fn contact_image(registry: &Registry, contact: &ContactRecord, island: Option<u64>) -> ContactImage {
    // The `..` covers only the private manifold, which is read below.
    let ContactRecord { shapes, flags, colour, .. } = *contact;
    let mut stored_flags = 0;
    for (bit, flag) in STORED_FLAGS.into_iter().enumerate() {
        stored_flags |= u8::from(flags.contains(flag)) << bit;
    }
    ContactImage {
        shapes: shapes.map(|shape| registry.tag(shape)),
        island,
        flags: stored_flags,
        moving: flags.contains(ContactFlags::MOVING),
        colour: stored_colour(colour),
        manifold: contact.manifold(),
    }
}

fn stored_colour(colour: u8) -> Option<u8> {
    (colour != UNCOLOURED).then_some(colour)
}

fn sensor_image(registry: &Registry, overlaps: &Overlaps, touches: &Touches, moved: &MovedContacts) -> SensorImage {
    let (pairs, edited_fluids) = overlaps.saved(registry);
    let mut overlaps: Vec<_> = pairs.into_iter().map(|pair| pair.map(|shape| registry.tag(shape))).collect();
    overlaps.compact_sort_by_key(|pair| pair.map(|shape| shape.sort_key()));
    // A removed shape can have the same key and number as the one that took its place. The removed one comes first.
    let mut edited_fluids: Vec<_> = edited_fluids.into_iter().map(|shape| registry.tag(shape)).collect();
    edited_fluids.compact_sort_by_key(|tag| (tag.sort_key(), registry.shapes.is_live(tag.shape.0.slot)));
    edited_fluids.dedup();
    let (pending_touches, touches) = touches.saved(registry);
    SensorImage { overlaps, edited_fluids, pending_touches, touches, moved: moved.0.clone() }
}

/// Slots, sorted for searching.
struct SlotSet(Vec<u32>);

impl SlotSet {
    fn of(slots: &[u32]) -> Self {
        let mut slots = slots.to_vec();
        slots.sort_unstable();
        Self(slots)
    }

    fn contains(&self, slot: u32) -> bool {
        self.0.binary_search(&slot).is_ok()
    }
}

#[derive(Clone, Copy)]
struct AwakeIslandImage {
    lowest_key: u64,
    needs_split: bool,
}

/// The island of each row.
fn awake_islands(bodies: &Bodies) -> Vec<AwakeIslandImage> {
    let roots = bodies.roots();
    let mut lowest_keys = vec![u64::MAX; roots.len()];
    for row in bodies.live_rows() {
        let root = roots[row] as usize;
        lowest_keys[root] = lowest_keys[root].min(bodies.key[row]);
    }
    let island =
        |root: usize| AwakeIslandImage { lowest_key: lowest_keys[root], needs_split: bodies.needs_split[root] };
    roots.into_iter().map(|root| island(root as usize)).collect()
}

/// A state, with the look-up tables that the images of its bodies, shapes and joints need.
struct ImageBuilder<'a> {
    state: &'a State,
    pending_shapes: SlotSet,
    pending_joints: SlotSet,
    woken_bodies: SlotSet,
    /// By the row of an awake body.
    awake_islands: Vec<AwakeIslandImage>,
    /// The lowest key in each sleeping island, by the island's slot.
    sleeping_island_keys: Vec<u64>,
}

impl ImageBuilder<'_> {
    fn body(&self, slot: u32) -> BodyImage {
        let State { registry, pending, grabs, .. } = self.state;
        // `State::motion` reads the pose, velocity and spin from the record or the row, whichever is current.
        let BodyRecord {
            key,
            options,
            set,
            created_epoch,
            exact_time,
            pose: _,
            velocity: _,
            spin: _,
            mass: _,
            mass_is_stale: _,
            first_shape: _,
            shape_count: _,
            first_joint: _,
            joint_count: _,
        } = registry.bodies[slot];
        BodyImage {
            key,
            motion: self.state.motion(slot),
            options,
            shapes: registry.shapes_of(slot).map(|shape| self.shape(shape)).collect(),
            target: pending.targets.get(registry, slot),
            grab: grabs.get(registry, slot),
            activity: match set {
                BodySet::Disabled | BodySet::Fixed => Activity::Inactive,
                BodySet::Asleep(NONE) => Activity::Asleep { island: key },
                BodySet::Asleep(island) => Activity::Asleep { island: self.sleeping_island_keys[island as usize] },
                BodySet::Awake(row) => self.awake_activity(row as usize),
            },
            is_new: created_epoch == registry.epoch,
            woken: self.woken_bodies.contains(slot),
            exact_time,
        }
    }

    fn awake_activity(&self, row: usize) -> Activity {
        #[rustfmt::skip]
        let Bodies {
            load, travel, sleep_timer, pose: _, velocity: _, parent: _, needs_split: _, key: _,
            rotation: _, local_center: _, response: _, extent: _, flags: _, colours: _, slot: _, dead: _,
            rows_changed: _, islands_changed: _, colours_changed: _,
        } = &self.state.awake.bodies;
        let Load { force, torque, gravity_scale: _ } = load[row];
        let AwakeIslandImage { lowest_key: island, needs_split } = self.awake_islands[row];
        Activity::Awake { force, torque, travel: travel[row], sleep_timer: sleep_timer[row], island, needs_split }
    }

    fn shape(&self, slot: u32) -> ShapeImage {
        let record = &self.state.registry.shapes[slot];
        #[rustfmt::skip]
        let ShapeRecord {
            number, created_epoch, shared: _, user_data: _, offset: _, angle: _,
            local: _, body: _, links: _, proxy: _, tree_epoch: _,
        } = *record;
        ShapeImage {
            number,
            definition: record.definition(),
            is_new: created_epoch == self.state.registry.epoch,
            pending: self.pending_shapes.contains(slot),
        }
    }

    fn joint(&self, slot: u32) -> JointImage {
        let record = &self.state.registry.joints[slot];
        let JointRecord { key, row, forces, colour, created_epoch, def: _, bodies: _, links: _ } = *record;
        let (forces, colour) = if record.is_awake() {
            let awake = &self.state.awake.joints;
            (awake.forces[row as usize], awake.header[row as usize].colour)
        } else {
            (forces, colour)
        };
        JointImage {
            key,
            definition: record.def().clone(),
            forces,
            colour: stored_colour(colour),
            is_new: created_epoch == self.state.registry.epoch,
            pending: self.pending_joints.contains(slot),
            slide: self.state.registry.anchor_slides.get(slot),
        }
    }
}
