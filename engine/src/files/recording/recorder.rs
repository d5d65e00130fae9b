//! Writes a recording. The world calls the recorder for every edit, step and restore.

use std::io::{self, Write};
use std::sync::Arc;

use super::entries::{EDIT_ENTRY, RECORDING, REWIND_ENTRY, RecordedStep, SNAPSHOT_ENTRY, STEP_ENTRY};
use super::hooks::LoggingHooks;
use crate::definition::Hooks;
use crate::files::codec::EncodeBuffer;
use crate::files::sections::{NOTE, SectionTag, SectionWriter};
use crate::files::snapshot::{SIMULATION_VERSION, encode_snapshot};
use crate::state::{Edit, State};

/// A position in one recording. A checkpoint keeps one, so that restoring it can be recorded in a few bytes.
#[derive(Clone)]
pub(crate) struct RecordingPosition {
    /// The address of this allocation identifies the recording.
    recording: Arc<()>,
    /// How many entries come before the position. Notes and lists of added fields are not entries.
    entries: u64,
}

pub(crate) struct Recorder {
    writer: SectionWriter,
    end: RecordingPosition,
    next_entry: EncodeBuffer,
    /// The step that is being taken. It is kept between steps to reuse its memory.
    step: RecordedStep,
}

impl Recorder {
    /// Starts with a snapshot of the state.
    pub fn new(state: &State) -> Self {
        let mut recorder = Self {
            writer: SectionWriter::new(&RECORDING, SIMULATION_VERSION),
            end: RecordingPosition { recording: Arc::new(()), entries: 0 },
            next_entry: EncodeBuffer::default(),
            step: RecordedStep::default(),
        };
        recorder.write_snapshot(state);
        recorder
    }

    /// The present position.
    pub fn position(&self) -> RecordingPosition {
        self.end.clone()
    }

    /// Encodes an edit while its handles are still valid. It is written only if [`Self::edit_accepted`] follows.
    pub fn before_edit(&mut self, state: &State, edit: &Edit) {
        self.next_entry.encode(&state.registry, edit);
    }

    pub fn edit_accepted(&mut self) {
        self.write_next_entry(EDIT_ENTRY);
    }

    /// Wraps the user's hooks for the next step, so that their results are recorded with it.
    pub fn recording_hooks<'a>(&'a mut self, hooks: &'a mut dyn Hooks) -> impl Hooks {
        self.step.hook_results.clear();
        LoggingHooks { hooks, results: &mut self.step.hook_results }
    }

    pub fn stepped(&mut self, state: &State, dt: f64) {
        self.step.dt = dt;
        self.step.hash = state.hash();
        self.next_entry.encode(&state.registry, &self.step);
        self.write_next_entry(STEP_ENTRY);
    }

    /// Records a restored checkpoint: as a rewind if it was saved in this recording, or else as a snapshot.
    pub fn restored(&mut self, state: &State, position: Option<&RecordingPosition>) {
        match position {
            Some(position) if Arc::ptr_eq(&position.recording, &self.end.recording) => {
                self.next_entry.encode(&state.registry, &position.entries);
                self.write_next_entry(REWIND_ENTRY);
            }
            _ => self.write_snapshot(state),
        }
    }

    pub fn note(&mut self, note: &[u8]) {
        self.writer.write_bytes(NOTE, note);
    }

    /// Moves the bytes so far to a stream. After an error the unwritten bytes stay, so the call can be repeated.
    pub fn flush(&mut self, to: &mut dyn Write) -> io::Result<()> {
        let bytes = &mut self.writer.bytes;
        let mut written = 0;
        let outcome = loop {
            if written == bytes.len() {
                break to.flush();
            }
            match to.write(&bytes[written..]) {
                Ok(0) => break Err(io::ErrorKind::WriteZero.into()),
                Ok(count) => written += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => break Err(error),
            }
        };
        bytes.drain(..written);
        outcome
    }

    /// Ends the recording, and returns the bytes that have not been flushed.
    pub fn finish(self) -> Vec<u8> {
        self.writer.finish()
    }

    fn write_next_entry(&mut self, tag: SectionTag) {
        self.writer.write_value(tag, self.next_entry.encoded());
        self.end.entries += 1;
    }

    fn write_snapshot(&mut self, state: &State) {
        self.writer.write_bytes(SNAPSHOT_ENTRY, &encode_snapshot(state, SIMULATION_VERSION, &[]));
        self.end.entries += 1;
    }
}
