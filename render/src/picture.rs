//! Turns a world into styled figures in pixel coordinates, so that every format draws the same picture.

use sweep2d::{BodyId, Canvas, Color, DrawOptions, DrawnShape, Position, World};

use super::camera::Camera;

/// How far a solid shape's edge is faded towards the background colour, to set the shape apart from its neighbours.
const EDGE_FADE: f32 = 0.6;

/// A sensor is filled faintly, so that the shapes in it stay visible.
const SENSOR_OPACITY: f32 = 0.15;

/// The greatest distance between a rounded outline and the polygon that is drawn for it, in pixels.
const TOLERANCE: f32 = 0.1;

/// Limits on what is drawn, in pixels.
const MAX_LINE_WIDTH: f32 = 1.25;
const MAX_DOT_RADIUS: f32 = 2.75;
const MIN_OVERLAY_SIZE: f32 = 0.08;
const MIN_CIRCLE_RADIUS: f32 = 0.6;
const MIN_RADIUS_FOR_SPOKE: f32 = 4.0;

pub(crate) enum Figure {
    Circle([f32; 2], f32),
    Polygon(Vec<[f32; 2]>),
    Line([[f32; 2]; 2]),
}

/// A figure and its style.
pub(crate) struct Primitive {
    pub figure: Figure,
    /// A colour and its opacity.
    pub fill: Option<(Color, f32)>,
    /// A colour and a width.
    pub stroke: Option<(Color, f32)>,
    pub body: Option<BodyId>,
}

/// A world as a camera sees it, ready to be written in any format.
pub struct Picture {
    pub(crate) camera: Camera,
    /// From back to front.
    pub(crate) primitives: Vec<Primitive>,
    /// The sum of the logarithms of the sizes of the shapes so far, for their geometric mean.
    log_size_sum: f32,
    shape_count: f32,
}

impl Picture {
    /// Draws a world. The camera takes the place of the options' view.
    pub fn of(world: &World, options: DrawOptions, camera: Camera) -> Self {
        let mut picture = Self { camera, primitives: Vec::new(), log_size_sum: 0.0, shape_count: 0.0 };
        let [low, high] = camera.view();
        world.draw(&options.view(low, high), &mut picture);
        picture
    }

    /// A width for a line or a radius for a dot: a fraction of the mean size of the shapes, so as not to hide them.
    fn overlay_size(&self, fraction: f32, max_pixels: f32) -> f32 {
        if self.shape_count == 0.0 {
            return max_pixels;
        }
        let mean_size = (self.log_size_sum / self.shape_count).exp();
        (fraction * mean_size).clamp(MIN_OVERLAY_SIZE, max_pixels)
    }
}

impl Canvas for Picture {
    fn line(&mut self, from: Position, to: Position, color: Color) {
        let figure = Figure::Line([from, to].map(|end| self.camera.pixel(end)));
        let width = self.overlay_size(0.15, MAX_LINE_WIDTH);
        self.primitives.push(Primitive { figure, fill: None, stroke: Some((color, width)), body: None });
    }

    fn dot(&mut self, at: Position, color: Color) {
        let figure = Figure::Circle(self.camera.pixel(at), self.overlay_size(0.16, MAX_DOT_RADIUS));
        self.primitives.push(Primitive { figure, fill: Some((color, 1.0)), stroke: None, body: None });
    }

    /// All lengths here are in pixels.
    fn shape(&mut self, shape: &DrawnShape<'_>) {
        let camera = self.camera;
        let scale = camera.scale as f32;
        let radius = shape.radius() * scale;
        let size = radius + shape.corners().map(|corner| corner.length()).fold(0.0, f32::max) * scale;
        self.log_size_sum += size.ln();
        self.shape_count += 1.0;

        let is_circle = shape.corners().len() == 1;
        let figure = if is_circle {
            Figure::Circle(camera.pixel(shape.center()), radius.max(MIN_CIRCLE_RADIUS))
        } else {
            // A polygon of n sides strays from its circle by about radius (pi / n)^2 / 2.
            let sides = (std::f32::consts::PI * (0.5 * radius / TOLERANCE).sqrt()).clamp(6.0, 720.0);
            Figure::Polygon(shape.outline(sides as u32).map(|point| camera.pixel(point)).collect())
        };

        let color = shape.color;
        let is_segment = shape.corners().len() == 2 && radius == 0.0;
        let half_thickness = shape.half_size().map_or(size, |half| half.x.min(half.y) * scale) + radius;
        let (fill, stroke) = if is_segment {
            (None, (color, 1.5))
        } else if shape.sensor {
            (Some((color, SENSOR_OPACITY)), (color, 1.0))
        } else if half_thickness < 1.0 {
            // A faded edge would cover all of so thin a shape.
            (Some((color, 1.0)), (color, 0.5))
        } else {
            let edge_color = color.towards(Color::BACKGROUND, EDGE_FADE);
            (Some((color, 1.0)), (edge_color, (0.2 * half_thickness).min(MAX_LINE_WIDTH)))
        };
        self.primitives.push(Primitive { figure, fill, stroke: Some(stroke), body: Some(shape.tag.body) });

        // A spoke shows how far a circle has turned.
        if is_circle && radius > MIN_RADIUS_FOR_SPOKE {
            let ends = [shape.center(), shape.center() + shape.axis() * shape.radius()];
            let figure = Figure::Line(ends.map(|end| camera.pixel(end)));
            self.primitives.push(Primitive { figure, fill: None, stroke: Some(stroke), body: None });
        }
    }
}
