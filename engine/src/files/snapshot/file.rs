//! The sections of a snapshot file.

use super::capture::capture;
use super::handle_table::{self, HandleTable};
use super::image::{self, StateImage};
use super::load::Loader;
use crate::files::codec::{BODY_ADDED_NAMES, DEFINITION_ADDED_NAMES, EncodeBuffer, decode};
use crate::files::error::{FileError, Result, require};
use crate::files::sections::{FileKind, NOTE, Section, SectionReader, SectionTag, SectionWriter};
use crate::state::{HandleAllocator, State};

/// Two builds with the same simulation version give the same bits for the same calls. Peers should compare it before
/// they compare hashes. It changes whenever a release changes any result.
pub const SIMULATION_VERSION: u32 = 2;

pub(crate) const SNAPSHOT: FileKind = FileKind {
    signature: *b"\x89sw2dSN\n",
    name: "snapshot",
    added_names: &[BODY_ADDED_NAMES, DEFINITION_ADDED_NAMES, image::ADDED_NAMES, handle_table::ADDED_NAMES],
};

const WORLD: SectionTag = *b"WRLD";
const BODIES: SectionTag = *b"BODY";
const JOINTS: SectionTag = *b"JOIN";
const CONTACTS: SectionTag = *b"CONT";
const SENSORS: SectionTag = *b"SENS";
const EVENTS: SectionTag = *b"EVNT";
/// Optional, and skipped by release 1.
const HANDLES: SectionTag = *b"hndl";

/// What a snapshot file holds.
pub(crate) struct DecodedSnapshot {
    pub state: State,
    pub handles: HandleAllocator,
    pub simulation_version: u32,
    pub note: Vec<u8>,
}

pub(crate) fn encode_snapshot(state: &State, simulation_version: u32, note: &[u8]) -> Vec<u8> {
    write_sections(state, simulation_version, note).finish()
}

pub(crate) fn encode_snapshot_with_handles(
    state: &State,
    handles: HandleAllocator,
    simulation_version: u32,
    note: &[u8],
) -> Vec<u8> {
    let mut writer = write_sections(state, simulation_version, note);
    writer.write_value(HANDLES, EncodeBuffer::default().encode(&state.registry, &HandleTable::of(state, handles)));
    writer.finish()
}

fn write_sections(state: &State, simulation_version: u32, note: &[u8]) -> SectionWriter {
    let StateImage { world, bodies, joints, contacts, sensors, events } = capture(state);
    let registry = &state.registry;
    let mut writer = SectionWriter::new(&SNAPSHOT, simulation_version);
    let mut buffer = EncodeBuffer::default();
    writer.write_value(WORLD, buffer.encode(registry, &world));
    writer.write_value(BODIES, buffer.encode(registry, &bodies));
    writer.write_value(JOINTS, buffer.encode(registry, &joints));
    writer.write_value(CONTACTS, buffer.encode(registry, &contacts));
    writer.write_value(SENSORS, buffer.encode(registry, &sensors));
    writer.write_value(EVENTS, buffer.encode(registry, &events));
    if !note.is_empty() {
        writer.write_bytes(NOTE, note);
    }
    writer
}

pub(crate) fn decode_snapshot(bytes: &[u8]) -> Result<DecodedSnapshot> {
    let mut reader = SectionReader::new(&SNAPSHOT, bytes)?;
    let mut sections: Vec<Section> = Vec::new();
    while let Some(section) = reader.next(&[WORLD, BODIES, JOINTS, CONTACTS, SENSORS, EVENTS, NOTE, HANDLES])? {
        require(sections.iter().all(|earlier| earlier.tag != section.tag), "a section is repeated")?;
        sections.push(section);
    }
    let optional = |tag| sections.iter().find(|section| section.tag == tag).map(|section| section.value(bytes));
    let required = |tag| optional(tag).ok_or(FileError::Malformed("a section is missing"));

    // Each section is loaded before the next is decoded, since handles and tags name what earlier sections hold.
    let mut loader = Loader::default();
    let table: Option<HandleTable> = optional(HANDLES).map(|table| decode(table, &mut loader)).transpose()?;
    if let Some(table) = &table {
        table.reserve_slots(&mut loader.state.registry)?;
    }
    decode(required(WORLD)?, &mut loader).and_then(|world| loader.load_world(world))?;
    decode(required(BODIES)?, &mut loader).and_then(|bodies| loader.load_bodies(bodies))?;
    if let Some(table) = &table {
        loader.restore_body_and_shape_handles(table)?;
    }
    decode(required(JOINTS)?, &mut loader).and_then(|joints| loader.load_joints(joints))?;
    if let Some(table) = &table {
        table.joints.restore(&mut loader.state.registry.joints)?;
    }
    decode(required(CONTACTS)?, &mut loader).and_then(|contacts| loader.load_contacts(contacts))?;
    decode(required(SENSORS)?, &mut loader).and_then(|sensors| loader.load_sensors(sensors))?;
    loader.state.events = decode(required(EVENTS)?, &mut loader)?;
    if let Some(table) = &table {
        table.restore_events(&mut loader.state)?;
        loader.handles.insertions = table.insertions;
    }
    // The file does not say whether its last step was taken in pieces.
    loader.state.events_may_repeat = true;
    Ok(DecodedSnapshot {
        state: loader.state,
        handles: loader.handles,
        simulation_version: reader.simulation_version,
        note: optional(NOTE).map_or(Vec::new(), |note| note.content.to_vec()),
    })
}
