//! Rapier, on its defaults but for the scene format's mixing rules. Fast bodies sweep fixed colliders by default.

use super::adapter::Adapter;
use crate::heap;
use crate::math::{self, angle_of, chain_segments, to_f32};
use crate::measure::StepReport;
use crate::protocol::{Round, Variant};
use crate::timeline::Timeline;
use anyhow::{Context, Result, bail, ensure};
use rapier2d::prelude::*;
use sweep2d_scenes::{self as scenes, BodyKind, Change, Geometry, JointKind, Spring};

/// The gain, per second, of a motor that reaches its speed at once unless its force limit stops it.
const RIGID_MOTOR_GAIN: f32 = 1e9;

/// Rapier has no rigid distance joint, so a spring as stiff as Box2D's rigid joints stands in for it.
const ROD_HERTZ: f32 = 60.0;
/// The damping ratio of the spring that stands in for a rigid distance joint.
const ROD_DAMPING: f32 = 2.0;

/// A Rapier world.
pub struct Rapier {
    world: Box<PhysicsWorld>,
    sleep: bool,
    multibody: bool,
}

/// Stops colliders of the same negative group from colliding. A collider's user data is its group, and only members of a
/// negative group turn this hook on.
struct NegativeGroups;

impl PhysicsHooks for NegativeGroups {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let [a, b] = [pair.collider1, pair.collider2].map(|collider| pair.colliders[collider].user_data);
        (a != b).then(SolverFlags::default)
    }
}

fn vector(point: scenes::Point) -> Vector {
    to_f32(point).into()
}

fn collider(shape: &scenes::Shape) -> Result<ColliderBuilder> {
    let vectors = |points: &[scenes::Point]| points.iter().copied().map(vector).collect::<Vec<_>>();
    let too_thin = "a polygon is too thin for Rapier";
    let builder = match shape.geometry {
        Geometry::Circle { radius } => ColliderBuilder::ball(radius as f32),
        Geometry::Box { size, radius } => {
            let [x, y] = to_f32(size).map(|side| side / 2.0);
            if radius == 0.0 {
                ColliderBuilder::cuboid(x, y)
            } else {
                ColliderBuilder::round_cuboid(x, y, radius as f32)
            }
        }
        Geometry::Polygon { ref points, radius: 0.0 } => {
            ColliderBuilder::convex_hull(&vectors(points)).context(too_thin)?
        }
        Geometry::Polygon { ref points, radius } => {
            ColliderBuilder::round_convex_hull(&vectors(points), radius as f32).context(too_thin)?
        }
        Geometry::Capsule { points: [a, b], radius } => {
            ColliderBuilder::capsule_from_endpoints(vector(a), vector(b), radius as f32)
        }
        Geometry::Segment { points: [a, b], one_sided: false } => ColliderBuilder::segment(vector(a), vector(b)),
        Geometry::Chain { ref points, closed, one_sided } => {
            let segments = chain_segments(points.len(), closed).map(|ends| ends.map(|end| end as u32)).collect();
            let polyline = if one_sided { ColliderBuilder::oriented_polyline } else { ColliderBuilder::polyline };
            polyline(vectors(points), Some(segments))
        }
        ref other => bail!("Rapier's adapter has no such shape: {other:?}"),
    };
    ensure!(shape.group <= 0, "Rapier has no positive groups");
    let hooks = if shape.group < 0 { ActiveHooks::FILTER_CONTACT_PAIRS } else { ActiveHooks::empty() };
    let category = u32::try_from(shape.category).context("Rapier has only 32 categories")?;
    let [category, mask] = [category, shape.mask as u32].map(Group::from_bits_retain);
    Ok(builder
        .position(Pose::new(vector(shape.offset), shape.angle as f32))
        .density(shape.density as f32)
        .friction(shape.friction as f32)
        .friction_combine_rule(CoefficientCombineRule::GeometricMean)
        .restitution(shape.restitution as f32)
        .restitution_combine_rule(CoefficientCombineRule::Max)
        .collision_groups(InteractionGroups::new(category, mask, InteractionTestMode::And))
        .user_data(shape.group.unsigned_abs().into())
        .active_hooks(hooks)
        .sensor(shape.sensor))
}

fn motor_axis(kind: &JointKind) -> JointAxis {
    if matches!(kind, JointKind::Revolute { .. } | JointKind::Wheel { .. }) { JointAxis::AngX } else { JointAxis::LinX }
}

