//! The *image* of a state: all that decides its future, in key order, with no slots, rows or caches.
//!
//! Equal worlds have equal images, however their memory is laid out. An island is named by the lowest key in it.

use crate::definition::{Joint, Settings, Shape, ShapeId, ShapeTag};
use crate::files::codec::encodings;
use crate::math::{Pose, Vec2};
use crate::state::{BodyMotion, Events, Grab, MovedContact, ShapePair};
use crate::storage::{
    AnchorSlide, AxialForces, BodyOptions, ContactFlags, ContactForces, JointForces, Manifold, Travel,
};

/// Each field is one section of a snapshot.
pub(crate) struct StateImage {
    pub world: WorldImage,
    pub bodies: Vec<BodyImage>,
    pub joints: Vec<JointImage>,
    pub contacts: Vec<ContactImage>,
    pub sensors: SensorImage,
    pub events: Events,
}

pub(crate) struct WorldImage {
    pub steps: u64,
    pub settings: Settings,
    pub body_keys: KeyCounts,
    pub joint_keys: KeyCounts,
}

#[derive(Clone, Copy)]
pub(crate) struct KeyCounts {
    /// How many automatic keys have been given out.
    pub issued: u64,
    /// How many had been given out when the last step began.
    pub issued_before_step: u64,
}

pub(crate) struct BodyImage {
    pub key: u64,
    pub motion: BodyMotion,
    pub options: BodyOptions,
    pub shapes: Vec<ShapeImage>,
    /// The pose that a kinematic body is to reach in the next step.
    pub target: Option<Pose>,
    pub grab: Option<Grab>,
    pub activity: Activity,
    /// The body was inserted since the last step.
    pub is_new: bool,
    /// The body has woken since the last step, and is owed an event.
    pub woken: bool,
    /// For how long the exact solver has had the body.
    pub exact_time: f32,
}

/// Whether a body is simulated, with the state that it has only then.
#[derive(Clone, Copy)]
pub(crate) enum Activity {
    /// Disabled, static, frozen, or kinematic and standing still.
    Inactive,
    Asleep {
        island: u64,
    },
    Awake {
        /// The force and the torque for the next step.
        force: Vec2,
        torque: f32,
        /// How far the body moved in the last step.
        travel: Travel,
        sleep_timer: f32,
        island: u64,
        /// The island has lost a contact or a joint since it was last split.
        needs_split: bool,
    },
}

pub(crate) struct ShapeImage {
    pub number: u32,
    pub definition: Shape,
    /// The shape was inserted since the last step.
    pub is_new: bool,
    /// The shape is new, changed or moved, so the next step wakes the bodies that it disturbs.
    pub pending: bool,
}

pub(crate) struct JointImage {
    pub key: u64,
    pub definition: Joint,
    pub forces: JointForces,
    pub colour: Option<u8>,
    /// The joint was inserted since the last step.
    pub is_new: bool,
    /// The next step links the joint into the constraint graph, and wakes the bodies that it pulls on.
    pub pending: bool,
    pub slide: Option<AnchorSlide>,
}

pub(crate) struct ContactImage {
    pub shapes: [ShapeTag; 2],
    /// The sleeping island that keeps the contact, or `None` if the contact is awake.
    pub island: Option<u64>,
    /// Whether each of [`STORED_FLAGS`] is set, from the lowest bit up.
    pub flags: u8,
    /// See [`ContactFlags::MOVING`].
    pub moving: bool,
    pub colour: Option<u8>,
    pub manifold: Manifold,
}

impl ContactImage {
    /// Each shape's body key and number, the lower pair first.
    pub fn sort_key(&self) -> [(u64, u32); 2] {
        let [a, b] = self.shapes.map(|shape| shape.sort_key());
        [a.min(b), a.max(b)]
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
    ContactFlags::INFINITE_MASS.union(ContactFlags::PERSISTENT).bits().count_ones() as usize == STORED_FLAGS.len() + 1,
    "every persistent flag of a contact is stored, one of them as `moving`"
);

pub(crate) struct SensorImage {
    /// Each sensor with each shape that overlaps it.
    pub overlaps: Vec<[ShapeTag; 2]>,
    /// The fluids that were edited since the last step. The next step wakes the bodies in them.
    pub edited_fluids: Vec<ShapeTag>,
    /// What characters' moves since the last step have touched, the character's shape first.
    pub pending_touches: Vec<[ShapeId; 2]>,
    /// What characters touched in the last step.
    pub touches: Vec<ShapePair>,
    /// The contacts and touches that cuts have moved since they began.
    pub moved: Vec<MovedContact>,
}

encodings! {
    structs {
        WorldImage { steps, settings, body_keys, joint_keys },
        KeyCounts { issued, issued_before_step },
        BodyImage { key, motion, options, shapes, target, grab, activity, is_new, woken }
        added { "body.exact_time" => exact_time = 0.0 },
        BodyMotion { pose, velocity, spin },
        Travel { linear, angular, capped },
        ShapeImage { number, definition, is_new, pending },
        JointImage { key, definition, forces, colour, is_new, pending } added { "joint.slide" => slide = None },
        AnchorSlide { offsets, seconds },
        // Each step finds the peaks again.
        JointForces { off_axis, axial, reaction_force, reaction_torque, mean_force }
        derived { peak_force = 0.0, peak_torque = 0.0 },
        AxialForces { spring, motor, lower_limit, upper_limit },
        ContactImage { shapes, island, flags, colour, manifold } added { "contact.moving" => moving = false },
        // Friction and restitution are mixed again when the contact is given a row.
        Manifold { normal, tangent_lever, normal_lever, lever_shift, total_impulse, separation, forces }
        derived { friction = 0.0, restitution = 0.0 },
        ContactForces { normal, tangent, rolling },
        SensorImage { overlaps, edited_fluids }
        added {
            "characters.pending_touches" => pending_touches = Vec::new(),
            "characters.touches" => touches = Vec::new(),
            "contacts.moved" => moved = Vec::new(),
        },
        MovedContact { keys, numbers, begin },
    }
    enums {
        Activity {
            0 => Inactive,
            1 => Asleep { island },
            2 => Awake { force, torque, travel, sleep_timer, island, needs_split },
        }
    }
}
