//! Where the anchors of joints are: when the step begins, and after each substep's move.

use super::batch::{JointBatch, JointConstraints};
use crate::math::{Pose, Position, Rotation, Vec2};
use crate::simd::{Arithmetic, Pack, PerLane, Vector};
use crate::solver::access::{BoundBatches, WorldColumns};
use crate::solver::spatial::Spatial;
use crate::storage::{BodyFrames, JointHeader, NONE, Registry};

/// The largest angle, in radians, for which [`small_rotation`] evaluates its series. The series diverges far beyond it.
const MAX_SERIES_ANGLE: f32 = 2.0;

/// One side of some joints when the step begins.
pub(super) struct InitialAnchors<'a, P> {
    /// A body that is not awake has its origin moved to the anchor, since its own may be far away.
    pub poses: PerLane<&'a Pose>,
    /// From the origin to the anchor, in x and in y.
    from_origin: [PerLane<f32>; 2],
    /// From the centre of mass to the anchor. It is zero for a body that is not awake.
    pub arm: Vector<P>,
    pub body_rotation: Vector<P>,
}

/// Room for the frames of the bodies that are not awake.
pub(super) type RestingFrames = Option<PerLane<(Pose, Rotation)>>;

impl<'a, P: Pack> InitialAnchors<'a, P> {
    #[inline(always)]
    pub fn new(
        world: &'a WorldColumns,
        headers: &PerLane<&JointHeader>,
        side: usize,
        local_anchor: Vector<P>,
        resting: &'a mut RestingFrames,
    ) -> Self {
        let rows = P::each_lane(|lane| headers[lane].bodies[side]);
        if rows[..P::LANES].iter().fold(true, |all, &row| all & (row != NONE)) {
            return Self::on(BodyFrames::gather(world.pose, world.rotation, world.local_center, &rows), local_anchor);
        }
        let resting = resting.get_or_insert_default();
        for lane in (0..P::LANES).filter(|&lane| rows[lane] == NONE) {
            resting[lane] = frame_at_anchor(world.registries[usize::from(headers[lane].world)], headers[lane], side);
        }
        let row = |lane: usize| rows[lane] as usize;
        let bodies = BodyFrames::new(
            P::each_lane(|lane| world.pose.get(row(lane)).unwrap_or(&resting[lane].0)),
            P::each_lane(|lane| world.rotation.get(row(lane)).unwrap_or(&resting[lane].1)),
            P::each_lane(|lane| world.local_center.get(row(lane)).unwrap_or(&Vec2::ZERO)),
        );
        let is_awake = P::from_lanes(|lane| f32::from(rows[lane] != NONE)).gt(P::zero());
        Self::on(bodies, Vector::select(is_awake, local_anchor, Vector::zero()))
    }

    #[inline(always)]
    fn on(bodies: BodyFrames<'a, P>, local_anchor: Vector<P>) -> Self {
        let from_origin = bodies.rotation.apply(local_anchor);
        Self {
            poses: bodies.poses,
            from_origin: [from_origin.x.values(), from_origin.y.values()],
            arm: bodies.arm(local_anchor),
            body_rotation: bodies.rotation,
        }
    }

    /// The anchor in one lane.
    #[inline(always)]
    pub fn position(&self, lane: usize) -> Position {
        self.poses[lane].position + Vec2::new(self.from_origin[0][lane], self.from_origin[1][lane])
    }

    /// The vectors to these anchors from places in the world.
    #[inline(always)]
    pub fn offset_from(&self, place: impl Fn(usize) -> Position) -> Vector<P> {
        let offsets = P::each_lane(
            #[inline(always)]
            |lane| self.position(lane) - place(lane),
        );
        Vector::new(P::from_lanes(|lane| offsets[lane].x), P::from_lanes(|lane| offsets[lane].y))
    }
}

/// The frame of a joint's body that is not awake, with its origin at the anchor.
#[inline(never)]
fn frame_at_anchor(registry: &Registry, header: &JointHeader, side: usize) -> (Pose, Rotation) {
    let record = &registry.joints[header.slot];
    let pose = registry.bodies[record.bodies[side]].pose;
    let position = pose.position + pose.rotation().apply([record.def().anchor_a, record.def().anchor_b][side]);
    (Pose { position, ..pose }, pose.rotation())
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
