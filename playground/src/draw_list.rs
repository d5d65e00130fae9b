//! Packs a drawing into the texture that `site/shaders.js` reads.

use sweep2d::{Canvas, Color, DrawnShape, Position, Vec2};

/// Texels in a row of the texture.
pub const WIDTH: usize = 2048;

const TEXELS_PER_QUAD: usize = 3;

#[derive(Clone, Copy)]
enum Style {
    Solid,
    Sensor,
    /// A flat colour with no edge.
    Flat,
}

/// Everything to draw in one frame, with one quad for each shape, line or dot.
///
/// Lengths are in CSS pixels from the middle of the screen, with y up.
#[derive(Default)]
pub struct DrawList {
    center: Position,
    scale: f64,
    /// Three for each quad: its centre and axis; its half size, radius and style; and its first corner, count of
    /// corners and colour.
    texels: Vec<[f32; 4]>,
    /// One texel for each corner of a polygon. They follow the quads in the finished texture.
    corners: Vec<[f32; 4]>,
    /// The sum of the half thicknesses of the shapes drawn so far.
    thickness_sum: f32,
    shape_count: f32,
}

impl DrawList {
    pub fn begin(&mut self, center: Position, scale: f64) {
        self.center = center;
        self.scale = scale;
        self.thickness_sum = 0.0;
        self.shape_count = 0.0;
        self.texels.clear();
    }

    /// Returns the count of quads, and the texels in whole rows.
    pub fn finish(&mut self) -> (usize, &[[f32; 4]]) {
        let quads = self.texels.len() / TEXELS_PER_QUAD;
        self.texels.append(&mut self.corners);
        self.texels.resize(self.texels.len().next_multiple_of(WIDTH), [0.0; 4]);
        (quads, &self.texels)
    }

    /// Draws a line from the point that the user has grabbed to where it is being dragged.
    pub fn grab(&mut self, [anchor, target]: [Position; 2]) {
        self.stroke(anchor, target, 1.0, Color::JOINT);
        self.stroke(anchor, anchor, 3.5, Color::JOINT);
        self.stroke(target, target, 5.0, Color::SENSOR);
    }

    fn to_pixels(&self, point: Position) -> Vec2 {
        (point - self.center) * self.scale as f32
    }

    /// A radius for lines and dots, as a share of the shapes' mean half thickness, so that they hide no shapes.
    fn overlay_radius(&self, share: f32, max: f32) -> f32 {
        if self.shape_count == 0.0 { max } else { (share * self.thickness_sum / self.shape_count).clamp(0.02, max) }
    }

    fn stroke(&mut self, from: Position, to: Position, radius: f32, color: Color) {
        let (from, to) = (self.to_pixels(from), self.to_pixels(to));
        let middle = (from + to) * 0.5;
        let axis = (to - from).normalized().unwrap_or(Vec2::X);
        self.texels.extend([
            [middle.x, middle.y, axis.x, axis.y],
            [0.5 * (to - from).length(), 0.0, radius, Style::Flat as u8 as f32],
            [0.0, 0.0, pack_color(color), 0.0],
        ]);
    }
}

/// Red, green and blue in one float, which holds a 24-bit integer exactly.
fn pack_color(color: Color) -> f32 {
    u32::from_be_bytes([0, color.r, color.g, color.b]) as f32
}

impl Canvas for DrawList {
    fn line(&mut self, from: Position, to: Position, color: Color) {
        self.stroke(from, to, self.overlay_radius(0.1, 0.65), color);
    }

    fn dot(&mut self, at: Position, color: Color) {
        self.stroke(at, at, self.overlay_radius(0.25, 2.75), color);
    }

    fn shape(&mut self, shape: &DrawnShape<'_>) {
        let scale = self.scale as f32;
        let center = self.to_pixels(shape.center());
        let first_corner = self.corners.len();
        // A polygon has no half size. Its corners are listed, and its quad is their bounding box.
        let (axis, half) = shape.half_size().map(|half| (shape.axis(), half * scale)).unwrap_or_else(|| {
            self.corners.extend(shape.corners().map(|corner| [corner.x * scale, corner.y * scale, 0.0, 0.0]));
            let extent = |axis: usize| self.corners[first_corner..].iter().map(|c| c[axis].abs()).fold(0.0, f32::max);
            (Vec2::X, Vec2::new(extent(0), extent(1)))
        });
        let (style, radius) = match shape.radius() * scale {
            // A segment has no area, so it is drawn as a thin line.
            0.0 if half.y == 0.0 => (Style::Flat, 1.0),
            radius => (if shape.sensor { Style::Sensor } else { Style::Solid }, radius),
        };
        self.thickness_sum = self.thickness_sum + half.x.min(half.y) + radius;
        self.shape_count += 1.0;
        self.texels.extend([
            [center.x, center.y, axis.x, axis.y],
            [half.x, half.y, radius, style as u8 as f32],
            [first_corner as f32, (self.corners.len() - first_corner) as f32, pack_color(shape.color), 0.0],
        ]);
    }
}
