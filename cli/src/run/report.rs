//! What the two forms of output, a table and JSON lines, have in common.

use std::io;
use std::time::Duration;

use sweep2d_scenes::{QueryReport, Run};

use crate::messages;

/// Prints a run as it goes.
pub trait Report {
    /// Prints the world as it is now.
    fn state(&mut self, run: &Run) -> io::Result<()>;

    /// Reports a step, and the queries that were made just before it. `time` includes the scene's actions.
    fn step(&mut self, run: &Run, queries: &[QueryReport], time: Duration) -> io::Result<()>;

    /// Prints a line on standard error.
    fn warn(&mut self, line: &str) {
        messages::print(line);
    }

    /// Prints the last state, and the summary.
    fn finish(&mut self, run: &Run) -> io::Result<()>;
}
