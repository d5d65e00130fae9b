//! sweep2d, on its defaults.

use super::adapter::Adapter;
use crate::heap;
use crate::math::{Pose, Vector, to_f32};
use crate::measure::{Rollback, StepReport};
use crate::protocol::{PEER_CONTACT_HERTZ, Round, SimdPath, Variant};
use crate::timeline::Timeline;
use anyhow::{Context, Result, bail};
use sweep2d::{BodyId, Checkpoint, JointId, Position, Ray, Sharing, Simd, Solver, World};
use sweep2d_scenes::{Body, Change, Joint, Point};

/// A sweep2d world.
pub struct Sweep2d {
    world: World,
    checkpoint: Option<Box<Checkpoint>>,
}

impl Adapter for Sweep2d {
    type Body = BodyId;
    type Joint = JointId;

    fn new(timeline: &Timeline, round: &Round) -> Result<Self> {
        let settings = timeline.scene.world.to_engine();
        let mut world = World::with_settings(match round.variant {
            Some(Variant::FastSolver) => settings.solver(Solver::Fast),
            Some(Variant::PeerStiffness) => settings.contact_hertz(PEER_CONTACT_HERTZ as f32),
            Some(Variant::Multibody) => bail!("sweep2d has no multibody joints"),
            Some(Variant::AlwaysShare) | None => settings,
        })?;
        world.set_simd(match round.simd {
            SimdPath::Auto => Simd::Auto,
            SimdPath::Portable => Simd::Portable,
            SimdPath::Avx2 => Simd::Avx2,
            SimdPath::Avx512 => Simd::Avx512,
        });
        if round.variant == Some(Variant::AlwaysShare) {
            world.set_sharing(Sharing::Always);
        }
        Ok(Self { world, checkpoint: None })
    }

    fn add_body(&mut self, body: &Body) -> Result<BodyId> {
        Ok(self.world.insert(body.to_engine()?)?)
    }

    fn add_joint(&mut self, joint: &Joint, bodies: [BodyId; 2]) -> Result<JointId> {
        Ok(self.world.insert_joint(joint.to_engine(bodies))?)
    }

    fn remove_body(&mut self, body: BodyId) -> Result<()> {
        Ok(self.world.remove(body)?)
    }

    fn remove_joint(&mut self, joint: JointId) -> Result<()> {
        Ok(self.world.remove_joint(joint)?)
    }

    fn set_body(&mut self, body: BodyId, change: &Change) -> Result<()> {
        let mut body = self.world.body_mut(body)?;
        if let Some([x, y]) = change.position {
            body.set_position(Position::new(x, y))?;
        }
        if let Some(angle) = change.angle {
            body.set_angle(angle)?;
        }
        if let Some(velocity) = change.velocity {
            body.set_velocity(to_f32(velocity))?;
        }
        if let Some(spin) = change.spin {
            body.set_spin(spin as f32)?;
        }
        Ok(())
    }

    fn apply_impulse(&mut self, body: BodyId, impulse: Point, point: Option<Point>) -> Result<()> {
        let mut body = self.world.body_mut(body)?;
        Ok(match point {
            Some([x, y]) => body.apply_impulse_at(to_f32(impulse), Position::new(x, y)),
            None => body.apply_impulse(to_f32(impulse)),
        }?)
    }

    fn set_motor_speed(&mut self, joint: JointId, _: &Joint, speed: f32) -> Result<()> {
        Ok(self.world.joint_mut(joint)?.set_motor_speed(speed)?)
    }

    fn set_gravity(&mut self, gravity: Point, _: impl Iterator<Item = BodyId>) -> Result<()> {
        Ok(self.world.set_gravity(to_f32(gravity))?)
    }

    fn step(&mut self) {
        self.world.step();
    }

    fn pose(&self, body: BodyId) -> Pose {
        let body = self.world.body(body).expect("an adapter is given only live handles");
        Pose::new([body.position().x, body.position().y], body.angle())
    }

    fn cast_ray(&self, from: Vector, to: Vector) -> bool {
        let [from, to] = [from, to].map(|[x, y]| Position::new(x.into(), y.into()));
        std::hint::black_box(self.world.cast_ray(Ray::new(from, to))).is_ok_and(|hit| hit.is_some())
    }

    fn into_heap(self) -> usize {
        heap::freed_by(Box::new(self.world))
    }

    fn report(&self) -> StepReport {
        let stats = self.world.stats();
        StepReport {
            awake_bodies: stats.awake_bodies,
            stages: stats.stages().collect(),
            serial: Some(stats.total().saturating_sub(stats.shared)),
            barriers: stats.barriers,
            ..StepReport::default()
        }
    }

    fn rollback(&mut self) -> Option<&mut dyn Rollback> {
        Some(self)
    }
}

impl Rollback for Sweep2d {
    fn step(&mut self) {
        self.world.step();
    }

    fn hash(&self) -> Option<u64> {
        Some(self.world.hash())
    }

    fn save(&mut self) -> Result<()> {
        match &mut self.checkpoint {
            Some(checkpoint) => self.world.save_into(checkpoint),
            None => self.checkpoint = Some(Box::new(self.world.checkpoint())),
        }
        Ok(())
    }

    fn restore(&mut self) -> Result<()> {
        self.world.restore(self.checkpoint.as_ref().context("nothing is saved yet")?);
        Ok(())
    }

    fn discard(&mut self) -> usize {
        heap::freed_by(self.checkpoint.take())
    }
}
