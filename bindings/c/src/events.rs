//! The events of a call that stepped, as arrays.

use std::ffi::{CString, c_char};

use sweep2d::{BodyTag, BrokenJoint, Hit, ShapePair, Warning, World};

use crate::boundary::{get, sw2_status};
use crate::values::{sw2_body_tag, sw2_joint, sw2_position, sw2_shape_tag, sw2_vec2};
use crate::world::sw2_world;

/// Two shapes that began or ceased to touch. Every begin gets one end, whatever happens to its shapes.
#[repr(C)]
pub struct sw2_pair_event {
    /// The step count after the step in which it happened.
    pub step: u64,
    /// In a sensor's events, the sensor. In all others, the shape that comes first in key order.
    pub a: sw2_shape_tag,
    pub b: sw2_shape_tag,
}

/// Two shapes that met at the world's `hit_speed` or more.
#[repr(C)]
pub struct sw2_hit_event {
    pub step: u64,
    /// The shape that comes first in key order.
    pub a: sw2_shape_tag,
    pub b: sw2_shape_tag,
    pub point: sw2_position,
    /// The unit direction from a to b.
    pub normal: sw2_vec2,
    /// Their approach speed along the normal.
    pub speed: f32,
    /// The impulse along the normal in that step.
    pub impulse: f32,
}

/// A body that fell asleep or woke.
#[repr(C)]
pub struct sw2_body_event {
    pub step: u64,
    pub body: sw2_body_tag,
}

/// A joint that broke, and has been removed.
#[repr(C)]
pub struct sw2_joint_event {
    pub step: u64,
    /// The handle that it had.
    pub joint: sw2_joint,
    pub key: u64,
    pub user_data: u64,
    pub a: sw2_body_tag,
    pub b: sw2_body_tag,
    /// The greatest force on it in that step.
    pub force: f32,
    pub torque: f32,
}

/// What a step could not simulate as asked. A later release may add kinds.
#[repr(C)]
pub enum sw2_warning_kind {
    /// The body was slowed to the world's `max_speed` or `max_spin`.
    SW2_WARNING_SPEED_CAPPED = 0,
    /// The body was stopped at the farthest coordinate.
    SW2_WARNING_EDGE_OF_WORLD = 1,
    /// The body lies on one spot with too many others.
    SW2_WARNING_CROWDED = 2,
    /// The body wanted the exact solver, but is linked to too many others.
    SW2_WARNING_TOO_LARGE_FOR_EXACT = 3,
    /// A shape of the body is too large for exact contacts.
    SW2_WARNING_SHAPE_TOO_LARGE = 4,
    /// The thread flushes denormal numbers or does not round to the nearest, so its results can differ from other machines'.
    SW2_WARNING_FLOAT_MODE = 5,
}

/// A warning of one step.
#[repr(C)]
pub struct sw2_warning {
    pub step: u64,
    /// Its handle is null if the warning is about the whole world.
    pub body: sw2_body_tag,
    pub kind: sw2_warning_kind,
    pub message: *const c_char,
}

/// What happened in all the steps of the last call that stepped. Each array is in order of step, and then of key.
#[repr(C)]
#[derive(Default)]
pub struct sw2_events {
    /// Shapes that began to touch, one of which has `events`.
    pub contact_begins: *const sw2_pair_event,
    pub contact_begin_count: usize,
    /// Shapes that ceased to touch. Either may be gone.
    pub contact_ends: *const sw2_pair_event,
    pub contact_end_count: usize,
    /// Hard meetings of shapes, one of which has `events`.
    pub hits: *const sw2_hit_event,
    pub hit_count: usize,
    /// Sensors, each with a shape that began to overlap it.
    pub sensor_begins: *const sw2_pair_event,
    pub sensor_begin_count: usize,
    pub sensor_ends: *const sw2_pair_event,
    pub sensor_end_count: usize,
    pub slept: *const sw2_body_event,
    pub slept_count: usize,
    pub woke: *const sw2_body_event,
    pub woke_count: usize,
    pub broken_joints: *const sw2_joint_event,
    pub broken_joint_count: usize,
    pub warnings: *const sw2_warning,
    pub warning_count: usize,
}

