//! The frame clock.

use pyo3::prelude::*;
use sweep2d::Smoothing;

use crate::arguments::{Object, argument, keyword, set_options};
use crate::errors::Result;
use crate::guarded::Guarded;
use crate::hooks::Hooks;
use crate::queries::Options;
use crate::world::World;

#[pyclass(frozen, module = "sweep2d._engine")]
pub struct Clock(Guarded<sweep2d::Clock>);

#[pymethods]
impl Clock {
    #[new]
    fn new() -> Self {
        Self(Guarded::new(sweep2d::Clock::new()))
    }

    fn change(&self, py: Python, options: &Options) -> Result<()> {
        let ways =
            [("interpolate", Smoothing::Interpolate), ("extrapolate", Smoothing::Extrapolate), ("off", Smoothing::Off)];
        self.0.with(py, |clock| {
            set_options!(options, value, ;
                max_steps => clock.set_max_steps(argument("max_steps", &value)?)?,
                time_scale => clock.set_time_scale(argument("time_scale", &value)?)?,
                paused => clock.set_paused(argument("paused", &value)?),
                smoothing => clock.set_smoothing(keyword("smoothing", &value, &ways)?)
            );
            Ok(())
        })
    }

    /// The time scale, and whether it is paused.
    fn pace(&self, py: Python) -> Result<(f64, bool)> {
        self.0.with(py, |clock| Ok((clock.time_scale(), clock.is_paused())))
    }

    fn single_step(&self, py: Python) -> Result<()> {
        self.0.with(py, |clock| {
            clock.single_step();
            Ok(())
        })
    }

    /// Returns the steps, the fraction of a step that is left over, and the seconds that were dropped.
    fn advance(&self, py: Python, world: &World, seconds: &Object) -> Result<(u32, f64, f64)> {
        let elapsed = argument("seconds", seconds)?;
        let frame = self.0.with(py, |clock| {
            world.with(py, |simulation| {
                simulation.events.clear();
                py.detach(|| clock.try_advance(simulation, elapsed, |it| it.step(None, &mut Hooks::default())))
            })
        })?;
        Ok((frame.steps, frame.fraction, frame.dropped.as_secs_f64()))
    }

    fn poses(&self, py: Python, world: &World, bodies: Vec<u64>) -> Result<Vec<[f64; 3]>> {
        crate::quantities::check_handles(&bodies)?;
        self.0.with(py, |clock| {
            world.with_world(py, |world| {
                let poses = crate::quantities::bodies(&bodies).map(|id| Ok(clock.pose(world.body(id)?)));
                poses
                    .map(|pose: Result<sweep2d::Pose>| pose.map(|pose| [pose.position.x, pose.position.y, pose.angle]))
                    .collect()
            })
        })
    }
}
