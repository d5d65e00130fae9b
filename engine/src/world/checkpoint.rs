//! A saved state, for rollback.

use std::collections::VecDeque;
use std::fmt;

use crate::files::RecordingPosition;
use crate::state::{HandleAllocator, State};

/// A world's whole state at one moment, for [`World::restore`](crate::World::restore).
#[derive(Clone, Default)]
pub struct Checkpoint {
    pub(super) state: State,
    pub(super) hashes: VecDeque<u64>,
    /// The allocator as it was, so that a world which restores this gives out no generation that the state already
    /// uses.
    pub(super) handles: HandleAllocator,
    /// Where the world's recording had got to.
    pub(super) recording_position: Option<RecordingPosition>,
}

impl Checkpoint {
    /// How many steps the world had taken.
    pub fn step_count(&self) -> u64 {
        self.state.steps
    }
}

impl fmt::Debug for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checkpoint").field("steps", &self.state.steps).finish_non_exhaustive()
    }
}
