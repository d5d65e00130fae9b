//! How far a query has to go to reach each of eight bounding boxes.

use crate::math::{Bounds, BoxSpace, Position, Vec2};
use crate::simd::{Lanes, WIDTH, each};

/// Shrinks a distance by more than its rounding error, so that no box is passed over wrongly.
const ROUND_DOWN: f32 = 1.0 - 16.0 * f32::EPSILON;

pub(crate) trait BoxTest {
    /// The distances at which the query enters and leaves each box. The query misses a box if the first distance is
    /// greater than the second. The boxes are given as low x, low y, high x and high y.
    fn range<L: Lanes>(&self, sides: [L; 4]) -> (L, L);
}

/// A box that moves along a line or stands still, tested by the slab method.
pub(crate) struct BoxCast {
    /// Per axis, the side of the box that leads, and the side that trails.
    front: Vec2,
    back: Vec2,
    /// One over each component of the direction, or a huge number where that is zero.
    inverse_direction: Vec2,
}

impl BoxCast {
    #[inline(always)]
    pub fn new(start: Bounds, direction: Vec2) -> Self {
        let invert = |part: f32| if part.abs() > 1e-20 { 1.0 / part } else { 1e20 };
        let inverse_direction = Vec2::new(invert(direction.x), invert(direction.y));
        let Bounds { low, high } = start;
        let (front_x, back_x) = if inverse_direction.x > 0.0 { (high.x, low.x) } else { (low.x, high.x) };
        let (front_y, back_y) = if inverse_direction.y > 0.0 { (high.y, low.y) } else { (low.y, high.y) };
        Self { front: Vec2::new(front_x, front_y), back: Vec2::new(back_x, back_y), inverse_direction }
    }

    #[inline(always)]
    pub fn still(bounds: Bounds) -> Self {
        Self::new(bounds, Vec2::ZERO)
    }
}

impl BoxTest for BoxCast {
    #[inline(always)]
    fn range<L: Lanes>(&self, [low_x, low_y, high_x, high_y]: [L; 4]) -> (L, L) {
        let Self { front, back, inverse_direction } = *self;
        let (near_x, far_x) = if inverse_direction.x > 0.0 { (low_x, high_x) } else { (high_x, low_x) };
        let (near_y, far_y) = if inverse_direction.y > 0.0 { (low_y, high_y) } else { (high_y, low_y) };
        let enter_x = (near_x - L::splat(front.x)) * L::splat(inverse_direction.x * ROUND_DOWN);
        let enter_y = (near_y - L::splat(front.y)) * L::splat(inverse_direction.y * ROUND_DOWN);
        let leave_x = (far_x - L::splat(back.x)) * L::splat(inverse_direction.x);
        let leave_y = (far_y - L::splat(back.y)) * L::splat(inverse_direction.y);
        (enter_x.max(enter_y).max(L::zero()), leave_x.min(leave_y))
    }
}

/// A circle that grows from a point, for finding the closest shape.
pub(crate) struct GrowingCircle(pub Bounds);

impl BoxTest for GrowingCircle {
    #[inline(always)]
    fn range<L: Lanes>(&self, [low_x, low_y, high_x, high_y]: [L; 4]) -> (L, L) {
        let Bounds { low, high } = self.0;
        let x = (low_x - L::splat(high.x)).max(L::splat(low.x) - high_x).max(L::zero());
        let y = (low_y - L::splat(high.y)).max(L::splat(low.y) - high_y).max(L::zero());
        ((x * x + y * y).sqrt() * L::splat(ROUND_DOWN), L::splat(f32::MAX))
    }
}

/// A test that measures lengths of the world, for boxes in any [`BoxSpace`].
pub(super) struct InBoxSpace<'a, T> {
    /// Its coordinates are offsets from `origin`.
    test: T,
    origin: Position,
    /// A space with gaps, whose boxes have to be turned into such offsets. Those of any other space are such already.
    gapped: Option<&'a BoxSpace>,
}

impl<'a, T> InBoxSpace<'a, T> {
    /// The test that `new_test` makes of the box from `center + low` to `center + high`.
    #[inline(always)]
    pub fn new(
        space: &'a BoxSpace,
        center: Position,
        [low, high]: [Vec2; 2],
        new_test: impl FnOnce(Bounds) -> T,
    ) -> Self {
        match space.origin_if_only_shifted() {
            Some(origin) => Self { test: new_test(space.bounds(center, low, high)), origin, gapped: None },
            None => Self {
                test: new_test(Bounds::around(Position::ORIGIN, low, high)),
                origin: center,
                gapped: Some(space),
            },
        }
    }
}

impl<T: BoxTest> BoxTest for InBoxSpace<'_, T> {
    #[inline(always)]
    fn range<L: Lanes>(&self, sides: [L; 4]) -> (L, L) {
        let Some(space) = self.gapped else { return self.test.range(sides) };
        let boxes = offsets_from(self.origin, space, bytemuck::cast(L::to_rows(sides)));
        self.test.range(L::gather(|lane| boxes[lane].sides()))
    }
}

/// Boxes as offsets from a place in the world, rounded outwards.
#[inline(never)]
fn offsets_from(origin: Position, space: &BoxSpace, boxes: [Bounds; WIDTH]) -> [Bounds; WIDTH] {
    let offset = |point: Position| Position::new(point.x - origin.x, point.y - origin.y);
    each(|lane| {
        let [low, high] = space.corners_in_world(boxes[lane]).map(offset);
        BoxSpace::default().bounds_between(low, high)
    })
}
