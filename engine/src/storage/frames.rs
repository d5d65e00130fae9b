//! The frames of eight bodies, for kernels that place shapes or anchors on them.

use crate::math::{Pose, Rotation, Vec2};
use crate::parallel::pick;
use crate::simd::{Float4, Lanes, Vector, WIDTH, each};

/// One body's frame in each lane. Poses are double precision, and so stay outside the registers.
#[derive(Clone, Copy)]
pub(crate) struct BodyFrames<'a, L> {
    pub poses: [&'a Pose; WIDTH],
    pub rotation: Vector<L>,
    /// The centre of mass, in the body's frame.
    pub local_center: Vector<L>,
}

impl<'a, L: Lanes> BodyFrames<'a, L> {
    #[inline(always)]
    pub fn new(poses: [&'a Pose; WIDTH], rotations: [&Rotation; WIDTH], local_centers: [&Vec2; WIDTH]) -> Self {
        let rows: [Float4; WIDTH] = each(
            #[inline(always)]
            |lane| [rotations[lane].cos, rotations[lane].sin, local_centers[lane].x, local_centers[lane].y],
        );
        let [cos, sin, x, y] = L::gather(|lane| &rows[lane]);
        Self { poses, rotation: Vector::new(cos, sin), local_center: Vector::new(x, y) }
    }

    /// From the columns of the awake bodies.
    #[inline(always)]
    pub fn gather(poses: &'a [Pose], rotations: &[Rotation], local_centers: &[Vec2], rows: &[u32; WIDTH]) -> Self {
        Self::new(pick(poses, rows), pick(rotations, rows), pick(local_centers, rows))
    }

    /// The x and the y in the world of a point in each body's frame.
    #[inline(always)]
    pub fn world_point(&self, point: Vector<L>) -> [[f64; WIDTH]; 2] {
        let [x, y] = self.rotation.apply(point).wide();
        [
            each(|lane| self.poses[lane].position.x + f64::from(x.0[lane])),
            each(|lane| self.poses[lane].position.y + f64::from(y.0[lane])),
        ]
    }

    /// From the centre of mass to a point in each body's frame, in the world's axes.
    #[inline(always)]
    pub fn arm(&self, point: Vector<L>) -> Vector<L> {
        self.rotation.apply(point - self.local_center)
    }
}
