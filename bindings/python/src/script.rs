//! What goes with a world and is not in the engine: its names, and the actions of its scene.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use sweep2d::limits::{MAX_KEY, MIN_PIECE_KEY};
use sweep2d::{BodyId, JointId, World};
use sweep2d_scenes::{Member, Note, Roster, Run, Scene};

use crate::errors::{Result, value_error};

/// A thing that can have a name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Named {
    Body(BodyId),
    Joint(JointId),
}

impl Named {
    /// Its key, if it is in the world.
    fn key(self, world: &World) -> Option<u64> {
        match self {
            Self::Body(id) => world.body(id).ok().map(|body| body.key()),
            Self::Joint(id) => world.joint(id).ok().map(|joint| joint.key()),
        }
    }
}

#[derive(Clone, Default)]
struct Names {
    owners: HashMap<Arc<str>, Named>,
    names: HashMap<Named, Arc<str>>,
}

/// A scene in play. The run's own world is an empty one, for which the real one is swapped in when it is needed.
#[derive(Clone)]
struct Player {
    run: Run,
    /// The scene's text, if it has actions.
    scene: Option<Arc<str>>,
    /// How many of the run's bodies and joints have been given their names.
    named: [usize; 2],
}

/// Clones share their memory until one changes.
#[derive(Clone, Default)]
pub struct Script {
    names: Arc<Names>,
    player: Option<Arc<Player>>,
    checksum: Option<u32>,
    /// What has been made since the recording's last note.
    unnoted: Roster,
}

/// What a pickle holds besides a snapshot: the scene's text if actions are left, and how many of the first bodies and
/// joints in the snapshot's note are the scene's.
pub type Playback = (Option<String>, [usize; 2]);

impl Script {
    /// A scene's world at its start.
    pub fn start(scene: &Scene) -> Result<(World, Self)> {
        Ok(Self::of_run(Run::editable(scene)?, scene, Some(scene.checksum())))
    }

    /// Goes on from a saved world. Only the first `own` bodies and joints of its note are the scene's to act on.
    pub fn resume(world: World, note: &[u8], scene: &Scene, own: [usize; 2]) -> Result<(World, Self)> {
        let Note { mut roster, scene: checksum, .. } = Note::read_all(&world, [note]).swap_remove(0);
        let rest = |members: &mut Vec<Member>, own: usize| members.split_off(own.min(members.len()));
        let others = Roster::new(rest(&mut roster.bodies, own[0]), rest(&mut roster.joints, own[1]));
        let (world, mut script) = Self::of_run(Run::resume_editable(scene, world, &roster)?, scene, checksum);
        script.add_roster(&world, others);
        Ok((world, script))
    }

    fn of_run(mut run: Run, scene: &Scene, checksum: Option<u32>) -> (World, Self) {
        let mut world = std::mem::take(run.world_mut());
        let scene = run.next_action().map(|_| scene.to_json().into());
        let mut script =
            Self { player: Some(Arc::new(Player { run, scene, named: [0; 2] })), checksum, ..Self::default() };
        script.name_what_the_run_made(&mut world);
        (world, script)
    }

    /// A clone for a world that is not recording.
    pub fn copy(&self) -> Self {
        Self { unnoted: Roster::default(), ..self.clone() }
    }

    pub fn has_actions(&self) -> bool {
        self.next_action().is_some()
    }

    fn next_action(&self) -> Option<u64> {
        self.player.as_ref()?.run.next_action()
    }

    /// Carries out the actions that are due. If one is refused, the others still run.
    pub fn act(&mut self, world: &mut World) -> Result<()> {
        let mut result = Ok(());
        while self.next_action().is_some_and(|step| step <= world.step_count()) {
            result = result.and(self.with_run(world, |player| player.run.act()).transpose().map(drop));
            self.name_what_the_run_made(world);
        }
        Ok(result?)
    }

    fn with_run<T>(&mut self, world: &mut World, work: impl FnOnce(&mut Player) -> T) -> Option<T> {
        let player = Arc::make_mut(self.player.as_mut()?);
        std::mem::swap(world, player.run.world_mut());
        let result = work(player);
        std::mem::swap(world, player.run.world_mut());
        Some(result)
    }

