//! Plays a scene in a world.

mod body_action;
mod capture;
mod cut;
mod executor;
mod handles;
mod names;
mod note;
mod paths;
mod query;
mod resume;
mod schedule;

use sweep2d::{BodyId, BodyRef, JointId, World};

use crate::timeline::Timeline;
use crate::{Error, Scene, Verb};
use executor::Executor;
use names::Names;
pub use note::Note;
use paths::BodyPaths;
pub use query::{Query, QueryReport};
pub use resume::{Member, Roster};
use schedule::Schedule;

/// [`Run::bodies`] starts from the world's bodies once the run has made more than this many for each of them. Finding
/// and sorting one body costs about as much as passing over that many removed ones.
const MAX_MADE_PER_LIVING: usize = 16;

/// A scene in play: its world, the names and order of creation of what is in it, and the actions still to come.
///
/// ```
/// use sweep2d_scenes::{Run, Scene};
///
/// let mut run = Run::new(&Scene::read(r#"{"bodies": [{"name": "stone"}]}"#)?)?;
/// run.run_to(60)?;
/// assert!((run.body("stone").unwrap().velocity().y + 10.0).abs() < 1e-3);
/// # Ok::<(), sweep2d_scenes::Error>(())
/// ```
#[derive(Clone)]
pub struct Run {
    executor: Executor,
    schedule: Schedule,
    body_names: Names,
    joint_names: Names,
    body_paths: BodyPaths,
    matches_scene: bool,
}

impl Run {
    /// Makes the scene's world, at step 0 and before any action.
    ///
    /// # Errors
    /// What [`Scene::check`] or the engine refuses, with its path of keys. Every action is tried on a copy of the world
    /// first, so a bad one is found now and not an hour into the run.
    pub fn new(scene: &Scene) -> Result<Self, Error> {
        let timeline = Timeline::resolve(scene)?;
        let executor = Executor::new(scene, &timeline)?;
        let schedule = schedule::compile(scene, &timeline)?;
        executor.dry_run(scene, &schedule)?;
        let added = timeline.actions.iter().filter_map(|&(index, _)| match &scene.actions[index].verb {
            Verb::Add { bodies, joints } => Some((Some(index), bodies, joints)),
            _ => None,
        });
        let (mut body_names, mut joint_names) = (Vec::new(), Vec::new());
        let mut body_paths = BodyPaths::default();
        for (action, bodies, joints) in [(None, &scene.bodies, &scene.joints)].into_iter().chain(added) {
            body_paths.push_list(body_names.len(), action);
            body_names.extend(bodies.iter().map(|body| body.name.as_deref().map(Box::from)));
            joint_names.extend(joints.iter().map(|joint| joint.name.as_deref().map(Box::from)));
        }
        Ok(Self {
            executor,
            schedule,
            body_names: Names::new(body_names),
            joint_names: Names::new(joint_names),
            body_paths,
            matches_scene: true,
        })
    }

    /// Does [`Run::new`] for a program that also edits the world. An action on a body that is gone is then skipped, and is
    /// no error.
    ///
    /// # Errors
    /// Those of [`Run::new`].
    pub fn editable(scene: &Scene) -> Result<Self, Error> {
        let mut run = Self::new(scene)?;
        run.executor.skips_missing = true;
        Ok(run)
    }

    /// The step count at which the next action runs, if any is left.
    pub fn next_action(&self) -> Option<u64> {
        self.schedule.iter().next().map(|next| next.after)
    }

    /// The world.
    pub fn world(&self) -> &World {
        &self.executor.world
    }

