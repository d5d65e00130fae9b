//! Runs a scene, and draws its last step or all of it.

use std::io;
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use sweep2d::{Coloring, DrawOptions, Position};
use sweep2d_render::{Animation, Camera, Picture};
use sweep2d_scenes::{Framing, Run};

use super::options::{ColorBy, Format, Layer, Options};
use crate::failure::Failure;
use crate::{output, source};

/// The greatest width and height, in pixels, of a PNG or an SVG whose size is not given.
const MAX_STILL_SIZE: [u32; 2] = [1280, 960];

/// The same for a GIF.
const MAX_ANIMATION_SIZE: [u32; 2] = [640, 480];

/// Frames a second of an animation, unless `--every` is given.
const FRAME_RATE: f64 = 30.0;

/// How long an animation shows its last frame before it loops.
const LAST_FRAME_SECONDS: f64 = 1.0;

pub fn execute(options: &Options) -> Result<ExitCode, Failure> {
    let (path, format) = &options.output;
    if options.layers.contains(&Layer::Names) && *format != Format::Svg {
        return Err(Failure::OnlyFor { option: "the names layer", format: ".svg" });
    }
    if options.every.is_some() && *format != Format::Gif {
        return Err(Failure::OnlyFor { option: "--every", format: ".gif" });
    }
    let scene = source::load(&options.scene)?;
    let renderer = Renderer { options, last_step: options.steps.unwrap_or(scene.steps) };
    let run = Run::new(&scene).map_err(Failure::scene(&options.scene))?;
    output::check_replaceable(path, &[source::file(&options.scene)])?;
    let bytes = if *format == Format::Gif { renderer.animation(run) } else { renderer.still(run) }?;
    output::replace(path, &bytes)?;
    Ok(ExitCode::SUCCESS)
}

struct Renderer<'a> {
    options: &'a Options,
    last_step: u64,
}

impl Renderer<'_> {
    /// Wraps an error from encoding the output.
    fn unwritable(&self, source: io::Error) -> Failure {
        let (path, _) = &self.options.output;
        Failure::unwritable(path)(source)
    }

    fn camera(&self, view: [Position; 2], max_size: [u32; 2]) -> Camera {
        self.options.size.map_or_else(|| Camera::within(view, max_size), |size| Camera::new(view, size))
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

    /// Runs to the last step, and calls `visit` at every multiple of `every` steps and at the end. On a terminal, a bar
    /// with this `label` shows the progress.
    fn play(
        &self,
        label: &'static str,
        run: &mut Run,
        every: u64,
        mut visit: impl FnMut(&Run) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let style = ProgressStyle::with_template("{msg} {bar:40} step {pos} of {len}, {eta} left");
        let bar = ProgressBar::new(self.last_step)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_message(label)
            .with_finish(ProgressFinish::AndClear);
        while run.world().step_count() < self.last_step {
            if run.world().step_count().is_multiple_of(every) {
                visit(run).map_err(|error| self.unwritable(error))?;
            }
            run.step().map_err(Failure::scene(&self.options.scene))?;
            bar.inc(1);
        }
        visit(run).map_err(|error| self.unwritable(error))
    }

    /// The bytes of a PNG or an SVG of the last step.
    fn still(&self, mut run: Run) -> Result<Vec<u8>, Failure> {
        let mut framing = Framing::new(run.world());
        self.play("running", &mut run, u64::MAX, |_| Ok(()))?;
        framing.include(run.world());
        let view = self.options.view.unwrap_or_else(|| framing.view());
        let picture = self.picture(&run, self.camera(view, MAX_STILL_SIZE));
        let bytes = if let (_, Format::Svg) = self.options.output {
            let mut bytes = Vec::new();
            let named = run.bodies().filter(|_| self.options.layers.contains(&Layer::Names));
            let labels: Vec<_> = named.filter_map(|(name, body)| Some((name?, body.center_of_mass()))).collect();
            picture.write_svg(|body| run.body_name(body), &labels, &mut bytes).map(|()| bytes)
        } else {
            picture.to_png()
        };
        bytes.map_err(|error| self.unwritable(error))
    }

    /// The bytes of a GIF of the whole run.
    fn animation(&self, mut run: Run) -> Result<Vec<u8>, Failure> {
        let dt = run.world().settings().dt;
        let every = self.options.every.unwrap_or(((1.0 / (FRAME_RATE * dt)).round() as u64).max(1));
        let view = match self.options.view {
            Some(view) => view,
            None => self.view_of_all_frames(run.clone(), every)?,
        };
        let camera = self.camera(view, MAX_ANIMATION_SIZE);
        let mut animation = Animation::new(camera.size()).map_err(|error| self.unwritable(error))?;
        self.play("drawing", &mut run, every, |run| {
            let steps_left = self.last_step - run.world().step_count();
            let seconds = if steps_left == 0 { LAST_FRAME_SECONDS } else { steps_left.min(every) as f64 * dt };
            animation.push(&self.picture(run, camera), seconds)
        })?;
        animation.finish().map_err(|error| self.unwritable(error))
    }

    /// Runs the scene once without drawing, to find one view that suits every frame.
    fn view_of_all_frames(&self, mut run: Run, every: u64) -> Result<[Position; 2], Failure> {
        let mut framing = Framing::new(run.world());
        self.play("framing", &mut run, every, |run| {
            framing.include(run.world());
            Ok(())
        })?;
        Ok(framing.view())
    }
}
