//! Chooses, by timing both, between sharing steps among threads and taking them alone.
//!
//! Sharing loses when the cores are far apart, when another program has one of them, or when the workers take long to
//! wake. All of that changes from second to second, and none of it affects a result.

use std::time::Duration;

use crate::math::{clamp, min};

/// When a step that is large enough uses other threads. The choice changes its speed, never its results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sharing {
    /// While that measures faster, and on no more threads than there are cores. Now and then three steps try the other way.
    #[default]
    Auto,
    /// In every step, and on all the threads of the pool that it has work for.
    Always,
}

/// The steps of a trial. The first is not timed, since it moves the world between the cores' caches.
const TRIAL_STEPS: u32 = 3;

/// Trials of the way that is known to be slower come so seldom that they cost this share of the time.
const TRIAL_BUDGET: f32 = 0.005;

/// The fewest steps between trials, unless the way in use has become clearly the slower; and the most.
const MIN_INTERVAL: u32 = 16;
const MAX_INTERVAL: u32 = 1024;

/// A way that has just won its place is tried again after [`MIN_INTERVAL`] steps, and then after this many times as many
/// each time. It may have won only because the other met a few heavy steps.
const PATIENCE_GROWTH: u32 = 4;

/// One way is clearly the slower once the other takes less than this share of its time.
const CLEAR_LOSS: f32 = 0.85;

/// Sharing keeps other cores busy, so its time counts this many times.
const SHARING_PRICE: f32 = 1.05;

/// The weight of each step in the moving average of its way's cost. No step counts for more than twice that average.
const COST_WEIGHT: f32 = 0.25;

/// The weights in the moving average of stalls: of a step that is shared, and of one that is not and so has none. A helper
/// loses its core only once in tens of steps, which a trial would miss.
const STALL_WEIGHTS: [f32; 2] = [1.0 / 512.0, 1.0 / 64.0];

/// What is known of the two ways. Costs are in seconds for each unit of a step's work.
pub(crate) struct SharingChoice {
    /// The way of the next step.
    shares: bool,
    /// The way between trials.
    usually_shares: bool,
    /// The steps since the way last changed.
    steps: u32,
    /// The most steps until the next trial.
    patience: u32,
    /// Alone, and shared without its stalls. It is zero until it has been measured.
    costs: [f32; 2],
    stalls: f32,
}

impl Default for SharingChoice {
    fn default() -> Self {
        Self { shares: true, usually_shares: true, steps: 0, patience: MAX_INTERVAL, costs: [0.0; 2], stalls: 0.0 }
    }
}

impl SharingChoice {
    pub fn shares(&self) -> bool {
        self.shares
    }

    /// Takes in a step that went the way of [`Self::shares`]. It was `stalled` for a part of its `time`.
    pub fn record(&mut self, work: usize, time: Duration, stalled: Duration) {
        let way = usize::from(self.shares);
        let [time, stalled] = [time.saturating_sub(stalled), stalled].map(|time| time.as_secs_f32() / work as f32);
        self.steps += 1;
        if self.steps == 1 {
            return;
        }
        self.stalls += STALL_WEIGHTS[way] * (stalled - self.stalls);
        let cost = &mut self.costs[way];
        *cost = match self.steps {
            2 => time,
            TRIAL_STEPS => min(*cost, time),
            _ => *cost + COST_WEIGHT * (min(time, 2.0 * *cost) - *cost),
        };
        if self.steps >= TRIAL_STEPS && self.wants_other_way() {
            (self.shares, self.steps) = (!self.shares, 0);
        }
    }

    fn wants_other_way(&mut self) -> bool {
        let costs = [self.costs[0], SHARING_PRICE * (self.costs[1] + self.stalls)];
        let ratio = costs[usize::from(!self.shares)] / costs[usize::from(self.shares)];
        if self.shares != self.usually_shares {
            if ratio > 1.0 {
                (self.usually_shares, self.patience) = (self.shares, MIN_INTERVAL);
            } else {
                self.patience = (PATIENCE_GROWTH * self.patience).min(MAX_INTERVAL);
            }
            return self.shares != self.usually_shares;
        }
        let affordable = TRIAL_STEPS as f32 * (ratio - 1.0) / TRIAL_BUDGET;
        let is_clear_loss = ratio > 0.0 && ratio < CLEAR_LOSS;
        is_clear_loss || self.steps as f32 >= clamp(affordable, MIN_INTERVAL as f32, self.patience as f32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The mean time of some steps, in microseconds. `times` gives a step's time alone, its time shared, and its stall.
    fn mean_time(choice: &mut SharingChoice, steps: u32, times: impl Fn(u32) -> [u32; 3]) -> f64 {
        let each = (0..steps).map(|step| {
            let [alone, shared, stall] = times(step);
            let (time, stall) = if choice.shares() { (shared + stall, stall) } else { (alone, 0) };
            let [time, stall] = [time, stall].map(|micros| Duration::from_micros(micros.into()));
            choice.record(5000, time, stall);
            time.as_micros() as f64
        });
        each.sum::<f64>() / f64::from(steps)
    }

    #[test]
    fn it_follows_the_faster_way_as_the_cores_move_apart_and_back() {
        let mut choice = SharingChoice::default();
        for (shared, allowed) in [(600, 1.01), (1500, 1.02), (600, 1.1), (1500, 1.02)] {
            let time = mean_time(&mut choice, 3000, |_| [1000, shared, 0]);
            assert!(time < allowed * f64::from(shared.min(1000)), "{time} against {shared}");
        }
    }

    #[test]
    fn rare_long_stalls_outweigh_a_gain_in_the_other_steps() {
        let times = |step| [1000, 800, if step % 20 == 19 { 8000 } else { 0 }];
        let time = mean_time(&mut SharingChoice::default(), 5000, times);
        assert!(time < 1050.0, "{time}, where always sharing takes 1200");
    }

    #[test]
    fn heavy_steps_do_not_end_the_sharing_for_long() {
        let load = |step: u32| if step % 500 >= 496 { 10 } else { 1 };
        let time = mean_time(&mut SharingChoice::default(), 5000, |step| [1000 * load(step), 600 * load(step), 0]);
        let always = 600.0 * f64::from((0..500).map(load).sum::<u32>()) / 500.0;
        assert!(time < 1.1 * always, "{time} against {always}");
    }
}
