//! Runs a scene on an engine. All three are driven by this same code.

use crate::math::{Pose, Vector};
use crate::measure::{self, Rollback, Simulation, StepReport};
use crate::protocol::Round;
use crate::runner;
use crate::timeline::{Action, Timeline, velocity_change};
use anyhow::{Context, Result};
use std::{ops::Range, process::ExitCode};
use sweep2d_scenes::{Body, Change, Joint, Point};

/// An engine's world. It is only given live handles, and definitions that [`Timeline::new`] has accepted.
pub trait Adapter: Send + Sized {
    /// A body's handle.
    type Body: Copy + Send;
    /// A joint's handle.
    type Joint: Copy + Send;

    /// Makes an empty world, inside a rayon pool of the round's threads, or fails if the round's variant does not suit it.
    fn new(timeline: &Timeline, round: &Round) -> Result<Self>;
    /// Adds a body with its shapes, or fails with what the engine does not support.
    fn add_body(&mut self, body: &Body) -> Result<Self::Body>;
    /// Adds a joint, or fails with what the engine does not support.
    fn add_joint(&mut self, joint: &Joint, bodies: [Self::Body; 2]) -> Result<Self::Joint>;
    /// Removes a body and its joints.
    fn remove_body(&mut self, body: Self::Body) -> Result<()>;
    /// Removes a joint and wakes its bodies.
    fn remove_joint(&mut self, joint: Self::Joint) -> Result<()>;
    /// Sets whichever of a body's position, angle, velocity and spin the change has, and wakes the body.
    fn set_body(&mut self, body: Self::Body, change: &Change) -> Result<()>;
    /// Applies an impulse at a world point, or else at the centre of mass, and wakes the body.
    fn apply_impulse(&mut self, body: Self::Body, impulse: Point, point: Option<Point>) -> Result<()>;
    /// Sets the speed of a joint's motor, and wakes its bodies. `definition` is what the joint was made from.
    fn set_motor_speed(&mut self, joint: Self::Joint, definition: &Joint, speed: f32) -> Result<()>;
    /// Sets gravity and wakes `bodies`, which are all the bodies in the world.
    fn set_gravity(&mut self, gravity: Point, bodies: impl Iterator<Item = Self::Body>) -> Result<()>;
    /// Takes one step.
    fn step(&mut self);
    /// Where a body is.
    fn pose(&self, body: Self::Body) -> Pose;
    /// See [`Simulation::cast_ray`].
    fn cast_ray(&self, from: Vector, to: Vector) -> bool;
    /// See [`Simulation::into_heap`].
    fn into_heap(self) -> usize;
    /// See [`Simulation::report`].
    fn report(&self) -> StepReport;
    /// See [`Simulation::rollback`].
    fn rollback(&mut self) -> Option<&mut dyn Rollback> {
        None
    }
}

/// The `main` of an engine's runner.
pub fn serve<A: Adapter>() -> ExitCode {
    runner::serve(|round, timeline| measure::run(round, timeline, || Driver::<A>::new(timeline, round)))
}

/// An engine's world, and how far along the timeline it is.
struct Driver<'a, A: Adapter> {
    timeline: &'a Timeline<'a>,
    world: A,
    /// The handle of each body made so far, by its index in the timeline. A removed body has `None`.
    bodies: Vec<Option<A::Body>>,
    joints: Vec<A::Joint>,
    steps: u64,
    /// The actions that are still to be applied.
    pending: &'a [(u64, Action<'a>)],
}

impl<'a, A: Adapter> Driver<'a, A> {
    fn new(timeline: &'a Timeline<'a>, round: &Round) -> Result<Self> {
        let scene = timeline.scene;
        let mut simulation = Self {
            timeline,
            world: A::new(timeline, round)?,
            bodies: Vec::with_capacity(timeline.bodies.len()),
            joints: Vec::with_capacity(timeline.joints.len()),
            steps: 0,
            pending: &timeline.actions,
        };
        simulation.add(0..scene.bodies.len(), 0..scene.joints.len())?;
        Ok(simulation)
    }

    fn body(&self, index: usize) -> Result<A::Body> {
        self.bodies[index].with_context(|| format!("body {index} is used after its removal"))
    }

    fn add(&mut self, bodies: Range<usize>, joints: Range<usize>) -> Result<()> {
        for body in &self.timeline.bodies[bodies] {
            self.bodies.push(Some(self.world.add_body(body)?));
        }
        for &(joint, [a, b]) in &self.timeline.joints[joints] {
            let ends = [self.body(a)?, self.body(b)?];
            self.joints.push(self.world.add_joint(joint, ends)?);
        }
        Ok(())
    }

    fn apply(&mut self, action: &Action) -> Result<()> {
        match *action {
            Action::Add { ref bodies, ref joints } => self.add(bodies.clone(), joints.clone())?,
            Action::RemoveBody(body) => {
                self.world.remove_body(self.body(body)?)?;
                self.bodies[body] = None;
            }
            Action::RemoveJoint(joint) => self.world.remove_joint(self.joints[joint])?,
            Action::SetBody { body, change } => self.world.set_body(self.body(body)?, change)?,
            Action::SetVelocity { body, velocity } => {
                self.world.set_body(self.body(body)?, &velocity_change(velocity))?
            }
            Action::SetMotorSpeed { joint, speed } => {
                let (definition, _) = self.timeline.joints[joint];
                self.world.set_motor_speed(self.joints[joint], definition, speed as f32)?;
            }
            Action::Impulse { body, impulse, point } => self.world.apply_impulse(self.body(body)?, impulse, point)?,
            Action::Gravity(gravity) => self.world.set_gravity(gravity, self.bodies.iter().copied().flatten())?,
        }
        Ok(())
    }
}

impl<A: Adapter> Simulation for Driver<'_, A> {
    fn advance(&mut self) -> Result<()> {
        while let [(after, action), later @ ..] = self.pending
            && *after == self.steps
        {
            self.apply(action)?;
            self.pending = later;
        }
        self.world.step();
        self.steps += 1;
        Ok(())
    }

    fn poses(&self) -> Result<Vec<Pose>> {
        Ok(self.bodies.iter().flatten().map(|&body| self.world.pose(body)).collect())
    }

    fn cast_ray(&self, from: Vector, to: Vector) -> Result<bool> {
        Ok(self.world.cast_ray(from, to))
    }

    fn into_heap(self) -> usize {
        self.world.into_heap()
    }

    fn report(&self) -> StepReport {
        self.world.report()
    }

    fn rollback(&mut self) -> Option<&mut dyn Rollback> {
        self.world.rollback()
    }
}
