//! A run that can be rewound. It keeps checkpoints and the user's inputs, and since steps are deterministic, any moment
//! between two checkpoints is found by playing on from the earlier.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use sweep2d::{BodyKind, Position, QueryFilter, Settings, World};
use sweep2d_scenes::{Run, Scene, Verb};

/// The page only ever shows an error's message, so errors need no type of their own.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Steps from one checkpoint to the next, which bounds the work of a seek.
const CHECKPOINT_INTERVAL: u64 = 15;

/// How many bodies all checkpoints hold together, at about a kilobyte each.
const BODY_BUDGET: usize = 200_000;

/// The fewest and the most checkpoints to keep.
const CHECKPOINT_COUNT: RangeInclusive<usize> = 8..=480;

/// What the user does to the world.
#[derive(Clone, Copy)]
pub enum Input {
    /// Grabs the nearest dynamic body within a distance of a point.
    Grab(Position, f32),
    Drag(Position),
    Release,
    Settings(Settings),
}

#[derive(Clone)]
struct State {
    run: Run,
    /// Whether the user has changed the world at any earlier step, or at this one.
    edited: bool,
}

impl State {
    fn step(&self) -> u64 {
        self.run.world().step_count()
    }

    /// Returns whether the input had anything to act on. If not, or if it is refused, nothing has changed.
    fn apply(&mut self, input: Input) -> Result<bool> {
        let world = self.run.world_mut();
        let grabbed = world.grabs().next().map(|(body, _)| body);
        match (input, grabbed) {
            (Input::Grab(point, reach), _) => {
                let filter = QueryFilter::new().kinds(&[BodyKind::Dynamic]).sensors(true);
                let Some(hit) = world.closest_point(point, reach, filter)? else { return Ok(false) };
                world.grab(hit.target.body, point)?;
                if let Some(other) = grabbed.filter(|&body| body != hit.target.body) {
                    world.release(other);
                }
            }
            (Input::Drag(target), Some(body)) => world.drag(body, target)?,
            (Input::Release, Some(body)) => _ = world.release(body),
            (Input::Drag(_) | Input::Release, None) => return Ok(false),
            (Input::Settings(settings), _) => world.set_settings(settings)?,
        }
        self.edited = true;
        Ok(true)
    }
}

pub struct History {
    now: State,
    /// Each is taken before the inputs of its step are applied. There is always at least one.
    checkpoints: VecDeque<State>,
    max_checkpoints: usize,
    /// Each with the step count at which it came, in order.
    inputs: Vec<(u64, Input)>,
    /// The latest step that has been recorded.
    end: u64,
}

impl History {
    pub fn new(scene: &Scene) -> Result<Self> {
        let mut run = Run::new(scene)?;
        run.world_mut().set_stats_clock(crate::clock);
        let added = scene.actions.iter().map(|action| match &action.verb {
            Verb::Add { bodies, .. } => bodies.len(),
            _ => 1,
        });
        let max_checkpoints = (BODY_BUDGET / (1 + scene.bodies.len() + added.sum::<usize>()))
            .clamp(*CHECKPOINT_COUNT.start(), *CHECKPOINT_COUNT.end());
        let now = State { run, edited: false };
        Ok(Self { checkpoints: [now.clone()].into(), now, max_checkpoints, inputs: Vec::new(), end: 0 })
    }

    pub fn run(&self) -> &Run {
        &self.now.run
    }

    pub fn world(&self) -> &World {
        self.now.run.world()
    }

    pub fn is_edited(&self) -> bool {
        self.now.edited
    }

    /// The point that is grabbed, and where it is being pulled to.
    pub fn grab_points(&self) -> Option<[Position; 2]> {
        let (body, grab) = self.world().grabs().next()?;
        Some([self.world().body(body).ok()?.pose().to_world(grab.anchor), grab.target])
    }

    /// The steps that it can seek to.
    pub fn range(&self) -> RangeInclusive<u64> {
        self.checkpoints[0].step()..=self.end
    }

    /// Acts on the world now, which discards the recorded future. Returns whether there was anything to act on.
    pub fn input(&mut self, input: Input) -> Result<bool> {
        let step = self.now.step();
        if !self.now.apply(input)? {
            return Ok(false);
        }
        self.inputs.truncate(self.inputs.partition_point(|&(at, _)| at <= step));
        self.checkpoints.retain(|checkpoint| checkpoint.step() <= step);
        self.inputs.push((step, input));
        // If a change of settings cuts the recording during a recorded grab, that grab's release has just been
        // discarded. Release it now, or the body would stay grabbed for good.
        if std::mem::replace(&mut self.end, step) > step && matches!(input, Input::Settings(_)) {
            self.input(Input::Release)?;
        }
        Ok(true)
    }

    /// Takes one step: along the recording if there is more of it, and else a new one.
    pub fn step(&mut self) -> Result<()> {
        self.now.run.step()?;
        let step = self.now.step();
        if step > self.end && step.is_multiple_of(CHECKPOINT_INTERVAL) {
            if self.checkpoints.len() == self.max_checkpoints {
                self.checkpoints.pop_front();
                let oldest = self.checkpoints[0].step();
                self.inputs.retain(|&(at, _)| at >= oldest);
            }
            self.checkpoints.push_back(self.now.clone());
        }
        self.end = self.end.max(step);
        self.replay_inputs()
    }

    /// Goes to the step of its range that is nearest this one.
    pub fn seek(&mut self, step: u64) -> Result<()> {
        let step = step.clamp(*self.range().start(), self.end);
        let checkpoint = &self.checkpoints[self.checkpoints.partition_point(|state| state.step() <= step) - 1];
        if !(checkpoint.step()..=step).contains(&self.now.step()) {
            self.now = checkpoint.clone();
            self.replay_inputs()?;
        }
        (self.now.step()..step).try_for_each(|_| self.step())
    }

    fn replay_inputs(&mut self) -> Result<()> {
        let step = self.now.step();
        let due = &self.inputs[self.inputs.partition_point(|&(at, _)| at < step)..];
        due.iter().take_while(|&&(at, _)| at == step).try_for_each(|&(_, input)| self.now.apply(input).map(drop))
    }
}
