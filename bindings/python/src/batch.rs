//! Many worlds in one call.

use std::sync::{Mutex, PoisonError};

use numpy::{IntoPyArray, PyArray1, PyArrayMethods, PyReadonlyArray1};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use sweep2d::{BodyId, Chain, Geometry, Selection, Vec2};

use crate::arguments::{Object, argument};
use crate::definitions;
use crate::errors::{Result, value_error};
use crate::events::{EventLog, Lists, Warnings};
use crate::guarded::Guarded;
use crate::quantities::{Reader, check_handles, rows, write_quantity};
use crate::queries::{Filter, Options, Rays};
use crate::script::Script;
use crate::world::{Simulation, World, repeat};

/// The most steps that a world takes between two looks for Ctrl-C. More would gain nothing from the cache.
const STEPS_AT_ONCE: u64 = 16;

type Mask<'py> = Option<PyReadonlyArray1<'py, bool>>;

/// What a world is reset to.
struct Template {
    world: sweep2d::World,
    checkpoint: sweep2d::Checkpoint,
    script: Script,
}

impl Template {
    fn of(py: Python, world: &World) -> Result<Self> {
        let (world, script) = world.parts(py)?;
        Ok(Self { checkpoint: world.checkpoint(), world, script })
    }
}

struct Worlds {
    batch: sweep2d::Batch,
    scripts: Vec<Script>,
    /// One for all worlds, or one for each.
    templates: Vec<Template>,
    events: EventLog,
}

impl Worlds {
    fn step(&mut self, steps: u32) -> Result<()> {
        let events = Mutex::new(&mut self.events);
        let log = |index, world: &sweep2d::World| {
            if EventLog::has_any(world) {
                events.lock().unwrap_or_else(PoisonError::into_inner).add(index, world);
            }
        };
        if !self.scripts.iter().any(Script::has_actions) {
            self.batch.step_and(steps, log);
            return Ok(());
        }
        for _ in 0..steps {
            let worlds = self.batch.worlds_mut().iter_mut().zip(&mut self.scripts);
            let acted = worlds.map(|(world, script)| script.act(world)).fold(Ok(()), Result::and);
            self.batch.step_and(1, log);
            acted?;
        }
        Ok(())
    }
}

#[pyclass(frozen, module = "sweep2d._engine")]
pub struct Batch(Guarded<Worlds>);

impl Batch {
    /// Lends one world. Its events are those of its last step.
    pub fn with_world<T>(
        &self,
        py: Python,
        index: usize,
        work: impl FnOnce(&mut Simulation) -> Result<T>,
    ) -> Result<T> {
        self.0.with(py, |Worlds { batch, scripts, .. }| {
            let (world, mut events) = (&mut batch.worlds_mut()[index], EventLog::default());
            events.add(0, world);
            work(&mut Simulation { world, script: &mut scripts[index], events: &mut events })
        })
    }

    /// Edits the worlds whose flags are set, or all, with the interpreter's lock released.
    fn edit(&self, py: Python, mask: Mask, edit: impl FnOnce(&mut Selection) -> Result<()> + Send) -> Result<()> {
        let mask = mask.map(|mask| mask.to_vec()).transpose()?;
        self.0.with(py, |Worlds { batch, .. }| {
            let mask = mask.unwrap_or_else(|| vec![true; batch.len()]);
            py.detach(|| edit(&mut batch.only(&mask)?))
        })
    }
}

#[pymethods]
impl Batch {
    /// `count` copies of one template, or one of each. `present` gives worlds that have moved on from their templates.
    #[new]
    #[pyo3(signature = (templates, count, present = None))]
    fn new(py: Python, templates: Vec<Py<World>>, count: &Object, present: Option<Vec<Py<World>>>) -> Result<Self> {
        let count: usize = argument("count", count)?;
        let templates = templates.iter().map(|world| Template::of(py, world.get())).collect::<Result<Vec<_>>>()?;
        let (batch, scripts): (sweep2d::Batch, Vec<_>) = match (present, &templates[..]) {
            (None, [only]) => (sweep2d::Batch::new(&only.world, count)?, vec![only.script.copy(); count]),
            (None, each) => {
                (each.iter().map(|it| it.world.clone()).collect(), each.iter().map(|it| it.script.copy()).collect())
            }
            (Some(present), _) => {
                let (worlds, scripts): (Vec<_>, _) =
                    present.iter().map(|world| world.get().parts(py)).collect::<Result<_>>()?;
                (worlds.into_iter().collect(), scripts)
            }
        };
        if batch.len() != count || ![1, count].contains(&templates.len()) {
            return Err(value_error(format!("count: {count} worlds cannot be made from {}", templates.len())));
        }
        Ok(Self(Guarded::new(Worlds { batch, scripts, templates, events: EventLog::default() })))
    }

