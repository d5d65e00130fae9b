//! Rapier, on its defaults but for the scene format's mixing rules. Fast bodies sweep fixed colliders by default.

use super::peer::Peer;
use crate::heap;
use crate::plan::{self, BodyKind, Edit, Geometry, JointKind, Settings, Spring};
use anyhow::{Context, Result, bail, ensure};
use rapier2d::prelude::*;

/// The gain, per second, of a motor that reaches its speed at once unless its force limit stops it.
const RIGID_MOTOR_GAIN: f32 = 1e9;

/// Rapier has no rigid distance joint, so a spring as stiff as Box2D's rigid joints stands in for it.
const ROD: Spring = Spring { hertz: 60.0, damping: 2.0, target: 0.0 };

/// A Rapier world.
pub struct Rapier {
    world: Box<PhysicsWorld>,
    sleep: bool,
}

/// Keeps apart colliders of one negative group. Only pairs with a member of such a group are brought to it.
struct NegativeGroups;

impl PhysicsHooks for NegativeGroups {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let [a, b] = [pair.collider1, pair.collider2].map(|collider| pair.colliders[collider].user_data);
        (a != b).then(SolverFlags::default)
    }
}

fn isometry(pose: plan::Pose) -> Pose {
    Pose::new(pose.narrow().into(), pose.angle)
}

fn collider(shape: &plan::Shape) -> Result<ColliderBuilder> {
    let vectors = |points: &[plan::Vector]| points.iter().copied().map(Vector::from).collect::<Vec<_>>();
    let thin = "a polygon is too thin for Rapier";
    let builder = match shape.geometry {
        Geometry::Circle { radius } => ColliderBuilder::ball(radius),
        Geometry::Box { half_size: [x, y], radius: 0.0 } => ColliderBuilder::cuboid(x, y),
        Geometry::Box { half_size: [x, y], radius } => ColliderBuilder::round_cuboid(x, y, radius),
        Geometry::Polygon { ref points, radius: 0.0 } => {
            ColliderBuilder::convex_hull(&vectors(points)).context(thin)?
        }
        Geometry::Polygon { ref points, radius } => {
            ColliderBuilder::round_convex_hull(&vectors(points), radius).context(thin)?
        }
        Geometry::Capsule { points: [a, b], radius } => {
            ColliderBuilder::capsule_from_endpoints(a.into(), b.into(), radius)
        }
        Geometry::Segment { points: [a, b] } => ColliderBuilder::segment(a.into(), b.into()),
        Geometry::Chain { ref points, closed, one_sided } => {
            let links = plan::links(points.len(), closed).map(|ends| ends.map(|end| end as u32)).collect();
            let polyline = if one_sided { ColliderBuilder::oriented_polyline } else { ColliderBuilder::polyline };
            polyline(vectors(points), Some(links))
        }
    };
    ensure!(shape.filter.group <= 0, "Rapier has no positive groups");
    let hooks = if shape.filter.group < 0 { ActiveHooks::FILTER_CONTACT_PAIRS } else { ActiveHooks::empty() };
    let category = u32::try_from(shape.filter.category).context("Rapier has only 32 categories")?;
    let [category, mask] = [category, shape.filter.mask as u32].map(Group::from_bits_retain);
    Ok(builder
        .position(isometry(shape.pose))
        .density(shape.density)
        .friction(shape.friction)
        .friction_combine_rule(CoefficientCombineRule::GeometricMean)
        .restitution(shape.restitution)
        .restitution_combine_rule(CoefficientCombineRule::Max)
        .collision_groups(InteractionGroups::new(category, mask, InteractionTestMode::And))
        .user_data(shape.filter.group.unsigned_abs().into())
        .active_hooks(hooks)
        .sensor(shape.sensor))
}

fn motor_axis(kind: JointKind) -> JointAxis {
    if matches!(kind, JointKind::Revolute | JointKind::Wheel { .. }) { JointAxis::AngX } else { JointAxis::LinX }
}

impl Peer for Rapier {
    type Body = RigidBodyHandle;
    type Joint = ImpulseJointHandle;

    fn new(settings: Settings, _threads: usize) -> Result<Self> {
        let mut world = Box::new(PhysicsWorld::new());
        world.gravity = settings.gravity.into();
        world.integration_parameters.dt = settings.dt;
        world.integration_parameters.num_solver_iterations = settings.substeps.try_into()?;
        Ok(Self { world, sleep: settings.sleep })
    }

    fn add_body(&mut self, body: &plan::Body) -> Result<RigidBodyHandle> {
        let builder = match body.kind {
            BodyKind::Dynamic => RigidBodyBuilder::dynamic(),
            BodyKind::Kinematic => RigidBodyBuilder::kinematic_velocity_based(),
            BodyKind::Static => RigidBodyBuilder::fixed(),
        };
        let builder = builder
            .pose(isometry(body.pose))
            .linvel(body.velocity.into())
            .angvel(body.spin)
            .linear_damping(body.linear_damping)
            .angular_damping(body.angular_damping)
            .gravity_scale(body.gravity_scale)
            .ccd_enabled(body.bullet)
            .can_sleep(self.sleep)
            .sleeping(body.asleep);
        let handle = self.world.insert_body(if body.lock_rotation { builder.lock_rotations() } else { builder });
        for shape in &body.shapes {
            self.world.insert_collider(collider(shape)?, Some(handle));
        }
        Ok(handle)
    }

