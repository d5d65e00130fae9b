//! Standard output, whose reader may leave early, as `| head` does.

use std::io::{self, Write};

/// What a command does once nobody reads its output.
#[derive(Clone, Copy, PartialEq)]
pub enum WhenClosed {
    /// Printing was its whole job, so a write fails with [`io::ErrorKind::BrokenPipe`].
    Stop,
    /// It still owes a file or an exit status, so its output is dropped.
    Finish,
}

pub struct Stdout {
    when_closed: WhenClosed,
    is_closed: bool,
}

impl Stdout {
    pub fn new(when_closed: WhenClosed) -> Self {
        Self { when_closed, is_closed: false }
    }

    /// Calls `operation`, or gives `dropped` if the output is being dropped.
    fn attempt<T>(&mut self, dropped: T, operation: impl FnOnce(io::Stdout) -> io::Result<T>) -> io::Result<T> {
        if self.is_closed {
            return Ok(dropped);
        }
        match operation(io::stdout()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe && self.when_closed == WhenClosed::Finish => {
                self.is_closed = true;
                Ok(dropped)
            }
            outcome => outcome,
        }
    }
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(bytes.len(), |mut out| out.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt((), |mut out| out.flush())
    }
}
