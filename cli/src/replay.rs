//! `sweep2d replay`: plays a recording alone, and checks every step's hash.

use std::collections::{HashMap, VecDeque};
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use sweep2d::{BodyId, BodyRef, JointId, Replay, ReplayError, World};
use sweep2d_scenes::Roster;

use crate::run::json::{Lines, Named};
use crate::{DIFFERENT, Failure, roster};

#[derive(clap::Args)]
pub struct Options {
    /// A file that `run --record` or a program's world wrote
    file: PathBuf,
    /// Print one JSON object a line: events, the last state, and a summary
    #[arg(long)]
    json: bool,
}

/// A replay, and the names of what it has made so far.
struct Playing {
    replay: Replay,
    upcoming: VecDeque<(u64, Roster)>,
    /// Each body's place in the order of creation, and its name.
    bodies: HashMap<BodyId, (usize, Option<String>)>,
    joints: HashMap<JointId, Option<String>>,
}

impl Playing {
    fn learn_names(&mut self) {
        let world = self.replay.world();
        while let Some((_, roster)) = self.upcoming.pop_front_if(|roster| roster.0 <= world.step_count()) {
            for (id, name) in roster.bodies.into_iter().filter_map(|(name, key)| Some((world.find_body(key?)?, name))) {
                self.bodies.insert(id, (self.bodies.len(), name));
            }
            self.joints
                .extend(roster.joints.into_iter().filter_map(|(name, key)| Some((world.find_joint(key?)?, name))));
        }
    }
}

impl Named for Playing {
    fn world(&self) -> &World {
        self.replay.world()
    }

    fn bodies(&self) -> impl Iterator<Item = (Option<&str>, BodyRef<'_>)> {
        let mut all: Vec<BodyRef> = self.world().bodies().collect();
        all.sort_by_key(|body| self.bodies.get(&body.id()).map_or(usize::MAX, |known| known.0));
        all.into_iter().map(|body| (self.body_name(body.id()), body))
    }

    fn body_name(&self, id: BodyId) -> Option<&str> {
        self.bodies.get(&id)?.1.as_deref()
    }

    fn joint_name(&self, id: JointId) -> Option<&str> {
        self.joints.get(&id)?.as_deref()
    }
}

pub fn execute(options: &Options, out: &mut impl Write) -> Result<ExitCode, Failure> {
    let name = options.file.display().to_string();
    let replay = Replay::load(&options.file).map_err(Failure::file(&options.file))?;
    if !replay.is_complete() {
        let _ = writeln!(io::stderr(), "warning: {name} is cut off; it holds {} whole steps", replay.frames());
    }
    let upcoming = roster::from_notes(replay.world(), replay.notes()).into();
    let mut playing = Playing { replay, upcoming, bodies: HashMap::new(), joints: HashMap::new() };
    let mut lines = options.json.then(|| Lines::new(&mut *out, playing.world()));
    playing.learn_names();
    let divergence = loop {
        let start = Instant::now();
        let (outcome, time) = (playing.replay.step(), start.elapsed());
        playing.learn_names();
        match outcome {
            Ok(true) => lines.iter_mut().try_for_each(|lines| lines.events(&playing, time))?,
            Ok(false) => break None,
            Err(error @ ReplayError::Diverged { .. }) => break Some(error),
            Err(source) => return Err(Failure::Replay { name, source }),
        }
    };
    match (lines, &divergence) {
        (Some(mut lines), _) => {
            lines.summary(&playing)?;
            divergence.iter().for_each(|error| drop(writeln!(io::stderr(), "{name}: {error}")));
        }
        (None, Some(error)) => writeln!(out, "{error}")?,
        (None, None) => {
            let (frames, world) = (playing.replay.frames(), playing.world());
            writeln!(out, "all {frames} steps match; step {} has hash {:016x}", world.step_count(), world.hash())?;
        }
    }
    Ok(if divergence.is_some() { ExitCode::from(DIFFERENT) } else { ExitCode::SUCCESS })
}
