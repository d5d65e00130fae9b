//! Resumes a scene from a saved world.

use std::collections::HashMap;

use sweep2d::World;

use super::Run;
use super::cut::{Cut, Cuts};
use super::executor::Executor;
use super::handles::Handles;
use super::names::Names;
use super::schedule::Command;
use crate::timeline::Subject;
use crate::{Error, Problem, Scene};

/// A body's or a joint's name, and its key if it is still in the world.
pub type Member = (Option<String>, Option<u64>);

/// What a run knows and its world does not: names, and the order of creation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Roster {
    /// The bodies, in order of creation.
    pub bodies: Vec<Member>,
    /// The joints, in order of creation.
    pub joints: Vec<Member>,
}

impl Roster {
    /// These bodies and joints, each in order of creation.
    pub fn new(bodies: Vec<Member>, joints: Vec<Member>) -> Self {
        Self { bodies, joints }
    }

    /// A world's bodies and joints in key order, with no names.
    pub fn nameless(world: &World) -> Self {
        Self {
            bodies: world.bodies().map(|body| (None, Some(body.key()))).collect(),
            joints: world.joints().map(|joint| (None, Some(joint.key()))).collect(),
        }
    }
}

impl Run {
    /// The bodies and joints made so far. The two numbers say how many of the first of each to leave out.
    pub fn roster(&self, [bodies, joints]: [usize; 2]) -> Roster {
        let Executor { world, bodies: all_bodies, joints: all_joints, .. } = &self.executor;
        Roster {
            bodies: members(&self.body_names, all_bodies, bodies, |id| Some(world.body(id).ok()?.key())),
            joints: members(&self.joint_names, all_joints, joints, |id| Some(world.joint(id).ok()?.key())),
        }
    }

    /// Goes on from a saved world, with the scene's actions from that world's step count on. They find what the world
    /// already holds by its name in the roster.
    ///
    /// # Errors
    /// Those of [`Run::new`], and if one of those actions names a body that the world does not have.
    pub fn resume(scene: &Scene, world: World, roster: &Roster) -> Result<Self, Error> {
        let run = Self::resume_unchecked(scene, world, roster, false)?;
        run.executor.dry_run(scene, &run.schedule).map(|()| run)
    }

    /// Does [`Run::resume`] for an [editable](Run::editable) run. It takes any world, however that was edited.
    ///
    /// # Errors
    /// Those of [`Run::new`].
    pub fn resume_editable(scene: &Scene, world: World, roster: &Roster) -> Result<Self, Error> {
        Self::resume_unchecked(scene, world, roster, true)
    }

    fn resume_unchecked(scene: &Scene, world: World, roster: &Roster, skips_missing: bool) -> Result<Self, Error> {
        let Self { executor, mut schedule, body_names, joint_names, mut body_paths, .. } = Self::new(scene)?;

        // Skip the commands that ran before the world was saved, and count what they made.
        let mut bodies_made = executor.bodies.ids.len();
        let mut joints_made = executor.joints.ids.len();
        let mut carved = Vec::new();
        while let Some(past) = schedule.pop_before(world.step_count()) {
            match past.command {
                Command::AddBody(_) => bodies_made += 1,
                Command::AddJoint(..) => joints_made += 1,
                Command::Cut(body, cut) if matches!(*cut, Cut::Carve(_)) => carved.push(body),
                _ => {}
            }
        }

        let matches_scene =
            has_names(&roster.bodies, &body_names, bodies_made) && has_names(&roster.joints, &joint_names, joints_made);

        // The remaining commands use the scene's indices. Change them to the indices of the resumed run.
        let bodies = Reindexed::new(&roster.bodies, body_names.into_vec(), bodies_made, |key| world.find_body(key));
        let joints = Reindexed::new(&roster.joints, joint_names.into_vec(), joints_made, |key| world.find_joint(key));
        let mut cuts = Cuts::default();
        cuts.carved.extend(carved.into_iter().map(|body| bodies.new_indices[body]));
        cuts.find_pieces(&world, &bodies.handles);
        for entry in schedule.iter_mut() {
            if let Command::Remove(Subject::Joint(joint)) | Command::Set(Subject::Joint(joint), _) = &mut entry.command
            {
                *joint = joints.new_indices[*joint];
            }
            for body in entry.command.bodies_mut() {
                *body = bodies.new_indices[*body];
                // An index past the end is a body that is yet to be made. `None` is one that the saved world lacks.
                if !skips_missing && bodies.handles.ids.get(*body) == Some(&None) && !cuts.carved.contains(body) {
                    let name = bodies.names[*body].as_deref().unwrap_or_default().into();
                    return Err(Error::at(entry.path, Problem::NotSaved(name)));
                }
            }
        }

        if !matches_scene {
            body_paths.replace_first(bodies_made, bodies.handles.ids.len());
        }

        let executor = Executor { world, bodies: bodies.handles, joints: joints.handles, cuts, skips_missing };
        Ok(Self {
            executor,
            schedule,
            body_names: Names::new(bodies.names),
            joint_names: Names::new(joints.names),
            body_paths,
            matches_scene,
        })
    }

    /// False if the run was resumed with a roster that does not list what the scene makes up to that step: as many
    /// bodies and joints, with the same names in the same order. The world is then probably from another scene.
    pub fn matches_scene(&self) -> bool {
        self.matches_scene
    }
}

/// Whether the members have exactly the first `made` of the names.
fn has_names(members: &[Member], names: &Names, made: usize) -> bool {
    members.iter().map(|(name, _)| name.as_deref()).eq((0..made).map(|index| names.get(index)))
}

fn members<Id: Copy>(
    names: &Names,
    handles: &Handles<Id>,
    skipped: usize,
    key_of: impl Fn(Id) -> Option<u64>,
) -> Vec<Member> {
    let member = |index| (names.get(index).map(String::from), handles.ids[index].and_then(&key_of));
    (skipped..handles.ids.len()).map(member).collect()
}

/// The bodies, or the joints, of a resumed run: first those of the roster, then those that the scene is yet to make.
struct Reindexed<Id> {
    handles: Handles<Id>,
    names: Vec<Option<Box<str>>>,
    /// The new index for each of the scene's indices. One that the roster lacks gets an index with no handle.
    new_indices: Vec<usize>,
}

impl<Id: Copy + Eq + std::hash::Hash> Reindexed<Id> {
    /// The first `made` of `scene_names` were made before the world was saved. `find` gives the handle for a key.
    fn new(
        roster: &[Member],
        mut scene_names: Vec<Option<Box<str>>>,
        made: usize,
        find: impl Fn(u64) -> Option<Id>,
    ) -> Self {
        let mut handles = Handles::default();
        let mut names = Vec::new();
        let mut index_by_name = HashMap::new();
        for (index, (name, key)) in roster.iter().enumerate() {
            handles.push(key.and_then(&find));
            names.push(name.as_deref().map(Box::from));
            index_by_name.insert(name.as_deref(), index);
        }
        let future_names = scene_names.split_off(made);
        let mut new_indices = Vec::new();
        for name in scene_names {
            if let Some(&index) = index_by_name.get(&name.as_deref()) {
                new_indices.push(index);
            } else {
                new_indices.push(names.len());
                handles.push(None);
                names.push(name);
            }
        }
        new_indices.extend(names.len()..names.len() + future_names.len());
        names.extend(future_names);
        Self { handles, names, new_indices }
    }
}
