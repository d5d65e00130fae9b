//! Writes a recording. The world's gate calls it for whatever passes through.

use std::io::{self, Write};
use std::sync::Arc;

use super::entries::{EDIT, Listener, RECORDING, REWIND, STATE, STEP, Stride};
use crate::definition::Hooks;
use crate::snapshot::sections::{DONE, NOTE, Output, Tag};
use crate::snapshot::{self, Codec, SIMULATION_VERSION, Writer};
use crate::world::{Edit, State, World};

/// A place in one recording. Restoring a checkpoint that has one is recorded in a few bytes.
#[derive(Clone)]
pub(crate) struct Mark {
    /// Its address tells recordings apart.
    recording: Arc<()>,
    entries: u64,
}

pub(crate) struct Recorder {
    output: Output,
    now: Mark,
    /// The content of the next entry.
    draft: Vec<u8>,
    stride: Stride,
}

impl Recorder {
    pub fn new(state: &State) -> Self {
        let mut recorder = Self {
            output: Output::new(&RECORDING, SIMULATION_VERSION),
            now: Mark { recording: Arc::new(()), entries: 0 },
            draft: Vec::new(),
            stride: Stride { dt: 0.0, hash: 0, answers: Vec::new() },
        };
        recorder.restored(state, None);
        recorder
    }

    pub fn mark(&self) -> Mark {
        self.now.clone()
    }

    fn commit(&mut self, tag: Tag) {
        self.output.section(tag, &self.draft);
        self.now.entries += 1;
    }

    /// Encodes an edit while its handles are still valid.
    pub fn before_edit(&mut self, state: &State, edit: &Edit) {
        draft(&mut self.draft, state, edit);
    }

    pub fn edit_accepted(&mut self) {
        self.commit(EDIT);
    }

    /// The hooks to take the next step with.
    pub fn listen<'a>(&'a mut self, hooks: &'a mut dyn Hooks) -> impl Hooks {
        self.stride.answers.clear();
        Listener { hooks, answers: &mut self.stride.answers }
    }

    pub fn stepped(&mut self, state: &State, dt: f64) {
        (self.stride.dt, self.stride.hash) = (dt, state.hash());
        draft(&mut self.draft, state, &self.stride);
        self.commit(STEP);
    }

    pub fn restored(&mut self, state: &State, mark: Option<&Mark>) {
        if let Some(mark) = mark.filter(|mark| Arc::ptr_eq(&mark.recording, &self.now.recording)) {
            draft(&mut self.draft, state, &mark.entries);
            self.commit(REWIND);
        } else {
            self.output.section(STATE, &snapshot::encode(state, SIMULATION_VERSION, &[]));
            self.now.entries += 1;
        }
    }

    pub fn note(&mut self, note: &[u8]) {
        self.output.section(NOTE, note);
    }

    /// What a failed write did not take stays, so the call can be repeated.
    pub fn flush(&mut self, to: &mut dyn Write) -> io::Result<()> {
        let bytes = &mut self.output.bytes;
        let mut rest = &bytes[..];
        let outcome = loop {
            if rest.is_empty() {
                break to.flush();
            }
            match to.write(rest) {
                Ok(0) => break Err(io::ErrorKind::WriteZero.into()),
                Ok(count) => rest = &rest[count..],
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => break Err(error),
            }
        };
        bytes.drain(..bytes.len() - rest.len());
        outcome
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.output.section(DONE, &[]);
        self.output.bytes
    }
}

fn draft(bytes: &mut Vec<u8>, state: &State, value: &impl Codec) {
    bytes.clear();
    value.write(&mut Writer::new(bytes, &state.registry));
}

impl World {
    /// Starts to record, from a snapshot on, every edit, step, hook's answer and restored checkpoint, for a
    /// [`Replay`](crate::Replay). It does nothing if the world is recording already. A clone does not record.
    ///
    /// The bytes gather in memory until [`flush_recording`](Self::flush_recording) or
    /// [`stop_recording`](Self::stop_recording) takes them.
    pub fn start_recording(&mut self) {
        self.gate.start_recording();
    }

    /// Whether it is recording.
    pub fn is_recording(&self) -> bool {
        self.gate.is_recording()
    }

    /// Adds bytes of the caller's to the recording, if there is one, for [`Replay::notes`](crate::Replay::notes).
    pub fn record_note(&mut self, note: &[u8]) {
        self.gate.record_note(note);
    }

    /// Moves the bytes recorded so far to a file or a stream. If that is done after each step, a crash loses no step.
    ///
    /// # Errors
    /// Those of the writer. The bytes that it did not take are kept for the next call.
    pub fn flush_recording(&mut self, mut to: impl Write) -> io::Result<()> {
        self.gate.flush_recording(&mut to)
    }

    /// Ends the recording. Returns the bytes that have not been flushed, or `None` if it was not recording.
    #[must_use = "these bytes are the end of the recording"]
    pub fn stop_recording(&mut self) -> Option<Vec<u8>> {
        self.gate.stop_recording()
    }
}