/// Puts a spring on an axis, as a position motor.
fn with_spring(
    joint: GenericJointBuilder,
    axis: JointAxis,
    target: f64,
    hertz: f32,
    damping: f32,
) -> GenericJointBuilder {
    let omega = std::f32::consts::TAU * hertz;
    joint.motor_position(axis, target as f32, omega * omega, 2.0 * damping * omega)
}

/// Gives a joint its limits and spring on `axis`, and its motor.
fn with_drives(
    mut joint: GenericJointBuilder,
    kind: &JointKind,
    axis: JointAxis,
    limits: Option<[f64; 2]>,
    spring: Option<Spring>,
) -> Result<GenericJointBuilder> {
    if let Some(limits) = limits {
        joint = joint.limits(axis, to_f32(limits));
    }
    if let Some(spring) = spring {
        joint = with_spring(joint, axis, spring.target, spring.hertz as f32, spring.damping as f32);
    }
    if let Some(motor) = kind.motor() {
        let driven = motor_axis(kind);
        ensure!(spring.is_none() || driven != axis, "Rapier cannot have a motor and a spring on one axis");
        joint = joint.motor_velocity(driven, motor.speed as f32, RIGID_MOTOR_GAIN);
        joint = joint.motor_max_force(driven, motor.max as f32);
    }
    Ok(joint)
}

impl Adapter for Rapier {
    type Body = RigidBodyHandle;
    /// A multibody joint has none, as no action can name it.
    type Joint = Option<ImpulseJointHandle>;

    fn new(timeline: &Timeline, round: &Round) -> Result<Self> {
        let (settings, multibody) = (&timeline.scene.world, round.variant == Some(Variant::Multibody));
        ensure!(multibody || round.variant.is_none(), "Rapier has no variant {:?}", round.variant);
        ensure!(
            !multibody || timeline.actions.is_empty(),
            "a scene with actions cannot be raced with multibody joints"
        );
        let mut world = Box::new(PhysicsWorld::new());
        world.gravity = vector(settings.effective_gravity());
        world.integration_parameters.dt = settings.dt as f32;
        world.integration_parameters.num_solver_iterations = settings.substeps.try_into()?;
        Ok(Self { world, sleep: settings.sleep, multibody })
    }

    fn add_body(&mut self, body: &scenes::Body) -> Result<RigidBodyHandle> {
        let builder = match body.kind {
            BodyKind::Dynamic => RigidBodyBuilder::dynamic(),
            BodyKind::Kinematic => RigidBodyBuilder::kinematic_velocity_based(),
            BodyKind::Static => RigidBodyBuilder::fixed(),
            other => bail!("Rapier's adapter has no such body: {other:?}"),
        };
        let builder = builder
            .pose(Pose::new(vector(body.position), body.angle as f32))
            .linvel(vector(body.velocity))
            .angvel(body.spin as f32)
            .linear_damping(body.linear_damping as f32)
            .angular_damping(body.angular_damping as f32)
            .gravity_scale(body.gravity_scale as f32)
            .ccd_enabled(body.bullet)
            .can_sleep(self.sleep)
            .sleeping(body.asleep);
        let handle = self.world.insert_body(if body.lock_rotation { builder.lock_rotations() } else { builder });
        for shape in &body.shapes {
            self.world.insert_collider(collider(shape)?, Some(handle));
        }
        Ok(handle)
    }

