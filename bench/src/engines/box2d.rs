//! Box2D's main branch of June 2026, through its C interface. Its defaults are the scene format's: the same mixing rules, and continuous
//! collision against static shapes.

#![allow(unsafe_code, reason = "every call to Box2D is a foreign one")]

use super::adapter::Adapter;
use crate::math::{Pose, Vector, angle_of, chain_segments, to_f32};
use crate::measure::{Rollback, StepReport};
use crate::protocol::{Capacity, Round};
use crate::timeline::Timeline;
use anyhow::{Result, bail, ensure};
use boxdd_sys::ffi::*;
use sweep2d_scenes::{Body, BodyKind, Change, Geometry, Joint, JointKind, Point, Shape};

/// The most vertices that a Box2D polygon can have.
const MAX_VERTICES: usize = 8;

/// A Box2D world.
pub struct Box2d {
    id: b2WorldId,
    dt: f32,
    substeps: i32,
    snapshot: Vec<u8>,
    snapshot_size: i32,
}

fn vector(point: Point) -> b2Vec2 {
    let [x, y] = to_f32(point);
    b2Vec2 { x, y }
}

fn rotation(angle: f32) -> b2Rot {
    b2Rot { c: angle.cos(), s: angle.sin() }
}

/// # Safety
/// `body` must be live.
unsafe fn add_shape(body: b2BodyId, shape: &Shape) -> Result<()> {
    let pose = Pose::new(shape.offset, shape.angle);
    let in_body = |local: Vector| vector(pose.transform(local.map(f64::from)));
    let centre = vector(shape.offset);
    // SAFETY: the body is live, and Box2D copies what each pointer refers to, of the given length, before it returns.
    unsafe {
        let mut def = b2DefaultShapeDef();
        def.density = shape.density as f32;
        def.material.friction = shape.friction as f32;
        def.material.restitution = shape.restitution as f32;
        def.filter.categoryBits = shape.category;
        def.filter.maskBits = shape.mask;
        def.filter.groupIndex = shape.group;
        def.isSensor = shape.sensor;
        def.updateBodyMass = false;
        let segment = |ends: [Point; 2]| {
            let [point1, point2] = ends.map(to_f32).map(in_body);
            b2CreateSegmentShape(body, &def, &b2Segment { point1, point2 });
        };
        match shape.geometry {
            Geometry::Circle { radius } => {
                b2CreateCircleShape(body, &def, &b2Circle { center: centre, radius: radius as f32 });
            }
            Geometry::Box { size, radius } => {
                let [x, y] = to_f32(size).map(|side| side / 2.0);
                let polygon = b2MakeOffsetRoundedBox(x, y, centre, rotation(pose.angle), radius as f32);
                b2CreatePolygonShape(body, &def, &polygon);
            }
            Geometry::Polygon { ref points, radius } => {
                ensure!(points.len() <= MAX_VERTICES, "Box2D has no polygons of over {MAX_VERTICES} points");
                let points: Vec<_> = points.iter().copied().map(to_f32).map(in_body).collect();
                let hull = b2ComputeHull(points.as_ptr(), points.len() as i32);
                ensure!(hull.count >= 3, "a polygon is too thin for Box2D");
                b2CreatePolygonShape(body, &def, &b2MakePolygon(&hull, radius as f32));
            }
            Geometry::Capsule { points, radius } => {
                let [center1, center2] = points.map(to_f32).map(in_body);
                b2CreateCapsuleShape(body, &def, &b2Capsule { center1, center2, radius: radius as f32 });
            }
            Geometry::Segment { points, one_sided: false } => segment(points),
            Geometry::Chain { ref points, closed, one_sided: false } => {
                chain_segments(points.len(), closed).for_each(|ends| segment(ends.map(|end| points[end])));
            }
            Geometry::Chain { ref points, closed, one_sided: true } => {
                let mut points: Vec<_> = points.iter().copied().map(to_f32).collect();
                if !closed && let ([first, second, ..], [.., before, last]) = (&points[..], &points[..]) {
                    // Box2D takes the ends of an open chain as ghost vertices, so extend the chain at each end.
                    let beyond = |end: &Vector, inner: &Vector| [0, 1].map(|axis| 2.0 * end[axis] - inner[axis]);
                    points = [&[beyond(first, second)], &points[..], &[beyond(last, before)]].concat();
                }
                ensure!(points.len() >= 4, "Box2D has no chains of under 4 points");
                let points: Vec<_> = points.into_iter().map(in_body).collect();
                let mut chain = b2DefaultChainDef();
                chain.points = points.as_ptr();
                chain.count = points.len().try_into()?;
                chain.materials = &def.material;
                chain.filter = def.filter;
                chain.isLoop = closed;
                b2CreateChain(body, &chain);
            }
            ref other => bail!("Box2D's adapter has no such shape: {other:?}"),
        }
    }
    Ok(())
}

