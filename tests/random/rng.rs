//! Seeded random values, of which a few are invalid on purpose.

use sweep2d::limits::MAX_KEY;
use sweep2d::{Pose, Position, Vec2};

pub struct Rng {
    source: fastrand::Rng,
    /// Positions have an x within this distance of 0.
    half_width: f32,
}

impl Rng {
    pub fn new(seed: u64, half_width: f32) -> Self {
        Self { source: fastrand::Rng::with_seed(seed), half_width }
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.source.u32(..count as u32) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// A number in a range, or now and then one that every call must refuse.
    pub fn number(&mut self, low: f32, high: f32) -> f32 {
        if self.one_in(500) {
            return self.pick(&[f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -1e30]);
        }
        low + (high - low) * self.source.f32()
    }

    pub fn vector(&mut self, size: f32) -> Vec2 {
        Vec2::new(self.number(-size, size), self.number(-size, size))
    }

    pub fn maybe<T>(&mut self, one_in: usize, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.one_in(one_in).then(|| make(self))
    }

    /// A key that is most often an automatic one, which may have been given out or not.
    pub fn any_key(&mut self) -> u64 {
        MAX_KEY - 4 + self.below(60) as u64
    }

    /// A position above the ground. A third are on a grid, so that shapes lie flush or coincide.
    pub fn position(&mut self) -> Position {
        let [x, y] = [self.number(-self.half_width, self.half_width), self.number(0.0, 3.0)].map(f64::from);
        if self.one_in(3) { Position::new(x.floor(), y.floor() + 0.5) } else { Position::new(x, y) }
    }

    pub fn pose(&mut self) -> Pose {
        Pose::new(self.position(), self.maybe(2, |rng| rng.number(-7.0, 7.0)).unwrap_or(0.0).into())
    }
}
