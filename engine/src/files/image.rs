//! What a world means, in key order and with no slot, row or box.
//!
//! The world's structs are taken apart here without `..`, so a new field does not compile until it is either stored or
//! marked with `_` as something that loading works out again.

use super::codec::{choices, records};
use crate::definition::{Joint, Settings, Shape, ShapeTag};
use crate::math::{Pose, Vec2};
use crate::sensors::Overlaps;
use crate::state::{BodyMotion, Events, Grab, Pending, State};
use crate::storage::{
    Awake, Bodies, BodyOptions, BodyRecord, BodySet, ContactFlags, ContactRecord, JointRecord, Load, NONE, Registry,
    ShapeRecord, SleepingIsland, Travel, UNCOLOURED,
};

pub(super) struct Image {
    pub world: WorldImage,
    pub bodies: Vec<BodyImage>,
    pub joints: Vec<JointImage>,
    pub contacts: Vec<ContactImage>,
    pub sensors: SensorImage,
    pub events: Events,
}

pub(super) struct WorldImage {
    pub steps: u64,
    pub settings: Settings,
    pub body_keys: KeyCounts,
    pub joint_keys: KeyCounts,
}

/// How many automatic keys have been given out, and how many had been when the last step began.
#[derive(Clone, Copy)]
pub(super) struct KeyCounts {
    pub issued: u64,
    pub settled: u64,
}

pub(super) struct BodyImage {
    pub key: u64,
    pub motion: BodyMotion,
    pub options: BodyOptions,
    pub shapes: Vec<ShapeImage>,
    pub target: Option<Pose>,
    pub grab: Option<Grab>,
    pub activity: Activity,
    /// It was inserted since the last step.
    pub is_new: bool,
    /// It has woken since the last step.
    pub woken: bool,
}

/// An island is named by the lowest key in it.
#[derive(Clone, Copy)]
pub(super) enum Activity {
    /// Disabled, static, frozen, or kinematic and standing still.
    Still,
    Asleep {
        island: u64,
    },
    Awake {
        force: Vec2,
        torque: f32,
        travel: Vec2,
        turn: f32,
        capped: bool,
        rest: f32,
        island: u64,
        doubt: bool,
    },
}

pub(super) struct ShapeImage {
    pub number: u32,
    pub definition: Shape,
    pub is_new: bool,
    /// The next step is to wake what it disturbs.
    pub pending: bool,
}

pub(super) struct JointImage {
    pub key: u64,
    pub definition: Joint,
    pub hold: [f32; 2],
    pub drive: [f32; 4],
    /// Force x and y, torque, and the usual size of the force.
    pub reaction: [f32; 4],
    pub colour: Option<u8>,
    pub is_new: bool,
    /// The next step is to wake what it pulls on.
    pub pending: bool,
}

pub(super) struct ContactImage {
    pub shapes: [ShapeTag; 2],
    /// The sleeping island that keeps it.
    pub island: Option<u64>,
    /// Whether each of [`STORED_FLAGS`] is set, from the lowest bit up.
    pub flags: u8,
    pub colour: Option<u8>,
    pub plane: [f32; 4],
    pub arms: [f32; 4],
    pub gaps: [f32; 2],
    pub forces: [f32; 4],
}

pub(super) struct SensorImage {
    /// Each sensor with each shape that overlaps it.
    pub overlaps: Vec<[ShapeTag; 2]>,
    /// The fluids that were edited since the last step, which is to wake what they hold.
    pub stirred: Vec<ShapeTag>,
}

impl SensorImage {
    fn of(registry: &Registry, overlaps: &Overlaps) -> Self {
        let (pairs, stirred) = overlaps.saved(registry);
        let mut overlaps: Vec<_> = pairs.into_iter().map(|pair| pair.map(|shape| registry.tag(shape))).collect();
        let mut stirred: Vec<_> = stirred.into_iter().map(|shape| registry.tag(shape)).collect();
        overlaps.sort_unstable_by_key(|pair| pair.map(|shape| shape.sort_key()));
        stirred.sort_unstable_by_key(|tag| (tag.sort_key(), registry.shapes.is_live(tag.shape.0.slot)));
        stirred.dedup();
        Self { overlaps, stirred }
    }
}

