//! `sweep2d run`: steps a scene and reports on it.

mod files;
mod frames;
pub mod json;
mod table;
mod warnings;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::value_parser;
use sweep2d::Simd;
use sweep2d_scenes::{QueryReport, Run};

use crate::{Failure, source};

#[derive(clap::Args)]
pub struct Options {
    /// A scene file, the name of a built-in scene, or - for standard input
    scene: PathBuf,
    /// Run until the step counter reads N [default: the scene's steps]
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
    /// Threads to step on [default: all cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The SIMD path; both give the same result
    #[arg(long, value_enum, default_value_t = SimdPath::Auto, ignore_case = true)]
    simd: SimdPath,
    /// Print one JSON object a line: events, queries, states, and last a summary
    #[arg(long)]
    json: bool,
    /// With --json, also print a line when a shape that has `events` is hit
    #[arg(long, requires = "json")]
    hits: bool,
    /// Also print the state at steps 0, N, 2N and so on
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    every: Option<u64>,
    /// Drive the same steps through the frame clock, in frames of 1/F seconds
    #[arg(long = "fps", value_name = "F", value_parser = frames::parse)]
    frame: Option<Duration>,
    #[command(flatten)]
    files: files::FileOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum SimdPath {
    /// The fastest that this processor has
    Auto,
    /// The one that every processor has
    Portable,
}

/// One of the two forms of output.
trait Report {
    /// The world as it is now.
    fn state(&mut self, run: &Run) -> io::Result<()>;

    /// What a step found, after the queries that were asked just before it. `time` includes its actions.
    fn step(&mut self, run: &Run, rays: &[QueryReport], time: Duration) -> io::Result<()>;

    /// A line for standard error.
    fn warn(&mut self, line: &str) {
        let _ = writeln!(io::stderr(), "{line}");
    }

    /// The last state, and the summary.
    fn finish(&mut self, run: &Run) -> io::Result<()>;
}

pub fn execute(options: &Options, out: &mut (impl Write + Send)) -> Result<ExitCode, Failure> {
    let scene = source::load(&options.scene)?;
    let last = options.steps.unwrap_or(scene.steps);
    options.files.check(&options.scene)?;
    let saved = options.files.saved(last)?;
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(options.threads.map_or(0, usize::from))
        .thread_name(|index| format!("sweep2d-{index}"))
        .build()?;
    pool.install(|| {
        let run = saved.map_or_else(|| Run::new(&scene), |(world, roster)| Run::resume(&scene, world, &roster));
        let mut run = run.map_err(|error| refusal(options, error))?;
        drop(scene);
        run.world_mut().set_simd(match options.simd {
            SimdPath::Auto => Simd::Auto,
            SimdPath::Portable => Simd::Portable,
        });
        if options.json {
            let mut lines = json::Lines::new(out, run.world());
            lines.hits = options.hits;
            drive(options, &mut run, last, &mut lines)
        } else {
            drive(options, &mut run, last, &mut table::Table::new(out, last))
        }
    })?;
    Ok(ExitCode::SUCCESS)
}

fn refusal(options: &Options, source: sweep2d_scenes::Error) -> Failure {
    Failure::Scene { name: options.scene.display().to_string(), source }
}

fn drive(options: &Options, run: &mut Run, last: u64, report: &mut impl Report) -> Result<(), Failure> {
    let mut warnings = warnings::Warnings::default();
    let mut files = options.files.open(run)?;
    frames::play(run, last, options.frame, |run| {
        if options.every.is_some_and(|every| run.world().step_count().is_multiple_of(every)) {
            report.state(run)?;
        }
        let start = Instant::now();
        let rays = run.step().map_err(|error| refusal(options, error))?;
        let time = start.elapsed();
        files.keep_up(run)?;
        report.step(run, &rays, time)?;
        warnings.collect(run, |line| report.warn(line));
        Ok(())
    })?;
    files.close(run)?;
    if let Some(line) = warnings.left_out() {
        report.warn(&line);
    }
    Ok(report.finish(run)?)
}
