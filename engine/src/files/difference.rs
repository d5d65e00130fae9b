//! Finds where two worlds first differ.

use std::fmt;

use super::codec::{Codec, Writer};
use super::image::{BodyImage, ContactImage, Image};
use crate::definition::limits::MAX_KEY;
use crate::state::State;
use crate::storage::Registry;

/// The first thing in which two worlds or two recordings differ.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The step count at which it shows.
    pub step: u64,
    /// What differs.
    pub subject: Subject,
    /// Which of its fields, such as `velocity.x` or `shapes[0].definition.friction`. It is meant for people.
    pub field: String,
    /// That field in the first and in the second, as text.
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

/// The first thing in which two states differ.
pub(crate) fn difference(first: &State, second: &State) -> Option<Difference> {
    let (a, b) = (Image::of(first), Image::of(second));
    let step = first.steps.min(second.steps);
    let mut both = Both { registries: [&first.registry, &second.registry], step, bytes: <_>::default() };
    let (bodies, body) = ([&a.bodies[..], &b.bodies], |body: &BodyImage| (body.key, Subject::Body(body.key)));
    let contact = |contact: &ContactImage| (contact.order(), Subject::Contact(contact.order().map(|side| side.0)));
    both.value(Subject::World, "steps", [&a.world.steps, &b.world.steps])
        .or_else(|| both.list(bodies, body, |body| &body.motion))
        .or_else(|| both.value(Subject::World, "", [&a.world, &b.world]))
        .or_else(|| both.list(bodies, body, |body| body))
        .or_else(|| both.list([&a.joints, &b.joints], |joint| (joint.key, Subject::Joint(joint.key)), |joint| joint))
        .or_else(|| both.list([&a.contacts, &b.contacts], contact, |contact| contact))
        .or_else(|| both.value(Subject::World, "sensors.", [&a.sensors, &b.sensors]))
        .or_else(|| both.value(Subject::World, "events.", [&a.events, &b.events]))
}

struct Both<'a> {
    registries: [&'a Registry; 2],
    step: u64,
    bytes: [Vec<u8>; 2],
}

impl Both<'_> {
    fn value<T: Codec>(&mut self, subject: Subject, prefix: &str, values: [&T; 2]) -> Option<Difference> {
        for ((bytes, registry), value) in self.bytes.iter_mut().zip(self.registries).zip(values) {
            bytes.clear();
            value.write(&mut Writer::new(bytes, registry));
        }
        if self.bytes[0] == self.bytes[1] {
            return None;
        }
        let [a, b] = [0, 1].map(|side| Writer::describe(self.registries[side], values[side]));
        let ((path, first), (_, second)) = a.into_iter().zip(b).find(|(a, b)| a != b)?;
        let field = format!("{prefix}{}", path.trim_start_matches("pose."));
        Some(Difference { step: self.step, subject, field, values: [first, second] })
    }

    /// Compares one part of each item of two lists that are sorted by `name`.
    fn list<T, K: Ord, P: Codec>(
        &mut self,
        [a, b]: [&[T]; 2],
        name: impl Fn(&T) -> (K, Subject),
        part: impl Fn(&T) -> &P,
    ) -> Option<Difference> {
        (0..a.len().max(b.len())).find_map(|index| {
            let (subject, in_first) = match (a.get(index).map(&name), b.get(index).map(&name)) {
                (Some(p), Some(q)) if p.0 == q.0 => return self.value(p.1, "", [part(&a[index]), part(&b[index])]),
                (Some(p), Some(q)) if q.0 < p.0 => (q.1, false),
                (Some(p), _) => (p.1, true),
                (None, q) => (q?.1, false),
            };
            let values = [in_first, !in_first].map(|exists| exists.to_string());
            Some(Difference { step: self.step, subject, field: "exists".into(), values })
        })
    }
}
