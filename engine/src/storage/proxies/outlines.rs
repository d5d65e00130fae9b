//! The outlines of eight proxies, one in each lane.

use super::placement::{Placement, PlacementLanes};
use crate::geometry::Corner;
use crate::parallel::pick;
use crate::simd::{Float4, Lanes, Vector, WIDTH, each};

/// A corner in each lane, and the normal of the edge that starts there.
#[derive(Clone, Copy)]
pub(crate) struct CornerLanes<L> {
    pub point: Vector<L>,
    pub normal: Vector<L>,
}

impl<L: Lanes> CornerLanes<L> {
    #[inline(always)]
    pub fn zero() -> Self {
        Self { point: Vector::zero(), normal: Vector::zero() }
    }

    #[inline(always)]
    pub fn rotated(self, rotation: Vector<L>) -> Self {
        Self { point: rotation.apply(self.point), normal: rotation.apply(self.normal) }
    }
}

/// Each lane's corners in the proxies' pool of corners.
pub(crate) struct Outlines<'a, L> {
    pool: &'a [Float4],
    starts: [u32; WIDTH],
    /// Where the first corner is repeated, after the last.
    ends: [u32; WIDTH],
    scale: Vector<L>,
    /// Whether all lanes have the same corners, which then need no transposing.
    is_shared: bool,
    /// The most corners that any lane has.
    pub max_count: usize,
}

impl<'a, L: Lanes> Outlines<'a, L> {
    #[inline(always)]
    pub fn of(shapes: &PlacementLanes<L>, pool: &'a [Corner]) -> Self {
        let bits = shapes.corner_range.wide().0.map(f32::to_bits);
        let ranges = each(|lane| Placement::unpack_corners(bits[lane]));
        Self {
            pool: bytemuck::cast_slice(pool),
            starts: each(|lane| ranges[lane].0),
            ends: each(|lane| ranges[lane].0 + ranges[lane].1),
            scale: shapes.scale,
            is_shared: bits.iter().fold(true, |same, &lane| same & (lane == bits[0])),
            max_count: ranges.iter().fold(0, |most, &(_, count)| most.max(count)) as usize,
        }
    }

    /// A corner in the core's frame. Lanes that have run out of corners repeat their first.
    #[inline(always)]
    pub fn corner(&self, index: usize) -> CornerLanes<L> {
        let row = |lane: usize| (self.starts[lane] + index as u32).min(self.ends[lane]);
        let [x, y, normal_x, normal_y] = if self.is_shared {
            let [x, y, normal_x, normal_y] = self.pool[row(0) as usize];
            [L::splat(x), L::splat(y), L::splat(normal_x), L::splat(normal_y)]
        } else {
            L::from_rows(pick(self.pool, &each(row)))
        };
        CornerLanes { point: Vector::new(x * self.scale.x, y * self.scale.y), normal: Vector::new(normal_x, normal_y) }
    }
}

impl<L: Lanes> PlacementLanes<L> {
    /// The low and the high corners of [`Placement::bounds`].
    #[inline(always)]
    pub fn bounds(&self, pool: &[Corner], padding: f32) -> [Vector<L>; 2] {
        let outlines = Outlines::of(self, pool);
        let (mut low, mut high) = (Vector::<L>::zero(), Vector::<L>::zero());
        if outlines.is_shared && outlines.starts[0] == 0 {
            let (cos, sin) = (self.rotation.x.abs(), self.rotation.y.abs());
            high = Vector::new(cos * self.scale.x + sin * self.scale.y, sin * self.scale.x + cos * self.scale.y);
            low = -high;
        } else {
            for index in 0..outlines.max_count {
                let Vector { x, y } = self.rotation.apply(outlines.corner(index).point);
                (low, high) = (Vector::new(low.x.min(x), low.y.min(y)), Vector::new(high.x.max(x), high.y.max(y)));
            }
        }
        let grow = Vector::new(self.radius + L::splat(padding), self.radius + L::splat(padding));
        let (center, low, high) = (self.center_high, low - grow, high + grow);
        let rounding = (Vector::new(center.x.abs(), center.y.abs()) + (high - low)) * L::splat(2.0 * f32::EPSILON);
        [center + (low - rounding), center + (high + rounding)]
    }
}
