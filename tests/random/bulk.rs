//! Every bulk call, checked against the single calls that it stands for.

use sweep2d::{BodyId, BodyMut, Pose, Position, Ray, Result, Vec2, World};

use super::driver::Driver;
use super::rng::Rng;

/// How many calls [`Driver::bulk`] chooses from.
pub const VARIANTS: usize = 12;

/// Makes a bulk write. It must succeed exactly if the single calls do, and then leave the same world.
fn write<T: Copy>(
    driver: &mut Driver,
    bodies: &[BodyId],
    value: impl Fn(&mut Rng) -> T,
    bulk: impl Fn(&mut World, &[BodyId], &[T]) -> Result<()>,
    single: impl Fn(&mut BodyMut, T) -> Result<()>,
) -> Result<()> {
    let values: Vec<T> = bodies.iter().map(|_| value(&mut driver.rng)).collect();
    let (before, mut twin) = (driver.world.clone(), driver.world.clone());
    let expected = bodies.iter().zip(&values).try_for_each(|(&body, &value)| single(&mut twin.body_mut(body)?, value));
    let outcome = bulk(&mut driver.world, bodies, &values);
    assert_eq!(outcome.is_ok(), expected.is_ok());
    assert_eq!(driver.world.difference(if outcome.is_ok() { &twin } else { &before }), None);
    outcome
}

fn read(world: &World, bodies: &[BodyId]) -> Result<()> {
    let count = bodies.len();
    let (mut poses, mut positions) = (vec![Pose::default(); count], vec![Position::ORIGIN; count]);
    let (mut angles, mut velocities, mut spins) = (vec![0.0; count], vec![Vec2::ZERO; count], vec![0.0; count]);
    world.read_poses(bodies, &mut poses)?;
    world.read_positions(bodies, &mut positions)?;
    world.read_angles(bodies, &mut angles)?;
    world.read_velocities(bodies, &mut velocities)?;
    world.read_spins(bodies, &mut spins)?;
    for (i, &body) in bodies.iter().enumerate() {
        let body = world.body(body)?;
        assert_eq!((poses[i], positions[i], angles[i]), (body.pose(), body.position(), body.angle()));
        assert_eq!((velocities[i], spins[i]), (body.velocity(), body.spin()));
    }
    Ok(())
}

fn cast_rays(world: &World, rng: &mut Rng) -> Result<()> {
    let rays: [Ray; 30] = std::array::from_fn(|_| Ray::new(rng.position(), rng.position()));
    let mut hits = [None; 30];
    world.cast_rays(&rays, &mut hits)?;
    assert_eq!(hits, rays.map(|ray| world.cast_ray(ray).unwrap()));
    Ok(())
}

impl Driver {
    pub fn bulk(&mut self, variant: usize) -> Result<()> {
        let ids: &[BodyId] = &(0..self.rng.below(4)).map(|_| self.pick_body()).collect::<Vec<_>>();
        let (vector, number) = (|rng: &mut Rng| rng.vector(3.0), |rng: &mut Rng| rng.number(-3.0, 3.0));
        match variant {
            0 => write(self, ids, Rng::pose, World::set_poses, |body, pose| body.set_pose(pose)),
            1 => write(self, ids, Rng::position, World::set_positions, |body, at| body.set_position(at)),
            2 => write(self, ids, |rng| rng.pose().angle, World::set_angles, |body, angle| body.set_angle(angle)),
            3 => write(self, ids, Rng::pose, World::set_targets, |body, pose| body.set_target(pose)),
            4 => write(self, ids, vector, World::set_velocities, |body, velocity| body.set_velocity(velocity)),
            5 => write(self, ids, number, World::set_spins, |body, spin| body.set_spin(spin)),
            6 => write(self, ids, vector, World::apply_forces, |body, force| body.apply_force(force)),
            7 => write(self, ids, number, World::apply_torques, |body, torque| body.apply_torque(torque)),
            8 => write(self, ids, vector, World::apply_impulses, |body, impulse| body.apply_impulse(impulse)),
            9 => write(self, ids, number, World::apply_angular_impulses, |body, j| body.apply_angular_impulse(j)),
            10 => read(&self.world, ids),
            _ => cast_rays(&self.world, &mut self.rng),
        }
    }
}
