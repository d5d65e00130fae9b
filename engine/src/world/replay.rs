//! Plays a recording.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::checkpoint::Checkpoint;
use super::core::World;
use super::snapshot::Snapshot;
use crate::files::{
    Codec, EDIT, Echo, FileError, Input, NOTE, RECORDING, REWIND, Reader, SIMULATION_VERSION, STATE, STEP, Stride, Tag,
    require,
};
use crate::step::check_step_length;

/// The most places that a replay keeps to seek from. They are spread evenly over the recording.
const BOOKMARKS: u64 = 32;

/// Why a replay stopped.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// A step did not give the recorded hash. The replay has taken it, and can go on.
    #[error("step {step} differs: its hash is {found:016x}, but {recorded:016x} was recorded")]
    #[non_exhaustive]
    Diverged {
        /// The world's step count after the step.
        step: u64,
        /// The hash in the recording.
        recorded: u64,
        /// The hash now.
        found: u64,
    },
    /// As `Diverged`, but the recording is from another [`SIMULATION_VERSION`], so this is no desync.
    #[error("it was recorded with simulation version {recorded}, and this release has {SIMULATION_VERSION}")]
    #[non_exhaustive]
    OtherVersion {
        /// The world's step count after the step.
        step: u64,
        /// The recording's simulation version.
        recorded: u32,
    },
    /// An entry cannot be read or carried out.
    #[error(transparent)]
    File(#[from] FileError),
}

/// A recording, and a world that plays it. See [`World::start_recording`].
///
/// A frame is one recorded step with the edits and restores before it. Frames count from the start of the recording,
/// and differ from the world's step count if it began later or holds rollbacks.
///
/// ```
/// use sweep2d::{Body, Replay, Shape, World};
///
/// let mut world = World::new();
/// world.start_recording();
/// world.insert(Body::dynamic().shape(Shape::circle(0.5)))?;
/// (0..60).for_each(|_| world.step());
///
/// let mut replay = Replay::from_bytes(world.stop_recording().unwrap())?;
/// while replay.step()? {}
/// assert_eq!(replay.world().hash(), world.hash());
/// replay.seek(30)?;
/// assert_eq!(replay.world().step_count(), 30);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Replay {
    script: Arc<Script>,
    world: World,
    cursor: Cursor,
    bookmarks: Vec<(Cursor, Checkpoint)>,
}

/// A recording whose checksums have been verified.
struct Script {
    bytes: Vec<u8>,
    entries: Vec<(Tag, Range<usize>)>,
    notes: Vec<Range<usize>>,
    /// For each count of entries that a rewind goes back to, the last entry that does.
    rewinds: BTreeMap<usize, usize>,
    frames: u64,
    complete: bool,
    simulation_version: u32,
}

#[derive(Clone, Default)]
struct Cursor {
    entry: usize,
    frame: u64,
    /// The world after each count of entries that a later rewind goes back to.
    saved: BTreeMap<usize, Arc<Checkpoint>>,
}

impl Script {
    fn read(bytes: Vec<u8>) -> Result<Self, FileError> {
        let mut input = Input::new(&RECORDING, &bytes)?;
        let (mut entries, mut notes, mut rewinds) = (Vec::new(), Vec::new(), BTreeMap::new());
        let complete = loop {
            let (tag, content) = match input.next(&[STATE, EDIT, STEP, REWIND, NOTE]) {
                Ok(Some(section)) => section,
                Ok(None) => break true,
                Err(FileError::CutOff { .. }) if !entries.is_empty() => break false,
                Err(error) => return Err(error),
            };
            if tag == REWIND {
                let back = rewind_target(content).filter(|back| (1..=entries.len()).contains(back));
                rewinds.insert(back.ok_or(FileError::Malformed("it rewinds to nowhere"))?, entries.len());
            }
            if tag == NOTE {
                notes.push(input.last(content));
            } else {
                entries.push((tag, input.last(content)));
            }
        };
        require(entries.first().is_some_and(|entry| entry.0 == STATE), "it does not start with a snapshot")?;
        if !complete {
            entries.truncate(1 + entries.iter().rposition(|entry| entry.0 == STEP).unwrap_or(0));
        }
        let (frames, simulation_version) =
            (entries.iter().filter(|entry| entry.0 == STEP).count() as u64, input.simulation_version);
        Ok(Self { bytes, entries, notes, rewinds, frames, complete, simulation_version })
    }

    fn entry(&self, index: usize) -> Option<(Tag, &[u8])> {
        self.entries.get(index).map(|(tag, content)| (*tag, &self.bytes[content.clone()]))
    }
}

fn rewind_target(content: &[u8]) -> Option<usize> {
    u64::from_le_bytes(content.try_into().ok()?).try_into().ok()
}