    fn add_joint(&mut self, joint: &plan::Joint, [a, b]: [RigidBodyHandle; 2]) -> Result<ImpulseJointHandle> {
        let angle_now = || self.pose(b).angle - self.pose(a).angle;
        let (locked, turn_a, turn_b) = match joint.kind {
            JointKind::Revolute => (JointAxesMask::LIN_AXES, 0.0, 0.0),
            JointKind::Prismatic { axis: [x, y] } => {
                (JointAxesMask::LOCKED_PRISMATIC_AXES, y.atan2(x), y.atan2(x) - angle_now())
            }
            JointKind::Wheel { axis: [x, y] } => (JointAxesMask::LIN_Y, y.atan2(x), 0.0),
            JointKind::Distance { .. } => (JointAxesMask::empty(), 0.0, 0.0),
            JointKind::Weld { angle } => (JointAxesMask::LOCKED_FIXED_AXES, angle.unwrap_or_else(angle_now), 0.0),
        };
        let mut made = GenericJointBuilder::new(locked)
            .local_frame1(Pose::new(joint.anchors[0].into(), turn_a))
            .local_frame2(Pose::new(joint.anchors[1].into(), turn_b))
            .contacts_enabled(joint.collide);
        let axis = if matches!(joint.kind, JointKind::Revolute) { JointAxis::AngX } else { JointAxis::LinX };
        let mut spring = joint.spring;
        if let JointKind::Distance { length } = joint.kind {
            made = made.coupled_axes(JointAxesMask::LIN_AXES);
            spring = length.map(|target| Spring { target, ..spring.unwrap_or(ROD) });
        }
        if let Some(limits) = joint.limits {
            made = made.limits(axis, limits);
        }
        if let Some(Spring { hertz, damping, target }) = spring {
            let omega = std::f32::consts::TAU * hertz;
            made = made.motor_position(axis, target, omega * omega, 2.0 * damping * omega);
        }
        if let Some(motor) = joint.motor {
            let driven = motor_axis(joint.kind);
            if spring.is_some() && driven == axis {
                bail!("Rapier cannot have a motor and a spring on one axis");
            }
            made = made.motor_velocity(driven, motor.speed, RIGID_MOTOR_GAIN).motor_max_force(driven, motor.max);
        }
        Ok(self.world.insert_impulse_joint(a, b, made))
    }

    fn remove_body(&mut self, body: RigidBodyHandle) {
        self.world.remove_body(body);
    }

    fn remove_joint(&mut self, joint: ImpulseJointHandle) {
        self.world.remove_impulse_joint(joint);
    }

    fn edit(&mut self, body: RigidBodyHandle, edit: Edit) {
        let body = &mut self.world.bodies[body];
        match edit {
            Edit::Position(position) => body.set_translation(position.into(), true),
            Edit::Angle(angle) => body.set_rotation(Rotation::new(angle), true),
            Edit::Velocity(velocity) => body.set_linvel(velocity.into(), true),
            Edit::Spin(spin) => body.set_angvel(spin, true),
            Edit::Impulse { impulse, point: None } => body.apply_impulse(impulse.into(), true),
            Edit::Impulse { impulse, point: Some(at) } => body.apply_impulse_at_point(impulse.into(), at.into(), true),
        }
    }

    fn set_motor_speed(&mut self, joint: ImpulseJointHandle, made_from: &plan::Joint, speed: f32) {
        if made_from.motor.is_some()
            && let Some(joint) = self.world.impulse_joints.get_mut(joint, true)
        {
            joint.data.set_motor_velocity(motor_axis(made_from.kind), speed, RIGID_MOTOR_GAIN);
        }
    }

    fn set_gravity(&mut self, gravity: plan::Vector, bodies: impl Iterator<Item = RigidBodyHandle>) {
        self.world.gravity = gravity.into();
        bodies.for_each(|body| self.world.wake_up(body, true));
    }

    fn step(&mut self) {
        self.world.step_with_events(&NegativeGroups, &());
    }

    fn pose(&self, body: RigidBodyHandle) -> plan::Pose {
        let body = &self.world.bodies[body];
        plan::Pose { position: body.translation().to_array().map(f64::from), angle: body.rotation().angle() }
    }

    fn cast_ray(&self, from: plan::Vector, to: plan::Vector) -> bool {
        let ray = Ray::new(from.into(), Vector::from(to) - Vector::from(from));
        self.world.cast_ray_and_get_normal(&ray, 1.0, true, QueryFilter::default()).is_some()
    }

    fn into_heap(self) -> usize {
        heap::freed_by(self.world)
    }
}
