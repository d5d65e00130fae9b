//! Finds where two recordings first differ.

use super::replay::Replay;
use crate::files::{Difference, FileError, Subject};

impl Replay {
    /// Plays two recordings side by side, from where each is, up to the first frame after which their worlds differ.
    /// If edits were the cause, it names what they changed and not what followed in the step. Different calls with the
    /// same effect, such as insertions in another order, are no difference.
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
            // Equal worlds stay equal under equal calls, so only other frames need a look at everything.
            let same_calls = self.upcoming().eq(other.upcoming());
            self.play_edits().and(other.play_edits())?;
            let cause = if same_calls { None } else { self.world().difference(other.world()) };
            let hashes = [self.play_entry()?, other.play_entry()?];
            let step = self.world().step_count().max(other.world().step_count());
            let whole = |field: &str, values| Difference { step, subject: Subject::World, field: field.into(), values };
            let [Some(first), Some(second)] = hashes else {
                let recorded = hashes.map(|hash| hash.is_some().to_string());
                return Ok(if hashes == [None; 2] { cause } else { Some(whole("recorded", recorded)) });
            };
            if !same_calls && let Some(effect) = self.world().difference(other.world()) {
                return Ok(Some(Difference { step: effect.step, ..cause.unwrap_or(effect) }));
            }
            if first != second {
                return Ok(Some(whole("recorded hash", [first, second].map(|hash| format!("{hash:016x}")))));
            }
        }
    }
}
