//! A world, its settings and its steps.

use std::time::{Duration, Instant};

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use sweep2d::{Sharing, Simd};
use sweep2d_scenes::{Scene, builtin};

use crate::arguments::{Object, argument, keyword};
use crate::batch::Batch;
use crate::errors::{Result, value_error};
use crate::events::{EventLog, Lists, Warnings};
use crate::guarded::Guarded;
use crate::hooks::{Callback, Hooks};
use crate::script::{Named, Script};
use crate::{definitions, files};

/// How long a call steps before it looks for Ctrl-C.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// A world with all that goes with it, borrowed from wherever it lives.
pub struct Simulation<'a> {
    pub world: &'a mut sweep2d::World,
    pub script: &'a mut Script,
    pub events: &'a mut EventLog,
}

impl AsMut<sweep2d::World> for Simulation<'_> {
    fn as_mut(&mut self) -> &mut sweep2d::World {
        self.world
    }
}

impl Simulation<'_> {
    /// Plays the actions that are due, and takes a step. The step is taken even if an action is refused or a hook raises.
    pub fn step(&mut self, length: Option<Duration>, hooks: &mut Hooks) -> Result<()> {
        let acted = self.script.act(self.world);
        match length {
            Some(length) => self.world.step_by_with(length, hooks)?,
            None => self.world.step_with(hooks),
        }
        self.script.record_note(self.world);
        self.events.add(0, self.world);
        acted.and(hooks.finish())
    }
}

/// Calls `step` this many times with the interpreter's lock released, unless it fails or a signal's handler raises.
pub fn repeat(py: Python, mut count: u64, mut step: impl FnMut() -> Result<()> + Send) -> Result<()> {
    while count > 0 {
        py.detach(|| {
            let start = Instant::now();
            while count > 0 && start.elapsed() < SIGNAL_INTERVAL {
                count -= 1;
                step()?;
            }
            Ok::<_, crate::errors::Error>(())
        })?;
        py.check_signals()?;
    }
    Ok(())
}

enum Home {
    Alone(Box<Guarded<(sweep2d::World, Script, EventLog)>>),
    InBatch(Py<Batch>, usize),
}

#[pyclass(frozen, module = "sweep2d._engine")]
pub struct World(Home);

impl World {
    pub fn alone((world, script): (sweep2d::World, Script)) -> Self {
        Self(Home::Alone(Box::new(Guarded::new((world, script, EventLog::default())))))
    }

    pub fn in_batch(batch: Py<Batch>, index: usize) -> Self {
        Self(Home::InBatch(batch, index))
    }

    pub fn with<T>(&self, py: Python, work: impl FnOnce(&mut Simulation) -> Result<T>) -> Result<T> {
        match &self.0 {
            Home::Alone(own) => own.with(py, |(world, script, events)| work(&mut Simulation { world, script, events })),
            Home::InBatch(batch, index) => batch.get().with_world(py, *index, work),
        }
    }

    pub fn with_world<T>(&self, py: Python, work: impl FnOnce(&mut sweep2d::World) -> Result<T>) -> Result<T> {
        self.with(py, |simulation| work(simulation.world))
    }

    pub fn parts(&self, py: Python) -> Result<(sweep2d::World, Script)> {
        self.with(py, |simulation| Ok((simulation.world.clone(), simulation.script.copy())))
    }
}

/// The text of a built-in scene.
#[pyfunction]
pub fn builtin_scene(name: &str) -> Option<String> {
    builtin::find(name).map(|scene| scene.to_json())
}

#[pymethods]
impl World {
    /// An empty world, or the one that `__reduce__` saved.
    #[new]
    #[pyo3(signature = (pickled = None))]
    fn new(pickled: Option<files::Pickled>) -> Result<Self> {
        pickled.map_or_else(|| Ok(Default::default()), files::unpickle).map(Self::alone)
    }

    /// `scene` is the bytes of a file, or a dict.
    #[staticmethod]
    fn from_scene(scene: &Object, snapshot: Option<&[u8]>) -> Result<Self> {
        let scene = match scene.cast::<PyBytes>() {
            Ok(bytes) => Scene::read(bytes.as_bytes())?,
            Err(_) => definitions::read(scene, |text| Scene::read(text))?,
        };
        snapshot
            .map_or_else(|| Script::start(&scene), |bytes| files::resume(bytes, &scene, [usize::MAX; 2]))
            .map(Self::alone)
    }

    fn to_scene(&self, py: Python) -> Result<String> {
        self.with(py, |Simulation { world, script, .. }| {
            let (body, joint) = (|id| script.name(Named::Body(id)), |id| script.name(Named::Joint(id)));
            Ok(Scene::from_named_world(world, body, joint)?.to_json())
        })
    }

    fn copy(&self, py: Python) -> Result<Self> {
        self.parts(py).map(Self::alone)
    }

    fn settings(&self, py: Python) -> Result<String> {
        self.with_world(py, |world| Ok(sweep2d_scenes::Settings::from_engine(&world.settings()).to_json()))
    }

