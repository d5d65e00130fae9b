//! Where the anchors of joints are: when the step begins, and after each substep's move.

use super::batch::{JointBatch, JointConstraints};
use crate::math::{Pose, Position, Rotation, Vec2};
use crate::simd::{Arithmetic, Pack, Vector};
use crate::solver::access::{BoundBatches, WorldColumns};
use crate::solver::spatial::Spatial;
use crate::storage::{JointHeader, NONE, Registry};

/// The largest angle, in radians, for which [`small_rotation`] evaluates its series. The series diverges far beyond it.
const MAX_SERIES_ANGLE: f32 = 2.0;

/// One side of one joint when the step begins.
pub(super) struct InitialAnchor {
    pub position: Position,
    /// From the centre of mass to the anchor. It is zero for a body that is not awake, whose centre may be far away.
    pub arm: Vec2,
    pub body_angle: f64,
    pub body_rotation: Rotation,
}

impl InitialAnchor {
    #[inline(always)]
    pub fn new(world: &WorldColumns, header: &JointHeader, side: usize, local_anchor: Vec2) -> Self {
        let row = header.bodies[side] as usize;
        let stored;
        let (pose, rotation, local_center) = if header.bodies[side] == NONE {
            stored = stored_pose(world.registry, header, side);
            (&stored.0, &stored.1, local_anchor)
        } else {
            (&world.pose[row], &world.rotation[row], world.local_center[row])
        };
        Self {
            arm: rotation.apply(local_anchor - local_center),
            position: pose.position + rotation.apply(local_anchor),
            body_angle: pose.angle,
            body_rotation: *rotation,
        }
    }
}

/// The pose of a joint's body that is not awake.
#[inline(never)]
fn stored_pose(registry: &Registry, header: &JointHeader, side: usize) -> (Pose, Rotation) {
    let pose = registry.bodies[registry.joints[header.slot].bodies[side]].pose;
    (pose, pose.rotation())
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
