//! Pictures from the command's renderer, and outlines for other libraries to draw.

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use sweep2d::{Canvas, Color, Coloring, DrawOptions, DrawnShape, Position};
use sweep2d_render::{Camera, Picture};
use sweep2d_scenes::Framing;

use crate::arguments::{keyword, set_options};
use crate::errors::{Result, value_error};
use crate::objects::Pair;
use crate::queries::Options;
use crate::script::Named;
use crate::world::{Simulation, World};

/// The greatest size of a picture whose size is not given, in pixels.
const MAX_SIZE: [u32; 2] = [640, 480];

/// How many sides the outline of a circle has.
const CIRCLE_SIDES: u32 = 32;

struct Request {
    view: Option<[Position; 2]>,
    size: Option<[u32; 2]>,
    layers: DrawOptions,
}

impl Request {
    fn read(options: &Options) -> Result<Self> {
        let colorings = [("state", Coloring::State), ("island", Coloring::Island), ("body", Coloring::Body)];
        let (mut edges, mut size, mut layers): (Option<[f64; 4]>, Option<[u32; 2]>, _) =
            (None, None, DrawOptions::new());
        set_options!(options, value,
            view: edges, size: size, shapes: layers.shapes, joints: layers.joints, contacts: layers.contacts,
            bounds: layers.bounds, strips: layers.strips;
            color => layers.coloring = keyword("color", &value, &colorings)?
        );
        let view = edges.map(|[left, bottom, right, top]| [Position::new(left, bottom), Position::new(right, top)]);
        if !view.is_none_or(Camera::can_show) {
            return Err(value_error(
                "view: expected (left, bottom, right, top) of a box from 1e-6 to 1e12 units across",
            ));
        }
        if !size.iter().flatten().all(|side| (1..=Camera::MAX_SIDE).contains(side)) {
            return Err(value_error(format!("size: expected a width and a height from 1 to {}", Camera::MAX_SIDE)));
        }
        Ok(Self { view, size, layers })
    }

    fn camera(&self, world: &sweep2d::World) -> Camera {
        let view = self.view.unwrap_or_else(|| {
            let mut framing = Framing::new(world);
            framing.include(world);
            framing.view()
        });
        self.size.map_or_else(|| Camera::within(view, MAX_SIZE), |size| Camera::new(view, size))
    }
}

/// The points, the colour, and whether it is a sensor. One point is a dot, two are a line, and more are a polygon.
type Figure = (Vec<Pair<f64>>, (u8, u8, u8), bool);

struct Figures(Vec<Figure>);

impl Figures {
    fn add(&mut self, points: impl IntoIterator<Item = Position>, Color { r, g, b }: Color, sensor: bool) {
        self.0.push((points.into_iter().map(Into::into).collect(), (r, g, b), sensor));
    }
}

impl Canvas for Figures {
    fn line(&mut self, from: Position, to: Position, color: Color) {
        self.add([from, to], color, false);
    }

    fn dot(&mut self, at: Position, color: Color) {
        self.add([at], color, false);
    }

    fn shape(&mut self, shape: &DrawnShape) {
        self.add(shape.outline(CIRCLE_SIDES), shape.color, shape.sensor);
        if shape.corners().len() == 1 {
            let spoke = shape.center() + shape.axis() * shape.radius();
            self.line(shape.center(), spoke, shape.color.towards(Color::BACKGROUND, 0.5));
        }
    }
}

impl World {
    fn picture(&self, options: &Options) -> Result<(Picture, Camera)> {
        let request = Request::read(options)?;
        self.with_world(options.py(), |world| {
            let camera = request.camera(world);
            Ok((Picture::of(world, request.layers, camera), camera))
        })
    }
}

#[pymethods]
impl World {
    /// The pixels, and the width and height.
    fn pixels<'py>(&self, options: &Options<'py>) -> Result<(Bound<'py, PyArray1<u8>>, [u32; 2])> {
        let (py, (picture, camera)) = (options.py(), self.picture(options)?);
        Ok((py.detach(|| picture.pixels()).into_flattened().into_pyarray(py), camera.size()))
    }

    fn png(&self, options: &Options) -> Result<Vec<u8>> {
        let (picture, _) = self.picture(options)?;
        Ok(options.py().detach(|| picture.to_png())?)
    }

    fn svg(&self, options: &Options) -> Result<Vec<u8>> {
        let ((picture, _), mut bytes) = (self.picture(options)?, Vec::new());
        self.with(options.py(), |Simulation { script, .. }| {
            Ok(picture.write_svg(|body| script.name(Named::Body(body)), &[], &mut bytes)?)
        })?;
        Ok(bytes)
    }

    /// The figures from back to front, the corners of what the camera sees, and the background colour.
    fn figures(&self, options: &Options) -> Result<(Vec<Figure>, [Pair<f64>; 2], String)> {
        let request = Request::read(options)?;
        self.with_world(options.py(), |world| {
            let ([low, high], mut figures) = (request.camera(world).view(), Figures(Vec::new()));
            world.draw(&request.layers.view(low, high), &mut figures);
            Ok((figures.0, [low.into(), high.into()], Color::BACKGROUND.to_string()))
        })
    }
}
