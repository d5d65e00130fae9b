//! The studies of what sweep2d gains from threads.

use crate::runners::Engine::Sweep2d;
use crate::scoreboard::GEOMETRIC_MEAN;
use crate::statistics::{Rounds, mean};
use crate::table::{BLANK, Table, format_ratio, milli, number, ratio_with_spread, spread};
use crate::trials::{Outcome, Race, Trial};
use anyhow::Result;
use sweep2d_bench::protocol::{Measurement, Timed, Variant};

/// Cores that are nearer than this, in seconds, share a cache.
const NEAR_LATENCY: f64 = 50e-9;

/// What a barrier is taken to cost on many cores, in seconds: a few round trips of a cache line between them.
const BARRIER_SECONDS: f64 = 1e-6;

fn on_threads(race: &Race, scene: &str, threads: usize) -> Trial {
    Trial { threads, engines: &[Sweep2d], ..race.trial(scene) }
}

fn steps(outcome: &Outcome) -> Rounds {
    outcome.times(Sweep2d, Timed::Step, mean)
}

/// A scene's actions are included, and run on one thread.
pub fn gains(race: &mut Race) -> Result<Table> {
    let headings = ["scene", "2 over 1, cores near", "cores far", "latency (ns)", "beside a busy core", "8 over 2"];
    let mut table = Table::new("Speed on more threads", headings);
    let mut medians: [Vec<Rounds>; 4] = Default::default();
    for scene in &race.groups()?["suite"] {
        let trials = [(1, false), (2, false), (8, false), (1, true), (2, true)]
            .map(|(threads, busy_core)| Trial { busy_core, ..on_threads(race, scene, threads) });
        let [one, two, eight, one_busy, two_busy] = &race.run_in_turns(trials)?;
        let (gain, latency) = (steps(one).over(&steps(two)), two.figure(Sweep2d, |round| round.core_latency));
        let [near, far] = [true, false].map(|is_near| {
            let rounds = gain.0.iter().zip(&latency.0).filter(|&(_, &latency)| (latency < NEAR_LATENCY) == is_near);
            Rounds(rounds.map(|(&gain, _)| gain).collect())
        });
        let columns = [near, far, steps(one_busy).over(&steps(two_busy)), steps(two).over(&steps(eight))];
        let mut cells = columns.each_ref().map(ratio_with_spread).to_vec();
        cells.insert(2, spread(&latency, |seconds| number(seconds, 1e9)));
        table.row(scene, cells);
        for (all, rounds) in medians.iter_mut().zip(columns) {
            all.push(Rounds(rounds.median().into_iter().collect()));
        }
    }
    let mut cells = medians.map(|all| format_ratio(Rounds::geometric_mean(all.into_iter()).median())).to_vec();
    cells.insert(2, BLANK.into());
    table.row(GEOMETRIC_MEAN, cells);
    Ok(table)
}

/// Amdahl's law, with the serial time measured on two threads that share all they can. A scene's actions are left out.
pub fn serial_shares(race: &mut Race) -> Result<Table> {
    let headings = ["scene", "1 thread (ms)", "2 threads", "serial", "serial share (%)", "barriers"];
    let mut table = Table::new("Threads", headings.into_iter().chain(["8 cores (projected)", "16 cores (projected)"]));
    for scene in &race.groups()?["suite"] {
        let sharing = Trial { variant: Some(Variant::AlwaysShare), ..on_threads(race, scene, 2) };
        let [one, two] = &race.run_in_turns([on_threads(race, scene, 1), sharing])?;
        let stages = |round: &Measurement| Some(round.stages.iter().map(|stage| mean(&stage.1)).sum());
        let times = [one.figure(Sweep2d, stages), two.figure(Sweep2d, stages), two.times(Sweep2d, Timed::Serial, mean)];
        let (Some(round), [Some(one_thread), _, Some(serial)]) =
            (two.result(Sweep2d), times.each_ref().map(Rounds::median))
        else {
            continue;
        };
        let barriers = round.barriers as f64 / round.seconds[&Timed::Serial].len() as f64;
        let speedup = |cores: f64| {
            format_ratio(Some(one_thread / (serial + (one_thread - serial) / cores + barriers * BARRIER_SECONDS)))
        };
        let mut cells = times.map(|rounds| milli(rounds.median())).to_vec();
        cells.extend([number(Some(serial / one_thread), 100.0), format!("{barriers:.0}"), speedup(8.0), speedup(16.0)]);
        table.row(scene, cells);
    }
    Ok(table)
}
