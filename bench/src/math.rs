//! The poses that the engines report, and the conversion of a scene's numbers to the peers' precision.

use sweep2d_scenes::Point;

/// A point or a direction in single precision, which is what Box2D and Rapier take.
pub type Vector = [f32; 2];

/// Rounds a point to single precision.
pub fn to_f32(point: Point) -> Vector {
    point.map(|coordinate| coordinate as f32)
}

/// The angle of a direction from the x axis, in radians.
pub fn angle_of(direction: Point) -> f32 {
    let [x, y] = to_f32(direction);
    y.atan2(x)
}

/// Where a body's origin is in the world, or where a shape is in its body.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// In metres.
    pub position: Point,
    /// In radians.
    pub angle: f32,
}

impl Pose {
    /// Makes a pose from a scene's numbers.
    pub fn new(position: Point, angle: f64) -> Self {
        Self { position, angle: angle as f32 }
    }

    /// Transforms a point from this frame into the parent's.
    pub fn transform(&self, [x, y]: Point) -> Point {
        let (sin, cos) = f64::from(self.angle).sin_cos();
        [self.position[0] + cos * x - sin * y, self.position[1] + sin * x + cos * y]
    }
}

/// The indices of the two ends of each segment in a chain of `count` points.
pub fn chain_segments(count: usize, closed: bool) -> impl Iterator<Item = [usize; 2]> {
    let segments = if closed { count } else { count.saturating_sub(1) };
    (0..segments).map(move |i| [i, (i + 1) % count])
}