impl Adapter for Box2d {
    type Body = b2BodyId;
    type Joint = b2JointId;

    fn new(timeline: &Timeline, round: &Round) -> Result<Self> {
        ensure!(round.variant.is_none(), "Box2D has no variants");
        let (settings, capacity) = (&timeline.scene.world, round.capacity);
        // SAFETY: the definition starts from Box2D's default, and worlds are made on one thread.
        let id = unsafe {
            let mut def = b2DefaultWorldDef();
            def.gravity = vector(settings.effective_gravity());
            def.enableSleep = settings.sleep;
            if let Some(speed) = settings.bounce_threshold {
                def.restitutionThreshold = speed as f32;
            }
            def.workerCount = round.threads.try_into()?;
            def.capacity = b2Capacity {
                staticShapeCount: capacity.static_shapes,
                dynamicShapeCount: capacity.dynamic_shapes,
                staticBodyCount: capacity.static_bodies,
                dynamicBodyCount: capacity.dynamic_bodies,
                contactCount: capacity.contacts,
            };
            b2CreateWorld(&def)
        };
        ensure!(id.index1 != 0, "Box2D has no room for another world");
        Ok(Self {
            id,
            dt: settings.dt as f32,
            substeps: settings.substeps.cast_signed(),
            snapshot: Vec::new(),
            snapshot_size: 0,
        })
    }

    fn add_body(&mut self, body: &Body) -> Result<b2BodyId> {
        // SAFETY: the world is live, and so is the body that is made in it.
        unsafe {
            let mut def = b2DefaultBodyDef();
            def.type_ = match body.kind {
                BodyKind::Dynamic => b2BodyType_b2_dynamicBody,
                BodyKind::Kinematic => b2BodyType_b2_kinematicBody,
                BodyKind::Static => b2BodyType_b2_staticBody,
                other => bail!("Box2D's adapter has no such body: {other:?}"),
            };
            def.position = vector(body.position);
            def.rotation = rotation(body.angle as f32);
            def.linearDamping = body.linear_damping as f32;
            def.angularDamping = body.angular_damping as f32;
            def.gravityScale = body.gravity_scale as f32;
            def.motionLocks.angularZ = body.lock_rotation;
            def.isBullet = body.bullet;
            def.isAwake = !body.asleep;
            def.angularVelocity = body.spin as f32;
            let id = b2CreateBody(self.id, &def);
            for shape in &body.shapes {
                add_shape(id, shape)?;
            }
            b2Body_ApplyMassFromShapes(id);
            // The scene's velocity is that of the centre of mass, which is only known once the mass is computed.
            b2Body_SetLinearVelocity(id, vector(body.velocity));
            Ok(id)
        }
    }

