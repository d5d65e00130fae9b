//! Checkpoints, snapshots, pickles and recordings.

use std::path::PathBuf;

use pyo3::prelude::*;
use sweep2d::Snapshot;
use sweep2d_scenes::{Note, Scene};

use crate::arguments::{Object, argument};
use crate::errors::Result;
use crate::guarded::Guarded;
use crate::script::{Playback, Script};
use crate::world::{Simulation, World};

/// A snapshot with its handles, what the scene needs to go on, and the cap on threads.
pub type Pickled = (Vec<u8>, Playback, usize);

pub fn resume(snapshot: &[u8], scene: &Scene, own: [usize; 2]) -> Result<(sweep2d::World, Script)> {
    let snapshot = Snapshot::from_bytes(snapshot)?;
    let note = snapshot.note().to_vec();
    Script::resume(snapshot.into_world(), &note, scene, own)
}

pub fn unpickle((snapshot, (scene, own), max_threads): Pickled) -> Result<(sweep2d::World, Script)> {
    let (mut world, script) = resume(&snapshot, &scene.map_or(Ok(Scene::default()), Scene::read)?, own)?;
    world.set_max_threads(max_threads)?;
    Ok((world, script))
}

fn snapshot(Simulation { world, script, .. }: &mut Simulation) -> Snapshot {
    let note = script.note(world).into_bytes();
    world.snapshot().with_note(note)
}

#[pyclass(frozen, module = "sweep2d._engine")]
pub struct Checkpoint(sweep2d::Checkpoint, Script);

#[pymethods]
impl Checkpoint {
    fn step_count(&self) -> u64 {
        self.0.step_count()
    }
}

#[pymethods]
impl World {
    fn __reduce__<'py>(this: &Bound<'py, Self>) -> Result<(Object<'py>, (Pickled,))> {
        let pickled = this.get().with(this.py(), |simulation| {
            let bytes = snapshot(simulation).to_bytes_with_handles();
            Ok((bytes, simulation.script.playback(), simulation.world.max_threads()))
        })?;
        Ok((this.get_type().into_any(), (pickled,)))
    }

    fn checkpoint(&self, py: Python) -> Result<Checkpoint> {
        self.with(py, |Simulation { world, script, .. }| Ok(Checkpoint(world.checkpoint(), script.copy())))
    }

    fn restore(&self, py: Python, checkpoint: &Checkpoint) -> Result<()> {
        let Checkpoint(state, script) = checkpoint;
        self.with(py, |simulation| {
            simulation.world.restore(state);
            simulation.events.clear();
            *simulation.script = script.copy();
            Ok(())
        })
    }

    fn snapshot(&self, py: Python) -> Result<Vec<u8>> {
        self.with(py, |simulation| Ok(snapshot(simulation).to_bytes()))
    }

    fn save(&self, py: Python, path: PathBuf) -> Result<()> {
        Ok(sweep2d::replace_file(&path, &self.snapshot(py)?)?)
    }

    fn difference(&self, py: Python, other: &Self) -> Result<Option<String>> {
        // Holding both locks at once could deadlock.
        let (other, _) = other.parts(py)?;
        self.with_world(py, |world| Ok(world.difference(&other).map(|difference| difference.to_string())))
    }

    fn start_recording(&self, py: Python) -> Result<()> {
        self.with(py, |Simulation { world, script, .. }| {
            if !world.is_recording() {
                world.start_recording();
                script.begin_notes(world);
            }
            Ok(())
        })
    }

    fn is_recording(&self, py: Python) -> Result<bool> {
        self.with_world(py, |world| Ok(world.is_recording()))
    }

    fn record_note(&self, py: Python, note: &[u8]) -> Result<()> {
        self.with_world(py, |world| {
            world.record_note(note);
            Ok(())
        })
    }

    fn flush_recording(&self, py: Python) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.with_world(py, |world| Ok(world.flush_recording(&mut bytes)?)).map(|()| bytes)
    }

    fn stop_recording(&self, py: Python) -> Result<Option<Vec<u8>>> {
        self.with(py, |Simulation { world, script, .. }| {
            script.record_note(world);
            Ok(world.stop_recording())
        })
    }
}

#[pyclass(frozen, module = "sweep2d._engine")]
pub struct Replay(Guarded<sweep2d::Replay>);

#[pymethods]
impl Replay {
    #[new]
    fn new(bytes: &[u8]) -> Result<Self> {
        Ok(Self(Guarded::new(sweep2d::Replay::from_bytes(bytes)?)))
    }

    /// The frames that have been played, all the frames, and whether the recording is complete.
    fn progress(&self, py: Python) -> Result<(u64, u64, bool)> {
        self.0.with(py, |replay| Ok((replay.frame(), replay.frames(), replay.is_complete())))
    }

    fn step(&self, py: Python) -> Result<bool> {
        self.0.with(py, |replay| Ok(py.detach(|| replay.step())?))
    }

    fn seek(&self, py: Python, frame: &Object) -> Result<()> {
        let frame = argument("frame", frame)?;
        self.0.with(py, |replay| Ok(py.detach(|| replay.seek(frame))?))
    }

    fn notes(&self, py: Python) -> Result<Vec<Vec<u8>>> {
        self.0.with(py, |replay| Ok(replay.notes().map(<[u8]>::to_vec).collect()))
    }

    fn world(&self, py: Python) -> Result<World> {
        self.0.with(py, |replay| {
            let (world, mut script) = (replay.world().clone(), Script::default());
            for note in
                Note::read_all(&world, replay.notes()).into_iter().filter(|note| note.step <= world.step_count())
            {
                script.add_roster(&world, note.roster);
            }
            Ok(World::alone((world, script)))
        })
    }
}