    /// The world, to step or edit it oneself. What is inserted this way has no name, and is not in [`Run::bodies`].
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.executor.world
    }

    /// The world alone. The names and the remaining actions are dropped.
    pub fn into_world(self) -> World {
        self.executor.world
    }

    /// Carries out the actions that are due at the world's step count, and returns what their queries found.
    ///
    /// # Errors
    /// If the engine refuses one, as when its body was removed through [`Run::world_mut`]. That action is dropped for
    /// this step.
    pub fn act(&mut self) -> Result<Vec<QueryReport>, Error> {
        let step = self.world().step_count();
        let mut reports = Vec::new();
        while let Some(due) = self.schedule.pop_before(step + 1) {
            self.executor.execute(due.command, &mut reports).map_err(|error| Error::at(due.path, error))?;
        }
        Ok(reports)
    }

    /// Calls [`Run::act`], then steps the world once.
    ///
    /// # Errors
    /// Those of [`Run::act`].
    pub fn step(&mut self) -> Result<Vec<QueryReport>, Error> {
        let reports = self.act()?;
        self.executor.world.step();
        Ok(reports)
    }

    /// Steps until the step counter reads `last`.
    ///
    /// # Errors
    /// Those of [`Run::act`].
    pub fn run_to(&mut self, last: u64) -> Result<(), Error> {
        while self.world().step_count() < last {
            self.step()?;
        }
        Ok(())
    }

    /// The bodies now in the world with their names, in order of creation. The pieces that cuts have made have no names,
    /// and come last in key order.
    pub fn bodies(&self) -> impl Iterator<Item = (Option<&str>, BodyRef<'_>)> {
        let Executor { world, bodies, cuts, .. } = &self.executor;
        // Going through all that were ever made is fastest, until most of them have been removed.
        let mut all = 0..bodies.ids.len();
        let mut living = Vec::new();
        if all.len() > MAX_MADE_PER_LIVING * world.body_count() {
            all = 0..0;
            living.extend(world.bodies().filter_map(|body| bodies.index_of(body.id())));
            living.sort_unstable();
        }
        let named = |index| Some((self.body_names.get(index), world.body(bodies.ids[index]?).ok()?));
        all.chain(living).filter_map(named).chain(cuts.pieces(world).map(|piece| (None, piece)))
    }

    /// The body of this name, if it is now in the world.
    pub fn body(&self, name: &str) -> Option<BodyRef<'_>> {
        let ids = &self.executor.bodies.ids;
        self.body_names.owners(name, ids.len()).find_map(|index| self.world().body(ids[index]?).ok())
    }

    /// The joint of this name, if it is now in the world.
    pub fn joint(&self, name: &str) -> Option<JointId> {
        let ids = &self.executor.joints.ids;
        self.joint_names
            .owners(name, ids.len())
            .find_map(|index| ids[index].filter(|&id| self.world().joint(id).is_ok()))
    }

    /// A body's name, even after it is removed, since its end events come later.
    pub fn body_name(&self, id: BodyId) -> Option<&str> {
        self.body_names.get(self.executor.bodies.index_of(id)?)
    }

    /// Where a body is written in the scene, as a path of keys such as `bodies[2]` or `actions[5].bodies[0]`.
    ///
    /// A body has none if a cut made it, or it was inserted through [`Run::world_mut`], or came with a saved world that does not
    /// [match the scene](Run::matches_scene).
    pub fn body_path(&self, id: BodyId) -> Option<String> {
        Some(self.body_paths.get(self.executor.bodies.index_of(id)?)?.to_string())
    }

    /// A joint's name, even after it is removed or broken.
    pub fn joint_name(&self, id: JointId) -> Option<&str> {
        self.joint_names.get(self.executor.joints.index_of(id)?)
    }

    /// [`Scene::from_world`], with the names kept.
    ///
    /// # Errors
    /// Those of [`Scene::from_world`].
    pub fn to_scene(&self) -> Result<Scene, Error> {
        Scene::from_named_world(self.world(), |id| self.body_name(id), |id| self.joint_name(id))
    }
}

impl AsMut<World> for Run {
    fn as_mut(&mut self) -> &mut World {
        self.world_mut()
    }
}
