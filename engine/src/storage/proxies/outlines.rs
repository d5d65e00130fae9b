//! The outlines of some proxies, one in each lane.

use super::placement::{Placement, PlacementLanes};
use crate::geometry::Corner;
use crate::parallel::pick_lanes;
use crate::simd::{Float4, Pack, PerLane, Vector};

/// A corner in each lane, and the normal of the edge that starts there.
#[derive(Clone, Copy)]
pub(crate) struct CornerLanes<P> {
    pub point: Vector<P>,
    pub normal: Vector<P>,
}

impl<P: Pack> CornerLanes<P> {
    #[inline(always)]
    pub fn zero() -> Self {
        Self { point: Vector::zero(), normal: Vector::zero() }
    }

    #[inline(always)]
    pub fn rotated(self, rotation: Vector<P>) -> Self {
        Self { point: rotation.apply(self.point), normal: rotation.apply(self.normal) }
    }
}

/// Each lane's corners in the proxies' pool of corners.
pub(crate) struct Outlines<'a, P> {
    pool: &'a [Float4],
    starts: PerLane<u32>,
    /// Where the first corner is repeated, after the last.
    ends: PerLane<u32>,
    scale: Vector<P>,
    /// Whether all lanes have the same corners, which then need no transposing.
    is_shared: bool,
    /// The most corners that any lane has.
    pub max_count: usize,
}

impl<'a, P: Pack> Outlines<'a, P> {
    #[inline(always)]
    pub fn of(shapes: &PlacementLanes<P>, pool: &'a [Corner]) -> Self {
        let bits = bytemuck::cast::<_, PerLane<u32>>(shapes.corner_range.values());
        let ranges = P::each_lane(|lane| Placement::unpack_corners(bits[lane]));
        Self {
            pool: bytemuck::cast_slice(pool),
            starts: P::each_lane(|lane| ranges[lane].0),
            ends: P::each_lane(|lane| ranges[lane].0 + ranges[lane].1),
            scale: shapes.scale,
            is_shared: bits[..P::LANES].iter().fold(true, |same, &lane| same & (lane == bits[0])),
            max_count: ranges[..P::LANES].iter().fold(0, |most, &(_, count)| most.max(count)) as usize,
        }
    }

    /// A corner in the core's frame. Lanes that have run out of corners repeat their first.
    #[inline(always)]
    pub fn corner(&self, index: usize) -> CornerLanes<P> {
        let row = |lane: usize| (self.starts[lane] + index as u32).min(self.ends[lane]);
        let [x, y, normal_x, normal_y] = if self.is_shared {
            let [x, y, normal_x, normal_y] = self.pool[row(0) as usize];
            [P::splat(x), P::splat(y), P::splat(normal_x), P::splat(normal_y)]
        } else {
            let corners = pick_lanes::<P, _>(self.pool, row);
            P::gather_lanes(|lane| corners[lane])
        };
        CornerLanes { point: Vector::new(x * self.scale.x, y * self.scale.y), normal: Vector::new(normal_x, normal_y) }
    }
}

impl<P: Pack> PlacementLanes<P> {
    /// The low and the high corners of [`Placement::bounds`].
    #[inline(always)]
    pub fn bounds(&self, pool: &[Corner], padding: f32) -> [Vector<P>; 2] {
        let outlines = Outlines::of(self, pool);
        let (mut low, mut high) = (Vector::<P>::zero(), Vector::<P>::zero());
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
        let grow = Vector::new(self.radius + P::splat(padding), self.radius + P::splat(padding));
        let (center, low, high) = (self.center_high, low - grow, high + grow);
        let rounding = (Vector::new(center.x.abs(), center.y.abs()) + (high - low)) * P::splat(2.0 * f32::EPSILON);
        [center + (low - rounding), center + (high + rounding)]
    }
}
