//! The tags and encodings of a recording's entries. Each entry is a section of the file.

use crate::files::codec::{BODY_ADDED_NAMES, DEFINITION_ADDED_NAMES, encodings};
use crate::files::sections::{FileKind, SectionTag};
use crate::state::{BodyEdit, Edit};

pub(crate) const RECORDING: FileKind = FileKind {
    signature: *b"\x89sw2dRE\n",
    name: "recording",
    added_names: &[BODY_ADDED_NAMES, DEFINITION_ADDED_NAMES, ADDED_NAMES],
};

/// A whole snapshot file: the first entry, or a restored checkpoint from outside the recording.
pub(super) const SNAPSHOT_ENTRY: SectionTag = *b"SNAP";
/// An [`Edit`] that the world accepted.
pub(super) const EDIT_ENTRY: SectionTag = *b"EDIT";
/// A [`RecordedStep`].
pub(super) const STEP_ENTRY: SectionTag = *b"STEP";
/// A restored checkpoint from within the recording, as the number of entries that there were when it was saved.
pub(super) const REWIND_ENTRY: SectionTag = *b"BACK";

#[derive(Default)]
pub(crate) struct RecordedStep {
    /// The step's length in seconds.
    pub dt: f64,
    /// The world's hash after the step.
    pub hash: u64,
    /// In the order in which the hooks were called.
    pub hook_results: Vec<HookResult>,
}

/// The outcome of one call of a hook.
#[derive(Clone, Copy)]
pub(crate) enum HookResult {
    /// Whether the `filter` hook let two shapes collide.
    Filter(bool),
    /// The `edit` hook left the contact as it was.
    Unchanged,
    /// The `edit` hook set these. The numbers are the bits of an `f32`, since a hook may set ones that are not finite.
    Edited { enabled: bool, friction: u32, restitution: u32, surface_speed: u32 },
}

encodings! {
    structs {
        RecordedStep { dt, hash, hook_results },
    }
    enums {
        HookResult {
            0 => Filter(collide),
            1 => Unchanged,
            2 => Edited { enabled, friction, restitution, surface_speed },
        }
        Edit {
            0 => Insert(body),
            1 => Remove(body),
            2 => Body(body, edit),
            3 => InsertShape(body, shape),
            4 => ReplaceShape(old, new),
            5 => RemoveShape(shape),
            6 => InsertJoint(joint),
            7 => ReplaceJoint(old, new),
            8 => RemoveJoint(joint),
            9 => Settings(settings),
            10 => Touches(body, pairs),
            11 => Reinsert(key, body),
            12 => ReinsertJoint(key, joint),
            13 => SlideAnchors(joint, anchors),
            14 => Recut(old, new),
            15 => MoveJoint(old, new),
            16 => MotorSpeed(joint, speed),
        }
        BodyEdit {
            0 => Pose(pose),
            1 => Velocity(velocity, spin),
            2 => Force(force, torque),
            3 => Impulse(linear, angular),
            4 => Target(pose),
            5 => Options(options),
            6 => Wake,
            7 => DropThrough,
            8 => ClearForce,
            9 => Grab(grab),
            10 => Release,
        }
    }
}
