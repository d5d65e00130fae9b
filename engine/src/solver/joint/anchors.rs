//! Where the anchors of joints are: when the step begins, and after each substep's move.

use super::batch::{JointBatch, JointConstraints};
use crate::math::{Pose, Rotation, Vec2};
use crate::simd::{Arithmetic, Lanes, Pack, Vector, WIDTH, each};
use crate::solver::access::{BoundBatches, WorldColumns};
use crate::solver::spatial::Spatial;
use crate::storage::{BodyFrames, JointHeader, NONE, Registry};

/// The largest angle, in radians, for which [`small_rotation`] evaluates its series. The series diverges far beyond it.
const MAX_SERIES_ANGLE: f32 = 2.0;

/// One side of eight joints when the step begins.
pub(super) struct InitialAnchors<L> {
    /// The anchor's x and y in the world.
    pub position: [[f64; WIDTH]; 2],
    /// From the centre of mass to the anchor. It is zero for a body that is not awake, whose centre may be far away.
    pub arm: Vector<L>,
    pub body_angle: [f64; WIDTH],
    pub body_rotation: Vector<L>,
}

impl<L: Lanes> InitialAnchors<L> {
    #[inline(always)]
    pub fn new(world: &WorldColumns, headers: &[&JointHeader; WIDTH], side: usize, local_anchor: Vector<L>) -> Self {
        let rows = each(|lane| headers[lane].bodies[side]);
        if rows.iter().fold(true, |all, &row| all & (row != NONE)) {
            return Self::on(BodyFrames::gather(world.pose, world.rotation, world.local_center, &rows), local_anchor);
        }
        let [x, y] = local_anchor.wide();
        let mut frames = [(Pose::default(), Rotation::IDENTITY, Vec2::ZERO); WIDTH];
        for (lane, frame) in frames.iter_mut().enumerate() {
            let row = rows[lane] as usize;
            *frame = if rows[lane] == NONE {
                let pose = stored_pose(world.registry, headers[lane], side);
                (pose, pose.rotation(), Vec2::new(x.0[lane], y.0[lane]))
            } else {
                (world.pose[row], world.rotation[row], world.local_center[row])
            };
        }
        let bodies =
            BodyFrames::new(each(|lane| &frames[lane].0), each(|lane| &frames[lane].1), each(|lane| &frames[lane].2));
        Self::on(bodies, local_anchor)
    }

    #[inline(always)]
    fn on(bodies: BodyFrames<L>, local_anchor: Vector<L>) -> Self {
        Self {
            position: bodies.world_point(local_anchor),
            arm: bodies.arm(local_anchor),
            body_angle: each(|lane| bodies.poses[lane].angle),
            body_rotation: bodies.rotation,
        }
    }

    /// The vectors to these anchors from places in the world.
    #[inline(always)]
    pub fn offset_from(&self, [x, y]: &[[f64; WIDTH]; 2]) -> Vector<L> {
        Vector::new(
            L::load(&each(|lane| (self.position[0][lane] - x[lane]) as f32)),
            L::load(&each(|lane| (self.position[1][lane] - y[lane]) as f32)),
        )
    }
}

/// The pose of a joint's body that is not awake.
#[inline(never)]
fn stored_pose(registry: &Registry, header: &JointHeader, side: usize) -> Pose {
    registry.bodies[registry.joints[header.slot].bodies[side]].pose
}

/// The anchors of some joints. See [`JointConstraints`] for the fields.
#[derive(Clone, Copy)]
pub(super) struct Anchors<P> {
    pub arms: [Vector<P>; 2],
    pub offset: Vector<P>,
    pub arm_angles: [P; 2],
}

impl<P: Pack> Anchors<P> {
    #[inline(always)]
    pub fn of(batches: &[JointBatch]) -> Self {
        let arm_angles = Vector::read(batches, |batch| &batch.arm_angles);
        Self {
            arms: [Vector::read(batches, |batch| &batch.arms[0]), Vector::read(batches, |batch| &batch.arms[1])],
            offset: Vector::read(batches, |batch| &batch.anchor_offset),
            arm_angles: [arm_angles.x, arm_angles.y],
        }
    }

    /// The angle by which B has turned relative to A in this step.
    #[inline(always)]
    pub fn relative_angle(&self) -> P {
        self.arm_angles[1] - self.arm_angles[0]
    }
}

/// How the bodies of some joints have moved.
pub(super) struct BodyMoves<P> {
    /// The travels of A and of B since the step began.
    pub travels: [Spatial<P>; 2],
    /// The rotation of A in this substep.
    pub rotation_a: Vector<P>,
}

/// Moves the anchors along with their bodies.
#[inline(always)]
pub(super) fn update_anchors<P: Pack>(batches: &mut BoundBatches<JointConstraints>) -> BodyMoves<P> {
    let old = Anchors::<P>::of(batches);
    let [a, b] = batches.travels::<P>();
    let rotation_a = small_rotation(a.angular - old.arm_angles[0]);
    let rotation_b = small_rotation(b.angular - old.arm_angles[1]);
    let arm_a = rotation_a.apply(old.arms[0]);
    let arm_b = rotation_b.apply(old.arms[1]);
    let offset = Vector::read(batches, |batch| &batch.initial_center_offset) + (b.linear - a.linear) + (arm_b - arm_a);
    batches.write_vector(offset, |batch| &mut batch.anchor_offset);
    batches.write_vector(arm_a, |batch| &mut batch.arms[0]);
    batches.write_vector(arm_b, |batch| &mut batch.arms[1]);
    batches.write_vector(Vector::new(a.angular, b.angular), |batch| &mut batch.arm_angles);
    BodyMoves { travels: [a, b], rotation_a }
}

/// The rotation by the angle of one substep, from the Taylor series of the cosine and the sine.
#[inline(always)]
fn small_rotation<L: Arithmetic>(angle: L) -> Vector<L> {
    let x = angle.clamp(L::splat(-MAX_SERIES_ANGLE), L::splat(MAX_SERIES_ANGLE));
    let xx = x * x;
    let cos = L::splat(1.0) + xx * (L::splat(-0.5) + xx * (L::splat(1.0 / 24.0) + xx * L::splat(-1.0 / 720.0)));
    let sin = x + x * xx * (L::splat(-1.0 / 6.0) + xx * L::splat(1.0 / 120.0));
    Vector::new(cos, sin)
}
