//! `run` for a person: a progress bar on a terminal, then a short table.

use std::io::{self, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use sweep2d::ShapeTag;
use sweep2d_scenes::{Query, QueryReport, Run};

use super::naming;
use super::report::Report;
use crate::messages;

pub struct Table<W> {
    out: W,
    /// Draws on standard error, and only if that is a terminal.
    bar: ProgressBar,
    steps: u32,
    total: Duration,
    worst: Duration,
    /// The time outside parallel loops, over all steps.
    serial: Duration,
    /// How many parallel loops there were, over all steps.
    barriers: usize,
    /// The sum over all steps of each stage's time.
    stages: Vec<(&'static str, Duration)>,
}

impl<W: Write> Table<W> {
    pub fn new(out: W, last_step: u64) -> Self {
        let style = ProgressStyle::with_template("{bar:40} step {pos} of {len}, {eta} left");
        let bar = ProgressBar::new(last_step)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_finish(ProgressFinish::AndClear);
        Self {
            out,
            bar,
            steps: 0,
            total: Duration::ZERO,
            worst: Duration::ZERO,
            serial: Duration::ZERO,
            barriers: 0,
            stages: Vec::new(),
        }
    }

    /// Prints a line during the run, without disturbing the progress bar.
    fn print_line(&mut self, line: &str) -> io::Result<()> {
        self.bar.suspend(|| writeln!(self.out, "{line}").and_then(|()| self.out.flush()))
    }
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

fn describe_query(run: &Run, report: &QueryReport) -> String {
    let QueryReport { step, query, hit, shapes, .. } = report;
    let name = |shape: ShapeTag| naming::body(run, shape.body, shape.key);
    let (if_found, if_nothing) = match query {
        Query::Ray => ("the ray hits", "the ray misses"),
        Query::Cast => ("the cast hits", "the cast misses"),
        Query::Closest => ("the closest is", "nothing is in reach"),
        Query::Point => ("the point is in", "the point is in nothing"),
        Query::Overlap => ("the shape touches", "the shape touches nothing"),
        _ => ("the query finds", "the query finds nothing"),
    };
    if let Some(hit) = hit {
        format!("step {step}: {if_found} {} at distance {}", name(hit.target), hit.distance)
    } else if shapes.is_empty() {
        format!("step {step}: {if_nothing}")
    } else {
        let bodies: Vec<String> = shapes.chunk_by(|a, b| a.body == b.body).map(|group| name(group[0])).collect();
        format!("step {step}: {if_found} {}", bodies.join(", "))
    }
}

impl<W: Write> Report for Table<W> {
    fn state(&mut self, run: &Run) -> io::Result<()> {
        self.print_line(&format!("step {}: hash {:016x}", run.world().step_count(), run.world().hash()))
    }

    fn step(&mut self, run: &Run, queries: &[QueryReport], time: Duration) -> io::Result<()> {
        self.steps = self.steps.saturating_add(1);
        self.total += time;
        self.worst = self.worst.max(time);
        let stats = run.world().stats();
        self.serial += stats.total().saturating_sub(stats.shared);
        self.barriers += stats.barriers;
        for (index, (name, time)) in stats.stages().enumerate() {
            match self.stages.get_mut(index) {
                Some((_, sum)) => *sum += time,
                None => self.stages.push((name, time)),
            }
        }
        self.bar.set_position(run.world().step_count());
        for query in queries {
            self.print_line(&describe_query(run, query))?;
        }
        Ok(())
    }

    fn warn(&mut self, line: &str) {
        self.bar.suspend(|| messages::print(line));
    }

    fn finish(&mut self, run: &Run) -> io::Result<()> {
        self.bar.finish_and_clear();
        let world = run.world();
        let mut row = |name: &str, value: String| writeln!(self.out, "{name:<16}{value}");
        row("steps", world.step_count().to_string())?;
        row("threads", rayon::current_num_threads().to_string())?;
        row("simd", world.simd_name().to_string())?;
        row("bodies", world.body_count().to_string())?;
        row("joints", world.joints().len().to_string())?;
        if self.steps > 0 {
            let stats = world.stats();
            row("awake bodies", stats.awake_bodies.to_string())?;
            row("pairs", stats.pairs.to_string())?;
            row("contacts", stats.contacts.to_string())?;
            row("exact bodies", stats.exact_bodies.to_string())?;
            row("islands", stats.islands.to_string())?;
            let mean = |sum: Duration| format!("{:.3} ms", milliseconds(sum) / f64::from(self.steps));
            row("mean step", mean(self.total))?;
            for &(name, sum) in &self.stages {
                row(
                    &format!("  {name}"),
                    format!("{:<12}{:>3.0}%", mean(sum), 100.0 * sum.div_duration_f64(self.total)),
                )?;
            }
            if self.barriers > 0 {
                row("serial part", mean(self.serial))?;
                row("barriers", (self.barriers / self.steps as usize).to_string())?;
            }
            row("worst step", format!("{:.3} ms", milliseconds(self.worst)))?;
        }
        row("hash", format!("{:016x}", world.hash()))
    }
}
