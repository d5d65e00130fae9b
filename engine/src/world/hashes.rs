//! The world's hash, and those of its last few steps.

use super::core::World;

/// How a peer's hash compares with this world's, from [`World::check_hash`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    /// They agree.
    Match,
    /// They differ.
    Mismatch,
    /// That step is yet to come, or its hash is not kept.
    Unknown,
}

impl World {
    /// A hash of every body's key, pose, velocity and sleep, which is the same on every platform. Its cost grows with
    /// the awake bodies alone.
    pub fn hash(&self) -> u64 {
        self.state().hash()
    }

    /// Keeps the [`hash`](Self::hash) after each of the last `steps` steps, from now on. It keeps none by default.
    /// Restoring a checkpoint brings back the hashes that it had then. Snapshots do not hold them.
    pub fn keep_hashes(&mut self, steps: usize) {
        self.hash_history = steps;
        self.hashes.truncate(steps);
    }

    /// Its hash as it was just after its [`step_count`](Self::step_count) reached `step`, if that is
    /// [kept](Self::keep_hashes).
    pub fn hash_at(&self, step: u64) -> Option<u64> {
        self.hashes.get(usize::try_from(self.step_count().checked_sub(step)?).ok()?).copied()
    }

    /// Compares a peer's hash for a step, which may arrive late, with [`hash_at`](Self::hash_at).
    pub fn check_hash(&self, step: u64, hash: u64) -> Verdict {
        self.hash_at(step).map_or(Verdict::Unknown, |own| if own == hash { Verdict::Match } else { Verdict::Mismatch })
    }
}
