//! Carries out a scene's commands on a world.

use sweep2d::{self as engine, BodyId, JointId, World};

use super::cut::Cuts;
use super::handles::Handles;
use super::query::{self, QueryReport};
use super::schedule::{Command, Schedule, ScheduledCommand, locate_body_error};
use crate::model::convert::{narrow, to_position, to_vec2};
use crate::timeline::{KeyPath, Subject, Timeline};
use crate::{Change, Error, Joint, Scene, Spring, Verb};

/// A world, with the handles of the bodies and joints that the scene has made in it so far.
#[derive(Clone)]
pub(super) struct Executor {
    pub world: World,
    pub bodies: Handles<BodyId>,
    pub joints: Handles<JointId>,
    pub cuts: Cuts,
    /// Whether a command on any body that is gone is skipped.
    pub skips_missing: bool,
}

impl Executor {
    /// Makes the world with the bodies and joints that the scene starts with.
    pub fn new(scene: &Scene, timeline: &Timeline) -> Result<Self, Error> {
        let world = World::with_settings(scene.world.to_engine()).map_err(|error| Error::at("world", error))?;
        let mut executor = Self {
            world,
            bodies: Handles::default(),
            joints: Handles::default(),
            cuts: Cuts::default(),
            skips_missing: false,
        };
        for (index, body) in scene.bodies.iter().enumerate() {
            let path = KeyPath { action: None, list: "bodies", index };
            let inserted = body.to_engine().and_then(|definition| executor.world.insert(definition));
            let id = inserted.map_err(|error| locate_body_error(path, body, error))?;
            executor.bodies.push(Some(id));
        }
        for (index, (joint, &bodies)) in scene.joints.iter().zip(&timeline.joint_bodies).enumerate() {
            executor.add_joint(joint, bodies).map_err(|error| Error::at(format!("joints[{index}]"), error))?;
        }
        Ok(executor)
    }

    /// Executes every command on a copy of the world, with no steps between, to find any that the engine refuses.
    pub fn dry_run(&self, scene: &Scene, schedule: &Schedule) -> Result<(), Error> {
        if schedule.is_empty() {
            return Ok(());
        }
        let mut copy = self.clone();
        for ScheduledCommand { path, command, .. } in schedule.iter() {
            let Err(error) = copy.execute(command.clone(), &mut Vec::new()) else { continue };
            let verb = path.action.map(|action| &scene.actions[action].verb);
            return Err(match (command, verb) {
                (Command::AddBody(_), Some(Verb::Add { bodies, .. })) => {
                    locate_body_error(*path, &bodies[path.index], error)
                }
                _ => Error::at(path, error),
            });
        }
        Ok(())
    }

    /// A query adds its result to `reports`.
    pub fn execute(&mut self, mut command: Command, reports: &mut Vec<QueryReport>) -> engine::Result<()> {
        if command.bodies_mut().iter().any(|&body| self.skips(body)) {
            if matches!(command, Command::AddJoint(..)) {
                self.joints.push(None);
            }
            return Ok(());
        }
        match command {
            Command::AddBody(body) => self.bodies.push(Some(self.world.insert(*body)?)),
            Command::AddJoint(joint, bodies) => self.add_joint(&joint, bodies)?,
            Command::Remove(Subject::Body(body)) => self.world.remove(self.bodies.id(body))?,
            Command::Set(Subject::Body(body), change) => self.change_body(self.bodies.id(body), &change)?,
            Command::Remove(Subject::Joint(joint)) => {
                if let Some(id) = self.unbroken_joint(joint) {
                    self.world.remove_joint(id)?;
                }
            }
            Command::Set(Subject::Joint(joint), change) => {
                if let Some(id) = self.unbroken_joint(joint) {
                    self.change_joint(id, &change)?;
                }
            }
            Command::Impulse(body, impulse, point) => {
                let mut body = self.world.body_mut(self.bodies.id(body))?;
                match point {
                    Some(point) => body.apply_impulse_at(impulse, point)?,
                    None => body.apply_impulse(impulse)?,
                }
            }
            Command::Gravity(gravity) => self.world.set_gravity(gravity)?,
            Command::Explode(explosion) => drop(self.world.explode(explosion)?),
            Command::BodyAction(body, action) => action.apply(&mut self.world, self.bodies.id(body))?,
            Command::Cut(body, cut) => self.cuts.apply(&mut self.world, (self.bodies.id(body), body), *cut)?,
            Command::Query(verb) => reports.push(query::execute(&self.world, &verb)?),
        }
        Ok(())
    }

    /// A scene cannot know whether anything will be left of a body that it carves, so an action on one that is gone is
    /// skipped and is not an error.
    fn skips(&self, body: usize) -> bool {
        (self.skips_missing || self.cuts.carved.contains(&body))
            && self.bodies.ids[body].is_none_or(|id| self.world.body(id).is_err())
    }

    /// The joint's handle, if it is still in the world. A scene cannot know whether a joint will have broken, so an
    /// action on a broken joint is skipped and is not an error.
    fn unbroken_joint(&self, index: usize) -> Option<JointId> {
        self.joints.ids[index].filter(|&id| self.world.joint(id).is_ok())
    }

    fn add_joint(&mut self, joint: &Joint, bodies: [usize; 2]) -> engine::Result<()> {
        let definition = joint.to_engine(bodies.map(|body| self.bodies.id(body)));
        self.joints.push(Some(self.world.insert_joint(definition)?));
        Ok(())
    }

    fn change_body(&mut self, id: BodyId, change: &Change) -> engine::Result<()> {
        let mut body = self.world.body_mut(id)?;
        if let Some(kind) = change.kind {
            body.set_kind(kind.to_engine())?;
        }
        if let Some(enabled) = change.enabled {
            body.set_enabled(enabled)?;
        }
        if let Some(frozen) = change.frozen {
            body.set_frozen(frozen)?;
        }
        if let Some(solver) = change.solver {
            body.set_solver(Some(solver))?;
        }
        if let Some(gravity) = change.gravity {
            body.set_gravity(gravity.into_option().map(to_vec2))?;
        }
        if let Some(locked) = change.lock_x {
            body.set_lock_x(locked)?;
        }
        if let Some(locked) = change.lock_y {
            body.set_lock_y(locked)?;
        }
        if let Some(position) = change.position {
            body.set_position(to_position(position))?;
        }
        if let Some(angle) = change.angle {
            body.set_angle(angle)?;
        }
        if let Some(velocity) = change.velocity {
            body.set_velocity(to_vec2(velocity))?;
        }
        if let Some(spin) = change.spin {
            body.set_spin(narrow(spin))?;
        }
        if let Some(mask) = change.mask {
            for shape in self.world.body(id)?.shapes().collect::<Vec<_>>() {
                let filter = self.world.shape(shape)?.definition().filter.mask(mask);
                self.world.shape_mut(shape)?.set_filter(filter)?;
            }
        }
        Ok(())
    }

    fn change_joint(&mut self, id: JointId, change: &Change) -> engine::Result<()> {
        let mut joint = self.world.joint_mut(id)?;
        if let Some(speed) = change.motor_speed {
            joint.set_motor_speed(narrow(speed))?;
        }
        if let Some(limits) = change.limits {
            joint.set_limits(limits.into_option().map(|limits| limits.map(narrow)))?;
        }
        if let Some(spring) = change.spring {
            joint.set_spring(spring.into_option().map(Spring::to_engine))?;
        }
        Ok(())
    }
}
