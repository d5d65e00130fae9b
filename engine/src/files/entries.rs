//! What a recording is made of. Each entry is a section of its file.

use super::codec::{choices, records};
use super::sections::{Kind, Tag};
use crate::definition::{ContactEdit, Hooks, ShapeTag};
use crate::state::{BodyEdit, Edit};

pub(crate) const RECORDING: Kind = Kind { signature: *b"\x89sw2dRE\n", name: "recording" };

/// A snapshot: the first entry, or a restored checkpoint from outside the recording.
pub(crate) const STATE: Tag = *b"SNAP";
/// An [`Edit`] that the world accepted.
pub(crate) const EDIT: Tag = *b"EDIT";
/// A [`Stride`].
pub(crate) const STEP: Tag = *b"STEP";
/// A restored checkpoint from within the recording: how many entries there were when it was saved.
pub(crate) const REWIND: Tag = *b"BACK";

/// One step.
pub(crate) struct Stride {
    /// Its length in seconds.
    pub dt: f64,
    /// The world's hash after it.
    pub hash: u64,
    pub answers: Vec<Answer>,
}

/// What a hook said. Numbers are kept as their bits, since a hook may answer with any.
#[derive(Clone, Copy)]
pub(crate) enum Answer {
    Filter(bool),
    Unchanged,
    Edited { enabled: bool, friction: u32, restitution: u32, surface_speed: u32 },
}

records! {
    Stride { dt, hash, answers }
}

choices! {
    Answer {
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

/// Passes questions on to hooks, and keeps their answers.
pub(crate) struct Listener<'a> {
    pub hooks: &'a mut dyn Hooks,
    pub answers: &'a mut Vec<Answer>,
}

impl Hooks for Listener<'_> {
    fn filter(&mut self, a: ShapeTag, b: ShapeTag) -> bool {
        let collide = self.hooks.filter(a, b);
        self.answers.push(Answer::Filter(collide));
        collide
    }

    fn edit(&mut self, contact: &mut ContactEdit) {
        let before = *contact;
        self.hooks.edit(contact);
        let ContactEdit { enabled, friction, restitution, surface_speed, a: _, b: _, point: _, normal: _, distance: _ } =
            *contact;
        let [friction, restitution, surface_speed] = [friction, restitution, surface_speed].map(f32::to_bits);
        let edited = Answer::Edited { enabled, friction, restitution, surface_speed };
        self.answers.push(if *contact == before { Answer::Unchanged } else { edited });
    }
}

/// Hooks that give recorded answers. Where those do not fit, the step has gone astray and its hash will say so.
pub(crate) struct Echo(pub std::vec::IntoIter<Answer>);

impl Hooks for Echo {
    fn filter(&mut self, _: ShapeTag, _: ShapeTag) -> bool {
        !matches!(self.0.next(), Some(Answer::Filter(false)))
    }

    fn edit(&mut self, contact: &mut ContactEdit) {
        if let Some(Answer::Edited { enabled, friction, restitution, surface_speed }) = self.0.next() {
            contact.enabled = enabled;
            [contact.friction, contact.restitution, contact.surface_speed] =
                [friction, restitution, surface_speed].map(f32::from_bits);
        }
    }
}
