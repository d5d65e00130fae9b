//! The options of `sweep2d render`.

use std::path::{Path, PathBuf};

use clap::value_parser;
use sweep2d::Position;
use sweep2d_render::Camera;

#[derive(clap::Args)]
pub struct Options {
    /// A scene file, the name of a built-in scene, or - for standard input
    pub(super) scene: PathBuf,
    /// The file to write: .png or .svg for the last step, .gif for the whole run
    #[arg(long, short, value_name = "FILE", value_parser = parse_output)]
    pub(super) output: (PathBuf, Format),
    /// Run until the step counter reads N [default: the scene's steps]
    #[arg(long, value_name = "N")]
    pub(super) steps: Option<u64>,
    /// Pixels [default: the scene's shape, within 1280x960, or 640x480 for a GIF]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = parse_size)]
    pub(super) size: Option<[u32; 2]>,
    /// The part of the world to show [default: around what moves]
    #[arg(long, value_name = "LEFT,BOTTOM,RIGHT,TOP", value_parser = parse_view, allow_hyphen_values = true)]
    pub(super) view: Option<[Position; 2]>,
    /// Steps from one frame of a GIF to the next [default: 30 frames a second]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub(super) every: Option<u64>,
    /// What the colour of a dynamic body shows
    #[arg(long, value_enum, default_value_t = ColorBy::State)]
    pub(super) color: ColorBy,
    /// What to draw, with commas between
    #[arg(long, value_enum, value_delimiter = ',', default_value = "shapes,joints")]
    pub(super) layers: Vec<Layer>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Png,
    Svg,
    Gif,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum ColorBy {
    /// Awake, asleep, a bullet, or in the exact solver
    State,
    /// The bodies that it sleeps and wakes with
    Island,
    /// Its key
    Body,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum Layer {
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

fn parse_size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.parse().ok().filter(|side| (1..=Camera::MAX_SIDE).contains(side));
    let size = text.split_once('x').and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| format!("give a width and a height from 1 to {}, such as 800x600", Camera::MAX_SIDE))
}

fn parse_view(text: &str) -> Result<[Position; 2], String> {
    let numbers: Result<Vec<f64>, _> = text.split(',').map(|number| number.trim().parse()).collect();
    let view = match numbers.as_deref() {
        Ok(&[left, bottom, right, top]) => Some([Position::new(left, bottom), Position::new(right, top)]),
        _ => None,
    };
    view.filter(|&view| Camera::can_show(view))
        .ok_or_else(|| "give the edges of a box from 1e-6 to 1e12 units across, such as -8,0,8,9".into())
}