    fn add_joint(&mut self, joint: &scenes::Joint, [a, b]: [RigidBodyHandle; 2]) -> Result<Self::Joint> {
        let relative_angle = || self.pose(b).angle - self.pose(a).angle;
        let base = |locked: JointAxesMask, angle_a: f32, angle_b: f32| {
            GenericJointBuilder::new(locked)
                .local_frame1(Pose::new(vector(joint.anchor_a), angle_a))
                .local_frame2(Pose::new(vector(joint.anchor_b), angle_b))
                .contacts_enabled(joint.collide)
        };
        let kind = &joint.kind;
        let builder = match *kind {
            JointKind::Revolute { limits, spring, .. } => {
                with_drives(base(JointAxesMask::LIN_AXES, 0.0, 0.0), kind, JointAxis::AngX, limits, spring)?
            }
            JointKind::Prismatic { axis, limits, spring, angle: None, .. } => {
                let angle = angle_of(axis);
                let slider = base(JointAxesMask::LOCKED_PRISMATIC_AXES, angle, angle - relative_angle());
                with_drives(slider, kind, JointAxis::LinX, limits, spring)?
            }
            JointKind::Wheel { axis, limits, spring, .. } => {
                with_drives(base(JointAxesMask::LIN_Y, angle_of(axis), 0.0), kind, JointAxis::LinX, limits, spring)?
            }
            JointKind::Distance { length, limits, spring, motor: None } => {
                let coupled = base(JointAxesMask::empty(), 0.0, 0.0).coupled_axes(JointAxesMask::LIN_AXES);
                let rope = with_drives(coupled, kind, JointAxis::LinX, limits, None)?;
                let (hertz, damping) =
                    spring.map_or((ROD_HERTZ, ROD_DAMPING), |spring| (spring.hertz as f32, spring.damping as f32));
                match length {
                    Some(length) => with_spring(rope, JointAxis::LinX, length, hertz, damping),
                    None => rope,
                }
            }
            JointKind::Weld { angle, spring: None } => {
                base(JointAxesMask::LOCKED_FIXED_AXES, angle.map_or_else(relative_angle, |angle| angle as f32), 0.0)
            }
            ref other => bail!("Rapier's adapter has no such joint: {other:?}"),
        };
        if self.multibody {
            self.world.insert_multibody_joint(a, b, builder).context("multibody joints must form a tree")?;
            return Ok(None);
        }
        Ok(Some(self.world.insert_impulse_joint(a, b, builder)))
    }

    fn remove_body(&mut self, body: RigidBodyHandle) -> Result<()> {
        self.world.remove_body(body);
        Ok(())
    }

    fn remove_joint(&mut self, joint: Self::Joint) -> Result<()> {
        if let Some(joint) = joint {
            self.world.remove_impulse_joint(joint);
        }
        Ok(())
    }

    fn set_body(&mut self, body: RigidBodyHandle, change: &Change) -> Result<()> {
        let body = &mut self.world.bodies[body];
        if let Some(position) = change.position {
            body.set_translation(vector(position), true);
        }
        if let Some(angle) = change.angle {
            body.set_rotation(Rotation::new(angle as f32), true);
        }
        if let Some(velocity) = change.velocity {
            body.set_linvel(vector(velocity), true);
        }
        if let Some(spin) = change.spin {
            body.set_angvel(spin as f32, true);
        }
        Ok(())
    }

    fn apply_impulse(
        &mut self,
        body: RigidBodyHandle,
        impulse: scenes::Point,
        point: Option<scenes::Point>,
    ) -> Result<()> {
        let body = &mut self.world.bodies[body];
        match point {
            Some(point) => body.apply_impulse_at_point(vector(impulse), vector(point), true),
            None => body.apply_impulse(vector(impulse), true),
        }
        Ok(())
    }

    fn set_motor_speed(&mut self, joint: Self::Joint, definition: &scenes::Joint, speed: f32) -> Result<()> {
        if definition.kind.motor().is_some()
            && let Some(joint) = joint.and_then(|joint| self.world.impulse_joints.get_mut(joint, true))
        {
            joint.data.set_motor_velocity(motor_axis(&definition.kind), speed, RIGID_MOTOR_GAIN);
        }
        Ok(())
    }

    fn set_gravity(&mut self, gravity: scenes::Point, bodies: impl Iterator<Item = RigidBodyHandle>) -> Result<()> {
        self.world.gravity = vector(gravity);
        bodies.for_each(|body| self.world.wake_up(body, true));
        Ok(())
    }

    fn step(&mut self) {
        self.world.step_with_events(&NegativeGroups, &());
    }

    fn pose(&self, body: RigidBodyHandle) -> math::Pose {
        let body = &self.world.bodies[body];
        math::Pose { position: body.translation().to_array().map(f64::from), angle: body.rotation().angle() }
    }

    fn cast_ray(&self, from: math::Vector, to: math::Vector) -> bool {
        let ray = Ray::new(from.into(), Vector::from(to) - Vector::from(from));
        self.world.cast_ray_and_get_normal(&ray, 1.0, true, QueryFilter::default()).is_some()
    }

    fn report(&self) -> StepReport {
        StepReport { awake_bodies: self.world.islands.num_active_bodies(), ..StepReport::default() }
    }

    fn into_heap(self) -> usize {
        heap::freed_by(self.world)
    }
}
