//! The options of `sweep2d run`, and its main loop.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::value_parser;
use sweep2d::Simd;
use sweep2d_scenes::Run;

use super::files::{FileOptions, OutputFiles};
use super::frames;
use super::json::JsonLines;
use super::report::Report;
use super::table::Table;
use super::warnings::Warnings;
use crate::failure::Failure;
use crate::source;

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
    /// The SIMD path; all give the same result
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
    #[arg(long = "fps", value_name = "F", value_parser = frames::parse_rate)]
    frame_time: Option<Duration>,
    #[command(flatten)]
    files: FileOptions,
}

impl Options {
    pub fn writes_files(&self) -> bool {
        self.files.has_outputs()
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum SimdPath {
    /// The fastest that this processor has
    Auto,
    /// AVX2, even where there is AVX-512
    Avx2,
    /// AVX-512, even where it is slower
    Avx512,
    /// The one that every processor has
    Portable,
}

pub fn execute(options: &Options, out: &mut (impl Write + Send)) -> Result<ExitCode, Failure> {
    let scene = source::load(&options.scene)?;
    let last_step = options.steps.unwrap_or(scene.steps);
    options.files.check(&options.scene)?;
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(options.threads.map_or(0, usize::from))
        .thread_name(|index| format!("sweep2d-{index}"))
        .build()?;
    pool.install(|| {
        let (mut run, files) = options.files.start(scene, &options.scene, last_step)?;
        run.world_mut().set_simd(match options.simd {
            SimdPath::Auto => Simd::Auto,
            SimdPath::Avx2 => Simd::Avx2,
            SimdPath::Avx512 => Simd::Avx512,
            SimdPath::Portable => Simd::Portable,
        });
        if options.json {
            let mut lines = JsonLines::new(out, run.world());
            lines.print_hits = options.hits;
            simulate(options, &mut run, files, last_step, &mut lines)
        } else {
            simulate(options, &mut run, files, last_step, &mut Table::new(out, last_step))
        }
    })?;
    Ok(ExitCode::SUCCESS)
}

/// Steps until the step counter reads `last_step`, and keeps the report and the output files up to date.
fn simulate(
    options: &Options,
    run: &mut Run,
    mut files: OutputFiles,
    last_step: u64,
    report: &mut impl Report,
) -> Result<(), Failure> {
    let mut warnings = Warnings::default();
    frames::play(run, last_step, options.frame_time, |run| {
        if options.every.is_some_and(|every| run.world().step_count().is_multiple_of(every)) {
            report.state(run)?;
        }
        let start = Instant::now();
        let queries = run.step().map_err(Failure::scene(&options.scene))?;
        let time = start.elapsed();
        files.flush_recording(run)?;
        report.step(run, &queries, time)?;
        warnings.collect(run, |line| report.warn(line));
        Ok(())
    })?;
    files.close(run)?;
    if let Some(line) = warnings.hidden_count_line() {
        report.warn(&line);
    }
    Ok(report.finish(run)?)
}
