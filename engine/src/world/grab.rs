//! Dragging: a bounded force that gives a point of a body the velocity that takes it to a target.

use super::edit::BodyEdit;
use super::state::State;
use super::{Edit, World};
use crate::definition::{BodyId, Error, Result, StepParams, check};
use crate::math::{Position, Rotation, Vec2, clamp, min};

/// What a grab can do to a free body unless it is given a force, in metres a second squared: 50 times Earth's gravity.
const ACCELERATION: f32 = 500.0;

/// The share of its distance that a grab sets out to cover in a step. Much more would overshoot.
const EAGERNESS: f32 = 1.0 / 3.0;

/// The rate at which a held body's spin decays, per second, so that it soon hangs still.
const SPIN_DAMPING: f32 = 8.0;

/// A hold on a body, as [`World::grab`] made it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Grab {
    /// The point that is held, in the body's frame.
    pub anchor: Vec2,
    /// Where in the world that point is drawn to.
    pub target: Position,
    /// The most force that it uses. Without one, it is what accelerates the body at 500 metres a second squared.
    pub max_force: Option<f32>,
}

impl World {
    /// Takes hold of a body at a place in the world, in place of any hold that it had. Move it with
    /// [`drag`](Self::drag).
    ///
    /// The body still collides, and stays awake. The grab ends with [`release`](Self::release), or when the body is
    /// removed, disabled, frozen or ceases to be dynamic.
    ///
    /// # Errors
    /// If the body is not in the world or could not be moved, or the point is not finite or is out of range.
    pub fn grab(&mut self, body: BodyId, point: impl Into<Position>) -> Result<()> {
        let target = point.into();
        check::position("point", target)?;
        self.set_grab(body, Grab { anchor: self.body(body)?.pose().to_local(target), target, max_force: None })
    }

    /// Moves the target of a body's grab.
    ///
    /// # Errors
    /// [`Error::NotGrabbed`] if the grab has ended. Also if the target is not finite or is out of range.
    pub fn drag(&mut self, body: BodyId, target: impl Into<Position>) -> Result<()> {
        let grab = self.grab_of(body).ok_or(Error::NotGrabbed(body))?;
        self.set_grab(body, Grab { target: target.into(), ..grab })
    }

    /// Sets the [`max_force`](Grab::max_force) of a body's grab, in kilogram units a second squared.
    ///
    /// # Errors
    /// [`Error::NotGrabbed`] if the grab has ended. Also if the force is negative or not finite.
    pub fn set_grab_force(&mut self, body: BodyId, max_force: Option<f32>) -> Result<()> {
        let grab = self.grab_of(body).ok_or(Error::NotGrabbed(body))?;
        self.set_grab(body, Grab { max_force, ..grab })
    }

    /// Lets go of a body, which keeps its momentum. Returns whether it was held.
    pub fn release(&mut self, body: BodyId) -> bool {
        self.grab_of(body).is_some() && self.apply(Edit::Body(body, BodyEdit::Release)).is_ok()
    }

    /// The grab that holds a body, if it is in the world and has one.
    pub fn grab_of(&self, body: BodyId) -> Option<Grab> {
        self.state().grab(self.state().registry.body_slot(body).ok()?)
    }

    /// Every grab with its body, in key order.
    pub fn grabs(&self) -> impl ExactSizeIterator<Item = (BodyId, Grab)> {
        self.state().grabs.iter().map(|&(_, body, grab)| (self.body_at(body).id(), grab))
    }

    fn set_grab(&mut self, body: BodyId, grab: Grab) -> Result<()> {
        self.apply(Edit::Body(body, BodyEdit::Grab(grab)))
    }
}

impl State {
    fn find_grab(&self, body: u32) -> Result<usize, usize> {
        self.grabs.binary_search_by_key(&self.registry.bodies[body].key, |grab| grab.0)
    }

    pub fn grab(&self, body: u32) -> Option<Grab> {
        self.find_grab(body).ok().map(|index| self.grabs[index].2)
    }

    pub fn set_grab(&mut self, body: u32, grab: Grab) -> Result<()> {
        check::offset("the grabbed point in the body's frame", grab.anchor)?;
        check::position("target", grab.target)?;
        grab.max_force.map_or(Ok(()), |force| check::strength("max_force", force))?;
        let record = &self.registry.bodies[body];
        if !(record.options.is_dynamic() && record.options.enabled) {
            return Err(Error::NotApplicable { what: "a grab", to: "a static, kinematic, frozen or disabled body" });
        }
        match self.find_grab(body) {
            Ok(index) => self.grabs[index].2 = grab,
            Err(index) => self.grabs.insert(index, (record.key, body, grab)),
        }
        Ok(())
    }

    pub(super) fn forget_grab(&mut self, body: u32) {
        if let Ok(index) = self.find_grab(body) {
            self.grabs.remove(index);
        }
    }

    /// Adds each grab's force to its body's load. Contacts and joints then resist it as they do any other.
    pub(super) fn pull_grabbed(&mut self, params: &StepParams) {
        for index in 0..self.grabs.len() {
            let (_, body, grab) = self.grabs[index];
            self.wake(body);
            if let Some(row) = self.row(body) {
                let (force, torque) = self.pull(row, &grab, params);
                let load = &mut self.awake.bodies.load[row];
                *load = [load[0] + force.x, load[1] + force.y, load[2] + torque, load[3]];
            }
        }
    }

    /// With r the arm of the held point, p = perp(r), and w the inverse inertia, a force F accelerates that point by
    ///
    /// ```text
    /// F / m + w p (p . F)
    /// ```
    fn pull(&self, row: usize, grab: &Grab, params: &StepParams) -> (Vec2, f32) {
        let (bodies, dt) = (&self.awake.bodies, self.settings.dt as f32);
        let ([per_mass, per_inertia, ..], [x, y, spin, _]) = (bodies.response[row], bodies.velocity[row]);
        let arm = bodies.rotation[row].apply(grab.anchor - bodies.local_center[row]);
        let most = grab.max_force.map_or(ACCELERATION * self.settings.length_unit, |force| force * per_mass);
        let most = min(most, params.max_speed / dt);

        // No faster than it can brake from with half its strength.
        let error = grab.target - (bodies.center_of_mass(row) + arm);
        let wanted = (error * (EAGERNESS / dt)).capped(min((most * error.length()).sqrt(), 0.5 * params.max_speed));
        let braking = -spin * SPIN_DAMPING / (1.0 + SPIN_DAMPING * dt);
        // The arm as it will be when the step ends. The present one would keep a small body whirling.
        let spin = spin + braking * dt;
        let arm = Rotation::new((spin * dt).into()).apply(arm);
        let coasting = Vec2::new(x, y) + arm.perp() * spin;
        let needed = (wanted - coasting) / dt - params.gravity * bodies.load[row][3];

        // The arm swings into line with a strong pull within the step. Extra inertia keeps it from swinging past.
        let turning = per_inertia / per_mass;
        let turning = turning / (1.0 + 2.0 * turning * min(needed.length(), most) * arm.length() * dt * dt);
        let lever = arm.perp();
        let linear = (needed - lever * (turning * lever.dot(needed) / (1.0 + turning * lever.dot(lever)))).capped(most);
        let angular = clamp(turning * arm.cross(linear) + braking, -1e9, 1e9);
        (linear / per_mass, if per_inertia > 0.0 { angular / per_inertia } else { 0.0 })
    }
}