fn pair_event(step: u64, pair: &ShapePair) -> sw2_pair_event {
    sw2_pair_event { step, a: pair.a.into(), b: pair.b.into() }
}

fn hit_event(step: u64, &Hit { a, b, point, normal, speed, impulse, .. }: &Hit) -> sw2_hit_event {
    sw2_hit_event { step, a: a.into(), b: b.into(), point: point.into(), normal: normal.into(), speed, impulse }
}

fn body_event(step: u64, &body: &BodyTag) -> sw2_body_event {
    sw2_body_event { step, body: body.into() }
}

fn joint_event(
    step: u64,
    &BrokenJoint { joint, key, user_data, a, b, force, torque, .. }: &BrokenJoint,
) -> sw2_joint_event {
    sw2_joint_event { step, joint: joint.into(), key, user_data, a: a.into(), b: b.into(), force, torque }
}

fn warning_kind(warning: &Warning) -> sw2_warning_kind {
    match warning {
        Warning::SpeedCapped(..) => sw2_warning_kind::SW2_WARNING_SPEED_CAPPED,
        Warning::EdgeOfWorld(..) => sw2_warning_kind::SW2_WARNING_EDGE_OF_WORLD,
        Warning::Crowded(..) => sw2_warning_kind::SW2_WARNING_CROWDED,
        Warning::TooLargeForExact(..) => sw2_warning_kind::SW2_WARNING_TOO_LARGE_FOR_EXACT,
        Warning::ShapeTooLarge(..) => sw2_warning_kind::SW2_WARNING_SHAPE_TOO_LARGE,
        Warning::FloatMode => sw2_warning_kind::SW2_WARNING_FLOAT_MODE,
        _ => unreachable!("the header lacks a kind of warning"),
    }
}

macro_rules! event_lists {
    ($($list:ident, $count:ident: $kind:ty = $convert:ident;)*) => {
        /// The arrays that an `sw2_events` points into.
        #[derive(Default)]
        pub struct EventLists {
            $($list: Vec<$kind>,)*
            warnings: Vec<sw2_warning>,
            messages: Vec<CString>,
            view: sw2_events,
        }

        impl EventLists {
            pub fn clear(&mut self) {
                $(self.$list.clear();)*
                self.warnings.clear();
                self.messages.clear();
                self.view = sw2_events::default();
            }

            /// Adds the events of the world's last step.
            pub fn append(&mut self, world: &World) {
                let step = world.step_count();
                $(
                    self.$list.extend(world.events().$list().iter().map(|event| $convert(step, event)));
                    (self.view.$list, self.view.$count) = (self.$list.as_ptr(), self.$list.len());
                )*
                self.append_warnings(world);
            }
        }
    };
}

event_lists! {
    contact_begins, contact_begin_count: sw2_pair_event = pair_event;
    contact_ends, contact_end_count: sw2_pair_event = pair_event;
    hits, hit_count: sw2_hit_event = hit_event;
    sensor_begins, sensor_begin_count: sw2_pair_event = pair_event;
    sensor_ends, sensor_end_count: sw2_pair_event = pair_event;
    slept, slept_count: sw2_body_event = body_event;
    woke, woke_count: sw2_body_event = body_event;
    broken_joints, broken_joint_count: sw2_joint_event = joint_event;
}

impl EventLists {
    fn append_warnings(&mut self, world: &World) {
        for warning in world.warnings() {
            self.messages.push(CString::new(warning.to_string()).unwrap_or_default());
            self.warnings.push(sw2_warning {
                step: world.step_count(),
                body: warning.body().map(Into::into).unwrap_or_default(),
                kind: warning_kind(warning),
                message: self.messages[self.messages.len() - 1].as_ptr(),
            });
        }
        (self.view.warnings, self.view.warning_count) = (self.warnings.as_ptr(), self.warnings.len());
    }
}

/// The events belong to the world, and last until it next steps or is restored. You can edit it while you read them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_get_events(world: *const sw2_world, out: *mut *const sw2_events) -> sw2_status {
    get(world, out, |world| Ok(&raw const world.events.view))
}
