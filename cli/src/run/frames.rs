//! Paces a run: step after step, or through the frame clock.

use std::ops::RangeInclusive;
use std::time::Duration;

use sweep2d::Clock;
use sweep2d_scenes::Run;

use crate::failure::Failure;

/// The frame rates that `--fps` accepts.
const RATES: RangeInclusive<f64> = 1e-3..=1e5;

/// The length of a frame, from a number of frames a second.
pub fn parse_rate(text: &str) -> Result<Duration, String> {
    let rate = text.parse().ok().filter(|rate| RATES.contains(rate));
    rate.map(|rate| Duration::from_secs_f64(1.0 / rate))
        .ok_or_else(|| format!("frames a second must be a number from {} to {}", RATES.start(), RATES.end()))
}

/// Calls `step` until the step counter reads `last_step`: through a [`Clock`] if there is a `frame_time`, and else
/// directly.
pub fn play(
    run: &mut Run,
    last_step: u64,
    frame_time: Option<Duration>,
    mut step: impl FnMut(&mut Run) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let mut clock = Clock::new();
    while run.world().step_count() < last_step {
        let Some(frame_time) = frame_time else {
            step(run)?;
            continue;
        };
        // The clock drops the time beyond its limit of steps a frame. With this limit, that is only the time after the end.
        let steps_left = u32::try_from(last_step - run.world().step_count()).unwrap_or(u32::MAX);
        clock.set_max_steps(steps_left).expect("a step is left");
        clock.try_advance(run, frame_time, &mut step)?;
    }
    Ok(())
}
