//! What `race` asks of a runner, as JSON in its one argument, and what the runner answers on standard output.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A question for a runner.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Request {
    /// Lists the built-in scenes of each group, as [`Groups`].
    Groups,
    /// Checks that the scene with this name or file can be raced, and answers with a `u64` digest of its contents.
    Digest(String),
    /// Answers with a [`Measurement`].
    Measure(Round),
}

/// The names of the scenes in each group.
pub type Groups = BTreeMap<String, Vec<String>>;

/// One run of one engine on one scene.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Round {
    /// The scene's name or file.
    pub scene: String,
    /// What to do with the scene.
    pub job: Job,
    /// How many threads the engine may use.
    pub threads: usize,
    /// Whether sweep2d takes its portable SIMD path.
    pub portable: bool,
    /// How the engine departs from its defaults, if it does.
    pub variant: Option<Variant>,
}

/// A departure from one engine's defaults. The other engines refuse it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Variant {
    /// sweep2d with `Solver::Fast`.
    FastSolver,
    /// sweep2d with contacts of [`PEER_CONTACT_HERTZ`].
    PeerStiffness,
    /// Rapier with multibody joints, which work in reduced coordinates, in place of impulse joints.
    Multibody,
}

/// The frequency of both peers' contacts. Box2D allows no more at 240 substeps a second.
pub const PEER_CONTACT_HERTZ: f64 = 30.0;

/// What a round times.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Job {
    /// Every step, with the actions before it.
    Steps,
    /// Every step of this many copies of the world, through `par_iter_mut`.
    Worlds(usize),
    /// A batch of closest-hit rays after every step.
    Rays {
        /// The number of rays in a batch.
        batch: usize,
        /// The length of a ray, in metres.
        length: u32,
    },
    /// Hashing, saving and restoring, between steps.
    Rollback,
    /// Nothing: it records the [`path`](Measurement::path) of the last body.
    Path,
}

/// Something that is timed again and again in a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Timed {
    /// A step, with the actions before it.
    Step,
    /// The part of a multithreaded step in which only one thread worked.
    Serial,
    /// A batch of rays.
    Rays,
    /// Hashing the world.
    Hash,
    /// Saving a checkpoint over an earlier one.
    Save,
    /// Restoring the checkpoint of one step ago.
    Restore,
    /// The first step after a restore, which pays for any cache that the restore dropped.
    StepAfterRestore,
}

/// What a round found.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Measurement {
    /// Every time taken, in order, in seconds.
    pub seconds: BTreeMap<Timed, Vec<f64>>,
    /// Each of sweep2d's stages with its time in every step, in seconds.
    pub stages: Vec<(String, Vec<f64>)>,
    /// The number of sweep2d's parallel loops, each of which ends in a barrier, over all steps.
    pub barriers: usize,
    /// The number of bodies at the end, in one world.
    pub bodies: usize,
    /// The heap that one world holds at the end, or for [`Job::Rollback`] one checkpoint, in bytes.
    pub bytes: usize,
    /// The errors in the last poses.
    pub quality: Quality,
    /// The share of the rays that hit something, from 0 to 1.
    pub hit_share: f64,
    /// For [`Job::Path`], the position of the last body at the start and after every step, in metres.
    pub path: Vec<[f64; 2]>,
}

/// Errors in the last poses of a run, in metres. Each is `None` where the scene has nothing to measure it on.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Quality {
    /// The mean depth over the pairs of shapes that overlap though they should collide.
    pub mean_penetration: Option<f64>,
    /// The depth of the deepest such pair.
    pub worst_penetration: Option<f64>,
    /// The mean distance of a joint's anchors from where the joint allows them to be.
    pub mean_joint_gap: Option<f64>,
    /// The mean distance of a dynamic body from where it started.
    pub mean_drift: Option<f64>,
    /// The distance of the body that went farthest.
    pub worst_drift: Option<f64>,
}

impl Measurement {
    /// Keeps, for every timed operation, the shorter of this round's time and another round's.
    ///
    /// The engines are deterministic, so both rounds did the same work, and the difference is the machine's noise.
    pub fn keep_best(&mut self, other: &Self) {
        let mine = self.seconds.values_mut().chain(self.stages.iter_mut().map(|(_, times)| times));
        let theirs = other.seconds.values().chain(other.stages.iter().map(|(_, times)| times));
        for (best, &time) in mine.zip(theirs).flat_map(|(mine, theirs)| mine.iter_mut().zip(theirs)) {
            if time < *best {
                *best = time;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_of_rounds_is_taken_step_by_step() {
        let round = |times: [f64; 2]| Measurement {
            seconds: [(Timed::Step, times.to_vec())].into(),
            stages: vec![("solver".into(), times.map(|t| t / 2.0).to_vec())],
            ..Default::default()
        };
        let mut best = round([2.0, 8.0]);
        best.keep_best(&round([6.0, 4.0]));
        assert_eq!(best.seconds[&Timed::Step], [2.0, 4.0]);
        assert_eq!(best.stages[0].1, [1.0, 2.0]);
    }
}
