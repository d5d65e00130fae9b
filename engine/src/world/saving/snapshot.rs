//! A whole world as portable bytes. `docs/file-formats.md` describes them.

use std::path::Path;

use crate::files::{self, DecodedSnapshot, Difference, FileError, SIMULATION_VERSION, SNAPSHOT};
use crate::world::core::World;

/// A world at one moment, to keep in a file or send to a peer. For rollback, use the much cheaper
/// [`Checkpoint`](crate::Checkpoint).
///
/// The world that is read back continues bit for bit, on any platform with the same [`SIMULATION_VERSION`]. It has
/// handles of its own, so find its bodies and joints by key. An old handle names the same thing there, or is refused.
/// To keep all handles, use [`to_bytes_with_handles`](Self::to_bytes_with_handles) or the `serde` feature.
///
/// ```
/// use sweep2d::{Body, Shape, Snapshot, World};
///
/// let mut world = World::new();
/// world.insert(Body::dynamic().key(7).shape(Shape::circle(0.5)))?;
/// let bytes = world.snapshot().to_bytes();
///
/// let mut peer = Snapshot::from_bytes(&bytes)?.into_world();
/// world.step();
/// peer.step();
/// assert_eq!(peer.hash(), world.hash());
/// assert!(peer.find_body(7).is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Snapshot {
    world: World,
    simulation_version: u32,
    note: Vec<u8>,
}

impl World {
    /// The whole state of the world, with the edits since the last step.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot { world: self.clone(), simulation_version: SIMULATION_VERSION, note: Vec::new() }
    }

    /// The first thing in which this world and another differ, or `None` if their snapshots are equal.
    ///
    /// The step count is compared first, then the motion of every body in key order, and then everything else.
    pub fn difference(&self, other: &World) -> Option<Difference> {
        files::difference(self.state(), other.state())
    }
}

impl Snapshot {
    /// Adds the caller's own bytes, such as the rest of a saved game. They are stored and checksummed with the world.
    #[must_use]
    pub fn with_note(self, note: impl Into<Vec<u8>>) -> Self {
        Self { note: note.into(), ..self }
    }

    /// What [`with_note`](Self::with_note) added.
    pub fn note(&self) -> &[u8] {
        &self.note
    }

    /// The [`SIMULATION_VERSION`] of the build that took the snapshot. Under another version the world still steps,
    /// but its hashes differ.
    pub fn simulation_version(&self) -> u32 {
        self.simulation_version
    }

    /// The world.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world, to step or edit.
    pub fn into_world(self) -> World {
        self.world
    }

    /// The snapshot's bytes, which are the same for equal worlds on every platform.
    pub fn to_bytes(&self) -> Vec<u8> {
        files::encode_snapshot(self.world.state(), self.simulation_version, &self.note)
    }

    /// The snapshot's bytes with a table of its handles. In the world that is read back, every handle names what it
    /// names in this one, and a stale handle is still refused. Equal worlds can have different handles, and so
    /// different bytes.
    pub fn to_bytes_with_handles(&self) -> Vec<u8> {
        let Self { world, simulation_version, note } = self;
        files::encode_snapshot_with_handles(world.state(), world.handles(), *simulation_version, note)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) or [`to_bytes_with_handles`](Self::to_bytes_with_handles) wrote, in this
    /// release or an earlier one.
    ///
    /// # Errors
    /// If the bytes are not a snapshot, or are damaged, cut off, or in a newer format. Reading takes memory in
    /// proportion to the number of bytes, whatever they hold.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        let DecodedSnapshot { state, handles, simulation_version, note } = files::decode_snapshot(bytes)?;
        Ok(Self { world: World::from_state(state, handles), simulation_version, note })
    }

    /// Writes the snapshot to a file, atomically: a failure or a crash leaves what was there before.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        Ok(files::replace_file(path.as_ref(), &self.to_bytes())?)
    }

    /// Reads a snapshot from a file.
    ///
    /// # Errors
    /// If the file cannot be read, and those of [`from_bytes`](Self::from_bytes).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::from_bytes(&SNAPSHOT.read_file(path.as_ref())?)
    }
}
