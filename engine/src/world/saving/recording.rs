//! Starting and stopping a recording.

use std::io::{self, Write};

use crate::files::Recorder;
use crate::world::core::World;

impl World {
    /// Starts a recording for a [`Replay`](crate::Replay): a snapshot, and then every edit, step, result of a hook and
    /// restored checkpoint. The call does nothing if the world is recording already. A clone does not record.
    ///
    /// The bytes gather in memory until [`flush_recording`](Self::flush_recording) or
    /// [`stop_recording`](Self::stop_recording) takes them.
    pub fn start_recording(&mut self) {
        if self.recorder.is_none() {
            self.recorder = Some(Box::new(Recorder::new(self.state())));
        }
    }

    /// Whether the world is recording.
    pub fn is_recording(&self) -> bool {
        self.recorder.is_some()
    }

    /// Adds the caller's own bytes to the recording, if there is one, for [`Replay::notes`](crate::Replay::notes).
    pub fn record_note(&mut self, note: &[u8]) {
        if let Some(recorder) = &mut self.recorder {
            recorder.note(note);
        }
    }

    /// Moves the bytes recorded so far to a file or a stream. Call this after each step, and a crash loses no step.
    ///
    /// # Errors
    /// Those of the writer. The bytes that were not written are kept for the next call.
    pub fn flush_recording(&mut self, mut to: impl Write) -> io::Result<()> {
        self.recorder.as_mut().map_or(Ok(()), |recorder| recorder.flush(&mut to))
    }

    /// Ends the recording. Returns the bytes that have not been flushed, or `None` if there was no recording.
    #[must_use = "these bytes are the end of the recording"]
    pub fn stop_recording(&mut self) -> Option<Vec<u8>> {
        self.recorder.take().map(|recorder| recorder.finish())
    }
}
