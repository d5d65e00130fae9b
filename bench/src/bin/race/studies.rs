//! Races that each answer one question, with a table of their own.

use crate::runners::Engine::{self, Box2d, Rapier, Sweep2d};
use crate::scoreboard::bytes_per_body;
use crate::statistics::{Statistic, mean, median};
use crate::table::{Table, format_ratio, milli, number};
use crate::trials::{Outcome, Race, Trial};
use crate::{accuracy, threads};
use anyhow::Result;
use clap::ValueEnum;
use sweep2d_bench::protocol::{Job, Timed};

#[derive(Clone, Copy, ValueEnum)]
pub enum Study {
    /// A busy world of 100 bodies, which uses one thread.
    Small,
    /// 10,000 worlds of 10 bodies through par_iter_mut, against Rapier.
    Worlds,
    /// Ten times the bodies in many_pyramids and elastic; sweep2d only.
    Scaling,
    /// A million bodies; sweep2d only.
    Million,
    /// What a second thread gains on the suite: by the latency between the cores, beside a busy core, and with 8 threads.
    Threads,
    /// The serial share and the barriers of the suite's steps, and a projection for 8 and 16 cores; sweep2d only.
    Cores,
    /// What sleeping bodies cost.
    Sleep,
    /// The same level, wide and tall.
    Corridor,
    /// Short and long rays among 10,000 static and 10,000 moving shapes, against Box2D.
    Rays,
    /// Hashing, saving and restoring 1,000 awake bodies on static tiles, beside Box2D's snapshot.
    Rollback,
    /// The stretch of a chain under a tonne, and the sag of a welded beam.
    Loads,
    /// The tallest column of boxes that stands.
    Columns,
    /// Penetration in the hard scenes and the suite, with sweep2d's contacts also as soft as the peers'.
    Stiffness,
}

/// The end of `--help`.
pub fn help() -> String {
    let mut text = String::from(
        "Scenes: a built-in scene's name, or a scene file. NAME:SIZE resizes many_pyramids and joint_grid (their side), or elastic, \
         settle, busy, wide, tall, sleepers, column and small_column (their bodies). NAME@STEPS sets the number of steps.\n\n\
         Groups: suite, core (six of the suite, with no joints), games, mission, unlike, hard.\n\n\
         Studies (`studies` is all of them):\n",
    );
    for study in Study::value_variants().iter().filter_map(Study::to_possible_value) {
        text += &format!("  {:11}{}\n", study.get_name(), study.get_help().cloned().unwrap_or_default());
    }
    text
}

impl Study {
    pub fn run(self, race: &mut Race) -> Result<Table> {
        match self {
            Self::Small => small(race),
            Self::Worlds => worlds(race),
            Self::Scaling => {
                sizes(race, &[["many_pyramids:20", "many_pyramids:63"], ["elastic:10000", "elastic:100000"]])
            }
            Self::Million => sizes(race, &[["many_pyramids:135@60"], ["elastic:1000000@60"]]),
            Self::Threads => threads::gains(race),
            Self::Cores => threads::serial_shares(race),
            Self::Sleep => sleep(race),
            Self::Corridor => corridor(race),
            Self::Rays => rays(race),
            Self::Rollback => rollback(race),
            Self::Loads => accuracy::loads(race),
            Self::Columns => accuracy::columns(race),
            Self::Stiffness => accuracy::stiffness(race),
        }
    }
}

fn by_engine(title: &str) -> Table {
    Table::new(title, ["", "sweep2d", "Box2D", "Rapier", "ratio"])
}

/// A row of a [`by_engine`] table.
fn step_times(outcome: &Outcome, statistic: Statistic) -> impl Iterator<Item = String> {
    let each = Engine::ALL.map(|engine| milli(outcome.time(engine, Timed::Step, statistic)));
    each.into_iter().chain([format_ratio(outcome.ratio(Timed::Step, statistic))])
}

/// A row of a [`by_engine`] table: each engine's step in one trial over its step in another.
fn step_growth(over: &Outcome, under: &Outcome, statistic: Statistic) -> [String; 3] {
    let step = |outcome: &Outcome, engine| outcome.time(engine, Timed::Step, statistic);
    Engine::ALL.map(|engine| format_ratio(quotient(step(over, engine), step(under, engine))))
}

fn quotient(over: Option<f64>, under: Option<f64>) -> Option<f64> {
    Some(over? / under?)
}

fn kibibytes(outcome: &Outcome, engine: Engine) -> String {
    number(outcome.result(engine).map(|result| result.bytes as f64), 1.0 / 1024.0)
}

fn small(race: &mut Race) -> Result<Table> {
    let mut table = by_engine("A busy world of 100 bodies: mean step (ms)");
    table.row("busy", step_times(&race.run(Trial { threads: 1, ..race.trial("busy") })?, mean));
    Ok(table)
}

/// Box2D is left out, as it can have only 128 worlds.
fn worlds(race: &mut Race) -> Result<Table> {
    let trial = Trial { job: Job::Worlds(10_000), engines: &[Sweep2d, Rapier], ..race.trial("busy:10@120") };
    let outcome = race.run(trial)?;
    let mut table = by_engine("10,000 worlds of 10 bodies");
    table.row("mean step of all (ms)", step_times(&outcome, mean));
    table.row("heap (KiB a world)", Engine::ALL.map(|engine| kibibytes(&outcome, engine)));
    Ok(table)
}