    fn add_joint(&mut self, joint: &Joint, [a, b]: [b2BodyId; 2]) -> Result<b2JointId> {
        let base = |defaults: b2JointDef, angle_a: f32, angle_b: f32| b2JointDef {
            bodyIdA: a,
            bodyIdB: b,
            localFrameA: b2Transform { p: vector(joint.anchor_a), q: rotation(angle_a) },
            localFrameB: b2Transform { p: vector(joint.anchor_b), q: rotation(angle_b) },
            collideConnected: joint.collide,
            ..defaults
        };
        let relative_angle = || self.pose(b).angle - self.pose(a).angle;
        // Box2D's joint definitions give these fields the same names but share no type.
        macro_rules! common_def {
            ($default:ident, $limits:expr, $motor:expr, $spring:expr) => {{
                let mut def = $default();
                def.enableLimit = $limits.is_some();
                def.enableMotor = $motor.is_some();
                def.motorSpeed = $motor.map_or(0.0, |motor| motor.speed as f32);
                def.enableSpring = $spring.is_some();
                def.hertz = $spring.map_or(0.0, |spring| spring.hertz as f32);
                def.dampingRatio = $spring.map_or(0.0, |spring| spring.damping as f32);
                def
            }};
        }
        let motor_max = joint.kind.motor().map_or(0.0, |motor| motor.max as f32);
        // SAFETY: the world and both bodies are live, and each definition starts from Box2D's default.
        Ok(unsafe {
            match joint.kind {
                JointKind::Revolute { limits, motor, spring } => {
                    let mut def = common_def!(b2DefaultRevoluteJointDef, limits, motor, spring);
                    def.base = base(def.base, 0.0, 0.0);
                    [def.lowerAngle, def.upperAngle] = to_f32(limits.unwrap_or_default());
                    def.targetAngle = spring.map_or(0.0, |spring| spring.target as f32);
                    def.maxMotorTorque = motor_max;
                    b2CreateRevoluteJoint(self.id, &def)
                }
                JointKind::Prismatic { axis, limits, motor, spring, angle: None } => {
                    let mut def = common_def!(b2DefaultPrismaticJointDef, limits, motor, spring);
                    def.base = base(def.base, angle_of(axis), angle_of(axis) - relative_angle());
                    [def.lowerTranslation, def.upperTranslation] = to_f32(limits.unwrap_or_default());
                    def.targetTranslation = spring.map_or(0.0, |spring| spring.target as f32);
                    def.maxMotorForce = motor_max;
                    b2CreatePrismaticJoint(self.id, &def)
                }
                JointKind::Wheel { axis, limits, motor, spring } => {
                    let has_target = spring.is_some_and(|spring| spring.target != 0.0);
                    ensure!(!has_target, "Box2D's wheel joint has no spring target");
                    let mut def = common_def!(b2DefaultWheelJointDef, limits, motor, spring);
                    def.base = base(def.base, angle_of(axis), 0.0);
                    [def.lowerTranslation, def.upperTranslation] = to_f32(limits.unwrap_or_default());
                    def.maxMotorTorque = motor_max;
                    b2CreateWheelJoint(self.id, &def)
                }
                JointKind::Distance { length, limits, motor, spring } => {
                    let mut def = common_def!(b2DefaultDistanceJointDef, limits, motor, spring);
                    def.base = base(def.base, 0.0, 0.0);
                    // With no length the joint is a rope, which in Box2D is a spring of no stiffness between limits.
                    def.enableSpring |= length.is_none();
                    let [_, longest] = limits.unwrap_or_default();
                    def.length = length.unwrap_or(longest) as f32;
                    def.maxMotorForce = motor_max;
                    if let Some(limits) = limits {
                        [def.minLength, def.maxLength] = to_f32(limits);
                    }
                    b2CreateDistanceJoint(self.id, &def)
                }
                JointKind::Weld { angle, spring: None } => {
                    let mut def = b2DefaultWeldJointDef();
                    def.base = base(def.base, angle.map_or_else(relative_angle, |angle| angle as f32), 0.0);
                    b2CreateWeldJoint(self.id, &def)
                }
                ref other => bail!("Box2D's adapter has no such joint: {other:?}"),
            }
        })
    }

    fn remove_body(&mut self, body: b2BodyId) -> Result<()> {
        // SAFETY: the body is live.
        unsafe { b2DestroyBody(body) };
        Ok(())
    }

    fn remove_joint(&mut self, joint: b2JointId) -> Result<()> {
        // SAFETY: the joint is live.
        unsafe { b2DestroyJoint(joint, true) };
        Ok(())
    }

    fn set_body(&mut self, body: b2BodyId, change: &Change) -> Result<()> {
        // SAFETY: the body is live.
        unsafe {
            b2Body_SetAwake(body, true);
            if let Some(position) = change.position {
                b2Body_SetTransform(body, vector(position), b2Body_GetRotation(body));
            }
            if let Some(angle) = change.angle {
                b2Body_SetTransform(body, b2Body_GetPosition(body), rotation(angle as f32));
            }
            if let Some(velocity) = change.velocity {
                b2Body_SetLinearVelocity(body, vector(velocity));
            }
            if let Some(spin) = change.spin {
                b2Body_SetAngularVelocity(body, spin as f32);
            }
        }
        Ok(())
    }

