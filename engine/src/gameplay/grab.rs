//! Dragging a body by a point, as with a mouse.

use crate::definition::{BodyId, Error, Result, check};
use crate::math::Position;
use crate::state::{BodyEdit, Edit, Grab};
use crate::world::World;

impl World {
    /// Takes hold of a body at a place in the world, replacing any grab that the body had. Move it with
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
        let state = self.state();
        state.grabs.get(&state.registry, state.registry.body_slot(body).ok()?)
    }

    /// Every grab with its body, in key order.
    pub fn grabs(&self) -> impl ExactSizeIterator<Item = (BodyId, Grab)> {
        self.state().grabs.entries().iter().map(|grab| (self.body_at(grab.body).id(), grab.value))
    }

    fn set_grab(&mut self, body: BodyId, grab: Grab) -> Result<()> {
        self.apply(Edit::Body(body, BodyEdit::Grab(grab)))
    }
}
