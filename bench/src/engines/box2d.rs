//! Box2D, through its C interface. Its defaults are the scene format's: the same mixing rules, and continuous
//! collision against static shapes.

#![allow(unsafe_code, reason = "every call to Box2D is a foreign one")]

use super::peer::Peer;
use crate::measure::Rollback;
use crate::plan::{Body, BodyKind, Edit, Geometry, Joint, JointKind, Pose, Settings, Shape, Vector, links};
use anyhow::{Result, ensure};
use boxdd_sys::ffi::*;

/// The most corners that a Box2D polygon can have.
const MAX_CORNERS: usize = 8;

/// A Box2D world.
pub struct Box2d {
    id: b2WorldId,
    settings: Settings,
    snapshot: Vec<u8>,
    snapshot_size: i32,
}

fn vector([x, y]: Vector) -> b2Vec2 {
    b2Vec2 { x, y }
}

fn rotation(angle: f32) -> b2Rot {
    b2Rot { c: angle.cos(), s: angle.sin() }
}

/// # Safety
/// `body` must be live.
unsafe fn add_shape(body: b2BodyId, shape: &Shape) -> Result<()> {
    let place = |point: Vector| vector(shape.pose.apply(point.map(f64::from)).map(|c| c as f32));
    let centre = vector(shape.pose.narrow());
    // SAFETY: the body is live, and Box2D copies what each pointer refers to, of the given length, before it returns.
    unsafe {
        let mut def = b2DefaultShapeDef();
        def.density = shape.density;
        def.material.friction = shape.friction;
        def.material.restitution = shape.restitution;
        def.filter.categoryBits = shape.filter.category;
        def.filter.maskBits = shape.filter.mask;
        def.filter.groupIndex = shape.filter.group;
        def.isSensor = shape.sensor;
        def.updateBodyMass = false;
        let segment = |[a, b]: [Vector; 2]| {
            b2CreateSegmentShape(body, &def, &b2Segment { point1: place(a), point2: place(b) });
        };
        match shape.geometry {
            Geometry::Circle { radius } => {
                b2CreateCircleShape(body, &def, &b2Circle { center: centre, radius });
            }
            Geometry::Box { half_size: [x, y], radius } => {
                let polygon = b2MakeOffsetRoundedBox(x, y, centre, rotation(shape.pose.angle), radius);
                b2CreatePolygonShape(body, &def, &polygon);
            }
            Geometry::Polygon { ref points, radius } => {
                ensure!(points.len() <= MAX_CORNERS, "Box2D has no polygons of over {MAX_CORNERS} points");
                let points: Vec<_> = points.iter().copied().map(place).collect();
                let hull = b2ComputeHull(points.as_ptr(), points.len() as i32);
                ensure!(hull.count >= 3, "a polygon is too thin for Box2D");
                b2CreatePolygonShape(body, &def, &b2MakePolygon(&hull, radius));
            }
            Geometry::Capsule { points: [a, b], radius } => {
                b2CreateCapsuleShape(body, &def, &b2Capsule { center1: place(a), center2: place(b), radius });
            }
            Geometry::Segment { points } => segment(points),
            Geometry::Chain { ref points, closed, one_sided: false } => {
                links(points.len(), closed).for_each(|ends| segment(ends.map(|end| points[end])));
            }
            Geometry::Chain { ref points, closed, one_sided: true } => {
                let mut points = points.clone();
                if !closed && let ([first, second, ..], [.., before, last]) = (&points[..], &points[..]) {
                    // The first and last links of an open chain do not collide, so it gets one more at each end.
                    let beyond = |end: &Vector, inner: &Vector| [0, 1].map(|axis| 2.0 * end[axis] - inner[axis]);
                    points = [&[beyond(first, second)], &points[..], &[beyond(last, before)]].concat();
                }
                ensure!(points.len() >= 4, "Box2D has no chains of under 4 points");
                let points: Vec<_> = points.into_iter().map(place).collect();
                let mut chain = b2DefaultChainDef();
                (chain.points, chain.count) = (points.as_ptr(), points.len().try_into()?);
                (chain.materials, chain.filter, chain.isLoop) = (&def.material, def.filter, closed);
                b2CreateChain(body, &chain);
            }
        }
    }
    Ok(())
}

impl Peer for Box2d {
    type Body = b2BodyId;
    type Joint = b2JointId;

    fn new(settings: Settings, threads: usize) -> Result<Self> {
        // SAFETY: the definition starts from Box2D's default, and worlds are made on one thread.
        let id = unsafe {
            let mut def = b2DefaultWorldDef();
            def.gravity = vector(settings.gravity);
            def.enableSleep = settings.sleep;
            def.restitutionThreshold = settings.bounce_threshold.unwrap_or(def.restitutionThreshold);
            def.workerCount = threads.try_into()?;
            b2CreateWorld(&def)
        };
        ensure!(id.index1 != 0, "Box2D has no room for another world");
        Ok(Self { id, settings, snapshot: Vec::new(), snapshot_size: 0 })
    }