    fn name_what_the_run_made(&mut self, world: &mut World) {
        let made = self.with_run(world, |Player { run, named, .. }| {
            let made = run.roster(*named);
            *named = [named[0] + made.bodies.len(), named[1] + made.joints.len()];
            made
        });
        self.add_roster(world, made.unwrap_or_default());
    }

    pub fn add_roster(&mut self, world: &World, roster: Roster) {
        let bodies =
            roster.bodies.into_iter().filter_map(|(name, key)| Some((Named::Body(world.find_body(key?)?), name)));
        let joints =
            roster.joints.into_iter().filter_map(|(name, key)| Some((Named::Joint(world.find_joint(key?)?), name)));
        bodies.chain(joints).for_each(|(made, name)| self.add(world, made, name));
    }

    /// Refuses a name that something in the world has.
    pub fn check_free(&self, world: &World, name: Option<&str>) -> Result<()> {
        match name.filter(|name| self.owner(world, name).is_some()) {
            Some(name) => Err(value_error(format!("the name {name:?} is already in use"))),
            None => Ok(()),
        }
    }

    /// Takes in something that has just been made.
    pub fn add(&mut self, world: &World, made: Named, name: Option<String>) {
        if let Some(name) = name.as_deref().map(Arc::<str>::from) {
            let Names { owners, names } = Arc::make_mut(&mut self.names);
            if let Some(earlier) = owners.insert(name.clone(), made) {
                names.remove(&earlier);
            }
            names.insert(made, name);
        }
        if world.is_recording() {
            let Roster { bodies, joints, .. } = &mut self.unnoted;
            if matches!(made, Named::Body(_)) { bodies } else { joints }.push((name, made.key(world)));
        }
    }

    pub fn forget(&mut self, removed: Named) {
        if let Some(name) = self.names.names.get(&removed).cloned() {
            let Names { owners, names } = Arc::make_mut(&mut self.names);
            owners.remove(&name);
            names.remove(&removed);
        }
    }

    pub fn name(&self, thing: Named) -> Option<&str> {
        self.names.names.get(&thing).map(|name| &**name)
    }

    pub fn owner(&self, world: &World, name: &str) -> Option<Named> {
        self.names.owners.get(name).copied().filter(|owner| owner.key(world).is_some())
    }

    /// The note of a snapshot. It lists what the scene has made, and then the rest but for the pieces of cuts.
    pub fn note(&mut self, world: &mut World) -> Note {
        let mut roster = self.with_run(world, |player| player.run.roster([0; 2])).unwrap_or_default();
        let add_others = |members: &mut Vec<Member>, all: &mut dyn Iterator<Item = (Named, u64)>| {
            let listed: HashSet<u64> = members.iter().filter_map(|&(_, key)| key).collect();
            for (thing, key) in all.filter(|(_, key)| !listed.contains(key)) {
                let name = self.name(thing).map(String::from);
                if name.is_some() || !(MIN_PIECE_KEY..=MAX_KEY).contains(&key) {
                    members.push((name, Some(key)));
                }
            }
        };
        add_others(&mut roster.bodies, &mut world.bodies().map(|body| (Named::Body(body.id()), body.key())));
        add_others(&mut roster.joints, &mut world.joints().map(|joint| (Named::Joint(joint.id()), joint.key())));
        Note::new(world.step_count(), roster, self.checksum)
    }

    pub fn playback(&self) -> Playback {
        let Some(player) = &self.player else { return (None, [0; 2]) };
        (player.scene.as_deref().filter(|_| self.has_actions()).map(String::from), player.named)
    }

    /// Has the next note of a recording that has just begun list everything.
    pub fn begin_notes(&mut self, world: &mut World) {
        self.unnoted = self.note(world).roster;
        self.record_note(world);
    }

    /// Tells the recording what has been made since the last call.
    pub fn record_note(&mut self, world: &mut World) {
        if !(self.unnoted.bodies.is_empty() && self.unnoted.joints.is_empty()) {
            world.record_note(&Note::new(world.step_count(), std::mem::take(&mut self.unnoted), None).into_bytes());
        }
    }
}
