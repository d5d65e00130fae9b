//! Plays a plan on a peer.

use crate::measure::{self, Rollback, Simulation};
use crate::plan::{Action, Body, Edit, Joint, Plan, Pose, Settings, Vector};
use crate::protocol::{self, Request};
use anyhow::{Context, Result, bail};
use std::{ops::Range, process::ExitCode};

/// Another engine's world. The handles that it is given are always live ones.
pub trait Peer: Send + Sized {
    /// A body's handle.
    type Body: Copy + Send;
    /// A joint's handle.
    type Joint: Copy + Send;

    /// Makes an empty world, inside a rayon pool of `threads` threads.
    fn new(settings: Settings, threads: usize) -> Result<Self>;
    /// Adds a body with its shapes, or says what about it the peer cannot do.
    fn add_body(&mut self, body: &Body) -> Result<Self::Body>;
    /// Adds a joint, or says what about it the peer cannot do.
    fn add_joint(&mut self, joint: &Joint, bodies: [Self::Body; 2]) -> Result<Self::Joint>;
    /// Removes a body and its joints.
    fn remove_body(&mut self, body: Self::Body);
    /// Removes a joint and wakes its bodies.
    fn remove_joint(&mut self, joint: Self::Joint);
    /// Changes a body and wakes it.
    fn edit(&mut self, body: Self::Body, edit: Edit);
    /// Sets the speed of the motor of the joint that `made_from` made, and wakes its bodies.
    fn set_motor_speed(&mut self, joint: Self::Joint, made_from: &Joint, speed: f32);
    /// Sets gravity and wakes `bodies`, which are all that there are.
    fn set_gravity(&mut self, gravity: Vector, bodies: impl Iterator<Item = Self::Body>);
    /// Takes one step.
    fn step(&mut self);
    /// Where a body is.
    fn pose(&self, body: Self::Body) -> Pose;
    /// See [`Simulation::cast_ray`].
    fn cast_ray(&self, from: Vector, to: Vector) -> bool;
    /// See [`Simulation::into_heap`].
    fn into_heap(self) -> usize;
    /// See [`Simulation::rollback`].
    fn rollback(&mut self) -> Option<&mut dyn Rollback> {
        None
    }
}

/// The `main` of a peer's runner.
pub fn serve<P: Peer>() -> ExitCode {
    protocol::serve(|request| {
        let Request::Measure(trial) = request else { bail!("only sweep2d's runner knows the scenes") };
        let text = std::fs::read(&trial.scene).with_context(|| format!("cannot read the plan {}", trial.scene))?;
        let plan: Plan = serde_json::from_slice(&text)?;
        Ok(serde_json::to_value(measure::run(&trial, &plan, || Player::<P>::new(&plan, trial.threads))?)?)
    })
}

struct Player<'a, P: Peer> {
    plan: &'a Plan,
    world: P,
    /// The handle of each of the plan's bodies so far, until it is removed.
    bodies: Vec<Option<P::Body>>,
    joints: Vec<P::Joint>,
    steps: usize,
    pending: &'a [(usize, Action)],
}

impl<'a, P: Peer> Player<'a, P> {
    fn new(plan: &'a Plan, threads: usize) -> Result<Self> {
        let world = P::new(plan.settings, threads)?;
        let (bodies, joints) = (Vec::with_capacity(plan.bodies.len()), Vec::with_capacity(plan.joints.len()));
        let mut player = Self { plan, world, bodies, joints, steps: 0, pending: &plan.actions };
        player.add(0..plan.first_bodies, 0..plan.first_joints)?;
        Ok(player)
    }

    fn body(&self, index: usize) -> Result<P::Body> {
        self.bodies[index].with_context(|| format!("body {index} is used after its removal"))
    }

    fn add(&mut self, bodies: Range<usize>, joints: Range<usize>) -> Result<()> {
        for body in &self.plan.bodies[bodies] {
            self.bodies.push(Some(self.world.add_body(body)?));
        }
        for joint in &self.plan.joints[joints] {
            let ends = [self.body(joint.bodies[0])?, self.body(joint.bodies[1])?];
            self.joints.push(self.world.add_joint(joint, ends)?);
        }
        Ok(())
    }

    fn apply(&mut self, action: &Action) -> Result<()> {
        match *action {
            Action::Add { ref bodies, ref joints } => self.add(bodies.clone(), joints.clone())?,
            Action::RemoveBody(body) => {
                self.world.remove_body(self.body(body)?);
                self.bodies[body] = None;
            }
            Action::RemoveJoint(joint) => self.world.remove_joint(self.joints[joint]),
            Action::Edit(body, edit) => self.world.edit(self.body(body)?, edit),
            Action::MotorSpeed(i, speed) => self.world.set_motor_speed(self.joints[i], &self.plan.joints[i], speed),
            Action::Gravity(gravity) => self.world.set_gravity(gravity, self.bodies.iter().copied().flatten()),
        }
        Ok(())
    }
}

impl<P: Peer> Simulation for Player<'_, P> {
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

    fn rollback(&mut self) -> Option<&mut dyn Rollback> {
        self.world.rollback()
    }
}
