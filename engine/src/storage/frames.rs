//! The frames of some bodies, for kernels that place shapes or anchors on them.

use crate::math::{Pose, Rotation, Vec2};
use crate::parallel::pick_lanes;
use crate::simd::{Float4, Pack, PerLane, Vector};

/// One body's frame in each lane. Poses are double precision, and so stay outside the registers.
#[derive(Clone, Copy)]
pub(crate) struct BodyFrames<'a, P> {
    pub poses: PerLane<&'a Pose>,
    pub rotation: Vector<P>,
    /// The centre of mass, in the body's frame.
    pub local_center: Vector<P>,
}

impl<'a, P: Pack> BodyFrames<'a, P> {
    #[inline(always)]
    pub fn new(poses: PerLane<&'a Pose>, rotations: PerLane<&Rotation>, local_centers: PerLane<&Vec2>) -> Self {
        let rows: PerLane<Float4> = P::each_lane(
            #[inline(always)]
            |lane| [rotations[lane].cos, rotations[lane].sin, local_centers[lane].x, local_centers[lane].y],
        );
        let [cos, sin, x, y] = P::gather_lanes(|lane| &rows[lane]);
        Self { poses, rotation: Vector::new(cos, sin), local_center: Vector::new(x, y) }
    }

    /// From the columns of the awake bodies.
    #[inline(always)]
    pub fn gather(poses: &'a [Pose], rotations: &[Rotation], local_centers: &[Vec2], rows: &PerLane<u32>) -> Self {
        let row = |lane| rows[lane];
        Self::new(
            pick_lanes::<P, _>(poses, row),
            pick_lanes::<P, _>(rotations, row),
            pick_lanes::<P, _>(local_centers, row),
        )
    }

    /// The x and the y in the world of a point in each body's frame.
    #[inline(always)]
    pub fn world_point(&self, point: Vector<P>) -> [PerLane<f64>; 2] {
        let Vector { x, y } = self.rotation.apply(point);
        let (x, y) = (x.values(), y.values());
        [
            P::each_lane(|lane| self.poses[lane].position.x + f64::from(x[lane])),
            P::each_lane(|lane| self.poses[lane].position.y + f64::from(y[lane])),
        ]
    }

    /// From the centre of mass to a point in each body's frame, in the world's axes.
    #[inline(always)]
    pub fn arm(&self, point: Vector<P>) -> Vector<P> {
        self.rotation.apply(point - self.local_center)
    }
}
