//! Turns a world into styled marks in pixels, which every format then draws alike.

use sweep2d::{BodyId, Canvas, Color, DrawOptions, DrawnShape, Position, World};

use super::camera::Camera;

/// How far a solid shape's edge is faded to the background, which parts it from its neighbours.
const EDGE_FADE: f32 = 0.6;

/// How much of what is behind a sensor it hides.
const SENSOR_OPACITY: f32 = 0.15;

/// The most that a side strays from the curve that it stands for, in pixels.
const TOLERANCE: f32 = 0.1;

pub enum Figure {
    Circle([f32; 2], f32),
    Polygon(Vec<[f32; 2]>),
    Line([[f32; 2]; 2]),
}

pub struct Mark {
    pub figure: Figure,
    /// A colour and its opacity.
    pub fill: Option<(Color, f32)>,
    /// A colour and a width.
    pub stroke: Option<(Color, f32)>,
    pub body: Option<BodyId>,
}

pub struct Picture {
    pub camera: Camera,
    /// From back to front.
    pub marks: Vec<Mark>,
    /// The sum of the logarithms of the shapes' sizes, and their count.
    sizes: (f32, f32),
}

impl Picture {
    pub fn of(world: &World, options: DrawOptions, camera: Camera) -> Self {
        let (mut picture, [low, high]) = (Self { camera, marks: Vec::new(), sizes: (0.0, 0.0) }, camera.view());
        world.draw(&options.view(low, high), &mut picture);
        picture
    }

    /// A size for lines and dots that does not bury the shapes under them.
    fn detail(&self, share: f32, most: f32) -> f32 {
        let (sum, count) = self.sizes;
        if count == 0.0 { most } else { (share * (sum / count).exp()).clamp(0.08, most) }
    }
}

impl Canvas for Picture {
    fn line(&mut self, from: Position, to: Position, color: Color) {
        let figure = Figure::Line([from, to].map(|end| self.camera.pixel(end)));
        self.marks.push(Mark { figure, fill: None, stroke: Some((color, self.detail(0.15, 1.25))), body: None });
    }

    fn dot(&mut self, at: Position, color: Color) {
        let figure = Figure::Circle(self.camera.pixel(at), self.detail(0.16, 2.75));
        self.marks.push(Mark { figure, fill: Some((color, 1.0)), stroke: None, body: None });
    }

    fn shape(&mut self, shape: &DrawnShape<'_>) {
        let (camera, color, body) = (self.camera, shape.color, Some(shape.tag.body));
        let radius = shape.radius() * camera.scale as f32;
        let size = radius + shape.corners().map(|corner| corner.length()).fold(0.0, f32::max) * camera.scale as f32;
        self.sizes = (self.sizes.0 + size.ln(), self.sizes.1 + 1.0);
        let figure = match shape.corners().len() {
            1 => Figure::Circle(camera.pixel(shape.center()), radius.max(0.6)),
            _ => {
                let sides = (std::f32::consts::PI * (0.5 * radius / TOLERANCE).sqrt()).clamp(6.0, 720.0);
                Figure::Polygon(shape.outline(sides as u32).map(|point| camera.pixel(point)).collect())
            }
        };
        let is_segment = shape.corners().len() == 2 && radius == 0.0;
        let core = shape.half_size().map_or(size, |half| half.x.min(half.y) * camera.scale as f32);
        let (fill, stroke) = match core + radius {
            _ if is_segment => (None, (color, 1.5)),
            _ if shape.sensor => (Some((color, SENSOR_OPACITY)), (color, 1.0)),
            // An edge would leave nothing of so thin a shape.
            ..1.0 => (Some((color, 1.0)), (color, 0.5)),
            thickness => {
                (Some((color, 1.0)), (color.towards(Color::BACKGROUND, EDGE_FADE), (0.2 * thickness).min(1.25)))
            }
        };
        self.marks.push(Mark { figure, fill, stroke: Some(stroke), body });
        // A spoke shows a circle turning.
        if shape.corners().len() == 1 && radius > 4.0 {
            let ends = [shape.center(), shape.center() + shape.axis() * shape.radius()];
            let figure = Figure::Line(ends.map(|end| camera.pixel(end)));
            self.marks.push(Mark { figure, fill: None, stroke: Some(stroke), body: None });
        }
    }
}
