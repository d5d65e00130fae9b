//! `sweep2d render`: draws a scene with no window or GPU.

mod animation;
mod camera;
mod picture;
mod raster;
mod svg;

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::value_parser;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use sweep2d::{Coloring, DrawOptions, Position};
use sweep2d_scenes::{Framing, Run};

use crate::{Failure, source};
use animation::Animation;
use camera::Camera;
use picture::Picture;

/// The most width and height, in pixels, of a still whose size is not given.
const STILL_ROOM: [f64; 2] = [1280.0, 960.0];

/// The same for an animation.
const ANIMATION_ROOM: [f64; 2] = [640.0, 480.0];

/// Frames a second of an animation, unless `--every` is given.
const FRAME_RATE: f64 = 30.0;

/// Seconds for which an animation rests on its last frame.
const LAST_FRAME: f64 = 1.0;

#[derive(clap::Args)]
pub struct Options {
    /// A scene file, the name of a built-in scene, or - for standard input
    scene: PathBuf,
    /// The file to write: .png or .svg for the last step, .gif for the whole run
    #[arg(long, short, value_name = "FILE", value_parser = parse_output)]
    output: (PathBuf, Format),
    /// Run until the step counter reads N [default: the scene's steps]
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
    /// Pixels [default: the scene's shape, within 1280x960, or 640x480 for a GIF]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = camera::parse_size)]
    size: Option<[u32; 2]>,
    /// The part of the world to show [default: around what moves]
    #[arg(long, value_name = "LEFT,BOTTOM,RIGHT,TOP", value_parser = camera::parse_view, allow_hyphen_values = true)]
    view: Option<[Position; 2]>,
    /// Steps from one frame of a GIF to the next [default: 30 frames a second]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    every: Option<u64>,
    /// What the colour of a dynamic body shows
    #[arg(long, value_enum, default_value_t = ColorBy::State)]
    color: ColorBy,
    /// What to draw, with commas between
    #[arg(long, value_enum, value_delimiter = ',', default_value = "shapes,joints")]
    layers: Vec<Layer>,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Png,
    Svg,
    Gif,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ColorBy {
    /// Awake, asleep or a bullet
    State,
    /// The bodies that it sleeps and wakes with
    Island,
    /// Its key
    Body,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Layer {
    Shapes,
    Joints,
    Contacts,
    Bounds,
    Strips,
    Names,
}

fn parse_output(text: &str) -> Result<(PathBuf, Format), String> {
    let format = match Path::new(text).extension().map(|ending| ending.to_ascii_lowercase()) {
        Some(ending) if ending == "png" => Format::Png,
        Some(ending) if ending == "svg" => Format::Svg,
        Some(ending) if ending == "gif" => Format::Gif,
        _ => return Err("the name must end in .png, .svg or .gif".into()),
    };
    Ok((text.into(), format))
}

pub fn execute(options: &Options) -> Result<ExitCode, Failure> {
    let (path, format) = &options.output;
    if options.layers.contains(&Layer::Names) && *format != Format::Svg {
        return Err(Failure::OnlyFor { option: "the names layer", format: ".svg" });
    }
    if options.every.is_some() && *format != Format::Gif {
        return Err(Failure::OnlyFor { option: "--every", format: ".gif" });
    }
    let scene = source::load(&options.scene)?;
    let job = Job { options, last: options.steps.unwrap_or(scene.steps) };
    let run = Run::new(&scene).map_err(|error| job.refusal(error))?;
    // The picture is made beside its place, so a bad path is found before the run, and a failure spoils no older file.
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let draft = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path));
    let mut draft = draft.map_err(|error| job.unwritable(error))?;
    let mut out = BufWriter::new(draft.as_file_mut());
    if *format == Format::Gif { job.animation(run, &mut out) } else { job.still(run, &mut out) }?;
    out.flush().map_err(|error| job.unwritable(error))?;
    drop(out);
    draft.persist(path).map_err(|failure| job.unwritable(failure.error))?;
    Ok(ExitCode::SUCCESS)
}

