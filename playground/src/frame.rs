//! Packs a drawing into the texture that `site/shaders.js` reads.

use sweep2d::{Canvas, Color, DrawnShape, Position, Vec2};

/// Texels in a row of the texture.
pub const WIDTH: usize = 2048;

#[derive(Clone, Copy)]
enum Style {
    Solid,
    Sensor,
    /// A flat colour with no edge.
    Ink,
}

/// Lengths are in CSS pixels from the middle of the screen, with y up.
#[derive(Default)]
pub struct Frame {
    center: Position,
    scale: f64,
    /// Three for each mark: its centre and axis; its half size, radius and style; and its first corner, count of
    /// corners and colour. The polygons' corners follow the marks.
    texels: Vec<[f32; 4]>,
    corners: Vec<[f32; 4]>,
    /// The sum of the shapes' thicknesses, and their count.
    sizes: (f32, f32),
}

impl Frame {
    pub fn begin(&mut self, center: Position, scale: f64) {
        (self.center, self.scale, self.sizes) = (center, scale, (0.0, 0.0));
        self.texels.clear();
    }

    /// Returns the count of marks, and the texels in whole rows.
    pub fn finish(&mut self) -> (usize, &[[f32; 4]]) {
        let marks = self.texels.len() / 3;
        self.texels.append(&mut self.corners);
        self.texels.resize(self.texels.len().next_multiple_of(WIDTH), [0.0; 4]);
        (marks, &self.texels)
    }

    /// Shows what the user holds, and where to.
    pub fn hand(&mut self, [held, target]: [Position; 2]) {
        self.stroke(held, target, 1.0, Color::JOINT);
        self.stroke(held, held, 3.5, Color::JOINT);
        self.stroke(target, target, 5.0, Color::SENSOR);
    }

    fn pixel(&self, point: Position) -> Vec2 {
        (point - self.center) * self.scale as f32
    }

    /// A radius for lines and dots that does not bury the shapes under them.
    fn detail(&self, share: f32, most: f32) -> f32 {
        let (sum, count) = self.sizes;
        if count == 0.0 { most } else { (share * sum / count).clamp(0.02, most) }
    }

    fn stroke(&mut self, from: Position, to: Position, radius: f32, color: Color) {
        let (from, to) = (self.pixel(from), self.pixel(to));
        let (middle, axis) = ((from + to) * 0.5, (to - from).normalized().unwrap_or(Vec2::X));
        self.texels.extend([
            [middle.x, middle.y, axis.x, axis.y],
            [0.5 * (to - from).length(), 0.0, radius, Style::Ink as u8 as f32],
            [0.0, 0.0, packed(color), 0.0],
        ]);
    }
}

/// Single precision holds 24 bits exactly.
fn packed(color: Color) -> f32 {
    u32::from_be_bytes([0, color.r, color.g, color.b]) as f32
}

impl Canvas for Frame {
    fn line(&mut self, from: Position, to: Position, color: Color) {
        self.stroke(from, to, self.detail(0.1, 0.65), color);
    }

    fn dot(&mut self, at: Position, color: Color) {
        self.stroke(at, at, self.detail(0.25, 2.75), color);
    }

    fn shape(&mut self, shape: &DrawnShape<'_>) {
        let (scale, center, first) = (self.scale as f32, self.pixel(shape.center()), self.corners.len());
        let (axis, half) = shape.half_size().map(|half| (shape.axis(), half * scale)).unwrap_or_else(|| {
            self.corners.extend(shape.corners().map(|corner| [corner.x * scale, corner.y * scale, 0.0, 0.0]));
            let reach = |axis: usize| self.corners[first..].iter().map(|c| c[axis].abs()).fold(0.0, f32::max);
            (Vec2::X, Vec2::new(reach(0), reach(1)))
        });
        let (style, radius) = match shape.radius() * scale {
            0.0 if half.y == 0.0 => (Style::Ink, 1.0),
            radius => (if shape.sensor { Style::Sensor } else { Style::Solid }, radius),
        };
        self.sizes = (self.sizes.0 + half.x.min(half.y) + radius, self.sizes.1 + 1.0);
        self.texels.extend([
            [center.x, center.y, axis.x, axis.y],
            [half.x, half.y, radius, style as u8 as f32],
            [first as f32, (self.corners.len() - first) as f32, packed(shape.color), 0.0],
        ]);
    }
}