    fn add_body(&mut self, body: &Body) -> Result<b2BodyId> {
        // SAFETY: the world is live, and so is the body that is made in it.
        unsafe {
            let mut def = b2DefaultBodyDef();
            def.type_ = match body.kind {
                BodyKind::Dynamic => b2BodyType_b2_dynamicBody,
                BodyKind::Kinematic => b2BodyType_b2_kinematicBody,
                BodyKind::Static => b2BodyType_b2_staticBody,
            };
            (def.position, def.rotation) = (vector(body.pose.narrow()), rotation(body.pose.angle));
            (def.linearDamping, def.angularDamping) = (body.linear_damping, body.angular_damping);
            def.gravityScale = body.gravity_scale;
            def.motionLocks.angularZ = body.lock_rotation;
            (def.isBullet, def.isAwake) = (body.bullet, !body.asleep);
            def.angularVelocity = body.spin;
            let id = b2CreateBody(self.id, &def);
            for shape in &body.shapes {
                add_shape(id, shape)?;
            }
            b2Body_ApplyMassFromShapes(id);
            // Only now is there a centre of mass for the velocity to belong to.
            b2Body_SetLinearVelocity(id, vector(body.velocity));
            Ok(id)
        }
    }

    fn add_joint(&mut self, joint: &Joint, [a, b]: [b2BodyId; 2]) -> Result<b2JointId> {
        let base = |defaults: b2JointDef, turn_a: f32, turn_b: f32| b2JointDef {
            bodyIdA: a,
            bodyIdB: b,
            localFrameA: b2Transform { p: vector(joint.anchors[0]), q: rotation(turn_a) },
            localFrameB: b2Transform { p: vector(joint.anchors[1]), q: rotation(turn_b) },
            collideConnected: joint.collide,
            ..defaults
        };
        let angle_now = || self.pose(b).angle - self.pose(a).angle;
        let (spring, motor) = (joint.spring.unwrap_or_default(), joint.motor.unwrap_or_default());
        let [low, high] = joint.limits.unwrap_or_default();
        // Box2D's definitions give these fields the same names but share no type.
        macro_rules! driven {
            ($default:ident) => {{
                let mut def = $default();
                (def.enableSpring, def.hertz, def.dampingRatio) =
                    (joint.spring.is_some(), spring.hertz, spring.damping);
                (def.enableMotor, def.motorSpeed) = (joint.motor.is_some(), motor.speed);
                def.enableLimit = joint.limits.is_some();
                def
            }};
        }
        // SAFETY: the world and both bodies are live, and each definition starts from Box2D's default.
        Ok(unsafe {
            match joint.kind {
                JointKind::Revolute => {
                    let mut def = driven!(b2DefaultRevoluteJointDef);
                    def.base = base(def.base, 0.0, 0.0);
                    (def.lowerAngle, def.upperAngle) = (low, high);
                    (def.targetAngle, def.maxMotorTorque) = (spring.target, motor.max);
                    b2CreateRevoluteJoint(self.id, &def)
                }
                JointKind::Prismatic { axis: [x, y] } => {
                    let mut def = driven!(b2DefaultPrismaticJointDef);
                    def.base = base(def.base, y.atan2(x), y.atan2(x) - angle_now());
                    (def.lowerTranslation, def.upperTranslation) = (low, high);
                    (def.targetTranslation, def.maxMotorForce) = (spring.target, motor.max);
                    b2CreatePrismaticJoint(self.id, &def)
                }
                JointKind::Wheel { axis: [x, y] } => {
                    ensure!(spring.target == 0.0, "Box2D's wheel joint has no spring target");
                    let mut def = driven!(b2DefaultWheelJointDef);
                    def.base = base(def.base, y.atan2(x), 0.0);
                    (def.lowerTranslation, def.upperTranslation, def.maxMotorTorque) = (low, high, motor.max);
                    b2CreateWheelJoint(self.id, &def)
                }
                JointKind::Distance { length } => {
                    let mut def = driven!(b2DefaultDistanceJointDef);
                    def.base = base(def.base, 0.0, 0.0);
                    // A rope is a spring of no stiffness between limits.
                    def.enableSpring |= length.is_none();
                    (def.length, def.maxMotorForce) = (length.unwrap_or(high), motor.max);
                    [def.minLength, def.maxLength] = joint.limits.unwrap_or([def.minLength, def.maxLength]);
                    b2CreateDistanceJoint(self.id, &def)
                }
                JointKind::Weld { angle } => {
                    let mut def = b2DefaultWeldJointDef();
                    def.base = base(def.base, angle.unwrap_or_else(angle_now), 0.0);
                    b2CreateWeldJoint(self.id, &def)
                }
            }
        })
    }

