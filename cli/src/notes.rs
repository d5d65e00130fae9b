//! Names for the subjects of differences, from the notes in snapshots and recordings.

use std::collections::HashMap;

use sweep2d::Subject;
use sweep2d_scenes::{Member, Note};

/// A difference's subject in words, with names where the notes up to this step have them.
pub fn describe(subject: Subject, step: u64, notes: &[Note]) -> String {
    let rosters = || notes.iter().filter(|note| note.step <= step).map(|note| &note.roster);
    let bodies = names_by_key(rosters().flat_map(|roster| &roster.bodies));
    let joints = names_by_key(rosters().flat_map(|roster| &roster.joints));
    let body = |key| match bodies.get(&key) {
        Some(Some(name)) => format!("body {name:?}"),
        _ => Subject::Body(key).to_string(),
    };
    match subject {
        Subject::Body(key) => body(key),
        Subject::Joint(key) => match joints.get(&key) {
            Some(Some(name)) => format!("joint {name:?}"),
            _ => subject.to_string(),
        },
        Subject::Contact([a, b]) => format!("the contact of {} and {}", body(a), body(b)),
        _ => subject.to_string(),
    }
}

/// If a key was used more than once, its last use counts.
fn names_by_key<'a>(members: impl Iterator<Item = &'a Member>) -> HashMap<u64, Option<&'a str>> {
    members.filter_map(|(name, key)| Some(((*key)?, name.as_deref()))).collect()
}