    fn apply_impulse(&mut self, body: b2BodyId, impulse: Point, at: Option<Point>) -> Result<()> {
        // SAFETY: the body is live.
        unsafe {
            b2Body_SetAwake(body, true);
            match at {
                Some(at) => b2Body_ApplyLinearImpulse(body, vector(impulse), vector(at), true),
                None => b2Body_ApplyLinearImpulseToCenter(body, vector(impulse), true),
            }
        }
        Ok(())
    }

    fn set_motor_speed(&mut self, joint: b2JointId, definition: &Joint, speed: f32) -> Result<()> {
        // SAFETY: the joint is live, and of its definition's kind.
        unsafe {
            b2Joint_WakeBodies(joint);
            match definition.kind {
                JointKind::Revolute { .. } => b2RevoluteJoint_SetMotorSpeed(joint, speed),
                JointKind::Prismatic { .. } => b2PrismaticJoint_SetMotorSpeed(joint, speed),
                JointKind::Wheel { .. } => b2WheelJoint_SetMotorSpeed(joint, speed),
                JointKind::Distance { .. } => b2DistanceJoint_SetMotorSpeed(joint, speed),
                _ => {}
            }
        }
        Ok(())
    }

    fn set_gravity(&mut self, gravity: Point, bodies: impl Iterator<Item = b2BodyId>) -> Result<()> {
        // SAFETY: the world and the bodies are live.
        unsafe {
            b2World_SetGravity(self.id, vector(gravity));
            bodies.for_each(|body| b2Body_SetAwake(body, true));
        }
        Ok(())
    }

    fn step(&mut self) {
        // SAFETY: the world is live.
        unsafe { b2World_Step(self.id, self.dt, self.substeps) }
    }

    fn pose(&self, body: b2BodyId) -> Pose {
        // SAFETY: the body is live.
        let b2Transform { p, q } = unsafe { b2Body_GetTransform(body) };
        Pose { position: [p.x.into(), p.y.into()], angle: q.s.atan2(q.c) }
    }

    fn cast_ray(&self, from: Vector, to: Vector) -> bool {
        let origin = b2Vec2 { x: from[0], y: from[1] };
        let translation = b2Vec2 { x: to[0] - from[0], y: to[1] - from[1] };
        // SAFETY: the world is live.
        unsafe { b2World_CastRayClosest(self.id, origin, translation, b2DefaultQueryFilter()).hit }
    }

    fn into_heap(self) -> usize {
        // SAFETY: this only reads a counter.
        let held = || unsafe { b2GetByteCount() };
        let before = held();
        drop(self);
        (before - held()) as usize
    }

    fn report(&self) -> StepReport {
        // SAFETY: the world is live.
        let (awake, used) = unsafe { (b2World_GetAwakeBodyCount(self.id), b2World_GetMaxCapacity(self.id)) };
        let capacity = Capacity {
            static_shapes: used.staticShapeCount,
            dynamic_shapes: used.dynamicShapeCount,
            static_bodies: used.staticBodyCount,
            dynamic_bodies: used.dynamicBodyCount,
            contacts: used.contactCount,
        };
        StepReport { awake_bodies: awake as usize, capacity, ..StepReport::default() }
    }

    fn rollback(&mut self) -> Option<&mut dyn Rollback> {
        Some(self)
    }
}

impl Rollback for Box2d {
    fn step(&mut self) {
        Adapter::step(self);
    }

    fn hash(&self) -> Option<u64> {
        None
    }

    fn save(&mut self) -> Result<()> {
        loop {
            let capacity = self.snapshot.len().try_into()?;
            // SAFETY: the world is live, and Box2D writes nothing unless it fits in `capacity` bytes.
            self.snapshot_size = unsafe { b2World_Snapshot(self.id, self.snapshot.as_mut_ptr(), capacity) };
            if self.snapshot_size <= capacity {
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
