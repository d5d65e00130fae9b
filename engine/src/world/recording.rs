//! Starting and stopping a recording.

use std::io::{self, Write};

use super::core::World;
use crate::files::Recorder;

impl World {
    /// Starts to record, from a snapshot on, every edit, step, hook's answer and restored checkpoint, for a
    /// [`Replay`](crate::Replay). It does nothing if the world is recording already. A clone does not record.
    ///
    /// The bytes gather in memory until [`flush_recording`](Self::flush_recording) or
    /// [`stop_recording`](Self::stop_recording) takes them.
    pub fn start_recording(&mut self) {
        if self.recorder.is_none() {
            self.recorder = Some(Box::new(Recorder::new(self.state())));
        }
    }

    /// Whether it is recording.
    pub fn is_recording(&self) -> bool {
        self.recorder.is_some()
    }

    /// Adds bytes of the caller's to the recording, if there is one, for [`Replay::notes`](crate::Replay::notes).
    pub fn record_note(&mut self, note: &[u8]) {
        if let Some(recorder) = &mut self.recorder {
            recorder.note(note);
        }
    }

    /// Moves the bytes recorded so far to a file or a stream. If that is done after each step, a crash loses no step.
    ///
    /// # Errors
    /// Those of the writer. The bytes that it did not take are kept for the next call.
    pub fn flush_recording(&mut self, mut to: impl Write) -> io::Result<()> {
        self.recorder.as_mut().map_or(Ok(()), |recorder| recorder.flush(&mut to))
    }

    /// Ends the recording. Returns the bytes that have not been flushed, or `None` if it was not recording.
    #[must_use = "these bytes are the end of the recording"]
    pub fn stop_recording(&mut self) -> Option<Vec<u8>> {
        self.recorder.take().map(|recorder| recorder.finish())
    }
}
