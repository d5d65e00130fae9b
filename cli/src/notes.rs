//! The notes in the command's snapshots and recordings.
//!
//! A world knows its bodies and joints only by key. The notes add their names and their order of creation, which
//! `sweep2d_scenes` calls a [`Roster`].

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use sweep2d::{Subject, World};
use sweep2d_scenes::{Member, Roster, Scene};

/// The bodies and joints that were created since the previous note, up to a step.
pub struct Note {
    pub step: u64,
    pub roster: Roster,
    /// In a snapshot, the [`checksum`] of the scene that made the world. Release 1 wrote none.
    pub scene: Option<u32>,
}

#[derive(Serialize, Deserialize)]
struct NoteJson {
    step: u64,
    bodies: Vec<Member>,
    joints: Vec<Member>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scene: Option<u32>,
}

/// Identifies the world that a scene starts with. The actions and steps are left out, since a resumed run can have others.
pub fn checksum(mut scene: Scene) -> u32 {
    scene.actions = Vec::new();
    scene.steps = 0;
    crc32fast::hash(scene.to_json().as_bytes())
}

pub fn encode(step: u64, roster: Roster, scene: Option<u32>) -> Vec<u8> {
    let Roster { bodies, joints, .. } = roster;
    serde_json::to_vec(&NoteJson { step, bodies, joints, scene }).expect("names and numbers are valid JSON")
}

/// Reads the notes of a file that starts with this world.
///
/// Another program's notes are skipped. If none are left, the result is one note that lists the world without names.
pub fn decode<'a>(world: &World, notes: impl IntoIterator<Item = &'a [u8]>) -> Vec<Note> {
    let mut decoded: Vec<Note> = notes
        .into_iter()
        .filter_map(|bytes| serde_json::from_slice(bytes).ok())
        .map(|NoteJson { step, bodies, joints, scene }| Note { step, roster: Roster::new(bodies, joints), scene })
        .collect();
    if decoded.is_empty() {
        decoded.push(Note { step: world.step_count(), roster: Roster::nameless(world), scene: None });
    }
    decoded
}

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
