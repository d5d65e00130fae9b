//! Finds where two worlds first differ.

use std::cmp::Ordering;
use std::fmt;

use super::codec::{Codec, EncodeBuffer, describe};
use super::snapshot::{BodyImage, ContactImage, JointImage, capture};
use crate::definition::limits::MAX_KEY;
use crate::state::State;
use crate::storage::Registry;

/// The first thing in which two worlds or two recordings differ.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The step count at which the difference shows.
    pub step: u64,
    /// What differs.
    pub subject: Subject,
    /// The subject's field, such as `velocity.x` or `shapes[0].definition.friction`. The path is meant for people.
    pub field: String,
    /// The field's value in the first world and in the second, as text.
    pub values: [String; 2],
}

/// What a [`Difference`] is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject {
    /// The settings, counters or events, or a recording as a whole.
    World,
    /// The body with this key.
    Body(u64),
    /// The joint with this key.
    Joint(u64),
    /// A contact between the bodies with these keys.
    Contact([u64; 2]),
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let key =
            |key: u64| key.checked_sub(MAX_KEY + 1).map_or(format!("key {key}"), |n| format!("automatic key {n}"));
        match *self {
            Self::World => f.write_str("the world"),
            Self::Body(body) => write!(f, "the body with {}", key(body)),
            Self::Joint(joint) => write!(f, "the joint with {}", key(joint)),
            Self::Contact([a, b]) => write!(f, "the contact of the bodies with {} and {}", key(a), key(b)),
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { step, subject, field, values: [first, second] } = self;
        write!(f, "step {step}, {subject}: {field} is {first} in the first and {second} in the second")
    }
}

/// The first thing in which two states differ. The bodies' motions are compared early, since a desync is usually
/// noticed there.
pub(crate) fn difference(first: &State, second: &State) -> Option<Difference> {
    let [a, b] = [first, second].map(capture);
    let mut comparison = Comparison {
        registries: [&first.registry, &second.registry],
        step: first.steps.min(second.steps),
        buffers: Default::default(),
    };
    let bodies = [&a.bodies[..], &b.bodies[..]];
    let identify_body = |body: &BodyImage| (body.key, Subject::Body(body.key));
    let identify_joint = |joint: &JointImage| (joint.key, Subject::Joint(joint.key));
    let identify_contact = |contact: &ContactImage| {
        let sort_key = contact.sort_key();
        (sort_key, Subject::Contact(sort_key.map(|(body_key, _shape_number)| body_key)))
    };
    comparison
        .values(Subject::World, "steps", [&a.world.steps, &b.world.steps])
        .or_else(|| comparison.lists(bodies, identify_body, |body| &body.motion))
        .or_else(|| comparison.values(Subject::World, "", [&a.world, &b.world]))
        .or_else(|| comparison.lists(bodies, identify_body, |body| body))
        .or_else(|| comparison.lists([&a.joints, &b.joints], identify_joint, |joint| joint))
        .or_else(|| comparison.lists([&a.contacts, &b.contacts], identify_contact, |contact| contact))
        .or_else(|| comparison.values(Subject::World, "sensors.", [&a.sensors, &b.sensors]))
        .or_else(|| comparison.values(Subject::World, "events.", [&a.events, &b.events]))
}

/// Compares parts of two worlds by their encodings. Each array has the first world's item, then the second's.
pub(super) struct Comparison<'a> {
    pub registries: [&'a Registry; 2],
    pub step: u64,
    pub buffers: [EncodeBuffer; 2],
}

impl Comparison<'_> {
    /// The first field in which two values differ, with `prefix` before its path.
    pub fn values<T: Codec>(&mut self, subject: Subject, prefix: &str, values: [&T; 2]) -> Option<Difference> {
        let [first, second] = &mut self.buffers;
        if first.encode(self.registries[0], values[0]) == second.encode(self.registries[1], values[1]) {
            return None;
        }
        let [first, second] = [0, 1].map(|side| describe(self.registries[side], values[side]));
        let (first, second) = first.into_iter().zip(second).find(|(first, second)| first != second)?;
        // Users know a body's `position` and `angle`, and not the pose that holds them.
        let field = format!("{prefix}{}", first.path.trim_start_matches("pose."));
        Some(Difference { step: self.step, subject, field, values: [first.text, second.text] })
    }

    /// Compares one `part` of each item of two lists. `identify` gives the key that they are sorted by, and the subject.
    fn lists<T, K: Ord, P: Codec>(
        &mut self,
        [first, second]: [&[T]; 2],
        identify: impl Fn(&T) -> (K, Subject),
        part: impl Fn(&T) -> &P,
    ) -> Option<Difference> {
        for (a, b) in first.iter().zip(second) {
            let (key_a, subject_a) = identify(a);
            let (key_b, subject_b) = identify(b);
            let difference = match key_a.cmp(&key_b) {
                Ordering::Equal => self.values(subject_a, "", [part(a), part(b)]),
                Ordering::Less => Some(self.only_in_one(subject_a, [true, false])),
                Ordering::Greater => Some(self.only_in_one(subject_b, [false, true])),
            };
            if difference.is_some() {
                return difference;
            }
        }
        match (first.get(second.len()), second.get(first.len())) {
            (Some(extra), _) => Some(self.only_in_one(identify(extra).1, [true, false])),
            (_, Some(extra)) => Some(self.only_in_one(identify(extra).1, [false, true])),
            (None, None) => None,
        }
    }

    fn only_in_one(&self, subject: Subject, exists: [bool; 2]) -> Difference {
        Difference { step: self.step, subject, field: "exists".into(), values: exists.map(|exists| exists.to_string()) }
    }
}