impl Replay {
    /// Opens a recording at frame 0. One that was cut off plays up to its last whole step.
    ///
    /// # Errors
    /// If the bytes are not a recording, or are damaged, in a newer format, or cut off within the first snapshot.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self, FileError> {
        let script = Arc::new(Script::read(bytes.into())?);
        let mut replay = Self { script, world: World::new(), cursor: Cursor::default(), bookmarks: Vec::new() };
        replay.play_entry()?;
        replay.bookmark();
        Ok(replay)
    }

    /// Opens a recording in a file.
    ///
    /// # Errors
    /// If the file cannot be read, and those of [`from_bytes`](Self::from_bytes).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::from_bytes(RECORDING.read(path.as_ref())?)
    }

    /// The world as far as it has been played. Clone it to go on differently.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// How many frames have been played.
    pub fn frame(&self) -> u64 {
        self.cursor.frame
    }

    /// How many frames there are.
    pub fn frames(&self) -> u64 {
        self.script.frames
    }

    /// Whether the recording was stopped, and not cut off.
    pub fn is_complete(&self) -> bool {
        self.script.complete
    }

    /// The [`SIMULATION_VERSION`] of the build that recorded it.
    pub fn simulation_version(&self) -> u32 {
        self.script.simulation_version
    }

    /// All that [`World::record_note`] added, in order.
    pub fn notes(&self) -> impl Iterator<Item = &[u8]> {
        self.script.notes.iter().map(|note| &self.script.bytes[note.clone()])
    }

    /// Plays the next frame and checks its hash. If none is left, it plays the edits that followed the last one and
    /// returns false.
    ///
    /// # Errors
    /// If the hash is not the recorded one, or an entry cannot be carried out.
    pub fn step(&mut self) -> Result<bool, ReplayError> {
        self.play_edits()?;
        let Some(recorded) = self.play_entry()? else { return Ok(false) };
        let (step, found) = (self.world.step_count(), self.world.hash());
        match self.simulation_version() {
            _ if found == recorded => Ok(true),
            SIMULATION_VERSION => Err(ReplayError::Diverged { step, recorded, found }),
            recorded => Err(ReplayError::OtherVersion { step, recorded }),
        }
    }

    /// Goes to just after this many frames, or after the last if there are fewer. It plays on from the nearest place
    /// that it has passed before.
    ///
    /// # Errors
    /// Those of [`step`](Self::step), for the frames that it plays.
    pub fn seek(&mut self, frame: u64) -> Result<(), ReplayError> {
        let frame = frame.min(self.frames());
        let nearest = self.bookmarks.iter().rfind(|(cursor, _)| cursor.frame <= frame);
        if let Some((cursor, checkpoint)) = nearest
            && !(cursor.frame..frame).contains(&self.cursor.frame)
        {
            self.cursor = cursor.clone();
            self.world.restore(checkpoint);
        }
        while self.cursor.frame < frame {
            self.step()?;
        }
        Ok(())
    }

    fn bookmark(&mut self) {
        let spacing = self.frames().div_ceil(BOOKMARKS).max(1);
        if self.cursor.frame == spacing * self.bookmarks.len() as u64 {
            self.bookmarks.push((self.cursor.clone(), self.world.checkpoint()));
        }
    }

    /// The entries of the next frame.
    pub(super) fn upcoming(&self) -> impl Iterator<Item = (Tag, &[u8])> {
        let rest = &self.script.entries[self.cursor.entry..];
        let count = rest.iter().position(|entry| entry.0 == STEP).map_or(rest.len(), |step| step + 1);
        (self.cursor.entry..self.cursor.entry + count).filter_map(|index| self.script.entry(index))
    }

    /// Plays up to the next step.
    pub(super) fn play_edits(&mut self) -> Result<(), FileError> {
        while self.script.entry(self.cursor.entry).is_some_and(|entry| entry.0 != STEP) {
            self.play_entry()?;
        }
        Ok(())
    }

    /// Returns the recorded hash if the entry is a step.
    pub(super) fn play_entry(&mut self) -> Result<Option<u64>, FileError> {
        let Self { script, world, cursor, .. } = self;
        let Some((tag, content)) = script.entry(cursor.entry) else { return Ok(None) };
        let mut hash = None;
        match tag {
            STATE => world.restore(&Snapshot::from_bytes(content)?.world().checkpoint()),
            EDIT => world.apply(decode(content, world)?)?,
            STEP => {
                let Stride { dt, hash: recorded, answers } = decode(content, world)?;
                check_step_length(&world.state().settings, dt)?;
                world.take_step(dt, &mut Echo(answers.into_iter()));
                hash = Some(recorded);
                cursor.frame += 1;
            }
            _ => {
                let saved = rewind_target(content).and_then(|back| cursor.saved.get(&back));
                world.restore(saved.ok_or(FileError::Malformed("it rewinds to nowhere"))?);
                cursor.saved.retain(|back, _| script.rewinds[back] > cursor.entry);
            }
        }
        cursor.entry += 1;
        if script.rewinds.contains_key(&cursor.entry) {
            cursor.saved.insert(cursor.entry, Arc::new(world.checkpoint()));
        }
        if hash.is_some() {
            self.bookmark();
        }
        Ok(hash)
    }
}

fn decode<T: Codec>(content: &[u8], world: &World) -> Result<T, FileError> {
    Reader::whole(content, &mut &world.state().registry)
}

impl fmt::Debug for Replay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Replay").field("frame", &self.frame()).field("frames", &self.frames()).finish_non_exhaustive()
    }
}
