//! Plays a recording.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use crate::files::{FileError, RECORDING, RecordedHooks, RecordedStep, Recording, RecordingEntry, SIMULATION_VERSION};
use crate::step::check_step_length;
use crate::world::checkpoint::Checkpoint;
use crate::world::core::World;
use crate::world::saving::Snapshot;

/// A replay keeps keyframes to seek from: one at the start, and up to this many more, evenly spaced.
const KEYFRAME_INTERVALS: u64 = 32;

/// Why a replay stopped.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// A step did not give the recorded hash. The replay has taken the step, and can continue.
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
/// and differ from the world's step count if the recording began after step 0 or holds rollbacks.
///
/// A recording from another [`SIMULATION_VERSION`] can be played to its end, though the world takes another course. The
/// edits that no longer apply, such as one to a joint that has broken sooner, are [skipped](Self::skipped_edits).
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
    recording: Arc<Recording>,
    world: World,
    playhead: Playhead,
    /// In order of their frames. Each is made when its frame is first played.
    keyframes: Vec<Keyframe>,
}

/// How far a replay has got.
#[derive(Clone, Default)]
struct Playhead {
    /// How many entries have been played, which is also the index of the next.
    entry: usize,
    frame: u64,
    skipped_edits: u64,
    /// The states that later rewinds go back to, by the count of entries that led to each.
    rewind_targets: BTreeMap<usize, Arc<Checkpoint>>,
}

/// A saved moment of the replay, from which a seek can play on.
#[derive(Clone)]
struct Keyframe {
    playhead: Playhead,
    checkpoint: Checkpoint,
}

