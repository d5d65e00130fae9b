//! A whole world as portable bytes. `docs/file-formats.md` describes them.

mod atomic;
mod codec;
mod definitions;
mod difference;
mod error;
mod image;
mod load;
mod names;
pub(crate) mod sections;

use std::path::Path;

pub(crate) use codec::{Codec, Reader, Writer, choices, records};
pub use difference::{Difference, Subject};
pub use error::FileError;
pub(crate) use error::require;
use image::Image;
use load::Loader;
use sections::{DONE, Input, Kind, NOTE, Output, Tag};

use crate::world::{State, World};

/// Two builds with the same simulation version give the same bits for the same calls. Peers should compare it before
/// they compare hashes. It changes whenever a release changes any result.
pub const SIMULATION_VERSION: u32 = 1;

const SNAPSHOT: Kind = Kind { signature: *b"\x89sw2dSN\n", name: "snapshot" };

const WORLD: Tag = *b"WRLD";
const BODIES: Tag = *b"BODY";
const JOINTS: Tag = *b"JOIN";
const CONTACTS: Tag = *b"CONT";
const SENSORS: Tag = *b"SENS";
const EVENTS: Tag = *b"EVNT";

/// A world at one moment, to keep in a file or send to a peer. For rollback, use the much cheaper
/// [`Checkpoint`](crate::Checkpoint).
///
/// The world that is read back goes on bit for bit, on any platform with the same [`SIMULATION_VERSION`]. It has handles
/// of its own, so find its bodies and joints by key.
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
    /// Its whole state, with the edits since the last step.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot { world: self.clone(), simulation_version: SIMULATION_VERSION, note: Vec::new() }
    }
}

impl Snapshot {
    /// Adds bytes of the caller's, such as the rest of a saved game, which are kept and checksummed with it.
    #[must_use]
    pub fn with_note(self, note: impl Into<Vec<u8>>) -> Self {
        Self { note: note.into(), ..self }
    }

    /// What [`with_note`](Self::with_note) added.
    pub fn note(&self) -> &[u8] {
        &self.note
    }

    /// The [`SIMULATION_VERSION`] of the build that took it. Under another, the world goes on but its hashes differ.
    pub fn simulation_version(&self) -> u32 {
        self.simulation_version
    }

    /// The world.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world, to go on with.
    pub fn into_world(self) -> World {
        self.world
    }

    /// Its bytes, which are the same for equal worlds on every platform.
    pub fn to_bytes(&self) -> Vec<u8> {
        encode(self.world.state(), self.simulation_version, &self.note)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, in this release or an earlier one.
    ///
    /// # Errors
    /// If the bytes are not a snapshot, or are damaged, cut off, or in a newer format. The memory that it takes is in
    /// proportion to their length, whatever they hold.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        let (mut input, mut sections) = (Input::new(&SNAPSHOT, bytes)?, Vec::<(Tag, &[u8])>::new());
        while let Some(section) = input.next(&[WORLD, BODIES, JOINTS, CONTACTS, SENSORS, EVENTS, NOTE])? {
            require(sections.iter().all(|earlier| earlier.0 != section.0), "a section is repeated")?;
            sections.push(section);
        }
        let find = |tag| sections.iter().find(|section| section.0 == tag).map(|section| section.1);
        let needed = |tag| find(tag).ok_or(FileError::Malformed("a section is missing"));
        let mut loader = Loader::default();
        Reader::whole(needed(WORLD)?, &mut loader).and_then(|world| loader.world(world))?;
        Reader::whole(needed(BODIES)?, &mut loader).and_then(|bodies| loader.bodies(bodies))?;
        Reader::whole(needed(JOINTS)?, &mut loader).and_then(|joints| loader.joints(joints))?;
        Reader::whole(needed(CONTACTS)?, &mut loader).and_then(|contacts| loader.contacts(contacts))?;
        Reader::whole(needed(SENSORS)?, &mut loader).and_then(|sensors| loader.sensors(sensors))?;
        loader.state.events = Reader::whole(needed(EVENTS)?, &mut loader)?;
        Ok(Self {
            world: World::from_state(loader.state, loader.handles),
            simulation_version: input.simulation_version,
            note: find(NOTE).unwrap_or_default().to_vec(),
        })
    }

    /// Writes it to a file, atomically: a failure or a crash leaves what was there before.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        Ok(atomic::write(path.as_ref(), &self.to_bytes())?)
    }

    /// Reads it from a file.
    ///
    /// # Errors
    /// If the file cannot be read, and those of [`from_bytes`](Self::from_bytes).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::from_bytes(&SNAPSHOT.read(path.as_ref())?)
    }
}

pub(crate) fn encode(state: &State, simulation_version: u32, note: &[u8]) -> Vec<u8> {
    let Image { world, bodies, joints, contacts, sensors, events } = Image::of(state);
    let (mut output, mut content) = (Output::new(&SNAPSHOT, simulation_version), Vec::new());
    let mut section = |tag, write: &dyn Fn(&mut Writer)| {
        content.clear();
        write(&mut Writer::new(&mut content, &state.registry));
        output.section(tag, &content);
    };
    section(WORLD, &|out| world.write(out));
    section(BODIES, &|out| bodies.write(out));
    section(JOINTS, &|out| joints.write(out));
    section(CONTACTS, &|out| contacts.write(out));
    section(SENSORS, &|out| sensors.write(out));
    section(EVENTS, &|out| events.write(out));
    if !note.is_empty() {
        output.section(NOTE, note);
    }
    output.section(DONE, &[]);
    output.bytes
}
