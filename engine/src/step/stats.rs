//! What a step measures of itself.

use std::time::Duration;

/// The time that each stage of the last step took, and how much it had to do.
///
/// Times, `pairs`, `shared_islands`, `threads` and `barriers` can differ between runs that give the same result.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// Settling the edits made since the step before.
    pub edits: Duration,
    /// Finding pairs of shapes whose boxes overlap.
    pub broadphase: Duration,
    /// Finding contact points.
    pub narrowphase: Duration,
    /// Keeping the contact graph, its islands and their batches.
    pub graph: Duration,
    /// Solving contacts and joints.
    pub solver: Duration,
    /// Stopping fast bodies.
    pub continuous: Duration,
    /// Moving bodies, sensors and sleep.
    pub finish: Duration,
    /// Bodies that were simulated.
    pub awake_bodies: usize,
    /// Pairs of shapes whose boxes overlap, with an awake body.
    pub pairs: usize,
    /// Pairs that are within the contact margin.
    pub contacts: usize,
    /// Joints that were solved.
    pub joints: usize,
    /// Awake islands. One that has come apart counts as one for a few more steps.
    pub islands: usize,
    /// Awake islands that were so large that all the step's threads solved them together.
    pub shared_islands: usize,
    /// Awake bodies that the exact solver had. The bodies that those only touch are not counted.
    pub exact_bodies: usize,
    /// Contacts and joints that the exact solver had.
    pub exact_constraints: usize,
    /// Threads that were offered a share of the step. See [`Sharing`](crate::Sharing) for when a large step has only one.
    pub threads: usize,
    /// Loops that were shared among the threads. Each ends with a wait for its last task.
    pub barriers: usize,
    /// The part of the [`total`](Self::total) that was spent in those loops. One thread did the rest alone.
    pub shared: Duration,
}

impl Stats {
    /// The name and time of each stage, in order.
    pub fn stages(&self) -> impl Iterator<Item = (&'static str, Duration)> + use<> {
        [
            ("edits", self.edits),
            ("broadphase", self.broadphase),
            ("narrowphase", self.narrowphase),
            ("islands", self.graph),
            ("solver", self.solver),
            ("continuous", self.continuous),
            ("finish", self.finish),
        ]
        .into_iter()
    }

    /// These counts, with the times of an earlier piece of the same step added.
    pub(super) fn with_times_of(self, earlier: &Self) -> Self {
        Self {
            edits: self.edits + earlier.edits,
            broadphase: self.broadphase + earlier.broadphase,
            narrowphase: self.narrowphase + earlier.narrowphase,
            graph: self.graph + earlier.graph,
            solver: self.solver + earlier.solver,
            continuous: self.continuous + earlier.continuous,
            finish: self.finish + earlier.finish,
            barriers: self.barriers + earlier.barriers,
            shared: self.shared + earlier.shared,
            ..self
        }
    }

    /// The time of all stages together.
    pub fn total(&self) -> Duration {
        self.stages().map(|stage| stage.1).sum()
    }
}

/// Times stages on the user's clock if there is one, and otherwise on the system's.
#[derive(Clone, Copy)]
pub(crate) struct Stopwatch {
    clock: Option<fn() -> Duration>,
    start: Option<std::time::Instant>,
    last: Duration,
}

impl Stopwatch {
    pub fn start(clock: Option<fn() -> Duration>) -> Self {
        // In a browser the standard library has no clock, and asking for one panics.
        let has_system_clock = !cfg!(all(target_family = "wasm", target_os = "unknown"));
        let start = (has_system_clock && clock.is_none()).then(std::time::Instant::now);
        Self { clock, start, last: clock.map_or(Duration::ZERO, |clock| clock()) }
    }

    /// The time since the last lap, or since the start.
    pub fn lap(&mut self) -> Duration {
        let now = self.clock.map(|clock| clock()).or(self.start.map(|start| start.elapsed())).unwrap_or_default();
        now.saturating_sub(std::mem::replace(&mut self.last, now))
    }
}
