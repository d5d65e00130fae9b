//! Maps the world to pixels.

use sweep2d::Position;

/// The most pixels along a side. It keeps a picture within a few hundred megabytes.
const MAX_SIDE: u32 = 8192;

/// A picture whose size is not given is never more than this many times as long as it is wide.
const MAX_ASPECT: f64 = 3.0;

#[derive(Clone, Copy)]
pub struct Camera {
    pub size: [u32; 2],
    /// Pixels per world unit.
    pub scale: f64,
    center: Position,
}

impl Camera {
    /// Shows all of a view, undistorted. With no `size`, the picture takes the view's shape within `max_size`.
    pub fn fit([low, high]: [Position; 2], size: Option<[u32; 2]>, max_size: [f64; 2]) -> Self {
        let width = high.x - low.x;
        let height = high.y - low.y;
        let size = size.unwrap_or_else(|| {
            let aspect = (width / height).clamp(1.0 / MAX_ASPECT, MAX_ASPECT);
            [max_size[0].min(max_size[1] * aspect), max_size[1].min(max_size[0] / aspect)]
                .map(|side| side.round() as u32)
        });
        let scale = (f64::from(size[0]) / width).min(f64::from(size[1]) / height);
        Self { size, scale, center: Position::new(low.x + 0.5 * width, low.y + 0.5 * height) }
    }

    /// The lower and upper corners of the visible part of the world.
    pub fn view(&self) -> [Position; 2] {
        let [x, y] = self.size.map(|side| 0.5 * f64::from(side) / self.scale);
        [-1.0, 1.0].map(|sign| Position::new(self.center.x + sign * x, self.center.y + sign * y))
    }

    /// A point's pixel coordinates, from the top left, with y down.
    pub fn pixel(&self, point: Position) -> [f32; 2] {
        let [x, y] = self.size.map(|side| 0.5 * f64::from(side));
        [(x + (point.x - self.center.x) * self.scale) as f32, (y - (point.y - self.center.y) * self.scale) as f32]
    }
}

pub fn parse_size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    let size = text.split_once('x').and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| format!("give a width and a height from 1 to {MAX_SIDE}, such as 800x600"))
}

pub fn parse_view(text: &str) -> Result<[Position; 2], String> {
    let numbers: Result<Vec<f64>, _> = text.split(',').map(|number| number.trim().parse()).collect();
    let is_span = |low: f64, high: f64| (1e-6..=1e12).contains(&(high - low));
    match numbers.as_deref() {
        Ok(&[left, bottom, right, top]) if is_span(left, right) && is_span(bottom, top) => {
            Ok([Position::new(left, bottom), Position::new(right, top)])
        }
        _ => Err("give the edges of a box from 1e-6 to 1e12 units across, such as -8,0,8,9".into()),
    }
}