impl Replay {
    /// Opens a recording at frame 0. One that was cut off plays up to its last whole step.
    ///
    /// # Errors
    /// If the bytes are not a recording, or are damaged, in a newer format, or cut off within the first snapshot.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self, FileError> {
        let recording = Arc::new(Recording::parse(bytes.into())?);
        let mut replay = Self { recording, world: World::new(), playhead: Playhead::default(), keyframes: Vec::new() };
        replay.play_entry()?;
        replay.save_keyframe_if_due();
        Ok(replay)
    }

    /// Opens a recording in a file.
    ///
    /// # Errors
    /// If the file cannot be read, and those of [`from_bytes`](Self::from_bytes).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::from_bytes(RECORDING.read_file(path.as_ref())?)
    }

    /// The world as far as it has been played. Clone it to continue in another way.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// How many frames have been played.
    pub fn frame(&self) -> u64 {
        self.playhead.frame
    }

    /// How many frames there are.
    pub fn frames(&self) -> u64 {
        self.recording.step_count
    }

    /// Whether the recording was stopped, and not cut off.
    pub fn is_complete(&self) -> bool {
        self.recording.complete
    }

    /// The [`SIMULATION_VERSION`] of the build that made the recording.
    pub fn simulation_version(&self) -> u32 {
        self.recording.simulation_version
    }

    /// How many of the edits up to this frame named something that was gone, or were refused. Only a recording from
    /// another [`SIMULATION_VERSION`] has edits skipped. In any other, such an edit is an error.
    pub fn skipped_edits(&self) -> u64 {
        self.playhead.skipped_edits
    }

    /// All that [`World::record_note`] added, in order.
    pub fn notes(&self) -> impl Iterator<Item = &[u8]> {
        self.recording.notes()
    }

    /// Plays the next frame and checks its hash. If no frame is left, this plays the edits that followed the last step
    /// and returns false.
    ///
    /// # Errors
    /// If the hash is not the recorded one, or an entry cannot be carried out.
    pub fn step(&mut self) -> Result<bool, ReplayError> {
        self.play_edits()?;
        let Some(recorded) = self.play_entry()? else { return Ok(false) };
        let step = self.world.step_count();
        let found = self.world.hash();
        if found == recorded {
            Ok(true)
        } else if self.simulation_version() == SIMULATION_VERSION {
            Err(ReplayError::Diverged { step, recorded, found })
        } else {
            Err(ReplayError::OtherVersion { step, recorded: self.simulation_version() })
        }
    }

    /// Goes to just after this many frames, or after the last if there are fewer. The replay saves its state at
    /// intervals, and plays on from the nearest such state.
    ///
    /// # Errors
    /// Those of [`step`](Self::step), for the frames that are played.
    pub fn seek(&mut self, frame: u64) -> Result<(), ReplayError> {
        let frame = frame.min(self.frames());
        let nearest = self.keyframes.iter().rfind(|keyframe| keyframe.playhead.frame <= frame);
        // If the replay is between the keyframe and the goal, playing on from here is shorter.
        if let Some(keyframe) = nearest
            && !(keyframe.playhead.frame..frame).contains(&self.playhead.frame)
        {
            self.playhead = keyframe.playhead.clone();
            self.world.restore(&keyframe.checkpoint);
        }
        while self.playhead.frame < frame {
            self.step()?;
        }
        Ok(())
    }

    fn save_keyframe_if_due(&mut self) {
        let spacing = self.frames().div_ceil(KEYFRAME_INTERVALS).max(1);
        if self.playhead.frame == spacing * self.keyframes.len() as u64 {
            self.keyframes.push(Keyframe { playhead: self.playhead.clone(), checkpoint: self.world.checkpoint() });
        }
    }

    /// Whether the next frames of two replays have the same entries, byte for byte.
    pub(super) fn next_frame_equals(&self, other: &Self) -> bool {
        self.recording.frame_bytes(self.playhead.entry).eq(other.recording.frame_bytes(other.playhead.entry))
    }

    /// Plays the edits and restores that come before the next step.
    pub(super) fn play_edits(&mut self) -> Result<(), FileError> {
        for _ in self.playhead.entry..self.recording.next_step(self.playhead.entry) {
            self.play_entry()?;
        }
        Ok(())
    }

    /// Plays the next entry, if there is one. Returns the recorded hash if that entry is a step.
    pub(super) fn play_entry(&mut self) -> Result<Option<u64>, FileError> {
        let index = self.playhead.entry;
        if index == self.recording.entry_count() {
            return Ok(None);
        }
        let may_skip = self.simulation_version() != SIMULATION_VERSION && self.recording.is_edit(index);
        let recorded_hash = match self.carry_out_entry() {
            Err(error) if may_skip && error.is_inapplicable_edit() => {
                self.playhead.skipped_edits += 1;
                None
            }
            outcome => outcome?,
        };
        self.playhead.entry += 1;
        if self.recording.rewinds_to(index + 1, index + 1) {
            self.playhead.rewind_targets.insert(index + 1, Arc::new(self.world.checkpoint()));
        }
        if recorded_hash.is_some() {
            self.playhead.frame += 1;
            self.save_keyframe_if_due();
        }
        Ok(recorded_hash)
    }

    /// Does to the world what the next entry says. Returns the recorded hash if that entry is a step.
    fn carry_out_entry(&mut self) -> Result<Option<u64>, FileError> {
        let Self { recording, world, playhead, .. } = self;
        match recording.decode_entry(playhead.entry, world.state())? {
            RecordingEntry::Snapshot(bytes) => world.restore(&Snapshot::from_bytes(bytes)?.world().checkpoint()),
            RecordingEntry::Edit(edit) => world.apply(edit)?,
            RecordingEntry::Step(RecordedStep { dt, hash, hook_results }) => {
                check_step_length(&world.state().settings, dt)?;
                world.take_step(dt, world.hardware, &mut RecordedHooks::new(hook_results));
                return Ok(Some(hash));
            }
            RecordingEntry::Rewind(target) => {
                let checkpoint = playhead.rewind_targets.get(&target);
                world.restore(checkpoint.ok_or(FileError::Malformed("it rewinds to nowhere"))?);
                playhead.rewind_targets.retain(|&target, _| recording.rewinds_to(target, playhead.entry + 1));
            }
        }
        Ok(None)
    }
}

impl fmt::Debug for Replay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Replay").field("frame", &self.frame()).field("frames", &self.frames()).finish_non_exhaustive()
    }
}
