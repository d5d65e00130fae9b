//! Where a proxy is, in the form that the collision kernels read.

use bytemuck::{Pod, Zeroable};

use crate::geometry::{Convex, Corner, Placed, rotated_bounds};
use crate::math::{Bounds, BoxSpace, Position, Rotation, Transform, Vec2};
use crate::simd::{Float4, Pack, PerLane, Vector, WIDTH};
use crate::storage::frames::BodyFrames;

/// How many low bits of `corner_range` hold the number of a core's corners, minus one.
const COUNT_BITS: u32 = 6;

const _: () = assert!(crate::definition::limits::MAX_VERTICES <= 1 << COUNT_BITS);

/// A shape's place in the world and its outline, in one cache line.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Placement {
    /// The centre of the shape's core, rounded to single precision.
    center_high: Vec2,
    /// The error of that rounding: the exact centre minus `center_high`.
    center_low: Vec2,
    pub rotation: Rotation,
    /// From the body's centre of mass to the centre of the core, in the world's axes.
    pub arm: Vec2,
    /// What the corners are multiplied by. Every rectangle uses the corners of one unit square.
    pub scale: Vec2,
    /// How far the core is rounded outwards.
    pub radius: f32,
    /// See [`Placement::corners`].
    corner_range: u32,
    /// The core's frame in the body's frame.
    pub local: Transform,
}

impl Placement {
    /// A placement that has yet to [follow](Self::follow) its body. Its corners are those of the unit square.
    pub(super) fn new(convex: &Convex, local: Transform) -> Self {
        let mut placement = Self { scale: convex.half_size, radius: convex.radius, local, ..Self::default() };
        placement.set_corners(0, Convex::SQUARE.len());
        placement
    }

    /// Moves the shape to its body, whose centre of mass is `local_center` in the body's frame.
    #[inline(always)]
    pub fn follow(&mut self, origin: Position, rotation: Rotation, local_center: Vec2) {
        let center = origin + rotation.apply(self.local.offset);
        self.center_high = center.to_vec2();
        self.center_low = center - Position::from(self.center_high);
        self.rotation = rotation.compose(self.local.rotation);
        self.arm = rotation.apply(self.local.offset - local_center);
    }

    /// [`Self::follow`] for a shape in each lane, with the same results. Returns their new placements.
    #[inline(always)]
    pub(super) fn follow_lanes<P: Pack>(placements: &mut [Self], bodies: &BodyFrames<P>) -> PlacementLanes<P> {
        let [scale_x, scale_y, radius, corner_range] = P::gather_lanes(|lane| &placements[lane].rows()[2]);
        let [x, y, cos, sin] = P::gather_lanes(|lane| &placements[lane].rows()[3]);
        let [center_x, center_y] = bodies.world_point(Vector::new(x, y));
        let ((high_x, low_x), (high_y, low_y)) = (split::<P>(&center_x), split::<P>(&center_y));
        let (rotation, arm) = (bodies.rotation.apply(Vector::new(cos, sin)), bodies.arm(Vector::new(x, y)));
        P::each_batch(
            #[inline(always)]
            |batch| {
                let centers = P::rows_of([high_x, high_y, low_x, low_y], batch);
                let turns = P::rows_of([rotation.x, rotation.y, arm.x, arm.y], batch);
                for (lane, placement) in placements[batch * WIDTH..][..WIDTH].iter_mut().enumerate() {
                    let rows: &mut [Float4; 4] = bytemuck::cast_mut(placement);
                    (rows[0], rows[1]) = (centers[lane], turns[lane]);
                }
            },
        );
        let (center_high, center_low) = (Vector::new(high_x, high_y), Vector::new(low_x, low_y));
        let scale = Vector::new(scale_x, scale_y);
        PlacementLanes { center_high, center_low, rotation, arm, scale, radius, corner_range }
    }

    #[inline(always)]
    pub fn center(&self) -> Position {
        Position::from(self.center_high) + self.center_low
    }

    /// The shape's outline at this place.
    #[inline(always)]
    pub fn placed<'a>(&self, convex: &'a Convex) -> Placed<'a> {
        Placed { convex, center: self.center(), rotation: self.rotation }
    }

    /// Where the core's corners start in the proxies' pool of corners, and how many there are.
    #[inline(always)]
    pub fn corners(&self) -> (usize, usize) {
        let (start, count) = Self::unpack_corners(self.corner_range);
        (start as usize, count as usize)
    }

    #[inline(always)]
    pub(super) fn unpack_corners(bits: u32) -> (u32, u32) {
        (bits >> COUNT_BITS, (bits & ((1 << COUNT_BITS) - 1)) + 1)
    }

    pub fn set_corners(&mut self, start: usize, count: usize) {
        self.corner_range = (start << COUNT_BITS | (count - 1)) as u32;
    }

    /// The shape's box, grown by `padding`.
    #[inline(always)]
    pub fn bounds(&self, pool: &[Corner], space: &BoxSpace, padding: f32) -> Bounds {
        let (start, count) = self.corners();
        // The unit square is first in the pool, and the box of a scaled square has a closed form.
        let (low, high) = if start == 0 {
            let (cos, sin) = (self.rotation.cos.abs(), self.rotation.sin.abs());
            let half = Vec2::new(cos * self.scale.x + sin * self.scale.y, sin * self.scale.x + cos * self.scale.y);
            (-half, half)
        } else {
            rotated_bounds(&pool[start..start + count], self.rotation)
        };
        let grow = Vec2::new(self.radius + padding, self.radius + padding);
        space.bounds(self.center(), low - grow, high + grow)
    }

    #[inline(always)]
    fn rows(&self) -> &[Float4; 4] {
        bytemuck::cast_ref(self)
    }
}

/// Numbers rounded to single precision, and the errors of that rounding.
#[inline(always)]
fn split<P: Pack>(exact: &PerLane<f64>) -> (P, P) {
    let high = P::each_lane(|lane| exact[lane] as f32);
    (P::from_lanes(|lane| high[lane]), P::from_lanes(|lane| (exact[lane] - f64::from(high[lane])) as f32))
}

/// A placement in each lane. See [`Placement`] for the fields.
pub(crate) struct PlacementLanes<P> {
    pub(super) center_high: Vector<P>,
    center_low: Vector<P>,
    pub rotation: Vector<P>,
    pub arm: Vector<P>,
    pub scale: Vector<P>,
    pub radius: P,
    /// Bits, and not numbers.
    pub(super) corner_range: P,
}

impl<P: Pack> PlacementLanes<P> {
    /// The transposes follow the order of [`Placement`]'s fields.
    #[inline(always)]
    pub fn gather(placements: PerLane<&Placement>) -> Self {
        let [high_x, high_y, low_x, low_y] = P::gather_lanes(|lane| &placements[lane].rows()[0]);
        let [cos, sin, arm_x, arm_y] = P::gather_lanes(|lane| &placements[lane].rows()[1]);
        let [scale_x, scale_y, radius, corner_range] = P::gather_lanes(|lane| &placements[lane].rows()[2]);
        Self {
            center_high: Vector::new(high_x, high_y),
            center_low: Vector::new(low_x, low_y),
            rotation: Vector::new(cos, sin),
            arm: Vector::new(arm_x, arm_y),
            scale: Vector::new(scale_x, scale_y),
            radius,
            corner_range,
        }
    }

    /// From these centres to those of `other`, as precise far from the origin as near it.
    #[inline(always)]
    pub fn offset_to(&self, other: &Self) -> Vector<P> {
        (other.center_high - self.center_high) + (other.center_low - self.center_low)
    }
}
