//! `sweep2d replay`: plays a recording, which needs no scene, and checks every step's hash.
//!
//! The hashes of another simulation version say nothing, so such a recording is only played.

use std::collections::{HashMap, VecDeque};
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use sweep2d::{BodyId, BodyRef, JointId, Replay, ReplayError, SIMULATION_VERSION, World};
use sweep2d_scenes::Note;

use crate::failure::Failure;
use crate::messages;
use crate::run::{JsonLines, NamedWorld};
use crate::status::DIFFERENT;

#[derive(clap::Args)]
pub struct Options {
    /// A file that `run --record` or a program's world wrote
    file: PathBuf,
    /// Print one JSON object a line: events, the last state, and a summary
    #[arg(long)]
    json: bool,
}

/// A replay, with the names of the bodies and joints that it has created so far.
struct NamedReplay {
    replay: Replay,
    /// The notes for steps that have not been played yet.
    later_notes: VecDeque<Note>,
    bodies: HashMap<BodyId, KnownBody>,
    joint_names: HashMap<JointId, Option<String>>,
}

struct KnownBody {
    creation_index: usize,
    name: Option<String>,
}

impl NamedReplay {
    fn new(replay: Replay) -> Self {
        let later_notes = Note::read_all(replay.world(), replay.notes()).into();
        let mut named = Self { replay, later_notes, bodies: HashMap::new(), joint_names: HashMap::new() };
        named.read_due_notes();
        named
    }

    /// Takes in the names from the notes up to the present step.
    fn read_due_notes(&mut self) {
        let world = self.replay.world();
        while let Some(note) = self.later_notes.pop_front_if(|note| note.step <= world.step_count()) {
            for (name, key) in note.roster.bodies {
                if let Some(id) = key.and_then(|key| world.find_body(key)) {
                    self.bodies.insert(id, KnownBody { creation_index: self.bodies.len(), name });
                }
            }
            for (name, key) in note.roster.joints {
                if let Some(id) = key.and_then(|key| world.find_joint(key)) {
                    self.joint_names.insert(id, name);
                }
            }
        }
    }
}

impl NamedWorld for NamedReplay {
    fn world(&self) -> &World {
        self.replay.world()
    }

    fn bodies(&self) -> impl Iterator<Item = (Option<&str>, BodyRef<'_>)> {
        let mut all: Vec<BodyRef> = self.world().bodies().collect();
        all.sort_by_key(|body| self.bodies.get(&body.id()).map_or(usize::MAX, |known| known.creation_index));
        all.into_iter().map(|body| (self.body_name(body.id()), body))
    }

    fn body_name(&self, id: BodyId) -> Option<&str> {
        self.bodies.get(&id)?.name.as_deref()
    }

    fn joint_name(&self, id: JointId) -> Option<&str> {
        self.joint_names.get(&id)?.as_deref()
    }
}

pub fn execute(options: &Options, out: &mut impl Write) -> Result<ExitCode, Failure> {
    let name = options.file.display().to_string();
    let replay = Replay::load(&options.file).map_err(Failure::file(&options.file))?;
    if !replay.is_complete() {
        messages::print(&format!("warning: {name} is cut off; it holds {} whole steps", replay.frames()));
    }
    let mut named = NamedReplay::new(replay);
    let mut json = options.json.then(|| JsonLines::new(&mut *out, named.world()));
    let divergence = loop {
        let start = Instant::now();
        let outcome = named.replay.step();
        let time = start.elapsed();
        named.read_due_notes();
        match outcome {
            Ok(true) | Err(ReplayError::OtherVersion { .. }) => {}
            Ok(false) => break None,
            Err(error @ ReplayError::Diverged { .. }) => break Some(error),
            Err(source) => return Err(Failure::Replay { name, source }),
        }
        if let Some(json) = &mut json {
            json.print_events(&named, time)?;
        }
    };
    let version = named.replay.simulation_version();
    if version != SIMULATION_VERSION {
        warn_of_other_version(&name, &named.replay);
    }
    if let Some(mut json) = json {
        json.print_summary(&named)?;
        if let Some(error) = &divergence {
            messages::print(&format!("{name}: {error}"));
        }
    } else if let Some(error) = &divergence {
        writeln!(out, "{error}")?;
    } else {
        let frames = named.replay.frames();
        let world = named.world();
        let verdict = if version == SIMULATION_VERSION { "match" } else { "were played" };
        writeln!(out, "all {frames} steps {verdict}; step {} has hash {:016x}", world.step_count(), world.hash())?;
    }
    Ok(if divergence.is_some() { ExitCode::from(DIFFERENT) } else { ExitCode::SUCCESS })
}

fn warn_of_other_version(name: &str, replay: &Replay) {
    let skipped = match replay.skipped_edits() {
        0 => String::new(),
        1 => "; 1 edit no longer applied, and was skipped".into(),
        count => format!("; {count} edits no longer applied, and were skipped"),
    };
    let version = replay.simulation_version();
    messages::print(&format!(
        "warning: {name} has simulation version {version} and this release has {SIMULATION_VERSION}, so its hashes are not checked{skipped}"
    ));
}
