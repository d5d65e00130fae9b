//! Finds where two recordings first differ.

use super::player::Replay;
use crate::files::{Difference, FileError, Subject};

impl Replay {
    /// Plays two recordings side by side, from where each is, up to the first frame after which their worlds differ.
    /// If edits were the cause, the result names what the edits changed, and not what followed in the step. Different
    /// calls with the same effect, such as insertions in another order, do not count as a difference.
    ///
    /// If the same calls gave different hashes when they were recorded, the field is `recorded hash`. Compare
    /// [snapshots](crate::World::difference) from the two machines at that step to find the body.
    ///
    /// # Errors
    /// If an entry cannot be carried out.
    pub fn difference(&mut self, other: &mut Replay) -> Result<Option<Difference>, FileError> {
        if let Some(difference) = self.world().difference(other.world()) {
            return Ok(Some(difference));
        }
        loop {
            // Equal worlds stay equal under equal calls, so the worlds are compared in full only if the calls differ.
            let same_calls = self.next_frame_equals(other);
            self.play_edits().and(other.play_edits())?;
            let after_edits = if same_calls { None } else { self.world().difference(other.world()) };
            let hashes = [self.play_entry()?, other.play_entry()?];
            let step = self.world().step_count().max(other.world().step_count());
            let in_recording =
                |field: &str, values| Difference { step, subject: Subject::World, field: field.into(), values };
            let [first, second] = match hashes {
                [Some(first), Some(second)] => [first, second],
                [None, None] => return Ok(after_edits),
                // One recording has a step where the other has ended.
                _ => return Ok(Some(in_recording("recorded", hashes.map(|hash| hash.is_some().to_string())))),
            };
            if !same_calls && let Some(after_step) = self.world().difference(other.world()) {
                return Ok(Some(Difference { step: after_step.step, ..after_edits.unwrap_or(after_step) }));
            }
            if first != second {
                return Ok(Some(in_recording("recorded hash", [first, second].map(|hash| format!("{hash:016x}")))));
            }
        }
    }
}
