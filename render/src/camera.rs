//! Maps the world to pixels.

use sweep2d::Position;

/// A picture whose size is not given is never more than this many times as long as it is wide.
const MAX_ASPECT: f64 = 3.0;

/// Which part of the world a picture shows, and in how many pixels. A *view* is a lower and an upper corner in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub(crate) size: [u32; 2],
    /// Pixels per world unit.
    pub(crate) scale: f64,
    center: Position,
}

impl Camera {
    /// The most pixels along a side. It keeps a picture within a few hundred megabytes.
    pub const MAX_SIDE: u32 = 8192;

    /// Shows all of a view, undistorted. Each side of the size is clamped from 1 to [`MAX_SIDE`](Self::MAX_SIDE).
    pub fn new([low, high]: [Position; 2], size: [u32; 2]) -> Self {
        let (width, height) = (high.x - low.x, high.y - low.y);
        let size = size.map(|side| side.clamp(1, Self::MAX_SIDE));
        let scale = (f64::from(size[0]) / width).min(f64::from(size[1]) / height);
        Self { size, scale, center: Position::new(low.x + 0.5 * width, low.y + 0.5 * height) }
    }

    /// Shows all of a view, in a picture of about the view's shape that is as large as fits in `max_size`.
    pub fn within(view @ [low, high]: [Position; 2], max_size: [u32; 2]) -> Self {
        let aspect = ((high.x - low.x) / (high.y - low.y)).clamp(1.0 / MAX_ASPECT, MAX_ASPECT);
        let [width, height] = max_size.map(f64::from);
        Self::new(view, [width.min(height * aspect), height.min(width / aspect)].map(|side| side.round() as u32))
    }

    /// Whether a view is from 1e-6 to 1e12 units across each way. A picture of any other may be blank.
    pub fn can_show([low, high]: [Position; 2]) -> bool {
        [high.x - low.x, high.y - low.y].iter().all(|span| (1e-6..=1e12).contains(span))
    }

    /// The picture's width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The visible part of the world.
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