/// Each family is one scene at growing sizes.
fn sizes<const N: usize>(race: &mut Race, families: &[[&str; N]]) -> Result<Table> {
    let headings = ["scene", "bodies", "mean step (ms)", "ns a body", "over the smallest", "heap (B a body)", "MiB"];
    let mut table = Table::new("sweep2d on large worlds", headings);
    for family in families {
        let mut smallest = None;
        for outcome in race.run_in_turns(family.map(|scene| Trial { engines: &[Sweep2d], ..race.trial(scene) }))? {
            let Some(result) = outcome.result(Sweep2d) else { continue };
            let step = outcome.time(Sweep2d, Timed::Step, mean);
            let per_body = quotient(step, Some(result.bodies as f64));
            let growth = format_ratio(quotient(per_body, smallest));
            let heap = [number(bytes_per_body(result), 1.0), number(Some(result.bytes as f64), 0.5f64.powi(20))];
            let speed = [result.bodies.to_string(), milli(step), number(per_body, 1e9), growth];
            table.row(&outcome.trial.scene, speed.into_iter().chain(heap));
            smallest = smallest.or(per_body);
        }
    }
    Ok(table)
}

fn sleep(race: &mut Race) -> Result<Table> {
    let few = race.run(race.trial("sleepers:1000"))?;
    let many = race.run(race.trial("sleepers:100000"))?;
    let settle = race.run(race.trial("settle"))?;
    let mut table = by_engine("Sleep: median step (ms)");
    table.row("1,000 sleepers", step_times(&few, median));
    table.row("100,000 sleepers", step_times(&many, median));
    table.row("100,000 over 1,000", step_growth(&many, &few, median));
    table.row("settle, first 60 steps", step_times(&settle, |steps| median(&steps[..60])));
    table.row("settle, last 60 steps", step_times(&settle, |steps| median(&steps[steps.len() - 60..])));
    Ok(table)
}

fn corridor(race: &mut Race) -> Result<Table> {
    let (wide, tall) = (race.run(race.trial("wide"))?, race.run(race.trial("tall"))?);
    let mut table = by_engine("Wide against tall: mean step (ms)");
    table.row("wide", step_times(&wide, mean));
    table.row("tall", step_times(&tall, mean));
    table.row("tall over wide", step_growth(&tall, &wide, mean));
    Ok(table)
}

/// A step comes before each batch, so the time of a ray includes any index that the batch has to bring up to date.
fn rays(race: &mut Race) -> Result<Table> {
    let engines = &[Sweep2d, Box2d];
    let headings = ["rays a step", "sweep2d (ns a ray)", "Box2D", "ratio", "sweep2d (% hit)", "Box2D"];
    let headings = headings.into_iter().chain(["sweep2d (ms a step)", "Box2D"]);
    let mut table = Table::new("Rays among 10,000 static and 10,000 moving shapes", headings);
    for (length, batch) in [(2, 1_000), (2, 10_000), (100, 1_000), (100, 10_000)] {
        let outcome = race.run(Trial { job: Job::Rays { batch, length }, engines, ..race.trial("scatter:10000") })?;
        let mut cells = engines.map(|e| number(outcome.time(e, Timed::Rays, mean), 1e9 / batch as f64)).to_vec();
        cells.push(format_ratio(outcome.ratio(Timed::Rays, mean)));
        cells.extend(engines.map(|e| number(outcome.result(e).map(|result| result.hit_share), 100.0)));
        cells.extend(engines.map(|e| milli(outcome.time(e, Timed::Step, mean))));
        table.row(&format!("{batch} of {length} m"), cells);
    }
    Ok(table)
}

fn rollback(race: &mut Race) -> Result<Table> {
    let headings = ["tiles", "engine", "step", "hash", "save", "restore", "step after restore"];
    let headings = headings.into_iter().chain(["whole rollback", "checkpoint (KiB)"]);
    let mut table = Table::new("Rollback of 1,000 awake bodies: mean time (ms, and share of a step)", headings);
    for tiles in [1_000, 100_000] {
        let trial = Trial { job: Job::Rollback, engines: &[Sweep2d, Box2d], ..race.trial(&format!("tiles:{tiles}")) };
        let outcome = race.run(trial)?;
        for &engine in outcome.results.keys() {
            let step = outcome.time(engine, Timed::Step, mean);
            let time = |what| outcome.time(engine, what, mean);
            let cost = |time| match time {
                None => milli(None),
                time => format!("{} ({}%)", milli(time), number(quotient(time, step), 100.0)),
            };
            let mut cells = vec![engine.to_string(), milli(step)];
            cells.extend([Timed::Hash, Timed::Save, Timed::Restore, Timed::StepAfterRestore].map(time).map(cost));
            // A rollback costs the restore, and what the next step takes beyond a usual one.
            let whole = [time(Timed::Restore), time(Timed::StepAfterRestore), step.map(|step| -step)];
            cells.push(cost(whole.into_iter().sum()));
            cells.push(kibibytes(&outcome, engine));
            table.row(&tiles.to_string(), cells);
        }
    }
    Ok(table)
}
