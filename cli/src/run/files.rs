//! `run --resume`, `--record` and `--save`.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use sweep2d::{SIMULATION_VERSION, Snapshot, World};
use sweep2d_scenes::{Roster, Run};

use crate::{Failure, roster};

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

/// One name for a file, which need not exist in a folder that does.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|error| {
        let path = std::path::absolute(path)?;
        let (folder, name) = path.parent().zip(path.file_name()).ok_or(error)?;
        Ok(folder.canonicalize()?.join(name))
    })
}

impl FileOptions {
    /// Refuses, before the run, an output that has no folder or would destroy an input. A snapshot may replace the one
    /// that is resumed.
    pub fn check(&self, scene: &Path) -> Result<(), Failure> {
        let scene = Some(scene).filter(|scene| scene.is_file());
        let (save, resume) = (self.save.as_deref(), self.resume.as_deref());
        for (output, others) in [(save, &[scene][..]), (self.record.as_deref(), &[scene, save, resume])] {
            let Some(path) = output else { continue };
            let target = resolve(path).map_err(Failure::unwritable(path))?;
            if target.is_dir() {
                return Err(Failure::unwritable(path)(io::Error::from(io::ErrorKind::IsADirectory)));
            }
            if others.iter().flatten().any(|other| resolve(other).is_ok_and(|other| other == target)) {
                return Err(Failure::SameFile(path.display().to_string()));
            }
        }
        Ok(())
    }

    /// The world to start from, if there is one, for a run that ends at step `last`.
    pub fn saved(&self, last: u64) -> Result<Option<(World, Roster)>, Failure> {
        let Some(path) = &self.resume else { return Ok(None) };
        let snapshot = Snapshot::load(path).map_err(Failure::file(path))?;
        let (name, step, version) = (path.display(), snapshot.world().step_count(), snapshot.simulation_version());
        if step > last {
            return Err(Failure::AlreadyPast { name: name.to_string(), step, last });
        }
        if version != SIMULATION_VERSION {
            let _ = writeln!(
                io::stderr(),
                "warning: {name} has simulation version {version} and this release has {SIMULATION_VERSION}, so later hashes differ"
            );
        }
        let roster = roster::from_notes(snapshot.world(), [snapshot.note()]).swap_remove(0).1;
        Ok(Some((snapshot.into_world(), roster)))
    }

    pub fn open(&self, run: &mut Run) -> Result<Files<'_>, Failure> {
        let create = |path| File::create(path).map(|file| (path, file)).map_err(Failure::unwritable(path));
        let recording = self.record.as_deref().map(create).transpose()?;
        if recording.is_some() {
            run.world_mut().start_recording();
        }
        let mut files = Files { save: self.save.as_deref(), recording, noted: [0; 2] };
        files.keep_up(run).map(|()| files)
    }
}

/// The outputs of a run.
pub struct Files<'a> {
    save: Option<&'a Path>,
    recording: Option<(&'a Path, File)>,
    /// How many bodies and joints the recording has been told of.
    noted: [usize; 2],
}

impl Files<'_> {
    /// Writes what has been recorded, so that a crash loses no whole step.
    pub fn keep_up(&mut self, run: &mut Run) -> Result<(), Failure> {
        let Some((path, file)) = &mut self.recording else { return Ok(()) };
        let (new, world) = (run.roster(self.noted), run.world_mut());
        if new != Roster::default() {
            self.noted = [self.noted[0] + new.bodies.len(), self.noted[1] + new.joints.len()];
            world.record_note(&roster::to_note(world.step_count(), new));
        }
        world.flush_recording(file).map_err(Failure::unwritable(path))
    }

    /// A failure of one file does not keep the other from being written.
    pub fn close(self, run: &mut Run) -> Result<(), Failure> {
        let end = self.recording.zip(run.world_mut().stop_recording());
        let recorded =
            end.map_or(Ok(()), |((path, mut file), end)| file.write_all(&end).map_err(Failure::unwritable(path)));
        let saved = self.save.map_or(Ok(()), |path| {
            let note = roster::to_note(run.world().step_count(), run.roster([0; 2]));
            run.world().snapshot().with_note(note).save(path).map_err(Failure::unwritable(path))
        });
        recorded.and(saved)
    }
}
