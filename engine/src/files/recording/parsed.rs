//! Reads a recording.

use std::collections::BTreeMap;

use super::entries::{EDIT_ENTRY, RECORDING, REWIND_ENTRY, RecordedStep, SNAPSHOT_ENTRY, STEP_ENTRY};
use crate::files::codec::{Encoded, decode};
use crate::files::error::{FileError, Result, require};
use crate::files::sections::{NOTE, Section, SectionReader};
use crate::state::{Edit, State};

const BAD_REWIND: FileError = FileError::Malformed("it rewinds to nowhere");

/// A decoded entry.
pub(crate) enum RecordingEntry<'a> {
    /// The bytes of a snapshot, which replaces the world.
    Snapshot(&'a [u8]),
    Edit(Edit),
    Step(RecordedStep),
    /// The world goes back to what it was after this many entries.
    Rewind(usize),
}

/// A recording whose checksums have been verified, and whose entries have been found.
///
/// An entry is decoded only when it is played, since its keys name things in the world as it is then.
pub(crate) struct Recording {
    bytes: Vec<u8>,
    entries: Vec<Section>,
    notes: Vec<Section>,
    /// For each count of entries that a rewind goes back to, the index of the last rewind that does.
    last_rewinds: BTreeMap<usize, usize>,
    /// How many of the entries are steps.
    pub step_count: u64,
    /// Whether the file has its proper end, and was not cut off.
    pub complete: bool,
    pub simulation_version: u32,
}

impl Recording {
    /// A file that was cut off keeps its entries up to its last whole step.
    pub fn parse(bytes: Vec<u8>) -> Result<Self> {
        let mut reader = SectionReader::new(&RECORDING, &bytes)?;
        let mut entries: Vec<Section> = Vec::new();
        let mut notes = Vec::new();
        let mut last_rewinds = BTreeMap::new();
        let complete = loop {
            let section = match reader.next(&[SNAPSHOT_ENTRY, EDIT_ENTRY, STEP_ENTRY, REWIND_ENTRY, NOTE]) {
                Ok(Some(section)) => section,
                Ok(None) => break true,
                Err(FileError::CutOff { .. }) if !entries.is_empty() => break false,
                Err(error) => return Err(error),
            };
            if section.tag == SNAPSHOT_ENTRY || section.tag == REWIND_ENTRY {
                section.require_no_added_fields()?;
            }
            if section.tag == REWIND_ENTRY {
                last_rewinds.insert(rewind_target(section.value(&bytes), entries.len())?, entries.len());
            }
            if section.tag == NOTE {
                notes.push(section);
            } else {
                entries.push(section);
            }
        };
        let starts_with_snapshot = entries.first().is_some_and(|entry| entry.tag == SNAPSHOT_ENTRY);
        require(starts_with_snapshot, "it does not start with a snapshot")?;
        if !complete {
            let last_kept = entries.iter().rposition(|entry| entry.tag == STEP_ENTRY).unwrap_or(0);
            entries.truncate(last_kept + 1);
        }
        let step_count = entries.iter().filter(|entry| entry.tag == STEP_ENTRY).count() as u64;
        let simulation_version = reader.simulation_version;
        Ok(Self { bytes, entries, notes, last_rewinds, step_count, complete, simulation_version })
    }

    pub fn notes(&self) -> impl Iterator<Item = &[u8]> {
        self.notes.iter().map(|note| note.value(&self.bytes).content)
    }

    /// Decodes an entry for the state that the entries before it lead to.
    pub fn decode_entry(&self, index: usize, state: &State) -> Result<RecordingEntry<'_>> {
        let entry = &self.entries[index];
        let value = entry.value(&self.bytes);
        Ok(match entry.tag {
            SNAPSHOT_ENTRY => RecordingEntry::Snapshot(value.content),
            EDIT_ENTRY => RecordingEntry::Edit(decode(value, &mut &state.registry)?),
            STEP_ENTRY => RecordingEntry::Step(decode(value, &mut &state.registry)?),
            REWIND_ENTRY => RecordingEntry::Rewind(rewind_target(value, index)?),
            _ => unreachable!("parsing keeps no other tag"),
        })
    }

    pub fn entry_count(&self) -> usize {
        self.entries.len()
    }

    pub fn is_edit(&self, index: usize) -> bool {
        self.entries[index].tag == EDIT_ENTRY
    }

    /// The index of the first step from entry `start` on, or the number of entries if no step is left.
    pub fn next_step(&self, start: usize) -> usize {
        let steps_ahead = self.entries[start..].iter().position(|entry| entry.tag == STEP_ENTRY);
        steps_ahead.map_or(self.entries.len(), |distance| start + distance)
    }

    /// The tag and the bytes of each entry from `start` up to and including the next step, for comparing.
    pub fn frame_bytes(&self, start: usize) -> impl Iterator<Item = ([u8; 4], Encoded<'_>)> {
        let count = self.next_step(start) - start + 1;
        self.entries[start..].iter().take(count).map(|entry| (entry.tag, entry.value(&self.bytes)))
    }

    /// Whether a rewind at index `start` or later goes back to the state after `target` entries.
    pub fn rewinds_to(&self, target: usize, start: usize) -> bool {
        self.last_rewinds.get(&target).is_some_and(|&last| last >= start)
    }
}

/// The count of entries that the rewind with this index goes back to.
fn rewind_target(value: Encoded, index: usize) -> Result<usize> {
    let count = u64::from_le_bytes(value.content.try_into().map_err(|_| BAD_REWIND)?);
    usize::try_from(count).ok().filter(|count| (1..=index).contains(count)).ok_or(BAD_REWIND)
}
