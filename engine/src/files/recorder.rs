//! Writes a recording. The world calls it for every edit, step and restore.

use std::io::{self, Write};
use std::sync::Arc;

use super::codec::{Codec, Writer};
use super::entries::{EDIT, Listener, RECORDING, REWIND, STATE, STEP, Stride};
use super::sections::{DONE, NOTE, Output, Tag};
use super::snapshot::{self, SIMULATION_VERSION};
use crate::definition::Hooks;
use crate::state::{Edit, State};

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
