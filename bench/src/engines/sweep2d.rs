//! sweep2d, running a scene as the `sweep2d` command does.

use crate::heap;
use crate::math::{Pose, Vector};
use crate::measure::{Rollback, Simulation};
use crate::protocol::{PEER_CONTACT_HERTZ, Round, Variant};
use anyhow::{Context, Result, bail};
use std::time::Duration;
use sweep2d::{Checkpoint, Position, Ray, Simd, Solver};
use sweep2d_scenes::{Run, Scene};

/// A sweep2d world.
pub struct Sweep2d {
    run: Run,
    checkpoint: Option<Box<Checkpoint>>,
}

impl Sweep2d {
    /// Makes a scene's world, with the round's SIMD path and variant.
    ///
    /// # Errors
    /// If the engine refuses the scene, or the variant is another engine's.
    pub fn new(scene: &Scene, round: &Round) -> Result<Self> {
        let mut run = Run::new(scene)?;
        if let Some(variant) = round.variant {
            let settings = run.world().settings();
            run.world_mut().set_settings(match variant {
                Variant::FastSolver => settings.solver(Solver::Fast),
                Variant::PeerStiffness => settings.contact_hertz(PEER_CONTACT_HERTZ as f32),
                Variant::Multibody => bail!("sweep2d has no multibody joints"),
            })?;
        }
        if round.portable {
            run.world_mut().set_simd(Simd::Portable);
        }
        Ok(Self { run, checkpoint: None })
    }
}

impl Simulation for Sweep2d {
    fn advance(&mut self) -> Result<()> {
        self.run.step()?;
        Ok(())
    }

    fn poses(&self) -> Result<Vec<Pose>> {
        let pose = |Position { x, y }, angle: f64| Pose::new([x, y], angle);
        Ok(self.run.bodies().map(|(_, body)| pose(body.position(), body.angle())).collect())
    }

    fn cast_ray(&self, from: Vector, to: Vector) -> Result<bool> {
        let [from, to] = [from, to].map(|[x, y]| Position::new(x.into(), y.into()));
        Ok(std::hint::black_box(self.run.world().cast_ray(Ray::new(from, to))?).is_some())
    }

    fn into_heap(self) -> usize {
        heap::freed_by(Box::new(self.run.into_world()))
    }

    fn stages(&self) -> Vec<(&'static str, Duration)> {
        self.run.world().stats().stages().collect()
    }

    fn parallel_stats(&self) -> Option<(Duration, usize)> {
        let stats = self.run.world().stats();
        Some((stats.total().saturating_sub(stats.shared), stats.barriers))
    }

    fn rollback(&mut self) -> Option<&mut dyn Rollback> {
        Some(self)
    }
}

impl Rollback for Sweep2d {
    fn step(&mut self) {
        self.run.world_mut().step();
    }

    fn hash(&self) -> Option<u64> {
        Some(self.run.world().hash())
    }

    fn save(&mut self) -> Result<()> {
        match &mut self.checkpoint {
            Some(checkpoint) => self.run.world().save_into(checkpoint),
            None => self.checkpoint = Some(Box::new(self.run.world().checkpoint())),
        }
        Ok(())
    }

    fn restore(&mut self) -> Result<()> {
        self.run.world_mut().restore(self.checkpoint.as_ref().context("nothing is saved yet")?);
        Ok(())
    }

    fn discard(&mut self) -> usize {
        heap::freed_by(self.checkpoint.take())
    }
}
