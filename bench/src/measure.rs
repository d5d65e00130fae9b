//! The timing loops, which are the same for every engine.

use crate::machine::{Drawing, beside_busy_thread, core_latency};
use crate::math::{Pose, Vector, to_f32};
use crate::protocol::{Capacity, Job, Measurement, Round, Timed};
use crate::quality;
use crate::timeline::Timeline;
use anyhow::{Context, Result, ensure};
use rand::{Rng, SeedableRng};
use rayon::prelude::*;
use std::hint::black_box;
use std::time::{Duration, Instant};

/// An engine that is running a scene.
pub trait Simulation: Send {
    /// Applies the actions that are due, then takes one step.
    fn advance(&mut self) -> Result<()>;

    /// The poses of the bodies that have not been removed, in order of creation.
    fn poses(&self) -> Result<Vec<Pose>>;

    /// Finds the closest hit of a ray, and returns whether there is one.
    fn cast_ray(&self, from: Vector, to: Vector) -> Result<bool>;

    /// Destroys the world and returns the heap that it held, in bytes.
    fn into_heap(self) -> usize;

    /// What the engine says of its last step.
    fn report(&self) -> StepReport;

    /// The means to save and restore the world, if the engine has checkpoints.
    fn rollback(&mut self) -> Option<&mut dyn Rollback> {
        None
    }
}

/// What an engine says of a step. Only the count of awake bodies comes from all of them.
#[derive(Default)]
pub struct StepReport {
    /// Dynamic bodies that are not asleep, and kinematic ones that move.
    pub awake_bodies: usize,
    /// The name and time of each stage.
    pub stages: Vec<(&'static str, Duration)>,
    /// The time in which only one thread worked.
    pub serial: Option<Duration>,
    /// The loops that threads shared.
    pub barriers: usize,
    /// See [`Measurement::capacity`].
    pub capacity: Capacity,
}

/// A world with room for one checkpoint.
pub trait Rollback {
    /// Takes one step, with no actions.
    fn step(&mut self);

    /// The state hash, if the engine has one.
    fn hash(&self) -> Option<u64>;

    /// Saves the world over the checkpoint.
    fn save(&mut self) -> Result<()>;

    /// Returns the world to the checkpoint.
    fn restore(&mut self) -> Result<()>;

    /// Drops the checkpoint and returns the bytes that it did not share with the world.
    fn discard(&mut self) -> usize;
}

/// Runs a round inside a rayon pool of the round's thread count. `start` makes a world that has yet to take its first step.
///
/// # Errors
/// If the engine refuses the scene or the job, or ends with bodies missing or with a pose that is not finite.
pub fn run<S: Simulation>(
    round: &Round,
    timeline: &Timeline,
    start: impl Fn() -> Result<S> + Sync,
) -> Result<Measurement> {
    ensure!(timeline.scene.steps > 0, "the scene has no steps to time");
    let job = || match round.job {
        Job::Steps => steps(timeline, &start, None),
        Job::Frames => steps(timeline, &start, Some(Drawing::default())),
        Job::Worlds(count) => worlds(timeline, (0..count).map(|_| start()).collect::<Result<_>>()?),
        Job::Rays { batch, length } => rays(timeline, start()?, batch, length as f32),
        Job::Rollback => rollback(timeline, start()?.rollback().context("this engine has no checkpoints")?),
        Job::Path => path(timeline, start()?),
    };
    let latency = || if round.threads > 1 { core_latency() } else { None };
    let before = latency();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(round.threads).build()?;
    let measurement = if round.busy_core { beside_busy_thread(|| pool.install(job)) } else { pool.install(job) }?;
    Ok(Measurement { core_latency: before.zip(latency()).map(|(before, after)| before.max(after)), ..measurement })
}

impl Measurement {
    fn time<T>(&mut self, what: Timed, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = black_box(work());
        let seconds = start.elapsed().as_secs_f64();
        self.seconds.entry(what).or_default().push(seconds);
        result
    }

