//! The notes in the snapshots and recordings of the command and the bindings.

use serde::{Deserialize, Serialize};
use sweep2d::World;

use super::resume::{Member, Roster};

/// What a file says of the bodies and joints that were made since its previous note. A world knows them only by key, and
/// the note adds their names and their order of creation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// The step count up to which they were made.
    pub step: u64,
    /// The bodies and joints.
    pub roster: Roster,
    /// In a snapshot, the [checksum](crate::Scene::checksum) of the scene that made the world. Release 1 wrote none.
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

impl Note {
    /// A note from its fields.
    pub fn new(step: u64, roster: Roster, scene: Option<u32>) -> Self {
        Self { step, roster, scene }
    }

    /// Its bytes, for [`Snapshot::with_note`](sweep2d::Snapshot::with_note) or [`World::record_note`].
    pub fn into_bytes(self) -> Vec<u8> {
        let Self { step, roster: Roster { bodies, joints }, scene } = self;
        serde_json::to_vec(&NoteJson { step, bodies, joints, scene }).expect("names and numbers are valid JSON")
    }

    /// Reads the notes of a file that starts with this world.
    ///
    /// Another program's notes are skipped. If none are left, the result is one note that lists the world without names.
    pub fn read_all<'a>(world: &World, notes: impl IntoIterator<Item = &'a [u8]>) -> Vec<Self> {
        let mut read: Vec<Self> = notes
            .into_iter()
            .filter_map(|bytes| serde_json::from_slice(bytes).ok())
            .map(|NoteJson { step, bodies, joints, scene }| Self::new(step, Roster::new(bodies, joints), scene))
            .collect();
        if read.is_empty() {
            read.push(Self::new(world.step_count(), Roster::nameless(world), None));
        }
        read
    }
}