struct Job<'a> {
    options: &'a Options,
    last: u64,
}

impl Job<'_> {
    fn refusal(&self, source: sweep2d_scenes::Error) -> Failure {
        Failure::Scene { name: self.options.scene.display().to_string(), source }
    }

    fn unwritable(&self, source: io::Error) -> Failure {
        Failure::Picture { name: self.options.output.0.display().to_string(), source }
    }

    fn picture(&self, run: &Run, camera: Camera) -> Picture {
        let has = |layer| self.options.layers.contains(&layer);
        let layers = DrawOptions::new()
            .shapes(has(Layer::Shapes))
            .joints(has(Layer::Joints))
            .contacts(has(Layer::Contacts))
            .bounds(has(Layer::Bounds))
            .strips(has(Layer::Strips))
            .coloring(match self.options.color {
                ColorBy::State => Coloring::State,
                ColorBy::Island => Coloring::Island,
                ColorBy::Body => Coloring::Body,
            });
        Picture::of(run.world(), layers, camera)
    }

    /// Runs to the last step, and visits that one and every multiple of `every`. A terminal shows the progress.
    fn play(
        &self,
        verb: &'static str,
        run: &mut Run,
        every: u64,
        mut visit: impl FnMut(&Run) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let style = ProgressStyle::with_template("{msg} {bar:40} step {pos} of {len}, {eta} left");
        let bar = ProgressBar::new(self.last)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_message(verb)
            .with_finish(ProgressFinish::AndClear);
        while run.world().step_count() < self.last {
            if run.world().step_count().is_multiple_of(every) {
                visit(run).map_err(|error| self.unwritable(error))?;
            }
            run.step().map_err(|error| self.refusal(error))?;
            bar.inc(1);
        }
        visit(run).map_err(|error| self.unwritable(error))
    }

    fn still(&self, mut run: Run, out: &mut impl Write) -> Result<(), Failure> {
        let mut framing = Framing::new(run.world());
        self.play("running", &mut run, u64::MAX, |_| Ok(()))?;
        framing.include(run.world());
        let camera = Camera::fit(self.options.view.unwrap_or_else(|| framing.view()), self.options.size, STILL_ROOM);
        let picture = self.picture(&run, camera);
        let written = if self.options.output.1 == Format::Svg {
            svg::write(&picture, &run, self.options.layers.contains(&Layer::Names), out)
        } else {
            raster::draw(&picture).encode_png().map_err(io::Error::other).and_then(|bytes| out.write_all(&bytes))
        };
        written.map_err(|error| self.unwritable(error))
    }

    fn animation(&self, mut run: Run, out: &mut impl Write) -> Result<(), Failure> {
        let dt = run.world().settings().dt;
        let every = self.options.every.unwrap_or(((1.0 / (FRAME_RATE * dt)).round() as u64).max(1));
        let view = self.options.view.map_or_else(|| self.rehearse(run.clone(), every), Ok)?;
        let camera = Camera::fit(view, self.options.size, ANIMATION_ROOM);
        let mut animation = Animation::new(out, camera.size).map_err(|error| self.unwritable(error))?;
        self.play("drawing", &mut run, every, |run| {
            let left = self.last - run.world().step_count();
            let seconds = if left == 0 { LAST_FRAME } else { left.min(every) as f64 * dt };
            animation.push(&raster::draw(&self.picture(run, camera)), seconds)
        })?;
        animation.finish().map_err(|error| self.unwritable(error))
    }

    /// Finds one view that suits every frame.
    fn rehearse(&self, mut run: Run, every: u64) -> Result<[Position; 2], Failure> {
        let mut framing = Framing::new(run.world());
        self.play("framing", &mut run, every, |run| {
            framing.include(run.world());
            Ok(())
        })?;
        Ok(framing.view())
    }
}