    fn remove_body(&mut self, body: b2BodyId) {
        // SAFETY: the body is live.
        unsafe { b2DestroyBody(body) }
    }

    fn remove_joint(&mut self, joint: b2JointId) {
        // SAFETY: the joint is live.
        unsafe { b2DestroyJoint(joint, true) }
    }

    fn edit(&mut self, body: b2BodyId, edit: Edit) {
        // SAFETY: the body is live.
        unsafe {
            b2Body_SetAwake(body, true);
            match edit {
                Edit::Position(position) => b2Body_SetTransform(body, vector(position), b2Body_GetRotation(body)),
                Edit::Angle(angle) => b2Body_SetTransform(body, b2Body_GetPosition(body), rotation(angle)),
                Edit::Velocity(velocity) => b2Body_SetLinearVelocity(body, vector(velocity)),
                Edit::Spin(spin) => b2Body_SetAngularVelocity(body, spin),
                Edit::Impulse { impulse, point: None } => {
                    b2Body_ApplyLinearImpulseToCenter(body, vector(impulse), true)
                }
                Edit::Impulse { impulse, point: Some(point) } => {
                    b2Body_ApplyLinearImpulse(body, vector(impulse), vector(point), true);
                }
            }
        }
    }

    fn set_motor_speed(&mut self, joint: b2JointId, made_from: &Joint, speed: f32) {
        // SAFETY: the joint is live, and of the kind that made it.
        unsafe {
            b2Joint_WakeBodies(joint);
            match made_from.kind {
                JointKind::Revolute => b2RevoluteJoint_SetMotorSpeed(joint, speed),
                JointKind::Prismatic { .. } => b2PrismaticJoint_SetMotorSpeed(joint, speed),
                JointKind::Wheel { .. } => b2WheelJoint_SetMotorSpeed(joint, speed),
                JointKind::Distance { .. } => b2DistanceJoint_SetMotorSpeed(joint, speed),
                JointKind::Weld { .. } => {}
            }
        }
    }

    fn set_gravity(&mut self, gravity: Vector, bodies: impl Iterator<Item = b2BodyId>) {
        // SAFETY: the world and the bodies are live.
        unsafe {
            b2World_SetGravity(self.id, vector(gravity));
            bodies.for_each(|body| b2Body_SetAwake(body, true));
        }
    }

    fn step(&mut self) {
        // SAFETY: the world is live.
        unsafe { b2World_Step(self.id, self.settings.dt, self.settings.substeps.cast_signed()) }
    }

    fn pose(&self, body: b2BodyId) -> Pose {
        // SAFETY: the body is live.
        let b2Transform { p, q } = unsafe { b2Body_GetTransform(body) };
        Pose { position: [p.x.into(), p.y.into()], angle: q.s.atan2(q.c) }
    }

    fn cast_ray(&self, from: Vector, to: Vector) -> bool {
        let travel = vector([to[0] - from[0], to[1] - from[1]]);
        // SAFETY: the world is live.
        unsafe { b2World_CastRayClosest(self.id, vector(from), travel, b2DefaultQueryFilter()).hit }
    }

    fn into_heap(self) -> usize {
        // SAFETY: this only reads a counter.
        let held = || unsafe { b2GetByteCount() };
        let before = held();
        drop(self);
        (before - held()) as usize
    }

    fn rollback(&mut self) -> Option<&mut dyn Rollback> {
        Some(self)
    }
}

impl Rollback for Box2d {
    fn step(&mut self) {
        Peer::step(self);
    }

    fn hash(&self) -> Option<u64> {
        None
    }

    fn save(&mut self) -> Result<()> {
        loop {
            let room = self.snapshot.len().try_into()?;
            // SAFETY: the world is live, and Box2D writes nothing unless it fits in `room` bytes.
            self.snapshot_size = unsafe { b2World_Snapshot(self.id, self.snapshot.as_mut_ptr(), room) };
            if self.snapshot_size <= room {
                return Ok(());
            }
            self.snapshot.resize(2 * self.snapshot_size as usize, 0);
        }
    }

    fn restore(&mut self) -> Result<()> {
        // SAFETY: the world is live, and the buffer holds `snapshot_size` bytes.
        let restored = unsafe { b2World_Restore(self.id, self.snapshot.as_ptr(), self.snapshot_size) };
        ensure!(restored, "Box2D refused its own snapshot");
        Ok(())
    }

    fn discard(&mut self) -> usize {
        self.snapshot = Vec::new();
        std::mem::take(&mut self.snapshot_size) as usize
    }
}

impl Drop for Box2d {
    fn drop(&mut self) {
        // SAFETY: the world is live, and nothing uses its id again.
        unsafe { b2DestroyWorld(self.id) }
    }
}