pub(super) const STORED_FLAGS: [ContactFlags; 6] = [
    ContactFlags::INFINITE_MASS_A,
    ContactFlags::INFINITE_MASS_B,
    ContactFlags::BEGIN_REPORTED,
    ContactFlags::LANDED,
    ContactFlags::PASSING,
    ContactFlags::DROPPING,
];

const _: () = assert!(
    ContactFlags::INFINITE_MASS.union(ContactFlags::PERSISTENT).bits().count_ones() as usize == STORED_FLAGS.len(),
    "every flag that a contact remembers is stored"
);

records! {
    WorldImage { steps, settings, body_keys, joint_keys }
    KeyCounts { issued, settled }
    Grab { anchor, target, max_force }
    BodyImage { key, motion, options, shapes, target, grab, activity, is_new, woken }
    ShapeImage { number, definition, is_new, pending }
    JointImage { key, definition, hold, drive, reaction, colour, is_new, pending }
    ContactImage { shapes, island, flags, colour, plane, arms, gaps, forces }
    SensorImage { overlaps, stirred }
}

choices! {
    Activity {
        0 => Still,
        1 => Asleep { island },
        2 => Awake { force, torque, travel, turn, capped, rest, island, doubt },
    }
}

impl ContactImage {
    pub fn order(&self) -> [(u64, u32); 2] {
        let [a, b] = self.shapes.map(|shape| shape.sort_key());
        [a.min(b), a.max(b)]
    }

    fn of(registry: &Registry, contact: &ContactRecord, island: Option<u64>) -> Self {
        let ContactRecord { shapes, flags, colour, .. } = *contact;
        let [plane, arms, [first, second, _friction, _restitution], forces]: [[f32; 4]; 4] =
            bytemuck::cast(contact.manifold());
        Self {
            shapes: shapes.map(|shape| registry.tag(shape)),
            island,
            flags: STORED_FLAGS.iter().rev().fold(0, |bits, &flag| bits << 1 | u8::from(flags.contains(flag))),
            colour: Some(colour).filter(|&colour| colour != UNCOLOURED),
            plane,
            arms,
            gaps: [first, second],
            forces,
        }
    }
}

impl Image {
    pub fn of(state: &State) -> Self {
        let State {
            settings,
            steps,
            registry,
            awake,
            overlaps,
            pending,
            events,
            grabs: _,
            events_may_repeat: _,
            shape_cache: _,
            resting: _,
            resting_hash: _,
            asleep_count: _,
        } = state;
        let Registry { bodies, joints, sleeping_islands: sleepers, body_keys, joint_keys, shapes: _, epoch: _ } =
            registry;
        let Awake { bodies: rows, contacts: touching, proxies, joints: _, pairs: _ } = awake;
        let Pending { contacts: woken_contacts, joints: new_joints, shapes, woken_bodies: woken, targets: _ } = pending;
        let [shapes, new_joints, woken] = [shapes, new_joints, woken].map(|slots| SlotSet::of(slots));
        let mut survey =
            Survey { state, shapes, joints: new_joints, woken, islands: awake_islands(rows), sleepers: Vec::new() };

        let mut contacts: Vec<ContactImage> = touching
            .records(proxies)
            .chain(woken_contacts.iter().copied())
            .map(|contact| ContactImage::of(registry, &contact, None))
            .collect();
        for slot in sleepers.slots() {
            let SleepingIsland { bodies: members, contacts: parked } = &sleepers[slot];
            let island = members.iter().map(|&body| bodies[body].key).min();
            contacts.extend(parked.iter().map(|contact| ContactImage::of(registry, contact, island)));
            survey.sleepers.resize(slot as usize, 0);
            survey.sleepers.push(island.unwrap_or(0));
        }
        contacts.sort_unstable_by_key(ContactImage::order);

        let (bodies, joints) = (registry.bodies_in_key_order(), registry.joints_in_key_order(joints.slots()));
        let [body_keys, joint_keys] =
            [body_keys, joint_keys].map(|keys| KeyCounts { issued: keys.issued, settled: keys.issued_before_step });
        Self {
            world: WorldImage { steps: *steps, settings: *settings, body_keys, joint_keys },
            bodies: bodies.map(|slot| survey.body(slot)).collect(),
            joints: joints.map(|slot| survey.joint(slot)).collect(),
            contacts,
            sensors: SensorImage::of(registry, overlaps),
            events: events.clone(),
        }
    }
}

struct SlotSet(Vec<u32>);

