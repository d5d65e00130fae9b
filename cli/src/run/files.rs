//! `run --resume`, `--record` and `--save`.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use sweep2d::{SIMULATION_VERSION, Snapshot, World};
use sweep2d_scenes::{Note, Roster, Run, Scene};

use crate::failure::Failure;
use crate::output::{self, Protected};
use crate::{messages, source};

#[derive(clap::Args)]
pub struct FileOptions {
    /// Write a snapshot of the last state
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Start from a snapshot, and go on with the scene's actions from there
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    /// Write a recording, for `replay` and `diff`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

impl FileOptions {
    pub fn has_outputs(&self) -> bool {
        self.save.is_some() || self.record.is_some()
    }

    /// Refuses, before the run, an output that cannot be written or would destroy another file of the run. A snapshot
    /// may replace the one that is resumed.
    pub fn check(&self, scene: &Path) -> Result<(), Failure> {
        let scene = source::file(scene);
        if let Some(path) = &self.save {
            output::check_replaceable(path, &[scene])?;
        }
        if let Some(path) = &self.record {
            let [save, resume] = [&self.save, &self.resume].map(|path| path.as_deref().map(Protected::Path));
            output::check(path, &[scene, save, resume, Some(Protected::Stdout)])?;
        }
        Ok(())
    }

    /// The world and the note in the `--resume` snapshot, if there is one, for a run that ends at step `last`.
    fn load_resumed(&self, last: u64) -> Result<Option<(World, Note)>, Failure> {
        let Some(path) = &self.resume else { return Ok(None) };
        let snapshot = Snapshot::load(path).map_err(Failure::file(path))?;
        let name = path.display();
        let step = snapshot.world().step_count();
        let version = snapshot.simulation_version();
        if step > last {
            return Err(Failure::AlreadyPast { name: name.to_string(), step, last });
        }
        if version != SIMULATION_VERSION {
            messages::print(&format!(
                "warning: {name} has simulation version {version} and this release has {SIMULATION_VERSION}, so later hashes differ"
            ));
        }
        let note = Note::read_all(snapshot.world(), [snapshot.note()]).swap_remove(0);
        Ok(Some((snapshot.into_world(), note)))
    }

    /// Makes the run, from the `--resume` snapshot if there is one, and opens its files. `name` is the scene's argument.
    ///
    /// The scene is dropped, since the run has its own copy of what it needs, and a large scene takes much memory.
    pub fn start(&self, scene: Scene, name: &Path, last: u64) -> Result<(Run, OutputFiles<'_>), Failure> {
        let (run, saved_checksum) = match self.load_resumed(last)? {
            Some((world, note)) => (Run::resume(&scene, world, &note.roster), note.scene),
            None => (Run::new(&scene), None),
        };
        let mut run = run.map_err(Failure::scene(name))?;
        let checksum = (self.save.is_some() || saved_checksum.is_some()).then(|| scene.checksum());
        if let Some(snapshot) = &self.resume
            && (!run.matches_scene() || saved_checksum.is_some_and(|saved| Some(saved) != checksum))
        {
            let (snapshot, name) = (snapshot.display(), name.display());
            messages::print(&format!(
                "warning: {snapshot} seems to be from another scene than {name}; the run has the snapshot's settings, bodies and joints, and only the scene's actions"
            ));
        }
        let files = self.open(&mut run, saved_checksum.or(checksum))?;
        Ok((run, files))
    }

    /// Starts the recording, if there is to be one.
    fn open(&self, run: &mut Run, scene_checksum: Option<u32>) -> Result<OutputFiles<'_>, Failure> {
        let mut files = OutputFiles { snapshot_path: self.save.as_deref(), scene_checksum, recording: None };
        if let Some(path) = &self.record {
            let file = File::create(path).map_err(Failure::unwritable(path))?;
            files.recording = Some(RecordingFile { path, file, noted_bodies: 0, noted_joints: 0 });
            run.world_mut().start_recording();
            files.flush_recording(run)?;
        }
        Ok(files)
    }
}

/// The files that a run writes.
pub struct OutputFiles<'a> {
    snapshot_path: Option<&'a Path>,
    /// Of the scene that first made the world, through any number of resumed runs.
    scene_checksum: Option<u32>,
    recording: Option<RecordingFile<'a>>,
}

struct RecordingFile<'a> {
    path: &'a Path,
    file: File,
    /// How many bodies and joints the recording's notes have listed so far.
    noted_bodies: usize,
    noted_joints: usize,
}

impl OutputFiles<'_> {
    /// Notes the names of new bodies and joints, and writes what has been recorded. A crash then loses no whole step.
    pub fn flush_recording(&mut self, run: &mut Run) -> Result<(), Failure> {
        let Some(recording) = &mut self.recording else { return Ok(()) };
        let created = run.roster([recording.noted_bodies, recording.noted_joints]);
        let world = run.world_mut();
        if created != Roster::default() {
            recording.noted_bodies += created.bodies.len();
            recording.noted_joints += created.joints.len();
            world.record_note(&Note::new(world.step_count(), created, None).into_bytes());
        }
        world.flush_recording(&mut recording.file).map_err(Failure::unwritable(recording.path))
    }

    /// Ends the recording and saves the snapshot. If one fails, the other is still written.
    pub fn close(mut self, run: &mut Run) -> Result<(), Failure> {
        let recorded = self.finish_recording(run);
        let saved = self.save_snapshot(run);
        recorded.and(saved)
    }

    fn finish_recording(&mut self, run: &mut Run) -> Result<(), Failure> {
        let Some(recording) = &mut self.recording else { return Ok(()) };
        let last_bytes = run.world_mut().stop_recording().unwrap_or_default();
        recording.file.write_all(&last_bytes).map_err(Failure::unwritable(recording.path))
    }

    fn save_snapshot(&self, run: &Run) -> Result<(), Failure> {
        let Some(path) = self.snapshot_path else { return Ok(()) };
        let note = Note::new(run.world().step_count(), run.roster([0, 0]), self.scene_checksum).into_bytes();
        output::replace(path, &run.world().snapshot().with_note(note).to_bytes())
    }
}
