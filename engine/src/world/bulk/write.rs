//! Editing many bodies, all or none.

use super::length::check_length;
use crate::definition::limits::MAX_MAGNITUDE;
use crate::definition::{BodyId, Result};
use crate::math::{Pose, Position, Vec2, inverse};
use crate::state::{BodyEdit, BodyMotion, Edit, State};
use crate::world::core::World;

/// Bulk writes. Each takes one value for each body, and does what the single calls would do in that order. A body may be
/// listed twice. Everything is checked first, so a call that returns an error has changed nothing.
impl World {
    /// Does [`BodyMut::set_pose`](crate::BodyMut::set_pose) to each body.
    ///
    /// # Errors
    /// If the slices differ in length, a body is not in the world, or the single call would refuse a value.
    pub fn set_poses(&mut self, bodies: &[BodyId], poses: &[Pose]) -> Result<()> {
        self.edit_bodies(bodies, poses, |_, pose| BodyEdit::Pose(pose))
    }

    /// Does [`BodyMut::set_position`](crate::BodyMut::set_position) to each body.
    ///
    /// # Errors
    /// If the slices differ in length, a body is not in the world, or the single call would refuse a value.
    pub fn set_positions(&mut self, bodies: &[BodyId], positions: &[impl Into<Position> + Copy]) -> Result<()> {
        self.edit_bodies(bodies, positions, |now, position| BodyEdit::Pose(Pose::new(position, now.pose.angle)))
    }

    /// Does [`BodyMut::set_angle`](crate::BodyMut::set_angle) to each body.
    ///
    /// # Errors
    /// If the slices differ in length, a body is not in the world, or the single call would refuse a value.
    pub fn set_angles(&mut self, bodies: &[BodyId], angles: &[f64]) -> Result<()> {
        self.edit_bodies(bodies, angles, |now, angle| BodyEdit::Pose(Pose { angle, ..now.pose }))
    }

    /// Does [`BodyMut::set_target`](crate::BodyMut::set_target) to each body.
    ///
    /// # Errors
    /// If the slices differ in length, a body is not in the world, or the single call would refuse a value.
    pub fn set_targets(&mut self, bodies: &[BodyId], poses: &[Pose]) -> Result<()> {
        self.edit_bodies(bodies, poses, |_, pose| BodyEdit::Target(pose))
    }

    /// Does [`BodyMut::set_velocity`](crate::BodyMut::set_velocity) to each body.
    ///
    /// # Errors
    /// If the slices differ in length, a body is not in the world, or the single call would refuse a value.
    pub fn set_velocities(&mut self, bodies: &[BodyId], velocities: &[impl Into<Vec2> + Copy]) -> Result<()> {
        self.edit_bodies(bodies, velocities, |now, velocity| BodyEdit::Velocity(velocity.into(), now.spin))
    }

    /// Does [`BodyMut::set_spin`](crate::BodyMut::set_spin) to each body.
    ///
    /// # Errors
    /// If the slices differ in length, a body is not in the world, or the single call would refuse a value.
    pub fn set_spins(&mut self, bodies: &[BodyId], spins: &[f32]) -> Result<()> {
        self.edit_bodies(bodies, spins, |now, spin| BodyEdit::Velocity(now.velocity, spin))
    }

    /// Does [`BodyMut::apply_force`](crate::BodyMut::apply_force) to each body.
    ///
    /// # Errors
    /// If the slices differ in length, a body is not in the world, or the single call would refuse a value.
    pub fn apply_forces(&mut self, bodies: &[BodyId], forces: &[impl Into<Vec2> + Copy]) -> Result<()> {
        self.edit_bodies(bodies, forces, |_, force| BodyEdit::Force(force.into(), 0.0))
    }

    /// Does [`BodyMut::apply_torque`](crate::BodyMut::apply_torque) to each body.
    ///
    /// # Errors
    /// If the slices differ in length, a body is not in the world, or the single call would refuse a value.
    pub fn apply_torques(&mut self, bodies: &[BodyId], torques: &[f32]) -> Result<()> {
        self.edit_bodies(bodies, torques, |_, torque| BodyEdit::Force(Vec2::ZERO, torque))
    }

    /// Does [`BodyMut::apply_impulse`](crate::BodyMut::apply_impulse) to each body.
    ///
    /// # Errors
    /// If the slices differ in length, a body is not in the world, or the single call would refuse a value.
    pub fn apply_impulses(&mut self, bodies: &[BodyId], impulses: &[impl Into<Vec2> + Copy]) -> Result<()> {
        self.edit_bodies(bodies, impulses, |_, impulse| BodyEdit::Impulse(impulse.into(), 0.0))
    }

    /// Does [`BodyMut::apply_angular_impulse`](crate::BodyMut::apply_angular_impulse) to each body.
    ///
    /// # Errors
    /// If the slices differ in length, a body is not in the world, or the single call would refuse a value.
    pub fn apply_angular_impulses(&mut self, bodies: &[BodyId], impulses: &[f32]) -> Result<()> {
        self.edit_bodies(bodies, impulses, |_, impulse| BodyEdit::Impulse(Vec2::ZERO, impulse))
    }

    fn edit_bodies<T: Copy>(
        &mut self,
        bodies: &[BodyId],
        values: &[T],
        edit: impl Fn(BodyMotion, T) -> BodyEdit,
    ) -> Result<()> {
        check_length("body", bodies, values)?;
        let state = self.state();
        let mut speed_bound = 0.0;
        for (&body, &value) in bodies.iter().zip(values) {
            let slot = state.registry.body_slot(body)?;
            let edit = edit(state.motion(slot), value);
            if let BodyEdit::Target(_) = edit {
                state.check_takes_targets(slot)?;
            }
            edit.check_numbers()?;
            if let BodyEdit::Impulse(linear, angular) = edit {
                speed_bound += speed_after_impulse(state, slot, linear, angular);
            }
        }
        let apply_all = |world: &mut World| {
            bodies.iter().zip(values).try_for_each(|(&body, &value)| {
                match edit(world.state().motion(body.0.slot), value) {
                    edit @ BodyEdit::Pose(_) => world.apply(Edit::Body(body, edit)),
                    edit => world.push_body(body, edit),
                }
            })
        };
        // Impulses on one body add up, and the speed after each must be in range. Where the bound cannot show that, with
        // room for rounding, a copy of the world tries them first.
        if speed_bound.is_nan() || speed_bound > 0.5 * f64::from(MAX_MAGNITUDE) {
            apply_all(&mut self.clone())?;
        }
        apply_all(self)
    }
}

/// A bound on a body's spin, and on each component of its velocity, after an impulse.
fn speed_after_impulse(state: &State, body: u32, linear: Vec2, angular: f32) -> f64 {
    let (BodyMotion { velocity, spin, .. }, mass) = (state.motion(body), state.mass(body));
    let change = linear * inverse(mass.mass);
    let terms = [velocity.x, velocity.y, spin, change.x, change.y, angular * inverse(mass.inertia)];
    terms.into_iter().map(|term| f64::from(term.abs())).sum()
}