impl SlotSet {
    fn of(slots: &[u32]) -> Self {
        let mut slots = slots.to_vec();
        slots.sort_unstable();
        Self(slots)
    }

    fn has(&self, slot: u32) -> bool {
        self.0.binary_search(&slot).is_ok()
    }
}

/// For each row, its island's lowest key and its island's doubt.
fn awake_islands(bodies: &Bodies) -> Vec<(u64, bool)> {
    let roots = bodies.roots();
    let mut lowest = vec![u64::MAX; roots.len()];
    for row in bodies.live_rows() {
        lowest[roots[row] as usize] = lowest[roots[row] as usize].min(bodies.key[row]);
    }
    roots.into_iter().map(|root| (lowest[root as usize], bodies.needs_split[root as usize])).collect()
}

/// A world, with what is known of each of its things by slot or row.
struct Survey<'a> {
    state: &'a State,
    shapes: SlotSet,
    joints: SlotSet,
    woken: SlotSet,
    islands: Vec<(u64, bool)>,
    /// The lowest key of each sleeping island.
    sleepers: Vec<u64>,
}

impl Survey<'_> {
    fn body(&self, slot: u32) -> BodyImage {
        let State { registry, pending, .. } = self.state;
        // The motion is read from the record or the row, whichever is current.
        let BodyRecord {
            key,
            options,
            set: place,
            created_epoch: born,
            pose: _,
            velocity: _,
            spin: _,
            mass: _,
            first_shape: _,
            first_joint: _,
        } = registry.bodies[slot];

        BodyImage {
            key,
            motion: self.state.motion(slot),
            options,
            shapes: registry.shapes_of(slot).map(|shape| self.shape(shape)).collect(),
            target: pending.targets.get(registry, slot),
            grab: self.state.grabs.get(registry, slot),
            activity: match place {
                BodySet::Disabled | BodySet::Fixed => Activity::Still,
                BodySet::Asleep(NONE) => Activity::Asleep { island: key },
                BodySet::Asleep(island) => Activity::Asleep { island: self.sleepers[island as usize] },
                BodySet::Awake(row) => self.activity(row as usize),
            },
            is_new: born == registry.epoch,
            woken: self.woken.has(slot),
        }
    }

    fn activity(&self, row: usize) -> Activity {
        #[rustfmt::skip]
        let Bodies {
            load, travel, sleep_timer: rest, pose: _, velocity: _, parent: _, needs_split: _, key: _,
            rotation: _, local_center: _, response: _, extent: _, flags: _, colours: _, slot: _, dead: _,
            rows_changed: _, islands_changed: _, colours_changed: _,
        } = &self.state.awake.bodies;
        let (Load { force, torque, gravity_scale: _ }, Travel { linear, angular, capped }) = (load[row], travel[row]);
        let (island, doubt) = self.islands[row];
        Activity::Awake { force, torque, travel: linear, turn: angular, capped, rest: rest[row], island, doubt }
    }

    fn shape(&self, slot: u32) -> ShapeImage {
        let record = &self.state.registry.shapes[slot];
        #[rustfmt::skip]
        let ShapeRecord {
            number, created_epoch: born, shared: _, user_data: _, offset: _, angle: _,
            local: _, body: _, links: _, proxy: _, tree_epoch: _,
        } = *record;
        let is_new = born == self.state.registry.epoch;
        ShapeImage { number, definition: record.definition(), is_new, pending: self.shapes.has(slot) }
    }

    fn joint(&self, slot: u32) -> JointImage {
        let (record, awake) = (&self.state.registry.joints[slot], &self.state.awake.joints);
        let JointRecord { key, row, forces, colour, created_epoch: born, def: _, bodies: _, links: _ } = *record;
        let [[hold_x, hold_y, _peak_force, _peak_torque], drive, reaction]: [[f32; 4]; 3] =
            bytemuck::cast(awake.forces.get(row as usize).copied().unwrap_or(forces));
        let colour = awake.header.get(row as usize).map_or(colour, |header| header.colour);
        JointImage {
            key,
            definition: record.def().clone(),
            hold: [hold_x, hold_y],
            drive,
            reaction,
            colour: Some(colour).filter(|&colour| colour != UNCOLOURED),
            is_new: born == self.state.registry.epoch,
            pending: self.joints.has(slot),
        }
    }
}