    fn set_settings(&self, py: Python, settings: &Object) -> Result<()> {
        let settings = definitions::settings(settings)?;
        self.with_world(py, |world| Ok(world.set_settings(settings)?))
    }

    fn gravity(&self, py: Python) -> Result<(f32, f32)> {
        self.with_world(py, |world| Ok(world.gravity().into()))
    }

    fn set_gravity(&self, py: Python, gravity: &Object) -> Result<()> {
        let gravity: sweep2d::Vec2 = argument("gravity", gravity)?;
        self.with_world(py, |world| Ok(world.set_gravity(gravity)?))
    }

    fn step(&self, py: Python, steps: &Object, filter: Option<Py<PyAny>>, edit: Option<Py<PyAny>>) -> Result<()> {
        let (steps, mut hooks) =
            (argument("steps", steps)?, Hooks { filter: Callback::new(filter), edit: Callback::new(edit) });
        self.with(py, |simulation| {
            simulation.events.clear();
            repeat(py, steps, || simulation.step(None, &mut hooks))
        })
    }

    fn step_by(&self, py: Python, seconds: &Object, filter: Option<Py<PyAny>>, edit: Option<Py<PyAny>>) -> Result<()> {
        let length: Duration = argument("seconds", seconds)?;
        let mut hooks = Hooks { filter: Callback::new(filter), edit: Callback::new(edit) };
        self.with(py, |simulation| {
            if simulation.script.has_actions() {
                // An empty world refuses a bad length before any action has run.
                sweep2d::World::with_settings(simulation.world.settings())?.step_by(length)?;
            }
            simulation.events.clear();
            repeat(py, u64::from(!length.is_zero()), || simulation.step(Some(length), &mut hooks))
        })
    }

    fn step_count(&self, py: Python) -> Result<u64> {
        self.with_world(py, |world| Ok(world.step_count()))
    }

    /// How many bodies, shapes and joints there are.
    fn counts(&self, py: Python) -> Result<(usize, usize, usize)> {
        self.with_world(py, |world| Ok((world.body_count(), world.shape_count(), world.joint_count())))
    }

    fn hash(&self, py: Python) -> Result<u64> {
        self.with_world(py, |world| Ok(world.hash()))
    }

    fn keep_hashes(&self, py: Python, steps: &Object) -> Result<()> {
        let steps = argument("steps", steps)?;
        self.with_world(py, |world| {
            world.keep_hashes(steps);
            Ok(())
        })
    }

    fn hash_at(&self, py: Python, step: &Object) -> Result<Option<u64>> {
        let step = argument("step", step)?;
        self.with_world(py, |world| Ok(world.hash_at(step)))
    }

    fn events<'py>(&self, py: Python<'py>) -> Result<Lists<'py>> {
        self.with(py, |simulation| Ok(simulation.events.lists(py)))
    }

    fn warnings(&self, py: Python) -> Result<Warnings> {
        self.with(py, |simulation| Ok(simulation.events.warnings()))
    }

    fn stats<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyDict>> {
        let (stats, out) = (self.with_world(py, |world| Ok(*world.stats()))?, PyDict::new(py));
        stats.stages().try_for_each(|(stage, time)| out.set_item(format!("{stage}_seconds"), time.as_secs_f64()))?;
        macro_rules! counts {
            ($($count:ident),*) => { $(out.set_item(stringify!($count), stats.$count)?;)* };
        }
        counts!(awake_bodies, pairs, contacts, joints, islands, exact_bodies, exact_constraints, threads);
        Ok(out)
    }

    fn validate(&self, py: Python) -> Result<()> {
        self.with_world(py, |world| world.validate().map_err(value_error))
    }

    fn max_threads(&self, py: Python) -> Result<Option<usize>> {
        self.with_world(py, |world| Ok(Some(world.max_threads()).filter(|&threads| threads < usize::MAX)))
    }

    fn set_max_threads(&self, py: Python, threads: &Object) -> Result<()> {
        let threads = argument::<Option<usize>>("max_threads", threads)?.unwrap_or(usize::MAX);
        self.with_world(py, |world| Ok(world.set_max_threads(threads)?))
    }

    fn simd(&self, py: Python) -> Result<&'static str> {
        self.with_world(py, |world| Ok(world.simd_name()))
    }

    fn set_simd(&self, py: Python, simd: &Object) -> Result<()> {
        let paths =
            [("auto", Simd::Auto), ("portable", Simd::Portable), ("avx2", Simd::Avx2), ("avx512", Simd::Avx512)];
        let simd = keyword("simd", simd, &paths)?;
        self.with_world(py, |world| {
            world.set_simd(simd);
            Ok(())
        })
    }

    fn sharing(&self, py: Python) -> Result<&'static str> {
        self.with_world(py, |world| Ok(if world.sharing() == Sharing::Always { "always" } else { "auto" }))
    }

    fn set_sharing(&self, py: Python, sharing: &Object) -> Result<()> {
        let sharing = keyword("sharing", sharing, &[("auto", Sharing::Auto), ("always", Sharing::Always)])?;
        self.with_world(py, |world| {
            world.set_sharing(sharing);
            Ok(())
        })
    }
}