    fn record_quality(&mut self, timeline: &Timeline, world: &impl Simulation) -> Result<()> {
        let poses = world.poses()?;
        self.bodies = poses.len();
        self.quality = quality::evaluate(timeline, &poses)?;
        Ok(())
    }
}

fn steps<S: Simulation>(
    timeline: &Timeline,
    start: impl Fn() -> Result<S>,
    mut drawing: Option<Drawing>,
) -> Result<Measurement> {
    let mut measurement = Measurement::default();
    let mut world = measurement.time(Timed::Build, start)?;
    for _ in 0..timeline.scene.steps {
        measurement.time(Timed::Step, || world.advance())?;
        let StepReport { awake_bodies, stages, serial, barriers, capacity } = world.report();
        measurement.awake_bodies += awake_bodies as f64 / timeline.scene.steps as f64;
        measurement.barriers += barriers;
        measurement.capacity = capacity;
        if let Some(serial) = serial {
            measurement.seconds.entry(Timed::Serial).or_default().push(serial.as_secs_f64());
        }
        for (stage, (name, time)) in stages.into_iter().enumerate() {
            if stage == measurement.stages.len() {
                measurement.stages.push((name.into(), Vec::new()));
            }
            measurement.stages[stage].1.push(time.as_secs_f64());
        }
        if let Some(drawing) = &mut drawing {
            drawing.draw();
        }
    }
    measurement.record_quality(timeline, &world)?;
    measurement.bytes = world.into_heap();
    Ok(measurement)
}

fn path(timeline: &Timeline, mut world: impl Simulation) -> Result<Measurement> {
    let mut measurement = Measurement::default();
    for step in 0..=timeline.scene.steps {
        if step > 0 {
            world.advance()?;
        }
        let position = world.poses()?.last().context("there is no body to follow")?.position;
        ensure!(position.iter().all(|c| c.is_finite()), "the last body is at {position:?} after {step} steps");
        measurement.path.push(position);
    }
    Ok(measurement)
}

fn worlds<S: Simulation>(timeline: &Timeline, mut worlds: Vec<S>) -> Result<Measurement> {
    let mut measurement = Measurement::default();
    for _ in 0..timeline.scene.steps {
        measurement.time(Timed::Step, || worlds.par_iter_mut().try_for_each(S::advance))?;
    }
    measurement.record_quality(timeline, worlds.first().context("there are no worlds to time")?)?;
    let count = worlds.len();
    measurement.bytes = worlds.into_iter().map(S::into_heap).sum::<usize>() / count;
    Ok(measurement)
}

/// Each ray starts between two bodies picked at random, and points anywhere.
fn rays(timeline: &Timeline, mut world: impl Simulation, batch: usize, length: f32) -> Result<Measurement> {
    let bodies = &timeline.scene.bodies;
    ensure!(!bodies.is_empty(), "there are no bodies to cast rays among");
    let mut random = rand_pcg::Pcg32::seed_from_u64(1);
    let mut ray = || {
        let [a, b] = [(); 2].map(|()| to_f32(bodies[random.random_range(0..bodies.len())].position));
        let along: f32 = random.random();
        let from = [0, 1].map(|axis| a[axis] + along * (b[axis] - a[axis]));
        let (sin, cos) = random.random_range(0.0..std::f32::consts::TAU).sin_cos();
        (from, [from[0] + length * cos, from[1] + length * sin])
    };
    let mut measurement = Measurement::default();
    let mut hits = 0;
    for _ in 0..timeline.scene.steps {
        let rays: Vec<_> = (0..batch).map(|_| ray()).collect();
        measurement.time(Timed::Step, || world.advance())?;
        let cast = |&(from, to): &_| world.cast_ray(from, to).map(usize::from);
        hits += measurement.time(Timed::Rays, || rays.iter().map(cast).sum::<Result<usize>>())?;
    }
    measurement.hit_share = hits as f64 / (batch as u64 * timeline.scene.steps) as f64;
    Ok(measurement)
}

/// Steps before the timing starts, in which contacts form and buffers grow to their size.
const ROLLBACK_WARM_UP: usize = 10;

fn rollback(timeline: &Timeline, world: &mut dyn Rollback) -> Result<Measurement> {
    for _ in 0..ROLLBACK_WARM_UP {
        world.step();
        world.save()?;
    }
    let mut measurement = Measurement::default();
    for _ in 0..timeline.scene.steps {
        measurement.time(Timed::Step, || world.step());
        let saved = measurement.time(Timed::Hash, || world.hash());
        measurement.time(Timed::Save, || world.save())?;
        world.step();
        measurement.time(Timed::Restore, || world.restore())?;
        ensure!(world.hash() == saved, "restoring a checkpoint did not bring back its hash");
        measurement.time(Timed::StepAfterRestore, || world.step());
    }
    if world.hash().is_none() {
        measurement.seconds.remove(&Timed::Hash);
    }
    measurement.bytes = world.discard();
    Ok(measurement)
}
