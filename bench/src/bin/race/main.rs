//! `cargo race`: builds a runner for each engine, runs them in turn, and reports.

mod accuracy;
mod chart;
mod runners;
mod scoreboard;
mod statistics;
mod studies;
mod table;
mod threads;
mod trials;

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum};
use runners::{Engine, RapierBuild};
use std::num::NonZeroUsize;
use std::{path::PathBuf, process::ExitCode};
use studies::Study;
use sweep2d_bench::protocol::SimdPath;
use trials::Race;

/// Races sweep2d against Box2D and Rapier, each built at its best, on the same scenes.
///
/// Every engine takes steps of 1/60 s with 4 substeps. A ratio is the faster peer's time over sweep2d's.
#[derive(Parser)]
#[command(name = "race", bin_name = "cargo race", after_long_help = studies::help())]
struct Options {
    /// Scenes, groups of scenes or studies.
    #[arg(default_value = "suite", value_delimiter = ',')]
    scenes: Vec<String>,
    /// The threads that each engine may use.
    #[arg(long, default_value = "1")]
    threads: NonZeroUsize,
    /// How often each engine runs each scene. Tables give the median of the rounds.
    #[arg(long, default_value = "5")]
    rounds: NonZeroUsize,
    /// The engines to race.
    #[arg(long, value_delimiter = ',', default_value = "sweep2d,box2d,rapier")]
    engines: Vec<Engine>,
    /// sweep2d's SIMD path.
    #[arg(long, default_value = "auto")]
    simd: SimdPath,
    /// Rapier's build. By default it is the serial one wherever a world has one thread to itself.
    #[arg(long)]
    rapier: Option<RapierBuild>,
    /// Takes the peers' times from their last run of the same scene on as many threads, where there is one.
    #[arg(long)]
    reuse_peers: bool,
    /// Draws for 10 ms after every step, as a game does, so that each step starts with cold caches and sleeping workers.
    #[arg(long)]
    frames: bool,
    /// Prints every measurement as JSON, in seconds, metres and bytes, in place of the tables.
    #[arg(long)]
    json: bool,
    /// Also writes the tables to this Markdown file.
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Draws the scenes' ratios in this SVG file.
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
}

impl Options {
    /// One line on how the figures were taken.
    fn method(&self) -> String {
        let path = if self.simd == SimdPath::Auto { String::new() } else { format!("; SIMD path: {:?}", self.simd) };
        let frames = if self.frames { "; 10 ms of drawing between steps" } else { "" };
        format!("Threads: {}; rounds: {}{path}{frames}", self.threads, self.rounds)
    }
}

/// Returns whether every engine finished every scene.
fn run(options: &Options) -> Result<bool> {
    let mut race = Race::new(options)?;
    let groups = race.groups()?;
    let mut scenes = Vec::new();
    let mut chosen = Vec::new();
    for name in &options.scenes {
        match Study::from_str(name, false) {
            Ok(study) => chosen.push(study),
            Err(_) if name == "studies" => chosen.extend(Study::value_variants()),
            Err(_) => scenes.extend(groups.get(name).cloned().unwrap_or_else(|| vec![name.clone()])),
        }
    }
    let mut seen = std::collections::HashSet::new();
    scenes.retain(|scene| seen.insert(scene.clone()));

    let outcomes = scenes.iter().map(|scene| race.run(race.trial(scene))).collect::<Result<Vec<_>>>()?;
    let mut tables = scoreboard::tables(&outcomes, &groups["hard"]);
    for study in chosen {
        tables.push(study.run(&mut race)?);
    }

    let mut report = format!("{}. A ratio is the faster peer's time over sweep2d's.\n", options.method());
    report.extend(tables.iter().filter(|table| !table.is_empty()).map(|table| format!("\n{table}")));
    report.extend(race.notes().iter().map(|note| format!("\n{note}\n")));
    let text = if options.json { serde_json::to_string(race.outcomes())? + "\n" } else { report.clone() };
    let printed = std::io::Write::write_all(&mut std::io::stdout(), text.as_bytes());
    let write = |path: &PathBuf, text| std::fs::write(path, text).with_context(|| format!("cannot write {path:?}"));
    if let Some(path) = &options.markdown {
        write(path, report)?;
    }
    if let Some(path) = &options.chart {
        write(path, chart::draw(&scoreboard::ratios(&outcomes), &options.method())?)?;
    }
    match printed {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(race.outcomes().iter().all(|outcome| outcome.failures.is_empty())),
    }
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("race: {error:#}");
            ExitCode::from(2)
        }
    }
}