    #[expect(clippy::type_complexity, reason = "the arguments of `new`")]
    fn __reduce__<'py>(this: &Bound<'py, Self>) -> Result<(Object<'py>, (Vec<World>, usize, Vec<World>))> {
        this.get().0.with(this.py(), |Worlds { batch, scripts, templates, .. }| {
            let copy = |world: &sweep2d::World, script: &Script| World::alone((world.clone(), script.copy()));
            let templates = templates.iter().map(|it| copy(&it.world, &it.script)).collect();
            let present = batch.worlds().iter().zip(scripts).map(|(world, script)| copy(world, script)).collect();
            Ok((this.get_type().into_any(), (templates, batch.len(), present)))
        })
    }

    fn world(this: &Bound<Self>, index: usize) -> Result<World> {
        if index >= this.get().0.with(this.py(), |worlds| Ok(worlds.batch.len()))? {
            return Err(PyIndexError::new_err("the batch has no such world").into());
        }
        Ok(World::in_batch(this.clone().unbind(), index))
    }

    fn set_max_threads(&self, py: Python, threads: &Object) -> Result<()> {
        let threads = argument::<Option<usize>>("max_threads", threads)?.unwrap_or(usize::MAX);
        self.0.with(py, |worlds| Ok(worlds.batch.set_max_threads(threads)?))
    }

    fn step(&self, py: Python, steps: &Object) -> Result<()> {
        let steps: u64 = argument("steps", steps)?;
        self.0.with(py, |worlds| {
            worlds.events.clear();
            let mut left = steps;
            repeat(py, steps.div_ceil(STEPS_AT_ONCE), || {
                let now = left.min(STEPS_AT_ONCE);
                left -= now;
                worlds.step(now as u32)
            })
        })
    }

    fn reset(&self, py: Python, mask: Mask, template: Option<&World>) -> Result<()> {
        let mask = mask.map(|mask| mask.to_vec()).transpose()?;
        let given = template.map(|world| Template::of(py, world)).transpose()?;
        self.0.with(py, |Worlds { batch, scripts, templates, .. }| {
            let template = |index: usize| given.as_ref().unwrap_or_else(|| &templates[index % templates.len()]);
            let mask = mask.unwrap_or_else(|| vec![true; batch.len()]);
            py.detach(|| {
                batch.only(&mask)?.edit::<()>(&[], |index, world, _| {
                    world.restore(&template(index).checkpoint);
                    Ok(())
                })
            })?;
            (0..mask.len())
                .filter(|&index| mask[index])
                .for_each(|index| scripts[index] = template(index).script.copy());
            Ok(())
        })
    }

    /// With no handles, it reads the first world's bodies or joints.
    fn read<'py>(&self, py: Python<'py>, name: &str, handles: Option<Vec<u64>>) -> Result<Bound<'py, PyArray1<f64>>> {
        let reader = Reader::named(name)?;
        check_handles(handles.as_deref().unwrap_or_default())?;
        self.0.with(py, |Worlds { batch, .. }| {
            let handles = handles.or_else(|| batch.worlds().first().map(|world| reader.all(world))).unwrap_or_default();
            let mut out = vec![0.0; batch.len() * handles.len() * reader.width()];
            py.detach(|| batch.read(&mut out, |_, world, row| reader.read(world, &handles, row)))?;
            Ok(out.into_pyarray(py))
        })
    }

    /// Each world's hash, and then its step count.
    fn hashes_and_steps<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyArray1<u64>>> {
        self.0.with(py, |Worlds { batch, .. }| {
            let mut out = vec![0; 2 * batch.len()];
            py.detach(|| {
                batch.read(&mut out, |_, world, row| {
                    row.copy_from_slice(&[world.hash(), world.step_count()]);
                    Ok(())
                })
            })?;
            Ok(out.into_pyarray(py))
        })
    }

    fn write(
        &self,
        py: Python,
        name: &str,
        handles: Vec<u64>,
        numbers: PyReadonlyArray1<f64>,
        mask: Mask,
    ) -> Result<()> {
        let numbers = &numbers.to_vec()?[..];
        self.edit(py, mask, |worlds| write_quantity!(worlds, name, &handles, numbers))
    }

    /// `segment` is the definition of a segment, from which each of the chains' takes all but its points.
    fn add_chains(&self, body: &Object, points: PyReadonlyArray1<f64>, segment: &Object, mask: Mask) -> Result<()> {
        let (id, points): (BodyId, _) =
            (argument("body", body)?, rows(&points.to_vec()?, |[x, y]| Vec2::new(x as f32, y as f32)));
        let Some(model) = definitions::checked_shapes(segment)?.pop() else { return Ok(()) };
        let one_sided = matches!(model.geometry, Geometry::Segment { one_sided: true, .. });
        let segments = |points: &[Vec2]| Chain::open(points.iter().copied()).one_sided(one_sided).segments();
        self.edit(body.py(), mask, |worlds| {
            worlds.edit(&points, |_, world, points| world.body(id).and(segments(points)).map(drop))?;
            Ok(worlds.edit(&points, |_, world, points| {
                segments(points)?.into_iter().try_for_each(|segment| {
                    let mut shape = model.clone();
                    shape.geometry = segment.geometry;
                    world.insert_shape(id, shape).map(drop)
                })
            })?)
        })
    }

    fn cast_rays<'py>(
        &self,
        starts: PyReadonlyArray1<f64>,
        ends: PyReadonlyArray1<f64>,
        options: &Options<'py>,
    ) -> Result<Bound<'py, PyArray1<u64>>> {
        let (py, rays, filter) = (options.py(), Rays::read(&starts, &ends)?, Filter::read(options)?);
        if filter.predicate.is_given() {
            return Err(value_error("predicate does not apply to a batch"));
        }
        let mut records = rays.empty_records();
        self.0.with(py, |Worlds { batch, .. }| {
            filter.apply(|filter| {
                py.detach(|| {
                    batch.read(&mut records, |index, world, row| rays.cast(world, index * row.len(), filter, row))
                })
            })
        })?;
        Ok(records.into_flattened().into_pyarray(py))
    }

    fn events<'py>(&self, py: Python<'py>) -> Result<Lists<'py>> {
        self.0.with(py, |worlds| Ok(worlds.events.lists(py)))
    }

    fn warnings(&self, py: Python) -> Result<Warnings> {
        self.0.with(py, |worlds| Ok(worlds.events.warnings()))
    }
}
