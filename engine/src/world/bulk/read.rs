//! Reading many bodies, and casting many rays.

use super::length::check_length;
use crate::definition::{BodyId, Result};
use crate::math::{Pose, Position, Vec2};
use crate::query::{QueryHit, Ray};
use crate::state::BodyMotion;
use crate::world::core::World;

/// Bulk reads. Each fills `out` with one item for each body or ray, in the order given, or leaves it alone if it fails.
impl World {
    /// Reads each body's pose.
    ///
    /// # Errors
    /// If the slices differ in length, or a body is not in the world.
    pub fn read_poses(&self, bodies: &[BodyId], out: &mut [Pose]) -> Result<()> {
        self.read_motions(bodies, out, |motion| motion.pose)
    }

    /// Reads the position of each body's origin.
    ///
    /// # Errors
    /// If the slices differ in length, or a body is not in the world.
    pub fn read_positions<T: From<Position>>(&self, bodies: &[BodyId], out: &mut [T]) -> Result<()> {
        self.read_motions(bodies, out, |motion| motion.pose.position.into())
    }

    /// Reads each body's angle.
    ///
    /// # Errors
    /// If the slices differ in length, or a body is not in the world.
    pub fn read_angles(&self, bodies: &[BodyId], out: &mut [f64]) -> Result<()> {
        self.read_motions(bodies, out, |motion| motion.pose.angle)
    }

    /// Reads the velocity of each body's centre of mass.
    ///
    /// # Errors
    /// If the slices differ in length, or a body is not in the world.
    pub fn read_velocities<T: From<Vec2>>(&self, bodies: &[BodyId], out: &mut [T]) -> Result<()> {
        self.read_motions(bodies, out, |motion| motion.velocity.into())
    }

    /// Reads each body's angular velocity.
    ///
    /// # Errors
    /// If the slices differ in length, or a body is not in the world.
    pub fn read_spins(&self, bodies: &[BodyId], out: &mut [f32]) -> Result<()> {
        self.read_motions(bodies, out, |motion| motion.spin)
    }

    /// Finds the first shape that each ray meets, as [`cast_ray`](Self::cast_ray) does.
    ///
    /// # Errors
    /// If the slices differ in length, or a coordinate is not finite or is beyond the [`limits`](crate::limits).
    pub fn cast_rays(&self, rays: &[Ray], out: &mut [Option<QueryHit>]) -> Result<()> {
        check_length("ray", rays.len(), out.len())?;
        rays.iter().try_for_each(Ray::check)?;
        let view = self.view();
        view.prefetch_fixed_shapes(rays.iter().flat_map(|ray| [ray.from, ray.to]));
        for (ray, hit) in rays.iter().zip(out) {
            *hit = view.closest(&ray.line()?, &ray.filter);
        }
        Ok(())
    }

    fn read_motions<T>(&self, bodies: &[BodyId], out: &mut [T], part: impl Fn(BodyMotion) -> T) -> Result<()> {
        let state = self.state();
        check_length("body", bodies.len(), out.len())?;
        bodies.iter().try_for_each(|&body| state.registry.body_slot(body).map(drop))?;
        bodies.iter().zip(out).for_each(|(body, item)| *item = part(state.motion(body.0.slot)));
        Ok(())
    }
}
