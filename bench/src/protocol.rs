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
    /// Whether another thread keeps a core busy meanwhile.
    pub busy_core: bool,
    /// sweep2d's SIMD path.
    pub simd: SimdPath,
    /// What Box2D reserves.
    pub capacity: Capacity,
    /// How the engine departs from its defaults, if it does.
    pub variant: Option<Variant>,
}

/// sweep2d's `Simd`, which `race` cannot name since it links no engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[allow(missing_docs, reason = "each variant means what the engine's of that name means")]
pub enum SimdPath {
    Auto,
    Portable,
    Avx2,
    Avx512,
}

/// The most of each thing that a Box2D world held. Its own benchmarks reserve that much in advance.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each field is a count")]
pub struct Capacity {
    pub static_shapes: i32,
    pub dynamic_shapes: i32,
    pub static_bodies: i32,
    pub dynamic_bodies: i32,
    pub contacts: i32,
}

/// A departure from one engine's defaults. The other engines refuse it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Variant {
    /// sweep2d with `Solver::Fast`.
    FastSolver,
    /// sweep2d with contacts of [`PEER_CONTACT_HERTZ`].
    PeerStiffness,
    /// sweep2d with `Sharing::Always`.
    AlwaysShare,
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
    /// The same, with 10 ms of a game's drawing after each.
    Frames,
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
    /// Making the world and inserting what the scene starts with.
    Build,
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
    /// The mean number of awake bodies in a step.
    pub awake_bodies: f64,
    /// The greater of the latencies between the cores before and after a round on several threads, in seconds.
    pub core_latency: Option<f64>,
    /// What Box2D would have had to reserve.
    pub capacity: Capacity,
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
