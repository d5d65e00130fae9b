//! The sections of a snapshot file.

use super::codec::{Codec, Reader, Writer};
use super::error::{FileError, require};
use super::image::Image;
use super::load::Loader;
use super::sections::{DONE, Input, Kind, NOTE, Output, Tag};
use crate::state::{HandleAllocator, State};

/// Two builds with the same simulation version give the same bits for the same calls. Peers should compare it before
/// they compare hashes. It changes whenever a release changes any result.
pub const SIMULATION_VERSION: u32 = 1;

pub(crate) const SNAPSHOT: Kind = Kind { signature: *b"\x89sw2dSN\n", name: "snapshot" };

const WORLD: Tag = *b"WRLD";
const BODIES: Tag = *b"BODY";
const JOINTS: Tag = *b"JOIN";
const CONTACTS: Tag = *b"CONT";
const SENSORS: Tag = *b"SENS";
const EVENTS: Tag = *b"EVNT";

/// What a snapshot file holds.
pub(crate) struct Decoded {
    pub state: State,
    pub handles: HandleAllocator,
    pub simulation_version: u32,
    pub note: Vec<u8>,
}

pub(crate) fn decode(bytes: &[u8]) -> Result<Decoded, FileError> {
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
    // The file does not say whether its last step was taken in pieces.
    loader.state.events_may_repeat = true;
    Ok(Decoded {
        state: loader.state,
        handles: loader.handles,
        simulation_version: input.simulation_version,
        note: find(NOTE).unwrap_or_default().to_vec(),
    })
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
